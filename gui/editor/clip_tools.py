"""The selected clip's times and tools, in a row above the timeline."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from ..controls import TimeField
from ..widgets import STRETCH, Button, label, row
from .commands import EditorCommands
from .controller import Controller


class ClipTools(QWidget):
    def __init__(
        self, controller: Controller, commands: EditorCommands, another: QAction, delete: QAction
    ) -> None:
        super().__init__()
        self._controller = controller
        button = Button.for_action
        self.name = label(role="heading")
        self.name.setMinimumWidth(self.fontMetrics().horizontalAdvance("Clip 00 of 000 "))
        self.edges = [TimeField("Clip’s start"), TimeField("Clip’s end")]
        self.length = TimeField("Clip’s length", "00:00.00")
        earlier_in, later_in, earlier_out, later_out = (
            button(action, picture=("frame-back", "frame-on")[n % 2])
            for n, action in enumerate(commands.nudges)
        )
        self.another = button(another, "Try Another", "swap", flat=True)
        layout = row(
            *(6, self.name, 8),
            *(earlier_in, self.edges[0], later_in, 4, label("to", "muted"), 4),
            *(earlier_out, self.edges[1], later_out, 10, label("lasts", "muted"), 2, self.length),
            *(STRETCH, self.another),
            button(commands.split, picture="split"),
            button(commands.lock, picture="lock"),
            button(delete, picture="delete"),
            spacing=0,
        )
        self.setLayout(layout)
        self.edges[0].typed.connect(partial(controller.trim, "in"))
        self.edges[1].typed.connect(partial(controller.trim, "out"))
        self.length.typed.connect(self._set_length)
        controller.changed.connect(self._refresh)

    def _set_length(self, seconds: float) -> None:
        if clip := self._controller.selected:
            self._controller.trim("out", clip.start + seconds)

    def _refresh(self) -> None:
        index, clip = self._controller.clip, self._controller.selected
        total = len(self._controller.clips)
        self.name.setText("No clip" if index is None else f"Clip {index + 1} of {total}")
        times = (clip.start, clip.end, clip.seconds) if clip else (None, None, None)
        for field, time in zip((*self.edges, self.length), times, strict=True):
            field.show_time(time)
