"""The folder "licences": the terms of all that a download holds, and where its source is."""

import json
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from systems import HERE, ROOT, System
from tools import Tools

COMMON_TEXTS = Path("/usr/share/common-licenses")
# Some wheels hold libraries under these terms without the text.
_COMMON = ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3", "MPL-2.0")
# PyAV's, Qt's and CTranslate2's wheels hold these without their notices, which conda-forge has.
_INSIDE_WHEELS = (
    *("dav1d", "freetype", "harfbuzz", "icu", "libopus", "libvpl", "libvpx"),
    *("libwebp-base", "onednn", "svt-av1"),
)
_TERMS = ("licen", "copying", "notice", "sboms/")  # the last lists what a wheel holds


def write(runtime: Path, system: System, conda_packages: list[Path], tools: Tools) -> None:
    folder = runtime.parent / "licences"
    folder.mkdir()
    shutil.copyfile(HERE / "NOTICE.txt", folder / "NOTICE.txt")
    shutil.copyfile(ROOT / "LICENSE", folder / "Storycut.txt")
    for name in _COMMON:
        shutil.copyfile(COMMON_TEXTS / name, folder / f"{name}.txt")
    for package in tools.fetch("notices", "--no-deps", *_INSIDE_WHEELS):
        name = package.name.rsplit("-", 2)[0]
        shutil.copytree(package / "info" / "licenses", folder / "inside-wheels" / name)
    rows = [*wheels(runtime / system.site, folder), *conda(conda_packages, runtime, folder)]
    for copied in (runtime / system.site).glob("*.dist-info/licenses"):
        shutil.rmtree(copied)  # torch's are so deep that Windows could refuse their paths
    lines = ("\t".join(row) + "\n" for row in [("name", "version", "licence", "source"), *rows])
    (folder / "packages.tsv").write_text("".join(lines), encoding="utf-8")


def wheels(site: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    """Copy each wheel's licence files into `folder`, and describe it."""
    for package in sorted(metadata.distributions(path=[str(site)]), key=lambda p: p.name.lower()):
        for file in package.files or ():
            is_terms = any(word in str(file).lower() for word in _TERMS)
            if is_terms and file.suffix != ".py" and (site / file).is_file():
                copy = folder / package.name / "-".join(file.parts[1:][-3:] or file.parts)
                copy.parent.mkdir(exist_ok=True)
                with copy.open("ab") as text:
                    text.write((site / file).read_bytes())
        release = package.version.partition("+")[0]
        source = f"https://pypi.org/project/{package.name}/{release}/"
        if package.name != "storycut":
            yield package.name, package.version, _terms(package.metadata), source


def _terms(fields: metadata.PackageMetadata) -> str:
    stated = [*fields.get_all("License-Expression", []), *fields.get_all("License", [])]
    classes = [text for text in fields.get_all("Classifier", []) if text.startswith("License ::")]
    names = [*stated, *(text.rpartition(":: ")[2] for text in classes)]
    return next((name for name in names if name and "\n" not in name), "see its folder")


def conda(packages: list[Path], runtime: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    """Do the same for the conda packages of which a file is left.

    A package's recipe names its source archive, and holds any patches to it.
    """
    for package in packages:
        paths = json.loads((package / "info" / "paths.json").read_bytes())["paths"]
        files = (runtime / path["_path"].removeprefix("Library/bin/") for path in paths)
        if any(map(Path.is_file, files)):
            about = json.loads((package / "info" / "index.json").read_bytes())
            copy = folder / f"conda-{about['name']}"
            shutil.make_archive(str(copy / "recipe"), "zip", package / "info" / "recipe")
            if (texts := package / "info" / "licenses").is_dir():
                shutil.copytree(texts, copy, dirs_exist_ok=True)
            yield about["name"], about["version"], about["license"], f"see {copy.name}/recipe.zip"
