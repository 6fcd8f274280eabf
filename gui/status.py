"""The status bar: what is being done, notes on the recap, and the device."""

import logging

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStatusBar

from . import tasks
from .progress import POLL_MS, Bar
from .session import Session
from .widgets import Button, OneLine, label, set_role, tooltip
from .wording import DEVICE_NAMES, count, sentence

_MESSAGE_MS = 6000


class WarningRelay(QObject):
    """Turns the engine's warnings, such as a GPU failure, into a signal, from any thread."""

    warned = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._handler = logging.Handler(logging.WARNING)
        self._handler.emit = lambda record: self.warned.emit(record.getMessage())  # type: ignore[method-assign]
        logging.getLogger("storycut").addHandler(self._handler)

    def close(self) -> None:
        logging.getLogger("storycut").removeHandler(self._handler)


class StatusBar(QStatusBar):
    def __init__(self, session: Session, show_notes: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._said = session, ""
        self.message, self.device, self.bar = OneLine(role="muted"), label(role="muted"), Bar()
        self.message.setAccessibleName("Status")
        self.bar.setFixedWidth(160)
        self.stop = Button("Stop", session.stop, flat=True)
        self.notes = Button("Notes", show_notes.trigger, "warning", flat=True)
        self.setContentsMargins(12, 0, 12, 0)
        self.setFixedHeight(self.stop.sizeHint().height() + 4)
        self.addPermanentWidget(self.message, 1)
        for widget in (self.bar, self.stop, self.notes, self.device):
            self.addPermanentWidget(widget)
        self._fade = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._poll = QTimer(self, interval=POLL_MS)
        for signal in (self._poll.timeout, self._fade.timeout, session.changed):
            signal.connect(self._refresh)
        for lane in (session.media, session.models):
            lane.started.connect(self._poll.start)
            lane.started.connect(self._refresh)
        session.said.connect(self.say)
        session.opened.connect(lambda: self.say(""))  # it was about the last recap
        self._refresh()

    def say(self, text: str) -> None:
        self._said = text
        self._fade.start()
        self._refresh()

    def find_device(self) -> None:
        """Show the device in use. This also starts the models' process before it is needed."""
        self._session.models.start(
            tasks.device_in_use,
            self._session.preferences.device,
            done=lambda device: self._name_device(DEVICE_NAMES.get(device, "GPU for long jobs")),
            failed=lambda error: self._name_device("unavailable", sentence(error)),
        )

    def shut_down(self) -> None:
        self._poll.stop()

    def _name_device(self, name: str, detail: str = "Change it in Preferences.") -> None:
        self.device.setText(f"Device: {name}")
        self.device.setToolTip(tooltip(detail))

    def _refresh(self) -> None:
        job, notes = self._session.activity, self._session.notes
        working = job is not None and bool(job.stage)
        if not (self._session.media.jobs or self._session.models.jobs):
            self._poll.stop()
        said = self._said if self._fade.isActive() else ""
        stage = f"{job.stage}…" if job and working else ""
        self.message.setText(said or stage or " ".join(notes))
        set_role(self.message, "" if said else "muted" if stage else "warning")
        self.bar.show_fraction(job.fraction if job else 0)
        self.bar.setVisible(working)
        self.stop.setVisible(working)
        self.notes.setText(count(len(notes), "note"))
        self.notes.setVisible(bool(notes))
