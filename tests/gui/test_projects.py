import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from storycut.engine.project import load_project, save_project
from storycut.gui.recovery import leftovers
from tests.processes import ROOT
from tests.videos import make_video

CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from storycut.base.files import digest
from storycut.engine.project import load_project
from storycut.gui.document import OpenRecap
from storycut.gui.window import MainWindow

app, window, path = QApplication([]), MainWindow(), Path(sys.argv[1])
window.session.show(OpenRecap.of(load_project(path), path, digest(path)))
window.editor.controller.scene_edits.toggle_scene(0)
watch = QTimer(interval=20, timeout=lambda: window.files.recovery.copy.exists() and os._exit(9))
watch.start()
app.exec()
"""


@pytest.fixture
def project(harbour, tmp_path):
    return shutil.copytree(harbour.parent, tmp_path / "R&D [*]") / harbour.name


def test_every_edit_is_saved_and_reopens_with_no_model(window, user, project):
    user.open(project)
    user.click_scene(0, on_tick=True)
    user.click_scene(5)
    user.press("X", "Up", "Alt+Right", "Ctrl+4", "Alt+Up")
    user.choose(window.editor.spoilers, "the playhead")
    assert window.windowTitle() == "harbour.storycut* – Storycut"
    recap = user.recap
    user.will_reply(project.with_name("A&B.v2"))
    user.menu("File", "Save As")
    user.menu("File", "Close")

    started = []
    window.session.models.started.connect(lambda: started.append(True))
    user.menu("File", "Open Recent", "A&B.v2.storycut")
    user.wait()
    assert user.recap == recap
    assert not user.document.modified and not started


@pytest.mark.parametrize(
    ("answer", "stays_open", "pinned"),
    [("Cancel", True, set()), ("Don’t Save", False, set()), ("Save", False, {0})],
)
def test_unsaved_work_is_asked_about(user, project, answer, stays_open, pinned):
    user.open(project)
    user.click_scene(0, on_tick=True)
    user.will_reply(answer)
    user.menu("File", "Close")
    assert user.questions == ["Save your changes to the recap of “Harbour”?"]
    assert (user.document is not None) == stays_open
    assert load_project(project).episode().edits.pinned == pinned


def test_a_failed_save_keeps_the_window_and_the_newer_file(window, user, project):
    user.open(project)
    user.click_scene(0, on_tick=True)
    with closing(sqlite3.connect(project)) as database:
        database.execute("pragma user_version = 99")
    before = project.read_bytes()
    user.will_reply("Save", "Replace")
    user.menu("File", "Quit")
    assert window.isVisible() and user.document.modified
    assert "newer Storycut" in user.messages
    assert project.read_bytes() == before


def test_saving_asks_only_if_the_file_has_changed_since_it_was_opened(user, project):
    user.open(project)  # a copy, so Storycut did not write this very file
    user.click_scene(0, on_tick=True)
    user.menu("File", "Save")
    assert not user.document.modified
    user.click_scene(1, on_tick=True)
    project.write_text("my notes")
    user.will_reply("Cancel")
    user.menu("File", "Save")
    assert project.read_text() == "my notes" and user.document.modified


def test_work_that_the_first_release_kept_is_recovered(window, user, empty_home, tmp_path):
    folder = empty_home / "settings" / "recovery"
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "tests/engine/project/format1.storycut", folder / "70691c6c.storycut")
    (folder / "70691c6c.origin").write_text(str(tmp_path / "old.storycut"))
    window.files.offer_recovery()
    user.click(window.banners.shown["recovery"].buttons["Recover"])
    user.wait()
    assert user.shown.edits.pinned == {0} and user.shown.edits.excluded == {3}
    assert user.recap.clips and user.document.path == tmp_path / "old.storycut"


def test_moved_media_is_relinked(window, user, project, tmp_path):
    save_project(tmp_path / "alone.storycut", load_project(project))
    moved = project.parent.rename(tmp_path / "elsewhere")
    user.open(tmp_path / "alone.storycut")
    assert "harbour.mp4" in user.messages
    assert user.recap.scenes() == (4, 5)
    user.will_reply(moved / "harbour.mp4")
    user.click(window.banners.shown["missing"].buttons["Locate Video…"])
    user.wait()
    assert user.messages == ""
    assert {path.parent for path in user.document.sources.paths} == {moved}
    assert window.editor.controller.player.frame is not None


def test_a_video_that_changes_while_open_is_not_cut(user, project, tmp_path):
    user.open(project)
    make_video(tmp_path / "new.mp4", 1).replace(user.document.sources.video)
    assert "has changed" in user.export(tmp_path / "recap.mp4")
    assert not (tmp_path / "recap.mp4").exists()


def test_work_survives_a_crash(window, user, project):
    crashed = subprocess.run([sys.executable, "-c", CRASH, project], cwd=ROOT, timeout=120)
    assert crashed.returncode == 9
    window.files.offer_recovery()
    assert "harbour.storycut" in user.messages
    user.click(window.banners.shown["recovery"].buttons["Recover"])
    user.wait()
    assert user.shown.edits.pinned == {0}
    assert user.document.modified and user.document.path == project
    user.wait_for(lambda: not leftovers())  # a live window's copy is not on offer
    assert window.files.recovery.copy.exists()
    user.menu("File", "Save")
    user.wait_for(lambda: not window.files.recovery.copy.exists())
    assert load_project(project).episode().edits.pinned == {0}
