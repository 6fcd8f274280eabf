import csv
import os
import shutil
import sqlite3
import tarfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from storycut import batch
from storycut.base.errors import FileError
from storycut.base.files import overwriting, stamp
from storycut.base.progress import SILENT, Progress
from storycut.engine.batch import REPORT_NAME, report_path
from storycut.engine.batch.jobs import choose_clips
from storycut.engine.project import load_project, save_project
from storycut.engine.recap import Request
from storycut.engine.sources import SAMPLE
from storycut.media.probe import probe
from tests.engine.series.shows import talking_video
from tests.processes import run_storycut, start_storycut
from tests.videos import ffmpeg

OTHER_STORY = "".join(
    f"INT. GALLEY {n} - DAY\n\nCOOK\nPeel {n} more turnips before the admiral wakes up hungry.\n\n"
    for n in range(12)
)


def season(folder, episodes):
    folder.mkdir()
    for number in range(1, episodes + 1):
        for source in SAMPLE.paths:
            shutil.copy(source, folder / f"Light.S01E{number:02}{source.suffix}")
    return folder


def run(folder, output, **options):
    return batch(folder, output, **({} if "duration" in options else {"scenes": 2}) | options)


def states(statuses):
    return [status.state for status in statuses]


def test_bad_files_fail_alone_and_are_named(tmp_path, storycut):
    folder = season(tmp_path / "in", 3)
    (folder / "Light.S01E01.mp4").write_bytes(b"not a video" * 999)
    (folder / "Light.S01E03.fountain").write_text(OTHER_STORY)
    shutil.copy(SAMPLE.script, folder / "lone.fountain")
    (folder / "minutes.txt").write_text("The wall was repaired in May.")
    result = storycut("batch", folder, "-o", tmp_path / "out", "--scenes", 2)

    assert result.exit_code == 1
    with (tmp_path / "out" / REPORT_NAME).open(encoding="utf-8-sig") as report:
        rows = list(csv.DictReader(report))
    assert [row["status"] for row in rows] == ["failed", "done", "failed", "done", "done"]
    for row, name in ((rows[0], "Light.S01E01.mp4"), (rows[2], "Light.S01E03.fountain")):
        assert name in row["message"]
        assert name in result.stderr
    assert probe(tmp_path / "out/Light.S01E02.recap.mp4").duration > 10
    assert load_project(tmp_path / "out/Light.S01E02.storycut").request == Request(scenes=2)
    assert (tmp_path / "out/lone.recap.fountain").read_text().count("T. ") >= 2
    assert "repaired in May" in (tmp_path / "out/minutes.summary.md").read_text()


def test_a_second_run_redoes_only_what_changed_and_skips_its_own_outputs(tmp_path):
    folder = season(tmp_path / "in", 2)
    assert states(run(folder, folder)) == ["done", "done"]
    assert states(run(folder, folder)) == ["unchanged", "unchanged"]
    with (folder / "Light.S01E02.fountain").open("a") as script:
        script.write("\nThe beam sweeps on.\n")
    assert states(run(folder, folder)) == ["unchanged", "done"]
    (folder / "Light.S01E01.recap.mp4").unlink()
    assert states(run(folder, folder)) == ["done", "unchanged"]
    assert states(run(folder, folder, scenes=1)) == ["done", "done"]
    assert len(list(folder.glob("*.mp4"))) == 4


def test_files_that_the_user_made_or_adjusted_are_kept(tmp_path):
    folder, output = season(tmp_path / "in", 1), tmp_path / "out"
    output.mkdir()
    theirs = output / "Light.S01E01.recap.mp4"
    theirs.write_bytes(b"the user's own")
    recap, project = run(folder, output)[0].outputs
    save_project(project, replace(load_project(project), show="Adjusted"))

    assert states(run(folder, output)) == ["unchanged"]
    (status,) = run(folder, output, scenes=1)
    assert status.outputs == (recap, output / "Light.S01E01 (2).storycut")
    assert theirs.read_bytes() == b"the user's own"
    assert load_project(project).show == "Adjusted"


