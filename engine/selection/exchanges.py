"""Filling a running time with the key exchanges of the best scenes.

Pinned scenes and turning points each get their best exchange first. The rest goes greedily to the
exchange with the most worth for each second, counting a price for every cut.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise

from engine.recap import Clip
from engine.selection.beats import Beat, BeatFinder, Take

LEAST_FILL = 0.95
AIM = 0.99  # leaves room for each clip to be rounded to whole frames

# For a two-minute recap. All four grow with the square root of its length.
USUAL_TARGET = 120.0
LONGEST_EXCHANGE = 15.0  # seconds
CUT_PRICE = 3.0  # seconds
SCENES_TO_HALVE = 12.0  # this far down the ranking, a scene's lines are worth half
SECONDS_TO_HALVE = 15.0  # and again, once this much of the scene is in

SHORTEST_EXCHANGE = 4.0
_CONTENT_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True, slots=True)
class Exchange:
    """Beats `first` to `last` of a take, both included."""

    take: Take
    first: int
    last: int
    density: float

    @property
    def beats(self) -> list[Beat]:
        return self.take.beats[self.first : self.last + 1]

    @property
    def clip(self) -> Clip:
        return Clip(
            self.take.scene, self.take.beats[self.first].start, self.take.beats[self.last].end
        )


def pick_exchanges(
    finder: BeatFinder,
    ranking: Sequence[int],
    pinned: Sequence[int],
    turning_points: Sequence[int],
    target: float,
) -> list[Clip]:
    """Clips in playing order that fill `target` seconds. Only pins can make them run over."""
    cut = _Cut(finder, target)
    cut.include(pinned)
    cut.cover([scene for scene in turning_points if scene not in pinned])
    cut.fill(ranking, cleanly=True)
    if cut.spare > (AIM - LEAST_FILL) * target:
        cut.fill(ranking, cleanly=False)
    return _stretch(finder, cut.clips(), cut.spare)


class _Cut:
    """The recap while it is being filled."""

    def __init__(self, finder: BeatFinder, target: float) -> None:
        self.spare = AIM * target
        self._finder = finder
        self._slack = (AIM - LEAST_FILL) * target * 0.9
        self._scale = min(max(math.sqrt(target / USUAL_TARGET), 0.6), 2.5)
        self._exchanges: dict[int, list[Exchange]] = {}
        self._takes: list[Take] = []
        self._chosen: set[float] = set()  # beats, by their start
        self._seconds: dict[int, float] = {}
        self._said: Counter[str] = Counter()

    def include(self, scenes: Sequence[int]) -> None:
        """Something of every scene, within the time if that is possible."""
        least = {}
        for scene in scenes:
            if options := self._options(scene):
                least[scene] = min(map(self._cost, options))
        for scene in sorted(least, key=least.__getitem__, reverse=True):
            share = least[scene] + max(self.spare - sum(least.values()), 0) / len(least)
            fitting = [e for e in self._options(scene) if self._cost(e) <= share]
            self._add(max(fitting, key=self._merit))
            del least[scene]

    def cover(self, scenes: Sequence[int]) -> None:
        """The best exchange of each scene, for as many as there is time."""
        for done, scene in enumerate(scenes):
            options = [e for e in self._options(scene) if self._fits(e, cleanly=True)]
            share = max(self.spare / (len(scenes) - done), SHORTEST_EXCHANGE)
            if modest := [e for e in options if self._cost(e) <= share]:
                self._add(max(modest, key=self._merit))
            elif options and self._cost(shortest := min(options, key=self._cost)) <= 2 * share:
                self._add(shortest)

    def fill(self, ranking: Sequence[int], cleanly: bool) -> None:
        """Lazy greedy: merit only falls, and a scene is split into beats only if it may win."""
        tie = count()
        weight = {s: 0.5 ** (n / (SCENES_TO_HALVE * self._scale)) for n, s in enumerate(ranking)}
        queue: list[tuple[float, int, int | Exchange]] = [
            (-weight[s] * max(self._finder.scores(s), default=1.0), next(tie), s) for s in ranking
        ]
        heapq.heapify(queue)
        while queue and self.spare > min(self._slack, SHORTEST_EXCHANGE):
            _, _, item = heapq.heappop(queue)
            if isinstance(item, int):
                for exchange in self._options(item):
                    heapq.heappush(queue, (-weight[item] * exchange.density, next(tie), exchange))
            elif self._fits(item, cleanly):
                priority = -weight[item.take.scene] * self._merit(item)
                if queue and priority > queue[0][0]:
                    heapq.heappush(queue, (priority, next(tie), item))
                else:
                    self._add(item)

    def clips(self) -> list[Clip]:
        clips: list[Clip] = []
        for take in self._takes:
            playing = False
            for beat in take.beats:
                if beat.start in self._chosen:
                    clips.append(
                        Clip(take.scene, clips.pop().start if playing else beat.start, beat.end)
                    )
                playing = beat.start in self._chosen
        return sorted(clips, key=lambda clip: clip.start)

    def _options(self, scene: int) -> list[Exchange]:
        if scene not in self._exchanges:
            takes = self._finder.takes(scene)
            self._takes += takes
            self._exchanges[scene] = [e for take in takes for e in _exchanges(take, self._scale)]
        return self._exchanges[scene]

    def _together(self, exchange: Exchange) -> list[Exchange]:
        """A scene that the user trimmed plays all of its spans or none."""
        return self._options(exchange.take.scene) if exchange.take.by_hand else [exchange]

    def _cost(self, exchange: Exchange) -> float:
        """Its seconds, with the pauses that join it to chosen neighbours."""
        seconds = 0.0
        for part in self._together(exchange):
            beats, first, last = part.take.beats, part.first, part.last
            joins_left = first > 0 and beats[first - 1].start in self._chosen
            joins_right = last + 1 < len(beats) and beats[last + 1].start in self._chosen
            seconds += beats[last + 1].start if joins_right else beats[last].end
            seconds -= beats[first - 1].end if joins_left else beats[first].start
        return seconds

    def _fits(self, exchange: Exchange, cleanly: bool) -> bool:
        """Cleanly: what is left over is enough for another exchange, or too little to matter."""
        left = self.spare - self._cost(exchange)
        if left < 0 or any(beat.start in self._chosen for beat in exchange.beats):
            return False
        return not cleanly or not self._slack < left < SHORTEST_EXCHANGE

    def _merit(self, exchange: Exchange) -> float:
        words = _words(exchange)
        repeated = sum(word in self._said for word in words) / len(words) if words else 0.0
        used = self._seconds.get(exchange.take.scene, 0.0) / (SECONDS_TO_HALVE * self._scale)
        return exchange.density * (1 - 0.9 * repeated) / (1 + used)

    def _add(self, exchange: Exchange) -> None:
        seconds, scene = self._cost(exchange), exchange.take.scene
        self.spare -= seconds
        self._seconds[scene] = self._seconds.get(scene, 0.0) + seconds
        self._chosen.update(beat.start for part in self._together(exchange) for beat in part.beats)
        self._said.update(_words(exchange))


def _exchanges(take: Take, scale: float) -> Iterator[Exchange]:
    for first, opening in enumerate(take.beats):
        worth = 0.0
        for last in range(first, len(take.beats)):
            seconds = take.beats[last].end - opening.start
            if last > first and seconds > LONGEST_EXCHANGE * scale:
                break
            worth += take.beats[last].worth
            yield Exchange(take, first, last, worth / (seconds + CUT_PRICE * scale))


def _words(exchange: Exchange) -> set[str]:
    """Pairs of neighbouring content words: a name said twice is no repeat, but a phrase is."""
    pairs = set()
    for beat in exchange.beats:
        words = _CONTENT_WORD.findall(beat.text.lower())
        pairs.update(map(" ".join, pairwise(words)))
    return pairs


def _stretch(finder: BeatFinder, clips: list[Clip], spare: float) -> list[Clip]:
    """Share the spare seconds among the silences around the clips."""
    edges = []
    for index, clip in enumerate(clips):
        earliest, latest = finder.room(clip)
        if index > 0:
            earliest = max(earliest, (clips[index - 1].end + clip.start) / 2)
        if index + 1 < len(clips):
            latest = min(latest, (clip.end + clips[index + 1].start) / 2)
        edges += [(clip.start - earliest, index, earliest), (latest - clip.end, index, latest)]
    edges = sorted(edge for edge in edges if edge[0] > 0)
    for done, (room, index, bound) in enumerate(edges):
        growth = min(room, max(spare, 0) / (len(edges) - done))
        spare -= growth
        clip = clips[index]
        if bound < clip.start:
            clips[index] = replace(clip, start=max(bound, clip.start - growth))
        else:
            clips[index] = replace(clip, end=min(bound, clip.end + growth))
    return clips
