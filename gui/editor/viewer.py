"""The picture, with the transport under it."""

from PySide6.QtGui import QAction

from ..controls import TimeField
from ..widgets import STRETCH, Button, Grow, Panel, column, row
from .commands import EditorCommands
from .controller import Controller
from .screen import Screen


class Viewer(Panel):
    def __init__(self, controller: Controller, commands: EditorCommands, fill: QAction) -> None:
        super().__init__()
        self._controller = controller
        button = Button.for_action
        self.picture = Screen(controller)
        self.play = button(commands.play, picture="play")
        self.mute = button(commands.mute, picture="sound")
        self.fill = button(fill, picture="full-screen")
        self.time = TimeField("Time in the episode")
        self.marks = [
            button(commands.mark_in, "In", flat=True),
            button(commands.mark_out, "Out", flat=True),
        ]
        transport = row(
            Grow(row(self.time, STRETCH, spacing=0)),
            button(commands.previous_clip, picture="previous"),
            button(commands.frame_back, picture="frame-back"),
            self.play,
            button(commands.frame_on, picture="frame-on"),
            button(commands.next_clip, picture="next"),
            Grow(row(STRETCH, *self.marks, self.mute, self.fill, spacing=0)),
            spacing=0,
        )
        self.setLayout(column(self.picture, transport, margin=6, spacing=4))
        self.time.typed.connect(controller.go_to_typed)
        self.picture.double_clicked.connect(fill.trigger)
        controller.playhead_moved.connect(self._show_time)
        controller.transport_changed.connect(self._show_state)

    def _show_state(self) -> None:
        self.play.set_picture("pause" if self._controller.transport.speed else "play")
        self.mute.set_picture("mute" if self._controller.player.muted else "sound")
        self._show_time()

    def _show_time(self) -> None:
        controller = self._controller
        self.time.show_time(None if controller.is_on_card else controller.player.frame_span[0])
