"""The recap, filling the screen."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QSlider, QWidget

from ...base.times import format_time
from ..widgets import Button, Grow, Panel, column, label, make_action, row
from .controller import Controller
from .screen import Screen

_LINGER_MS = 2000
_WIDEST_BAR = 900


class Scrubber(QSlider):
    """A slider that jumps to a click."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(self.maximum() * event.position().x() / self.width()))


class Theatre(QWidget):
    """A window with only the picture. Its controls hide while the recap plays undisturbed."""

    def __init__(self, parent: QWidget, controller: Controller, keys: Iterable[QAction]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Storycut")
        self._preview = controller.preview
        self.picture, self.bar = Screen(controller, bare=True), Panel()
        self.play = Button(clicked=self._preview.toggle, picture="pause", flat=True)
        self.play.setAccessibleName("Play or Pause")
        self.leave = Button(clicked=self.close, picture="close", flat=True)
        self.leave.setAccessibleName("Leave Full Screen")
        self.leave.setToolTip("Leave Full Screen (Esc)")
        self.scrubber, self.time = Scrubber(Qt.Orientation.Horizontal), label()
        self.scrubber.setAccessibleName("Time in the recap")
        self.scrubber.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self.setLayout(column(self.picture))
        self.bar.setLayout(row(self.play, Grow(self.scrubber), 4, self.time, self.leave, margin=6))
        self.bar.setParent(self)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.addActions([*keys, make_action(self, "Leave", self.close, "Escape", "F11")])
        self.picture.setMouseTracking(True)
        self.picture.installEventFilter(self)
        self.picture.double_clicked.connect(self.close)
        self.scrubber.valueChanged.connect(lambda value: self._preview.seek(value / 1000))
        self._linger.timeout.connect(self._hide_controls)
        self._preview.moved.connect(self._show_time)
        self._preview.state_changed.connect(self._show_controls)

    def open(self) -> None:
        """Go on from where the preview is, or else play from the start."""
        if not self._preview.active:
            self._preview.start()
        if parent := self.parentWidget():
            self.setGeometry(parent.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()
        self._show_controls()
        self._show_time()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove:
            self._show_controls()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        width, height = min(_WIDEST_BAR, self.width() - 40), self.bar.sizeHint().height()
        self.bar.setGeometry((self.width() - width) // 2, 20, width, height)  # clear of captions

    def closeEvent(self, event: QCloseEvent) -> None:
        self._preview.play(0)
        if parent := self.parentWidget():
            parent.activateWindow()

    def _show_controls(self) -> None:
        if self.isVisible() and not self._preview.active:
            self.close()
        elif self.isVisible():
            self.play.set_picture("pause" if self._preview.speed else "play")
            self.bar.show()
            self.unsetCursor()
            self._linger.start()

    def _hide_controls(self) -> None:
        if self._preview.speed and not self.bar.underMouse():
            self.bar.hide()
            self.setCursor(Qt.CursorShape.BlankCursor)

    def _show_time(self) -> None:
        if self.isVisible():
            now, whole = self._preview.position, self._preview.reel.seconds
            self.time.setText(f"{format_time(now)} / {format_time(whole)}")
            with QSignalBlocker(self.scrubber):
                self.scrubber.setMaximum(round(1000 * whole))
                self.scrubber.setValue(round(1000 * now))
