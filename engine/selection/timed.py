"""Filling a running time, from one episode or many.

What the user asked for goes in first, then the film's share of wordless action, then the best
passage of each landmark that there is room to promise. Coverage spends the rest.
"""

import heapq
import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...base.spans import SLIVER, Span, around, length, merge, subtract
from ..episode import Analysis
from ..recap import Clip
from ..timing import DOUBTFUL_BELOW
from .action import pick_action
from .beats import Beat, Beats, find_beats
from .coverage import LONGEST_STEP, Coverage, Step
from .pool import LEAST_FILL, Pool
from .repeats import Heard
from .scene_map import SceneMap
from .worth import line_scores

AIM = 0.99  # leaves room for each clip to be rounded to whole frames
AIM_WITH_VIDEO = 0.97  # also leaves room to reach a shot change
USUAL_TARGET = 150.0  # seconds; clips get longer with the square root of a longer recap's length
LANDMARK = 1.2  # how much more a turning point, the beginning or the ending counts until it plays
_ROOM_FOR_ENDS = 45.0  # seconds; a recap of one story this long is promised both its ends
_ROOM_FOR_POINTS = 0.1  # a recap this share of the story is promised every turning point
_PIN_SECONDS = 6.0  # kept from the action for each pinned scene
_LEAST_SHARE = 3.0  # seconds that a landmark may take, however many there are
_STAND_IN_REACH = 3  # scenes on either side of a turning point that is not in the video


class _Source:
    """One episode's part in the filling. Its beats are found only once they may be needed."""

    def __init__(self, pool: Pool, heard: Heard, pace: float) -> None:
        self.pool, self._heard, self._pace = pool, heard, pace
        self.scenes, self.allowed = SceneMap(pool.footage), pool.open_spans()
        self.fixed = _pointed_at(pool.analysis, self.scenes, self.allowed)

    @cached_property
    def beats(self) -> Beats:
        assert self.pool.analysis.alignment
        free, trimmed = _less(self.allowed, self.fixed), self.pool.trimmed_scenes()
        return find_beats(self.pool.analysis.alignment, self.scenes, free, trimmed)

    @cached_property
    def cover(self) -> Coverage | None:
        if not self.beats.beats:
            return None
        return Coverage(self.pool, self.beats, self.scenes, self._heard, self._pace)

    @property
    def is_open(self) -> bool:
        return "cover" in vars(self)

    def add_action(self, seconds: float) -> None:
        """Add the wordless clips that a recap of this episode, `seconds` long, would have."""
        alignment = self.pool.analysis.alignment
        if alignment and alignment.action and self.pool.followed is None:
            free = _less(self.allowed, self.fixed)
            self.fixed += _joined(
                Clip(self.scenes.scene_of(a.start, a.end), a.start, a.end, reason=a.reason)
                for a in pick_action(alignment, seconds, free, self.pool.analysis.synopsis)
            )

    def unshown(self, scenes: Container[int]) -> list[tuple[Coverage, int]]:
        """List those of `scenes` that no fixed clip shows, best first, each with the coverage."""
        shown = {clip.scene for clip in self.fixed}
        wanted = [scene for scene in self.pool.footage if scene in scenes and scene not in shown]
        return [(self.cover, scene) for scene in wanted if self.cover]

    def played(self) -> list[Clip]:
        cover = self.cover if self.is_open else None
        return (
            [clip for run in cover.runs() for clip in _clips_of(cover.beats, run)] if cover else []
        )


class _Landmark(NamedTuple):
    """A turning point, beginning or ending: a mask of beats, of which some should play."""

    cover: Coverage
    beats: np.ndarray

    @property
    def is_waiting(self) -> bool:
        return bool(self.beats.any()) and not self.cover.playing[self.beats].any()


def fill(pools: Sequence[Pool], target: float, playing: Sequence[str] = ()) -> list[list[Clip]]:
    """Fill `target` seconds, and return each pool's clips in playing order.

    Only the user's pins can make them run over. `playing` is what other clips already say.
    """
    heard = Heard(playing, retold=not pools[0].policy.one_story)
    pace = max(1.0, math.sqrt(target / USUAL_TARGET))
    usable = {at: _Source(pool, heard, pace) for at, pool in enumerate(pools) if pool.footage}
    if not (sources := list(usable.values())):
        return [[] for _ in pools]
    aim = AIM_WITH_VIDEO if pools[0].analysis.sources.video else AIM
    _share_action(sources, aim * target)
    spare = aim * target - _fixed_seconds(sources)
    spare = _include([pin for each in sources for pin in each.unshown(each.pool.pinned)], spare)
    marked = (point for each in sources for point in each.unshown(each.pool.marked))
    spare = _touch([_Landmark(cover, cover.scenes == scene) for cover, scene in marked], spare)
    points, ends = _points(sources) if pools[0].policy.one_story else [], _ends(sources)
    if not pools[0].analysis.synopsis:  # a synopsis knows the story's landmarks better
        story = sum(length(_less(each.allowed, each.fixed)) for each in sources if points)
        has_ends = target >= _ROOM_FOR_ENDS or not pools[0].policy.one_story
        promised = points * (target >= _ROOM_FOR_POINTS * story) + ends * has_ends
        spare = _touch(promised, spare)
    spare = _spend(sources, points + ends, spare)
    clips = dict(
        zip(usable, _with_pauses(sources, spare, (aim - LEAST_FILL) * target), strict=True)
    )
    return [clips.get(at, []) for at in range(len(pools))]


