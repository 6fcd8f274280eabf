"""Where Storycut keeps its own files: the system's folders, or under $STORYCUT_HOME."""

import os
import sys
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for files that can be made again."""
    return _folder("cache", platformdirs.user_cache_path("storycut", appauthor=False))


def settings_folder() -> Path:
    """The folder for preferences and recovery files."""
    return _folder("settings", platformdirs.user_config_path("storycut", appauthor=False))


def add_ons_folder() -> Path:
    """The folder for packages that a user adds to a download. Upgrades leave it alone.

    Each folder in it, as `pip install --target` writes one, is searched before the download's own
    packages, unless its name starts with a dot. Deleting that folder removes the add-on.
    """
    default = platformdirs.user_data_path("storycut", appauthor=False) / "add-ons"
    return _folder("add-ons", default) / sys.implementation.cache_tag


def _folder(name: str, default: Path) -> Path:
    home = os.environ.get("STORYCUT_HOME")
    return Path(home) / name if home else default


def checkpoint_folder() -> Path:
    """The folder where a long training keeps its progress. Clearing the cache deletes it."""
    return cache_folder() / "checkpoints"
