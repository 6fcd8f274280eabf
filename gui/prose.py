"""The page for a document that is not a screenplay."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from . import tasks
from .jobs import BackgroundJob
from .session import Session
from .widgets import column, label

if TYPE_CHECKING:
    from ..engine.editnet import Summary
    from .text.view import SummaryView


class ProsePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.path: Path | None = None
        self.view: SummaryView | None = None
        self._session = session
        self._choices: dict[str, Any] = {}
        self._job: BackgroundJob | None = None
        self._waiting = label(role="muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._layout = column(self._waiting)
        self.setLayout(self._layout)
        session.stopped.connect(self._give_up)

    def open(self, path: Path | None) -> None:
        if self._job:
            self._job.cancel()
        if self.view:
            self.view.hide()
            self.view.deleteLater()
        self.path, self.view = path, None
        self._waiting.show()
        self.summarize({})

    def summarize(self, choices: dict[str, Any] | None = None) -> None:
        """Summarize the document in the background, with these `choices` or else the last ones."""
        self._choices = self._choices if choices is None else choices
        if self._job:
            self._job.cancel()
        if self.path:
            self._waiting.setText(f"Summarizing {self.path.name}…")
            work = (tasks.summarize, self.path, self._choices, self._session.preferences.device)
            self._job = self._session.models.start(*work, done=self._show, failed=self._fail)

    def begin_search(self) -> None:
        if self.view:
            self.view.finder.setFocus()
            self.view.finder.selectAll()

    def step_search(self, direction: int) -> None:
        if self.view:
            self.view.finder.step(direction)

    def _show(self, summary: "Summary") -> None:
        from .text.view import SummaryView

        if self.view:
            self.view.set_summary(summary)
            return
        self.view = SummaryView(summary)
        self.view.requested.connect(self.summarize)
        self._waiting.hide()
        self._layout.addWidget(self.view)

    def _give_up(self) -> None:
        self._waiting.setText("There is no summary. File > Reload tries again.")

    def _fail(self, error: Exception) -> None:
        self._give_up()
        self._session.analysis_failed.emit(error)
