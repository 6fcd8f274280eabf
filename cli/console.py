"""What all commands share: results on standard output, everything else on standard error."""

import io
import json
import logging
import os
import pkgutil
import re
import shutil
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..base.device import DEVICES
from ..base.files import overwriting
from ..base.progress import Progress

PATH = click.Path(path_type=Path, readable=False)  # the readers explain what is wrong with a file
# A terminal would obey these: C0 and C1 controls (except tab and newline) and direction overrides.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")
_CLEAR_LINE = "\r\x1b[K"

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
device_option = click.option(
    "--device", type=click.Choice(DEVICES), default="auto", help="Where the models run."
)
subtitles_option = click.option(
    "--subtitles", type=PATH, help="Subtitle file. Default: beside or inside the video."
)


def overwrite_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add --overwrite. The command gets no argument for it: the permission holds while it runs."""

    @click.option(
        "--overwrite",
        is_flag=True,
        help="Replace a file that Storycut did not write, or that has changed since.",
    )
    @wraps(command)
    def run(*arguments: Any, overwrite: bool, **options: Any) -> None:
        with overwriting(overwrite):
            command(*arguments, **options)

    return run


class LazyGroup(click.Group):
    """A group that imports each command, given as "module:name", only when it is used."""

    def __init__(self, *args: Any, lazy: dict[str, str], **options: Any) -> None:
        super().__init__(*args, **options)
        self.lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.lazy)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(self.lazy[cmd_name]) if cmd_name in self.lazy else None


def set_up_streams() -> None:
    """Make the standard streams safe to use, however the process was started."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # In this order each gets its usual descriptor, which an output file could otherwise take.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a redirected result in a code page that lacks most letters.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if chosen else "utf-8", errors="replace")
    logging.getLogger("storycut").addHandler(_Notes())
    # Libraries' logs, warnings and tracebacks may quote files, so they are made printable too.
    logging.lastResort = _Notes()
    warnings.showwarning = lambda *about: print_notes([warnings.formatwarning(*about[:4]).rstrip()])
    sys.excepthook = lambda *error: print_notes(
        ["".join(traceback.format_exception(*error)).rstrip()]
    )


def printable(text: str) -> str:
    """Replace each control character with a mark. All that a command prints passes through here."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def print_result(text: str) -> None:
    clear_progress()
    click.echo(printable(text))


def print_json(result: object) -> None:
    import msgspec

    print_result(json.dumps(msgspec.to_builtins(result, enc_hook=str)))


def print_notes(notes: Iterable[str]) -> None:
    clear_progress()
    for note in notes:
        _say(note)


def terminal_progress() -> Progress:
    """Show progress as one self-rewriting line on a terminal, or as a line per stage in a log."""
    shown: set[str] = set()

    def show(stage: str, fraction: float | None) -> None:
        if sys.stderr.isatty():
            line = stage if fraction is None else f"{fraction:4.0%} {stage}"
            line = line.replace("\n", " ").replace("\t", " ")
            _say(line[: shutil.get_terminal_size().columns - 1], in_place=True)
        elif stage not in shown:
            shown.add(stage)
            _say(stage)

    return Progress(show)


def clear_progress() -> None:
    if sys.stderr.isatty():
        _say("", in_place=True)


def _say(text: str, in_place: bool = False) -> None:
    try:
        click.echo(_CLEAR_LINE * in_place + printable(text), nl=not in_place, err=True)
    except OSError:  # nobody is reading any more, which is no reason to drop the work
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self._said:  # worker processes repeat a warning
            self._said.add(note)
            print_notes([note])
