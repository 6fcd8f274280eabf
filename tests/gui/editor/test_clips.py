"""Editing by lines and by clips. Scene n runs from 10n s, with lines at +1 to +4 and +5 to +8."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from storycut.engine.timing import Action
from tests.gui.user import frame_number
from tests.videos import frame_numbers


def ticked(page):
    view = page.script.view
    return [row.text for row in view.rows if view.played(row) == 1]


def test_lines_go_in_and_out_by_key_or_tick_and_nothing_else_moves(page, user):
    assert ticked(page)[::2] == ["Who has key 4?", "Who has key 5?"] and len(ticked(page)) == 4
    user.find("key 1")
    user.press("Shift+Down", "Return")
    assert user.spans == [(10.75, 18.35), (40, 50), (50, 60)]
    assert page.controller.clip == 0 and page.clips.total.text() == "0:28 · 3 clips"
    user.find("key 4")
    user.press("Delete")
    assert user.spans == [(10.75, 18.35), (44.35, 50), (50, 60)]
    user.click_row(page.script.view, 7, on_tick=True)
    assert ticked(page)[:2] == ["Who has key 1?", "Ask boat <b>4</b>."]
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.spans == [(40, 50), (50, 60)] and not user.document.modified


def test_a_wordless_stretch_goes_in_with_its_own_edges(page, user):
    user.show_with(action=(Action(8.2, 10.6, 0.5),))
    user.find("no words")
    user.press("Return")
    assert user.spans[0] == (8.2, 10.6)
    user.press("Return")
    assert user.spans == [(40, 50), (50, 60)]


def test_search_jumps_to_a_match_and_steps_through_them(page, user):
    script, player = page.script, page.controller.player
    user.press("Ctrl+F")
    user.type(script.search, "o")
    assert script.matches == [] and not script.tally.isVisible()
    user.type(script.search, "o'neil")
    assert script.tally.text() == "5 of 6" and player.position == pytest.approx(45, abs=0.05)
    user.press("Return", "Return")
    assert script.tally.text() == "1 of 6" and player.position == pytest.approx(5, abs=0.05)
    assert script.view.viewport().rect().contains(script.view.row_box(script.view.current))
    QTest.keyClick(script.search, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert script.tally.text() == "6 of 6"
    assert not user.document.modified  # its letters were not taken as commands


def test_the_spoken_line_is_marked_only_while_it_is_spoken(page, user):
    view = page.script.view
    user.click(page.strip, user.on_strip(46, "ruler"))
    assert view.rows[view.spoken].text == "Ask boat <b>4</b>."
    user.drag(page.strip, user.on_strip(50, shift=-2), user.on_strip(49))
    assert user.spans[0][1] == pytest.approx(49, abs=0.1) and view.spoken is None
    user.click_row(view, 10)
    assert page.controller.player.position == pytest.approx(21, abs=0.05)


def test_the_export_has_exactly_the_frames_that_were_marked(page, user, tmp_path):
    player = page.controller.player
    user.press("Shift+Down", "Delete", "O")
    assert user.spans == [] and user.status.startswith("Press I")
    user.press("Home", "Shift+Right", "Right", "Right", "Left")
    user.wait()
    assert frame_number(player) == 26
    user.press("I", "Shift+Right")
    user.wait()
    user.press("O", "Alt+Right", "Alt+Shift+Left", "Alt+Shift+Left")
    user.wait()
    assert frame_number(player) == 49
    user.export(tmp_path / "marked.mp4")
    assert frame_numbers(tmp_path / "marked.mp4") == list(range(27, 50))


def test_clips_are_split_trimmed_dragged_and_deleted(page, user):
    view = page.clips.view
    user.press("Shift+Right", "Shift+Right", "Shift+Right")
    user.wait()
    user.press("S", "Shift+Right")
    user.wait()
    user.press("Q")
    assert user.spans == [(40, 43), (44, 50), (50, 60)]
    user.drag(view.viewport(), view.row_box(2).center(), view.row_box(0).topLeft() + QPoint(99, 3))
    assert user.spans == [(50, 60), (40, 43), (44, 50)] and view.current == 0
    user.press("Alt+Down", "Down", "Delete")
    assert user.spans == [(40, 43), (50, 60)]


def test_a_dragged_edge_snaps_to_a_line_or_else_to_a_frame(page, user):
    user.drag(page.strip, user.on_strip(40, shift=2), user.on_strip(45, shift=5))
    assert user.spans == [(45, 50), (50, 60)]
    user.drag(page.strip, user.on_strip(50, shift=-2), user.on_strip(46.5))
    end = user.recap.clips[0].end
    assert end == pytest.approx(46.5, abs=0.1) and end * 25 == pytest.approx(round(end * 25))
    assert len(user.document.undo_steps) == 2


def test_a_refit_waits_to_be_asked_keeps_what_is_locked_and_says_what_changed(page, user):
    user.click(page.length.unit.buttons["duration"])
    user.type(page.length.amount, "0:30\r")
    user.wait()
    user.press("Escape", "Shift+L")
    locked, before = page.controller.selected, user.spans
    user.type(page.length.amount, "0:15\r")
    user.wait()
    assert user.spans == before and "until you refit" in user.status
    assert page.clips.total.text().endswith("over")
    place = page.mapTo(user.window, page.rect().topLeft()), page.size()
    user.press("Escape", "F")
    user.wait()
    assert (page.mapTo(user.window, page.rect().topLeft()), page.size()) == place
    assert locked in user.recap.clips and user.recap.seconds <= 15
    assert user.messages.startswith("Refitted. ") and "Took out" in user.messages
    user.click(user.window.banners.shown["refit"].buttons["Undo"])
    assert user.spans == before and user.messages == ""


def test_a_long_film_s_clips_are_chosen_without_holding_up_the_window(page, user, monkeypatch):
    monkeypatch.setattr("storycut.gui.session._MANY_LINES", 5)
    before = user.spans
    for scenes in (3, 4, 5):
        page.length.amount.setValue(scenes)
    assert user.spans == before
    user.wait()
    assert len(user.spans) == page.length.amount.value() == 5
    user.press("Ctrl+Z")
    assert user.spans == before


def test_another_passage_is_looked_at_before_it_is_taken(page, user):
    others = page.clips.others
    user.press("T")
    user.wait_for(others.isVisible)
    offered = others.view.rows[0]
    assert page.controller.player.position == pytest.approx(offered.start, abs=0.05)
    user.press("Escape")
    assert not others.isVisible() and not user.document.modified
    user.press("T")
    user.wait_for(others.isVisible)
    user.press("Return")
    assert [(c.start, c.end) for c in user.recap.clips] == [(offered.start, offered.end), (50, 60)]
    assert page.clips.view.hasFocus()


def test_a_clip_cannot_be_dragged_past_the_spoiler_limit(page, user):
    user.type(page.spoilers.lineEdit(), "0:29\r")
    user.wait()
    user.click_row(page.clips.view, 1)
    user.drag(page.strip, user.on_strip(29, shift=-2), user.on_strip(29, shift=8))
    user.press("Alt+Shift+Right")
    assert user.spans[-1] == (20, 29)
