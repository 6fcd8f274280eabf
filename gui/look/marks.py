"""Drawing that the list and the strip share."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from gui.look.theme import TURNING_POINT_COLORS, resized

_LONGEST_LINE = 300  # characters; measuring more would only take time


def draw_text(painter: QPainter, box: QRectF, text: str, font: QFont, color: str) -> float:
    """One line, shortened to fit. Returns its width."""
    metrics = QFontMetricsF(font)
    line = " ".join(text[:_LONGEST_LINE].split())
    line = metrics.elidedText(line, Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, line)
    return metrics.horizontalAdvance(line)


def draw_turning_point(painter: QPainter, centre: QPointF, number: int, font: QFont) -> None:
    box = QRectF(centre.x() - 8, centre.y() - 8, 16, 16)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(TURNING_POINT_COLORS[number - 1]))
    painter.drawEllipse(box)
    digits = resized(font, bold=True)
    digits.setPixelSize(11)
    painter.setFont(digits)
    painter.setPen(QColor("#101014"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))
