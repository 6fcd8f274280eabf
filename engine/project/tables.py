"""The project format, version 1.

These records are the format, and stay as they are when the engine's dataclasses change. A new
field needs a default here; any other change needs a new version and a step in `MIGRATIONS`.
"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec

if TYPE_CHECKING:
    from sqlite_utils import Database

MIGRATIONS: tuple[Callable[["Database"], None], ...] = ()  # the first turns version 1 into 2
VERSION = len(MIGRATIONS) + 1

Count = Annotated[int, msgspec.Meta(ge=0)]
TurningPoint = Annotated[int, msgspec.Meta(ge=1, le=5)]
Seconds = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Spans = tuple[tuple[Seconds, Seconds], ...]
Kind = Literal["action", "dialogue", "parenthetical", "transition"]


class SourceRecord(msgspec.Struct):
    relative: str | None  # to the project's folder, with "/"; None on another drive
    absolute: str
    digest: str | None


class EpisodeRecord(msgspec.Struct):
    """The table `episode`: one row for each field, with its value as JSON."""

    title: str
    sources: dict[str, SourceRecord]  # "script", "video", "subtitles"
    scene_count: Annotated[int, msgspec.Meta(ge=1)]
    model: str
    turning_points: tuple[Count, ...]
    duration: Seconds | None  # None: the scenes have no times
    cues: tuple[tuple[Seconds, Seconds, str], ...]
    script_notes: tuple[str, ...]
    story_notes: tuple[str, ...]
    timing_notes: tuple[str, ...]
    want_scenes: Count | None
    want_ratio: float | None
    want_duration: Seconds | None
    until_time: Seconds | None
    until_turning_point: TurningPoint | None
    moved_turning_points: tuple[tuple[TurningPoint, Count], ...]


class SceneRecord(msgspec.Struct):
    """The table `scenes`: one row for each scene, with its lists as JSON."""

    scene: Count
    heading: str
    elements: tuple[tuple[Kind, str, str | None], ...]  # kind, text, speaker
    score: float
    key_line: str
    curves: Annotated[tuple[float, ...], msgspec.Meta(min_length=5, max_length=5)]
    line_scores: tuple[float, ...] | None
    spans: Spans
    confidence: float
    snapped: bool
    lines: tuple[tuple[Count, Seconds, Seconds], ...]  # element, start, end
    pinned: bool
    excluded: bool
    edited_spans: Spans | None


_JSON_COLUMNS = ("elements", "curves", "line_scores", "spans", "lines", "edited_spans")


def write_tables(database: "Database", episode: EpisodeRecord, scenes: list[SceneRecord]) -> None:
    facts = msgspec.structs.asdict(episode).items()
    database.table("episode").insert_all(
        ({"key": key, "value": _to_json(value)} for key, value in facts), pk="key"
    )
    rows = map(msgspec.structs.asdict, scenes)
    database.table("scenes").insert_all(
        (row | {name: _to_json(row[name]) for name in _JSON_COLUMNS} for row in rows), pk="scene"
    )


def read_tables(database: "Database") -> tuple[EpisodeRecord, list[SceneRecord]]:
    """Raises ValueError, TypeError or KeyError if the tables are not a whole project."""
    if not {"episode", "scenes"} <= set(database.table_names()):
        raise ValueError("a table is missing")
    facts = {row["key"]: json.loads(row["value"]) for row in database["episode"].rows}
    rows = [
        row | {name: json.loads(row[name]) for name in _JSON_COLUMNS}
        for row in database["scenes"].rows_where(order_by="scene")
    ]
    episode = msgspec.convert(facts, EpisodeRecord)
    scenes = msgspec.convert(rows, list[SceneRecord], strict=False)  # SQLite has no booleans
    _check_references(episode, scenes)
    return episode, scenes


def _to_json(value: Any) -> str:
    # The standard encoder, unlike msgspec's, keeps file names that are not valid Unicode.
    return json.dumps(value, separators=(",", ":"), default=msgspec.structs.asdict)


def _check_references(episode: EpisodeRecord, scenes: list[SceneRecord]) -> None:
    if len(scenes) != episode.scene_count or scenes[-1].scene != len(scenes) - 1:
        raise ValueError("scenes are missing")
    points = [*episode.turning_points, *(scene for _, scene in episode.moved_turning_points)]
    if len(episode.turning_points) != 5 or max(points) >= len(scenes):
        raise ValueError("a turning point has no scene")
    scored = any(scene.line_scores for scene in scenes)
    for scene in scenes:
        count = len(scene.elements)
        scores_fit = not scored or len(scene.line_scores or ()) == count
        if not scores_fit or any(element >= count for element, _, _ in scene.lines):
            raise ValueError("lines are missing")
