"""Narration and music: whether there is any, the words, and how loud each is."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QSlider, QWidget

from .. import tasks
from ..dialogs import ask
from ..widgets import STRETCH, Button, Grow, OneLine, column, label, row, set_role, tooltip
from .controller import Controller

_MUSIC_SUFFIXES = (".aac", ".aiff", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav")
_NO_WORDS = "Nothing yet. Type here what the narrator is to say."
_NOT_NARRATED = "A narrator can speak the synopsis, or words that you give each clip."


class VolumeSlider(QWidget):
    def __init__(self, name: str, changed: Callable[[float], None]) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(200)
        self.slider.setSingleStep(5)
        self.slider.setAccessibleName(name)
        self._percent = label(role="muted")
        self._percent.setFixedWidth(self.fontMetrics().horizontalAdvance("200% "))
        self.setLayout(row(label("Volume", "muted"), Grow(self.slider), self._percent))
        self.slider.valueChanged.connect(lambda percent: changed(percent / 100))

    def show_volume(self, volume: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * volume))
        self._percent.setText(f"{volume:.0%}")


class SoundPane(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.narrate = QCheckBox("Narrate")
        self.narration_volume = self._volume("Narration volume", "narration_volume")
        self.over = OneLine(role="muted")
        self.words = QPlainTextEdit(tabChangesFocus=True)
        self.words.setAccessibleName("Narration over the selected clip")
        self.words.setMinimumHeight(3 * self.fontMetrics().height())
        self.music = OneLine()
        self.choose = Button("Choose…", self.choose_music)
        self.choose.setAccessibleName("Choose music")
        self.remove = Button(clicked=partial(self._use_music, None), picture="close", flat=True)
        self.remove.setAccessibleName("Remove the music")
        self.music_volume = self._volume("Music volume", "music_volume")
        self._narration = QWidget()
        narration = column(self.narrate, self.narration_volume, 2, self.over, Grow(self.words), 8)
        self._narration.setLayout(narration)
        layout = column(
            Grow(self._narration),
            row(label("Music", "heading"), Grow(self.music), self.remove, self.choose),
            self.music_volume,
            STRETCH,
            margin=12,
        )
        self.setLayout(layout)
        self.narrate.clicked.connect(controller.set_narrate)
        self.words.textChanged.connect(self._take_words)
        controller.changed.connect(self._refresh)

    def choose_music(self) -> None:
        session = self._controller.session
        if path := ask.file(self, "Choose Music", session.preferences.folder, _MUSIC_SUFFIXES):
            session.start("music", session.media, tasks.checked_music, path, done=self._use_music)

    def _volume(self, name: str, option: str) -> VolumeSlider:
        change = partial(self._controller.set_options, name.title(), True)
        return VolumeSlider(name, lambda volume: change(**{option: volume}))

    def _use_music(self, path: Path | None) -> None:
        self._controller.set_options("Choose Music" if path else "Remove Music", music=path)

    def _take_words(self) -> None:
        index, words = self._controller.clip, self.words.toPlainText()
        if index is not None and not self._controller.set_narration(index, words):
            self.over.setText("These last words are not kept")
            set_role(self.over, "error")

    def _refresh(self) -> None:
        controller, clip = self._controller, self._controller.selected
        self.setEnabled(controller.shown.alignment is not None)
        if (recap := controller.recap) is None:
            return
        # The window cannot give a series its synopses, but one may come with them.
        mute = controller.player.episode and not any(e.analysis.synopsis for e in recap.episodes)
        self._narration.setVisible(not mute)
        self.setFocusProxy(self.choose if mute else self.narrate)
        narrated, music = recap.request.narrate, recap.options.music
        self.narrate.setChecked(narrated)
        self.narration_volume.setEnabled(narrated)
        self.narration_volume.show_volume(recap.options.narration_volume)
        index = controller.clip
        self.over.setText("Select a clip" if index is None else f"Spoken over clip {index + 1}")
        set_role(self.over, "muted")
        self.words.setEnabled(narrated and clip is not None)
        self.words.setPlaceholderText(_NO_WORDS if narrated else _NOT_NARRATED)
        words = clip.narration if clip else ""
        if words.split() != self.words.toPlainText().split():  # or it would undo a typed space
            with QSignalBlocker(self.words):
                self.words.setPlainText(words)
        self.music.setText(music.name if music else "None")
        self.music.setToolTip(tooltip(str(music or "")))
        self.remove.setVisible(music is not None)
        self.music_volume.setEnabled(music is not None)
        self.music_volume.show_volume(recap.options.music_volume)
