"""The disposable cache. Trouble with it costs time, never a result."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from media.folders import cache_folder

if TYPE_CHECKING:
    from sqlite_utils import Database

T = TypeVar("T")
_KEYS_PER_QUERY = 500
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def key_of(*parts: object) -> bytes:
    """A key from everything that the value depends on: strings, numbers, dataclasses, tuples."""
    return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()[:16]


def get_many(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found = {}
    with suppress(sqlite3.Error, OSError), _database() as database:
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = list(keys[start : start + _KEYS_PER_QUERY])
            for row in database["entries"].rows_where(
                f"key in ({','.join('?' * len(some))})", some
            ):
                if row["checksum"] == _checksum(row["key"], row["value"]):
                    found[row["key"]] = row["value"]
    return found


def put_many(entries: Mapping[bytes, bytes]) -> None:
    rows = ((key, value, _checksum(key, value)) for key, value in entries.items())
    with suppress(sqlite3.Error, OSError), _database() as database, database.conn:
        database.conn.executemany("insert or replace into entries values (?, ?, ?)", rows)


def remember(key: bytes, kind: type[T], compute: Callable[[], T]) -> T:
    """The cached value of type `kind`, computed and stored if there is none."""
    stored = get_many([key]).get(key)
    if stored is not None:
        with suppress(msgspec.DecodeError):
            return msgspec.msgpack.decode(stored, type=kind)
    value = compute()
    put_many({key: msgspec.msgpack.encode(value)})
    return value


def size() -> int:
    """Bytes on disk."""
    return sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())


def clear() -> None:
    with suppress(sqlite3.Error, OSError), _database() as database:
        with database.conn:
            database.execute("delete from entries")
        database.vacuum()


def _path() -> Path:
    return cache_folder() / "cache.sqlite"


def _checksum(key: object, value: object) -> bytes:
    """SQLite does not notice damage inside a value."""
    return key_of(key, value)[:4]


@contextmanager
def _database() -> Iterator["Database"]:
    from sqlite_utils import Database

    cache_folder().mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(_path(), timeout=10)) as connection:
            database = Database(connection, execute_plugins=False)
            database.execute("pragma synchronous = off")
            database.create_table(
                "entries",
                {"key": bytes, "value": bytes, "checksum": bytes},
                pk="key",
                if_not_exists=True,
            )
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            _path().unlink(missing_ok=True)
        raise
