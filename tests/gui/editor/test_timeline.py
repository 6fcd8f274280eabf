"""The recap's timeline, its titles and its sound. The recap plays 0:40 to 0:50 and 0:50 to 1:00."""

import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from storycut.engine.sources import SAMPLE
from tests.gui.user import LEFT, frame_number


@pytest.fixture
def page(page, user):
    """With a third clip, from 0:00 to 0:10, ahead of the others."""
    user.click_scene(0, on_tick=True)
    user.wait_for_reel()
    return page


def test_one_playhead_runs_through_cards_and_clips(page, user):
    controller, preview = page.controller, page.controller.preview
    user.press("Alt+6")
    user.tick(page.titles.title.wanted)
    assert user.recap.options.title_card == "Harbour" and controller.is_on_card
    user.wait_for_reel()
    user.click(page.timeline, user.on_timeline(17.5, "ruler"))
    user.wait()
    assert controller.clip == 1 and controller.player.position == pytest.approx(45, abs=0.1)
    user.type(page.timeline.time, "12.36\r")
    frames = []
    for key in ("Right", "Right", "Right", "Left", "Left"):
        page.timeline.setFocus()
        user.press(key)
        user.wait()
        frames.append(frame_number(controller.player))
    assert frames == [248, 249, 1000, 249, 248]
    user.press("Home")
    assert controller.is_on_card and not page.viewer.time.isEnabled()
    user.press("L", "L", "L")
    user.wait_for(lambda: controller.clip == 1)
    user.press("K", "J", "J", "J", "J")
    user.wait_for(lambda: preview.speed == 0)
    assert preview.position == 0
    user.press("Escape")
    assert controller.transport is controller.player


def test_clips_are_trimmed_moved_and_deleted_on_it(page, user):
    timeline = page.timeline
    user.drag(timeline, user.on_timeline(10, shift=2), user.on_timeline(14.75, shift=2))
    assert user.spans[1] == pytest.approx((44.75, 50), abs=0.3) and page.controller.preview.active
    user.drag(timeline, user.on_timeline(10, shift=-2), user.on_timeline(12, shift=-2))
    assert user.spans[0] == pytest.approx((0, 12), abs=0.1)
    before = user.spans
    user.drag(timeline, user.on_timeline(22), user.on_timeline(1))
    assert user.spans == [before[2], before[0], before[1]]
    user.click(timeline, user.on_timeline(15))
    user.press("Delete")
    assert user.spans == [before[2], before[1]]
    assert user.wait_for_reel().seconds == pytest.approx(user.recap.seconds, abs=0.05)


def test_a_clip_s_sound_is_dragged_and_typed(page, user):
    timeline, fields = page.timeline, page.sound.clip
    plain, middle = page.controller.renderer.reel, user.on_timeline(15, "sound")
    user.click(timeline, user.on_timeline(3, "ruler"))
    user.drag(timeline, middle, middle + QPoint(0, 24))
    assert user.recap.clips[1].gain == fields.gain.value() == -6
    assert page.controller.renderer.reel is plain  # it stands in until the new mix has come
    assert max(user.wait_for_reel().peaks[550:950]) < 0.7 * max(plain.peaks[550:950])
    assert page.controller.clip == 1  # although the playhead is in another
    QTest.mouseDClick(timeline, LEFT, pos=middle)
    assert user.recap.clips[1].gain == 0

    def splits():
        return user.recap.clips[0].sound_trail, user.recap.clips[1].sound_lead

    for start, end, wanted in ((10, 8, (0, 2)), (8, 11, (1, 0)), (11, 10, (0, 0))):
        user.drag(timeline, user.on_timeline(start, "sound"), user.on_timeline(end, "sound"))
        assert splits() == pytest.approx(wanted, abs=0.06)
    user.click(timeline, user.on_timeline(15))
    user.press("Alt+4")
    user.type(fields.lead, "20\r")
    assert splits()[1] == fields.lead.value() == 4.5  # all that its neighbour can spare
    assert not page.sound.level.isChecked()  # whole scenes keep their levels
    user.tick(page.sound.level)
    assert user.recap.is_levelled


