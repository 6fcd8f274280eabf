"""The picture: the player's frames and, in a preview, the cards, dissolves and captions."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtMultimedia import QVideoFrame
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...base.times import format_time
from ..look.theme import resized, translucent
from ..reel import Blend, Part
from .controller import Controller

_BACKDROP = "#0b0b0e"
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Screen(QWidget):
    """Paints the frames that the player lets through, so a preview never shows a stray one.

    Where Qt cannot decode or convert the picture, Storycut's decoder supplies a few a second.
    """

    double_clicked = Signal()

    def __init__(self, controller: Controller, bare: bool = False) -> None:
        """A `bare` screen has nothing but the picture, on black."""
        super().__init__()
        self._controller, self._bare = controller, bare
        self.setAccessibleName("Video")
        self.setMinimumSize(240, 135)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for signal in (
            controller.player.frame_changed,
            controller.stills.arrived,
            controller.session.opened,
            controller.reel_changed,
            controller.transport_changed,
        ):
            signal.connect(self.update)
        controller.preview.moved.connect(self._follow_clock)

    @property
    def picture_box(self) -> QRectF:
        """Where the recap's video is drawn."""
        size = self._controller.preview.reel.size
        return self._fitted(QSizeF(*size)) if size else QRectF(self.rect())

    def sizeHint(self) -> QSize:
        return QSize(640, 360)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._controller.transport.toggle()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._controller.transport.toggle()  # undoes the first click
        self.double_clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        outline, corner = QPainterPath(), 0 if self._bare else 6
        outline.addRoundedRect(QRectF(self.rect()), corner, corner)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor("black" if self._bare else _BACKDROP))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if part := self._controller.preview.part:
                self._draw_recap(painter, part)
            else:
                self._draw_footage(painter, QRectF(self.rect()))
            if not self._bare:
                self._draw_mode(painter)

    def _follow_clock(self) -> None:
        preview = self._controller.preview
        if preview.speed <= 0 or (preview.part and preview.part.card):  # else frames set the pace
            self.update()

    def _fitted(self, size: QSizeF, room: QRectF | None = None) -> QRectF:
        room, box = room or QRectF(self.rect()), QRectF()
        box.setSize(size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(room.center())
        return box

    def _draw_footage(self, painter: QPainter, box: QRectF) -> None:
        player = self._controller.player
        frame = player.frame
        if frame and not frame.picture.toImage().isNull():  # Qt keeps the converted image
            frame.picture.paint(painter, box, QVideoFrame.PaintOptions())
        elif frame and (still := self._controller.stills.for_screen(player.video, frame.start)):
            _draw(painter, self._fitted(QSizeF(still.size()), box), still)
        else:
            painter.setPen(QColor("#a0a4b4"))
            painter.drawText(self.rect().adjusted(24, 0, -24, 0), _CENTRED, self._excuse())

    def _draw_recap(self, painter: QPainter, part: Part) -> None:
        preview, picture = self._controller.preview, self._controller.renderer.picture
        reel, number, box = preview.reel, preview.frame_number, self.picture_box
        blend = reel.blends.get(number, Blend())
        if part.card is None:
            self._draw_footage(painter, box)
        elif card := picture(reel.card_key(part.card)):
            painter.fillRect(box, QColor("black"))
            _draw(painter, box, card, blend.light)
        else:  # until it has been drawn properly
            painter.setPen(QColor("white"))
            painter.setFont(resized(self.font(), 1.6))
            painter.drawText(box, _CENTRED, f"{part.card.title}\n{part.card.subtitle}".strip())
        _draw(painter, box, picture(blend.other), blend.share)
        _draw(painter, box, picture(reel.overlay_key(number * reel.frame_seconds)))

    def _draw_mode(self, painter: QPainter) -> None:
        preview, speed = self._controller.preview, self._controller.transport.speed
        on_card = preview.part is not None and preview.part.card is not None
        parts = [self._controller.player.episode * (not on_card)]
        if speed not in (0, 1):
            parts.append(f"{speed}×")
        if preview.active:
            played, whole = map(format_time, (preview.position, preview.reel.seconds))
            parts += [f"Recap {played} / {whole}", "draft" * preview.reel.is_draft]
        if text := " · ".join(filter(None, parts)):
            metrics = self.fontMetrics()
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 16, metrics.height() + 6)
            box.translate(self.width() - box.width() - 8, 8)  # an episode's label is on the left
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent(_BACKDROP, 0.75))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor("white"))
            painter.setFont(self.font())
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _excuse(self) -> str:
        video = self._controller.shown.sources.video
        if video is None:
            return "This episode has no video."
        if self._controller.shown.playable_until == 0:
            return "This is past the spoiler limit."
        return self._controller.player.problem if video.exists() else "The video has moved."


def _draw(painter: QPainter, box: QRectF, picture: QPixmap | None, opacity: float = 1.0) -> None:
    if picture:
        painter.setOpacity(opacity)
        painter.drawPixmap(box, picture, QRectF(picture.rect()))
        painter.setOpacity(1.0)
