"""File > Catch Me Up, on a show whose episodes are parts of the sample."""

import shutil

import pytest
from PySide6.QtCore import QPoint

from storycut import summarize_series
from storycut.engine.project import load_project
from storycut.engine.sources import SAMPLE
from storycut.media.cue import Cue
from storycut.media.probe import probe
from storycut.media.subtitles import read_subtitles
from storycut.media.subtitles.writing import format_subtitles
from tests.engine.library.nfos import write_nfo
from tests.engine.series.shows import lines_of, talking_video
from tests.videos import ffmpeg

EPISODE_SECONDS = 54


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder, cues = tmp_path_factory.mktemp("library"), read_subtitles(SAMPLE.subtitles)
    for number in (1, 2, 3):
        start, path = (
            (number - 1) * EPISODE_SECONDS,
            folder / f"Light S01E0{number} - Crowe Hangs.mp4",
        )
        small = ("-vf", "scale=64:36", "-preset", "ultrafast", "-an")
        ffmpeg("-ss", start, "-t", EPISODE_SECONDS, "-i", SAMPLE.video, *small, path)
        own = (cue for cue in cues if start <= cue.start and cue.end <= start + EPISODE_SECONDS)
        moved = [Cue(cue.start - start, cue.end - start, cue.text) for cue in own]
        path.with_suffix(".srt").write_text(format_subtitles(moved, ".srt"), "utf-8")
    shutil.copy(SAMPLE.subtitles, folder / "Other Show S01E01.srt")
    return folder


def test_a_series_is_opened_edited_previewed_saved_and_exported(window, user, library, tmp_path):
    dialog = user.catch_up_on(library)
    assert dialog.chosen_show.name == "Light" and dialog.go.isEnabled()
    user.choose(dialog.shows, "Other")
    assert len(dialog.episodes.rows) == 1
    user.choose(dialog.shows, "Light")
    assert dialog.episodes.model().index(2).data() == "S01E03. Season 1, episode 3"
    user.click_row(dialog.episodes, 1)
    user.click(dialog.kind.buttons["before"])
    user.click(dialog.go)
    user.wait()
    page, player = window.editor, window.editor.controller.player
    assert user.recap.request.before == "S01E03" and page.episodes.view.rows == ["S01E01", "S01E02"]

    user.type(page.length.amount, "0:30\r")
    user.wait()
    user.press("Escape")
    for episode, words in (("S01E01", "stopped once"), ("S01E02", "jammed")):
        user.press("Ctrl+F")
        user.type(page.script.search, f"{words}\r")  # the search goes on into other episodes
        assert player.episode == episode and page.script.tally.text() == "1 of 1"
        user.press("Escape", "Delete", "Return")

    seen = set()
    player.frame_changed.connect(lambda: player.frame and seen.add(player.video.name[:12]))
    user.click(page.preview)
    user.press("L", "L")
    user.wait_for(lambda: page.controller.preview.speed == 0)
    assert seen == {"Light S01E01", "Light S01E02"}
    assert user.export(tmp_path / "previously.mp4").startswith("Saved")
    assert probe(tmp_path / "previously.mp4").duration == pytest.approx(user.recap.seconds, abs=0.3)

    locked = [clip for clip in user.recap.clips if clip.locked]
    user.press("Alt+5")
    user.click(page.episodes.watched)
    dialog = user.asked_how_far()
    assert dialog.episodes.current == 1
    user.click_row(dialog.episodes, 2)
    user.click(dialog.kind.buttons["through"])
    user.click(dialog.go)
    user.wait()
    assert len(player.videos) == 3 and locked and set(locked) <= set(user.recap.clips)

    user.type(page.episodes.follow.lineEdit(), "Crowe\r")
    user.wait()
    assert user.recap.request.follow == "Crowe"
    assert any("Crowe" in clip.text for clip in user.recap.clips)
    user.will_reply(tmp_path / "so far")
    user.menu("File", "Save")
    user.wait()
    assert load_project(tmp_path / "so far.storycut") == user.recap

    user.click_row(page.episodes.view, 2)
    user.press("Ctrl+Z", "Ctrl+Z")
    user.wait()
    assert page.episodes.view.rows == ["S01E01", "S01E02"] and player.episode == "S01E01"


def test_the_batch_puts_a_previously_on_beside_each_episode(window, user, library, tmp_path):
    for path in library.glob("Light S01E0[12]*"):
        shutil.copy(path, tmp_path)
    window.open([tmp_path])
    dialog = window.commands.batch
    user.wait_for(lambda: dialog.job is None)
    user.click(dialog.settings.previously)
    user.type(dialog.settings.length.amount, "0:10\t")
    user.click(dialog.start)
    user.wait_for(lambda: dialog.job is None)
    assert dialog.message.text() == "1 done, 1 skipped"
    [made] = tmp_path.glob("*S01E02*Previously on*.mp4")
    assert probe(made).duration <= 10.05
    dialog.settings.server.setCurrentText("Kodi")
    assert dialog.settings.value["server"] == "kodi"
    user.click(dialog.cancel)


def test_a_folder_with_no_episodes_is_explained(user, tmp_path):
    dialog = user.catch_up_on(tmp_path)
    assert f"{tmp_path.name}: holds no episodes" in dialog.about.text() and user.document is None
    dialog.reject()


def test_a_narrated_series_shows_its_narration(window, user, tmp_path):
    for number in (1, 2):
        video = talking_video(tmp_path / f"Weir S01E0{number}.mp4", number)
        write_nfo(video, plot=lines_of(number, 10)[4].text.replace("We", "Ada"))
    recap = summarize_series(tmp_path, narrate=True, duration=25)
    recap.save(tmp_path / "Weir.storycut")
    user.open(tmp_path / "Weir.storycut")
    sound = window.editor.sound
    window.editor.show_pane(sound)
    assert sound.narrate.isVisible() and sound.narrate.isChecked()
    for expected in (set(), {"S01E01", "S01E02"}):
        user.click(sound.narrate, QPoint(8, sound.narrate.height() // 2))
        user.wait()
        assert {clip.episode for clip in user.recap.clips if clip.narration} == expected
