"""Storycut's entry point: no arguments opens the window, anything else is a command."""

import sys
from pathlib import Path


def main() -> None:
    # Installed, the packages sit inside `storycut/` so that they claim no top-level names.
    sys.path.insert(0, str(Path(__file__).parent))
    from cli.app import app

    app(prog_name="storycut")


if __name__ == "__main__":
    main()
