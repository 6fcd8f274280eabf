"""A synopsis, its narration and music, on the sample."""

import wave

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from storycut.engine.project import load_project
from storycut.engine.sources import SAMPLE
from storycut.gui.reel import PEAKS_PER_SECOND
from tests.engine.models.synopsis.stories import ANOTHER
from tests.engine.narration.test_narration import PLOT
from tests.engine.narration.test_writer import completion, events, server  # noqa: F401


@pytest.fixture
def page(window, user):
    window.open(SAMPLE.paths)
    user.wait()
    user.type(window.editor.length.amount, "1:00\r")
    user.press("Alt+3")
    return window.editor


def paste(page, user, text):
    QApplication.clipboard().setText(text)
    user.menu("Synopsis", "Paste or Edit the Synopsis")
    user.press("Ctrl+A", "Ctrl+V")
    user.click(page.synopsis.use)
    user.wait()


def states(page):
    view = page.synopsis.view
    return [view.outcome(row)[0] for row in range(len(view.rows))]


def test_each_sentence_names_its_clips_and_can_be_repointed(page, user):
    paste(page, user, PLOT)
    view = page.synopsis.view
    assert view.isVisible() and len(view.rows) == 6
    for number, clip in enumerate(user.recap.clips, 1):
        assert clip.sentence is None or str(number) in states(page)[clip.sentence]
    others = [clip for clip in user.recap.clips if clip.sentence != 1 and clip.start > 25]
    user.click_row(view, 1)
    user.find("stopped once")
    user.press("Ctrl+Shift+L")
    [pointed] = [clip for clip in user.recap.clips if clip.sentence == 1]
    assert pointed.text == "It stopped once, in June." and states(page)[1].endswith("set by hand")
    assert set(others) <= set(user.recap.clips)
    user.menu("Synopsis", "Remove the Synopsis")
    assert page.synopsis.text.isVisible()
    user.menu("Edit", "Undo Remove Synopsis")
    assert view.isVisible() and pointed in user.recap.clips


def test_a_refused_synopsis_can_be_used_anyway(page, user):
    paste(page, user, " ".join(ANOTHER))
    assert "another story" in page.synopsis.message.text()
    user.click(page.synopsis.insist)
    user.wait()
    assert len(page.synopsis.view.rows) == len(ANOTHER)


def test_a_file_is_opened_and_a_bad_one_is_named(page, user, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "plot.txt").write_text(PLOT, "utf-16")
    user.will_reply(tmp_path / "empty.txt")
    user.menu("Synopsis", "Open a Synopsis")
    user.wait()
    assert "empty.txt" in page.synopsis.message.text()
    user.open(tmp_path / "plot.txt", "Use as Synopsis")
    assert page.synopsis.view.rows[0].text.startswith("The lighthouse goes dark")


def test_a_writer_s_events_are_edited_before_they_are_used(page, user, server):  # noqa: F811
    told = events(("The light fails.", [9]), ("Nobody drowns.", [11, 12]))
    server.answer = lambda request: completion(told)
    user.menu("Synopsis", "Ask a Writer")
    dialog = QApplication.activeModalWidget()
    user.type(dialog.address, server.url.replace("//", "//me:secret@") + "\r")
    assert "not in its address" in dialog.message.text() and not server.requests
    user.type(dialog.address, server.url + "\r")
    user.wait()
    assert page.synopsis.text.toPlainText() == "The light fails.\n\nNobody drowns."
    assert user.shown.analysis.synopsis is None
    paste(page, user, "The old light fails.\n\nNobody drowns.")
    first, second = user.shown.analysis.synopsis.sentences
    assert first.text == "The old light fails."
    assert first.passages[0].start == user.shown.alignment.cues[8].start
    assert second.passages[0].start == user.shown.alignment.cues[10].start


def test_narration_is_edited_heard_in_the_preview_and_saved(page, user, tmp_path):
    pytest.importorskip("piper")
    paste(page, user, PLOT)
    user.click(page.synopsis.narrate)
    user.wait()
    index = next(n for n, clip in enumerate(user.recap.clips) if clip.narration)
    user.press("Alt+1")
    user.click_row(page.clips.view, index)
    user.press("Alt+4")
    user.type(page.sound.words, "It is a dark night.")
    page.sound.narration_volume.slider.setValue(50)
    assert user.recap.clips[index].narration == "It is a dark night."
    reel, preview = user.wait_for_reel(), page.controller.preview
    part = reel.part_of(index)
    spoken = slice(round(part.position * PEAKS_PER_SECOND), round(part.end * PEAKS_PER_SECOND))
    page.sound.narration_volume.slider.setValue(10)
    assert sum(user.wait_for_reel().peaks[spoken]) < 0.9 * sum(reel.peaks[spoken])
    top, bottom = page.timeline.tracks.narration
    assert bottom > top

    user.press("Alt+1", "Return")
    user.wait_for(preview.sound.media.isPlaying)
    assert preview.sound.media.position() >= 1000 * part.position - 1
    user.press("Space")
    assert not preview.sound.media.isPlaying()
    user.choose(page.sound.voice, "John")
    assert user.recap.options.voice == "en_US-john-medium"
    user.press("Ctrl+Z")  # before that voice is fetched

    user.will_reply(tmp_path / "told")
    user.menu("File", "Save")
    user.wait()
    assert load_project(tmp_path / "told.storycut") == user.recap
    user.press("Alt+4")
    user.tick(page.sound.narrate)
    user.wait()
    assert not any(clip.narration for clip in user.recap.clips)


def test_music_is_checked_and_plays_under_the_preview(page, user, tmp_path):
    with wave.open(str(tmp_path / "bed.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(16_000) / 3)).astype(np.int16).tobytes())
    (tmp_path / "broken.mp3").write_text("no sound here")
    user.press("Alt+4")
    for name in ("broken.mp3", "bed.wav"):
        user.will_reply(tmp_path / name)
        user.click(page.sound.choose)
        user.wait()
    assert "broken.mp3" in user.messages and user.recap.options.music == tmp_path / "bed.wav"
    with_music = user.wait_for_reel().peaks
    user.click(page.sound.remove)
    assert user.recap.options.music is None
    pauses = [with_music.count(0), user.wait_for_reel().peaks.count(0)]
    assert pauses[0] < pauses[1] / 2
