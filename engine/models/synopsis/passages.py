"""Gathering a sentence's likely cues into passages."""

import numpy as np

from ...synopsis import BEST_MATCH, LONGEST_PAUSE, Passage
from ...timing import scene_at
from .timeline import LONGEST_PASSAGE, StoryTimeline

MOST_PASSAGES = 6
LEAST_SCORE = 0.025
FOUND_ABOVE = 0.08  # a sentence whose best passage has less found no footage
_SAID_ABOVE = 0.5  # if all cues together have less chance, the best is likely a coincidence
_MOST_CUES = 4
_NEIGHBOUR = 0.4  # a cue joins a passage if it has this share of the best cue's chance
_TELLINGS = 2.5  # an event has several passages that tell it, which share its chance


def best_passages(
    timeline: StoryTimeline, cues: np.ndarray, silences: np.ndarray
) -> tuple[Passage, ...]:
    """Gather one sentence's chances for cues and silences into its passages, best first."""
    found = [
        (silences[at], timeline.silences[at].start, timeline.silences[at].end, True)
        for at in np.argsort(-silences, kind="stable")[:MOST_PASSAGES]
    ]
    left = cues.copy()
    for _ in range(MOST_PASSAGES if len(left) else 0):
        run = _run_around(timeline, left)
        end = max(cue.end for cue in timeline.cues[run])
        found.append((left[run].sum(), timeline.cues[run.start].start, end, False))
        left[run] = 0
    passages: list[Passage] = []
    for chance, start, end, wordless in sorted(found, reverse=True):
        score = score_of(chance)
        if score >= LEAST_SCORE and not any(p.start < end and start < p.end for p in passages):
            scene = scene_at(timeline.alignment, (start + end) / 2)
            passages.append(Passage(scene, start, end, score, wordless))
    is_said = cues.sum() >= _SAID_ABOVE
    is_found = any(p.score >= FOUND_ABOVE and (is_said or p.wordless) for p in passages)
    if timeline.alignment.looks:  # the picture finds a stretch, whose many clips share the chance
        is_found |= sum(p.score for p in passages if p.wordless) >= FOUND_ABOVE
    return tuple(passages[:MOST_PASSAGES]) if is_found else ()


def score_of(chance: float) -> float:
    return round(BEST_MATCH * float(1 - (1 - min(chance, 1.0)) ** _TELLINGS), 4)


def _run_around(timeline: StoryTimeline, chances: np.ndarray) -> slice:
    """The likeliest cue, with those beside it that are nearly as likely."""
    cues, first = timeline.cues, int(chances.argmax())
    last, least = first, _NEIGHBOUR * chances[first]
    while last - first + 1 < _MOST_CUES:
        wider = [
            (chances[new], a, b)
            for new, inner, a, b in (
                (first - 1, first, first - 1, last),
                (last + 1, last + 1, first, last + 1),
            )
            if 0 <= new < len(cues)
            and chances[new] > least
            and cues[inner].start - cues[inner - 1].end <= LONGEST_PAUSE
            and cues[b].end - cues[a].start <= LONGEST_PASSAGE
        ]
        if not wider:
            break
        _, first, last = max(wider)
    return slice(first, last + 1)
