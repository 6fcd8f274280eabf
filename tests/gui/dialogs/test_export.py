import json

import pytest
from PySide6.QtWidgets import QApplication

from storycut.engine.export import FORMATS
from storycut.gui.progress import TimeLeft
from storycut.media.probe import probe


@pytest.fixture
def dialog(window, user, harbour):
    window.open([harbour])
    user.wait()
    user.click(window.editor.export)
    dialog = QApplication.activeModalWidget()
    yield dialog
    dialog.reject()


def run(user, dialog):
    user.click(dialog.export)
    user.wait_for(lambda: dialog.job is None)
    return dialog.message.text()


def test_every_format_is_written_under_the_name_typed(user, dialog, tmp_path):
    user.type(dialog.name, str(tmp_path / "part 1.2"))
    for suffix in list(FORMATS)[::-1]:
        user.choose(dialog.output.format, f"({suffix})")
        assert run(user, dialog).startswith(f"Saved part 1.2{suffix}")
    assert {path.name for path in tmp_path.iterdir()} == {f"part 1.2{end}" for end in FORMATS}
    clips = json.loads((tmp_path / "part 1.2.json").read_text())["clips"]
    assert [(clip["start"], clip["end"]) for clip in clips] == [(40, 50), (50, 60)]


def test_the_options_reach_the_video(user, dialog, tmp_path):
    user.type(dialog.name, str(tmp_path / "recap.mkv"))
    assert dialog.output.suffix == ".mkv" and not dialog.output.handles.isVisible()
    user.type(dialog.output.title_card, "Previously")
    run(user, dialog)
    assert probe(tmp_path / "recap.mkv").duration > 21


def test_a_title_typed_here_moves_no_clip(window, user, harbour, tmp_path):
    window.open([harbour])
    user.wait()
    user.click(window.editor.length.unit.buttons["duration"])
    user.type(window.editor.length.amount, "0:15\r")
    user.wait()
    approved = user.recap.clips
    user.click(window.editor.export)
    dialog = QApplication.activeModalWidget()
    assert dialog.output.loudness.isChecked()
    user.type(dialog.output.title_card, "Previously")
    assert dialog.summary.text().endswith("with the cards")
    user.type(dialog.name, str(tmp_path / "recap.mp4"))
    run(user, dialog)
    dialog.reject()
    user.wait()
    assert user.recap.clips == approved and user.recap.options.even_loudness is None
    assert probe(tmp_path / "recap.mp4").duration == pytest.approx(
        user.recap.seconds + 2.5, abs=0.2
    )


def test_a_source_is_refused_and_another_file_is_asked_about(user, dialog, tmp_path):
    video = user.document.sources.video
    before = video.read_bytes()
    user.type(dialog.name, str(video))
    assert "is one of the source files" in run(user, dialog)
    assert video.read_bytes() == before

    (tmp_path / "old.mp4").write_text("keep")
    user.type(dialog.name, str(tmp_path / "old"))
    user.will_reply("Cancel")
    run(user, dialog)
    assert (tmp_path / "old.mp4").read_text() == "keep"
    assert "Storycut did not write it" in user.questions[0]
    user.will_reply("Replace")
    assert run(user, dialog).startswith("Saved old.mp4")
    assert probe(tmp_path / "old.mp4").duration == pytest.approx(20, abs=0.1)


def test_cancel_leaves_nothing(user, dialog, tmp_path):
    user.type(dialog.name, str(tmp_path / "recap.mp4"))
    user.click(dialog.export)
    user.click(dialog.cancel)
    user.wait_for(lambda: dialog.job is None)
    assert dialog.message.text() == "Cancelled. Nothing was written."
    assert list(tmp_path.iterdir()) == []


def test_time_left_follows_the_rate_and_starts_over_with_a_new_stage():
    left = TimeLeft()
    readings = [(0.2, 10), (0.4, 20), (None, 21), (0.0, 22), (0.001, 23), (0.5, 24)]
    texts = [left.text(fraction, now) for fraction, now in readings]
    assert texts == ["", "about 0:30 left", "", "", "", "about 0:02 left"]
