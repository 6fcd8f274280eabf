"""The synopsis: its text while it is edited, and then each sentence with the clips that show it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QCheckBox, QMenu, QPlainTextEdit, QStackedWidget, QWidget

from ...base.spans import Span
from ...engine.documents.synopsis import read_synopsis
from ...engine.episode import corrected
from ...engine.pipeline import ask_writer
from ...engine.synopsis import OtherStory, Synopsis
from .. import tasks
from ..dialogs import ask
from ..dialogs.writer import WriterDialog
from ..look.marks import draw_text
from ..look.theme import colors, resized
from ..rows import WRAPPED, RowList
from ..widgets import (
    STRETCH,
    Button,
    Grow,
    Panel,
    column,
    enable,
    label,
    make_action,
    row,
    set_role,
)
from ..wording import sentence
from .controller import Controller

_NUMBER_COLUMN = 28
_HINT = "Paste a plot summary here, or open one. The recap then follows it."
_HIDDEN = "The spoiler limit hides part of the synopsis. To edit it, set Up to “the end”."


class SentenceRows(RowList):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Synopsis")
        self._controller = controller
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # a steady width

    def clips_of(self, row: int) -> list[int]:
        return [n for n, clip in enumerate(self._controller.clips) if clip.sentence == row]

    def outcome(self, row: int) -> tuple[str, str]:
        """Say what became of a sentence in the recap, and give the colour to show that in."""
        if clips := self.clips_of(row):
            numbers = ", ".join(str(index + 1) for index in clips)
            by_hand = " · set by hand" * self.rows[row].by_hand
            return f"Clip{'s' * (len(clips) > 1)} {numbers}{by_hand}", colors().accent_text
        if self.rows[row].passages:
            return "Not in the recap", colors().muted
        if not self.rows[row].text:
            return "Hidden by the spoiler limit", colors().muted
        return "No footage found", colors().warning

    def describe(self, row: int) -> list[str]:
        return [self.rows[row].text, self.outcome(row)[0]]

    def row_height(self, row: int) -> int:
        metrics = self.fontMetrics()
        text = metrics.boundingRect(0, 0, self._text_width(), 0, WRAPPED, self.rows[row].text)
        return text.height() + metrics.height() + 14

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        height, small = self.fontMetrics().height(), resized(self.font(), 0.9)
        text = QRectF(box.left() + _NUMBER_COLUMN, box.top() + 5, self._text_width(), box.height())
        number = QRectF(box.left() + 6, text.top(), _NUMBER_COLUMN - 4, height)
        draw_text(painter, number, str(row + 1), small, colors().muted)
        painter.setFont(self.font())
        painter.setPen(QColor(colors().text))
        painter.drawText(text, WRAPPED, self.rows[row].text)
        state, color = self.outcome(row)
        foot = QRectF(text.left(), box.bottom() - height - 4, text.width(), height)
        draw_text(painter, foot, state, small, color)

    def _text_width(self) -> int:
        return self.viewport().width() - _NUMBER_COLUMN - 14


class SynopsisPane(QStackedWidget):
    """Edits or lists the synopsis. A writer's events are only a draft until the user takes them."""

    def __init__(self, controller: Controller, selected_lines: Callable[[], list[Span]]) -> None:
        super().__init__()
        self._controller, self._session = controller, controller.session
        self._selected_lines = selected_lines
        self._editing = False
        self._draft: Synopsis | None = None
        self._unseen = ""  # the text of a file, which a spoiler limit keeps out of the box
        self.view = SentenceRows(controller)
        self.text = QPlainTextEdit(placeholderText=_HINT, tabChangesFocus=True)
        self.text.setAccessibleName("Text of the synopsis")
        self.message = label(role="muted", wrap=True)
        self.message.setMinimumWidth(1)
        self.narrate = QCheckBox("Narrate")
        self._make_actions()
        self._lay_out()
        self.narrate.clicked.connect(controller.set_narrate)
        self.view.picked.connect(self._go_to)
        self.text.textChanged.connect(self._enable)
        controller.changed.connect(self._refresh)
        controller.session.opened.connect(self._stop_editing)
        controller.limit_moved.connect(self._follow_limit)

    @property
    def synopsis(self) -> Synopsis | None:
        analysis = self._controller.shown.analysis
        return analysis.synopsis if analysis else None

    @property
    def _whole(self) -> Synopsis | None:
        """The synopsis with the sentences that are hidden. It must not be shown."""
        recap = self._controller.recap
        return recap.episodes[0].analysis.synopsis if recap else None

    def _make_actions(self) -> None:
        make = partial(make_action, self)
        self.edit = make("&Paste or Edit the Synopsis", self._edit)
        self.open = make("&Open a Synopsis…", self._choose_file)
        self.write = make("Ask a &Writer…", self._ask_writer)
        self.remove = make("&Remove the Synopsis", self._remove)
        self.repoints = [
            make("Point the Sentence at the Selected &Lines", self._point_at_lines, "Ctrl+Shift+L"),
            make("Point the Sentence at the Selected &Clip", self._point_at_clip, "Ctrl+Shift+K"),
        ]
        self.view.addActions([*self.repoints, self.edit, self.remove])

    def _lay_out(self) -> None:
        self.use = Button("Use", lambda: self._use(), primary=True)
        self.insist = Button("Use It Anyway", lambda: self._use(trusted=True))
        self.insist.hide()
        self.cancel = Button("Cancel", self._stop_editing, flat=True)
        self.repoint, menu = Button("Repoint"), QMenu(self)
        self.repoint.setToolTip("Choose the footage that shows the selected sentence.")
        menu.addActions(self.repoints)
        self.repoint.setMenu(menu)
        sources = [
            Button.for_action(self.open, "Open…", flat=True),
            Button.for_action(self.write, "Writer…", flat=True),
        ]
        self._editor, self._list, footer = QWidget(), QWidget(), Panel("tools")
        buttons = row(*sources, STRETCH, self.cancel, self.use, spacing=2)
        self._editor.setLayout(
            column(Grow(self.text), self.message, self.insist, buttons, margin=8)
        )
        edit = Button.for_action(self.edit, "Edit")
        footer.setLayout(row(2, self.narrate, STRETCH, self.repoint, edit, margin=8, spacing=6))
        self._list.setLayout(column(4, self.view, footer, spacing=0))
        self.addWidget(self._editor)
        self.addWidget(self._list)

    def _show_text(self, sentences: Sequence[str], message: str = "") -> None:
        self._editing = True
        self.text.setPlainText("\n\n".join(sentences))
        self._say(message)
        self._refresh()
        self.text.setFocus()

    def _edit(self) -> None:
        if self._editing or self.synopsis is None:
            self.text.setFocus()
        elif self._whole and _texts(self._whole) != _texts(self.synopsis):
            self._session.said.emit(_HIDDEN)
        else:
            self._show_text(_texts(self.synopsis))

    def _follow_limit(self) -> None:
        if self._editing and self._controller.has_limit:
            self._stop_editing()

    def _stop_editing(self) -> None:
        self._editing, self._draft, self._unseen = False, None, ""
        self._session.forget("synopsis")
        self.text.clear()
        self._say("")
        self._refresh()

    def _choose_file(self) -> None:
        folder = self._controller.shown.sources.paths[0].parent
        if path := ask.file(self, "Open a Synopsis", folder, ask.SUFFIXES["synopsis"]):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        def take(sentences: Sequence[str]) -> None:
            self._draft, is_safe = None, not self._controller.has_limit
            self._unseen = "" if is_safe else "\n\n".join(sentences)
            self._show_text(sentences if is_safe else ())
            self._use()

        self._start(f"Reading {path.name}", take, tasks.call, read_synopsis, path)

    def _ask_writer(self) -> None:
        def take(events: Synopsis) -> None:
            self._draft = events
            advice = "The writer’s events. Correct them, then Use. Nothing is spoken before that."
            self._show_text(_texts(events), advice)

        def send() -> None:
            work = (ask_writer, self._controller.recap, dialog.writer)
            self._start("Waiting for the writer", take, *work)

        dialog = WriterDialog(self, self._session.preferences)
        dialog.accepted.connect(send)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _use(self, trusted: bool = False) -> None:
        def take(synopsis: Synopsis) -> None:
            self._session.use_synopsis(synopsis)
            self._stop_editing()
            self.view.setFocus()

        if (recap := self._controller.recap) is None:
            return
        work = (corrected(recap.episodes[0]), self._draft or self._whole)
        text, device = self.text.toPlainText() or self._unseen, self._session.preferences.device
        self._start(
            "Matching the synopsis", take, tasks.match_synopsis, text, *work, device, trusted
        )

    def _remove(self) -> None:
        self._session.use_synopsis(None)
        self._stop_editing()

    def _start(self, stage: str, done: Callable[..., None], *work: object) -> None:
        def fail(error: Exception) -> None:
            if self.currentWidget() is self._editor:
                self._say(sentence(error), "error")
                self.insist.setVisible(isinstance(error, OtherStory))
            else:
                self._session.failed.emit(error)

        self._say("")
        session = self._session
        session.start("synopsis", session.models, *work, stage=stage, done=done, failed=fail)

    def _say(self, message: str, role: str = "muted") -> None:
        self.message.setText(message)
        self.message.setVisible(bool(message))
        set_role(self.message, role)
        self.insist.hide()

    def _go_to(self, index: int) -> None:
        """Go to the sentence's clip, or else to the footage that was found for it."""
        if clips := self.view.clips_of(index):
            self._controller.select_clip(clips[0])
        elif passages := self.view.rows[index].passages:
            self._controller.select_scene(passages[0].scene, seek=False)
            self._controller.go_to(passages[0].start)
        self._enable()

    def _point_at_lines(self) -> None:
        if spans := self._selected_lines():
            self._point_at(min(start for start, _ in spans), max(end for _, end in spans))
        else:
            self._session.said.emit("Select the lines in the script first.")

    def _point_at_clip(self) -> None:
        if clip := self._controller.selected:
            self._point_at(clip.start, clip.end)

    def _point_at(self, start: float, end: float) -> None:
        if (index := self.view.current) is not None:
            self._controller.repoint(index, start, end)

    def _refresh(self) -> None:
        synopsis, recap = self.synopsis, self._controller.recap
        listing = synopsis is not None and not self._editing
        self.setCurrentWidget(self._list if listing else self._editor)
        self.setFocusProxy(self.view if listing else self.text)
        self.view.show_rows(synopsis.sentences if synopsis else ())
        self.view.placeholder = "Every sentence is past the spoiler limit."
        self.narrate.setChecked(bool(recap and recap.request.narrate))
        self.cancel.setVisible(self._editing)
        self._enable()

    def _enable(self) -> None:
        document, timed = self._controller.document, self._controller.shown.alignment is not None
        ready = bool(document and document.complete and not document.is_series)
        at = self.view.current
        pointable = ready and timed and at is not None and bool(self.view.rows[at].text)
        enable(
            (ready, [self.edit, self.open]),
            (ready and timed, [self.write, self.narrate]),
            (ready and bool(self.text.toPlainText().strip()), [self.use]),
            (self.synopsis is not None, [self.remove]),
            (pointable, [*self.repoints, self.repoint]),
        )


def _texts(synopsis: Synopsis) -> list[str]:
    return [one.text for one in synopsis.sentences]