def crash_on_the_second(item, *arguments, progress):
    if item.name.endswith("E02"):
        os._exit(1)
    return choose_clips(item, *arguments, progress)


def test_a_crash_fails_one_item(tmp_path, monkeypatch):
    monkeypatch.setattr("storycut.engine.batch.jobs.choose_clips", crash_on_the_second)
    statuses = run(season(tmp_path / "in", 3), tmp_path / "out")
    assert states(statuses) == ["done", "failed", "done"]
    failed = statuses[1]
    assert "crashed" in failed.message
    assert f"{failed.name}.mp4" in failed.message


def test_a_killed_batch_resumes_with_nothing_lost_or_redone(tmp_path):
    folder, output = season(tmp_path / "in", 4), tmp_path / "out"
    process = start_storycut("batch", folder, "-o", output)
    while not list(output.glob("*.mp4")) and process.poll() is None:
        time.sleep(0.005)
    workers = psutil.Process(process.pid).children()
    process.kill()
    process.communicate()  # returns once the workers, which share its pipes, have gone too
    psutil.wait_procs(workers, 10)
    finished = {path: stamp(path) for path in output.glob("*.mp4")}
    assert 0 < len(finished) < 4

    assert run_storycut("batch", folder, "-o", output).returncode == 0
    assert {path: stamp(path) for path in finished} == finished
    assert len(list(output.glob("*.mp4"))) == len(list(output.glob("*.storycut"))) == 4
    assert not list(output.glob(".*.part"))


def test_pause_holds_items_back_and_cancel_ends_the_batch(tmp_path):
    folder, output = season(tmp_path / "in", 2), tmp_path / "out"
    progress, seen, refusals = Progress(), [], []

    def try_a_second_batch_then_cancel():
        while not (output / ".storycut-batch.lock").exists():
            time.sleep(0.01)
        time.sleep(0.2)
        try:
            with pytest.raises(FileError) as refusal:
                run(folder, output)
            refusals.append(refusal.value.cause)
        finally:
            progress.stop.set()

    other = threading.Thread(target=try_a_second_batch_then_cancel)
    other.start()
    run(folder, output, on_status=seen.append, progress=progress, running=threading.Event())
    other.join()
    assert states(seen) == ["cancelled", "cancelled"]
    assert refusals == ["another batch is writing to this folder"]
    assert not list(output.glob("*.mp4"))


def lone_script(folder, text):
    folder.mkdir()
    (folder / "Pilot.fountain").write_text(text)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def test_another_shows_outputs_and_a_report_with_notes_are_kept(tmp_path):
    navy, output = lone_script(tmp_path / "Navy", OTHER_STORY), tmp_path / "out"
    army = lone_script(tmp_path / "Army", OTHER_STORY.replace("admiral", "general"))
    run(navy, output)
    report = output / REPORT_NAME
    report.write_bytes(report.read_bytes().replace(b"done,", b"done,watch this one"))
    before = contents(output)

    (status,) = run(army, output)
    assert [path.name for path in status.outputs] == [
        "Pilot (2).recap.fountain",
        "Pilot (2).storycut",
    ]
    assert before.items() <= contents(output).items()
    assert report_path(output).name == "storycut-report (2).csv"
    assert states(run(navy.rename(tmp_path / "Moved"), output)) == ["unchanged"]
    assert len(contents(output)) == 6
    with overwriting():
        run(army, output, scenes=1)
    assert "general" in (output / "Pilot.recap.fountain").read_text()


