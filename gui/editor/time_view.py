"""What the story strip and the timeline share: an axis of time that zooms, and cached layers."""

import math
from collections.abc import Callable
from dataclasses import astuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ...base.spans import Span
from ...base.times import format_time
from ..look.marks import draw_text
from ..look.theme import colors, resized
from ..widgets import tooltip
from .strip_layout import Axis

GRIP = 5  # pixels on either side of an edge
SNAP = 8
_LONGEST_LANE_NAME = "Turning points"
_TICK_SECONDS = (0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)


class TimeView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.axis = Axis()
        self._layers: dict[str, tuple[object, QPixmap]] = {}
        self.setAccessibleName(name)
        self.setAccessibleDescription("The menus and the panes do all that dragging here does.")
        self.setMouseTracking(True)

    @property
    def playhead(self) -> float | None:
        raise NotImplementedError

    @property
    def small_font(self) -> QFont:
        return resized(self.font(), 0.9)

    def explain(self, point: QPointF) -> list[str]:
        raise NotImplementedError

    def fit(self) -> None:
        self.axis.fit(self.axis.total)
        self.update()

    def zoom(self, factor: float) -> None:
        playhead, axis = self.playhead, self.axis
        if playhead is None or not axis.start <= playhead <= axis.end:
            playhead = (axis.start + axis.end) / 2
        axis.zoom(factor, playhead)
        self.update()

    def reveal(self, seconds: float) -> None:
        if not self.axis.start <= seconds <= self.axis.end:
            self.axis.pan(seconds - self.axis.start - (self.axis.end - self.axis.start) / 5)

    def place_axis(self) -> None:
        self.axis.left = QFontMetricsF(self.small_font).horizontalAdvance(_LONGEST_LANE_NAME) + 22
        self.axis.right = self.width() - 10

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(*self.explain(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        sideways, upwards = event.angleDelta().x(), event.angleDelta().y()
        if abs(sideways) > abs(upwards) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.axis.pan(-(sideways or upwards) * self.axis.seconds_per_pixel)
        else:
            self.axis.zoom(1.3 ** (upwards / 120), self.axis.time(event.position().x()))
        self.update()

    def layer(self, name: str, content: object, draw: Callable[[QPainter], None]) -> QPixmap:
        """Return a cached layer, redrawn only when its content or the view changes."""
        density = self.devicePixelRatioF()
        key = (content, astuple(self.axis), self.size(), density, colors())
        if name not in self._layers or self._layers[name][0] != key:
            layer = QPixmap(self.size() * density)
            layer.setDevicePixelRatio(density)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw(painter)
            self._layers[name] = key, layer
        return self._layers[name][1]

    def draw_excuse(self, text: str) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(colors().muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)


def box_of(axis: Axis, span: Span, lane: Span) -> QRectF:
    """The box of a stretch of time in a lane, cut off a little beyond the axis."""
    left = max(axis.x(span[0]), axis.left - 8)
    right = min(axis.x(span[1]), axis.right + 8)
    return QRectF(left, lane[0], max(right - left, 1.5), lane[1] - lane[0])


def draw_ruler(painter: QPainter, axis: Axis, lane: Span, font: QFont, ticks: Span) -> None:
    least = QFontMetricsF(font).horizontalAdvance("0:00:00.0") * 1.3
    step = next((s for s in _TICK_SECONDS if s / axis.seconds_per_pixel >= least), axis.total)
    for tick in range(math.ceil(axis.start / step), int(axis.end / step) + 1):
        x = round(axis.x(tick * step)) + 0.5
        if x + least / 2 < axis.right:
            painter.setPen(QColor(colors().faint))
            painter.drawLine(QLineF(x, ticks[0], x, ticks[1]))
            box = QRectF(x + 4, lane[0], least, lane[1] - lane[0])
            draw_text(painter, box, format_time(tick * step, int(step < 1)), font, colors().muted)
