"""A synopsis written by a language model that the user runs. Nothing here has a default server."""

from .events import NoDialogue, write_synopsis
from .server import KEY_VARIABLE, Writer

__all__ = ["KEY_VARIABLE", "NoDialogue", "Writer", "write_synopsis"]
