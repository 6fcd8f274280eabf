"""What is put into the picture: the title, the end card, labels, subtitles and dissolves."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ...base.times import format_time
from ...engine.recap import ExportOptions
from ..controls import NumberBox, TimeField
from ..dialogs.options import MAX_LINE
from ..widgets import STRETCH, Button, Grow, Panel, Scrolled, column, label, row, set_role
from .controller import Controller

_SWITCHES = {
    "burn_subtitles": "Draw subtitles into the picture",
    "episode_labels": "Name each episode in a corner",
    "turning_point_cards": "A card at each turning point",
    "plain_cards": "Cards on black, with no still",
}
_WAITING = "Titles can be added once the clips have been chosen."
_NO_VIDEO = "Titles need the video."


class CardText(QWidget):
    """A card's two lines. Ticking it fills in a first suggestion."""

    edited = Signal(str)

    def __init__(self, name: str, suggestion: Callable[[], str]) -> None:
        super().__init__()
        self.wanted = QCheckBox(name)
        self.wanted.setProperty("role", "heading")
        self.lines = [
            QLineEdit(placeholderText=hint, maxLength=MAX_LINE)
            for hint in ("Its words", "A smaller line below")
        ]
        self.lines[0].setAccessibleName(name)
        self.lines[1].setAccessibleName(f"{name}, smaller line")
        self.setLayout(column(self.wanted, *self.lines, spacing=5))
        self.setFocusProxy(self.lines[0])
        self.wanted.clicked.connect(lambda wanted: self.edited.emit(suggestion() * wanted))
        for line in self.lines:
            line.textEdited.connect(lambda: self.edited.emit(self.text))

    @property
    def text(self) -> str:
        return "\n".join(line.text().strip() for line in self.lines).strip()

    def show_text(self, text: str | None) -> None:
        self.wanted.setChecked(bool(text))
        if (text or "") != self.text:  # or it would undo a typed space
            first, _, rest = (text or "").partition("\n")
            self.lines[0].setText(first)
            self.lines[1].setText(rest)


class TitlesPane(QWidget):
    def __init__(self, controller: Controller, refit: QAction) -> None:
        super().__init__()
        self._controller = controller
        self.title = CardText("Title", self._usual_title)
        self.ending = CardText("End card", self._usual_ending)
        self.still, self._still_row = (
            TimeField("Time of the title’s still", blank="automatic"),
            QWidget(),
        )
        self.use_frame = Button("Use This Frame", self._use_frame)
        self.use_frame.setToolTip("Put the title over the frame that the player shows.")
        self.any_frame = Button(clicked=partial(self._set_still, None), picture="close", flat=True)
        self.any_frame.setAccessibleName("Let Storycut choose the still")
        still = (label("Still", "muted"), self.still, self.any_frame, STRETCH, self.use_frame)
        self._still_row.setLayout(row(*still, spacing=2))
        self.still.typed.connect(self._set_still)
        self.switches = {option: QCheckBox(text) for option, text in _SWITCHES.items()}
        self.dissolve = NumberBox("Dissolves", (0, 5), 0.25, " s", "None")
        self.message = label(wrap=True, role="muted")
        self.refit = Button.for_action(refit, "Refit")
        self.form, self._footer = Scrolled(), Panel("tools")
        self._footer.setLayout(row(4, Grow(self.message), self.refit, margin=8))
        self.setLayout(column(self.form, self._footer, spacing=0))
        self.form.fill(
            self.title,
            self._still_row,
            *(6, self.ending, 6),
            *self.switches.values(),
            row(label("Dissolves"), self.dissolve, STRETCH),
            STRETCH,
        )
        self.setFocusProxy(self.title)
        self.title.edited.connect(partial(self._set_card, "Edit the Title", "title_card", 0))
        self.ending.edited.connect(partial(self._set_card, "Edit the End Card", "end_card", -1))
        for option, box in self.switches.items():
            box.clicked.connect(partial(self._switch, option, box))
        self.dissolve.valueChanged.connect(
            lambda seconds: controller.set_options("Change Dissolves", True, dissolve=seconds)
        )
        for signal in (controller.changed, controller.reel_changed):
            signal.connect(self._refresh)
        controller.playhead_moved.connect(self._follow_playhead)

    def _usual_title(self) -> str:
        """The recap's name, with a file's name such as "the-old.mill" spelt as words."""
        name = self._controller.recap.title if self._controller.recap else ""
        words = name if " " in name else re.sub(r"[-_.]+", " ", name)
        return words.title() if words.islower() else words

    def _usual_ending(self) -> str:
        is_unfinished = self._controller.has_limit or self._controller.player.episode
        return "The story continues" if is_unfinished else "The End"

    def _set_card(self, name: str, option: str, place: int, text: str) -> None:
        self._controller.set_options(name, True, **{option: text or None})
        self._show_card(place)

    def _show_card(self, place: int) -> None:
        preview = self._controller.preview
        if preview.reel.parts and (part := preview.reel.parts[place]).card:
            self._controller.transport.play(0)
            preview.seek(part.position + part.seconds / 2)

    def _switch(self, option: str, box: QCheckBox) -> None:
        self._controller.set_options("Change the Titles", False, **{option: box.isChecked()})
        self._controller.preview_here()

    def _use_frame(self) -> None:
        self._set_still(self._controller.player.frame_span[0])

    def _set_still(self, seconds: float | None) -> None:
        controller = self._controller
        if seconds is not None and controller.document and controller.clips:
            timed = controller.document.shown(controller.clips[0].episode).alignment
            if timed and seconds >= timed.duration:  # which ends at the spoiler limit
                controller.session.said.emit(
                    f"The still must be before {format_time(timed.duration)}."
                )
                return
        controller.set_options("Choose the Title’s Still", title_still=seconds)
        self._show_card(0)

    def _follow_playhead(self) -> None:
        controller = self._controller
        is_first = (
            bool(controller.clips) and controller.clips[0].episode == controller.player.episode
        )
        self.use_frame.setEnabled(is_first and not controller.is_on_card)

    def _refresh(self) -> None:
        controller, recap = self._controller, self._controller.recap
        is_ready = bool(controller.document and controller.document.videos and controller.clips)
        self.form.content.setEnabled(is_ready)
        excuse = _WAITING if controller.document and controller.document.videos else _NO_VIDEO
        problem, over = controller.renderer.problem, controller.seconds_over
        too_long = f"The video is {format_time(over)} over its length." if over else ""
        self.message.setText(problem or too_long if is_ready else excuse)
        set_role(self.message, "error" if problem else "warning" if over else "muted")
        self._footer.setVisible(bool(self.message.text()))
        self.refit.setVisible(bool(over) and not problem)
        options = recap.options if recap else ExportOptions()
        self.title.show_text(options.title_card)
        self.ending.show_text(options.end_card)
        self.still.show_time(options.title_still, typable=True)
        self._still_row.setVisible(bool(options.title_card) and not options.plain_cards)
        self.any_frame.setVisible(options.title_still is not None)
        for option, box in self.switches.items():
            box.setChecked(getattr(options, option))
        is_show = bool(recap and recap.show)
        self.switches["episode_labels"].setVisible(is_show)
        self.switches["turning_point_cards"].setVisible(not is_show)
        self.dissolve.show_value(options.dissolve)
        self._follow_playhead()
