"""The list of add-ons in Preferences. A download goes on when the list is closed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ...base.files import MEGABYTE
from ...engine.add_ons.managing import Entry, list_add_ons
from ..add_ons import AddOns
from ..jobs import BackgroundJob
from ..widgets import Button, Grow, Panel, Scrolled, column, label, row, tooltip
from ..wording import sentence, size_text
from . import ask
from .offer import DownloadProgress, OfferDialog, command_by_hand

_KEPT = {
    "included": ("Included", "It was installed with Storycut."),
    "shared": (
        "Shared",
        "It is in Hugging Face’s cache, where another program may use it, so Storycut leaves it.",
    ),
}


class AddOnRow(QWidget):
    def __init__(self, add_ons: AddOns, entry: Entry) -> None:
        super().__init__()
        self.entry, self._add_ons, add_on = entry, add_ons, entry.add_on
        self.size_label = label(size_text(entry.size / MEGABYTE or add_on.megabytes), "muted")
        self.progress = DownloadProgress(add_ons, add_on)
        self.button = Button("", self._act)
        self.button.setAutoDefault(False)
        last: QWidget = self.button
        if entry.state in _KEPT:
            word, why = _KEPT[entry.state]
            last = kept = label(word, "muted")
            kept.setAlignment(Qt.AlignmentFlag.AlignCenter)
            kept.setToolTip(tooltip(why))
        last.setFixedWidth(6 * self.fontMetrics().height() + 8)
        about = (label(add_on.name, "heading"), label(add_on.purpose, "muted", wrap=True))
        top = row(Grow(column(*about, spacing=1)), self.size_label, last, spacing=12)
        self.setLayout(column(top, self.progress, margin=3, spacing=4))
        self.refresh()

    def refresh(self) -> None:
        state, add_on = self.entry.state, self.entry.add_on
        text = "Remove" if state == "added" else "Download"
        text = "Cancel" if add_on.key in self._add_ons.downloads else text
        self.button.setText(text)
        self.button.setAccessibleName(f"{text}: {add_on.name}")
        self.progress.refresh()

    def _act(self) -> None:
        add_ons, add_on = self._add_ons, self.entry.add_on
        if add_on.key in add_ons.downloads:
            add_ons.cancel(add_on)
        elif self.entry.state == "added":
            question = f"Remove “{add_on.name}”? It can be downloaded again."
            if ask.choose(self.window(), question, "Remove"):
                add_ons.remove(add_on)
        elif command_by_hand(add_on):
            OfferDialog(self.window(), add_ons, add_on).open()
        else:
            add_ons.add(add_on)


class AddOnList(Panel):
    def __init__(self, add_ons: AddOns) -> None:
        super().__init__()
        self.rows: dict[str, AddOnRow] = {}
        self._add_ons = add_ons
        self._listing: BackgroundJob | None = None
        self._message, self._rows = label("Looking…", "muted", wrap=True), column(spacing=6)
        scrolled, line = Scrolled(), self.fontMetrics().height()
        scrolled.fill(self._message, self._rows, None)
        self.setLayout(column(scrolled, margin=1))
        self.setFixedSize(42 * line, min(32 * line, self.screen().availableSize().height() - 220))
        add_ons.changed.connect(self._look)

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        for each in self.rows.values():
            each.refresh()
        if self._listing:
            self._listing.cancel()
        if self.isVisible():
            self._listing = self._add_ons.run(list_add_ons, done=self._show, failed=self._fail)

    def _show(self, entries: list[Entry]) -> None:
        if not isValid(self):  # Preferences was closed meanwhile
            return
        self._message.hide()
        old, self.rows = self.rows, {}
        for place, entry in enumerate(entries):
            key = entry.add_on.key
            # An unchanged row stays, and keeps the keyboard's focus.
            is_same = key in old and old[key].entry == entry
            self.rows[key] = old.pop(key) if is_same else AddOnRow(self._add_ons, entry)
            self._rows.removeWidget(self.rows[key])
            self._rows.insertWidget(place, self.rows[key])
        for gone in old.values():
            gone.hide()
            gone.deleteLater()

    def _fail(self, error: Exception) -> None:
        if isValid(self):
            self._message.setText(sentence(error))
            self._message.show()
