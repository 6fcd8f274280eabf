"""Logos, titles and credits as the picture model sees them, whatever they are drawn over."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import copysign

import numpy as np

from ...base.spans import Span, joined_spans, subtract
from ..timing import Extra
from .cached_video import CachedVideo
from .sight import Contrast, Sight
from .titles import CLOSING, OPENING

# A look is lettered if it leads the video's median by one of these cosines: towards descriptions of
# titles, or towards the video's own frames with words written on them.
LETTERED = (0.075, 0.1)
_DOUBT = 0.01  # a look that is within this cosine of them may be either
SHORTEST_CREDITS = 10.0  # seconds, unless they end the video
SHORTEST_SCENE = 6.0  # seconds, between titles or after the credits
INTERTITLES = 0.06  # with this share of its middle lettered, a film's cards tell its story
_PRECISION = 0.6  # seconds
_FADE = 1.5  # seconds for which a card's shot may play without its lettering
_MOST_EDGES = 24  # that are looked at closely
_CAPTIONS = ("THE LONG ROAD", "Directed by\nJo Berg\n\nProduced by\nAl Kim")
_GROUNDS = ("a film still", "a cartoon", "a landscape")
_MARKS = ("the title written on it", "credits text", "a logo")
_CONTRASTS = (
    Contrast(("film credits", "a movie title screen", "a studio logo"), ("a film still",)),
    Contrast([f"{ground} with {mark}" for ground, mark in product(_GROUNDS, _MARKS)], _GROUNDS),
)


class Lettering:
    """A judge of which looks are lettered. Many blank frames pass for lettered too."""

    def __init__(self, sight: Sight) -> None:
        self._sight, self._duration = sight, sight.duration
        self._directions = np.c_[sight.direction(*_CONTRASTS), sight.captioned(_CAPTIONS)]
        self._least = np.median(sight.vectors @ self._directions, axis=0) + LETTERED
        self._edges_left = _MOST_EDGES

    def marks(self) -> np.ndarray:
        """Whether each of the looks so far is lettered."""
        return self.chances() > 0.5

    def chances(self) -> np.ndarray:
        """How surely each is, from 0 to 1. Another decoder moves a look's cosine by about 0.005."""
        leads = (self._sight.vectors @ self._directions - self._least).max(axis=1)
        return np.interp(leads, (-_DOUBT, _DOUBT), (0, 1))

    def extras(self, said: Sequence[Span], reader: CachedVideo) -> Iterator[Extra]:
        """Find the credits and the titles. `said` are the sorted spans of speech."""
        times, marks = self._sight.times.tolist(), self.marks()
        shares = self._sight.times / self._duration

        def span(first: int, stop: int) -> Span:
            start = self._edge(times[first], times[first - 1], reader) if first else 0.0
            if stop == len(times):
                return start, self._duration
            return start, self._edge(times[stop - 1], times[stop], reader)

        middle = marks[(shares >= OPENING) & (shares < 1 - CLOSING)]
        has_intertitles = middle.sum() > max(2, INTERTITLES * len(middle))
        for first, stop in _runs(self._credits(self._sight.times, marks)):
            yield Extra("credits", *span(first, stop))
        runs = _runs(marks & (shares < OPENING))
        if has_intertitles:
            runs = [run for run in runs if run[0] == 0]
        for start, end in joined_spans((span(*run) for run in runs), SHORTEST_SCENE):
            # A voice may start under the logos, but talk under the cast's names is story.
            parts = subtract((start, end), said if start else ())
            yield from (Extra("titles", a, b) for a, b in parts if b - a > _PRECISION)

    def _credits(self, times: np.ndarray, marks: np.ndarray) -> np.ndarray:
        """Mark the looks from where lettering prevails, apart from any scene that follows."""
        late = times > self._duration / 2
        gains = np.append(0, np.cumsum(np.where(marks & late, 1, -1)))
        stop = int((gains - np.minimum.accumulate(gains)).argmax())
        first = stop - int(gains[: stop + 1][::-1].argmin())
        credits = np.arange(len(times)) >= first
        if not stop or not first or times[stop - 1] < (1 - CLOSING) * self._duration:
            return np.zeros_like(marks)
        if stop < len(times) and times[stop] - times[first] < SHORTEST_CREDITS:
            return np.zeros_like(marks)
        # Artwork between two names is more like the credits than like the story. A scene is not.
        alike = self._sight.vectors @ self._sight.vectors.T
        is_story = alike[:, :first].max(axis=1) > alike[:, credits & marks].max(axis=1)
        for start, end in _runs(credits & ~marks):
            is_long = (end - start) * self._sight.step >= SHORTEST_SCENE and end - start > 1
            credits[start:end] = not (is_long and is_story[start:end].mean() > 0.5)
        return credits

    def _edge(self, card: float, story: float, reader: CachedVideo) -> float:
        """Find where the story meets a card, by halving the gap. In doubt, favour the card."""
        self._edges_left -= 1
        while self._edges_left >= 0 and abs(story - card) > _PRECISION:
            middle = (card + story) / 2
            self._sight.look([middle])
            is_card = self.marks()[abs(self._sight.times - middle).argmin()]
            card, story = (middle, story) if is_card else (card, middle)
        cut = reader.nearest_shot(card, max(0.0, story + copysign(_FADE, story - card)))
        return round(story, 3) if cut is None else cut


def _runs(marks: np.ndarray) -> list[list[int]]:
    """The first index and the stop of each run of true values."""
    return np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2).tolist()
