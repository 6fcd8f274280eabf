"""Build Storycut's offline download for a system: `python installers/build.py SYSTEM FOLDER`.

All three are built on Debian or Ubuntu, with micromamba on the path, and NSIS for Windows.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import licences
import packing
import runtime
from systems import SYSTEMS, System
from tools import Tools


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("folder", type=Path, help="where the download is written")
    parser.add_argument("--quick", action="store_true", help="compress lightly, for a trial")
    parser.add_argument("--unpacked", action="store_true", help="write a folder, not a download")
    given = parser.parse_args()
    if not shutil.which("micromamba") or not licences.COMMON_TEXTS.is_dir():
        sys.exit("The downloads are built on Debian or Ubuntu, with micromamba on the path.")
    if given.system == "windows" and not given.unpacked and not shutil.which("makensis"):
        sys.exit("The Windows installer needs NSIS: sudo apt install nsis")
    system = SYSTEMS[given.system]
    if given.unpacked and (given.folder / system.top).exists():
        sys.exit(f"{given.folder / system.top} is in the way.")
    try:
        print(build(system, given.folder.resolve(), given.quick, given.unpacked))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.output}The build failed in: {' '.join(map(str, error.cmd))}")


def build(system: System, folder: Path, quick: bool, unpacked: bool) -> Path:
    """Make the download in a temporary folder, so that it appears whole or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".building-", dir=folder) as work:
        tools = Tools(Path(work))
        top = tools.work / system.top
        conda_packages = runtime.assemble(system, top / system.runtime, tools)
        licences.write(top / system.runtime, system, conda_packages, tools)
        packing.add_launchers(system, top, tools)
        made = top if unpacked else packing.pack(system, top, tools, quick)
        return made.replace(folder / made.name)


if __name__ == "__main__":
    main()
