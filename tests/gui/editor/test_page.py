"""The editor as a whole. The project has six ten-second scenes; the last two are chosen."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QPushButton, QWidget

from storycut.engine.episode import Edits
from storycut.engine.timing import Extra
from storycut.gui.tasks import Playable
from tests.videos import make_video


def test_a_tick_moves_only_its_scene_and_pins_survive_a_change_of_length(page, user):
    user.click_scene(0, on_tick=True)
    assert user.recap.scenes() == (0, 4, 5)
    user.click_scene(5, on_tick=True)
    assert user.recap.scenes() == (0, 4)
    user.type(page.length.amount, "1\r")
    user.press("Escape", "F")
    assert user.recap.scenes() == (0,)
    user.click(page.length.unit.buttons["ratio"])
    user.type(page.length.amount, "50\r")
    assert user.recap.scenes() == (0, 3, 4)
    user.click(page.length.unit.buttons["duration"])
    user.type(page.length.amount, "0:20\r")
    assert user.recap.seconds <= 20 and 0 in user.recap.scenes()
    user.press("Escape", *["Ctrl+Z"] * 8)
    assert (page.length.amount.text(), page.length.unit.value) == ("2", "scenes")
    assert user.recap.scenes() == (4, 5) and not user.document.modified
    user.press("Ctrl+Shift+Z")
    assert user.recap.scenes() == (0, 4, 5)


def test_a_pinned_scene_whose_clip_was_deleted_can_be_ticked_back(page, user):
    user.press("P", "Delete")
    assert user.recap.scenes() == (5,)
    user.click_scene(4, on_tick=True)
    assert user.spans == [(40, 50), (50, 60)]


def test_spoiler_limits(page, user):
    user.choose(page.spoilers, "Major Setback")
    assert user.recap.scenes() == (1, 2)
    user.click(page.strip, user.on_strip(19, "ruler"))
    user.choose(page.spoilers, "the playhead")
    assert page.spoilers.currentText() == "0:19"
    assert user.spans[-1][1] == pytest.approx(19, abs=0.1)


def test_a_typed_limit_moves_both_ways_and_a_mistyped_one_stays(page, user):
    for typed, until, scenes in (("0:20", 20, 2), ("soon", 20, 2), ("0.5", 30, 3), ("0", 0, 0)):
        user.type(page.spoilers.lineEdit(), f"{typed}\r")
        assert user.recap.request.until_time == until and len(page.scenes.view.rows) == scenes
        assert page.spoilers.currentText() == f"0:{until:02}"
        page.grab()
    user.choose(page.spoilers, "the end")
    assert len(page.scenes.view.rows) == 6


def test_a_scene_is_placed_by_hand(page, user):
    user.click(page.strip, user.on_strip(22, "ruler"))
    user.wait()
    user.press("I", "Shift+Right")
    user.wait()
    user.press("O")
    assert user.spans[0] == pytest.approx((22, 23.04), abs=0.1)
    page.controller.select_scene(0, seek=False)
    user.menu("Scene", "Place at the Selected Clip")
    assert "set by hand" in page.scenes.view.model().index(0).data()
    assert len(user.spans) == 3
    user.press("R")
    assert user.shown.edits == Edits()


def test_an_extra_is_shown_and_can_be_overruled(page, user):
    user.show_with(extras=(Extra("credits", 0.0, 9.0),))
    assert page.strip.explain(QPointF(user.on_strip(4)))[0] == "Credits, left out."
    QTest.mouseDClick(page.strip, Qt.MouseButton.LeftButton, pos=user.on_strip(4))
    assert user.shown.edits.kept_extras == ((0.0, 9.0),) and user.spans == [(40, 50), (50, 60)]
    user.find("credits")
    user.press("Return")
    assert user.shown.edits.kept_extras == ()
    user.menu("Scene", "Count This Stretch as Story")
    assert user.shown.edits.kept_extras == ((0.0, 9.0),)


def test_any_stretch_can_be_marked_as_not_the_story(page, user):
    for seconds, key in ((44, "I"), (46, "Shift+X")):
        page.controller.go_to(seconds)
        user.wait()
        user.press(key)
    user.wait()
    assert page.strip.explain(QPointF(user.on_strip(45)))[0] == "Not the story, left out."
    assert user.shown.seconds_played((44, 46)) == 0 < user.shown.seconds_played((40, 44))
    QTest.mouseDClick(page.strip, Qt.MouseButton.LeftButton, pos=user.on_strip(45))
    assert user.shown.edits.not_story == () and user.shown.seconds_played((44, 46)) == 2


def test_j_k_l_and_space(page, user):
    player, speeds = page.controller.player, []
    page.length.setFocus()  # a number box must not swallow them
    for key in ("Space", "L", "L", "K", "J", "J", "Space"):
        user.press(key)
        speeds.append(player.speed)
    assert speeds == [1, 2, 4, 0, -1, -2, 0]
    start = player.position
    user.press("J")
    user.wait_for(lambda: player.position < start - 0.2)


def test_the_preview_moves_the_selection_and_the_script(page, user):
    user.click_scene(0, on_tick=True)
    user.click(page.preview)
    assert page.controller.player.frame_span[0] == 0 and page.preview.isChecked()
    user.click(page.strip, user.on_strip(9.8, "ruler"))
    user.wait_for(lambda: page.controller.clip == 1)
    assert page.script.view.rows[page.script.view.current].scene == 4
    user.click(page.strip, user.on_strip(30, "ruler"))
    assert not page.preview.isChecked()


def test_turning_points_move_by_drag_or_key_and_stay_in_order(page, user):
    user.drag(page.strip, user.on_strip(45, "flags"), user.on_strip(55, "flags"))
    assert user.shown.analysis.story.turning_points == (0, 1, 2, 3, 5)
    user.click_scene(1)
    user.press("Ctrl+4")
    assert user.shown.analysis.story.turning_points == (0, 1, 1, 1, 5)


def test_hovering_explains(page, user):
    def at(*place):
        return " ".join(page.strip.explain(QPointF(user.on_strip(*place))))

    assert at(25, "flags").startswith("Point of No Return: ")
    assert "Point of No Return: 100% likely" in at(25, "curves")
    assert "Score 0.86 · 0:10 · 90% match · in the recap" in at(55, "scores")
    assert at(40).startswith("Start of clip 1")


def test_the_scene_list_is_filtered(page, user):
    user.choose(page.scenes.filter, "In recap")
    assert page.scenes.view.rows == [4, 5]
    user.choose(page.scenes.filter, "Doubtful")
    assert page.scenes.view.rows == []


def test_rows_get_stills(page, user):
    def still():
        return page.controller.stills.within(user.document.sources.video, 40, 50)

    user.wait_for(still)
    assert still().height() == 112


def test_no_label_is_cut_off_on_a_small_screen(page, user, window, qtbot):
    window.resize(1024, 600)  # which leaves room for a title bar
    for pane in range(page.tabs.count()):
        page.tabs.setCurrentIndex(pane)
        qtbot.wait(1)
        assert (window.width(), window.height()) == (1024, 600)
        for widget in (*page.findChildren(QLabel), *page.findChildren(QPushButton)):
            if widget.isVisible() and not widget.property("wordWrap"):
                assert widget.width() >= widget.sizeHint().width(), widget.text()
    window.resize(1366, 728)


def test_it_is_all_named_and_reachable(page, window):
    for widget in window.findChildren(QWidget):
        takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if widget.isVisible() and (takes_focus or isinstance(widget, QAbstractButton)):
            spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
            assert spoken or widget.accessibleName(), widget
    in_menus = {a for menu in window.findChildren(QMenu) for a in menu.actions()}
    keys = [key.toString() for action in in_menus for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert {a for a in vars(page.commands).values() if isinstance(a, QAction)} <= in_menus
    for text in QApplication.allWidgets():
        if isinstance(text, QLabel) and text.window() is window and text.pixmap().isNull():
            assert text.textFormat() == Qt.TextFormat.PlainText


@pytest.mark.parametrize(
    "kind", [{"pix_fmt": "yuv420p10le"}, {"codec": "libsvtav1"}], ids=["10-bit", "AV1"]
)
def test_a_picture_that_qt_cannot_show_is_shown_anyway(page, user, tmp_path, kind):
    video = make_video(tmp_path / "rare.mkv", 2, **kind)
    user.window.session.videos_found.emit({"": Playable(video, 0.04)})
    page.controller.player.seek(0.5)

    def shows_frame_12():
        image = page.viewer.picture.grab().toImage()
        x, y = image.width() * 3 // 16, image.height() // 2 - image.width() // 5
        return image.pixelColor(x, y).lightness() > 200

    user.wait_for(shows_frame_12)
    user.press("Space")
    user.wait_for(lambda: page.controller.player.position > 0.7)
