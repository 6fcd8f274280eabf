"""From a screenplay and a model's name to a Story. A cached answer imports no numerical library."""

from pathlib import Path

from engine import cache
from engine.narrative.catalogue import ENCODER, FILES, MODELS
from engine.narrative.story import Story
from engine.screenplay import Screenplay
from media.errors import StorycutError
from media.files import fingerprint
from media.progress import SILENT, Progress

_VERSION = 1  # raise it when the same weights would give another Story


def tell_story(
    screenplay: Screenplay,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
) -> Story:
    """`model` is one of MODELS, or the path of weights from `storycut train`."""
    if not screenplay.scenes:
        raise StorycutError("the script has no scenes")
    path = _weights_of(model)

    def compute() -> Story:
        from engine.narrative.scoring import run_model

        return run_model(screenplay, model, path, device, progress)

    weights = path and fingerprint(path)
    key = cache.key_of("story", _VERSION, ENCODER, model, weights, screenplay.scenes)
    return cache.remember(key, Story, compute)


def _weights_of(model: str) -> Path | None:
    if model in MODELS:
        return FILES.get(model)
    if Path(model).suffix or Path(model).is_file():
        return Path(model)
    raise StorycutError(f"there is no model {model}; choose {', '.join(MODELS)}, or a file")
