"""The disposable cache. If it fails, work is done again and the result is the same."""

import hashlib
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from inspect import isfunction, ismethod
from pathlib import Path
from typing import TypeVar

import msgspec

from .code import code_digest
from .folders import cache_folder, checkpoint_folder

T = TypeVar("T")
LIMIT = 2_000_000_000  # bytes
_OVERHEAD = 300  # bytes for an entry's key, its index and the unused ends of pages
_KEYS_PER_QUERY = 500
_DAMAGE = (sqlite3.Error, UnicodeDecodeError)  # a garbled schema garbles SQLite's message too
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_handicaps = 0  # how often this process has had to do without a model


def key_of(*parts: object) -> bytes:
    """Make a key from all that a value depends on: strings, numbers, dataclasses and tuples."""
    return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()[:16]


def get_many(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found = {}
    with suppress(*_DAMAGE, OSError), _database() as database:
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = list(keys[start : start + _KEYS_PER_QUERY])
            query = f"select key, value, checksum from entries where key in ({_marks(some)})"
            for key, value, checksum in database.execute(query, some):
                if checksum == _checksum(key, value):
                    found[key] = value
    return found


def put_many(entries: Mapping[bytes, bytes]) -> None:
    rows = ((key, value, _checksum(key, value)) for key, value in entries.items())
    with suppress(*_DAMAGE, OSError), _database() as database, database:
        database.executemany("insert or replace into entries values (?, ?, ?)", rows)
        _evict(database)


def remember(
    inputs: object,
    kind: type[T],
    compute: Callable[[], T],
    check: Callable[[], None] = lambda: None,
    keep: Callable[[T], bool] = lambda value: True,
) -> T:
    """Return the cached result of type `kind`, or compute and store it.

    `inputs` are all that the result depends on, such as fingerprints of files and weights. The
    code is added here: the module that defines `compute`, and all that it imports. Where `compute`
    reads files, `check` must fail if they are no longer those in `inputs`. A result that `keep`
    rejects is returned, but not stored.
    """
    parts = (compute.func, *compute.args) if isinstance(compute, partial) else (compute,)
    functions = filter(isfunction, (part.__func__ if ismethod(part) else part for part in parts))
    code = [(each.__qualname__, code_digest(each.__globals__["__file__"])) for each in functions]
    key = key_of(code, inputs)
    if (value := recall(key, kind)) is None:
        handicaps = _handicaps
        value = compute()
        check()
        if keep(value) and handicaps == _handicaps:
            store(key, value)
    return value


def keep_nothing_under_way() -> None:
    """Stop `remember` from storing what is now being computed, because it lacks a model."""
    global _handicaps
    _handicaps += 1


def recall(key: bytes, kind: type[T]) -> T | None:
    with suppress(KeyError, msgspec.DecodeError):
        return msgspec.msgpack.decode(get_many([key])[key], type=kind)
    return None


def store(key: bytes, value: object) -> None:
    put_many({key: msgspec.msgpack.encode(value)})


def size() -> int:
    """Return the size of the cache folder in bytes."""
    return sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())


def clear() -> None:
    shutil.rmtree(checkpoint_folder(), ignore_errors=True)
    with suppress(*_DAMAGE, OSError), _database() as database:
        with database:
            database.execute("delete from entries")
        database.execute("vacuum")


def _evict(database: sqlite3.Connection) -> None:
    """If the cache is over its limit, delete the oldest entries until a quarter is free."""
    pages, free, page_size = (
        database.execute(f"pragma {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * page_size > LIMIT:
        database.execute(
            """delete from entries where rowid in (select id from (
                select rowid as id, sum(length(value) + ?) over (order by rowid desc) as newer
                from entries) where newer > ?)""",
            [_OVERHEAD, LIMIT * 3 // 4],
        )


def _path() -> Path:
    return cache_folder() / "cache.sqlite"


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))


def _checksum(key: object, value: object) -> bytes:
    """Compute an entry's checksum, because SQLite does not notice damage inside a value."""
    return key_of(key, value)[:4]


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Open the cache's database, and delete it if it proves damaged.

    This avoids sqlite-utils, whose import would take a fifth of a cached run's time.
    """
    cache_folder().mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(_path(), timeout=10)) as database:
            database.execute("pragma synchronous = off")
            database.execute(
                "create table if not exists entries (key blob primary key, value, checksum)"
            )
            yield database
    except _DAMAGE as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING:
            _path().unlink(missing_ok=True)
        raise
