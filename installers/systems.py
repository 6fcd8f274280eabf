"""What differs between the downloads."""

import runpy
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
VERSION: str = runpy.run_path(str(ROOT / "__init__.py"))["__version__"]
PYTHON = "3.11"
TORCH = "2.13.0"


class System(NamedTuple):
    name: str
    processor: str
    conda_platform: str
    wheel_platform: str
    top: str  # the download's top folder
    runtime: str = "runtime"  # Python's folder, inside the top folder
    python: str = f"bin/python{PYTHON}"  # this and the next two are inside Python's folder
    library: str = f"lib/python{PYTHON}"
    extensions: str = f"lib/python{PYTHON}/lib-dynload"
    conda_packages: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # packages from PyPI

    @property
    def site(self) -> str:
        return f"{self.library}/site-packages"


# Only sentence-transformers imports these, and it runs only on a graphics card.
_FOR_A_CARD = ("scikit-learn", "scipy")
# All that Qt links to on Linux, but for the C and C++ libraries, and a font for a system with none.
_FOR_QT = (
    *("dbus", "fontconfig", "font-ttf-ubuntu", "krb5", "libbrotlidec", "libegl", "libgl"),
    *("libglib", "libva", "libxkbcommon", "pulseaudio-client", "wayland", "xcb-util-cursor"),
    *("xcb-util-keysyms", "xcb-util-wm", "xorg-libxrandr", "zstd"),
)
SYSTEMS = {
    "linux": System(
        name="linux",
        processor="x86_64",
        conda_platform="linux-64",
        wheel_platform="x86_64-manylinux_2_34",
        top=f"storycut-{VERSION}",
        conda_packages=_FOR_QT,
        left_out=_FOR_A_CARD,
    ),
    "windows": System(
        name="windows",
        processor="x64",
        conda_platform="win-64",
        wheel_platform="x86_64-pc-windows-msvc",
        top="Storycut",
        python="python.exe",
        library="Lib",
        extensions="DLLs",
        conda_packages=("vc14_runtime", "vcomp14"),  # the Visual C++ runtime
        left_out=_FOR_A_CARD,
    ),
    "macos": System(
        name="macos",
        processor="arm64",
        conda_platform="osx-arm64",
        wheel_platform="aarch64-apple-darwin",
        top="Storycut.app",
        runtime="Contents/Resources/runtime",
    ),
}
