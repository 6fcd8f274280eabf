"""The document's text, with the summary's sentences marked in it."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from ...engine.editnet import Action, Decision, SourceSentence
from ...engine.editnet.sentences import paragraph_sentences
from ..look.theme import colors, resized, translucent

_ADD_KEYS = (Qt.Key.Key_A, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MOST_PARAGRAPHS = 50  # searched in a selection; Select All in a book is only for copying
_MOST_UNDERLINED = 100
_BLOCK_BREAKS = str.maketrans(dict.fromkeys("\n\r\u2029\ufdd0\ufdd1", " "))


def color_of(action: Action) -> str:
    theme = colors()
    return {"extract": theme.good, "abstract": theme.accent_text, "reject": theme.muted}[action]


class SourcePane(QPlainTextEdit):
    picked = Signal(int)  # the decision whose sentence was clicked
    marked = Signal()
    add_requested = Signal()  # asks to add the sentences of `addable`

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("Document")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(12)
        self._paragraphs: Sequence[str] = ()
        self._blocks: list[int] = []  # each paragraph's, among Qt's blocks
        self._decisions: Sequence[Decision] = ()
        self._current: int | None = None
        self._is_pointing = False  # whether the user put the cursor where it is
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )

    def set_text(self, paragraphs: Sequence[str], headings: Sequence[tuple[int, str]]) -> None:
        """Show the paragraphs, and each heading above the paragraph whose number it has."""
        if paragraphs == self._paragraphs:
            return
        self._paragraphs, self._decisions, self._is_pointing = paragraphs, (), False
        parts = [(number, False, text) for number, text in headings]
        parts += ((number, True, text) for number, text in enumerate(paragraphs))
        parts.sort(key=lambda part: part[:2])
        self.setPlainText("\n\n".join(text.translate(_BLOCK_BREAKS) for *_, text in parts))
        self._blocks, style = [], QTextCharFormat()
        style.setFont(resized(self.font(), 1.15, bold=True))
        for place, (_, is_paragraph, _) in enumerate(parts):
            if is_paragraph:
                self._blocks.append(2 * place)
            else:
                cursor = QTextCursor(self.document().findBlockByNumber(2 * place))
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(style)

    def mark(self, decisions: Sequence[Decision], current: int | None) -> None:
        self._decisions, self._current = decisions, current
        marks = []
        for index, decision in enumerate(decisions):
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.cursor_over(decision.sentence)
            opacity = 0.4 if index == current else 0.16
            mark.format.setBackground(translucent(color_of(decision.action), opacity))
            if decision.action == "reject" and index != current:
                mark.format.setForeground(QColor(colors().muted))
            marks.append(mark)
        for sentence in self.addable()[:_MOST_UNDERLINED]:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.cursor_over(sentence)
            mark.format.setFontUnderline(True)
            marks.append(mark)
        self.setExtraSelections(marks)
        self.marked.emit()

    def addable(self) -> list[SourceSentence]:
        """The sentences at the cursor, or in the selection, that are not in the summary."""
        if not self._is_pointing or not self._paragraphs:
            return []
        cursor, kept = self.textCursor(), {one.sentence for one in self._decisions if one.text}
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        blocks = (self.document().findBlock(at).blockNumber() for at in (start, end))
        first, last = (max(0, bisect_right(self._blocks, block) - 1) for block in blocks)
        found = []
        for number in range(first, min(last + 1, first + _MOST_PARAGRAPHS)):
            for sentence in paragraph_sentences(self._paragraphs[number], number):
                span = self.cursor_over(sentence)
                reach = 0 if cursor.hasSelection() else 1
                if span.anchor() < end + reach and start - reach < span.position():
                    found.append(sentence)
        return [sentence for sentence in found if sentence not in kept]

    def reveal(self, sentence: SourceSentence) -> None:
        cursor = self.cursor_over(sentence)
        cursor.setPosition((cursor.anchor() + cursor.position()) // 2)
        self.setTextCursor(cursor)
        self.centerCursor()
        self._point(False)

    def cursor_over(self, sentence: SourceSentence) -> QTextCursor:
        cursor = QTextCursor(self.document().findBlockByNumber(self._blocks[sentence.paragraph]))
        start = cursor.position() + _units(self._paragraphs[sentence.paragraph][: sentence.start])
        cursor.setPosition(start)
        cursor.setPosition(start + _units(sentence.text), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._point(True)
        if event.button() != Qt.MouseButton.LeftButton or self.textCursor().hasSelection():
            return
        at = self.textCursor().position()
        for index, decision in enumerate(self._decisions):
            cursor = self.cursor_over(decision.sentence)
            if cursor.anchor() <= at <= cursor.position():
                self.picked.emit(index)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ADD_KEYS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            self._point(True)
            self.add_requested.emit()
        else:
            super().keyPressEvent(event)
            self._point(True)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (
            event.reason() == QContextMenuEvent.Reason.Mouse
            and not self.textCursor().hasSelection()
        ):
            self.setTextCursor(self.cursorForPosition(event.pos()))
        self._point(True)
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        menu.addAction("Add to Summary", self.add_requested.emit).setEnabled(bool(self.addable()))
        menu.popup(event.globalPos())

    def _point(self, is_pointing: bool) -> None:
        self._is_pointing = is_pointing
        self.mark(self._decisions, self._current)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_current"):
            self.mark(self._decisions, self._current)
        super().changeEvent(event)


def _units(text: str) -> int:
    """Measure text in UTF-16 units, as Qt does. An emoji takes two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
