"""Logos, title cards and credits: lettering on a plain background, where nobody speaks."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import inf

import numpy as np

from ...base.spans import Span
from ..timing import Extra
from .cached_video import CachedVideo
from .keyframes import Keyframe, Keyframes

OPENING = 0.2  # the share of the video in which a card is a title, not a time or place
CLOSING = 0.3
CARD = 0.7  # the least share of a card that is plain
BLANK = 0.97  # a card's keyframe often comes before its lettering fades in
BACKGROUND, LETTERING = 0.25, 0.008  # the least shares, for credits with artwork around them
AGAINST_CREDITS = 1.5  # a live-action keyframe counts this much against, a credits one 1 for
SHORTEST_CREDITS = 20.0  # seconds, if more story follows
AFTER_CREDITS = 90.0  # seconds at most, of a wordless gag or a logo
_SAMPLES = 12  # keyframes from the silence before the first line, and from that after the last
_UNDER_SPEECH = (0.0, 5.0, 10.0, 20.0)  # where logos are looked for even if somebody speaks
_SPACING = 2.0  # seconds between sampled keyframes, at least
_FROZEN = 1.0  # mean change of grey
_LONGEST_SEARCH = 12.0


def read_ends(keyframes: Keyframes, silences: Sequence[Span], duration: float) -> None:
    """Samples the silences in which titles and credits are likely."""
    times = [time for time in _UNDER_SPEECH if time < OPENING * duration]
    for start, end in silences:
        if start == 0:
            times += _spread(0.0, min(end, OPENING * duration))
        if end == duration:
            times += _spread(max(start, (1 - CLOSING) * duration), end)
        elif start > (1 - CLOSING / 2) * duration and end - start > 2 * SHORTEST_CREDITS:
            times += _spread(start, end)[1::3]
    keyframes.read(times)


def find_titles(
    keyframes: Keyframes, silences: Sequence[Span], duration: float, reader: CachedVideo
) -> Iterator[Extra]:
    finder = _Finder(keyframes, reader)
    # A silent film has its dialogue on cards throughout.
    middle = keyframes.between(OPENING * duration, (1 - CLOSING) * duration)
    intertitles = sum(finder.is_card(frame) and frame.lettering > 0 for frame in middle) > 2
    first_line = next((end for start, end in silences if start == 0), 0.0)
    yield from finder.lead_in(min(first_line, duration / 2), duration * OPENING)
    for start, end in silences:
        if start < OPENING * duration and not intertitles:
            yield from finder.title_cards(start, end, OPENING * duration)


def find_credits(
    keyframes: Keyframes, silences: Sequence[Span], duration: float, reader: CachedVideo
) -> Iterator[Extra]:
    finder = _Finder(keyframes, reader)
    for start, end in silences:
        if end > (1 - CLOSING) * duration:
            earliest = start if start > duration / 2 else max(start, (1 - CLOSING) * duration)
            yield from finder.credits(earliest, end, is_last=end == duration)


class _Finder:
    def __init__(self, keyframes: Keyframes, reader: CachedVideo) -> None:
        self._keyframes = keyframes
        self._reader = reader
        self._usual = keyframes.usual_flat  # a cartoon is plain throughout

    def lead_in(self, first_line: float, latest: float) -> Iterator[Extra]:
        """Cards and test patterns from the very start. Under speech, only cards count."""
        end = max(first_line, min(latest, _UNDER_SPEECH[-1] + _SPACING))
        frames, last = self._keyframes.between(0.0, end), None
        frozen = {
            frame
            for pair in pairwise(frames)
            if _is_frozen(*pair)
            if pair[1].time - pair[0].time >= _SPACING
            for frame in pair
        }
        for frame in frames:
            is_pattern = frame in frozen and frame.time < first_line
            if frame.time > latest or not (is_pattern or self.is_card(frame)):
                break
            last = frame
        if last:
            yield Extra(
                "titles", 0.0, self._edge(last, first_line if last.time < first_line else end)
            )

    def title_cards(self, start: float, end: float, latest: float) -> Iterator[Extra]:
        frames = self._keyframes.between(start, min(end, latest))
        for is_card, run in groupby(frames, self.is_card):
            if (
                is_card
                and (cards := list(run))
                and any(c.lettering or c.flat > BLANK for c in cards)
            ):
                yield Extra("titles", self._edge(cards[0], start), self._edge(cards[-1], end))

    def credits(self, start: float, end: float, is_last: bool) -> Iterator[Extra]:
        """The run of keyframes in which credits most outweigh live action."""
        frames = self._keyframes.between(start, end)
        best, total, first = (0.0, 0, 0), 0.0, 0
        for at, frame in enumerate(frames):
            if total <= 0:
                total, first = 0.0, at
            total += 1 if self._is_credits(frame) else -AGAINST_CREDITS
            best = max(best, (total, -first, at))
        run = frames[-best[1] : best[2] + 1]
        if not best[0]:
            return
        reaches_end = is_last and (run[-1] is frames[-1] or end - run[-1].time < AFTER_CREDITS)
        is_long = run[-1].time - run[0].time >= SHORTEST_CREDITS and any(f.lettering for f in run)
        if is_long or (is_last and run[-1] is frames[-1]):
            last = end if reaches_end else self._edge(run[-1], end)
            yield Extra("credits", self._edge(run[0], start), last)

    def is_card(self, frame: Keyframe) -> bool:
        return frame.flat > max(CARD, (1 + self._usual) / 2)

    def _is_credits(self, frame: Keyframe) -> bool:
        plain = frame.flat > max(BACKGROUND, self._usual)
        return self.is_card(frame) or (plain and frame.lettering > LETTERING)

    def _edge(self, card: Keyframe, limit: float) -> float:
        """Find the cut between a card and the story, towards `limit`. In doubt, favour the card."""
        time, story = card.time, self._story_beyond(card.time, limit)
        while abs(story - time) > _LONGEST_SEARCH:
            self._keyframes.read([(time + story) / 2])
            low, high = sorted((time, story))
            if not (between := self._keyframes.between(low + 1e-3, high)):
                break
            if self._is_credits(between[0]):
                time = between[0].time
            else:
                story = between[0].time
        near = min(max(time, story - _LONGEST_SEARCH), story + _LONGEST_SEARCH)
        low, high = sorted((near, story))
        cuts = self._reader.shot_changes((low + 1e-3, high + 1e-3))
        cuts = sorted(cuts, key=lambda cut: abs(cut - time))
        for cut, following in pairwise(cuts):
            beyond = self._keyframes.any_frame((cut + following) / 2)
            if beyond and not (self._is_credits(beyond) or _is_frozen(beyond, card)):
                return cut
        return cuts[-1] if cuts else story

    def _story_beyond(self, time: float, limit: float) -> float:
        if limit > time:
            return min([limit, *(f.time for f in self._keyframes.between(time + 1e-3, inf)[:1])])
        return max([limit, *(f.time for f in self._keyframes.between(0.0, time)[-1:])])


def _spread(start: float, end: float) -> list[float]:
    count = min(_SAMPLES, int((end - start) / _SPACING))
    return np.linspace(start, end, count + 2)[bool(start) :].tolist()


def _is_frozen(a: Keyframe, b: Keyframe) -> bool:
    return bool(np.abs(a.grey - b.grey).mean() < _FROZEN)
