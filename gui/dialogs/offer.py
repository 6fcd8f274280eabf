"""The dialog that offers an add-on, and shows its download."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QLineEdit, QWidget

from ...engine.add_ons.catalogue import AddOn, Package
from ...engine.add_ons.packages import command_for
from ..add_ons import AddOns
from ..progress import POLL_MS, Bar, TimeLeft
from ..widgets import STRETCH, Button, Grow, column, label, row
from ..wording import size_text

_BY_HAND = "Storycut was installed without pip, so run this in a terminal, and then go on."


class DownloadProgress(QWidget):
    """A download's bar and time left, or why it failed. It is hidden if there is neither."""

    def __init__(self, add_ons: AddOns, add_on: AddOn) -> None:
        super().__init__()
        self._add_ons, self._add_on = add_ons, add_on
        self.bar, self.message = Bar(), label(role="muted")
        self.problem = label(role="error", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem.setMinimumWidth(1)
        self.setLayout(column(self.bar, self.message, self.problem, spacing=4))
        self._time_left = TimeLeft()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self.refresh)

    def refresh(self) -> None:
        job = self._add_ons.downloads.get(self._add_on.key)
        self.problem.setText(self._add_ons.problems.get(self._add_on.key, ""))
        self.problem.setVisible(bool(self.problem.text()))
        for part in (self.bar, self.message):
            part.setVisible(job is not None)
        self.setVisible(bool(job or self.problem.text()))
        if job is None:
            self._poll.stop()
            return
        self._poll.start()
        self.bar.show_fraction(job.fraction)
        done = "Working…" if job.fraction is None else f"{job.fraction:.0%}"
        text = " · ".join(filter(None, (done, self._time_left.text(job.fraction))))
        self.message.setText("Cancelling…" if job.progress.stop.is_set() else text)


class OfferDialog(QDialog):
    """Closes by itself when the add-on has come. Closing it in any other way declines."""

    def __init__(self, parent: QWidget, add_ons: AddOns, add_on: AddOn) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add-on")
        self.add_on, self._add_ons = add_on, add_ons
        command = command_by_hand(add_on)
        self.command = QLineEdit(command, readOnly=True, cursorPosition=0)
        self.command.setAccessibleName("Command")
        self.progress = DownloadProgress(add_ons, add_on)
        self.never = QCheckBox("Don’t ask again")
        self.decline = Button("Not Now", self.reject)
        self._verb = "Go On" if command else "Download"
        self.download = Button(self._verb, lambda: add_ons.add(add_on), primary=True)
        self._lay_out()
        add_ons.changed.connect(self._refresh)
        add_ons.added.connect(self._close_if_it_is)
        self._refresh()

    def reject(self) -> None:
        self._add_ons.cancel(self.add_on)
        self._add_ons.decline(self.add_on, self.never.isChecked())
        super().reject()

    def _lay_out(self) -> None:
        add_on = self.add_on
        source = "once" if isinstance(add_on, Package) else "once, from Hugging Face"
        purpose = label(add_on.purpose, wrap=True)
        purpose.setFixedWidth(28 * self.fontMetrics().height())
        size = (
            f"About {size_text(add_on.megabytes)}, downloaded {source}. Nothing of yours is sent."
        )
        parts = [purpose, label(size, wrap=True), label(add_on.without, "muted", wrap=True)]
        layout = column(label(f"Add “{add_on.name}”?", "title"), *parts, margin=20, spacing=12)
        if self.command.text():
            copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(self.command.text()))
            layout.addWidget(label(_BY_HAND, wrap=True))
            layout.addLayout(row(Grow(self.command), copy))
        layout.addWidget(self.progress)
        layout.addLayout(row(self.never, STRETCH, self.decline, self.download))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.download.setDefault(True)
        self.setFocus()  # it may open while the user types, and a space must press nothing

    def _refresh(self) -> None:
        key = self.add_on.key
        working = key in self._add_ons.downloads
        self.progress.refresh()
        self.download.setEnabled(not working)
        self.download.setText("Try Again" if key in self._add_ons.problems else self._verb)
        self.decline.setText("Cancel" if working else "Not Now")

    def _close_if_it_is(self, add_on: AddOn) -> None:
        if add_on.key == self.add_on.key:
            self.accept()


def command_by_hand(add_on: AddOn) -> str:
    """The command that the user must run to get it, or "" if Storycut can fetch it."""
    return command_for(add_on) if isinstance(add_on, Package) else ""
