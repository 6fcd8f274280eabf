"""Recap options as people give them, by the names that the command line and the API share."""

from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, TypedDict, cast

from ..base.errors import StorycutError
from ..base.times import Time, seconds_of
from .recap import ExportOptions, Request

_LENGTHS = ("scenes", "ratio", "duration")


class Options(TypedDict, total=False):
    """The recap options. A time is seconds or text, and `until` may also be "tp1" to "tp5"."""

    scenes: int | None
    ratio: float | None
    duration: Time | None
    until: Time | None
    narrate: bool
    title_card: str | None
    turning_point_cards: bool
    dissolve: float
    even_loudness: bool | None
    height: int | None
    handles: float
    music: str | Path | None
    music_volume: float
    narration_volume: float
    end_card: str | None
    title_still: Time | None
    plain_cards: bool
    episode_labels: bool
    burn_subtitles: bool
    voice: str | None


def read_options(
    changes: Options, request: Request | None = None, options: ExportOptions | None = None
) -> tuple[Request, ExportOptions]:
    """Apply `changes` to `request` and `options`, or to the defaults if those are not given."""
    given: dict[str, Any] = dict(changes)
    if unknown := given.keys() - Options.__annotations__.keys():
        raise StorycutError(f"there is no option {min(unknown)}")
    if given.keys() & _LENGTHS:
        given = dict.fromkeys(_LENGTHS) | given
        if given["duration"] is not None:
            given["duration"] = seconds_of(given["duration"])
    if "until" in given:
        given |= read_limit(given.pop("until"))
    if given.get("title_still") is not None:
        given["title_still"] = seconds_of(given["title_still"])
    if given.get("music"):
        given["music"] = Path(given["music"]).absolute()
    looks = {f.name: given.pop(f.name) for f in fields(ExportOptions) if f.name in given}
    return replace(request or Request(), **given), replace(options or ExportOptions(), **looks)


def options_of(request: Request, options: ExportOptions) -> Options:
    """Return the options from which `read_options` makes this request and these options."""
    given = asdict(request) | asdict(options)
    point = request.until_turning_point
    given["until"] = f"tp{point}" if point else request.until_time
    return cast(Options, {name: given[name] for name in Options.__annotations__})


def read_limit(until: Time | None) -> dict[str, Any]:
    """Parse a spoiler limit (a time, or "tp1" to "tp5") into fields of Request."""
    if isinstance(until, str) and until.lower().startswith("tp"):
        if until[2:] not in ("1", "2", "3", "4", "5"):
            raise StorycutError("turning points are tp1 to tp5")
        return {"until_time": None, "until_turning_point": int(until[2:])}
    return {"until_time": None if until is None else seconds_of(until), "until_turning_point": None}
