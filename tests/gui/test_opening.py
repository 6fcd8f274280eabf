"""From Open to an exported file, with the real models."""

import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from storycut.engine.sources import SAMPLE, Sources
from storycut.media.probe import probe
from tests.videos import decoder_errors


@pytest.fixture
def episode(tmp_path):
    names = ("Show 1x02 (blue).fountain", "Show.S01E02.720p.mp4", "Show.S01E02.720p.srt")
    copies = zip(SAMPLE.paths, names, strict=True)
    return Sources(*(shutil.copy(source, tmp_path / name) for source, name in copies))


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(9, 99), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 99), *how))


def test_a_film_in_two_files_gets_one_recap_of_the_usual_length(user, tmp_path):
    for part in ("CD1", "CD2"):
        for source in (SAMPLE.video, SAMPLE.subtitles):
            shutil.copy(source, tmp_path / f"Light {part}{source.suffix}")
    user.open(tmp_path / "Light CD2.mp4")
    assert [episode.name for episode in user.recap.episodes] == ["Part 1", "Part 2"]
    assert user.recap.request.duration == 120
    assert user.export(tmp_path / "recap.mp4").startswith("Saved recap.mp4")
    assert probe(tmp_path / "recap.mp4").duration == pytest.approx(user.recap.seconds, abs=0.2)


def test_from_open_to_an_exported_video(window, user, episode, tmp_path):
    stages = []

    def note():
        shown = user.shown
        stages.append((bool(shown.screenplay), bool(shown.analysis), bool(shown.alignment)))

    window.session.changed.connect(note)
    user.click(window.start.length.buttons["scenes"])
    user.open(episode.script)
    window.session.changed.disconnect(note)
    assert user.document.sources == episode
    assert sorted(set(stages)) == [(True, False, False), (True, True, False), (True, True, True)]
    assert window.editor.scenes.view.model().rowCount() == 15
    assert window.editor.summary.text().startswith("6 of 15 scenes")
    recap = user.recap
    assert all(user.shown.placement(scene).snapped for scene in recap.scenes())

    assert user.export(tmp_path / "recap.mp4").startswith("Saved recap.mp4")
    assert probe(tmp_path / "recap.mp4").duration == pytest.approx(recap.seconds, abs=0.1)
    assert decoder_errors(tmp_path / "recap.mp4") == ""

    user.menu("File", "Close")
    user.click(window.start.recent[0])
    user.wait()
    assert user.recap == recap
    extra = next(scene for scene in range(1, 15) if not user.shown.placement(scene).snapped)
    user.click_scene(extra, on_tick=True)
    user.wait()
    assert user.shown.placement(extra).snapped and set(recap.clips) < set(user.recap.clips)
    user.will_reply("Don’t Save")
    user.menu("File", "Close")
    user.click(window.start.length.buttons["duration"])


def test_the_sample_opens_and_its_model_can_be_changed(window, user):
    window.settle_in()
    user.click(window.start.sample)
    user.wait()
    assert window.status.device.text().startswith("Device: ")
    assert user.recap.request.duration == 120 and not user.document.modified
    assert not window.files.suggest(".mp4").is_relative_to(SAMPLE.script.parent)
    scores = user.shown.analysis.story.scores
    user.choose(window.editor.scenes.model, "longest")
    user.wait()
    assert user.shown.analysis.story.scores != scores
    user.press("Ctrl+Z")
    assert user.shown.analysis.story.scores == scores
    assert window.editor.scenes.model.currentText() == "default"


def test_a_dropped_video_joins_the_open_script_and_keeps_its_pins(window, user, tmp_path):
    drop(window, shutil.copy(SAMPLE.script, tmp_path / "draft.fountain"))
    user.wait()
    assert user.shown.alignment is None
    assert not window.commands.export_video.isEnabled()
    user.click_scene(1)
    user.press("P")
    (tmp_path / "other").mkdir()
    shutil.copy(SAMPLE.subtitles, tmp_path / "other" / "film.srt")
    user.will_reply("Add to Episode")
    drop(window, shutil.copy(SAMPLE.video, tmp_path / "other" / "film.mp4"))
    user.wait()
    assert 1 in [clip.scene for clip in user.recap.clips]
    assert window.editor.controller.player.frame is not None