def _fixed_seconds(sources: Sequence[_Source]) -> float:
    return sum(clip.seconds for each in sources for clip in each.fixed)


def _share_action(sources: Sequence[_Source], seconds: float) -> None:
    """Add wordless clips. Episodes share the time by their scores, a film's files by length."""
    for_pins = sum(
        length(each.pool.trimmed_scenes().get(scene, ())) or _PIN_SECONDS
        for each in sources
        for scene in each.pool.pinned
    )
    seconds = max(0.0, seconds - _fixed_seconds(sources) - for_pins)
    if sources[0].pool.policy.one_story:
        sizes = [length(each.allowed) for each in sources]
    else:
        sizes = [sum(each.pool.episode.series_scores) for each in sources]
    sizes = [size or max(sizes) or 1.0 for size in sizes]  # a wordless episode has its share too
    total = sum(sizes)
    for each, size in zip(sources, sizes, strict=True):
        each.add_action(seconds * size / total)


def _points(sources: Sequence[_Source]) -> list[_Landmark]:
    """Find the landmarks of the turning points."""
    return [
        _Landmark(cover, cover.spoken & (cover.scenes == scene))
        for each in sources
        for cover, scene in each.unshown(_turning_points(each.pool))
    ]


def _ends(sources: Sequence[_Source]) -> list[_Landmark]:
    """Find the landmarks of the ending and the beginning."""
    policy = sources[0].pool.policy
    looked_at = sources if policy.one_story else [sources[0], sources[-1]]
    if not (covers := [each.cover for each in looked_at if each.cover and each.cover.spoken.any()]):
        return []
    first, last = covers[0], covers[-1]
    lines = [int(cover.spoken.sum()) for cover in covers]
    opening, closing = (sum(lines),) * 2 if policy.one_story else (lines[0], lines[-1])
    before, after = np.cumsum(first.spoken), last.spoken.sum() - np.cumsum(last.spoken)
    return [
        _Landmark(last, last.spoken & (after < policy.ending * closing)),
        _Landmark(first, first.spoken & (before <= policy.beginning * opening)),
    ]


def _clips_of(beats: Sequence[Beat], step: Step) -> list[Clip]:
    first, last = beats[step[0]], beats[step[1]]
    return [Clip(first.scene, *span) for span in first.parts or [(first.start, last.end)]]


def _pointed_at(analysis: Analysis, scenes: SceneMap, allowed: list[Span]) -> list[Clip]:
    """The footage that the user chose for sentences of the synopsis."""
    clips: list[Clip] = []
    for number, sentence in enumerate(analysis.synopsis.sentences if analysis.synopsis else ()):
        for passage in sentence.passages if sentence.by_hand else ():
            parts = ((max(a, passage.start), min(b, passage.end)) for a, b in _less(allowed, clips))
            clips += [
                Clip(scenes.scene_of(start, end), start, end, sentence=number)
                for start, end in parts
                if end - start >= SLIVER
            ]
    return clips


def _include(pins: Sequence[tuple[Coverage, int]], spare: float) -> float:
    """Play some of each pinned scene, within the time if possible. Returns the time left."""
    least = {(c, s): c.shortest(c.scenes == s) for c, s in pins if s in c.scenes}
    for cover, scene in sorted(least, key=least.__getitem__, reverse=True):
        share = least[cover, scene] + max(spare - sum(least.values()), 0) / len(least)
        if found := cover.best(share + 1e-6, cover.scenes == scene, pinned=True):
            spare -= cover.play(found[1])
        del least[cover, scene]
    return spare


def _touch(landmarks: Sequence[_Landmark], spare: float) -> float:
    """Play the best passage of each landmark, while there is time. Returns the time left."""
    for done, landmark in enumerate(landmarks):
        if landmark.is_waiting:
            cover, among = landmark
            share = min(max(spare / (len(landmarks) - done), _LEAST_SHARE), LONGEST_STEP)
            steps = (cover.best(min(spare, most), among) for most in (share, 2 * share))
            if found := next(filter(None, steps), None):
                spare -= cover.play(found[1])
    return spare


