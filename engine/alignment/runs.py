"""From matched words to runs: stretches of cues that play one scene."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from math import log

from engine.alignment.chain import Match
from engine.alignment.words import Dialogue, Stream
from media.cue import Cue

LEAST_EVIDENCE = 9.0  # nats, for a run that follows or precedes its neighbours in the script
LEAST_EVIDENCE_MOVED = 24.0
IN_ORDER = 3  # scenes with dialogue between two that count as neighbours
LONGEST_SILENCE = 120.0  # seconds inside one span
MOST_ADDED_WORDS = 80  # inside one span; more are taken for another scene

# Sharing out the unmatched cues between two runs, in nats.
PAUSE = 1.3
UNSCRIPTED = 1.5
UNSCRIPTED_WORD = 0.1
MISSING_LINE = 0.5
ADDED_SCENE = 3.5
SHARED_WORD = 1.0


@dataclass(slots=True)
class Run:
    scene: int
    first: int  # cues, both included
    last: int
    matches: list[Match]

    @property
    def evidence(self) -> float:
        return sum(match.surprise for match in self.matches)


@dataclass(frozen=True, slots=True)
class Texts:
    """The two sides of an alignment. `heard` has one text for each cue."""

    dialogue: Dialogue
    heard: Stream
    cues: Sequence[Cue]
    pauses: list[float]  # before each cue, and after the last

    def words_between(self, first: int, stop: int) -> int:
        return self.heard.starts[stop] - self.heard.starts[first]


def find_runs(matches: list[Match], texts: Texts) -> list[Run]:
    runs = list(_joined(_cue_runs(matches, texts), texts))
    runs = list(_joined(_without_repeats(runs, texts), texts))
    runs = list(_joined(_well_founded(runs, texts), texts))
    for before, after in zip([None, *runs], [*runs, None], strict=True):
        _share_gap(before, after, texts)
    return runs


def _cue_runs(matches: list[Match], texts: Texts) -> Iterator[Run]:
    """Each cue goes to the scene that it quotes most."""
    for cue, group in groupby(matches, lambda match: texts.heard.text_of[match.heard]):
        by_scene = defaultdict(list)
        for match in group:
            by_scene[texts.dialogue.scene_at(match.script)].append(match)
        runs = (Run(scene, cue, cue, quoted) for scene, quoted in by_scene.items())
        yield max(runs, key=lambda run: run.evidence)


def _joined(runs: Iterator[Run], texts: Texts) -> Iterator[Run]:
    held = None
    for run in runs:
        if held and _continues(held, run, texts):
            held.last = run.last
            held.matches += run.matches
        else:
            if held:
                yield held
            held = run
    if held:
        yield held


def _continues(run: Run, later: Run, texts: Texts) -> bool:
    if run.scene != later.scene:
        return False
    rewritten = max(0, later.matches[0].script - run.matches[-1].script)
    added = texts.words_between(run.last + 1, later.first) - rewritten
    silence = max(texts.pauses[run.last + 1 : later.first + 1])
    return added <= MOST_ADDED_WORDS and silence <= LONGEST_SILENCE


def neighbours_in_order(runs: list[Run], index: int, dialogue: Dialogue) -> int:
    """How many of the two runs around this one are also around it in the script."""

    def follows(earlier: int, later: int) -> bool:
        between = (scene for scene in range(earlier + 1, later) if dialogue.words_in(scene))
        return earlier <= later and sum(1 for _ in islice(between, IN_ORDER + 1)) <= IN_ORDER

    before = runs[index - 1].scene if index else -1
    after = runs[index + 1].scene if index + 1 < len(runs) else len(dialogue.scene_starts) - 1
    return follows(before, runs[index].scene) + follows(runs[index].scene, after)


def _without_repeats(runs: list[Run], texts: Texts) -> Iterator[Run]:
    """A line is played once. A recap, teaser or flashback loses it to the fuller scene."""
    order = [neighbours_in_order(runs, index, texts.dialogue) for index in range(len(runs))]
    played: set[int] = set()
    kept = []
    for index in sorted(range(len(runs)), key=lambda i: -runs[i].evidence - 15 * order[i]):
        run = runs[index]
        fresh = sum(match.surprise for match in run.matches if match.script not in played)
        if fresh > run.evidence / 2:
            played.update(match.script for match in run.matches)
            kept.append(index)
    return (runs[index] for index in sorted(kept))


def _well_founded(runs: list[Run], texts: Texts) -> Iterator[Run]:
    for index, run in enumerate(runs):
        in_order = neighbours_in_order(runs, index, texts.dialogue)
        needed = (LEAST_EVIDENCE_MOVED, 2 * LEAST_EVIDENCE, LEAST_EVIDENCE)[in_order]
        whole = len(run.matches) >= texts.dialogue.words_in(run.scene)
        if run.evidence >= needed or (whole and in_order == 2):
            yield run


def _share_gap(before: Run | None, after: Run | None, texts: Texts) -> None:
    """Unmatched cues end one scene, start the next, or are a scene that the script lacks."""
    first = before.last + 1 if before else 0
    stop = after.first if after else len(texts.cues)
    if first == stop:
        return
    cuts = range(first, stop + 1)
    ends = _claims(before, range(first, stop), texts)
    starts = _claims(after, range(stop - 1, first - 1, -1), texts)[::-1]
    breaks = [PAUSE * log((min(texts.pauses[cut], 20) + 0.3) / 2.5) for cut in cuts]
    options = []
    best_end = (-1e9, first)
    for cut, ending, starting, pause in zip(cuts, ends, starts, breaks, strict=True):
        options.append((ending + pause + starting, cut, cut))
        options.append((best_end[0] - ADDED_SCENE + pause + starting, best_end[1], cut))
        best_end = max(best_end, (ending + pause, cut))
    _, end, start = max(options)
    if before:
        before.last = end - 1
    if after:
        after.first = start


def _claims(run: Run | None, outward: range, texts: Texts) -> list[float]:
    """The score of giving the run none, one, two... of the cues next to it."""
    if run is None:
        return [0.0] + [-1e6] * len(outward)
    script, heard = texts.dialogue, texts.heard
    if outward.step > 0:
        last = run.matches[-1]
        unplayed = script.scene_starts[run.scene + 1] - last.script - 1
        unplayed -= heard.starts[run.last + 1] - last.heard - 1
    else:
        first = run.matches[0]
        unplayed = first.script - script.scene_starts[run.scene]
        unplayed -= first.heard - heard.starts[run.first]
    unplayed = min(max(unplayed, 0), MOST_ADDED_WORDS)
    scores, words, pauses = [-MISSING_LINE * log(1 + unplayed)], 0, 0.0
    for cue in outward:
        words += texts.words_between(cue, cue + 1)
        pauses += texts.pauses[cue + (outward.step < 0)] > LONGEST_SILENCE / 2
        extra = max(0, words - unplayed)
        missing = MISSING_LINE * log(1 + max(0, unplayed - words))
        scores.append(
            -missing - UNSCRIPTED * min(extra / 3, 1) - UNSCRIPTED_WORD * extra - 1e3 * pauses
        )
    return scores
