"""Each system's launchers, and the one file that its users download."""

import plistlib
import shutil
import sys
import zipfile
from pathlib import Path

from systems import HERE, PYTHON, ROOT, VERSION, System
from tools import Tools

_ICON = ROOT / "resources" / "icons" / "storycut.svg"
_CONVERT = "import sys; from PIL import Image; Image.open(sys.argv[1]).save(sys.argv[2])"
_APPLICATION = {
    "CFBundleExecutable": "storycut",
    "CFBundleIconFile": "storycut.icns",
    "CFBundleIdentifier": "org.storycut.Storycut",
    "CFBundleName": "Storycut",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSArchitecturePriority": ["arm64"],  # or macOS would start a script under Rosetta
    "LSMinimumSystemVersion": "14.0",
    "NSHighResolutionCapable": True,
}


def add_launchers(system: System, top: Path, tools: Tools) -> None:
    if system.name == "linux":
        shutil.copytree(HERE / "linux", top, dirs_exist_ok=True)
        shutil.copy(_ICON, top / "desktop")
        write_script(top / "storycut", f"{system.runtime}/{system.python}")
    elif system.name == "macos":
        write_script(top / "Contents/MacOS/storycut", f"../Resources/runtime/{system.python}")
        (top / "Contents/Info.plist").write_bytes(plistlib.dumps(_APPLICATION))
        _draw_icon(top / "Contents/Resources/storycut.icns", tools)
    else:
        stubs = tools.prefix / f"lib/python{PYTHON}/site-packages/distlib"
        _write_exe(top / "storycut.exe", stubs / "t64.exe", "python.exe", "main")
        _write_exe(top / "storycut-window.exe", stubs / "w64.exe", "pythonw.exe", "window")
        _draw_icon(top / "storycut.ico", tools)


def write_script(path: Path, python: str) -> None:
    """Write a launcher that works through a link too. `python` is relative to its folder."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "#!/bin/sh\n"
        'self=$(command -p readlink -f -- "$0")\n'
        "unset PYTHONHOME PYTHONPATH  # another Python's packages must not mix with ours\n"
        "export PYTHONNOUSERSITE=1\n"
        f'exec "${{self%/*}}/{python}" -P -m storycut_start "$@"\n',
        encoding="utf-8",
    )
    path.chmod(0o755)


def _write_exe(path: Path, stub: Path, python: str, function: str) -> None:
    """Write a launcher as pip does: a stub, the Python to start, and a zip with what to run."""
    path.write_bytes(stub.read_bytes() + f"#!<launcher_dir>\\runtime\\{python}\r\n".encode())
    script = path.with_suffix(".zip")
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", f"import storycut_start\nstorycut_start.{function}()\n")
    path.write_bytes(path.read_bytes() + script.read_bytes())
    script.unlink()


def _draw_icon(path: Path, tools: Tools) -> None:
    tools.run("resvg", "--width", "1024", _ICON, "icon.png")
    tools.run("python", "-c", _CONVERT, "icon.png", path)


def pack(system: System, top: Path, tools: Tools, quick: bool) -> Path:
    print("Compressing", file=sys.stderr)
    name = f"storycut-{VERSION}-{system.name}-{system.processor}"
    if system.name == "windows":
        download = tools.work / f"{name}-setup.exe"
        compressor = "zlib" if quick else "/SOLID lzma"
        settings = f"-DVERSION={VERSION}", f"-DFILES={top}", f"-DOUTPUT={download}"
        script = HERE / "windows" / "installer.nsi"
        tools.run("makensis", "-V2", f"-XSetCompressor {compressor}", *settings, script)
    else:
        download = tools.work / f"{name}.tar.xz"
        code_filter = "--x86" if system.name == "linux" else ""
        tools.run(
            *("tar", "--create", "--xz", "--file", download.name, "--sort=name"),
            *("--owner=0", "--group=0", "--mode=go+rX,go-w", top.name),
            XZ_OPT="-T0 -0" if quick else f"-T0 {code_filter} --lzma2=preset=6",
        )
    return download
