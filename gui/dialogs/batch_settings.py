"""The settings that a whole batch shares."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ...engine.batch import SERVERS
from ...engine.options import options_of
from ...engine.recap import ExportOptions, Request
from ...engine.selection.policy import PREVIOUSLY_SECONDS
from ..controls import LengthControl, ModelBox, SpoilerBox, usual_request
from ..preferences import Preferences
from ..widgets import STRETCH, Button, column, combo, row
from . import ask
from .options import OutputOptions

_OUTPUT_NAME = "Recaps"


class BatchSettings(QWidget):
    def __init__(self, preferences: Preferences, folder: Path) -> None:
        super().__init__()
        self._preferences, self._folder = preferences, folder
        self.folder = QLineEdit(_OUTPUT_NAME, placeholderText=_OUTPUT_NAME)
        self.folder.setAccessibleName("Output folder")
        self.folder.setToolTip("A plain name is a folder inside the one being processed.")
        browse = Button(clicked=self._choose, picture="folder", flat=True)
        browse.setAccessibleName("Choose the output folder")
        self.length, self.spoilers = LengthControl(), SpoilerBox(with_playhead=False)
        self.length.slider.hide()
        self.length.show_request(usual_request(preferences.length), 999, None)
        self.model, self.output = ModelBox(), OutputOptions()
        self.model.show_model(preferences.model)
        self.output.format.setSizeAdjustPolicy(
            self.model.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.previously = QCheckBox("Only a “previously on” for each episode")
        self.server = combo("Media server", {name.title(): name for name in SERVERS})
        self.server.setToolTip(
            "Plex lists it as an extra of its episode; the others as a special just before it."
        )
        self.server.setEnabled(False)
        self.length.changed.connect(self._follow_length)
        self._follow_length()
        self.previously.toggled.connect(self._follow_previously)
        fields = self.output.form
        fields.insertRow(0, "Save in", row(self.folder, browse, spacing=2))
        fields.insertRow(1, "&Length", self.length)
        fields.insertRow(2, "&Up to", self.spoilers)
        fields.insertRow(3, "&Model", self.model)
        fields.insertRow(0, "Play in", self.server)
        self.setLayout(column(self.previously, self.output, STRETCH))
        self.setFixedWidth(self.sizeHint().width())
        order = (
            self.previously,
            self.server,
            self.folder,
            browse,
            *self.length.unit.buttons.values(),
            self.length.amount,
            self.spoilers,
            self.model,
        )
        for first, second in zip(order, (*order[1:], self.output.format), strict=True):
            self.setTabOrder(first, second)

    @property
    def value(self) -> dict[str, Any]:
        """The arguments for `api.batch`."""
        previously = self.previously.isChecked()
        limit = None if previously else self.spoilers.currentData() or None
        request = Request(**self.length.choices, until_turning_point=limit)
        typed = self.folder.text().strip() or ("." if previously else _OUTPUT_NAME)
        return {
            "output": ask.typed_path(typed, self._folder),
            "format": self.output.suffix,
            "previously": previously,
            "server": self.server.currentData() if previously else None,
            "model": self.model.currentData(),
            "device": self._preferences.device,
            **options_of(request, self.output.applied_to(ExportOptions())),
        }

    def _follow_previously(self, wanted: bool) -> None:
        if self.folder.text() in ("", _OUTPUT_NAME):
            self.folder.setText("" if wanted else _OUTPUT_NAME)
        self.folder.setPlaceholderText("Beside each episode" if wanted else _OUTPUT_NAME)
        usual = usual_request(self._preferences.length)
        self.length.show_request(
            Request(duration=PREVIOUSLY_SECONDS) if wanted else usual, 999, None
        )
        self.spoilers.setEnabled(not wanted)
        self.server.setEnabled(wanted)
        self._follow_length()

    def _follow_length(self) -> None:
        self.output.show_levelling(self.length.unit.value == "duration")

    def _choose(self) -> None:
        if folder := ask.folder(self, "Output Folder", self._folder):
            self.folder.setText(str(folder))
