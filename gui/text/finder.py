"""A search box for a document's text."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from ..widgets import set_role


class Finder(QLineEdit):
    """Selects a match as the user types. Enter steps on, with Shift back, and Escape leaves."""

    def __init__(self, text: QPlainTextEdit) -> None:
        super().__init__(placeholderText="Search the document", clearButtonEnabled=True)
        self.setAccessibleName("Search the document")
        self._text = text
        self.textChanged.connect(lambda: self.step(0))

    def step(self, direction: int) -> None:
        """Go to the next match or the one before, wrapping round. With 0, stay if possible."""
        document, cursor = self._text.document(), self._text.textCursor()
        flags = QTextDocument.FindFlag(int(direction < 0))  # 1 is backwards
        if not direction:
            cursor.setPosition(cursor.selectionStart())
        found = document.find(self.text(), cursor, flags)
        if found.isNull():
            moves = QTextCursor.MoveOperation
            around = QTextCursor(document)
            around.movePosition(moves.End if direction < 0 else moves.Start)
            found = document.find(self.text(), around, flags)
        self._text.setTextCursor(cursor if found.isNull() else found)
        self._text.centerCursor()
        set_role(self, "error" if found.isNull() and self.text() else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self._text.setFocus()
        else:
            super().keyPressEvent(event)
