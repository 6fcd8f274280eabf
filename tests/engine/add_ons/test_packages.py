"""Real pip, on small wheels."""

import ctypes
import shlex
import subprocess
import sys
import threading
from dataclasses import replace
from importlib import metadata
from types import SimpleNamespace

import psutil
import pytest

from storycut.base.errors import Cancelled, StorycutError
from storycut.base.folders import add_ons_folder
from storycut.base.optional import need_package
from storycut.base.progress import SILENT, Progress
from storycut.engine.add_ons import card, managing, packages
from storycut.engine.worker import Worker
from tests.engine.add_ons.servers import PACKAGE, index, write_wheel  # noqa: F401


def squawk(progress):
    need_package("parrot")
    import parrot

    return parrot.SAYS


def test_a_package_comes_with_only_what_storycut_lacks_and_a_waiting_job_finds_it(index):  # noqa: F811
    index.publish("parrot", "1", "import perch, tqdm; SAYS = tqdm.__version__", ["perch", "tqdm"])
    index.publish("perch", "1")
    for version in (metadata.version("tqdm"), "999"):
        index.publish("tqdm", version, "raise RuntimeError('a copy hides the real one')")
    with Worker() as worker:
        said = worker.run(squawk, asker=lambda need: managing.add(PACKAGE, SILENT))
    assert said == metadata.version("tqdm")
    assert list(add_ons_folder().iterdir()) == [add_ons_folder() / "parrot"]
    held = {path.name for path in (add_ons_folder() / "parrot").iterdir()} - {"bin"}
    assert held == {"parrot", "parrot-1.dist-info", "perch", "perch-1.dist-info"}
    managing.remove(PACKAGE, SILENT)
    assert list(add_ons_folder().iterdir()) == []


def test_another_build_from_a_second_index_takes_the_place_of_an_installed_package(index):  # noqa: F811
    write_wheel(index.folder / "cuda", "tqdm", "1+cu130", "ours = True")
    build = {"requirements": ("tqdm==1+cu130", "numpy"), "index": f"{index.address}/cuda"}
    managing.add(
        replace(PACKAGE, module="tqdm", replaces="tqdm", trial="tqdm.ours", **build), SILENT
    )
    code = "import storycut.main as m\ntry: m.main(['--help'])\nfinally: import tqdm; tqdm.ours"
    assert subprocess.run([sys.executable, "-P", "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("absent", "could not be downloaded .*parrot"),
        ("broken", "does not work here.*no card"),
        ("offline", "cannot be reached"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing(index, trouble, cause):  # noqa: F811
    if trouble == "broken":
        index.publish("parrot", "1", "raise RuntimeError('no card')")
    elif trouble == "offline":
        index.shutdown()
        index.server_close()
    with pytest.raises(StorycutError, match=cause):
        managing.add(PACKAGE, SILENT)
    assert list(add_ons_folder().iterdir()) == []


def test_a_cancel_ends_pip_and_leaves_nothing(index):  # noqa: F811
    index.publish("parrot", "1")
    progress, over, before = Progress(), threading.Event(), psutil.Process().children()
    index.stall = lambda: (progress.stop.set(), over.wait())
    try:
        with pytest.raises(Cancelled):
            managing.add(PACKAGE, progress)
    finally:
        over.set()
    assert list(add_ons_folder().iterdir()) == []
    assert psutil.Process().children() == before


def test_only_a_dead_installation_s_work_is_tidied(empty_home):
    dead, live = (add_ons_folder() / f".work-{pid}-x" for pid in (2**30, psutil.Process().pid))
    for folder in (dead, live):
        (folder / "packages").mkdir(parents=True)
    managing.tidy(PACKAGE, 0, SILENT)
    assert list(add_ons_folder().iterdir()) == [live]


def test_without_pip_the_user_gets_the_command_for_this_python(monkeypatch, empty_home):
    monkeypatch.setattr(packages, "find_spec", lambda name: None)
    words = shlex.split(packages.command_for(PACKAGE), posix=sys.platform != "win32")
    assert [word.strip('"') for word in words[3:]] == ["--python", sys.executable, "parrot"]
    with pytest.raises(StorycutError, match="not installed yet"):
        managing.add(PACKAGE, SILENT)


@pytest.mark.parametrize(
    ("cuda_of_torch", "devices", "driver", "capability", "build"),
    [
        (None, 1, 13000, (8, 9), "cu130"),
        (None, 1, 12080, (8, 9), "cu126"),
        (None, 1, 13000, (6, 1), "cu126"),
        (None, 1, 11040, (7, 5), None),
        (None, 1, 12020, (3, 5), None),
        (None, 0, 13000, (8, 9), None),
        ("13.0", 1, 13000, (8, 9), None),
    ],
)
def test_a_card_is_offered_the_build_that_it_can_run(
    monkeypatch, cuda_of_torch, devices, driver, capability, build
):
    def put(pointer, value):
        pointer[0] = value

    library = SimpleNamespace(
        cuInit=lambda flags: 0 if devices else 100,
        cuDeviceGet=put,
        cuDriverGetVersion=lambda pointer: put(pointer, driver),
        cuDeviceGetAttribute=lambda pointer, number, device: put(pointer, capability[number - 75]),
    )
    monkeypatch.setattr(ctypes, "CDLL", lambda name: library)
    monkeypatch.setattr(card, "torch_build", lambda: ("2.13.0", cuda_of_torch))
    support = card.card_support()
    assert (support and support.requirements[0]) == (build and f"torch==2.13.0+{build}")


def test_torch_s_version_is_read_without_importing_it():
    assert card.torch_build()[0] == metadata.version("torch").partition("+")[0]
