"""Deleting what Storycut never loads."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from systems import System

QT_MODULES = ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtMultimedia", "QtNetwork")
_QT_PLUGINS = (
    "iconengines/*",
    *(f"imageformats/*q{name}.*" for name in ("jpeg", "svg", "ico", "icns", "webp")),
    "multimedia/*",
    *(f"platforminputcontexts/*{name}*" for name in ("compose", "ibus")),
    *(f"platforms/*q{name}.*" for name in ("xcb", "wayland", "windows", "cocoa", "offscreen")),
    "platformthemes/*xdgdesktopportal*",
    "styles/*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
)
_IN_THE_STANDARD_LIBRARY = (
    *("config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtledemo"),
)
_EXTENSIONS = ("_test*", "_tkinter*", "_curses*", "readline*", "*.pdb")
_IN_THE_PACKAGES = (
    "bin",
    "*.dist-info/direct_url.json",  # it names the folder of the build
    "**/*.pyi",
    "**/*.lib",
    "cv2/data/*.xml",
    "cv2/opencv_videoio_ffmpeg*.dll",  # PyAV decodes all video
    "imageio_ffmpeg/binaries/ffmpeg*",  # MoviePy only mixes frames
    "networkx/**/tests",
    "numpy/**/tests",
    "onnx/backend/test",
    "onnxruntime/capi/*onnxruntime.*",  # for C programs: the Python module has its own copy
    *(f"onnxruntime/{name}" for name in ("quantization", "tools", "transformers")),
    "piper/hebrew/*.onnx",  # 21 MB, for no voice that Storycut offers
    "scipy/**/tests",
    "sklearn/**/tests",
    "sympy/**/tests",
    *(f"torch/{name}" for name in ("include", "share", "test")),
    *(f"torch/bin/{name}" for name in ("*test*", "*Test*", "protoc*")),
    "torch/lib/*_test.*",
)


def prune(runtime: Path, system: System) -> None:
    site = runtime / system.site
    _delete(_find(runtime / system.library, _IN_THE_STANDARD_LIBRARY))
    _delete(_find(runtime / system.extensions, _EXTENSIONS))
    _delete(_find(site, _IN_THE_PACKAGES))
    _delete(_find(runtime, ["**/__pycache__"]))
    prune_qt(site / "PySide6")
    _prune_conda(runtime, system)


def prune_qt(pyside: Path) -> None:
    qt = pyside / "Qt" if (pyside / "Qt").is_dir() else pyside  # Windows has no such level
    modules = _find(pyside, [f"{name}.{end}" for name in QT_MODULES for end in ("*so", "pyd")])
    used = [*modules, *_find(qt / "plugins", _QT_PLUGINS)]
    libraries = _find(pyside, ["*.dll", "lib*.*", "Qt/lib/*"])
    _keep_only(pyside, [*used, *needed(used, libraries), *_find(pyside, ["*.py", "support"])])


def _prune_conda(runtime: Path, system: System) -> None:
    python = _find(runtime, [system.python, "pythonw.exe", "*._pth"])
    qt = runtime / system.site / "PySide6" / "Qt"
    users = [*python, *_find(runtime / system.extensions, ["*"]), *_find(qt, ["lib", "plugins"])]
    # Video drivers need the system's own C++ library, and wheels are built for an old one.
    _delete(_find(runtime, ["lib/libstdc++*", "lib/libgcc_s*"]))
    libraries = needed(users, _find(runtime, ["*.dll", "lib/lib*.*", "lib/pulseaudio/*"]))
    for library, content in {each: each.read_bytes() for each in libraries}.items():
        library.unlink()  # most are links to files that are about to go
        library.write_bytes(content)
    # Wheels count on these, whether or not Python does.
    shared = _find(runtime, ["python3.dll", "vc*140*.dll", "msvcp140*.dll", "concrt140.dll"])
    rest = _find(runtime, [system.library, system.extensions, "models", "fonts/Ubuntu-[RB].ttf"])
    _keep_only(runtime, [*python, *libraries, *shared, *rest])


def needed(users: Iterable[Path], libraries: Iterable[Path]) -> set[Path]:
    """The libraries that `users` need, directly or not.

    On every system a binary holds the plain file names of the libraries that it links to or opens.
    A folder, such as a macOS framework, counts as all of its files.
    """
    found: set[Path] = set()
    waiting, unseen = list(users), set(libraries)
    while waiting:
        user = waiting.pop()
        for file in filter(Path.is_file, [user, *user.rglob("*")]):
            names = _around_suffixes(file.read_bytes())
            named = {each for each in unseen if _is_named(each, names)}
            found |= named
            unseen -= named
            waiting += named
    return found


def _around_suffixes(content: bytes) -> bytes:
    """The few stretches of a binary that can name a library. Searching all of it is slow."""
    ends = (match.end() for match in re.finditer(rb"\.(?:so|dylib|dll|framework)", content))
    return b"\n".join(content[max(end - 80, 0) : end + 20] for end in ends)


def _is_named(library: Path, content: bytes) -> bool:
    end = b"/" if library.is_dir() else b"\0"
    return library.name.encode() + end in content


def _find(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _keep_only(folder: Path, kept: list[Path]) -> None:
    for path in folder.iterdir():
        if any(path in each.parents for each in kept) and path not in kept:
            _keep_only(path, kept)
        elif path not in kept:
            _delete([path])


def _delete(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
