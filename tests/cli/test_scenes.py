import json
import subprocess
import sys
from pathlib import Path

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
