"""Storycut: recaps of films, episodes and documents. The API is loaded when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import (
        Figure,
        Project,
        analyze,
        batch,
        cut,
        draw,
        export_scenes,
        open_project,
        search,
        select,
        summarize,
        summarize_document,
        summarize_series,
        summarize_text,
    )
    from .base.errors import Cancelled, FileError, StorycutError
    from .base.files import OverwriteError
    from .base.progress import Progress
    from .engine.batch import Status
    from .engine.editnet import Summary
    from .engine.episode import Episode
    from .engine.recap import Clip

__version__ = "0.3.0"
__all__ = [
    "Cancelled",
    "Clip",
    "Episode",
    "Figure",
    "FileError",
    "OverwriteError",
    "Progress",
    "Project",
    "Status",
    "StorycutError",
    "Summary",
    "analyze",
    "batch",
    "cut",
    "draw",
    "export_scenes",
    "open_project",
    "search",
    "select",
    "summarize",
    "summarize_document",
    "summarize_series",
    "summarize_text",
]
_MODULES = (
    *(".base.errors", ".base.files", ".base.progress"),
    *(".engine.episode", ".engine.recap", ".api", ".engine.batch", ".engine.editnet"),
)


def __getattr__(name: str) -> Any:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(module, __name__), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
