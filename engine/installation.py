"""A description of this installation, for a bug report. It downloads nothing."""

import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata

from ..base.errors import explain
from ..base.files import MEGABYTE
from ..base.folders import add_ons_folder, cache_folder, settings_folder

_PACKAGES = (
    "storycut",
    "av",
    "ctranslate2",
    "faster-whisper",
    "huggingface-hub",
    "hf-xet",
    "moviepy",
    "numpy",
    "onnxruntime",
    "opencv-python-headless",
    "piper-tts",
    "PySide6-Essentials",
    "sentence-transformers",
    "sqlite-utils",
    "torch",
    "transformers",
)

Facts = dict[str, str]


def describe_installation() -> dict[str, Facts]:
    sections = {
        "system": _system,
        "versions": _versions,
        "device": _device,
        "video": _video,
        "models": _models,
        "folders": _folders,
    }
    return {name: _even_if_broken(section) for name, section in sections.items()}


def report_text(report: dict[str, Facts]) -> str:
    lines = []
    for name, facts in report.items():
        width = max(map(len, facts))
        lines += [name.capitalize(), *(f"  {key:{width}}  {value}" for key, value in facts.items())]
    return "\n".join(lines)


def _even_if_broken(section: Callable[[], Facts]) -> Facts:
    try:
        return section()
    except Exception as error:
        return {"error": explain(error)}


def _system() -> Facts:
    import psutil

    return {
        "system": platform.platform(),
        "python": f"{platform.python_version()} ({sys.executable})",
        "processor": f"{platform.machine()}, {psutil.cpu_count()} threads",
        "memory": _size(psutil.virtual_memory().total),
    }


def _versions() -> Facts:
    versions = dict.fromkeys(_PACKAGES, "not installed")
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def _device() -> Facts:
    from ..base.device import describe_gpu

    return {"gpu": describe_gpu()}


def _video() -> Facts:
    import av

    from ..media.cutting.hardware import working_encoders

    return {"ffmpeg": av.ffmpeg_version_info, "encoders": ", ".join(working_encoders())}


def _models() -> Facts:
    from ..base.hub import MODELS, cached_folder

    facts = {}
    for repo, pin in MODELS.items():
        folder = cached_folder(repo, [pin.weights])
        facts[repo] = _size((folder / pin.weights).stat().st_size) if folder else "not downloaded"
    return facts


def _folders() -> Facts:
    from huggingface_hub.constants import HF_HUB_CACHE

    from ..base import cache

    return {
        "cache": f"{cache_folder()} ({_size(cache.size())})",
        "settings": str(settings_folder()),
        "models": HF_HUB_CACHE,
        "add-ons": str(add_ons_folder()),
    }


def _size(size: int) -> str:
    return f"{size / MEGABYTE:,.0f} MB"
