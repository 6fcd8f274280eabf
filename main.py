"""Storycut's entry point: no arguments opens the window, anything else is a command."""

import gc
import os
import sys


def main(arguments: list[str] | None = None) -> None:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # idle NumPy threads would spin
    # MoviePy fails without the name of an FFmpeg program, though Storycut never has it run one.
    os.environ.setdefault("IMAGEIO_FFMPEG_EXE", "ffmpeg")
    # Leave gc's thresholds alone: only a collection frees PyAV's filter graphs and their buffers.
    from storycut.base.optional import use_add_ons  # not relative: this file is also a script

    use_add_ons()
    from storycut.cli.app import app
    from storycut.cli.console import set_up_streams

    set_up_streams()
    try:
        app(arguments, prog_name="storycut")
    finally:
        if "triton" not in sys.modules:  # it comes with a CUDA torch, and would list its "leaks"
            gc.freeze()  # spares the exit a last collection


def window() -> None:
    """The launcher that opens no console on Windows."""
    main(["gui", *sys.argv[1:]])


if __name__ == "__main__":
    main()
