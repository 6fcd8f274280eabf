"""The standard streams, as shells and launchers really leave them."""

import os
import sys

import pytest

from storycut.resources import SAMPLE_VIDEO
from tests.processes import run_storycut, start_storycut

SCRIPT = "INT. ŁODŹ STATION - DAY\n\nA train.\n\nEXT. 東京 - NIGHT\n\nRain.\n"
posix = pytest.mark.skipif(sys.platform == "win32", reason="closes a descriptor before exec")


@pytest.fixture
def script(tmp_path):
    (tmp_path / "s.fountain").write_text(SCRIPT, encoding="utf-8")
    return tmp_path / "s.fountain"


def test_letters_that_a_chosen_encoding_lacks_are_replaced(script):
    done = run_storycut("scenes", script, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "?OD? STATION" in done.stdout


def test_a_redirected_result_is_utf8_in_any_locale(script):
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "ŁODŹ" in run_storycut("scenes", script, env=os.environ | legacy).stdout


@posix
@pytest.mark.parametrize("closed", [(2,), (0, 1, 2)])
def test_closed_streams_cost_no_work(tmp_path, closed):
    def close():
        for descriptor in closed:
            os.close(descriptor)

    output = tmp_path / "cut.mp4"
    done = run_storycut("cut", SAMPLE_VIDEO, "--keep=1-2", "-o", output, preexec_fn=close)
    assert done.returncode == 0 and output.stat().st_size > 1000


def test_a_log_that_nobody_reads_any_more_costs_no_work(tmp_path):
    with start_storycut("cut", SAMPLE_VIDEO, "--keep=1-2", "-o", tmp_path / "cut.mp4") as process:
        process.stderr.close()
        process.stdout.read()
    assert process.returncode == 0 and (tmp_path / "cut.mp4").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("scenes", "HERE/s.fountain"),
        ("scenes", "HERE/s.fountain", "--json"),
        ("scenes", "HERE/missing\x9b2J.fountain"),
        ("--traceback", "scenes", "HERE/missing\x9b2J.fountain"),
        ("scenes", "HERE/s.fountain", "v.mp4", "extra\x9b2J"),
    ],
)
def test_control_characters_do_not_reach_the_terminal(script, arguments):
    script.write_text(SCRIPT.replace("STATION", "\x9b2J\x9d0;title\x9c"), encoding="utf-8")
    done = run_storycut(*(each.replace("HERE", str(script.parent)) for each in arguments))
    printed = done.stdout + done.stderr
    assert "2J" in printed and not {"\x9b", "\x9c", "\x9d"} & set(printed)
