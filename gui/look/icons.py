"""Line icons, in any colour and sharp at any screen density."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from ...resources import ICON
from .theme import colors

_SIZES = (16, 20, 24, 32, 40, 48, 64)


def draw_icon(painter: QPainter, name: str, color: str, box: QRectF) -> None:
    _renderer(name, color).render(painter, box)


def icon(name: str, color: str | None = None) -> QIcon:
    return _icon(name, color or colors().text, colors().faint)


def _pixmap(name: str, color: str, size: int) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        draw_icon(painter, name, color, QRectF(0, 0, size, size))
    return pixmap


@cache
def _icon(name: str, color: str, disabled: str) -> QIcon:
    result = QIcon()
    for size in _SIZES:
        result.addPixmap(_pixmap(name, color, size))
        result.addPixmap(_pixmap(name, disabled, size), QIcon.Mode.Disabled)
    return result


@cache
def _renderer(name: str, color: str) -> QSvgRenderer:
    drawing = ICON.with_stem(name).read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", color.encode()))
