"""A batch's record, in its output folder, of which files it wrote and from what.

An output is entered before it is written, with the stamp of whatever was there, and again once it
is finished. The record travels with the folder, so it holds on another machine too.
"""

import itertools
import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ...base.errors import FileError
from ...base.files import is_own_output, may_overwrite, stamp
from ..library.outputs import LEDGER_NAME, open_ledger

if TYPE_CHECKING:
    from sqlite_utils.db import Table

_COLUMNS = {"path": bytes, "signature": bytes, "before": str, "after": str, "sources": bytes}
_FOREIGN = "foreign "
Digests = Mapping[bytes, str | None]  # by each source's full path


class NameTaken(FileError):
    """An output's only possible name belongs to a file that the batch may not replace."""


@dataclass(frozen=True, slots=True)
class Origin:
    """What an output is made from. `signature` changes with anything that it depends on."""

    signature: bytes
    sources: Digests
    # Rows from the first release name no sources, and have signatures of another kind.
    old_signature: Callable[[], bytes | None] = lambda: None
    old_sources: Callable[[Path], Digests | None] = lambda output: None

    def is_source_of(self, earlier: Digests) -> bool:
        """Whether `earlier` names any of the same files, or had the same contents before a move."""
        if earlier.keys() & self.sources.keys() or earlier == self.sources:
            return True
        moved = not any(stamp(Path(os.fsdecode(path))) for path in earlier)
        return moved and set(earlier.values()) == set(self.sources.values())


@dataclass(frozen=True, slots=True)
class Output:
    path: Path
    current: bool  # already made from these sources and settings
    replaces: str | None = None  # the stamp of the file there, which may be replaced

    @property
    def permission(self) -> list[Path]:
        """The paths to pass to `overwriting`: none if the file has changed since it was claimed."""
        return [self.path] if self.replaces and stamp(self.path) == self.replaces else []


@dataclass(frozen=True, slots=True)
class Ledger:
    folder: Path

    def prepare(self) -> None:
        """Add the column that old ledgers lack. Call this before any item starts."""
        with _outputs(self.folder) as outputs:
            if "sources" not in outputs.columns_dict:
                outputs.add_column("sources", bytes)

    def claim(self, name: str, suffix: str, origin: Origin, numbered: bool = True) -> Output:
        """Choose an output's path, sparing the user's files and the outputs of other sources.

        If the name is taken, the output is "NAME (2)". Without `numbered`, NameTaken is raised.
        """
        with _outputs(self.folder) as outputs:
            for copy in itertools.count(1):
                path = self.folder / f"{name}{f' ({copy})' * (copy > 1)}{suffix}"
                now = stamp(path)
                row = next(outputs.rows_where("path = ?", [self._key(path)]), None)
                if now and not (row and row["after"] == now):
                    row = self._row_elsewhere(path, now) or row
                if now and row and _is_from(row, origin, path):
                    is_new = row["before"] not in (now, f"{_FOREIGN}{now}")
                    if row["after"] is None and is_new and is_own_output(path):
                        row["after"] = now  # the run was killed just after writing it
                    if row["after"] and _is_current(row, origin):
                        outputs.upsert({**row, **_fields(origin)}, pk="path")
                        return Output(path, current=True)
                    if now == (row["after"] or row["before"]):
                        break
                if _is_vacant(path) or (may_overwrite(path) and not path.is_dir()):
                    break
                if not numbered:
                    raise NameTaken(path, "is already there, and is kept; --overwrite replaces it")
            # If the item fails, a file that we were only permitted to replace must not be ours.
            ours = row and now in (row["after"], row["before"]) and _is_from(row, origin, path)
            before = now and (now if ours else f"{_FOREIGN}{now}")
            entry = {"path": self._key(path), "before": before, "after": None}
            outputs.insert({**entry, **_fields(origin)}, replace=True)
        return Output(path, False, now)

    def finish(self, path: Path) -> None:
        with _outputs(self.folder) as outputs:
            outputs.update([self._key(path)], {"after": stamp(path)})

    def is_unchanged(self, path: Path) -> bool:
        with _outputs(self.folder) as outputs:
            return bool(
                outputs.count_where("path = ? and after = ?", [self._key(path), stamp(path)])
            )

    def made_from(self, origin: Origin) -> list[Path]:
        with _outputs(self.folder) as outputs:
            rows = outputs.rows_where("sources = ?", [_fields(origin)["sources"]])
            return [self.folder / os.fsdecode(row["path"]) for row in rows]

    def remove(self, path: Path) -> bool:
        """Delete a file, but only if a batch wrote it and it has not changed since."""
        now = stamp(path)
        if not (now and (self.is_unchanged(path) or self._row_elsewhere(path, now))):
            return False
        path.unlink()
        with _outputs(self.folder) as outputs:
            outputs.delete_where("path = ?", [self._key(path)])
            outputs.db.conn.commit()
        return True

    def adopt(self, path: Path, origin: Origin) -> None:
        """Enter a file that the batch is known to have written, unless it has an entry."""
        with _outputs(self.folder) as outputs:
            row = {"path": self._key(path), "after": stamp(path), **_fields(origin)}
            outputs.insert(row, ignore=True)

    def _row_elsewhere(self, path: Path, now: str) -> dict[str, Any] | None:
        """Find this same file's entry in the ledger of another folder that contains it."""
        real, own = path.parent.resolve() / path.name, self.folder.resolve()
        for folder in real.parents:
            if folder != own and stamp(folder / LEDGER_NAME):
                with suppress(FileError), open_ledger(folder / LEDGER_NAME) as connection:
                    connection.row_factory = sqlite3.Row
                    query = "select * from outputs where path = ? and after = ?"
                    for row in connection.execute(query, (Ledger(folder)._key(real), now)):
                        return {"sources": None, **row, "path": self._key(path)}
        return None

    def _key(self, path: Path) -> bytes:
        return os.fsencode(path.relative_to(self.folder).as_posix())


def _fields(origin: Origin) -> dict[str, bytes]:
    return {"signature": origin.signature, "sources": msgspec.msgpack.encode(origin.sources)}


def _is_current(row: Mapping[str, Any], origin: Origin) -> bool:
    return bool(
        row["signature"] == (origin.signature if row["sources"] else origin.old_signature())
    )


def _is_from(row: Mapping[str, Any], origin: Origin, path: Path) -> bool:
    if row["sources"]:
        return origin.is_source_of(msgspec.msgpack.decode(row["sources"]))
    earlier = origin.old_sources(path)
    return origin.is_source_of(earlier) if earlier else _is_current(row, origin)


def _is_vacant(path: Path) -> bool:
    return not path.is_symlink() and (
        not path.exists() or (path.is_file() and not path.stat().st_size)
    )


@contextmanager
def _outputs(folder: Path) -> Iterator["Table"]:
    from sqlite_utils import Database

    with open_ledger(folder / LEDGER_NAME) as connection:
        database = Database(connection, execute_plugins=False)
        yield database.create_table("outputs", _COLUMNS, pk="path", if_not_exists=True)
