"""The models that a user can ask for by name, and the weights that each one loads."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ...base.errors import StorycutError
from ...base.files import check_readable
from ...resources import WEIGHTS

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

MODELS = {
    "default": "Summer, trained on films and soaps, with a specialist for crime episodes",
    "general": "The default without its crime specialist",
    "paper": "The paper's supervised Summer, trained on crime episodes",
    "unsupervised": "The paper's unsupervised Summer: TextRank with turning points",
    "textrank": "The scenes most like the others",
    "scenesum": "TextRank, favouring the main characters",
    "longest": "The longest scenes",
    "lead": "The first scenes",
    "last": "The last scenes",
}

# "general" and "unsupervised" have never seen CSI's labels: evaluation starts from them.
FILES = {
    "default": WEIGHTS / "summer.safetensors",
    "general": WEIGHTS / "summer-general.safetensors",
    "paper": WEIGHTS / "summer-paper.safetensors",
    "unsupervised": WEIGHTS / "summer-paper-pretrained.safetensors",
}
DEFAULT_KIND = "Summer"
PAPER_KIND = "the paper's Summer"
SOURCES_KIND = "what a script and a synopsis add"


# The models that `own_weights` can replace. Each ships as NAME.safetensors.
REPLACEABLE = (
    "lines",
    "lines-multilingual",
    "synopsis",
    "sources",
    "series",
    "so-far",
    "openings",
    "advertisements",
    "confidence",
)
_own: ContextVar[Mapping[str, Path] | None] = ContextVar("own weights", default=None)


def weights_file(name: str) -> Path:
    """The user's weights for this model, if they gave any, else the shipped ones."""
    return (_own.get() or {}).get(name, WEIGHTS / f"{name}.safetensors")


@contextmanager
def own_weights(files: Mapping[str, Path]) -> Iterator[None]:
    """Use these files in place of the shipped weights, by their models' names."""
    for name, path in files.items():
        if name not in REPLACEABLE:
            raise StorycutError(f"there is no model {name}; choose {', '.join(REPLACEABLE)}")
        check_readable(path)
    token = _own.set({**(_own.get() or {}), **files})
    try:
        yield
    finally:
        _own.reset(token)
