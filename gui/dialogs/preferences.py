"""The preferences dialog. Each change takes effect at once."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialog, QLayout, QWidget

from ...base import cache
from ...base.files import MEGABYTE
from ...base.progress import Progress
from ...engine.models.catalogue import MODELS
from ..add_ons import AddOns
from ..controls import ModelBox
from ..jobs import Lane
from ..preferences import Preferences
from ..widgets import STRETCH, Button, Grow, Segments, column, combo, label, row
from ..wording import DEVICE_NAMES
from . import ask
from .add_on_list import AddOnList
from .options import form


class PreferencesDialog(QDialog):
    theme_changed = Signal()
    device_changed = Signal()

    def __init__(self, parent: QWidget, preferences: Preferences, add_ons: AddOns) -> None:
        super().__init__(parent)
        self.setWindowTitle("Preferences")
        self._preferences = preferences
        self._lane = Lane(self, on_thread=True)
        self.theme = combo("Theme", {"As the system": "system", "Light": "light", "Dark": "dark"})
        devices = {name: device for device, name in DEVICE_NAMES.items()}
        self.device = combo("Device", {"The fastest here": "auto", **devices})
        self.model, self.about_model = ModelBox(), label(role="muted", wrap=True)
        self.about_model.setFixedWidth(24 * self.fontMetrics().height())
        self.cache_size = label()
        self.clear = Button("Clear", self._clear_cache)
        self.pages = Segments({"general": "General", "add-ons": "Add-ons"})
        self._general, self.add_ons = QWidget(), AddOnList(add_ons)
        self.pages.chosen.connect(self.show_page)
        self._lay_out()
        self.show_page("general")
        _choose(self.theme, preferences.theme)
        _choose(self.device, preferences.device)
        self.model.show_model(preferences.model)
        self._describe_model()
        for box in (self.theme, self.device, self.model):
            box.currentIndexChanged.connect(self._store)
        self.finished.connect(self._lane.close)
        self._lane.start(_cache_size, False, done=self._show_size)

    def show_page(self, page: str) -> None:
        self.pages.show_value(page)
        self._general.setVisible(page == "general")
        self.add_ons.setVisible(page == "add-ons")

    def _lay_out(self) -> None:
        fields, model = form(), row(Grow(self.model), Button("Model File…", self._choose_model))
        fields.addRow("&Theme", self.theme)
        fields.addRow("&Device", self.device)
        fields.addRow("Model", model)
        fields.addRow("", self.about_model)
        fields.addRow("Cache", row(self.cache_size, STRETCH, self.clear))
        fields.addRow("", label("Makes a second analysis quick. Projects don’t need it.", "muted"))
        close = Button("Close", self.accept, primary=True)
        self._general.setLayout(fields)
        heading = row(label("Preferences", "title"), STRETCH, self.pages)
        parts = (heading, self._general, self.add_ons, row(STRETCH, close))
        layout = column(*parts, margin=20, spacing=16)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        close.setDefault(True)

    def _choose_model(self) -> None:
        if path := ask.file(self, "Model File", self._preferences.folder, [".safetensors"]):
            self.model.show_model(str(path))

    def _describe_model(self) -> None:
        self.about_model.setText(MODELS.get(self.model.currentData(), "Your own trained model"))

    def _store(self) -> None:
        preferences = self._preferences
        theme, device = preferences.theme, preferences.device
        preferences.theme = self.theme.currentData()
        preferences.device = self.device.currentData()
        preferences.model = self.model.currentData()
        preferences.save()
        self._describe_model()
        if theme != preferences.theme:
            self.theme_changed.emit()
        if device != preferences.device:
            self.device_changed.emit()

    def _clear_cache(self) -> None:
        self.cache_size.setText("Clearing…")
        self._lane.start(_cache_size, True, done=self._show_size)

    def _show_size(self, size: int) -> None:
        self.cache_size.setText(f"{size / MEGABYTE:.1f} MB")


def _choose(box: QComboBox, value: str) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def _cache_size(clear_first: bool, progress: Progress) -> int:
    if clear_first:
        cache.clear()
    return cache.size()
