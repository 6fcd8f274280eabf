"""The recap's sound: levelling, the selected clip's own, narration and music."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPlainTextEdit, QSlider, QWidget

from ...engine.narration import VOICES
from ...engine.recap import GAIN_RANGE, ExportOptions
from .. import tasks
from ..controls import NumberBox
from ..dialogs import ask
from ..widgets import (
    STRETCH,
    Button,
    Grow,
    OneLine,
    Scrolled,
    column,
    combo,
    label,
    row,
    set_role,
    tooltip,
)
from .controller import Controller
from .facts import gain_text

_MUSIC_SUFFIXES = (".aac", ".aiff", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav")
_LONGEST_SPLIT = 30  # seconds
_WAITING = "The sound can be set once the clips have been chosen."
_NO_VIDEO = "Sound needs the video."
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


class ClipSound(QWidget):
    """The selected clip's gain, and how far its sound leads and trails its picture."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.name, self.levelling = label(role="heading"), OneLine(role="muted")
        self.gain = NumberBox("Clip’s gain", GAIN_RANGE, 1, " dB")
        self.gain.setDecimals(1)
        self.lead = NumberBox("Sound leads by", (0, _LONGEST_SPLIT), 0.25, " s")
        self.trail = NumberBox("Sound trails by", (0, _LONGEST_SPLIT), 0.25, " s")
        self.gain.setToolTip("Make this clip louder or quieter than the others.")
        self.lead.setToolTip("Start the sound before the picture, under the clip before.")
        self.trail.setToolTip("Let the sound run on under the next clip.")
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        boxes = {"Gain": self.gain, "Leads by": self.lead, "Trails by": self.trail}
        for place, (name, box) in enumerate(boxes.items()):
            box.setMinimumWidth(box.fontMetrics().horizontalAdvance("-00.0 dB") + 24)
            grid.addWidget(label(name, "muted"), 0, place)
            grid.addWidget(box, 1, place)
            box.valueChanged.connect(partial(self._take, box))
        self.setLayout(column(row(self.name, Grow(self.levelling)), grid, spacing=4))
        for signal in (controller.changed, controller.reel_changed):
            signal.connect(self._refresh)

    def _take(self, box: NumberBox, value: float) -> None:
        if (index := self._controller.clip) is None:
            return
        if box is self.gain:
            self._controller.set_gain(index, value, gradual=True)
        else:
            lead, trail = (value, None) if box is self.lead else (None, value)
            self._controller.set_split_edit(index, lead, trail, gradual=True)
        self._refresh()  # the edit may have been cut short, or refused

    def _refresh(self) -> None:
        index, clip = self._controller.clip, self._controller.selected
        part = self._controller.renderer.reel.part_of(index)
        self.setEnabled(clip is not None)
        self.name.setText("No clip selected" if index is None else f"Clip {index + 1}")
        is_levelled = part is not None and abs(part.levelling) >= 0.05
        self.levelling.setText(
            f"levelled by {gain_text(part.levelling)}" if part and is_levelled else ""
        )
        values = (clip.gain, clip.sound_lead, clip.sound_trail) if clip else (0, 0, 0)
        for box, value in zip((self.gain, self.lead, self.trail), values, strict=True):
            box.show_value(value)


class SoundPane(Scrolled):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.message = label(wrap=True, role="muted")
        self.level = QCheckBox("Level the clips")
        self.level.setToolTip(
            "Bring every clip to the same loudness, by its dialogue if it has any."
        )
        self.clip = ClipSound(controller)
        self.narrate = QCheckBox("Narrate")
        self.narrate.setToolTip(_NOT_NARRATED)
        for box in (self.level, self.narrate):
            box.setProperty("role", "heading")
        voices = {voice.label: name for name, voice in VOICES.items()}
        self.voice = combo("Voice", {"Automatic voice": None, **voices})
        self.voice.setToolTip(
            "Automatic is in the narration’s language. A new voice is downloaded."
        )
        self.voice.setSizeAdjustPolicy(
            self.voice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.narration_volume = self._volume("Narration volume", "narration_volume")
        self.over = OneLine(role="muted")
        self.words = QPlainTextEdit(tabChangesFocus=True, placeholderText=_NO_WORDS)
        self.words.setAccessibleName("Narration over the selected clip")
        self.words.setFixedHeight(5 * self.fontMetrics().height())
        self.music = OneLine()
        self.choose = Button("Choose…", self.choose_music)
        self.choose.setAccessibleName("Choose music")
        self.remove = Button(clicked=partial(self._use_music, None), picture="close", flat=True)
        self.remove.setAccessibleName("Remove the music")
        self.music_volume = self._volume("Music volume", "music_volume")
        self._narration, self._details = QWidget(), QWidget()
        self._details.setLayout(column(self.narration_volume, self.over, self.words, spacing=6))
        self._narration.setLayout(
            column(row(self.narrate, Grow(self.voice)), self._details, 6, spacing=6)
        )
        self.fill(
            *(self.message, self.level, 6, self.clip, 8, self._narration),
            row(label("Music", "heading"), Grow(self.music), self.remove, self.choose),
            self.music_volume,
            STRETCH,
        )
        self.setFocusProxy(self.level)
        self.level.clicked.connect(
            lambda wanted: controller.set_options("Change the Levelling", even_loudness=wanted)
        )
        self.voice.activated.connect(
            lambda: controller.set_options("Change the Voice", voice=self.voice.currentData())
        )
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
        controller, recap = self._controller, self._controller.recap
        has_video = bool(controller.document and controller.document.videos)
        self.content.setEnabled(controller.shown.alignment is not None)
        self.message.setText(_WAITING if has_video else _NO_VIDEO)
        self.message.setVisible(not (has_video and self.content.isEnabled()))
        options = recap.options if recap else ExportOptions()
        self.level.setChecked(recap is None or recap.is_levelled)
        self._show_narration(recap is not None and recap.request.narrate, options)
        self.music.setText(options.music.name if options.music else "None")
        self.music.setToolTip(tooltip(str(options.music or "")))
        self.remove.setVisible(options.music is not None)
        self.music_volume.setVisible(options.music is not None)
        self.music_volume.show_volume(options.music_volume)

    def _show_narration(self, narrated: bool, options: ExportOptions) -> None:
        index, clip = self._controller.clip, self._controller.selected
        # The window cannot give a series its synopses, but one may come with them.
        episodes = self._controller.document.episodes if self._controller.document else ()
        is_series = bool(self._controller.player.episode)
        self._narration.setVisible(not is_series or any(e.analysis.synopsis for e in episodes))
        self._details.setVisible(narrated)
        self.narrate.setChecked(narrated)
        self.narration_volume.show_volume(options.narration_volume)
        if options.voice and self.voice.findData(options.voice) < 0:
            self.voice.addItem(options.voice, options.voice)
        self.voice.setCurrentIndex(self.voice.findData(options.voice) if options.voice else 0)
        self.voice.setEnabled(narrated)
        self.over.setText("Select a clip" if index is None else f"Spoken over clip {index + 1}")
        set_role(self.over, "muted")
        self.words.setEnabled(clip is not None)
        words = clip.narration if clip else ""
        if words.split() != self.words.toPlainText().split():  # or it would undo a typed space
            with QSignalBlocker(self.words):
                self.words.setPlainText(words)
