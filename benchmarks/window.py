"""How quickly the window opens and answers.

python -m benchmarks.window EPISODE_SCRIPT SUBTITLES VIDEO FILM_FILE...

Each figure stands beside a peer from the same run: an empty Qt window, the idle window, and a
repaint with nothing changed. The cache starts empty. The film needs about 2,000 lines.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from storycut.gui import app
from storycut.gui.dialogs.export import ExportDialog
from storycut.gui.reel import PEAKS_PER_SECOND
from storycut.gui.tasks import Playable
from storycut.gui.window import MainWindow

CLIPS = 60
_UNTIL_DRAWN = """
import os, sys
{}
while not window.windowHandle().isExposed():
    app.processEvents()
window.repaint()
os._exit(2 * ("torch" in sys.modules))
"""
_STORYCUT = "import storycut.cli.app, storycut.gui.app; app, window = storycut.gui.app.start()"
_EMPTY = """from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([]); window = QMainWindow(); window.show()"""


def seconds_to_open(program: str) -> float:
    """From the start of the process to the first paint. Fails if torch was imported."""
    start = time.perf_counter()
    command = [sys.executable, "-c", _UNTIL_DRAWN.format(program)]
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def longest_stall(begin: Callable[[], object], finished: Callable[[], bool]) -> float:
    """The longest wait, in ms, of a timer that should fire every 2 ms."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if finished():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    begin()
    loop.exec()
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))


def stall_while_opening(window: MainWindow, paths: list[Path]) -> float:
    stills = window.editor.controller.stills.lane
    stall = longest_stall(
        lambda: window.open(paths), lambda: not window.session.busy and not stills.jobs
    )
    assert window.session.document and window.session.document.complete
    return stall


def stall_while_exporting(window: MainWindow, path: Path) -> float:
    def export() -> None:
        window.commands.export_video.trigger()
        dialog = window.findChildren(ExportDialog)[-1]
        dialog.name.setText(str(path))
        QTimer.singleShot(0, dialog.export.click)

    stall = longest_stall(export, path.exists)
    longest_stall(tuple, lambda: not window.session.busy)
    window.findChildren(ExportDialog)[-1].reject()
    return stall


def stall_while_idle() -> float:
    end = time.perf_counter() + 3
    return longest_stall(tuple, lambda: time.perf_counter() > end)


def finish_choosing(window: MainWindow) -> None:
    while window.session.is_running("select"):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


def milliseconds(
    window: MainWindow, change: Callable[[int], object], amounts: range
) -> tuple[list[float], list[float]]:
    """Each change until its result is painted: CPU time of the UI thread, and of the process."""
    own, whole = [], []
    for amount in amounts:
        start = time.thread_time(), time.process_time()
        change(amount)
        finish_choosing(window)
        own.append(1000 * (time.thread_time() - start[0]))
        whole.append(1000 * (time.process_time() - start[1]))
    return own, whole


def give_a_waveform(window: MainWindow) -> None:
    """The film has no video to mix, so noise stands in for its sound on the timeline."""
    renderer = window.editor.controller.renderer
    noise = random.Random(0).randbytes(round(renderer.reel.seconds * PEAKS_PER_SECOND))
    renderer.last_rendered = replace(renderer.reel, peaks=noise)


def report_edits(window: MainWindow) -> None:
    page, session, controller = window.editor, window.session, window.editor.controller
    lines = [row.span for row in page.script.view.rows if row.kind == "dialogue" and row.span]
    seconds = 180
    while len(controller.clips) < CLIPS:
        page.length.amount.setValue(seconds := seconds + 30)
        finish_choosing(window)
    longest_stall(tuple, lambda: not session.busy)
    give_a_waveform(window)
    repaint = median(milliseconds(window, lambda _: window.update(), range(20))[0])
    print(f"{len(lines)} lines, {len(controller.clips)} clips; a repaint takes {repaint:.0f} ms")

    def on_clip(edit: Callable[[], object]) -> Callable[[int], object]:
        def select_and_edit(number: int) -> None:
            controller.select_clip(number * 3)
            edit()

        return select_and_edit

    def split(number: int) -> None:
        clip = controller.clips[number * 3]
        controller.player.seek(clip.middle)
        controller.split()

    edits: dict[str, Callable[[int], object]] = {
        "change the length": lambda n: page.length.amount.setValue(seconds + n + 1),
        "add a line": lambda n: controller.add_lines([lines[n * 97]]),
        "remove a line": lambda n: controller.remove_lines([lines[n * 97]]),
        "move a clip": lambda n: controller.move(n, n + 20),
        "trim": on_clip(lambda: controller.nudge("in", 2)),
        "lock": on_clip(controller.toggle_lock),
        "split": split,
        "change a gain": lambda n: controller.set_gain(n * 3, 3.0),
        "let sound lead": lambda n: controller.set_split_edit(n * 3 + 1, lead=0.5),
        "type a title": lambda n: page.titles.title.edited.emit("The story so far"[: n + 1]),
        "scrub the recap": lambda n: controller.preview.seek(n * 11.0),
        "zoom the timeline": lambda n: page.timeline.zoom(1.3 if n < 7 else 1 / 1.3),
        "delete": lambda n: controller.delete([n * 2]),
        "tick a scene": lambda n: controller.scene_edits.toggle_scene(controller.clips[n].scene),
        "tick it again": lambda n: controller.scene_edits.toggle_scene(
            min(controller.shown.edits.excluded)
        ),
        "undo": lambda n: session.undo(),
        "redo": lambda n: session.redo(),
        "refit": lambda n: session.refit(),
        "search": lambda n: page.script.search.setText("what do you think of it"[: n + 2]),
    }
    for name, edit in edits.items():
        times, whole = milliseconds(window, edit, range(15))
        print(
            f"{name}: median {median(times):.0f} ms ({median(times) / repaint:.1f}x a repaint), "
            f"worst {max(times):.0f} ms; with other threads, median {median(whole):.0f} ms"
        )


def main(script: Path, subtitles: Path, video: Path, *film: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STORYCUT_HOME"] = folder
        ours, empty = (median(seconds_to_open(p) for _ in range(5)) for p in (_STORYCUT, _EMPTY))
        print(f"window up, without torch: {ours:.2f} s ({ours / empty:.1f}x an empty Qt window)")
        _, window = app.start()
        longest_stall(tuple, lambda: bool(window.status.device.text()))
        print(f"longest stall while idle: {stall_while_idle():.0f} ms")
        analysis = stall_while_opening(window, [script, subtitles, video])
        print(f"longest stall while analysing the episode: {analysis:.0f} ms")
        export = stall_while_exporting(window, Path(folder, "recap.mp4"))
        print(f"longest stall while exporting: {export:.0f} ms")
        window.session.show(None)
        print(
            f"longest stall while analysing the film: {stall_while_opening(window, [*film]):.0f} ms"
        )
        window.session.videos_found.emit({"": Playable(video, 0.04)})  # for the lists' stills
        report_edits(window)
        window.shut_down()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
