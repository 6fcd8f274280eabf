"""Failures that a user can act on. Their text is shown as it is, without a traceback."""

from pathlib import Path

# Module -> the extra that installs it
_EXTRAS = dict.fromkeys(("matplotlib", "nltk", "rouge_score", "scipy", "sklearn"), "train")
_EXTRAS["piper"] = "narration"


class StorycutError(Exception):
    """A failure explained in plain words."""


class FileError(StorycutError):
    """A file cannot be used: `cause` completes "<file>: ..."."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class ModelUnavailable(StorycutError):
    """A pretrained model is absent or damaged, and cannot be downloaded."""


class Declined(ModelUnavailable):
    """The user was offered a model or a package, and chose to do without it."""


class Cancelled(Exception):
    """The user stopped the work."""


def explain(error: BaseException) -> str:
    """Explain any failure to the user in one line."""
    if isinstance(error, StorycutError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "there is not enough memory"
    if isinstance(error, ModuleNotFoundError) and (extra := _EXTRAS.get(str(error.name))):
        return f'this needs the extra “{extra}”: in a clone, pip install ".[{extra}]"'
    return f"unexpected {type(error).__name__}: {error}"
