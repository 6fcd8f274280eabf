"""Drawing the story strip's lanes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen

from ...base.spans import Span
from ...engine.episode import TURNING_POINT_NAMES, Story
from ..document import ShownEpisode
from ..look.marks import draw_text, draw_turning_point
from ..look.theme import TURNING_POINT_COLORS, colors, resized, translucent
from .facts import extra_name
from .strip_layout import Axis, Lanes, middle_of
from .time_view import box_of, draw_ruler

LANE_NAMES = {"curves": "Turning points", "scores": "Scene scores", "clips": "In the recap"}
_FLAG_WIDTH = 18
_FLAT = 0.01  # of a curve's peak


@dataclass
class StripPainter:
    shown: ShownEpisode
    spans: list[tuple[Span, ...]]
    axis: Axis
    lanes: Lanes
    font: QFont

    def box(self, span: Span, lane: Span) -> QRectF:
        return box_of(self.axis, span, lane)

    def flag_places(self, story: Story) -> dict[int, float]:
        """Map each turning point, from 1, to its flag's x. Overlapping flags stand side by side."""
        places = {
            number: self.axis.x(middle_of(self.spans, scene))
            for number, scene in enumerate(story.turning_points, 1)
            if 0 <= scene < len(self.spans)  # else it is hidden, or in another of the film's files
        }
        for before, after in pairwise(sorted(places, key=places.__getitem__)):
            places[after] = max(places[after], places[before] + _FLAG_WIDTH)
        return places

    def draw_backdrop(self, painter: QPainter) -> None:
        """Draw the parts that do not depend on which clips are chosen."""
        for lane, name in LANE_NAMES.items():
            top, bottom = getattr(self.lanes, lane)
            box = QRectF(6, top, self.axis.left - 8, bottom - top)
            draw_text(painter, box, name, self.font, colors().muted)
        self.clip_to_axis(painter)
        painter.fillRect(self.box((0, self.axis.total), self.lanes.clips), QColor(colors().window))
        self._draw_scores(painter, range(len(self.spans)), translucent(colors().faint, 0.6))
        if self.shown.alignment:
            top = self.lanes.ruler[0]
            draw_ruler(painter, self.axis, self.lanes.ruler, self.font, (top, top + 7))
        if self.shown.analysis:
            self._draw_curves(painter, self.shown.analysis.story)
            self._draw_flags(painter, self.shown.analysis.story)

    def draw_choice(self, painter: QPainter) -> None:
        self.clip_to_axis(painter)
        self._draw_scores(painter, self.shown.scenes, translucent(colors().accent, 0.7))
        self._draw_extras(painter)
        self._draw_clips(painter)

    def clip_to_axis(self, painter: QPainter) -> None:
        width = self.axis.right - self.axis.left
        painter.setClipRect(QRectF(self.axis.left - 4, 0, width + 12, self.lanes.ruler[1]))

    def visible(self, span: Span) -> bool:
        return span[1] > self.axis.start and span[0] < self.axis.end

    def _draw_curves(self, painter: QPainter, story: Story) -> None:
        """Draw the turning points' curves, each scaled to its own peak."""
        top, bottom = self.lanes.curves
        placed = (scene for scene, spans in enumerate(self.spans) if spans)
        stops = sorted((self.axis.x(middle_of(self.spans, scene)), scene) for scene in placed)
        first = max(0, bisect_left(stops, (self.axis.left, 0)) - 1)
        stops = stops[first : bisect_right(stops, (self.axis.right, 0)) + 1]
        painter.setPen(QColor(colors().line))
        painter.drawLine(QLineF(self.axis.left, bottom + 0.5, self.axis.right, bottom + 0.5))
        for curve, color in zip(story.curves, TURNING_POINT_COLORS, strict=True):
            peak = max(curve) or 1.0
            levels = [(x, curve[scene] / peak) for x, scene in stops]
            ends = (self.axis.x(0), 0.0), (self.axis.x(self.axis.total), 0.0)
            for hill in _hills([ends[0], *levels, ends[1]]):
                path = _smooth([QPointF(x, bottom - level * (bottom - top)) for x, level in hill])
                painter.fillPath(path, translucent(color, 0.22))
                painter.strokePath(path, QPen(QColor(color), 1.5))

    def _draw_flags(self, painter: QPainter, story: Story) -> None:
        places, (top, bottom) = self.flag_places(story), self.lanes.flags
        for number, x in places.items():
            foot = self.axis.x(middle_of(self.spans, story.turning_points[number - 1]))
            painter.setPen(QPen(QColor(TURNING_POINT_COLORS[number - 1]), 1, Qt.PenStyle.DashLine))
            if self.axis.left <= foot <= self.axis.right:
                painter.drawLine(QLineF(x, bottom - 2, foot, self.lanes.curves[1]))
            draw_turning_point(painter, QPointF(x, (top + bottom) / 2), number, self.font)
            room = (
                min([other for other in places.values() if other > x] + [self.axis.right + 18])
                - x
                - 22
            )
            name = TURNING_POINT_NAMES[number - 1]
            if (
                QFontMetricsF(self.font).horizontalAdvance(name) < room - 1
            ):  # else the tooltip has it
                box = QRectF(x + 12, top, room, bottom - top)
                draw_text(painter, box, name, self.font, colors().text)

    def _draw_scores(self, painter: QPainter, scenes: Iterable[int], color: QColor) -> None:
        analysis, (top, bottom) = self.shown.analysis, self.lanes.scores
        scores = analysis.story.scores if analysis else (0.0,) * len(self.spans)
        scale = (bottom - top) / (max(scores) or 1.0)
        for scene in scenes:
            for span in filter(self.visible, self.spans[scene]):
                box = self.box(span, (bottom - max(2.0, scale * scores[scene]), bottom))
                gap = min(1.0, box.width() / 8)
                painter.fillRect(box.adjusted(gap, 0, -gap, 0), color)

    def _draw_extras(self, painter: QPainter) -> None:
        """Draw each extra hatched if it is left out, or only outlined if it counts as story."""
        for extra in self.shown.extras:
            if not self.visible((extra.start, extra.end)):
                continue
            box = self.box((extra.start, extra.end), (self.lanes.scores[0], self.lanes.clips[1]))
            painter.setPen(QPen(translucent(colors().warning, 0.5), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if not self.shown.keeps(extra):
                painter.fillRect(box, QColor(colors().warning_wash))
                painter.setBrush(
                    QBrush(translucent(colors().warning, 0.2), Qt.BrushStyle.FDiagPattern)
                )
            painter.drawRect(box)
            if (
                QFontMetricsF(self.font).horizontalAdvance(name := extra_name(extra))
                < box.width() - 9
            ):
                title = self.box((extra.start, extra.end), self.lanes.scores).adjusted(4, 0, -4, 0)
                draw_text(painter, title, name, self.font, colors().warning)

    def _draw_clips(self, painter: QPainter) -> None:
        """Draw the clips, numbered in playing order. With no times, the chosen scenes stand in."""
        bold = resized(self.font, bold=True)
        clips = [(index, (clip.start, clip.end)) for index, clip in self.shown.clips]
        if self.shown.alignment is None:
            clips = [(scene, self.spans[scene][0]) for scene in self.shown.scenes]
        accent = QColor(colors().accent)
        for index, span in clips:
            if not self.visible(span):
                continue
            box = self.box(span, self.lanes.clips)
            if box.width() < 14:
                painter.fillRect(box, accent)
                continue
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(accent)
            painter.drawRoundedRect(box.adjusted(0.5, 0, -0.5, 0), 4, 4)
            text = str(index + 1)
            if QFontMetricsF(bold).horizontalAdvance(text) < box.width() - 4:
                painter.setFont(bold)
                painter.setPen(QColor("white"))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _hills(levels: list[tuple[float, float]]) -> list[list[tuple[float, float]]]:
    """Split a curve into the parts that rise above zero, each starting and ending at zero."""
    hills: list[list[tuple[float, float]]] = []
    for before, after in pairwise(levels):
        if before[1] <= _FLAT < after[1]:
            hills.append([(before[0], 0.0), after])
        elif before[1] > _FLAT:
            hills[-1].append(after if after[1] > _FLAT else (after[0], 0.0))
    return hills


def _smooth(points: list[QPointF]) -> QPainterPath:
    path = QPainterPath(points[0])
    for before, after in pairwise(points):
        middle = (before.x() + after.x()) / 2
        path.cubicTo(middle, before.y(), middle, after.y(), after.x(), after.y())
    return path
