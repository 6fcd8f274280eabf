"""From opening a film to a titled, captioned, levelled export, with real clicks.

What the screen showed and the sound that it played are kept, and compared with the file.
"""

import shutil
import subprocess
import sys
import wave
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage

from storycut.engine.project import load_project
from storycut.engine.selection.cards import clip_starts
from storycut.engine.sources import SAMPLE
from storycut.gui.app import start
from tests.gui.desktop import (
    choose_file,
    focus,
    move_to,
    needs_desktop,
    run_on_desktop,
    until,
    xdotool,
)
from tests.videos import ffmpeg

SIZE = (160, 90)
GAIN_PIXELS = 16  # 4 dB


@needs_desktop
def test_the_export_has_the_frames_and_the_sound_of_the_preview(tmp_path, empty_home):
    uneven = "volume='if(lt(t,100),1,0.18)':eval=frame"  # the second half is 15 dB down
    ffmpeg("-i", SAMPLE.video, "-c:v", "copy", "-af", uneven, tmp_path / "film.mp4")
    shutil.copy(SAMPLE.subtitles, tmp_path / "film.srt")
    run_on_desktop(__name__, tmp_path)
    recap, seen = load_project(tmp_path / "film.storycut"), np.load(tmp_path / "seen.npz")
    assert recap.options.title_card == "The Light\nA recap" and recap.options.burn_subtitles
    assert recap.clips[1].gain == 4 and recap.clips[2].sound_lead > 0.3

    with av.open(str(tmp_path / "film.recap.mp4")) as container:
        frames = [small(frame.to_image()) for frame in container.decode(video=0)]
    assert len(frames) == seen["frames"]
    kinds = {name.split()[0] for name in seen if " " in name}
    assert kinds == {"card", "fade", "dissolve", "caption", "plain"}
    for name in (name for name in seen if " " in name):
        apart = np.abs(frames[int(name.split()[1])] - seen[name])
        assert apart.mean() < 3 and np.percentile(apart, 99.5) < 30, name

    with wave.open(str(tmp_path / "heard.wav")) as file:
        rate, heard = file.getframerate(), np.frombuffer(file.readframes(10**8), np.int16) / 32768
    with av.open(str(tmp_path / "film.recap.mp4")) as container:
        written = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert abs(len(written) - len(heard)) < 0.1 * rate
    shared = min(len(written), len(heard))
    assert decibels(written[:shared] - heard[:shared]) < decibels(heard) - 15  # all AAC's noise

    assert recap.clips[0].end < 100 < recap.clips[-1].start
    spans = (
        (at, at + clip.seconds) for at, clip in zip(clip_starts(recap), recap.clips, strict=True)
    )
    levels = [decibels(written[round(a * rate) : round(b * rate)]) for a, b in spans]
    levels = [level - clip.gain for level, clip in zip(levels, recap.clips, strict=True)]
    assert max(abs(a - b) for a, b in pairwise(levels)) < 7 and np.abs(written).max() < 0.9


def decibels(sound):
    return 10 * np.log10(np.mean(sound**2))


def small(image):
    return np.asarray(image.convert("RGB").resize(SIZE, reducing_gap=3), np.int16)


def on_screen(screen):
    from PIL import Image

    image = screen.grab(screen.picture_box.toRect()).toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return small(Image.frombytes("RGBX", image.size().toTuple(), bytes(image.constBits())))


def click(widget, point=None):
    xdotool(*move_to(widget, point), "click", 1)


def tick(box):
    click(box, QPoint(8, box.height() // 2))


def finish(window):
    page, controller = window.editor, window.editor.controller
    timeline, titles, bar = page.timeline, page.titles, page.tabs.tabBar()

    def settled():
        until(lambda: not (window.session.busy or controller.renderer.is_working))

    def drag(seconds, by):
        point = QPoint(round(timeline.axis.x(seconds)), int(sum(timeline.tracks.sound) / 2))
        xdotool(*move_to(timeline, point), "mousedown", 1)
        xdotool(*move_to(timeline, point + by))
        xdotool("mouseup", 1)
        settled()

    click(page.length.amount)
    xdotool("key", "ctrl+a", "type", "0:30\n")
    settled()
    click(bar, bar.tabRect(page.tabs.indexOf(titles)).center())
    click(titles.title.lines[0])
    xdotool("type", "--delay", 5, "The Light\tA recap")
    tick(titles.ending.wanted)
    for control in (titles.switches["burn_subtitles"], titles.dissolve):
        titles.form.ensureWidgetVisible(control)
        tick(control)
    xdotool("key", "Up", "Up")
    settled()
    part = timeline.reel.part_of(1)
    drag(part.position + part.seconds / 2, QPoint(0, -GAIN_PIXELS))
    drag(timeline.reel.part_of(2).position, QPoint(-25, 0))


def watch(window, folder):
    """Play the start in full screen, and then step to one frame of each kind."""
    page, controller = window.editor, window.editor.controller
    preview, theatre, reel, seen = controller.preview, page.theatre, controller.preview.reel, {}

    def keep():
        number = preview.frame_number
        blend, is_card = reel.blends.get(number), preview.part.card
        has_caption = reel.overlay_key(number * reel.frame_seconds)
        kind = "card" if is_card else "caption" if has_caption else "plain"
        kind = kind if blend is None else "dissolve" if blend.share else "fade"
        if not controller.player.playback.seeking:
            seen[f"{kind} {number}"] = on_screen(theatre.picture)

    click(page.viewer.fill)
    focus(theatre)
    assert theatre.windowState() & Qt.WindowState.WindowFullScreen
    xdotool("key", "k", "Home", "space")
    until(preview.sound.media.isPlaying)
    shutil.copy(preview.sound.media.source().toLocalFile(), folder / "heard.wav")
    until(lambda: keep() or preview.position > reel.part_of(1).position + 1)
    xdotool("key", "k")
    plain = next(n for n in range(90, 999) if not (n in reel.blends or reel.overlay_key(n / 25)))
    joins = [part.position + side for part in reel.parts[1:] for side in (-0.1, 0.1)]
    for time in (0.1, 1.2, plain / 25, *joins, reel.seconds - 1.2):
        preview.seek(time)
        until(lambda: not controller.player.playback.seeking)
        keep()
    xdotool("key", "Escape")
    focus(window)
    np.savez(folder / "seen.npz", frames=round(reel.seconds / reel.frame_seconds), **seen)


def main(folder):
    app, window = start()
    session = window.session
    focus(window)
    choose_file(app, "ctrl+o", folder / "film.mp4")
    until(lambda: session.document and session.document.complete and not session.busy)
    focus(window)
    finish(window)
    watch(window, folder)
    click(window.editor.export)
    until(app.activeModalWidget)
    dialog = app.activeModalWidget()
    focus(dialog)
    click(dialog.export)
    until(lambda: dialog.written)
    xdotool("key", "Escape")
    focus(window)
    choose_file(app, "ctrl+s", folder / "film")
    focus(window)
    subprocess.Popen(["xdotool", "key", "ctrl+q"])
    return app.exec()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
