from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from storycut.engine.editnet import Decision, Length, SourceSentence, Summary
from storycut.gui.text.view import SummaryView

PARAGRAPHS = (
    "😀 News",
    "Rain 😀 fell. The <b>bridge</b> shut on Monday.",
    "Shops lost trade. Rates rose.",
)
DECISIONS = (
    Decision(SourceSentence("Rain 😀 fell.", 1, 0), "reject"),
    Decision(
        SourceSentence("The <b>bridge</b> shut on Monday.", 1, 13), "abstract", "The bridge shut."
    ),
    Decision(SourceSentence("Shops lost trade.", 2, 0), "extract"),
)
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot, tmp_path):
    view = SummaryView(Summary(tmp_path / "news.txt", PARAGRAPHS, DECISIONS))
    qtbot.addWidget(view)
    view.resize(900, 600)
    view.show()
    qtbot.waitExposed(view)
    return view


def test_each_decision_is_named_and_marked_in_the_source(view):
    names = [card.accessibleName().split(":")[0] for card in view.cards]
    assert names == ["Rejected", "Rewritten", "Kept"]
    marked = [mark.cursor.selectedText() for mark in view.source.extraSelections()]
    assert marked == [decision.sentence.text for decision in DECISIONS]


def test_a_card_and_its_source_lead_to_each_other(view, qtbot):
    qtbot.mouseClick(view.cards[2], LEFT)
    assert view.source.textCursor().block().text() == PARAGRAPHS[2]
    cursor = view.source.cursor_over(DECISIONS[1].sentence)
    cursor.setPosition(cursor.position() - 3)
    qtbot.mouseClick(view.source.viewport(), LEFT, pos=view.source.cursorRect(cursor).center())
    strengths = [mark.format.background().color().alpha() for mark in view.source.extraSelections()]
    assert strengths[1] > strengths[0] == strengths[2]


def test_switches_are_copied_and_outlast_a_change_of_length(view, qtbot):
    original = view.summary
    qtbot.mouseClick(view.cards[1].buttons["extract"], LEFT)
    qtbot.keyClick(view.cards[0], Qt.Key.Key_K)
    qtbot.keyClick(view.cards[0], Qt.Key.Key_W)  # it has no rewrite
    with qtbot.waitSignal(view.requested) as request:
        view.length.setValue(1)
    assert request.args == [{"sentences": 1, "kind": None}]
    view.set_summary(replace(original, decisions=DECISIONS[1:2], length=Length(1)))
    qtbot.mouseClick(view.copy_button, LEFT)
    assert QApplication.clipboard().text() == f"Rain 😀 fell.\n{DECISIONS[1].sentence.text}\n"
    assert (view.modified, view.length.value()) == (True, 1)


def test_any_sentence_can_be_added_by_mouse_or_keyboard(view, qtbot):
    original, source = view.summary, view.source
    assert not view.add_button.isEnabled()
    cursor = source.cursor_over(SourceSentence("Rates", 2, 18))
    qtbot.mouseClick(source.viewport(), LEFT, pos=source.cursorRect(cursor).center())
    qtbot.mouseClick(view.add_button, LEFT)
    qtbot.keyClick(source, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(source, Qt.Key.Key_A)
    view.set_summary(original)
    assert view.summary.sentences == [
        "😀 News",
        "The bridge shut.",
        "Shops lost trade.",
        "Rates rose.",
    ]
    assert (len(view.cards), view.modified) == (5, True)


def test_a_kind_and_a_length_in_words_can_be_asked_for(view, qtbot):
    assert view.kind.currentText() == "Automatic (news)"
    qtbot.keyClick(view.unit, Qt.Key.Key_Down)
    with qtbot.waitSignal(view.requested) as request:
        qtbot.keyClick(view.kind, Qt.Key.Key_End)
    assert request.args == [{"words": 6, "kind": "story"}]


def test_saving_through_the_dialog(view, tmp_path):
    view.switch(2, "reject")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    assert view.save()
    assert (tmp_path / "news summary.txt").read_text() == "The bridge shut.\n"
    assert not view.modified


def test_a_failed_save_is_explained_and_keeps_the_switches(view, tmp_path):
    view.switch(2, "reject")
    assert not view.save_as(tmp_path / "missing" / "a.md")
    assert "folder does not exist" in view.findChild(QMessageBox).text()
    assert view.modified


def test_headings_stand_above_their_paragraphs_and_move_no_mark(view):
    headings = ((1, "Weather"), (2, "Trade"), (2, "<b>Shops</b>"))
    view.set_summary(Summary(None, (*PARAGRAPHS, "More."), DECISIONS, headings=headings))
    shown = view.source.toPlainText().split("\n\n")
    assert shown[:6] == [
        "😀 News",
        "Weather",
        PARAGRAPHS[1],
        "Trade",
        "<b>Shops</b>",
        PARAGRAPHS[2],
    ]
    assert view.source.document().find("Weather").charFormat().font().bold()
    marked = [mark.cursor.selectedText() for mark in view.source.extraSelections()]
    assert marked == [decision.sentence.text for decision in DECISIONS]


def test_a_search_steps_through_the_document_and_finds_a_sentence_to_add(view, qtbot):
    qtbot.keyClicks(view.finder, "ra")
    found = [view.source.textCursor().selectedText()]
    for modifier in (*[Qt.KeyboardModifier.NoModifier] * 3, Qt.KeyboardModifier.ShiftModifier):
        qtbot.keyClick(view.finder, Qt.Key.Key_Return, modifier)
        found.append(view.source.textCursor().selectedText())
    assert found == ["Ra", "ra", "Ra", "Ra", "Ra"]
    qtbot.keyClick(view.source, Qt.Key.Key_A)
    assert view.summary.sentences[-1] == "Rates rose."
    qtbot.keyClicks(view.finder, "zz")
    assert view.finder.property("role") == "error"
