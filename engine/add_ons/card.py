"""Support for an NVIDIA card: the same version of torch, built for CUDA."""

import ctypes
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from .catalogue import Package

KEY = "nvidia"
_INDEX = "https://download.pytorch.org/whl/"
_MAJOR, _MINOR = 75, 76  # the driver's numbers for the two parts of a card's compute capability


class Card(NamedTuple):
    cuda: int  # the latest major version that its driver runs
    capability: tuple[int, int]


# torch's builds, the newest first, each with the least that it runs on.
_BUILDS = {"cu130": Card(13, (7, 5)), "cu126": Card(12, (5, 0))}


def card_support() -> Package | None:
    """The add-on, if there is a card that it would suit, and this torch was built without CUDA."""
    version, cuda = torch_build()
    card = None if cuda else find_card()
    for build, least in _BUILDS.items():
        if card and card.cuda >= least.cuda and card.capability >= least.capability:
            return support_by(version, build)
    return None


def support_by(version: str, build: str) -> Package:
    return Package(
        key=KEY,
        name="NVIDIA card",
        purpose="Speeds up long jobs, such as listening to a film or reading a whole series.",
        without="Without it, the processor does all the work.",
        megabytes=3000,
        unpacked_megabytes=4500,
        module="torch",
        # sentence-transformers runs only on a card, so the downloads leave out two of its needs.
        requirements=(f"torch=={version}+{build}", "scikit-learn", "scipy"),
        index=_INDEX + build,
        replaces="torch",
        trial="ones = torch.ones(2, 2, device='cuda'); (ones @ ones).cpu()",
    )


def torch_build() -> tuple[str, str | None]:
    """torch's version and its CUDA's, read without the seconds that importing it takes."""
    spec = find_spec("torch")
    assert spec and spec.origin
    facts = runpy.run_path(str(Path(spec.origin).with_name("version.py")))
    return facts["__version__"].partition("+")[0], facts["cuda"]


def find_card() -> Card | None:
    """Ask NVIDIA's driver about the first card. A driver may be installed where there is none."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    device, version, major, minor = (ctypes.c_int() for _ in range(4))
    failed = (
        driver.cuInit(0)
        or driver.cuDeviceGet(ctypes.pointer(device), 0)
        or driver.cuDriverGetVersion(ctypes.pointer(version))
        or driver.cuDeviceGetAttribute(ctypes.pointer(major), _MAJOR, device)
        or driver.cuDeviceGetAttribute(ctypes.pointer(minor), _MINOR, device)
    )
    return None if failed else Card(version.value // 1000, (major.value, minor.value))
