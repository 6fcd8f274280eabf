"""The figure of a story's structure: its turning points, its scene scores and the recap's clips.

Each episode is a panel as wide as a paper's column. Every row is named, so colour tells nothing
that greyscale would lose.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import FileError, StorycutError
from ...base.files import atomic_write
from ...base.spans import Span
from ...base.times import format_time
from ..episode import TURNING_POINT_NAMES
from ..recap import Recap, spans_of
from ..timing import NO_LIMIT
from .drawing import Area, Drawing, Line, Shape, Text, one_line, to_png, to_svg
from .view import EpisodeView, all_views

FIGURE_SUFFIXES = (".svg", ".png")
_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#cc79a7", "#d55e00")  # Okabe and Ito's palette
_INK, _MUTED, _BAR, _RULE = "#1a1a1a", "#555555", "#b4b4b4", "#ebebeb"
_TITLE, _LABEL, _SMALL = 9.0, 7.0, 6.0  # sizes of type
# Across a panel, in points: the rows' names, the plot, and the scales.
_WIDTH, _MARGIN, _LEFT, _RIGHT = 240.0, 4.0, 72.0, 216.0
# Down a panel: each row's baseline and height.
_CURVE_BASES, _CURVE_HEIGHT = (55.0, 78.0, 101.0, 124.0, 147.0), 16.0
_SCORE_BASE, _SCORE_HEIGHT = 184.0, 27.0
_CLIP_BASE, _CLIP_HEIGHT = 196.0, 7.0
_BELOW_AXIS = 25.0
_THINNEST = 0.4  # a narrower mark would vanish in print
_MOST_TICKS = 6
_SCENE_STEPS = tuple(step * 10**power for power in range(7) for step in (1, 2, 5))
_TIME_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 18000, 180000)
_CHANCE_TOPS = (0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass(frozen=True, slots=True)
class _Panel:
    """One episode along its axis, which is in seconds, or in scenes if it has no times."""

    title: str
    view: EpisodeView
    chosen: Sequence[int]  # the scenes that the recap shows
    clips: Sequence[Span]

    @property
    def is_timed(self) -> bool:
        return self.view.analysis.alignment is not None

    @property
    def extent(self) -> Span:
        if alignment := self.view.analysis.alignment:
            ends = (end for scene in self.view.scenes for _, end in self.spans(scene))
            return 0, max(1, min(alignment.duration, self.view.limit.time), *ends)
        return -0.5, self.view.scenes[-1] + 0.5

    def spans(self, scene: int) -> Sequence[Span]:
        return self.view.placement(scene).spans if self.is_timed else [(scene - 0.5, scene + 0.5)]


@dataclass(frozen=True, slots=True)
class _Axis:
    start: float
    end: float

    def x(self, value: float) -> float:
        share = (value - self.start) / (self.end - self.start)
        return _LEFT + (_RIGHT - _LEFT) * min(max(share, 0), 1)

    def bar(self, span: Span, base: float, height: float, colour: str) -> Area:
        left, right = map(self.x, span)
        # Wide bars stand apart, so that scenes can be counted. Narrow ones would flicker.
        inset = 0.2 if right - left > 2 else min(0, (right - left - _THINNEST) / 2)
        return _box(left + inset, right - inset, base, height, colour)


def story_figure(
    recaps: Sequence[Recap], titles: Sequence[str] | None = None, columns: int | None = None
) -> Drawing:
    """Draw a panel for each episode of the recaps. `titles` has one for each recap."""
    titles = [recap.title for recap in recaps] if titles is None else titles
    if isinstance(titles, str) or len(titles) != len(recaps):
        raise StorycutError(f"give a list of titles, one for each of the {len(recaps)} stories")
    if columns is not None and columns < 1:
        raise StorycutError("a figure needs at least one column")
    panels = [
        _Panel(_heading(title, name), view, recap.scenes(name), spans_of(recap.clips, name))
        for recap, title in zip(recaps, titles, strict=True)
        for name, view in all_views(recap).items()
    ]
    if not panels:
        raise StorycutError("there is no scene to draw")
    axis_at = (_CLIP_BASE if any(panel.clips for panel in panels) else _SCORE_BASE) + 3
    # Two columns fill a page's width. More are for a series that no page would hold.
    columns = min(len(panels), columns or max(2, math.isqrt(len(panels))))
    shapes = [list(_shapes(panel, axis_at)) for panel in panels]
    return Drawing("; ".join(titles), shapes, (_WIDTH, axis_at + _BELOW_AXIS), columns)


def write_figure(drawing: Drawing, path: Path, sources: Sequence[Path]) -> tuple[str, ...]:
    """Write an SVG or a PNG, and return notes for the user."""
    suffix = path.suffix.lower()
    if suffix not in FIGURE_SUFFIXES:
        raise FileError(path, f"a figure is saved as {' or '.join(FIGURE_SUFFIXES)}")
    content, left_out = to_png(drawing) if suffix == ".png" else (to_svg(drawing).encode(), [])
    with atomic_write(path, sources) as temporary:
        temporary.write_bytes(content)
    if left_out:
        words = " ".join(left_out)
        return (f"Left out, since no installed font can draw it: “{words}”. An .svg keeps it.",)
    return ()


def _heading(title: str, episode: str) -> str:
    """Shorten the title so that it and the episode's name fit on one line, in a wide font too."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "MWmw@%ЖШЩЮжшщю":
            return 1.0
        return 0.0 if unicodedata.combining(character) else 0.72 if character.isupper() else 0.58

    title, room = one_line(title), (_WIDTH - 2 * _MARGIN) / _TITLE - sum(map(ems, f"… {episode}"))
    for count, character in enumerate(title):
        if (room := room - ems(character)) < 0:
            return f"{title[:count].rstrip()}… {episode}"
    return f"{title} {episode}"