def test_times_are_typed_wherever_they_are_shown(page, user):
    tools, player = page.tools, page.controller.player
    user.type(page.viewer.time, "42.4\r")
    user.wait()
    assert frame_number(player) == 1060 and page.viewer.time.text() == "0:42.40"
    user.type(tools.edges[0], "0:41.5\r")
    user.type(tools.edges[1], "-2\r")
    assert user.spans[1] == (41.5, 48)
    user.type(tools.length, "3\r")
    assert user.spans[1] == (41.5, 44.5) and not tools.length.hasFocus()
    for text, said in (("soon\r", "is not a time"), ("0:50\r", "must end after it starts")):
        user.type(tools.edges[0], text)
        assert said in user.status and tools.edges[0].text() == "0:41.50"
    user.type(tools.edges[0], "43")
    QTest.keyClick(tools.edges[0], Qt.Key.Key_Escape)
    assert user.spans[1] == (41.5, 44.5)


def test_titles_move_no_clip_until_a_refit(page, user):
    user.press("Ctrl+Z")
    user.click(page.length.unit.buttons["duration"])
    user.type(page.length.amount, "0:15\r")
    user.wait()
    approved, titles = user.recap.clips, page.titles
    page.show_pane(titles)
    user.type(titles.title.lines[0], "<b>Harbour</b> ")
    user.type(titles.title.lines[1], "so far")
    user.tick(titles.ending.wanted)
    user.type(page.timeline.time, "4\r")
    frame = page.controller.player.frame_span[0]
    user.click(titles.use_frame)
    user.type(titles.still, "5:00\r")
    assert "must be before 1:00" in user.status
    first, *_, last = user.wait_for_reel().parts
    assert (first.card.title, first.card.subtitle) == ("<b>Harbour</b>", "so far")
    assert first.card.still.times == (frame,) and last.card.title == "The End"
    assert user.recap.clips == approved and "over its length" in titles.message.text()
    user.click(titles.refit)
    assert user.wait_for_reel().seconds <= 15


def test_a_title_that_cannot_be_drawn_is_explained(page, user):
    page.controller.set_options("Edit the Title", title_card="\U0010ff00")
    user.wait_for(lambda: page.controller.renderer.problem)
    assert "font" in page.titles.message.text()


def test_a_preview_survives_any_edit_under_it(window, page, user):
    controller, preview, dice = page.controller, page.controller.preview, random.Random(3)
    edits = [
        lambda: controller.delete([len(controller.clips) - 1]),
        lambda: controller.move(0, len(controller.clips) - 1),
        lambda: controller.set_limit(dice.choice([None, 5.0, 45.0])),
        lambda: controller.set_options("Title", title_card=dice.choice([None, "Harbour"])),
        lambda: controller.set_options("End", end_card=dice.choice([None, "The End"])),
        controller.split,
        window.session.undo,
        window.session.undo,
    ]
    for _ in range(80):
        preview.seek(dice.uniform(0, 35))
        preview.play(dice.choice([0, 1, -1]))
        dice.choice(edits)()
        window.grab()
        assert [p.clip for p in preview.reel.parts if not p.card] == [*range(len(controller.clips))]
        assert controller.player.position <= controller.shown.playable_until
        if part := preview.part:
            assert part.position <= preview.position < part.end


def test_the_full_screen_ends_with_the_recap(window, page, user):
    user.press("F11")
    assert page.theatre.isVisible() and page.controller.preview.speed == 1
    user.click(page.theatre.scrubber)
    assert page.controller.preview.position == pytest.approx(15, abs=0.3)
    window.session.show(None)
    assert not page.theatre.isVisible()


def test_the_page_has_only_the_parts_that_fit_and_apply(window, page, user, tmp_path):
    assert page.timeline.isVisible() and page.strip.isVisible() and not page.switch.isVisible()
    size = window.size()
    window.resize(1024, 640)
    user.wait_for(page.switch.isVisible)
    user.press("Ctrl+T")
    assert page.strip.isVisible() and not page.timeline.isVisible() and window.width() == 1024
    window.resize(size)
    (script := tmp_path / "alone.fountain").write_bytes(SAMPLE.script.read_bytes())
    user.open(script, "Don’t Save")
    assert page.strip.isVisible() and page.add_video.isVisible()
    assert not (page.viewer.isVisible() or page.timeline.isVisible() or page.tools.isVisible())


def test_an_edit_just_after_a_new_limit_keeps_the_edges_on_their_shots(window, user):
    window.open(SAMPLE.paths)
    user.wait()
    page = window.editor
    page.controller.set_limit(150.0)
    rough = user.spans
    user.wait()
    settled = user.spans
    user.press("Ctrl+Z")
    page.controller.set_limit(150.0)
    page.controller.delete([0])
    user.wait()
    assert user.spans == settled[1:] != rough[1:]
