"""Scenes for a video that has no script, from its pauses, words and pictures."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log
from statistics import median
from textwrap import shorten

from ...base.spans import Span
from ...base.words import Stream, rarities, split_sentences, words_of
from ...media.cue import Cue, pauses_around
from ..footage.detectors import extras_in_words
from ..retiming import disjoint, with_extras
from ..screenplay import Element, Scene, Screenplay
from ..timing import Alignment, Extra, Placement, TimedLine, cues_inside
from .gaps import break_odds
from .matching import spans_of

USUAL_SECONDS = 60.0  # of video for each scene
FEWEST_SCENES = 15  # a short video has short scenes
SPREAD = 1.0  # the standard deviation of the log of a scene's length
SHARED_WORD = 0.15  # nats against a break, for each nat of rare words on both sides of it
NEW_PLACE = 2.0  # nats for a break between pictures that have no colour in common
_TOPIC_WORDS = 50
_MOST_CUES = 120  # in a scene
_LONG_SILENCE = 60.0  # always ends a scene
_LONGEST_LABEL = 48  # characters
_TURN = re.compile(r"\s-+\s")  # between two speakers in one cue
_FEWEST_WORDS = 4

ChangesOfPlace = Callable[[Sequence[Span]], list[float]]


def scenes_from_cues(
    cues: Sequence[Cue],
    duration: float,
    changes_of_place: ChangesOfPlace | None = None,
    extras: Sequence[Extra] = (),
) -> tuple[Screenplay, Alignment]:
    """Build scenes, each from its first line to its last, leaving out what is not the story.

    `changes_of_place` compares the pictures on each side of a pause. It gets only the close calls.
    """
    extras = disjoint([*extras, *extras_in_words(cues, duration)])
    left_out = cues_inside(cues, extras)
    story = [cue for at, cue in enumerate(cues) if at not in left_out]
    stretches = _divided(story, changes_of_place) if story else []
    scenes: list[Scene] = []
    placements = []
    for (first, last), (start, end) in zip(stretches, spans_of(stretches, story), strict=True):
        own = [cue for cue in story[first : last + 1] if max(cue.start, start) < min(cue.end, end)]
        if own:
            elements = tuple(Element("dialogue", " ".join(cue.text.split())) for cue in own)
            lines = (TimedLine(i, max(c.start, start), min(c.end, end)) for i, c in enumerate(own))
            scenes.append(Scene(len(scenes), "", elements))
            placements.append(Placement(((start, end),), 1.0, tuple(lines)))
    notes = ("There is no script, so the scenes were built from what is said.",)
    alignment = Alignment(tuple(placements), tuple(cues), duration)
    return Screenplay("", _labelled(scenes), notes), with_extras(alignment, extras)


def _divided(cues: Sequence[Cue], changes_of_place: ChangesOfPlace | None) -> list[tuple[int, int]]:
    seconds = cues[-1].end - cues[0].start
    expected = min(max(FEWEST_SCENES, round(seconds / USUAL_SECONDS)), 1 + len(cues) // 3)
    pauses = pauses_around(cues)
    odds = [
        break_odds(cues, pauses, cue) - SHARED_WORD * shared
        for cue, shared in enumerate(_shared_words(cues))
    ]
    ranked = sorted(range(1, len(cues)), key=lambda cue: -odds[cue])
    if changes_of_place and (close := sorted(ranked[expected // 3 : expected * 3 // 2])):
        changes = changes_of_place([(cues[cue - 1].end, cues[cue].start) for cue in close])
        for cue, change in zip(close, changes, strict=True):
            odds[cue] += NEW_PLACE * (change - median(changes))
    # Talk is brisk in one programme and sparse in another: only the rank of a pause counts.
    even = sorted(odds, reverse=True)[min(expected, len(odds) - 1)]
    usual = max(1.0, 0.7 * seconds / expected)
    return _stretches(cues, [odd - even for odd in odds], pauses, usual)


def _shared_words(cues: Sequence[Cue]) -> list[float]:
    """Before each cue, the surprise of the rare words that are said on both sides."""
    spoken = Stream.of(cue.text for cue in cues)
    counts = Counter(spoken.words)
    rarity = {word: max(0, log(len(spoken.words) / _TOPIC_WORDS / n)) for word, n in counts.items()}
    shared = []
    for at in spoken.starts[:-1]:
        before = set(spoken.words[max(0, at - _TOPIC_WORDS) : at])
        after = dict.fromkeys(spoken.words[at : at + _TOPIC_WORDS])
        shared.append(sum(rarity[word] for word in after if word in before))
    return shared


def _stretches(
    cues: Sequence[Cue], odds: list[float], pauses: list[float], usual: float
) -> list[tuple[int, int]]:
    """Choose each scene's (first, last) cue, for likely lengths and likely breaks."""
    best = [(0.0, 0)]
    for stop in range(1, len(cues) + 1):
        options = []
        for first in range(stop - 1, max(-1, stop - _MOST_CUES), -1):
            seconds = max(1.0, cues[stop - 1].end - cues[first].start)
            unusual = (log(seconds / usual) / SPREAD) ** 2 / 2
            options.append((best[first][0] + odds[first] - unusual, first))
            if pauses[first] > _LONG_SILENCE:
                break
        best.append(max(options))
    stretches, stop = [], len(cues)
    while stop:
        stretches.append((best[stop][1], stop - 1))
        stop = best[stop][1]
    return stretches[::-1]


def _labelled(scenes: Sequence[Scene]) -> tuple[Scene, ...]:
    """Label each scene with its short sentence that best tells it from the other scenes."""
    texts = [" ".join(element.text for element in scene.elements) for scene in scenes]
    counts = [Counter(words_of(text)) for text in texts]
    rare = rarities(counts)

    def label(text: str, count: Counter[str]) -> str:
        def worth(sentence: str) -> float:
            words = words_of(sentence[:_LONGEST_LABEL])
            own = sum(log(1 + count[word]) * rare[word] for word in set(words))
            whole = len(sentence) <= _LONGEST_LABEL and len(words) >= _FEWEST_WORDS
            return (1 + own) * (1 if whole and not sentence[:1].islower() else 0.5)

        sentences = (each for turn in _TURN.split(text) for each in split_sentences(turn))
        best = max((sentence.strip("- ") for sentence in sentences), key=worth, default="")
        short = shorten(best, _LONGEST_LABEL, placeholder="…")
        return f"“{best[: _LONGEST_LABEL - 1] + short if short == '…' else short}”"

    return tuple(
        replace(scene, label=label(text, count))
        for scene, text, count in zip(scenes, texts, counts, strict=True)
    )