def test_a_video_with_no_script(window, user, episode):
    episode.script.unlink()
    user.open(episode.video)
    assert user.messages == "" and not window.status.notes.isVisible()
    assert window.editor.summary.text().endswith("no script")
    assert window.editor.scenes.view.model().rowCount() > 1
    assert user.recap.clips
    first_row = window.editor.scenes.view.model().index(0).data()
    assert "Scene 1" not in first_row and "match" not in first_row


def test_progress_shows_as_soon_as_a_file_is_opened(window, user, harbour):
    window.open([harbour])
    assert user.status == "Opening harbour.storycut…" and window.status.bar.isVisible()
    user.wait()


def test_a_new_draft_is_analysed_again_and_the_edits_follow_their_scenes(user, episode, tmp_path):
    user.open(episode.script)
    user.click_scene(1)
    user.press("P")
    pinned = user.shown.screenplay.scenes[1].name
    user.will_reply(tmp_path / "work")
    user.menu("File", "Save")
    user.menu("File", "Close")
    added = "EXT. MOOR - DAY\n\nSheep.\n\nEXT. LIGHTHOUSE"
    draft = episode.script.read_text("utf-8").replace("EXT. LIGHTHOUSE", added, 1)
    episode.script.write_text(draft, "utf-8")
    user.open(tmp_path / "work.storycut")
    assert "The script changed" in user.messages
    assert user.shown.edits.pinned == {2}
    assert user.shown.screenplay.scenes[2].name == pinned
    assert user.document.modified


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.fountain", b"", "empty"),
        ("&amp;noise.fountain", bytes(range(256)) * 40, "binary"),
        ("broken.mp4", b"not a video" * 99, "video"),
        ("other.storycut", b"hello", "not a Storycut project"),
    ],
    ids=["empty", "binary", "video", "project"],
)
def test_a_bad_file_is_named_and_the_open_work_stays(user, harbour, tmp_path, name, content, cause):
    user.open(harbour)
    user.press("X")
    before = user.document
    path = tmp_path / name
    path.write_bytes(content)
    user.open(path)
    assert path.name in user.messages and cause in user.messages.split(path.name)[1]
    assert user.document is before and before.modified


def test_the_wrong_script_is_refused_but_can_still_be_read(window, user, episode):
    lines = (
        f"INT. DECK {n} - DAY\n\nPILOT\nThrusters {n} green across orbit.\n\n" for n in range(9)
    )
    episode.script.write_text("".join(lines))
    episode.video.unlink()  # or it would be listened to, in case the subtitles are the wrong file
    drop(window, episode.script, episode.subtitles)
    user.wait()
    assert list(window.banners.shown["analysis"].buttons) == ["Try Again"]
    assert window.editor.scenes.view.model().rowCount() == 9
    assert not window.commands.export_video.isEnabled()


def test_no_network_is_explained_and_the_scenes_still_show(
    open_window, qtbot, empty_home, monkeypatch
):
    monkeypatch.setenv("HF_HUB_CACHE", str(empty_home / "models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    window = open_window()
    window.open([SAMPLE.script, SAMPLE.video])
    qtbot.waitUntil(lambda: "analysis" in window.banners.shown, timeout=60_000)
    assert "could not be downloaded" in window.banners.shown["analysis"].text.text()
    assert window.editor.scenes.view.model().rowCount() == 15
    assert window.close()


def test_the_analysis_can_be_stopped_and_taken_up_again(window, user, episode, qtbot):
    with qtbot.waitSignal(window.session.opened, timeout=60_000):
        window.session.opened.connect(window.status.stop.click, Qt.ConnectionType.QueuedConnection)
        window.open(episode.paths)
    user.wait()
    window.session.opened.disconnect(window.status.stop.click)
    assert not user.document.complete
    user.click(window.banners.shown["analysis"].buttons["Go On"])
    user.wait()
    assert user.document.complete


def test_a_document_is_summarized(window, user, tmp_path):
    places = ("harbour", "school", "bridge", "market", "library", "station")
    text = " ".join(
        f"The council voted on Monday to rebuild the old {p} next year." for p in places
    )
    (tmp_path / "minutes.txt").write_text(text)
    user.open(tmp_path / "minutes.txt")
    assert window.pages.currentWidget() is window.prose and user.messages == ""
    user.press("Ctrl+F")
    assert window.prose.view.finder.hasFocus()
    window.prose.view.length.setValue(1)
    user.wait_for(lambda: window.prose.view.summary.length.sentences == 1)
    assert len(window.prose.view.summary.sentences) == 1
