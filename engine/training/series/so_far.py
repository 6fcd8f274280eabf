"""Training the model of the story so far, as `storycut train so-far` does."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from ....base.errors import FileError
from ....base.progress import SILENT, Progress
from ...episode import Episode
from ...models.series.scoring import SO_FAR_KIND, history_of, so_far_evidence, standardized
from ...models.weights import Weights
from ...pipeline import relate
from ...timing import cues_within
from ..corpora.series import ShowEvent, read_so_far

PREMISE_WEIGHT = 2.5  # of a cue that tells the premise, against 1 for any other
PENALTY = 2000.0  # on the squared weights; the labels are few, and the columns many
_TRUSTED = 22  # the first columns, which are other models' scores
_TRUST = 4.5  # their weights may be this many times as large for the same penalty
_LEAST_DEVIATION = 0.001


def train(folder: Path, device: str, progress: Progress = SILENT) -> Weights:
    shows = [examples(relate(eps), told) for _, eps, told in read_so_far(folder, device, progress)]
    features, worth = map(np.concatenate, zip(*shows, strict=True))
    if worth.all() or not worth.any():
        raise FileError(folder, "needs lines that tell its events, and lines that do not")
    progress("Training")
    data = f"What a returning viewer must know of {len(shows)} shows"
    settings = {"penalty": PENALTY, "premise": PREMISE_WEIGHT}
    return Weights(SO_FAR_KIND, fit(features, worth), data, settings)


def examples(
    episodes: Sequence[Episode], events: Sequence[ShowEvent]
) -> tuple[np.ndarray, np.ndarray]:
    """Return each story cue's features, and its weight if it tells an event, or else 0."""
    history, analyses = history_of(episodes), [episode.analysis for episode in episodes]
    features, worths = [], []
    for at, found in so_far_evidence(analyses, history):
        alignment = analyses[at].alignment
        assert alignment
        worth = np.zeros(len(alignment.cues))
        for event in sorted(events, key=lambda event: event.premise):
            for name, start, end in event.passages:
                if name == episodes[at].name:
                    told = cues_within(alignment.cues, start, end)
                    worth[told] = PREMISE_WEIGHT if event.premise else 1
        features.append(found.astype(np.float32))
        worths.append(worth[history.texts[at].kept])
    return np.concatenate(features), np.concatenate(worths)


def fit(features: np.ndarray, worth: np.ndarray) -> dict[str, np.ndarray]:
    mean, deviation = features.mean(axis=0), features.std(axis=0) + _LEAST_DEVIATION
    scale = np.where(np.arange(len(mean)) < _TRUSTED, _TRUST, 1.0)
    model = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky")
    model.fit(standardized(features, mean, deviation) * scale, worth > 0, worth.clip(1))
    arrays = {"weight": model.coef_[0] * scale, "bias": model.intercept_}
    arrays |= {"mean": mean, "deviation": deviation}
    return {name: array.astype(np.float32) for name, array in arrays.items()}
