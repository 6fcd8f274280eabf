"""Models stay loaded from one use to the next, until their memory is wanted for other work."""

import ctypes
import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
_models: dict[Hashable, Any] = {}


def loaded(key: Hashable, load: Callable[[], T]) -> T:
    model = _models.get(key)
    if model is None:
        model = _models[key] = load()
    return model


def unload_models() -> None:
    """Loading one again takes a tenth of a second. One that is running is freed when it ends."""
    _models.clear()
    return_memory()


def return_memory() -> None:
    """Give the system back what has been freed."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it, and only glibc keeps so much
            ctypes.CDLL(None).malloc_trim(0)
