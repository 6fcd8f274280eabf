"""The commands that belong to no single page, and the dialogs that they load and open."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from .. import __version__
from ..engine.sources import SAMPLE
from .catch_up import CatchUp
from .dialogs import ask, help
from .files import Files
from .session import Session
from .widgets import enable, make_action, without_mnemonics

if TYPE_CHECKING:
    from .dialogs.batch import BatchDialog


class WindowCommands(QObject):
    exporting = Signal()
    caught_up = Signal()  # the recap that Catch Me Up asked for is ready
    search_begun = Signal()
    search_stepped = Signal(int)
    theme_changed = Signal()
    device_changed = Signal()

    def __init__(self, window: QMainWindow, session: Session, files: Files) -> None:
        super().__init__(window)
        self.batch: BatchDialog | None = None
        self._window, self._session, self._files = window, session, files
        make, key = partial(make_action, window), QKeySequence.StandardKey
        self.open_files = make("&Open…", files.choose_and_open, key.Open)
        self.open_sample = make("Open the Sa&mple", partial(self.open, SAMPLE.paths))
        catching_up = CatchUp(window, session, files)
        catching_up.ready.connect(self.caught_up)
        self.catch_up = make("Catch Me &Up…", catching_up.begin, "Ctrl+Shift+O")
        self.change_watched = make("Episodes &Watched…", catching_up.change_watched)
        self.open_batch = make("&Batch Process Folder…", self._choose_batch, "Ctrl+B")
        self.recent = QMenu("Open &Recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        self.choose_source = [
            make(f"Choose {role.title()}…", partial(files.choose_source, role))
            for role in ("script", "video", "subtitles")
        ]
        self.reload = make("Re&load", files.reload, "Ctrl+R")
        self.save = make("&Save", files.save, key.Save)
        self.save_as = make("Save &As…", partial(files.save, choose_name=True), "Ctrl+Shift+S")
        self.export_video = make("&Export Summary Video…", partial(self._export, ".mp4"), "Ctrl+E")
        self.export_other = make(
            "Export &Timeline or Text…", partial(self._export, ".otio"), "Ctrl+Shift+E"
        )
        self.close_file = make("&Close", files.close, "Ctrl+W")
        self.edit_preferences = make("Pre&ferences…", self._edit_preferences, "Ctrl+,")
        self.edit_preferences.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.quit = make("&Quit", window.close, "Ctrl+Q")
        self.show_notes = make("&Notes…", lambda: ask.tell(window, "\n\n".join(session.notes)))
        self.find_text = make("&Find", self.search_begun.emit, key.Find)
        self.find_steps = [
            make("Find &Next", partial(self.search_stepped.emit, 1), "F3", "Ctrl+G"),
            make(
                "Find Pre&vious", partial(self.search_stepped.emit, -1), "Shift+F3", "Ctrl+Shift+G"
            ),
        ]
        self.manual = make("&Manual", lambda: help.Manual(window).show(), "F1")
        self.keys = make("&Keys", lambda: help.Keys(window, window.menuBar()).show(), "Ctrl+/")
        self.explain_points = make("&Turning Points", lambda: help.TurningPoints(window).show())
        self.doctor = make("This &Installation", lambda: help.Installation(window, session).show())
        self.about = make("&About Storycut", self._about)

    def open(self, paths: list[Path]) -> None:
        if paths[0].is_dir():
            self._show_batch(paths[0].absolute())
        else:
            self._files.open(paths)

    def enable(self, has_prose: bool) -> None:
        document, scored = self._session.document, self._session.recap is not None
        enable(
            (document is not None and not document.is_series, self.choose_source),
            (document is not None or has_prose, [self.reload, self.close_file]),
            (document is not None or has_prose, [self.find_text, *self.find_steps]),
            (scored or has_prose, [self.save, self.save_as]),
            (scored, [self.export_other]),
            (bool(self._session.notes), [self.show_notes]),
            (document is not None and document.is_show, [self.change_watched]),
            (bool(document and document.complete and document.videos), [self.export_video]),
        )

    def _list_recent(self) -> None:
        self.recent.clear()
        for paths in self._session.preferences.recent_paths:
            text = without_mnemonics(" + ".join(path.name for path in paths))
            self.recent.addAction(make_action(self.recent, text, partial(self.open, paths)))
        self.recent.addSeparator()
        self.recent.addAction(make_action(self.recent, "Clear the List", self._files.forget_recent))

    def _export(self, suffix: str) -> None:
        from .dialogs.export import ExportDialog

        self.exporting.emit()
        dialog = ExportDialog(self._window, self._session, self._files.suggest(f".recap{suffix}"))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def show_add_ons(self) -> None:
        self._edit_preferences("add-ons")

    def _edit_preferences(self, page: str = "general") -> None:
        from .dialogs.preferences import PreferencesDialog

        dialog = PreferencesDialog(self._window, self._session.preferences, self._session.add_ons)
        dialog.show_page(page)
        dialog.theme_changed.connect(self.theme_changed)
        dialog.device_changed.connect(self.device_changed)
        dialog.finished.connect(self._session.changed)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _choose_batch(self) -> None:
        if self.batch and self.batch.isVisible():
            self.batch.raise_()
            self.batch.activateWindow()
        elif folder := ask.folder(self._window, "Batch Process Folder", self._files.folder):
            self._show_batch(folder)

    def _show_batch(self, folder: Path) -> None:
        from .dialogs.batch import BatchDialog

        if self.batch:
            if not self.batch.close():
                return
            self.batch.deleteLater()
        self.batch = BatchDialog(self._session.preferences, folder)
        self.batch.open_requested.connect(self._open_from_batch)
        self.batch.show()

    def _open_from_batch(self, path: Path) -> None:
        self.open([path])
        self._window.raise_()
        self._window.activateWindow()

    def _about(self) -> None:
        ask.tell(
            self._window,
            f"Storycut {__version__} finds the scenes that carry a story, and cuts them into a "
            "recap.\n\n"
            "Nothing leaves this computer unless you name a writer’s server. "
            "Only models and add-ons are downloaded, once.\n\n"
            "MIT licence. The window uses Qt, under the LGPL.",
        )
