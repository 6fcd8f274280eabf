"""The parts of `installers/` that can be tried without building a download."""

import importlib
import json
import os
import re
import subprocess
import sys

import pytest

from storycut.base import hub
from storycut.base.folders import add_ons_folder
from tests.processes import ROOT

INSTALLERS = ROOT / "installers"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the downloads are built on Linux")


@pytest.fixture
def script(monkeypatch):
    """Imports one of the build's scripts."""
    monkeypatch.syspath_prepend(INSTALLERS)
    return importlib.import_module


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        (
            {
                "QtGui.abi3.so": b"\0libQt6Gui.so.6\0",
                "Qt/lib/libQt6Gui.so.6": b"\0libicu.so.73\0",
                "Qt/lib/libicu.so.73": b"",
                "Qt/plugins/platforms/libqxcb.so": b"\0libQt6XcbQpa.so.6\0",
                "Qt/lib/libQt6XcbQpa.so.6": b"",
            },
            {
                "QtQml.abi3.so": b"\0libQt6Qml.so.6\0",
                "Qt/lib/libQt6Qml.so.6": b"",
                "Qt/lib/libicu.so": b"",
                "Qt/plugins/platforms/libqvnc.so": b"",
            },
        ),
        (
            {
                "QtGui.pyd": b"Qt6Gui.dll\0",
                "Qt6Gui.dll": b"",
                "plugins/platforms/qwindows.dll": b"",
            },
            {"Qt6Qml.dll": b"Qt6Gui.dll\0", "designer.exe": b"", "qml/x.qml": b""},
        ),
        (
            {
                "QtGui.abi3.so": b"@rpath/QtGui.framework/Versions/A/QtGui\0",
                "Qt/lib/QtGui.framework/Versions/A/QtGui": b"@rpath/libz.1.dylib\0",
                "Qt/lib/libz.1.dylib": b"",
            },
            {"Qt/lib/QtQml.framework/Versions/A/QtQml": b""},
        ),
    ],
    ids=["linux", "windows", "macos"],
)
def test_only_the_parts_of_qt_that_are_needed_stay(script, tmp_path, kept, dropped):
    write(tmp_path, kept | dropped | {"__init__.py": b""})
    script("pruning").prune_qt(tmp_path)
    assert files_in(tmp_path) == {*kept, "__init__.py"}


def test_every_qt_module_that_the_window_imports_stays(script):
    code = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "gui").rglob("*.py"))
    imported = set(re.findall(r"from PySide6(?:\.| import )(Qt\w+)", code))
    assert "QtWidgets" in imported
    assert imported <= set(script("pruning").QT_MODULES)


def test_the_demo_needs_only_the_model_that_a_download_holds(script, tmp_path, empty_home):
    runtime = script("runtime")
    fetched = hub.model_folder(runtime.MODEL, runtime.MODEL_FILES)
    files = {name: (fetched / name).read_bytes() for name in runtime.MODEL_FILES}
    write(tmp_path / "models" / runtime.MODEL, files)
    code = "import sys; sys.prefix = sys.argv.pop(1); from storycut.main import main; main()"
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", code, tmp_path, "demo", "--duration", "0:30", "--device=cpu"]
    subprocess.run(command, env=environment, check=True, capture_output=True)


@pytest.mark.parametrize("weights", [b"other weights", None])
def test_a_bundled_model_that_is_damaged_or_incomplete_is_not_used(tmp_path, monkeypatch, weights):
    monkeypatch.setattr(hub, "_BUNDLED", tmp_path)
    monkeypatch.setitem(hub.MODELS, "maker/model", hub.Pin("a" * 40, "9a129038", "model.bin"))
    folder, names = tmp_path / "maker/model", ["words.json", "model.bin"]
    write(folder, {"words.json": b"{}", "model.bin": b"weights"})
    assert hub.cached_folder("maker/model", names) == folder
    (folder / "model.bin").unlink()
    write(folder, {"model.bin": weights} if weights else {})
    assert hub.cached_folder("maker/model", names) is None


def test_an_add_on_takes_the_place_of_a_bundled_package_once_it_is_whole(empty_home):
    def torch_version():
        command = [sys.executable, INSTALLERS / "storycut_start.py", "doctor", "--json"]
        printed = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
        return json.loads(printed)["versions"]["torch"]

    about = {"torch-9.dist-info/METADATA": b"Name: torch\nVersion: 9\n"}
    write(add_ons_folder() / ".unfinished", about)
    assert torch_version() != "9"
    (add_ons_folder() / ".unfinished").rename(add_ons_folder() / "card")
    assert torch_version() == "9"


@on_linux
def test_the_launcher_works_through_a_link_and_shuts_out_other_pythons(script, tmp_path):
    top = tmp_path / "Vidéo $tools"
    write(top, {"python": b'#!/bin/sh\nprintf "%s|" "$PYTHONPATH" "$@"'})
    (top / "python").chmod(0o755)
    script("packing").write_script(top / "storycut", "python")
    (tmp_path / "link").symlink_to(top / "storycut")
    printed = subprocess.check_output([tmp_path / "link", "a b", "*"], env={"PYTHONPATH": "other"})
    assert printed == b"|-P|-m|storycut_start|a b|*|"


@on_linux
def test_the_menu_entry_quotes_its_path_and_can_be_removed(script, tmp_path):
    top, data = tmp_path / 'Vidéo "100%" $5', tmp_path / "data"
    script("packing").add_launchers(script("systems").SYSTEMS["linux"], top, tools=None)
    environment = os.environ | {"XDG_DATA_HOME": str(data)}
    subprocess.run([top / "add-to-menu"], env=environment, check=True, capture_output=True)
    lines = (data / "applications/storycut.desktop").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith("Exec=")] == [
        rf'Exec="{tmp_path}/Vidéo \\"100%%\\" \\$5/storycut" gui %F'
    ]
    subprocess.run([top / "add-to-menu", "--remove"], env=environment, check=True)
    assert not list(data.rglob("*storycut*"))


def test_a_wheels_terms_are_copied_and_its_source_is_named(script, tmp_path):
    files = {
        "tool-1.dist-info/METADATA": b"Name: tool\nVersion: 1+cpu\nLicense-Expression: GPL-3.0\n",
        "tool-1.dist-info/licenses/COPYING": b"the terms",
        "tool/licence_checker.py": b"",
    }
    record = "".join(f"{name},,\n" for name in [*files, "tool/pruned/LICENSE"]).encode()
    write(tmp_path / "site", files | {"tool-1.dist-info/RECORD": record})
    (folder := tmp_path / "licences").mkdir()
    rows = list(script("licences").wheels(tmp_path / "site", folder))
    assert rows == [("tool", "1+cpu", "GPL-3.0", "https://pypi.org/project/tool/1/")]
    assert [(folder / name).read_bytes() for name in files_in(folder)] == [b"the terms"]


def test_a_build_without_micromamba_says_so(tmp_path):
    command = [sys.executable, INSTALLERS / "build.py", "linux", tmp_path / "out"]
    ended = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert ended.returncode == 1
    assert "micromamba" in ended.stderr
    assert not (tmp_path / "out").exists()
