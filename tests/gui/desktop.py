"""A real X server, on which the mouse and the keys are moved from outside the application."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from PySide6.QtCore import QEventLoop, QTimer

from storycut.gui.libraries import missing_libraries
from tests.processes import ROOT

needs_desktop = pytest.mark.skipif(
    not (shutil.which("xvfb-run") and shutil.which("xdotool")) or bool(missing_libraries("xcb")),
    reason="needs Xvfb, xdotool and Qt's X11 libraries",
)


def run_on_desktop(module, folder):
    command = [
        "xvfb-run",
        "-a",
        "-s",
        "-screen 0 1366x768x24",
        sys.executable,
        "-m",
        module,
        folder,
    ]
    subprocess.run(command, cwd=ROOT, env={**os.environ, "QT_QPA_PLATFORM": "xcb"}, check=True)


def pause(milliseconds=30):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        pause()


def xdotool(*arguments):
    process = subprocess.Popen(["xdotool", *map(str, arguments)])
    until(lambda: process.poll() is not None)
    pause(100)


def move_to(widget, point=None):
    place = widget.mapToGlobal(point or widget.rect().center())
    return "mousemove", place.x(), place.y()


def focus(widget):
    until(widget.windowHandle().isExposed)  # X gives no focus to a window that is not yet mapped
    xdotool("windowfocus", int(widget.winId()))
    until(widget.isActiveWindow)


def choose_file(app, keys, path):
    """Press the keys that open a file chooser, and type a path into it."""

    def answer():  # from a timer: the chooser runs an event loop of its own
        focus(app.activeModalWidget())
        xdotool("key", "ctrl+a", "type", "--delay", 2, path)
        subprocess.Popen(["xdotool", "key", "Return"])
        answered.append(path)

    watch, answered = QTimer(interval=50), []
    watch.timeout.connect(lambda: app.activeModalWidget() and (watch.stop(), answer()))
    watch.start()
    xdotool("key", keys)
    until(lambda: answered and not app.activeModalWidget())
