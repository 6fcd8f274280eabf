"""Run by a download's own Python, to show that pruning left all that Storycut imports."""

import importlib
import os
import pkgutil
import sys

os.environ |= {"IMAGEIO_FFMPEG_EXE": "ffmpeg", "QT_QPA_PLATFORM": "offscreen"}
_NEED_EXTRAS = ("storycut.engine.training", "storycut.cli.research", "storycut.resources.sample")
_NEEDS_A_CARD = () if sys.platform == "darwin" else ("storycut.engine.models.encoder.gpu",)


def main() -> None:
    for layer in ("base", "media", "engine", "cli", "gui"):
        package = importlib.import_module(f"storycut.{layer}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.startswith((*_NEED_EXTRAS, *_NEEDS_A_CARD)):
                importlib.import_module(module.name)

    from PySide6.QtMultimedia import QMediaPlayer
    from PySide6.QtWidgets import QApplication

    application = QApplication([])
    if not QMediaPlayer(application).isAvailable():
        sys.exit("Qt has no player.")
    print("Every module was imported, and Qt has a player.")


if __name__ == "__main__":
    main()
