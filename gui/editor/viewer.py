"""The picture, with the transport and the selected clip's tools under it."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtMultimedia import QVideoFrame
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...base.times import format_time
from ..look.theme import translucent
from ..widgets import STRETCH, Button, Grow, OneLine, Panel, column, label, row
from .commands import EditorCommands
from .controller import Controller
from .facts import clip_length


class Screen(QWidget):
    """Paints the frames that the player lets through, so a preview never shows a stray one.

    Where Qt cannot decode or convert the picture, Storycut's decoder supplies a few a second.
    """

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.setAccessibleName("Video")
        self.setMinimumSize(240, 135)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        controller.player.frame_changed.connect(self.update)
        controller.stills.arrived.connect(self.update)
        controller.session.opened.connect(self.update)
        controller.player.state_changed.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(640, 360)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._controller.player.toggle()

    def paintEvent(self, event: QPaintEvent) -> None:
        player, outline = self._controller.player, QPainterPath()
        frame = player.frame
        outline.addRoundedRect(QRectF(self.rect()), 6, 6)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor("#0b0b0e"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if frame and not frame.picture.toImage().isNull():  # Qt keeps the converted image
                frame.picture.paint(painter, QRectF(self.rect()), QVideoFrame.PaintOptions())
            elif frame and (still := self._controller.stills.for_screen(player.video, frame.start)):
                box = QRect(
                    QPoint(), still.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                box.moveCenter(self.rect().center())
                painter.drawPixmap(box, still)
            else:
                painter.setPen(QColor("#a0a4b4"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self._excuse())
            self._draw_mode(painter)

    def _draw_mode(self, painter: QPainter) -> None:
        player, recap = self._controller.player, self._controller.recap
        parts = [f"{player.speed}×"] if player.speed not in (0, 1) else []
        if player.previewing and recap:
            played, whole = map(format_time, (player.preview_position, recap.seconds))
            parts.append(f"Recap {played} / {whole}")
        if text := " · ".join(filter(None, (player.episode, *parts))):
            metrics = self.fontMetrics()
            box = QRectF(8, 8, metrics.horizontalAdvance(text) + 16, metrics.height() + 6)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(translucent("#0b0b0e", 0.75))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor("white"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _excuse(self) -> str:
        video = self._controller.shown.sources.video
        if video is None and self._controller.player.episode:
            return "This episode has no video."
        if video is None:
            return "No video yet.\nDrop one here, or use File > Choose Video."
        if self._controller.shown.playable_until == 0:
            return "This is past the spoiler limit."
        return self._controller.player.problem if video.exists() else "The video has moved."


class Viewer(Panel):
    def __init__(
        self, controller: Controller, commands: EditorCommands, another: QAction, delete: QAction
    ) -> None:
        super().__init__()
        self._player = controller.player
        button = Button.for_action
        self.picture = Screen(controller)
        self.play = button(commands.play, picture="play")
        self.mute = button(commands.mute, picture="sound")
        self.time = label()
        self.time.setAccessibleName("Playhead")
        self.time.setFixedWidth(self.fontMetrics().horizontalAdvance("0:00:00.00") + 4)
        self.marks = [
            button(commands.mark_in, "In", flat=True),
            button(commands.mark_out, "Out", flat=True),
        ]
        transport = row(
            Grow(row(6, self.time, STRETCH, spacing=0)),
            button(commands.previous_clip, picture="previous"),
            button(commands.frame_back, picture="frame-back"),
            self.play,
            button(commands.frame_on, picture="frame-on"),
            button(commands.next_clip, picture="next"),
            Grow(row(STRETCH, *self.marks, self.mute, spacing=0)),
            spacing=0,
        )
        self.tools = ClipTools(controller, commands, another, delete)
        self.setLayout(column(self.picture, transport, self.tools, margin=6, spacing=4))
        self._player.moved.connect(self._show_time)
        self._player.state_changed.connect(self._show_state)

    def _show_state(self) -> None:
        self.play.set_picture("pause" if self._player.speed else "play")
        self.mute.set_picture("mute" if self._player.muted else "sound")
        self._show_time()

    def _show_time(self) -> None:
        self.time.setText(format_time(self._player.frame_span[0], 2))


class ClipTools(Panel):
    def __init__(
        self, controller: Controller, commands: EditorCommands, another: QAction, delete: QAction
    ) -> None:
        super().__init__("tools")
        self._controller = controller
        button = Button.for_action
        self.name, self.length = OneLine(role="heading"), label(role="muted")
        self.edges = [label(), label()]
        for edge, name in zip(self.edges, ("Clip’s start", "Clip’s end"), strict=True):
            edge.setAccessibleName(name)
            edge.setAlignment(Qt.AlignmentFlag.AlignCenter)
            edge.setMinimumWidth(self.fontMetrics().horizontalAdvance("00:00.00"))
        earlier_in, later_in, earlier_out, later_out = (
            button(action, picture=("frame-back", "frame-on")[n % 2])
            for n, action in enumerate(commands.nudges)
        )
        self.another = button(another, "Try Another", "swap", flat=True)
        heading = row(
            *(6, Grow(self.name), self.another),
            button(commands.split, picture="split"),
            button(commands.lock, picture="lock"),
            button(delete, picture="delete"),
            spacing=2,
        )
        trims = row(
            *(earlier_in, self.edges[0], later_in),
            *(STRETCH, self.length, STRETCH),
            *(earlier_out, self.edges[1], later_out),
            spacing=0,
        )
        self.setLayout(column(4, heading, trims, spacing=2))
        controller.changed.connect(self._refresh)

    def _refresh(self) -> None:
        index, clip = self._controller.clip, self._controller.selected
        total = len(self._controller.clips)
        self.name.setText("No clip" if index is None else f"Clip {index + 1} of {total}")
        self.length.setText(clip_length(clip) if clip else "")
        times = (clip.start, clip.end) if clip else (None, None)
        for edge, time in zip(self.edges, times, strict=True):
            edge.setText("–" if time is None else format_time(time, 2))
