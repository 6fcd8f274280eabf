"""Storycut's entry point: no arguments opens the window, anything else is a command."""

import gc
import os
import sys
from pathlib import Path


def main() -> None:
    # Installed, the packages sit inside `storycut/` so that they claim no top-level names.
    sys.path.insert(0, str(Path(__file__).parent))
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle NumPy threads would spin
    # Leave gc's thresholds alone: only a collection frees PyAV's filter graphs and their buffers.
    from cli.app import app

    try:
        app(prog_name="storycut")
    finally:
        gc.freeze()  # spares the exit a last collection


if __name__ == "__main__":
    main()
