import os
import shutil
import subprocess
import sys
import zipfile

from storycut.media.probe import probe
from tests.processes import ROOT

PACKAGES = ("gui", "cli", "engine", "media", "base", "resources", "docs")


def test_the_wheel_holds_everything_under_one_name_and_runs_elsewhere(tmp_path):
    tree, site = tmp_path / "tree", tmp_path / "site"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tree / package, ignore=shutil.ignore_patterns("*.pyc"))
    for module in (*ROOT.glob("*.py"), ROOT / "py.typed"):
        shutil.copy(module, tree)
    sources = {path.relative_to(tree).as_posix() for path in tree.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tree)
    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=tree, check=True, capture_output=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(site)
    assert shipped == {f"storycut/{name}" for name in sources}

    script = "from storycut.main import main; main()"
    command = [sys.executable, "-c", script, "demo", "--scenes", "1", "-o", "recap.mp4"]
    env = os.environ | {"PYTHONPATH": str(site)}
    subprocess.run(command, cwd=tmp_path, env=env, check=True, capture_output=True)
    assert probe(tmp_path / "recap.mp4").duration > 5
