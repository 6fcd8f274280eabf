"""The controls for a recap's length, spoiler limit and model."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSlider, QSpinBox, QWidget

from ..base.errors import StorycutError
from ..base.spans import Span
from ..base.times import format_time, parse_time
from ..engine.episode import TURNING_POINT_MEANINGS, TURNING_POINT_NAMES
from ..engine.models.catalogue import MODELS
from ..engine.recap import DEFAULT_SCENES, Request
from .widgets import Segments, row, tooltip

USUAL_LENGTHS = {"duration": 120, "scenes": DEFAULT_SCENES, "ratio": 30}
_UNITS = {
    "duration": ("Time", "The key lines and moments that fit a running time"),
    "scenes": ("Scenes", "A number of whole scenes"),
    "ratio": ("%", "A percentage of the scenes, each whole"),
}
_SHORTEST_SECONDS = 5


def usual_request(unit: str) -> Request:
    return Request() if unit == "scenes" else Request(duration=USUAL_LENGTHS["duration"])


def typed_time(text: str) -> float:
    """Read a time that the user typed. A bare number means minutes."""
    is_bare = not set(text.strip()) - set("0123456789.,")
    return parse_time(text) * (60 if is_bare else 1)


class AmountBox(QSpinBox):
    """A spin box for a number, or for seconds as M:SS. A time with no colon means minutes."""

    is_time = False

    def textFromValue(self, value: int) -> str:
        return format_time(value) if self.is_time else str(value)

    def valueFromText(self, text: str) -> int:
        try:
            number = typed_time(text) if self.is_time else parse_time(text)
        except StorycutError:
            return self.value()
        return min(max(round(number), self.minimum()), self.maximum())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        allowed = set(text) <= set("0123456789" + ":.," * self.is_time)
        return QValidator.State.Acceptable if allowed else QValidator.State.Invalid, text, position


class NumberBox(QDoubleSpinBox):
    """A number with a unit. The wheel scrolls past it, unless it has the focus."""

    def __init__(self, name: str, limits: Span, step: float, unit: str, zero: str = "") -> None:
        super().__init__(singleStep=step, suffix=unit)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setRange(*limits)
        self.setSpecialValueText(zero)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: float) -> None:
        if round(value, self.decimals()) != self.value():  # or it would wipe out what is typed
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class TimeField(QLineEdit):
    """A time that looks like a label, and can be typed over. "+2" and "-0.5" move it by seconds."""

    typed = Signal(float)
    refused = Signal(str)
    finished = Signal()  # Enter or Escape was pressed, so the editing keys should work again

    def __init__(self, name: str, widest: str = "0:00:00.00", blank: str = "–") -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self._seconds: float | None = None
        self._blank = blank
        self.setAccessibleName(name)
        self.setToolTip(f"{name}. Type a time such as 1:30.5, or +2 for two seconds more.")
        self.setProperty("role", "time")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 10)
        self.editingFinished.connect(self._take_typed)
        self.show_time(None)

    def show_time(self, seconds: float | None, typable: bool = False) -> None:
        """Show a time. With none, it can be typed over only if it is `typable`."""
        self._seconds = seconds
        self.setEnabled(typable or seconds is not None)
        if not self.hasFocus():  # or it would wipe out what is being typed
            self._reset()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self._select_untouched)  # after the click has placed the cursor

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._reset()

    def event(self, event: QEvent) -> bool:
        keys = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (isinstance(event, QKeyEvent) and event.key() in keys):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            if event.key() != Qt.Key.Key_Escape:
                self._take_typed()
            self._reset()
            self.finished.emit()
        event.accept()
        return True

    def _select_untouched(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _reset(self) -> None:
        self.setText(self._blank if self._seconds is None else format_time(self._seconds, 2))

    def _take_typed(self) -> None:
        if not self.isModified():
            return
        text = self.text().strip()
        self.setModified(False)
        sign = {"+": 1, "-": -1}.get(text[:1], 0)
        try:
            seconds = parse_time(text[abs(sign) :])
        except StorycutError:
            self.refused.emit(f"“{text}” is not a time. Write it like 1:30.5, or +2 for seconds.")
        else:
            self.typed.emit((self._seconds or 0.0) + sign * seconds if sign else seconds)


class LengthControl(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._most = {"scenes": 999, "ratio": 100, "duration": 3600}
        self.amount = AmountBox()
        self.amount.setAccessibleName("Length")
        self.amount.setKeyboardTracking(False)
        self.amount.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00") + 36)
        self.unit = Segments({unit: name for unit, (name, _) in _UNITS.items()})
        for unit, button in self.unit.buttons.items():
            button.setToolTip(_UNITS[unit][1])
            button.setAccessibleName(_UNITS[unit][1])
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Length slider")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the number box serves the keyboard
        self.slider.setFixedWidth(90)
        self.setLayout(row(self.unit, self.amount, self.slider, spacing=6))
        self.setFocusProxy(self.amount)
        self._show("duration", USUAL_LENGTHS["duration"])
        self.slider.valueChanged.connect(self.amount.setValue)
        self.amount.valueChanged.connect(self._amount_changed)
        self.unit.chosen.connect(self._unit_changed)

    @property
    def choices(self) -> dict[str, Any]:
        """The three length fields of a Request."""
        unit, amount = self.unit.value, self.amount.value()
        return dict.fromkeys(USUAL_LENGTHS) | {unit: amount / 100 if unit == "ratio" else amount}

    def show_request(self, request: Request, scenes: int, seconds: float | None) -> None:
        self._most.update(scenes=scenes, duration=max(round(seconds or 3600), _SHORTEST_SECONDS))
        if request.duration is not None:
            self._show("duration", round(request.duration))
        elif request.ratio is not None:
            self._show("ratio", round(request.ratio * 100))
        else:
            self._show("scenes", request.scenes or DEFAULT_SCENES)

    def allow(self, unit: str, allowed: bool) -> None:
        self.unit.buttons[unit].setEnabled(allowed)

    def _show(self, unit: str, amount: int) -> None:
        is_time, most = unit == "duration", max(self._most[unit], amount)
        least = min(_SHORTEST_SECONDS if is_time else 1, amount)
        with QSignalBlocker(self.amount), QSignalBlocker(self.slider):
            self.unit.show_value(unit)
            self._unit = unit
            shown = (self.amount.is_time, self.amount.value(), self.amount.maximum())
            if shown != (is_time, amount, most):  # or it would wipe out what is being typed
                self.amount.is_time = is_time
                self.amount.setRange(least, most)
                self.amount.setSingleStep(10 if is_time else 1)
                self.amount.setValue(amount)
            self.slider.setRange(least, min(most, 600 if is_time else 100))
            self.slider.setValue(amount)

    def _amount_changed(self, amount: int) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(amount)
        self.changed.emit()

    def _unit_changed(self, unit: str) -> None:
        if unit != self._unit:
            self._show(unit, min(USUAL_LENGTHS[unit], self._most[unit]))
            self.changed.emit()


class SpoilerBox(QComboBox):
    """Chooses the spoiler limit. Item data is a turning point, 0 for none, or a constant below.

    The editor's box, `with_playhead`, also takes a typed time.
    """

    AT_PLAYHEAD = -1
    AT_SET_TIME = -2

    typed = Signal(str)

    def __init__(self, with_playhead: bool = True) -> None:
        super().__init__()
        self.setAccessibleName("Spoiler limit")
        self.setToolTip("The recap shows nothing from this point on.")
        self.addItem("the end", 0)
        for number, name in enumerate(TURNING_POINT_NAMES, 1):
            self.addItem(name, number)
            meaning = tooltip(TURNING_POINT_MEANINGS[number - 1])
            self.setItemData(number, meaning, Qt.ItemDataRole.ToolTipRole)
        self._field = QLineEdit()
        if with_playhead:
            self.addItem("the playhead", self.AT_PLAYHEAD)
            self.setToolTip("Nothing is shown from this point on. Choose one, or type a time.")
            self.setLineEdit(self._field)
            self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            self.setCompleter(None)  # type: ignore[arg-type]
            self._field.editingFinished.connect(self._take_typed)

    def show_request(self, request: Request) -> None:
        if self._field.isModified():  # or it would wipe out what is being typed
            return
        if (entry := self.findData(self.AT_SET_TIME)) >= 0:
            self.removeItem(entry)
        if request.until_time is not None:
            self.addItem(format_time(request.until_time), self.AT_SET_TIME)
        limit = self.AT_SET_TIME if request.until_time is not None else request.until_turning_point
        self.setCurrentIndex(self.findData(limit or 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel: a stray turn would show what the limit hides."""
        event.ignore()

    def _take_typed(self) -> None:
        text, current = self._field.text(), self.itemText(self.currentIndex())
        self._field.setText(current)
        if text.strip() not in ("", current):
            self.typed.emit(text)


class ModelBox(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Model")
        self.setMaxVisibleItems(20)
        for name, description in MODELS.items():
            self._add(name, name, description)

    def offer(self, model: str) -> None:
        """Add a model file to the built-in ones."""
        if self.findData(model) < 0:
            self._add(Path(model).stem, model, model)

    def show_model(self, model: str) -> None:
        self.offer(model)
        self.setCurrentIndex(self.findData(model))

    def _add(self, name: str, model: str, description: str) -> None:
        self.addItem(name, model)
        self.setItemData(self.count() - 1, tooltip(description), Qt.ItemDataRole.ToolTipRole)
