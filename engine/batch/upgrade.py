"""Recognizing the outputs of the first release, whose record names no sources and no report."""

import csv
import hashlib
import io
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

from ...base import cache
from ...base.errors import FileError
from ...base.files import stamp
from ...base.spreadsheet import to_csv
from ..library.outputs import LEDGER_NAME
from ..project import PROJECT_SUFFIX, load_project
from ..recap import ExportOptions, Request
from ..sources import by_role
from .ledger import Digests
from .settings import Settings, State

LOCK_NAME = ".storycut-batch.lock"
_WEIGHTS = bytes.fromhex("99effaf63b620521fb045b5335943dc6d9b6020e3f169a6356db0670fef998c7")
_REQUEST = ("scenes", "ratio", "duration", "until_time", "until_turning_point")
_OPTIONS = ("title_card", "turning_point_cards", "dissolve", "even_loudness", "height", "handles")
_REPORT_DELAY = 2.0  # seconds after the batch's last other write


def old_signature(files: Sequence[Path], settings: Settings | None) -> bytes | None:
    """Compute the signature as the first release did, or None for choices that it lacked.

    `settings` is None for a document.
    """
    if settings is None:
        return cache.key_of(_WEIGHTS, _fingerprint(files[0]))
    request = {name: asdict(settings.request)[name] for name in _REQUEST}
    options = {name: asdict(settings.options)[name] for name in _OPTIONS}
    if (Request(**request), ExportOptions(**options)) != (settings.request, settings.options):
        return None
    options["even_loudness"] = bool(options["even_loudness"])  # it was off by default
    return cache.key_of(_WEIGHTS, (request, settings.model, options), [*map(_fingerprint, files)])


def old_sources(output: Path, name: str) -> Digests | None:
    """Read the sources from the project saved with `output`. `name` is the item's base name."""
    copy = output.name.removeprefix(name).partition(".")[0]
    try:
        episode = load_project(output.with_name(f"{name}{copy}{PROJECT_SUFFIX}")).episodes[0]
    except FileError:
        return None
    paths = by_role(replace(episode.analysis.sources, subtitles=None))
    return {os.fsencode(path.resolve()): episode.digests.get(role) for role, path in paths.items()}


def is_untouched_report(path: Path) -> bool:
    """Whether the report is no newer than the batch's own files and has a batch's exact format."""
    try:
        own = [file for file in map(path.with_name, (LEDGER_NAME, LOCK_NAME)) if file.exists()]
        if all(path.stat().st_mtime > file.stat().st_mtime + _REPORT_DELAY for file in own):
            return False
        text = path.read_bytes().decode()
        rows = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
    except (OSError, ValueError, csv.Error):
        return False
    whole = all(len(row) == 8 and row[1] in ("status", *get_args(State)) for row in rows)
    return whole and to_csv(rows) == text


def _fingerprint(path: Path) -> str:
    size = path.stat().st_size
    digest = hashlib.sha256(f"{stamp(path)}".encode())
    with path.open("rb") as file:
        for sixteenth in range(16):
            file.seek(size * sixteenth // 16)
            digest.update(file.read(1 << 16))
    return digest.hexdigest()
