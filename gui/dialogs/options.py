"""The choice of output format and its options, for one export or a whole batch."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from ...engine.export import FORMATS, TIMELINE_SUFFIXES
from ...engine.recap import ExportOptions
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from ..controls import NumberBox
from ..widgets import combo

MAX_LINE = 240  # characters; two such lines fit on a card
_HEIGHTS = (1080, 720, 480, 360)


def form() -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return layout


class CardLine(QLineEdit):
    """A card's first line. Its smaller lines are kept, and are edited under Titles."""

    def __init__(self) -> None:
        super().__init__(placeholderText="None", maxLength=MAX_LINE)
        self._rest = ""

    @property
    def card(self) -> str | None:
        return f"{self.text().strip()}\n{self._rest}".strip() if self.text().strip() else None

    def show_card(self, text: str | None) -> None:
        first, _, self._rest = (text or "").partition("\n")
        self.setText(first)


class OutputOptions(QWidget):
    """A form for the output format, which shows only the options that the format has."""

    cards_changed = Signal()

    def __init__(self, with_video: bool = True) -> None:
        super().__init__()
        unusable = () if with_video else (*VIDEO_OUTPUT_SUFFIXES, *TIMELINE_SUFFIXES)
        self.format = combo(
            "Format",
            {f"{name} ({end})": end for end, name in FORMATS.items() if end not in unusable},
        )
        self.picture_size = combo(
            "Size", {"As the source (fastest)": None, **{f"At most {h}p": h for h in _HEIGHTS}}
        )
        self.title_card, self.end_card = CardLine(), CardLine()
        self.dissolve = NumberBox("Dissolves", (0, 5), 0.25, " s", "None")
        self.point_cards = QCheckBox("Name each turning point on a card")
        self.burn = QCheckBox("Draw subtitles into the picture")
        self.loudness = QCheckBox("Level the clips’ sound")
        self.handles = NumberBox("Handles", (0, 600), 0.5, " s", "None")
        self.form = form()
        self._levelling: bool | None = None  # None until the user has said
        self._for_video = [self.picture_size, self.title_card, self.end_card, self.dissolve]
        self._for_video += [self.point_cards, self.burn]
        names = ("&Format", "Si&ze", "&Title", "&End card", "&Dissolves", "", "", "", "&Handles")
        fields = (self.format, *self._for_video, self.loudness, self.handles)
        for name, field in zip(names, fields, strict=True):
            self.form.addRow(name, field)
            field.setAccessibleName(name.replace("&", ""))
        self.loudness.clicked.connect(self._take_levelling)
        for signal in (
            self.title_card.textEdited,
            self.end_card.textEdited,
            self.point_cards.clicked,
        ):
            signal.connect(self.cards_changed)
        self.handles.setToolTip("Extra footage on each side of a clip, to trim in the editor.")
        self.setLayout(self.form)
        self.format.currentIndexChanged.connect(self._refresh)
        self._refresh()

    @property
    def suffix(self) -> str:
        return self.format.currentData()

    def applied_to(self, options: ExportOptions) -> ExportOptions:
        """Return `options` with the form's values. Options that the format lacks are unchanged."""
        if self.suffix in TIMELINE_SUFFIXES:
            return replace(options, handles=self.handles.value(), even_loudness=self._levelling)
        if self.suffix not in VIDEO_OUTPUT_SUFFIXES:
            return options
        return replace(
            options,
            title_card=self.title_card.card,
            end_card=self.end_card.card,
            turning_point_cards=self.point_cards.isChecked(),
            dissolve=self.dissolve.value(),
            burn_subtitles=self.burn.isChecked(),
            even_loudness=self._levelling,
            height=self.picture_size.currentData(),
        )

    def choose(self, suffix: str) -> bool:
        entry = self.format.findData(suffix.lower())
        if entry >= 0:
            self.format.setCurrentIndex(entry)
        return entry >= 0

    def show_options(self, options: ExportOptions) -> None:
        self.title_card.show_card(options.title_card)
        self.end_card.show_card(options.end_card)
        self.point_cards.setChecked(options.turning_point_cards)
        self.dissolve.setValue(options.dissolve)
        self.burn.setChecked(options.burn_subtitles)
        self._levelling = options.even_loudness
        self.picture_size.setCurrentIndex(max(0, self.picture_size.findData(options.height)))
        self.handles.setValue(options.handles)

    def show_levelling(self, is_timed: bool) -> None:
        """Show what the user chose or, until then, that only a timed recap is levelled."""
        self.loudness.setChecked(is_timed if self._levelling is None else self._levelling)

    def _take_levelling(self, wanted: bool) -> None:
        self._levelling = wanted

    def _refresh(self) -> None:
        is_video, is_timeline = (
            self.suffix in VIDEO_OUTPUT_SUFFIXES,
            self.suffix in TIMELINE_SUFFIXES,
        )
        for field in self._for_video:
            self.form.setRowVisible(field, is_video)
        self.form.setRowVisible(self.loudness, is_video or is_timeline)
        self.form.setRowVisible(self.handles, is_timeline)
