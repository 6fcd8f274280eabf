import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import distribution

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
    shutil.copytree(ROOT / "installers", tree / "installers")  # which must stay out of the wheel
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


def test_every_dependency_is_imported_outside_training():
    imported = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        if not {"training", "sample"} & set(path.relative_to(ROOT).parts):
            code = path.read_text(encoding="utf-8")
            imported.update(re.findall(r"^ *(?:from|import) (\w+)", code, re.MULTILINE))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in project["dependencies"]:
        files = distribution(re.match(r"[\w-]+", requirement)[0]).files
        assert imported & {file.parts[0].removesuffix(".py") for file in files}, requirement