def _spend(sources: Sequence[_Source], landmarks: Sequence[_Landmark], spare: float) -> float:
    """Play the best step of any episode, again and again. Returns the time left.

    The queue holds the most that each episode's best step can be worth, so an episode is looked
    into only when it could win. A landmark counts for more until some of it plays.
    """
    queue = [(-_highest_merit(each.pool), at) for at, each in enumerate(sources)]
    heapq.heapify(queue)
    has_played = False
    while queue and spare > 0:
        _, at = heapq.heappop(queue)
        source = sources[at]
        if has_played and not source.is_open and spare < source.pool.policy.shortest_clip:
            continue
        if (cover := source.cover) is None:
            continue
        waiting = [each.beats for each in landmarks if each.cover is cover and each.is_waiting]
        cover.boost = np.where(np.any(waiting, axis=0), LANDMARK, 1.0)
        if found := cover.best(spare):
            merit, step = found
            if not queue or merit >= -queue[0][0]:
                spare, merit, has_played = spare - cover.play(step), math.inf, True
            heapq.heappush(queue, (-merit, at))
    return spare


def _highest_merit(pool: Pool) -> float:
    """The best line's score for each second, which no step is likely to beat."""
    assert pool.analysis.alignment
    if pool.policy.one_story or pool.analysis.synopsis:
        return math.inf
    seconds = [max(cue.end - cue.start, 1.0) for cue in pool.analysis.alignment.cues]
    return float((line_scores(pool) / seconds).max(initial=1e-9))


def _with_pauses(sources: Sequence[_Source], spare: float, slack: float) -> list[list[Clip]]:
    """Each source's clips in order, grown into the silences around them to use the spare time.

    They keep to their scenes, unless that would leave more than `slack` seconds unused.
    """
    played = [each.played() for each in sources]
    free = [
        [clip for clip in clips if clip.scene not in each.pool.episode.edits.spans]
        for each, clips in zip(sources, played, strict=True)
    ]
    for in_scene in (True, False):
        rooms = [
            [_room(clip, each.beats.silences, each.scenes if in_scene else None) for clip in clips]
            for each, clips in zip(sources, free, strict=True)
        ]
        grown, left = _stretch(free, rooms, spare)
        if left <= slack:
            break
    return [
        sorted(
            [*each.fixed, *(clip for clip in before if clip not in own), *_joined(after)],
            key=lambda clip: clip.start,
        )
        for each, before, own, after in zip(sources, played, free, grown, strict=True)
    ]


def _turning_points(pool: Pool) -> set[int]:
    """Return the turning points' scenes, plus a likely neighbour for each that is ill placed."""
    analysis, marked = pool.analysis, pool.marked
    assert analysis.alignment
    story, placed = analysis.story, analysis.alignment.scenes
    sure = {s for s in pool.footage if placed[s].lines or placed[s].confidence >= DOUBTFUL_BELOW}
    points = set(story.turning_points)
    for scene, curve in zip(story.turning_points, story.curves, strict=True):
        if scene in pool.ranking and scene not in sure | marked:
            near = sure.intersection(range(scene - _STAND_IN_REACH, scene + _STAND_IN_REACH + 1))
            points.update(sorted(near, key=lambda s: (curve[s], -abs(s - scene)))[-1:])
    return points


def _less(spans: Iterable[Span], clips: Iterable[Clip]) -> list[Span]:
    holes = merge((clip.start, clip.end) for clip in clips)
    return [part for span in spans for part in subtract(span, holes)]


def _room(clip: Clip, silences: Sequence[Span], scenes: SceneMap | None = None) -> Span:
    """How far the clip can grow through silence; with `scenes`, without leaving its own."""
    start = (around(silences, clip.start - 1e-6, clip.start) or (clip.start,))[0]
    end = (around(silences, clip.end, clip.end + 1e-6) or (clip.end,))[-1]
    if scenes:
        part = scenes.part_at(clip.middle)
        return max(start, min(part.start, clip.start)), min(end, max(part.end, clip.end))
    return start, end


def _stretch(
    clips: Sequence[Sequence[Clip]], rooms: Sequence[Sequence[Span]], spare: float
) -> tuple[list[list[Clip]], float]:
    """Share the spare seconds among the silences around each episode's clips. Some may be left."""
    edges = []
    for episode, own in enumerate(clips):
        halfway = [-math.inf, *((a.end + b.start) / 2 for a, b in pairwise(own)), math.inf]
        for at, (clip, room) in enumerate(zip(own, rooms[episode], strict=True)):
            earliest, latest = max(room[0], halfway[at]), min(room[1], halfway[at + 1])
            edges.append((clip.start - earliest, episode, at, earliest))
            edges.append((latest - clip.end, episode, at, latest))
    edges = sorted(edge for edge in edges if edge[0] > 0)
    grown = [list(own) for own in clips]
    for done, (most, episode, at, bound) in enumerate(edges):
        growth = min(most, max(spare, 0) / (len(edges) - done))
        spare -= growth
        clip = grown[episode][at]
        if bound < clips[episode][at].start:
            grown[episode][at] = replace(clip, start=max(bound, clip.start - growth))
        else:
            grown[episode][at] = replace(clip, end=min(bound, clip.end + growth))
    return grown, spare


def _joined(clips: Iterable[Clip]) -> list[Clip]:
    joined: list[Clip] = []
    for clip in clips:
        if joined and (joined[-1].scene, joined[-1].end) == (clip.scene, clip.start):
            clip = replace(clip, start=joined.pop().start)
        joined.append(clip)
    return joined
