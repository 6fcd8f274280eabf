"""Where every download starts: it sets what only a download needs, then runs Storycut."""

import io
import os
import sys
from pathlib import Path

from storycut import main as entry


def main() -> None:
    _prepare()
    entry.main()


def window() -> None:
    _prepare()
    entry.window()


def _prepare() -> None:
    if sys.flags.ignore_environment and (encoding := os.environ.get("PYTHONIOENCODING")):
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=encoding.partition(":")[0] or None)
    if sys.platform == "linux":
        # Our copies of Qt's libraries would look for these in the folders where they were built.
        fonts = Path(sys.executable).parents[2] / "desktop" / "fonts.conf"
        os.environ.setdefault("FONTCONFIG_FILE", str(fonts))
        os.environ.setdefault("XKB_CONFIG_ROOT", "/usr/share/X11/xkb")
        os.environ.setdefault("XLOCALEDIR", "/usr/share/X11/locale")


if __name__ == "__main__":
    main()
