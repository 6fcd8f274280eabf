"""What Storycut fetches only when it is wanted: asking first, and finding added packages."""

import importlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from typing import NamedTuple

from .errors import Declined
from .folders import add_ons_folder


class Need(NamedTuple):
    """Files of a model's repository or, with no files, a module to import."""

    name: str
    files: tuple[str, ...] = ()


Asker = Callable[[Need], str | None]  # returns None to agree, or else the message for a refusal
_asker: Asker | None = None  # not a context variable, since a job's own threads must see it


@contextmanager
def asking(asker: Asker | None) -> Iterator[None]:
    """Have this process ask before each download. With no asker, models are just downloaded."""
    global _asker
    before, _asker = _asker, asker
    try:
        yield
    finally:
        _asker = before


def ask_for(name: str, files: Sequence[str] = ()) -> None:
    """Raise Declined if there is someone to ask, and they say no. They may fetch it themselves."""
    if _asker and (refusal := _asker(Need(name, tuple(files)))):
        raise Declined(refusal)


def need_package(module: str) -> None:
    """Look for a missing package among the add-ons, and ask for it if it is not there either."""
    if not _has(module):
        ask_for(module)
        use_add_ons()


def use_add_ons() -> None:
    """Search the added packages first, so that a torch for CUDA takes the place of a plain one."""
    folders = map(str, sorted(add_ons_folder().glob("[!.]*")))
    sys.path[:0] = [folder for folder in folders if folder not in sys.path]
    importlib.invalidate_caches()


def _has(module: str) -> bool:
    if find_spec(module) is None:
        use_add_ons()
    return find_spec(module) is not None