def _shapes(panel: _Panel, axis_at: float) -> Iterator[Shape]:
    axis = _Axis(*panel.extent)
    yield Text((_MARGIN, 11), panel.title, _TITLE, _INK)
    yield Text((_MARGIN, 20), _summary(panel), _SMALL, _MUTED)
    yield from _axis(panel, axis, axis_at)
    yield from _turning_points(panel, axis)
    yield from _scores(panel, axis)
    if panel.clips:
        yield _row_name("Clips", _CLIP_BASE - 1)
        yield _box(_LEFT, _RIGHT, _CLIP_BASE, _CLIP_HEIGHT, _RULE)
        yield from (axis.bar(clip, _CLIP_BASE, _CLIP_HEIGHT, _INK) for clip in panel.clips)


def _summary(panel: _Panel) -> str:
    count = len(panel.view.scenes)
    parts = [f"{count} scene{'s' * (count != 1)}"]
    if panel.view.limit != NO_LIMIT:
        parts[0] += " before the limit"
    if missing := sum(not panel.spans(scene) for scene in panel.view.scenes):
        parts.append(f"{missing} not in the video")
    if panel.clips:
        parts.append(f"{format_time(sum(end - start for start, end in panel.clips))} in the recap")
    return ", ".join(parts)


def _axis(panel: _Panel, axis: _Axis, y: float) -> Iterator[Shape]:
    steps = _TIME_STEPS if panel.is_timed else _SCENE_STEPS
    step = next((step for step in steps if axis.end / step <= _MOST_TICKS), steps[-1])
    unit, name = 1, "Scene"
    if panel.is_timed:
        unit, name = (60, "Time (min)") if step >= 60 else (1, "Time (s)")
    for value in range(0, math.floor(axis.end) + 1, step):
        x = axis.x(value)
        yield Line((x, _CURVE_BASES[0] - _CURVE_HEIGHT), (x, y), _RULE, 0.4)
        yield Line((x, y), (x, y + 2.5), _INK)
        yield Text((x, y + 9.5), str(value // unit), _LABEL, _INK, "middle")
    yield Line((_LEFT, y), (_RIGHT, y), _INK)
    yield Text(((_LEFT + _RIGHT) / 2, y + 19), name, _LABEL, _INK, "middle")


def _turning_points(panel: _Panel, axis: _Axis) -> Iterator[Shape]:
    """Draw a row for each turning point, with a pointer at the scene that was chosen for it."""
    view = panel.view
    curves, points = view.curves, view.analysis.story.turning_points
    yield Text((_LEFT, 31), "Probability that a scene is the turning point", _SMALL, _MUTED)
    rows = zip(TURNING_POINT_NAMES, curves, points, _CURVE_BASES, _COLOURS, strict=True)
    for name, curve, scene, base, colour in rows:
        yield _row_name(name, base - 8)
        if not any(curve):  # a spoiler limit hides it
            yield Line((_LEFT, base), (_RIGHT, base), _BAR, 0.4)
            continue
        # If its peak is in another of a film's files, its own scale would make much of little.
        highest = max(curve) if scene in view.scenes else max(map(max, curves))
        top = next((top for top in _CHANCE_TOPS if top >= highest), 1.0)
        heights = {n: _CURVE_HEIGHT * p / top for n, p in zip(view.scenes, curve, strict=True)}
        yield from _scale(base, _CURVE_HEIGHT, top)
        yield from _bars(panel, axis, base, heights.items(), colour)
        if scene not in view.scenes:
            continue
        if not (spans := panel.spans(scene)):
            yield Text((_MARGIN, base), "not in the video", _SMALL, _MUTED)
            continue
        start, end = max(spans, key=lambda span: span[1] - span[0])
        yield _pointer(axis.x((start + end) / 2), base - heights[scene] - 0.8)
        yield _pointer(_MARGIN + 2, base - 0.3)
        where = format_time(start) if panel.is_timed else f"scene {scene}"
        yield Text((_MARGIN + 6, base), where, _SMALL, _MUTED)


def _pointer(x: float, tip: float) -> Area:
    return Area([(x, tip), (x - 2, tip - 3.6), (x + 2, tip - 3.6)], _INK)


def _scores(panel: _Panel, axis: _Axis) -> Iterator[Shape]:
    scores = panel.view.analysis.story.scores
    middle = _SCORE_BASE - _SCORE_HEIGHT / 2
    yield _row_name("Scene score", middle - 0.5)
    yield from _scale(_SCORE_BASE, _SCORE_HEIGHT, 1)
    rest = [scene for scene in panel.view.scenes if scene not in panel.chosen]
    chosen = [scene for scene in panel.view.scenes if scene in panel.chosen]
    for scenes, colour in ((rest, _BAR), (chosen, _INK)):
        heights = ((scene, _SCORE_HEIGHT * scores[scene]) for scene in scenes)
        yield from _bars(panel, axis, _SCORE_BASE, heights, colour)
    if chosen:
        yield _box(_MARGIN, _MARGIN + 4, middle + 7.5, 4, _INK)
        yield Text((_MARGIN + 6, middle + 7.5), "in the recap", _SMALL, _MUTED)


def _bars(
    panel: _Panel, axis: _Axis, base: float, heights: Iterable[tuple[int, float]], colour: str
) -> Iterator[Shape]:
    for scene, height in heights:
        if height >= 0.05:
            yield from (axis.bar(span, base, height, colour) for span in panel.spans(scene))


def _scale(base: float, height: float, top: float) -> Iterator[Shape]:
    """Draw a row's baseline, and its vertical axis on the right."""
    x = _RIGHT + 2
    yield Line((_LEFT, base), (_RIGHT, base), _BAR, 0.4)
    yield Line((x, base), (x, base - height), _MUTED, 0.4)
    for y, value in ((base, 0), (base - height, top)):
        yield Line((x, y), (x + 1.5, y), _MUTED, 0.4)
        yield Text((x + 3, y + (3.2 if value else 1)), f"{value:g}", _SMALL, _MUTED)


def _row_name(name: str, y: float) -> Text:
    return Text((_MARGIN, y), name, _LABEL, _INK)


def _box(left: float, right: float, base: float, height: float, colour: str) -> Area:
    top = base - height
    return Area([(left, base), (left, top), (right, top), (right, base)], colour)
