"""One edit of the sample on a real X server, with the mouse and keys moved from outside."""

import json
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
from PySide6.QtCore import QPoint

from storycut.engine.project import load_project
from storycut.engine.sources import SAMPLE
from storycut.gui.app import start
from storycut.media.probe import probe
from storycut.media.subtitles import read_track
from storycut.media.subtitles.tracks import tracks_inside
from tests.gui.desktop import (
    choose_file,
    focus,
    move_to,
    needs_desktop,
    run_on_desktop,
    until,
    xdotool,
)

OUTPUTS = (".mp4", ".srt", ".otio", ".edl", ".xml", ".fcpxml")


@needs_desktop
def test_every_output_matches_the_edited_list(tmp_path, empty_home):
    run_on_desktop(__name__, tmp_path)
    clips, video = load_project(tmp_path / "edited.storycut").clips, probe(SAMPLE.video)
    frames = [(video.frame_at(clip.start), video.frame_at(clip.end)) for clip in clips]
    assert frames != sorted(frames)

    source, cut = pictures(SAMPLE.video), pictures(tmp_path / "recap.mp4")
    wanted = np.concatenate([source[first:last] for first, last in frames])
    assert cut.shape == wanted.shape
    assert np.abs(cut - wanted).mean(axis=(1, 2)).max() < 1

    said = " ".join(clip.text for clip in clips).split()
    for track in (read_track(tmp_path / "recap.srt"), *tracks_inside(tmp_path / "recap.mp4")):
        assert " ".join(cue.text for cue in track.cues).split() == said
    for suffix, read in TIMELINES.items():
        assert read(tmp_path / f"recap{suffix}", video.frame_rate) == frames, suffix


def pictures(path):
    with av.open(str(path)) as container:
        small = (
            frame.to_ndarray(width=64, height=36, format="gray")
            for frame in container.decode(video=0)
        )
        return np.array(list(small), np.int16)


def otio_frames(path, rate):
    clips = json.loads(path.read_text("utf-8"))["tracks"]["children"][0]["children"]
    ranges = (clip["source_range"] for clip in clips)
    parts = ((each["start_time"]["value"], each["duration"]["value"]) for each in ranges)
    return [(start, start + length) for start, length in parts]


def edl_frames(path, rate):
    def frame(timecode):
        hours, minutes, seconds, frames = map(int, timecode.split(":"))
        return ((hours * 60 + minutes) * 60 + seconds) * round(rate) + frames

    events = re.findall(r"^\d+ .* C +(\S+) (\S+) \S+ \S+\s*$", path.read_text(), re.MULTILINE)
    return [(frame(first), frame(last)) for first, last in events]


def xml_frames(path, rate):
    items = ElementTree.parse(path).findall(".//sequence/media/video/track/clipitem")
    return [(int(item.findtext("in")), int(item.findtext("out"))) for item in items]


def fcpxml_frames(path, rate):
    def frames(clip, name):
        return Fraction(clip.get(name).removesuffix("s")) * rate

    clips = ElementTree.parse(path).findall(".//spine/asset-clip")
    return [(frames(c, "start"), frames(c, "start") + frames(c, "duration")) for c in clips]


TIMELINES = {".otio": otio_frames, ".edl": edl_frames, ".xml": xml_frames, ".fcpxml": fcpxml_frames}


def edit(window):
    page, session = window.editor, window.session
    script, clips, player = page.script.view, page.clips.view, page.controller.player

    def words():
        return " ".join(clip.text for clip in session.recap.clips)

    def edited(*arguments):
        before = session.recap
        xdotool(*arguments)
        until(lambda: session.recap is not before and not session.busy)

    edited(*move_to(page.length.amount), "click", 1, "key", "ctrl+a", "1", "Return", "Escape")
    assert session.recap.request.duration == 60 and 50 < session.recap.seconds <= 60

    long_lines = [(n, line) for n, line in enumerate(script.rows) if len(line.text) > 30]
    spoken = [(n, line) for n, line in long_lines if line.kind == "dialogue" and line.span]
    row = next(n for n, line in spoken if script.played(line) == 1)
    wanted = next(line.text for _, line in spoken if not script.played(line))
    script.scrollTo(script.model().index(row))
    xdotool(*move_to(script.viewport(), script.row_box(row).center()), "click", 1)
    edited("key", "Delete")
    assert script.rows[row].text not in words()

    assert wanted not in words()
    xdotool("key", "ctrl+f", "type", "--delay", 5, f'"{wanted.lower()}"')
    edited("key", "Escape", "Return")
    assert wanted in words()

    ruler = QPoint(round(page.strip.axis.x(5)), int(sum(page.strip.lanes.ruler) / 2))
    xdotool(*move_to(page.strip, ruler), "click", 1)
    until(lambda: not player.playback.seeking)
    xdotool("key", "i", "shift+Right", "shift+Right", "shift+Right")
    until(lambda: not player.playback.seeking)
    edited("key", "o")
    first, second = session.recap.clips[:2]
    assert first.text == "" and first.start < 5.5 < 7.5 < first.end

    clips.scrollToTop()
    xdotool(*move_to(clips.viewport(), clips.row_box(1).center()), "mousedown", 1)
    xdotool(*move_to(clips.viewport(), clips.row_box(0).topLeft() + QPoint(99, 4)))
    edited("mouseup", 1)
    swapped = session.recap.clips
    assert (swapped[0].start, swapped[1].start) == (second.start, first.start)
    edited("key", "ctrl+z")
    assert session.recap.clips[:2] == (first, second)
    edited("key", "ctrl+shift+z")
    assert session.recap.clips == swapped


def save_and_reopen(app, window, path):
    session, saved = window.session, window.session.recap.clips
    choose_file(app, "ctrl+s", path)
    until(lambda: not session.document.modified)
    focus(window)
    xdotool("key", "ctrl+w")
    until(lambda: window.start.isVisible())
    xdotool(*move_to(window.start.recent[0]), "click", 1)
    until(lambda: session.document and not session.busy)
    assert session.recap.clips == saved == window.editor.clips.view.rows


def export(app, window, folder):
    xdotool(*move_to(window.editor.export), "click", 1)
    until(app.activeModalWidget)
    dialog = app.activeModalWidget()
    focus(dialog)
    for suffix in OUTPUTS:
        xdotool(*move_to(dialog.name), "click", 1, "key", "ctrl+a")
        xdotool("type", "--delay", 2, folder / f"recap{suffix}")
        xdotool("key", "Return")
        until(lambda suffix=suffix: dialog.written == folder / f"recap{suffix}")
    xdotool("key", "Escape")
    focus(window)


def main(folder):
    app, window = start()
    session = window.session
    focus(window)
    xdotool(*move_to(window.start.sample), "click", 1)
    until(lambda: session.document and session.document.complete and not session.busy)
    edit(window)
    save_and_reopen(app, window, folder / "edited")
    export(app, window, folder)
    subprocess.Popen(["xdotool", "key", "ctrl+q"])
    return app.exec()


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
