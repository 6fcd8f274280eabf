"""What the picture model sees in each wordless clip."""

from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...base.spans import Span
from ..models.arrays import unit
from ..models.sight.vectors import vectors_of
from ..timing import Alignment, story_looks
from .sight import Contrast, Sight

_SOMEBODY = Contrast(
    ("a character", "a person", "an animal"), ("an empty landscape", "scenery with nobody in it")
)
_BLANK = Contrast(("a black screen", "a white screen", "a blank screen"), ("a film still",))
_BLANK_LEAD = (0.1, 0.14)  # cosines over the video's median, for a look that may be blank and is
_EARLIER = 6.0  # seconds; a look that is nearer than this may be of the same shot
_MATCHES = 2  # of the earlier looks, the likest, say whether something has been seen


def shares_of_looks(times: np.ndarray, spans: Sequence[Span]) -> np.ndarray:
    """(spans, looks): weights that average over each span's looks. They are NaN if it has none."""
    edges = np.reshape(spans, (-1, 2))
    inside = (edges[:, :1] <= times) & (times < edges[:, 1:])
    counts = inside.sum(axis=1, keepdims=True)
    return inside / np.where(counts, counts, np.nan).astype(np.float32)


def appearances(alignment: Alignment, spans: Sequence[Span]) -> np.ndarray:
    """A unit vector for each span: its looks, or the nearest, without the style of the film.

    Two spans of one place or person have a cosine near 0.5, and unrelated ones near 0.
    """
    looks = story_looks(alignment) or alignment.looks
    times, vectors = np.array([look.time for look in looks]), vectors_of(looks)
    own = unit(vectors - vectors.mean(axis=0))
    nearest = abs(np.reshape(spans, (-1, 2)).mean(axis=1, keepdims=True) - times).argmin(axis=1)
    means = shares_of_looks(times, spans) @ own
    return unit(np.where(np.isnan(means), own[nearest], means))


def scene_changes(
    alignment: Alignment, edges: Sequence[float], count: int, shortest: float
) -> list[float]:
    """Choose inner `edges` that make up to `count` scenes, each as much of one look as can be."""
    times = np.array(edges)
    pieces = appearances(alignment, list(pairwise(edges))) * np.diff(times)[:, None]
    sums = np.pad(pieces.cumsum(axis=0), ((1, 0), (0, 0)))

    def likeness(first: int, last: int) -> float:
        return float(np.square(sums[last] - sums[first]).sum() / (times[last] - times[first]))

    def splits(first: int, last: int) -> Iterator[tuple[float, int]]:
        for at in range(first + 1, last):
            if min(times[at] - times[first], times[last] - times[at]) >= shortest:
                yield likeness(first, at) + likeness(at, last) - likeness(first, last), at

    chosen = [0, len(edges) - 1]
    while len(chosen) <= count and (gains := [s for p in pairwise(chosen) for s in splits(*p)]):
        insort(chosen, max(gains)[1])
    return [edges[at] for at in chosen[1:-1]]


def blankness(sight: Sight) -> np.ndarray:
    """How surely each look is blank, from 0 to 1. A fade would else pass for a great change."""
    cosines = sight.vectors @ sight.direction(_BLANK)
    return np.interp(cosines - np.median(cosines), _BLANK_LEAD, (0, 1))


def seen_measures(sight: Sight, story: np.ndarray, spans: Sequence[Span]) -> dict[str, np.ndarray]:
    """Measure each span by its looks, of those that the mask `story` allows."""
    times, vectors = sight.times[story], sight.vectors[story]
    own = unit(vectors - vectors.mean(axis=0))  # without the film's style, which all looks share
    alike, later = own @ own.T, times - times[:, None]

    measures = {
        "somebody": vectors @ sight.direction(_SOMEBODY),
        "change": -alike[range(len(times)), abs(later + sight.step).argmin(axis=1)],
        "new": -np.sort(alike * (later < -_EARLIER), axis=1)[:, -_MATCHES:].mean(axis=1),
    }
    shares = shares_of_looks(times, spans)
    return {name: shares @ values for name, values in measures.items()}
