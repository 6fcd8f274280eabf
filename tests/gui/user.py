"""Drives a window as a person does: by menus, keys, clicks and dialogs."""

from dataclasses import replace

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QListView,
    QMessageBox,
)

from storycut.gui.dialogs.offer import OfferDialog
from storycut.gui.document import OpenRecap

PATIENCE_MS = 120_000  # the first run downloads a model
LEFT = Qt.MouseButton.LeftButton


class User:
    """Replies wait in line for the next dialogs. Any other dialog fails the test."""

    def __init__(self, window, qtbot):
        self.window, self._qtbot = window, qtbot
        self.questions, self._replies, self._surprises = [], [], []
        self.accepts_offers = True  # a test's first run may need a model
        self._watch = QTimer(interval=10, timeout=self._reply)

    def __enter__(self):
        self._watch.start()
        return self

    def __exit__(self, *error):
        self._watch.stop()
        assert not self._surprises, f"unexpected dialogs: {self._surprises}"
        assert not self._replies, f"never asked for: {self._replies}"

    @property
    def document(self):
        return self.window.session.document

    @property
    def recap(self):
        return self.document.recap

    @property
    def shown(self):
        return self.window.editor.controller.shown

    @property
    def spans(self):
        return [(round(clip.start, 3), round(clip.end, 3)) for clip in self.recap.clips]

    @property
    def status(self):
        return self.window.status.message.text()

    @property
    def messages(self):
        return " ".join(banner.text.text() for banner in self.window.banners.shown.values())

    def will_reply(self, *replies):
        """A button's text, or the path for a file chooser."""
        self._replies += replies

    def wait_for(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait(self):
        self.wait_for(lambda: not self.window.session.busy and not self._replies)
        self.wait_for(lambda: not self.window.editor.controller.player.playback.seeking)
        if QApplication.activeModalWidget() is None and self.window.isVisible():
            self.window.activateWindow()  # no window manager does it here
            self.wait_for(self.window.isActiveWindow)

    def wait_for_reel(self):
        """Waits until the preview is the export's, and returns its reel."""
        renderer = self.window.editor.controller.renderer
        self.wait_for(lambda: not renderer.is_working)
        self.wait()
        assert not renderer.problem
        return renderer.reel

    def open(self, path, *replies):
        self.will_reply(path, *replies)
        self.menu("File", "Open")
        self.wait()

    def catch_up_on(self, path):
        """Chooses a show's folder or a film under Catch Me Up, and returns the dialog."""
        self.menu("File", "Catch Me Up")
        dialog = QApplication.activeModalWidget()
        self.will_reply(path)
        self.click(dialog.choose_show if path.is_dir() else dialog.choose_film)
        return self.asked_how_far()

    def asked_how_far(self):
        self.wait_for(lambda: not self.window.session.busy and not self._replies)
        return QApplication.activeModalWidget()

    def show_with(self, **found):
        """The open recap again, as if these too had been found in its video."""
        episode = self.recap.episode()
        alignment = replace(episode.analysis.alignment, **found)
        episode = replace(episode, analysis=replace(episode.analysis, alignment=alignment))
        self.window.session.show(OpenRecap.of(replace(self.recap, episodes=(episode,))))
        self.wait()

    def menu(self, *names):
        actions = self.window.menuBar().actions()
        for name in names:
            action = next(action for action in actions if action.iconText().rstrip("…") == name)
            if menu := action.menu():
                menu.aboutToShow.emit()
                actions = menu.actions()
        assert action.isEnabled()
        action.trigger()

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)

    def choose(self, box, text):
        box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchContains))
        box.activated.emit(box.currentIndex())

    def click(self, widget, point=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())

    def click_row(self, view, row, on_tick=False):
        view.scrollTo(view.model().index(row))
        self.click(view.viewport(), QPoint(18 if on_tick else 150, view.row_box(row).center().y()))

    def click_scene(self, row, on_tick=False):
        self.press("Alt+2")
        self.click_row(self.window.editor.scenes.view, row, on_tick)

    def find(self, words):
        """Leaves the keyboard in the script, on the first match."""
        self.press("Ctrl+F")
        self.type(self.window.editor.script.search, words)
        self.press("Escape")

    def on_strip(self, seconds, lane="clips", shift=0):
        strip = self.window.editor.strip
        strip.repaint()
        return QPoint(
            round(strip.axis.x(seconds)) + shift, int(sum(getattr(strip.lanes, lane)) / 2)
        )

    def on_timeline(self, seconds, track="picture", shift=0):
        timeline = self.window.editor.timeline
        timeline.repaint()
        y = sum(getattr(timeline.tracks, track)) / 2
        return QPoint(round(timeline.axis.x(seconds)) + shift, int(y))

    def tick(self, box):
        self.click(box, QPoint(8, box.height() // 2))

    def drag(self, widget, start, end, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mousePress(widget, LEFT, pos=start)
        QTest.mouseMove(widget, (start + end) / 2)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, modifier, end)

    def export(self, path):
        """Returns what the dialog said at the end."""
        self.menu("File", "Export Summary Video")
        dialog = QApplication.activeModalWidget()
        self.type(dialog.name, str(path))
        self.click(dialog.export)
        self.wait_for(lambda: dialog.job is None)
        message = dialog.message.text()
        self.click(dialog.cancel)
        self.wait()
        return message

    def _reply(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, OfferDialog) and self.accepts_offers:
            if problem := dialog.progress.problem.text():
                self._surprises.append(problem)
                dialog.reject()
            else:
                dialog.download.click()
        if not isinstance(dialog, QFileDialog | QMessageBox):
            return
        if not self._replies:
            self._surprises.append(dialog.windowTitle())
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QListView, "listView").clearSelection()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self._replies.pop(0)))
            dialog.accept()
        else:
            assert dialog.textFormat() == Qt.TextFormat.PlainText
            self.questions.append(dialog.text())
            wanted = self._replies.pop(0)
            next(b for b in dialog.buttons() if b.text().replace("&", "") == wanted).click()


def frame_number(player):
    """What tests.videos wrote on the frame that the player shows."""
    image = player.frame.picture.toImage()
    stripes = (image.pixelColor(int((n + 0.5) * image.width() / 16), 2) for n in range(16))
    return sum(1 << bit for bit, color in enumerate(stripes) if color.lightness() > 128)
