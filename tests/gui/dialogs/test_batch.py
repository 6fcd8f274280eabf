import shutil

from PySide6.QtWidgets import QApplication

from storycut.engine.sources import SAMPLE


def states(dialog):
    return {name: status.state for name, status in dialog.table.statuses.items()}


def test_pairs_are_corrected_run_retried_and_opened(window, user, tmp_path):
    for episode in ("Show.S01E01", "Show.S01E02"):
        shutil.copy(SAMPLE.video, tmp_path / f"{episode}.mp4")
        shutil.copy(SAMPLE.subtitles, tmp_path / f"{episode}.srt")
    for script in ("Show 1x01 (blue draft)", "Show 1x01 (pink draft)", "Show 1x02"):
        shutil.copy(SAMPLE.script, tmp_path / f"{script}.fountain")
    (tmp_path / "Show.S01E02.mp4").write_bytes(b"broken" * 99)
    user.will_reply(tmp_path)
    user.menu("File", "Batch Process Folder")
    dialog = window.commands.batch
    table, view = dialog.table, dialog.view
    user.wait_for(lambda: dialog.job is None)
    assert dialog.tally.text() == "2 items · 1 in doubt"

    user.click(view.viewport(), view.visualRect(table.index(0, 1)).center())
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[1]).center())
    assert table.index(0, 1).data() == "Show 1x01 (pink draft).fountain"
    assert dialog.tally.text() == "2 items"

    assert dialog.settings.value["duration"] == 120  # as on the start page
    user.click(dialog.settings.length.unit.buttons["scenes"])
    user.type(dialog.settings.length.amount, "2\t")
    user.click(dialog.start)
    user.click(dialog.pause)
    assert dialog.pause.text() == "Resume"
    user.click(dialog.cancel)
    user.wait_for(lambda: dialog.job is None)
    assert states(dialog)["Show.S01E01"] == "cancelled"

    user.click(dialog.retry)
    user.wait_for(lambda: dialog.job is None)
    assert states(dialog) == {"Show.S01E01": "done", "Show.S01E02": "failed"}
    assert table.index(1, 3).data().startswith("✕ Failed: Show.S01E02.mp4: ")
    assert dialog.message.text() == "1 done, 1 failed"
    assert (tmp_path / "Recaps" / "Show.S01E01.recap.mp4").exists()

    shutil.copy(SAMPLE.video, tmp_path / "Show.S01E02.mp4")
    user.click(dialog.retry)
    user.wait_for(lambda: dialog.job is None)
    assert states(dialog) == {"Show.S01E01": "unchanged", "Show.S01E02": "done"}

    user.click(dialog.open_project)
    user.click(dialog.cancel)
    user.wait()
    assert user.document.sources.script.name == "Show 1x01 (pink draft).fountain"
    assert len(user.recap.scenes()) == 2


def test_an_empty_folder_is_explained(window, user, tmp_path):
    window.open([tmp_path])
    user.wait_for(lambda: window.commands.batch.job is None)
    assert "holds no screenplay" in window.commands.batch.message.text()
    assert not window.commands.batch.start.isEnabled()
    user.click(window.commands.batch.cancel)
