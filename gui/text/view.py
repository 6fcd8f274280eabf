"""A document and its summary side by side, with every decision open to the user."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFrame,
    QMessageBox,
    QScrollArea,
    QSpinBox,
    QSplitter,
    QWidget,
)

from ...base.errors import StorycutError
from ...base.files import overwriting
from ...engine.editnet import (
    KINDS,
    SUMMARY_FORMATS,
    Action,
    Decision,
    SourceSentence,
    Summary,
    save_summary,
)
from ...engine.editnet.length import count_words
from .. import wording
from ..dialogs.ask import may_replace
from ..widgets import STRETCH, Button, OneLine, Panel, column, label, row
from .card import DecisionCard
from .finder import Finder
from .source import SourcePane

_MOST = {"sentences": 200, "words": 5000}
_STEP = {"sentences": 1, "words": 25}
_TYPING_MILLISECONDS = 500


class SummaryView(QWidget):
    """Shows a summary for editing. `summary` includes the user's changes, unsaved if `modified`."""

    requested = Signal(dict)  # `summarize_document`'s sentences, words and kind

    def __init__(self, summary: Summary) -> None:
        super().__init__()
        self.summary, self.modified = summary, False
        self.cards: list[DecisionCard] = []
        self._switches: dict[SourceSentence, Decision] = {}
        self._current: int | None = None
        self.title, self.tally = OneLine(role="title"), OneLine(role="muted")
        self.source = SourcePane()
        self.finder = Finder(self.source)
        self.source.picked.connect(self._pick_in_source)
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.source.add_requested.connect(self.add)
        self.add_button = Button("Add to Summary", self.add)
        self.add_button.setToolTip("Add the underlined sentence (A)")
        self.source.marked.connect(lambda: self.add_button.setEnabled(bool(self.source.addable())))
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of document")
        for kind in (None, *KINDS):
            self.kind.addItem((kind or "automatic").capitalize(), kind)
        self.kind.activated.connect(self._request)
        self.unit = QComboBox()
        self.unit.setAccessibleName("Unit of length")
        self.unit.addItems(list(_MOST))
        self.unit.activated.connect(self._change_unit)
        self.length = QSpinBox(maximum=_MOST["sentences"])
        self.length.setSpecialValueText("Automatic")
        self.length.setAccessibleName("Length of the summary")
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._request)
        self.length.valueChanged.connect(self._restart_pause)
        self.copy_button = Button("Copy", self.copy)
        self.save_button = Button("Save…", self.save, primary=True)
        self._lay_out()
        self.set_summary(summary)

    def _lay_out(self) -> None:
        page, splitter = Panel(), QSplitter(childrenCollapsible=False, handleWidth=12)
        hint = OneLine(role="muted")
        hint.setText("Click any sentence to add it.")
        footer = row(8, hint, self.add_button)
        footer.setStretchFactor(hint, 1)
        page.setLayout(column(self.finder, self.source, footer, margin=6))
        splitter.addWidget(page)
        splitter.addWidget(self._list)
        splitter.setSizes([550, 450])
        kind = (label("Read as", "muted"), self.kind, 8)
        length = (label("Length", "muted"), self.length, self.unit, 8)
        titles = column(self.title, self.tally, spacing=2)
        header = row(titles, *kind, *length, self.copy_button, self.save_button)
        header.setStretch(0, 1)
        layout = column(header, splitter, margin=14, spacing=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def set_summary(self, summary: Summary) -> None:
        """Show a new summary. The user's switches and additions outlast a new length or kind."""
        if summary.paragraphs != self.summary.paragraphs:
            self._switches, self.modified = {}, False
        self.summary, self._current = summary.overruled(self._switches.values()), None
        self.title.setText(summary.path.name if summary.path else "")
        if not self.kind.currentData():
            self.kind.setItemText(0, f"Automatic ({summary.kind})")
        if not self._pause.isActive():
            length = summary.length
            if length.estimate:
                self._set_unit("words" if length.words else "sentences")
            self.length.setValue(length.words or length.sentences or 0)
            self._pause.stop()
        self.source.set_text(summary.paragraphs, summary.headings)
        self._make_cards()

    def _make_cards(self) -> None:
        self.cards = [DecisionCard(decision) for decision in self.summary.decisions]
        for index, card in enumerate(self.cards):
            card.entered.connect(partial(self.select, index))
            card.switched.connect(partial(self.switch, index))
            card.stepped.connect(self._step)
        cards = QWidget()
        cards.setLayout(column(*self.cards, STRETCH))
        self._list.setWidget(cards)
        self._refresh()

    def select(self, index: int) -> None:
        self._current = index
        self._refresh()
        self.source.reveal(self.summary.decisions[index].sentence)

    def switch(self, index: int, action: Action) -> None:
        if action != self.summary.decisions[index].action:
            self.summary, self.modified = self.summary.switched(index, action), True
            decision = self.summary.decisions[index]
            self._switches[decision.sentence] = decision
        self.select(index)

    def add(self) -> None:
        """Put the sentences that the user points at into the summary."""
        known = {decision.sentence: decision for decision in self.summary.decisions}
        added = {
            sentence: replace(known.get(sentence, Decision(sentence, "extract")), action="extract")
            for sentence in self.source.addable()
        }
        if added:
            self._switches |= added
            self.summary, self.modified = self.summary.overruled(added.values()), True
            self._make_cards()
            sentences = [decision.sentence for decision in self.summary.decisions]
            self._pick_in_source(sentences.index(next(iter(added))))

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.summary.as_text())

    def save(self) -> bool:
        """Ask where to save the summary, and return whether it was saved."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in SUMMARY_FORMATS.items()}
        document = self.summary.path or Path.home() / "text"
        dialog = QFileDialog(self, "Save Summary", str(document.parent), ";;".join(filters))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.setDefaultSuffix(".txt")
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(f"{document.stem.replace('.', ' ')} summary")
        chosen = dialog.selectedFiles()[0] if dialog.exec() else None
        dialog.deleteLater()
        if chosen is None or not may_replace(self, path := Path(chosen)):
            return False
        with overwriting([path]):
            return self.save_as(path)

    def save_as(self, path: Path) -> bool:
        try:
            save_summary(self.summary, path)
        except StorycutError as error:
            box = QMessageBox(self, icon=QMessageBox.Icon.Warning)
            box.setWindowTitle("Not Saved")
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.setText(wording.sentence(error))
            box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            box.open()
            return False
        self.modified = False
        return True

    def _restart_pause(self) -> None:
        self._pause.start()

    def _set_unit(self, unit: str) -> None:
        self.unit.setCurrentText(unit)
        self.length.setMaximum(_MOST[unit])
        self.length.setSingleStep(_STEP[unit])

    def _change_unit(self) -> None:
        """Show the present length in the other unit, without asking for a new summary."""
        unit, sentences = self.unit.currentText(), self.summary.sentences
        self._set_unit(unit)
        self.length.setValue(count_words(*sentences) if unit == "words" else len(sentences))
        self._pause.stop()

    def _request(self) -> None:
        self._pause.stop()
        length = {self.unit.currentText(): self.length.value() or None}
        self.requested.emit({**length, "kind": self.kind.currentData()})

    def _pick_in_source(self, index: int) -> None:
        self._current = index
        self._refresh()
        self._list.ensureWidgetVisible(self.cards[index])

    def _step(self, by: int) -> None:
        card = self.cards[min(max((self._current or 0) + by, 0), len(self.cards) - 1)]
        card.setFocus()
        self._list.ensureWidgetVisible(card)

    def _refresh(self) -> None:
        decisions, sentences = self.summary.decisions, self.summary.sentences
        for index, (card, decision) in enumerate(zip(self.cards, decisions, strict=True)):
            card.show_decision(decision, index == self._current)
        self.source.mark(decisions, self._current)
        words = wording.count(count_words(*sentences), "word")
        tally = f"Summary: {wording.count(len(sentences), 'sentence')}, {words}"
        self.tally.setText(". ".join([tally, *self.summary.notes]))
        self.copy_button.setEnabled(bool(sentences))
        self.save_button.setEnabled(bool(sentences))
