"""File > Open Series, and moving "watched up to" in a recap that is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..engine.library import ShowList
from ..engine.recap import Recap
from . import tasks
from .dialogs import ask
from .dialogs.series import SeriesDialog
from .document import OpenRecap
from .files import Files
from .session import Session


class SeriesOpener(QObject):
    def __init__(self, window: QWidget, session: Session, files: Files) -> None:
        super().__init__(window)
        self._window, self._session, self._files = window, session, files

    def choose_folder(self) -> None:
        if folder := ask.folder(self._window, "Open Series", self._files.folder):
            self._list(folder, again=False)

    def change_watched(self) -> None:
        """Ask again how far the show was watched, listing its folder anew for added episodes.

        A saved project does not record that folder, so the user may be asked for it.
        """
        document = self._session.document
        assert document
        folder = document.folder or ask.folder(
            self._window, "The Show’s Folder", self._files.folder
        )
        if folder:
            self._list(folder, again=True)

    def _list(self, folder: Path, again: bool) -> None:
        session, stage = self._session, f"Looking for episodes in {folder.name}"
        done = partial(self._ask, again)
        session.start("series", session.media, tasks.list_shows, folder, stage=stage, done=done)

    def _ask(self, again: bool, found: ShowList) -> None:
        dialog = SeriesDialog(self._window, found, self._session.recap if again else None)
        dialog.accepted.connect(partial(self._build, dialog, found, again))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _build(self, dialog: SeriesDialog, found: ShowList, again: bool) -> None:
        session, show, limits = self._session, dialog.chosen_show, dialog.limits
        assert show
        earlier = (
            session.recap if again and session.recap and session.recap.show == show.name else None
        )
        model = session.model if earlier else session.preferences.model
        choices = {
            **limits,
            "earlier": earlier,
            "model": model,
            "device": session.preferences.device,
        }
        session.start(
            "select" if earlier else "series",  # edits are refused while a "select" job runs
            session.models,
            *(tasks.summarize_series, show, choices, found.notes),
            stage="Reading the episodes",
            done=partial(self._take, found.folder, earlier is not None),
        )

    def _take(self, folder: Path, as_edit: bool, recap: Recap) -> None:
        if as_edit:
            self._session.change("Change the Episodes Watched", recap)
        elif self._files.may_discard():
            self._files.show(OpenRecap.of(recap))
        else:
            return
        if document := self._session.document:
            document.folder = folder
