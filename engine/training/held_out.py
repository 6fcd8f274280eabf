"""Ten-fold cross-validation on CSI: every episode is scored by a model that never saw it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from ...base.errors import StorycutError
from ...base.progress import SILENT, Progress
from ..models.catalogue import DEFAULT_KIND, FILES
from ..models.summer.default import DefaultModel, model_from
from ..models.summer.features import View
from ..models.weights import load_weights
from .ridge import split
from .tuning import EncodedEpisode, Tuner

Model = TypeVar("Model")
FOLDS = 10


def cross_validate(
    count: int, fit: Callable[[list[int]], Model], seed: int, progress: Progress, stage: str
) -> list[Model]:
    """For each of `count` episodes, what `fit` made of the episodes outside its fold."""
    if count < 3:
        raise StorycutError("cross-validation needs at least three episodes")
    folds = split(count, FOLDS, seed)
    models: dict[int, Model] = {}
    for done, fold in enumerate(folds):
        progress(stage, done / len(folds))
        models |= dict.fromkeys(fold.tolist(), fit([at for at in range(count) if at not in fold]))
    return [models[at] for at in range(count)]


def shipped(name: str) -> DefaultModel:
    return model_from(load_weights(FILES[name], DEFAULT_KIND))


def held_out_models(
    episodes: Sequence[EncodedEpisode],
    views: Sequence[View],
    seed: int,
    progress: Progress = SILENT,
    one_genre: bool = True,
) -> list[DefaultModel]:
    """Return, for each episode, a default model that was fine-tuned without it."""
    fit = partial(Tuner(shipped("general"), episodes, views).fit, seed=seed, one_genre=one_genre)
    return cross_validate(len(episodes), fit, seed, progress, "Cross-validating the default model")
