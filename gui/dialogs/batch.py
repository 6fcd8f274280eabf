"""File > Batch Process Folder: check the pairs, then run them."""

from collections import Counter
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QMenu, QTableView

from ... import api
from ...base.errors import Cancelled
from ...base.progress import Progress
from ...engine.batch import Status, report_path
from ...engine.library import Item, plan_folder
from ...engine.project import PROJECT_SUFFIX
from ...engine.sources import role_of
from ..jobs import BackgroundJob, Lane
from ..preferences import Preferences
from ..progress import POLL_MS, Bar, TimeLeft
from ..widgets import (
    Button,
    Grow,
    OneLine,
    column,
    label,
    make_action,
    row,
    set_role,
    without_mnemonics,
)
from ..wording import count, sentence
from . import ask
from .batch_settings import BatchSettings
from .batch_table import ROLE_AT, BatchTable

_HINT = "Click a script or subtitle cell to change it. Untick what you don’t want."
_UNFINISHED = ("failed", "cancelled")


class BatchDialog(QDialog):
    open_requested = Signal(Path)

    def __init__(self, preferences: Preferences, folder: Path) -> None:
        super().__init__(None, Qt.WindowType.Window)  # so that the main window can come in front
        self.setWindowTitle("Batch Process Folder")
        self.job: BackgroundJob | None = None
        self._folder, self._report = folder, Path()
        self._planner, self._runner = Lane(self), Lane(self, on_thread=True)
        self._running, self._time_left, self._outcome = Event(), TimeLeft(), ("", "muted")
        self.table, self.view = BatchTable(self, folder), QTableView()
        self.settings = BatchSettings(preferences, folder)
        self.tally, self.message = OneLine(role="muted"), OneLine(role="muted")
        self.detail, self.bar = label(_HINT, "muted", wrap=True), Bar()
        self.start = Button("Start", self._start, primary=True)
        self.pause = Button("Pause", self._toggle_pause)
        self.cancel = Button("Close", self._cancel_or_close)
        self.retry = Button("Retry Failed", self._start)
        self.open_project = Button("Open Project", self._open_project)
        self.report = Button("Report", lambda: ask.open_outside(self._report))
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._tick)
        self._lay_out()
        self.view.clicked.connect(self._offer_files)
        self.view.activated.connect(self._activate)
        self.view.selectionModel().currentChanged.connect(self._refresh)
        self.table.dataChanged.connect(self._refresh)
        self._follow(self._planner.start(plan_folder, folder, done=self._planned, failed=self._end))

    def reject(self) -> None:
        question = "Stop the batch? What is finished is kept, and a later run goes on from there."
        if self.table.locked and not ask.choose(self, question, "Stop"):
            return
        self._poll.stop()
        super().reject()
        self._planner.close()
        self._runner.close()
        self.job, self.table.locked = None, False

    def _lay_out(self) -> None:
        view = self.view
        view.setModel(self.table)
        view.setAccessibleName("Episodes and documents")
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a name ends in its episode's number
        view.setTabKeyNavigation(False)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height())
        view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().setHighlightSections(False)
        self.detail.setMinimumWidth(1)
        self.detail.setFixedHeight(2 * self.fontMetrics().height() + 4)
        self.bar.setFixedWidth(200)
        items = column(view, self.detail)
        middle = row(Grow(items), self.settings, spacing=18)
        buttons = (self.open_project, self.report, self.retry, self.pause, self.cancel, self.start)
        bottom = row(self.bar, Grow(self.message), *buttons)
        heading = column(OneLine(self._folder.name, "title"), self.tally, spacing=2)
        layout = column(heading, Grow(middle), bottom, margin=18, spacing=12)
        self.setLayout(layout)
        for button in buttons:  # Enter belongs to the table
            button.setAutoDefault(False)
        room = self.screen().availableGeometry()
        self.resize(min(1280, room.width() - 40), min(660, room.height() - 60))

    def _planned(self, items: list[Item]) -> None:
        self.table.show_items(items)
        self._end()
        self.view.setFocus()

    def _start(self) -> None:
        """Start or retry the batch. Finished items are skipped at once, and stay in the report."""
        items, settings = self.table.ticked, self.settings.value
        self.table.statuses = {item.name: Status(item.name, "waiting") for item in items}
        self.table.locked, self._time_left = True, TimeLeft()
        self._running.set()
        self._follow(
            self._runner.start(self._run, items, settings, done=self._finish, failed=self._end)
        )

    def _run(self, items: list[Item], settings: dict[str, Any], progress: Progress) -> list[Status]:
        def note(status: Status) -> None:  # runs on other threads; `_tick` shows it
            self.table.statuses[status.name] = status

        statuses = api.batch(
            items, **settings, progress=progress, on_status=note, running=self._running
        )
        self._report = report_path(settings["output"])
        return statuses

    def _follow(self, job: BackgroundJob) -> None:
        self.job, self._outcome = job, ("", "muted")
        self._poll.start()
        self._tick()

    def _finish(self, statuses: list[Status]) -> None:
        self.table.statuses.update({status.name: status for status in statuses})
        states = Counter[str](status.state for status in statuses)
        words = {
            "done": "done",
            "unchanged": "up to date",
            "failed": "failed",
            "cancelled": "cancelled",
            "skipped": "skipped",
        }
        parts = [f"{states[state]} {word}" for state, word in words.items() if states[state]]
        self._outcome = (", ".join(parts), "error" if states["failed"] else "")
        self._end()

    def _end(self, error: Exception | None = None) -> None:
        if error and not isinstance(error, Cancelled):
            self._outcome = (sentence(error), "error")
        for name, status in list(self.table.statuses.items()):
            if status.state in ("waiting", "running"):
                self.table.statuses[name] = Status(name, "cancelled")
        self.job, self.table.locked = None, False
        self._poll.stop()
        self._tick()

    def _toggle_pause(self) -> None:
        (self._running.clear if self._running.is_set() else self._running.set)()
        self._time_left = TimeLeft()
        self._refresh()

    def _cancel_or_close(self) -> None:
        if self.job and self.table.locked:
            self.job.progress.stop.set()
        else:
            self.close()

    def _tick(self) -> None:
        self.view.viewport().update()
        self._refresh()

    def _refresh(self) -> None:
        table, working = self.table, self.table.locked
        doubts = sum(item.problem is not None for item in table.ticked)
        tally = f"{count(len(table.ticked), 'item')}{f' · {doubts} in doubt' * bool(doubts)}"
        self.tally.setText(tally if table.items else "")
        message, role = (self._progress_text(self.job), "muted") if self.job else self._outcome
        self.message.setText(message)
        set_role(self.message, role)
        self.bar.setVisible(self.job is not None)
        self.bar.show_fraction(self.job.fraction if self.job else 0)
        item = self._current()
        explained = item and (item.problem or item.notes or item.name in table.statuses)
        self.detail.setText(table.describe(item) if item and explained else _HINT)
        self.settings.setEnabled(not working)
        self.start.setEnabled(self.job is None and bool(table.ticked))
        self.pause.setVisible(working)
        self.pause.setText("Pause" if self._running.is_set() else "Resume")
        self.cancel.setText("Cancel" if working else "Close")
        unfinished = any(status.state in _UNFINISHED for status in list(table.statuses.values()))
        self.retry.setVisible(unfinished and not working)
        self.report.setVisible(not working and self._report.is_file())
        self.open_project.setEnabled(self._project() is not None)

    def _progress_text(self, job: BackgroundJob) -> str:
        if job.progress.stop.is_set():
            return "Cancelling…"
        if not self.table.locked:
            return f"{job.stage or 'Looking for files'}…"
        states = Counter(status.state for status in list(self.table.statuses.values()))
        left = states["waiting"] + states["running"]
        parts = [f"{states.total() - left} of {states.total()}"]
        if self._running.is_set():
            parts.append(self._time_left.text(job.fraction))
        else:
            parts.append("pausing after the items under way" if states["running"] else "paused")
        return " · ".join(filter(None, parts))

    def _current(self) -> Item | None:
        index = self.view.currentIndex()
        return self.table.items[index.row()] if index.isValid() else None

    def _project(self) -> Path | None:
        item = self._current()
        status = self.table.statuses.get(item.name) if item else None
        outputs = status.outputs if status else ()
        return next((path for path in outputs if path.suffix == PROJECT_SUFFIX), None)

    def _open_project(self) -> None:
        if path := self._project():
            self.open_requested.emit(path)

    def _activate(self, index: QModelIndex) -> None:
        if index.column() in ROLE_AT:
            self._offer_files(index)
        else:
            self._open_project()

    def _offer_files(self, index: QModelIndex) -> None:
        item, role = self.table.items[index.row()], ROLE_AT.get(index.column())
        if role is None or item.document or not item.paths or self.table.locked:
            return
        menu, correct = QMenu(self), partial(self.table.correct, index.row(), role)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lone = [other.sources.script for other in self.table.ticked if not other.sources.video]
        offered = [*item.candidates, *(lone if item.sources.video else [])]
        for path in [path for path in offered if path and role_of(path) == role][:20]:
            name = path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
            menu.addAction(make_action(menu, without_mnemonics(str(name)), partial(correct, path)))
        menu.addSeparator()
        menu.addAction(make_action(menu, "Another File…", partial(self._browse, index.row(), role)))
        if item.sources.video or role != "script":
            menu.addAction(make_action(menu, "None", partial(correct, None)))
        menu.popup(self.view.viewport().mapToGlobal(self.view.visualRect(index).bottomLeft()))

    def _browse(self, position: int, role: str) -> None:
        if path := ask.file(self, f"Choose {role.title()}", self._folder, ask.SUFFIXES[role]):
            self.table.correct(position, role, path)
