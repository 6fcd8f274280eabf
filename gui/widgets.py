"""Small shared widgets. None of them reads its text as markup: it often comes from users' files."""

import html
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from .look.icons import icon
from .look.theme import colors


@dataclass(frozen=True)
class Grow:
    """The part of a row or column that takes the spare room."""

    part: QWidget | QLayout


STRETCH = None
Part = QWidget | QLayout | Grow | int | None  # an int is a gap
Keys = str | QKeySequence.StandardKey


def make_action(owner: QWidget, text: str, run: Callable[[], object], *keys: Keys) -> QAction:
    action = QAction(text, owner)
    sequences: list[QKeySequence] = []
    for key in keys:
        sequences += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
    action.setShortcuts([key for n, key in enumerate(sequences) if key not in sequences[:n]])
    action.triggered.connect(lambda: run())
    return action


def enable(*groups: tuple[bool, Iterable[QAction | QWidget]]) -> None:
    """Enable or disable each group of actions and widgets."""
    for enabled, parts in groups:
        for part in parts:
            part.setEnabled(enabled)


def tooltip(*lines: str) -> str:
    """Build a tooltip as escaped rich text, since Qt would guess whether plain text is markup."""
    escaped = "<br>".join(html.escape(line) for line in lines if line)
    return f"<qt>{escaped}</qt>" if escaped else ""


def without_mnemonics(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def combo(name: str, entries: dict[str, object]) -> QComboBox:
    result = QComboBox()
    result.setAccessibleName(name)
    result.setMaxVisibleItems(20)
    for text, value in entries.items():
        result.addItem(text, value)
    return result


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for entry in parts:
        part, stretch = (entry.part, 1) if isinstance(entry, Grow) else (entry, 0)
        if isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        elif part is STRETCH:
            layout.addStretch()
        else:
            layout.addSpacing(part)
    return layout


class Panel(QFrame):
    def __init__(self, role: str = "panel") -> None:
        super().__init__()
        self.setProperty("role", role)


class Scrolled(QScrollArea):
    """A column of controls that scrolls if the window is too short for it."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.content = QWidget()
        self.setProperty("role", "bare")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, *parts: Part) -> None:
        self.content.setLayout(column(*parts, margin=12, spacing=6))
        self.setWidget(self.content)


class OneLine(QLabel):
    """A one-line label that takes the room it is given, and ends in "…" if that is too little."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.split()))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Button(QPushButton):
    """A button whose icon follows the theme. It takes no focus on a click, so editing keys work."""

    def __init__(
        self,
        text: str = "",
        clicked: Callable[[], object] | None = None,
        picture: str = "",
        primary: bool = False,
        flat: bool = False,
    ) -> None:
        super().__init__(without_mnemonics(text), flat=flat, autoDefault=True)
        self.setProperty("primary", primary)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(16, 16) if text else QSize(18, 18))
        self.set_picture(picture)
        if clicked:
            self.clicked.connect(lambda: clicked())

    @classmethod
    def for_action(
        cls, action: QAction, text: str = "", picture: str = "", **look: bool
    ) -> "Button":
        button = cls(text, action.trigger, picture, **{"flat": not text, **look})
        name, keys = action.iconText(), action.shortcut().toString()
        button.setAccessibleName(name)
        button.setToolTip(f"{name} ({keys})" if keys else name)

        def follow() -> None:
            button.setEnabled(action.isEnabled())
            button.setCheckable(action.isCheckable())
            button.setChecked(action.isChecked())

        action.changed.connect(follow)
        follow()
        return button

    def set_picture(self, name: str) -> None:
        self._picture = name
        if name:
            self.setIcon(icon(name, "#ffffff" if self.property("primary") else colors().text))

    def nextCheckState(self) -> None:
        """Do not toggle on a click: the action decides whether the button is down."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.set_picture(getattr(self, "_picture", ""))
        super().changeEvent(event)


class Segments(QWidget):
    """A row of joined buttons, of which one is chosen."""

    chosen = Signal(str)

    def __init__(self, names: Mapping[str, str]) -> None:
        super().__init__()
        self.buttons = {value: QPushButton(name) for value, name in names.items()}
        group, places = QButtonGroup(self), {0: "first", len(names) - 1: "last"}
        for place, (value, button) in enumerate(self.buttons.items()):
            button.setCheckable(True)
            button.setProperty("segment", places.get(place, "middle"))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setAutoDefault(False)
            button.clicked.connect(lambda checked=False, value=value: self.chosen.emit(value))
            group.addButton(button)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.show_value(next(iter(names)))

    @property
    def value(self) -> str:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def show_value(self, value: str) -> None:
        self.buttons[value].setChecked(True)