def test_a_damaged_video_fails_every_time(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/Film.mkv").write_bytes(bytes(5000))
    for _ in range(2):
        assert states(run(tmp_path / "in", tmp_path / "out")) == ["failed"]
        for name in ("Film.recap.mp4", "Film.storycut"):
            (tmp_path / "out" / name).write_text("made by hand")


def test_a_file_paired_by_name_does_not_outrank_the_videos_own_track(tmp_path):
    (tmp_path / "in/elsewhere").mkdir(parents=True)
    inputs = ("-i", SAMPLE.video, "-i", SAMPLE.subtitles)
    ffmpeg(*inputs, "-an", "-c", "copy", tmp_path / "in/Light S01E01.mkv")
    shutil.copy(tmp_path / "in/Light S01E01.mkv", tmp_path / "in/Light S01E02.mkv")
    for name in ("Light S01E01.srt", "elsewhere/Light 1x02.srt"):
        (tmp_path / "in" / name).write_text("1\n00:00:40,000 --> 00:00:44,000\nHARBOUR OFFICE\n")
    for status in batch(tmp_path / "in", tmp_path / "out", format="txt"):
        assert len(load_project(status.outputs[1]).episodes[0].analysis.alignment.cues) == 81


def test_a_folder_from_the_first_release_resumes_and_its_outputs_are_ours(tmp_path):
    with tarfile.open(Path(__file__).with_name("first_release.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    folder, output = tmp_path / "in", tmp_path / "out"
    with closing(sqlite3.connect(output / ".storycut-batch.sqlite")) as ledger:
        for name, after in ledger.execute("select path, after from outputs"):
            os.utime(output / name.decode(), ns=(0, int(after.split()[1])))  # tar drops fractions
    before = contents(output)
    (output / "second.storycut").unlink()

    assert states(run(folder, output)) == ["unchanged", "done"]
    assert contents(output)["pilot.storycut"] == before["pilot.storycut"]
    assert states(run(folder, output, scenes=1)) == ["done", "done"]
    assert contents(output).keys() == before.keys()


def test_a_film_in_two_files_gets_one_recap_and_one_clock(tmp_path):
    parts = [talking_video(tmp_path / f"in/Weir (2030) CD{n}.mp4", n) for n in (1, 2)]
    (status,) = run(tmp_path / "in", tmp_path / "out", duration=25)
    assert status.outputs[0].name == "Weir (2030).recap.mp4"
    assert 15 < probe(status.outputs[0]).duration <= 25.1
    recap = load_project(status.outputs[1])
    assert [episode.analysis.sources.video for episode in recap.episodes] == parts
    assert {clip.episode for clip in recap.clips} == {"Part 1", "Part 2"}
    for limit in (20, 65):
        (status,) = run(tmp_path / "in", tmp_path / "out", duration=90, until=limit)
        clips = load_project(status.outputs[1]).clips
        assert limit - 10 < max(c.end + 45 * (c.episode == "Part 2") for c in clips) <= limit


def test_a_batch_knows_what_a_batch_of_an_outer_or_inner_folder_wrote(tmp_path):
    for number in (1, 2):
        talking_video(tmp_path / f"Weir/Weir S01E0{number}.mp4", number)

    def previously(folder, seconds):
        return batch(folder, folder, duration=seconds, previously=True)[1].state

    runs = ((tmp_path, 10), (tmp_path / "Weir", 10), (tmp_path / "Weir", 15), (tmp_path, 15))
    assert [previously(*each) for each in runs] == ["done", "unchanged", "done", "unchanged"]
    assert len(list(tmp_path.rglob("*featurette*"))) == 1


@pytest.mark.parametrize("progress", [SILENT, Progress()])
def test_an_interrupt_stops_only_that_batch(tmp_path, progress):
    def interrupt(status):
        raise KeyboardInterrupt

    folder = lone_script(tmp_path / "in", OTHER_STORY)
    with pytest.raises(KeyboardInterrupt):
        run(folder, tmp_path / "out", on_status=interrupt, progress=progress)
    SILENT.stop.set()
    assert states(run(folder, tmp_path / "out", progress=progress)) == ["done"]


def test_a_lone_script_is_measured_in_scenes_where_the_rest_have_a_duration(tmp_path):
    (status,) = run(lone_script(tmp_path / "in", OTHER_STORY), tmp_path / "out", duration=120)
    assert len(load_project(status.outputs[1]).untimed) == 6
    assert "in scenes" in status.message
