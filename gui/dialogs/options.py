"""The choice of output format and its options, for one export or a whole batch."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from ...engine.export import FORMATS, TIMELINE_SUFFIXES
from ...engine.recap import ExportOptions
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from ..widgets import combo

_HEIGHTS = (1080, 720, 480, 360)
_WISHES = dict(zip(Qt.CheckState, (False, None, True), strict=True))


def form() -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return layout


class OutputOptions(QWidget):
    """A form for the output format, which shows only the options that the format has."""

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
        self.title_card = QLineEdit(placeholderText="None", maxLength=200)
        self.dissolve = _seconds("None", 5, 0.25)
        self.point_cards = QCheckBox("Name each turning point on a card")
        self.loudness = QCheckBox("Even out the loudness", tristate=True)
        self.handles = _seconds("None", 600, 0.5)
        self.form = form()
        self._for_video = [self.picture_size, self.title_card, self.dissolve]
        self._for_video += [self.point_cards, self.loudness]
        names = ("&Format", "Si&ze", "&Title card", "&Dissolves", "", "", "&Handles")
        for name, field in zip(names, (self.format, *self._for_video, self.handles), strict=True):
            self.form.addRow(name, field)
            field.setAccessibleName(name.replace("&", ""))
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
            return replace(options, handles=self.handles.value())
        if self.suffix not in VIDEO_OUTPUT_SUFFIXES:
            return options
        return replace(
            options,
            title_card=self.title_card.text().strip() or None,
            turning_point_cards=self.point_cards.isChecked(),
            dissolve=self.dissolve.value(),
            even_loudness=_WISHES[self.loudness.checkState()],
            height=self.picture_size.currentData(),
        )

    def choose(self, suffix: str) -> bool:
        entry = self.format.findData(suffix.lower())
        if entry >= 0:
            self.format.setCurrentIndex(entry)
        return entry >= 0

    def show_options(self, options: ExportOptions) -> None:
        self.title_card.setText(options.title_card or "")
        self.point_cards.setChecked(options.turning_point_cards)
        self.dissolve.setValue(options.dissolve)
        states = {wish: state for state, wish in _WISHES.items()}
        self.loudness.setCheckState(states[options.even_loudness])
        self.picture_size.setCurrentIndex(max(0, self.picture_size.findData(options.height)))
        self.handles.setValue(options.handles)

    def _refresh(self) -> None:
        for field in self._for_video:
            self.form.setRowVisible(field, self.suffix in VIDEO_OUTPUT_SUFFIXES)
        self.form.setRowVisible(self.handles, self.suffix in TIMELINE_SUFFIXES)


def _seconds(zero: str, most: float, step: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(maximum=most, singleStep=step, suffix=" s")
    box.setSpecialValueText(zero)
    return box
