"""The main window: its pages, its banners and its status bar."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from . import tasks
from .banner import Banners
from .commands import WindowCommands
from .files import Files
from .jobs import Lane
from .look.theme import apply_theme
from .menus import Menus
from .offers import Offers
from .preferences import Preferences
from .prose import ProsePage
from .session import Session
from .start import StartPage
from .status import StatusBar, WarningRelay
from .widgets import Grow, column

if TYPE_CHECKING:
    from .editor.page import EditorPage

_USUAL_SIZE = (1440, 900)


class MainWindow(QMainWindow):
    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self._apply_theme()
        self.session = Session(self, self.preferences)
        self.banners, self.pages = Banners(), QStackedWidget()
        self.prose = ProsePage(self.session)
        self.files = Files(self, self.session, self.prose, self.banners)
        self.commands = commands = WindowCommands(self, self.session, self.files)
        self.start = StartPage(commands, self.preferences)
        self.status = StatusBar(self.session, commands.show_notes)
        self._warnings = WarningRelay(self)
        self.offers = Offers(self, self.session, self.banners, commands.show_add_ons)
        self._lay_out()
        self._menus = Menus(self.menuBar(), commands)
        self.session.changed.connect(self._refresh)
        self.session.opened.connect(self._turn_page)
        self.session.refitted.connect(self._tell_of_refit)
        self.files.changed.connect(self._turn_page)
        self._warnings.warned.connect(self.session.noticed)
        self._warnings.warned.connect(self.offers.consider_card)
        commands.caught_up.connect(self._offer_to_play)
        # Any edit may move the limit, and the offer would then promise too much.
        self.session.refitted.connect(lambda: self.banners.withdraw("ready"))
        commands.search_begun.connect(lambda: self._open_page.begin_search())
        commands.search_stepped.connect(lambda way: self._open_page.step_search(way))
        commands.theme_changed.connect(self._apply_theme)
        commands.device_changed.connect(self.status.find_device)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._turn_page()

    @cached_property
    def editor(self) -> "EditorPage":
        """The editor page, built on first use so that the start page does not wait for it."""
        from .editor.page import EditorPage

        editor = EditorPage(self.session, self.commands)
        self.pages.addWidget(editor)
        self._menus.add_editor(editor)
        self.files.synopsis_chosen.connect(editor.open_synopsis)
        return editor

    @property
    def _open_page(self) -> "EditorPage | ProsePage":
        return self.editor if self.session.document else self.prose

    def settle_in(self) -> None:
        """Do the start-up work that can wait until the window is on screen."""
        self.status.find_device()
        self.session.media.start(tasks.warm_up)
        self.files.offer_recovery()
        self.editor.grab()  # styling and fonts cost most the first time, so spend that now

    def open(self, paths: list[Path]) -> None:
        self.commands.open(paths)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.acceptProposedAction()
            self.open(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        batch = self.commands.batch
        if not (self.files.may_discard() and (batch is None or batch.close())):
            event.ignore()
            return
        self.preferences.geometry = bytes(self.saveGeometry().toHex().data()).decode()
        self.preferences.save()
        self.hide()
        self.shut_down()
        event.accept()

    def shut_down(self) -> None:
        """End every thread and process."""
        self.prose.open(None)
        self.session.show(None)
        for lane in self.pages.findChildren(Lane):
            lane.close()
        self.session.close()
        self.files.recovery.close()
        self.status.shut_down()
        self._warnings.close()

    def _lay_out(self) -> None:
        for page in (self.start, self.prose):
            self.pages.addWidget(page)
        centre, layout = QWidget(), column(self.banners, Grow(self.pages), spacing=0)
        centre.setLayout(layout)
        self.banners.float_over(centre)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        if not self.restoreGeometry(QByteArray.fromHex(self.preferences.geometry.encode())):
            room = self.screen().availableGeometry()
            width, height = _USUAL_SIZE
            self.resize(min(width, room.width()), min(height, room.height() - 40))

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.theme)

    def _turn_page(self) -> None:
        page = self._open_page if self.session.document or self.prose.path else self.start
        if page is self.start:
            self.start.refresh()
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            page.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        document, prose = self.session.document, self.prose.path
        self.commands.enable(has_prose=prose is not None)
        if document:
            name = (
                document.path.name if document.path else document.title
            ) + "*" * document.modified
        else:
            name = prose.name if prose else ""
        # Qt reads "[*]" in a title as a placeholder, and two of them as the text itself.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – Storycut" if name else "Storycut")

    def _offer_to_play(self) -> None:
        def play() -> None:
            self.banners.withdraw("ready")
            self.editor.controller.preview.start()

        text = "Your recap is ready. It stops where you did."
        self.banners.post("ready", text, {"Play the Recap": play}, "news")

    def _tell_of_refit(self, changes: str) -> None:
        if changes:
            text, undo = f"Refitted. {changes}", {"Undo": self.session.undo}
            self.banners.post("refit", text, undo, "toast")
        else:
            self.banners.withdraw("refit")


def _local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
