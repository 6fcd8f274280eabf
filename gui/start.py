"""The page that shows when nothing is open."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from ..resources import ICON
from .commands import WindowCommands
from .preferences import Preferences
from .widgets import STRETCH, Button, Grow, OneLine, Panel, Segments, column, label, row, tooltip

_RECENT_SHOWN = 4
_WIDTH_IN_LINES = 44


class StartPage(QWidget):
    def __init__(self, commands: WindowCommands, preferences: Preferences) -> None:
        super().__init__()
        self._reopen, self._preferences = commands.open, preferences
        self.open = Button.for_action(commands.open_files, "Open…", "open", primary=True)
        self.sample = Button.for_action(commands.open_sample, "Try the Sample", "film")
        self.catch_up = Button.for_action(commands.catch_up, "Catch Me Up…", "play", primary=True)
        self.batch = Button.for_action(commands.open_batch, "Process a Folder…", "folder")
        for button in (self.open, self.catch_up, self.batch, self.sample):
            button.setProperty("large", True)
        self.length = Segments(
            {"duration": "Two minutes of key moments", "scenes": "Six whole scenes"}
        )
        self.length.chosen.connect(self._choose_length)
        self.recent: list[Button] = []
        self._recent_title = label("Recent", "muted")
        self._recent = column(spacing=0)
        logo = QLabel()
        logo.setPixmap(QIcon(str(ICON)).pixmap(QSize(72, 72), 2.0))
        drop = Panel("drop")
        drop.setLayout(
            column(
                _centred(label("Drop a screenplay, a video, or both", "title")),
                _centred(
                    label(
                        "One file finds its partners beside it. A document gets a summary.", "muted"
                    )
                ),
                14,
                row(STRETCH, self.open, self.batch, self.sample, STRETCH, spacing=10),
                12,
                row(STRETCH, label("Start with", "muted"), self.length, STRETCH),
                margin=24,
                spacing=6,
            )
        )
        returning = Panel()
        about = column(
            label("Coming back to a show or a film?", "heading"),
            label("Get a recap up to where you stopped, with no spoilers.", "muted"),
            spacing=2,
        )
        returning.setLayout(row(8, Grow(about), self.catch_up, margin=16))
        content = QWidget()
        content.setFixedWidth(_WIDTH_IN_LINES * max(16, self.fontMetrics().height()))
        content.setLayout(
            column(
                _centred(logo),
                _centred(label("Storycut", "hero")),
                _centred(
                    label("Finds the scenes that carry a story, and cuts the recap.", "muted")
                ),
                14,
                returning,
                6,
                drop,
                10,
                row(8, self._recent_title, spacing=0),
                self._recent,
                spacing=4,
            )
        )
        self.setLayout(column(STRETCH, row(STRETCH, content, STRETCH), STRETCH))

    def refresh(self) -> None:
        entries = self._preferences.recent_paths
        self.length.show_value("scenes" if self._preferences.length == "scenes" else "duration")
        while item := self._recent.takeAt(0):
            if line := item.widget():
                line.hide()
                line.deleteLater()
        self.recent = []
        for paths in entries[:_RECENT_SHOWN]:
            name = self.fontMetrics().elidedText(paths[0].name, Qt.TextElideMode.ElideMiddle, 380)
            button = Button(name, partial(self._reopen, paths), flat=True)
            button.setToolTip(tooltip(*map(str, paths)))
            line, layout = QWidget(), row(button, Grow(OneLine(paths[0].parent.name, "muted")))
            line.setLayout(layout)
            self._recent.addWidget(line)
            line.show()
            self.recent.append(button)
        self._recent_title.setVisible(bool(entries))

    def _choose_length(self, unit: str) -> None:
        self._preferences.length = unit
        self._preferences.save()


def _centred(text: QLabel) -> QLabel:
    text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return text
