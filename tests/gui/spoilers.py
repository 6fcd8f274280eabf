"""Footage and lines that give themselves away, and a search of the whole window for them.

Past the limit the picture is pure green, and every line, heading and name has a telltale word.
"""

import re
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QFileDialog, QTabBar

from storycut.gui.editor.strip import Strip
from storycut.gui.editor.timeline import Timeline
from storycut.gui.rows import RowList
from storycut.media.cue import Cue
from storycut.media.subtitles.writing import format_subtitles
from tests.videos import ffmpeg

SCENE_SECONDS = 10
TELLTALE = re.compile("zorblat|quillfax", re.IGNORECASE)
_ROLES = [role for role in Qt.ItemDataRole if role <= Qt.ItemDataRole.AccessibleDescriptionRole]
_ROOMS = ("QUAY", "TOWER", "INN", "CHAPEL", "MARKET", "BOATHOUSE", "CELLAR", "CLIFF")
_EARLY = (
    "The lamp went dark at midnight, Mara, and the ferry struck the reef.",
    "Somebody cut the cable, Tomas, and I found his knife.",
    "My father kept that light for forty years, Mara, and never slept.",
    "The council blames him, Tomas, and wants him in prison.",
    "A stranger paid for his room with wet coins, Mara.",
    "Then we must search his luggage before dawn, Tomas.",
    "The priest heard a confession that he will not repeat, Mara.",
    "I will make him talk, Tomas, whatever it costs me.",
)
_LATE = (
    "It was you who killed the keeper, Zorblat, and I can prove it.",
    "I confess, I poisoned him with quillfax for the gold.",
    "You are my own brother, Zorblat, and you betrayed us all.",
    "The quillfax is buried under the lighthouse with his body.",
    "Drop the gun, Zorblat, the police have surrounded this island.",
    "Nobody takes my quillfax, I would rather jump.",
    "They hanged you in my dream, Zorblat, and now you are dead.",
    "We burned the quillfax, and the village is finally safe.",
)


def write_story(stem, early, late, first=0, script=False):
    """Write a video and its subtitles: `early` scenes of two lines, then `late` ones."""
    seconds, limit = (early + late) * SCENE_SECONDS, early * SCENE_SECONDS
    green = f"drawbox=c=0x00ff00:t=fill:enable='gte(t,{limit})'"
    picture = ("-f", "lavfi", "-i", f"color=0x7a5040:s=64x36:r=10:d={seconds}", "-vf", green)
    ffmpeg(*picture, "-g", 10, "-pix_fmt", "yuv420p", f"{stem}.mp4")
    lines = [*_EARLY[2 * first :][: 2 * early], *_LATE[2 * first :][: 2 * late]]
    cues = [Cue(5 * n + 1, 5 * n + 4, line) for n, line in enumerate(lines)]
    stem.with_name(f"{stem.name}.srt").write_text(format_subtitles(cues, ".srt"), "utf-8")
    if script:
        scenes = (_scene(n, n >= early, lines[2 * n : 2 * n + 2]) for n in range(early + late))
        stem.with_name(f"{stem.name}.fountain").write_text("\n".join(scenes), "utf-8")
    return stem.with_name(f"{stem.name}.mp4")


def _scene(number, is_late, lines):
    room, second = (
        (f"QUILLFAX {_ROOMS[number]}", "ZORBLAT") if is_late else (_ROOMS[number], "MARA")
    )
    action = f"{second.title()} comes in."
    return f"INT. {room} - NIGHT\n\n{action}\n\nTOMAS\n{lines[0]}\n\n{second}\n{lines[1]}\n"


class Lookout:
    """Collects the spoilers that the application shows, as `words` and `pictures`."""

    def __init__(self, window):
        self.window, self.words, self.pictures, self.read = window, set(), 0, set()
        self.typed = ""  # the user's own words are no spoiler

    @property
    def found(self):
        return {kind for kind in ("words", "pictures") if getattr(self, kind)}

    @contextmanager
    def watching(self):
        """Look at every change, at every frame, and between them."""
        controller = self.window.editor.controller
        timer = QTimer(interval=400, timeout=self.look)
        looks = [(self.window.session.changed, self.look), (controller.stills.arrived, self.see)]
        looks.append((controller.player.frame_changed, self._see_player))
        for signal, look in looks:
            signal.connect(look)
        timer.start()
        try:
            yield self
        finally:
            timer.stop()
            for signal, look in looks:
                signal.disconnect(look)

    def look(self):
        widgets = (widget for widget in QApplication.allWidgets() if not _in_chooser(widget))
        texts = {text for widget in widgets for text in _texts(widget) if text}
        self.read |= texts
        own = {self.typed, f"No “{self.typed}” has appeared so far."}
        self.words |= {text for text in texts - own if TELLTALE.search(text)}
        self.see()

    def see(self):
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible():
                self.pictures += _has_green(widget)

    def scroll_through(self, view):
        """Bring each row on screen, which fetches its still."""
        for row in range(0, len(view.rows), 3):
            view.scrollTo(view.model().index(row), RowList.ScrollHint.PositionAtTop)
            self.see()

    def _see_player(self):
        self.pictures += _has_green(self.window.editor.viewer.picture)


def _in_chooser(widget):
    """A file chooser is the system's, and lists whatever the user's folders hold."""
    return widget is not None and (isinstance(widget, QFileDialog) or _in_chooser(widget.parent()))


def _texts(widget):
    """All that a widget can say, whether or not it is in front just now."""
    yield from (widget.toolTip(), widget.statusTip(), widget.windowTitle())
    yield from (widget.accessibleName(), widget.accessibleDescription())
    for name in ("text", "plainText", "placeholderText", "currentText", "title"):
        if isinstance(text := widget.property(name), str):
            yield text
    for action in widget.actions():
        yield from (action.text(), action.toolTip())
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, QAbstractItemView | QComboBox) and (model := widget.model()):
        for row in range(model.rowCount()):
            data = (model.data(model.index(row, 0), role) for role in _ROLES)
            yield from (text for text in data if isinstance(text, str))
    if isinstance(widget, Strip):
        for x in range(0, widget.width(), 40):
            for lane in ("flags", "curves", "scores", "clips"):
                yield from widget.explain(QPointF(x, sum(getattr(widget.lanes, lane)) / 2))
    if isinstance(widget, Timeline):
        for x in range(0, widget.width(), 40):
            for track in (widget.tracks.picture, widget.tracks.sound):
                yield from widget.explain(QPointF(x, sum(track) / 2))


def _has_green(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    red, green, blue, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).T
    return int(np.count_nonzero((green > 200) & (red < 50) & (blue < 50)) > 20)
