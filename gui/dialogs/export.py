"""The export dialog, which serves every output format."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QSpacerItem, QWidget

from ...base.errors import Cancelled, StorycutError
from ...base.files import OverwriteError, check_writable, overwriting, remove_abandoned_parts
from ...base.times import format_time
from ...engine.export import FORMATS
from ...engine.recap import files_of
from ...engine.selection.cards import card_seconds
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from .. import tasks
from ..jobs import BackgroundJob
from ..progress import POLL_MS, Bar, TimeLeft
from ..session import Session
from ..widgets import STRETCH, Button, column, label, row, set_role
from ..wording import count, sentence
from . import ask
from .options import OutputOptions

_WIDTH_IN_LINES = 32


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, suggestion: Path) -> None:
        super().__init__(parent)
        assert session.document and session.recap
        self.setWindowTitle("Export")
        self.job: BackgroundJob | None = None
        self.written: Path | None = None
        self._session, self._document, self._folder = session, session.document, suggestion.parent
        self._agreed_to_replace: list[Path] = []
        self._time_left = TimeLeft()
        self.output = OutputOptions(bool(self._document.videos and self._document.timed))
        self.output.show_options(session.recap.options)
        self.output.show_levelling(session.recap.request.duration is not None)
        self.name = QLineEdit(str(suggestion))
        self.name.setAccessibleName("Save as")
        self.output.form.insertRow(1, "Save as", row(self.name, Button("Choose…", self._choose)))
        self.summary, self.message = label(role="muted"), label(role="muted", wrap=True)
        self.message.setMinimumWidth(1)
        self.bar = Bar()
        self.export = Button("Export", self._start, primary=True)
        self.cancel = Button("Close", self.reject)
        self.results = [
            Button("Open", lambda: ask.open_outside(self.path)),
            Button("Show Folder", lambda: ask.open_outside(self.path.parent)),
        ]
        self._poll = QTimer(self, interval=POLL_MS)
        self._lay_out()
        self._poll.timeout.connect(self._show_progress)
        self.output.format.currentIndexChanged.connect(self._follow_format)
        self.name.textEdited.connect(self._follow_name)
        session.changed.connect(self._show_recap)
        self.output.cards_changed.connect(self._show_recap)
        self.output.format.currentIndexChanged.connect(self._show_recap)
        if not self.output.choose(suggestion.suffix):
            self.output.choose(".html")
        self._show_recap()
        self._show_state("")

    @property
    def path(self) -> Path:
        typed = ask.typed_path(self.name.text().strip() or "recap", self._folder)
        return ask.with_ending(typed, self.output.suffix) if typed.name else typed

    def reject(self) -> None:
        """Close the dialog or, during an export, cancel that and stay open to show the outcome."""
        if self.job:
            self.job.progress.stop.set()
            self.message.setText("Cancelling…")
        else:
            super().reject()

    def _lay_out(self) -> None:
        layout = column(
            column(label("Export the recap", "title"), self.summary, spacing=2),
            6,
            self.output,
            self.bar,
            self.message,
            row(*self.results, STRETCH, self.cancel, self.export),
            margin=20,
            spacing=10,
        )
        layout.addItem(QSpacerItem(_WIDTH_IN_LINES * max(16, self.fontMetrics().height()), 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.export.setDefault(True)

    def _show_recap(self) -> None:
        if (recap := self._document.recap) and recap.clips:
            recap = replace(recap, options=self.output.applied_to(recap.options))
            is_video = self.output.suffix in VIDEO_OUTPUT_SUFFIXES
            seconds, cards = recap.seconds, card_seconds(recap) * is_video
            length = format_time(seconds + cards) + " with the cards" * bool(cards)
            self.summary.setText(f"{count(len(recap.clips), 'clip')} · {length}")
        elif recap:
            self.summary.setText(count(len(recap.untimed), "scene"))

    def _follow_format(self) -> None:
        name = self.name.text().strip()
        ending = next((end for end in FORMATS if name.lower().endswith(end)), "")
        if ending != self.output.suffix:
            self.name.setText(name[: len(name) - len(ending)] + self.output.suffix)
        self._show_state("")

    def _follow_name(self, name: str) -> None:
        self.output.choose(Path(name.strip()).suffix)
        self._show_state("")

    def _choose(self) -> None:
        if path := ask.new_file(self, "Export", self.path, FORMATS[self.output.suffix]):
            self.name.setText(str(path))
            self._agreed_to_replace = [path]
            self._show_state("")

    def _start(self) -> None:
        path, recap = self.path, self._document.recap
        assert recap
        try:
            with overwriting([path]):  # the user is asked about replacing it below
                check_writable(path, files_of(recap))
            revised = replace(recap, options=self.output.applied_to(recap.options))
        except (StorycutError, OSError) as error:
            self._show_state(sentence(error), "error")
            return
        if self._agrees_to_replace(path):
            if not self._session.change("Export Options", revised):
                self._show_state("The clips are still being chosen. Try again in a moment.")
                return
            work = (tasks.export, revised, self._document.rough, path, self._agreed_to_replace)
            self.job = self._session.media.start(*work, done=self._finish, failed=self._fail)
            self._time_left = TimeLeft()
            self._show_state("Starting…")
            self._poll.start()

    def _agrees_to_replace(self, path: Path) -> bool:
        if path.is_file() and path not in self._agreed_to_replace:
            if not ask.may_replace(self, path):
                return False
            self._agreed_to_replace.append(path)
        return True

    def _show_progress(self) -> None:
        if self.job and self.job.stage and not self.job.progress.stop.is_set():
            self.bar.show_fraction(self.job.fraction)
            parts = (self.job.stage, self._time_left.text(self.job.fraction))
            self.message.setText(" · ".join(filter(None, parts)))

    def _finish(self, notes: tuple[str, ...]) -> None:
        self.job, self._agreed_to_replace = None, []
        self._show_state(" ".join([f"Saved {self.path.name}.", *notes]), "", written=self.path)

    def _fail(self, error: Exception) -> None:
        self.job = None
        remove_abandoned_parts(self.path.parent)  # left by a crashed or killed process
        if isinstance(error, Cancelled):
            self._show_state("Cancelled. Nothing was written.")
        elif isinstance(error, OverwriteError) and error.path not in self._agreed_to_replace:
            self._show_state("")  # the clash is with a file written beside the output
            if self._agrees_to_replace(error.path):
                self._start()
        else:
            self._show_state(sentence(error), "error")

    def _show_state(self, message: str, role: str = "muted", written: Path | None = None) -> None:
        working, self.written = self.job is not None, written
        if not working:
            self._poll.stop()
        self.output.setEnabled(not working)
        self.export.setEnabled(not working)
        self.cancel.setText("Cancel" if working else "Close")
        self.bar.show_fraction(None)
        self.bar.setVisible(working)
        self.message.setText(message)
        self.message.setVisible(bool(message))
        set_role(self.message, role)
        for button in self.results:
            button.setVisible(written is not None)
        if working or written:
            self.cancel.setFocus()
