"""Drawing the script. A tick marks each line that the recap plays."""

import re

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QListView

from ...base.times import format_time
from ..look.marks import draw_text, draw_turning_point
from ..look.theme import colors, resized
from ..rows import TICK_COLUMN, WRAPPED, RowList, draw_still, draw_tick
from .controller import Controller
from .script_rows import ScriptRow, fold

_WHOLE = 0.8  # a line counts as played when the recap has this share of it
_A_PART = 0.15
_STATES = ("not in the recap", "partly in the recap", "in the recap")
_PADDING = 4
_STILL = QSize(48, 27)
_HEADING_GAP = 10
_MARGINS = TICK_COLUMN + 12


class ScriptList(RowList):
    has_ticks = True

    def __init__(self, controller: Controller) -> None:
        super().__init__("Script")
        self.spoken: int | None = None
        self.pattern: re.Pattern[str] | None = None
        self._controller = controller
        self._heights: dict[tuple[str, int], int] = {}
        controller.stills.arrived.connect(self.viewport().update)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # a steady width

    def played(self, line: ScriptRow) -> float:
        """1 for a line that the recap plays, 0.5 for one that it plays a part of, or 0."""
        if line.extra:
            return float(self._controller.shown.keeps(line.extra))
        if line.span is None:
            return 0.0
        start, end = line.span
        share = self._controller.shown.seconds_played(line.span) / max(end - start, 0.001)
        return 1.0 if share >= _WHOLE else 0.5 * (share >= _A_PART)

    def describe(self, row: int) -> list[str]:
        line = self.rows[row]
        if line.span is None:
            return [line.speaker, line.text]
        states = ("left out", "", "counted as story") if line.extra else _STATES
        state = states[round(2 * self.played(line))]
        return [line.speaker, line.text, f"{format_time(line.span[0])} · {state}"]

    def row_height(self, row: int) -> int:
        line, metrics = self.rows[row], self.fontMetrics()
        if line.kind == "heading":
            return metrics.height() + 2 * _PADDING + _HEADING_GAP
        if line.kind == "wordless" and self._controller.shown.sources.video:
            return max(_STILL.height(), metrics.height()) + 2 * _PADDING
        key = line.text, self.viewport().width() - _MARGINS
        if key not in self._heights:
            if len(self._heights) > 4 * len(self.rows):
                self._heights.clear()
            self._heights[key] = metrics.boundingRect(0, 0, key[1], 0, WRAPPED, key[0]).height()
        return self._heights[key] + metrics.height() * bool(line.speaker) + 2 * _PADDING

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        line, height, look = self.rows[row], self.fontMetrics().height(), colors()
        top = box.top() + _PADDING - 1
        if line.kind == "heading":
            self._draw_heading(painter, box.adjusted(7, _HEADING_GAP, -6, 0), line)
            return
        left, width = box.left() + TICK_COLUMN - 4, self.viewport().width() - _MARGINS
        if line.speaker:
            small = resized(self.font(), 0.82, bold=True)
            self._draw_text(painter, QPointF(left, top + 2), 9999, line.speaker, small, look.muted)
            top += height
        played, text, text_left = self.played(line), line.text, left
        if line.kind == "wordless" and self._controller.shown.sources.video:
            video = self._controller.player.video
            still = self._controller.stills.within(video, *line.span) if video else None
            text_left, width = draw_still(painter, box, left, still, _STILL), 9999
            top, room = box.center().y() - height / 2, int(box.right() - text_left) - 4
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        if line.span:
            draw_tick(painter, QRectF(box.left() + 8, top + height / 2 - 7, 14, 14), played)
        if row == self.spoken:
            painter.fillRect(
                QRectF(box.left() + 1, box.top() + 3, 3, box.height() - 6), QColor(look.text)
            )
        color = look.text if line.kind == "dialogue" else look.muted
        color = look.warning if line.extra else look.accent_text if played else color
        self._draw_text(painter, QPointF(text_left, top), width, text, self.font(), color)

    def _draw_heading(self, painter: QPainter, box: QRectF, line: ScriptRow) -> None:
        analysis = self._controller.shown.analysis
        for number in reversed(analysis.story.turning_points_at(line.scene) if analysis else []):
            centre = QPointF(box.right() - 8, box.center().y())
            draw_turning_point(painter, centre, number, self.font())
            box = box.adjusted(0, 0, -19, 0)
        draw_text(painter, box, line.text, resized(self.font(), 0.95, bold=True), colors().text)

    def _draw_text(
        self, painter: QPainter, corner: QPointF, width: int, text: str, font: QFont, color: str
    ) -> None:
        layout, option, top = QTextLayout(text, font), QTextOption(), 0.0
        option.setWrapMode(QTextOption.WrapMode.WordWrap)
        layout.setTextOption(option)
        layout.setFormats(_marks(text, self.pattern))
        layout.beginLayout()
        while (part := layout.createLine()).isValid():
            part.setLineWidth(width)
            part.setPosition(QPointF(0, top))
            top += self.fontMetrics().lineSpacing()
        layout.endLayout()
        painter.setPen(QColor(color))
        layout.draw(painter, corner)


def _marks(text: str, pattern: re.Pattern[str] | None) -> list[QTextLayout.FormatRange]:
    def place(index: int) -> int:  # Qt counts in UTF-16
        return len(text[:index].encode("utf-16-le", "replace")) // 2

    marks = []
    for match in pattern.finditer(fold(text)) if pattern else ():
        mark, look = QTextLayout.FormatRange(), QTextCharFormat()
        look.setBackground(QColor("#ffd766"))
        look.setForeground(QColor("#101014"))
        mark.start, mark.format = place(match.start()), look
        mark.length = place(match.end()) - mark.start
        marks.append(mark)
    return marks
