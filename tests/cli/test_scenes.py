import csv
import json
import re
import subprocess
import sys
from pathlib import Path

from storycut.engine.project import save_project
from storycut.engine.screenplay import read_screenplay
from storycut.engine.sources import SAMPLE
from tests.engine.project.samples import make_analysis, recap_of, write_sources

SCRIPT = "INT. SHED - DAY\n\nDust.\n\nANN (V.O.)\n(low)\nWho is there?\n\nCUT TO:\n"


def test_json(storycut, tmp_path):
    (tmp_path / "a.fountain").write_text(SCRIPT)
    elements = [
        {"kind": "action", "speaker": None, "text": "Dust."},
        {"kind": "parenthetical", "speaker": "ANN", "text": "(low)"},
        {"kind": "dialogue", "speaker": "ANN", "text": "Who is there?"},
        {"kind": "transition", "speaker": None, "text": "CUT TO:"},
    ]
    scenes = json.loads(storycut("scenes", tmp_path / "a.fountain", "--json").stdout)["scenes"]
    assert scenes == [{"index": 0, "heading": "INT. SHED - DAY", "elements": elements}]


def test_the_user_is_told_of_missing_headings(storycut, tmp_path):
    (tmp_path / "a.txt").write_text("Ann: Hello.\nBo: Hello.\nAnn: Goodbye.\nBo: Goodbye.\n")
    result = storycut("scenes", tmp_path / "a.txt")
    assert result.stdout == "   0  (no heading)  (ANN, BO)\n"
    assert "no scene headings" in result.stderr


def test_a_missing_file(storycut, tmp_path):
    result = storycut("scenes", tmp_path / "a.pdf")
    assert result.exit_code == 1
    assert "a.pdf: no such file" in result.stderr


def test_nothing_heavy_is_imported(tmp_path):
    (tmp_path / "a.fountain").write_text(SCRIPT)
    main = Path(__file__).parents[2] / "main.py"
    command = [sys.executable, "-X", "importtime", main, "scenes", tmp_path / "a.fountain"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert not imported & {"numpy", "torch", "pypdfium2", "lxml"}


def test_the_table_of_a_script_with_subtitles(storycut, tmp_path):
    result = storycut("scenes", SAMPLE.script, SAMPLE.subtitles, "-o", tmp_path / "scenes.csv")
    assert result.exit_code == 0, result.stderr
    rows = list(csv.DictReader((tmp_path / "scenes.csv").read_text("utf-8-sig").splitlines()))
    scenes = read_screenplay(SAMPLE.script).scenes
    assert [row["characters"] for row in rows] == ["; ".join(scene.speakers) for scene in scenes]
    assert sum(bool(row["turning_points"]) for row in rows) == 5 and float(rows[-1]["end"]) > 180


def test_the_table_of_a_project_stops_at_its_spoiler_limit(storycut, tmp_path):
    recap = recap_of(make_analysis(write_sources(tmp_path)), until_time=30)
    save_project(tmp_path / "a.storycut", recap)
    storycut("scenes", tmp_path / "a.storycut", "-o", tmp_path / "scenes.csv")
    assert re.findall(r"QUAY (\d)", (tmp_path / "scenes.csv").read_text("utf-8")) == [*"012"]


def test_options_that_do_not_fit_the_table_are_refused(storycut, tmp_path):
    for arguments, cause in [
        (["-o", tmp_path / "a.txt"], "saved as .csv"),
        (["-o", tmp_path / "a.csv", "--json"], "only one of"),
        ([SAMPLE.video], "add -o"),
    ]:
        result = storycut("scenes", SAMPLE.script, *arguments)
        assert result.exit_code and cause in result.stderr
