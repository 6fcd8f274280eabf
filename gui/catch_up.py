"""File > Catch Me Up, and moving "watched up to" in a show's recap that is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ..engine.recap import Recap
from . import tasks
from .dialogs import ask
from .dialogs.catch_up import CatchUpDialog
from .document import OpenRecap
from .files import Files
from .session import Session


class CatchUp(QObject):
    ready = Signal()  # the recap that was asked for has its clips

    def __init__(self, window: QWidget, session: Session, files: Files) -> None:
        super().__init__(window)
        self._window, self._session, self._files = window, session, files
        self._awaited: OpenRecap | None = None
        session.changed.connect(self._tell_if_ready)

    def begin(self) -> None:
        """Ask what the user is watching, starting from their last answer."""
        dialog, last = self._open_dialog(None), self._session.preferences.watching
        if last and Path(last).is_dir():
            self._read(dialog, tasks.begun_shows, Path(last))
        elif last and Path(last).is_file():
            self._read(dialog, tasks.begun_film, Path(last))

    def change_watched(self) -> None:
        """Ask again how far the show was watched, listing its folder anew for added episodes.

        A saved project does not record that folder, so the user may be asked for it.
        """
        document = self._session.document
        assert document
        if folder := document.folder or self._ask_for_show(self._window):
            self._read(self._open_dialog(document.recap), tasks.begun_shows, folder)

    def _open_dialog(self, earlier: Recap | None) -> CatchUpDialog:
        def choose_show() -> None:
            if folder := self._ask_for_show(dialog):
                self._read(dialog, tasks.begun_shows, folder)

        def choose_film() -> None:
            if video := ask.file(dialog, "The Film", self._files.folder, ask.SUFFIXES["video"]):
                self._read(dialog, tasks.begun_film, video)

        dialog = CatchUpDialog(self._window, choose_show, choose_film, earlier)
        dialog.finished.connect(lambda: self._session.forget("watching"))
        dialog.accepted.connect(partial(self._build, dialog, earlier))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
        return dialog

    def _ask_for_show(self, parent: QWidget) -> Path | None:
        return ask.folder(parent, "The Show’s Folder", self._files.folder)

    def _read(self, dialog: CatchUpDialog, task: Callable[..., Any], path: Path) -> None:
        dialog.say(f"Looking at {path.name}…")
        session = self._session
        session.start("watching", session.media, task, path, done=dialog.offer, failed=dialog.fail)

    def _build(self, dialog: CatchUpDialog, earlier: Recap | None) -> None:
        begun, preferences = dialog.begun, self._session.preferences
        if isinstance(begun, tasks.BegunFilm) and dialog.until is not None:
            preferences.watching = str(begun.video)
            self._files.open_until(begun.video, dialog.until, self._await_clips)
        elif isinstance(begun, tasks.BegunShows):
            preferences.watching = str(begun.found.folder)
            self._build_show(dialog, begun, earlier)
        preferences.save()

    def _build_show(
        self, dialog: CatchUpDialog, begun: tasks.BegunShows, earlier: Recap | None
    ) -> None:
        session, show = self._session, dialog.chosen_show
        assert show
        earlier = earlier if earlier and earlier.show == show.name else None
        choices = {
            **dialog.limits,
            "until": dialog.until,
            "earlier": earlier,
            "model": session.model if earlier else session.preferences.model,
            "device": session.preferences.device,
        }
        session.start(
            "select" if earlier else "series",  # edits are refused while a "select" job runs
            session.models,
            *(tasks.summarize_series, show, choices, begun.found.notes),
            stage="Reading the episodes",
            done=partial(self._take, begun.found.folder, earlier is not None),
        )

    def _take(self, folder: Path, as_edit: bool, recap: Recap) -> None:
        if as_edit:
            self._session.change("Change the Episodes Watched", recap)
        elif self._files.may_discard():
            self._files.show(OpenRecap.of(recap))
            self._await_clips()
        else:
            return
        if document := self._session.document:
            document.folder = folder

    def _await_clips(self) -> None:
        self._awaited = self._session.document
        self._tell_if_ready()

    def _tell_if_ready(self) -> None:
        document = self._session.document
        if document is not self._awaited:
            self._awaited = None
        elif document and document.recap and document.recap.clips and document.videos:
            self._awaited = None
            self.ready.emit()
