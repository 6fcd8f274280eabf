"""The papers' measures, in percent."""

from collections.abc import Iterable, Sequence

import numpy as np

RATIO = 0.3
_ATTENDED = 0.05  # a scene with more attention than this counts as the turning point


def f1(scores: np.ndarray, labels: np.ndarray) -> float:
    chosen = top(scores)
    return float(200 * labels[chosen].sum() / (len(chosen) + labels.sum()))


def chance_f1(labels: np.ndarray) -> float:
    """Return the F1 that random scores are expected to get."""
    return f1(labels, np.full(len(labels), labels.mean()))


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    """Return average precision, which chooses settings since it is steadier than F1."""
    ranked = labels[np.argsort(-scores, kind="stable")]
    precision = ranked.cumsum() / np.arange(1, len(ranked) + 1)
    return float(100 * (precision * ranked).sum() / max(1, ranked.sum()))


def mean_and_error(name: str, values: Iterable[float]) -> dict[str, object]:
    """A table's cells for the mean over episodes or films, and its standard error."""
    sample = np.array(list(values), float)
    error = float(sample.std(ddof=1) / len(sample) ** 0.5) if len(sample) > 1 else None
    return {name: float(sample.mean()) if len(sample) else None, f"{name}_se": error}


def top(scores: np.ndarray, count: int | None = None) -> np.ndarray:
    """The best `count` scenes: by default ⌊0.3N⌋."""
    return np.argsort(-scores, kind="stable")[: count or max(1, int(RATIO * len(scores)))]


def attended(curves: np.ndarray) -> list[np.ndarray]:
    """The scenes that each of the five attentions takes for its turning point."""
    return [np.flatnonzero(curve > _ATTENDED) for curve in curves]


def aspect_hits(
    points: Sequence[np.ndarray], aspects: Sequence[frozenset[str]]
) -> dict[str, list[bool]]:
    """Eq. 10: for each aspect in the episode, which turning points are within a scene of it."""
    return {
        aspect: [
            any(aspect in near for at in scenes for near in aspects[max(0, at - 1) : at + 2])
            for scenes in points
        ]
        for aspect in sorted(frozenset().union(*aspects))
    }


def agreement(
    predicted: Sequence[int], gold: Sequence[Sequence[int]], count: int
) -> tuple[float, float, float]:
    """TA, PA and D for one film, when each prediction is a scene and its two neighbours.

    TA is the share of its gold scenes that are predicted, as in the TRIPOD authors' code.
    """
    rows = []
    for at, scenes in zip(predicted, gold, strict=True):
        ours, theirs = set(range(max(0, at - 1), min(count, at + 2))), set(scenes)
        distance = min(abs(a - b) for a in ours for b in theirs)
        rows.append((len(ours & theirs), distance == 0, distance / count))
    found, partial, mean_distance = 100 * np.mean(rows, axis=0)
    return float(found * len(gold) / sum(map(len, gold))), float(partial), float(mean_distance)
