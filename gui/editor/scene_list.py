"""The episode's scenes, and the model that scores them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QWidget

from ..controls import ModelBox
from ..look.icons import draw_icon
from ..look.marks import draw_text, draw_turning_point
from ..look.theme import colors, resized
from ..rows import TICK_COLUMN, RowList, draw_still, draw_tick
from ..widgets import STRETCH, column, combo, label, row
from .controller import Controller
from .facts import SceneFacts, is_doubtful, scene_facts

_COMING = "The scenes appear here as soon as they have been found."


class SceneRows(RowList):
    has_ticks = True

    def __init__(self, controller: Controller) -> None:
        super().__init__("Scenes")
        self._controller = controller
        self.setUniformItemSizes(True)
        controller.stills.arrived.connect(self.viewport().update)

    def describe(self, row: int) -> list[str]:
        return scene_facts(self._controller.shown, self.rows[row]).lines()

    def row_height(self, row: int) -> int:
        return max(52, 3 * self.fontMetrics().height() + 3) + 14

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        shown, scene = self._controller.shown, self.rows[row]
        facts = scene_facts(shown, scene)
        tick = QRectF(box.left() + 7, box.center().y() - 8, 16, 16)
        if facts.excluded:
            draw_icon(painter, "exclude", colors().muted, tick.adjusted(-2, -2, 2, 2))
            painter.setOpacity(0.5)
        elif facts.score is not None:
            draw_tick(painter, tick, facts.chosen)
        left = box.left() + TICK_COLUMN - 3
        if shown.sources.video:
            video, spans = self._controller.player.video, shown.placement(scene).spans
            still = self._controller.stills.within(video, *spans[0]) if video and spans else None
            left = draw_still(painter, box, left, still)
        height, small = (box.height() - 10) / 3, resized(self.font(), 0.9)
        first = QRectF(left, box.top() + 5, box.right() - left - 6, height)
        _draw_name(painter, first, self.font(), facts)
        draw_text(painter, first.translated(0, height), facts.gist, small, colors().muted)
        _draw_figures(painter, first.translated(0, 2 * height), small, facts)


def _draw_name(painter: QPainter, line: QRectF, font: QFont, facts: SceneFacts) -> None:
    right, middle = line.right(), line.center().y()
    for number in reversed(facts.turning_points):
        draw_turning_point(painter, QPointF(right - 8, middle), number, font)
        right -= 19
    if facts.pinned:
        draw_icon(painter, "pin", colors().accent_text, QRectF(right - 16, middle - 8, 16, 16))
        right -= 18
    text = line.adjusted(0, 0, right - line.right(), 0)
    used = draw_text(painter, text, f"{facts.number}", resized(font, 0.95), colors().muted) + 6
    bold = resized(font, 0.95, bold=True)
    draw_text(painter, text.adjusted(used, 0, 0, 0), facts.name, bold, colors().text)


def _draw_figures(painter: QPainter, line: QRectF, font: QFont, facts: SceneFacts) -> None:
    """Draw the score as a bar, a warning if the match is doubtful, and the length if it fits."""
    if facts.score is None:
        return
    track = QRectF(line.left(), line.center().y() - 2, 36, 4)
    painter.setPen(Qt.PenStyle.NoPen)
    for color, share in (
        (colors().line, 1.0),
        (colors().accent if facts.chosen else colors().muted, facts.score),
    ):
        painter.setBrush(QColor(color))
        painter.drawRoundedRect(track.adjusted(0, 0, (share - 1) * track.width(), 0), 2, 2)
    rest = line.adjusted(track.width() + 8, 0, 0, 0)
    if facts.doubtful:
        mark = QRectF(rest.left(), line.center().y() - 7, 13, 13)
        draw_icon(painter, "warning", colors().warning, mark)
        used = draw_text(painter, rest.adjusted(16, 0, 0, 0), facts.match, font, colors().warning)
        rest.adjust(used + 26, 0, 0, 0)
    if painter.fontMetrics().horizontalAdvance(facts.length) < rest.width():
        draw_text(painter, rest, facts.length, font, colors().muted)


class SceneList(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.view, self.model = SceneRows(controller), ModelBox()
        self.filter = combo("Which scenes", {"All": "", "In recap": "in", "Doubtful": "doubtful"})
        self.model.setSizeAdjustPolicy(
            ModelBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.model.setMinimumContentsLength(7)
        top = row(self.filter, STRETCH, label("Model", "muted"), self.model, margin=6)
        self.setLayout(column(top, self.view, spacing=0))
        self.setFocusProxy(self.view)
        session = controller.session
        self.model.activated.connect(lambda: session.choose_model(self.model.currentData()))
        self.filter.currentIndexChanged.connect(self._refresh)
        self.view.picked.connect(lambda index: controller.select_scene(self.view.rows[index]))
        self.view.ticked.connect(
            lambda index: controller.scene_edits.toggle_scene(self.view.rows[index])
        )
        self.view.entered.connect(lambda: controller.scene_edits.toggle_scene(controller.scene))
        self.view.opened.connect(lambda: controller.transport.play())
        controller.changed.connect(self._refresh)
        controller.scene_revealed.connect(lambda: self.view.scrollTo(self.view.currentIndex()))
        session.opened.connect(self._start_over)

    def _start_over(self) -> None:
        self.filter.setCurrentIndex(0)
        self.view.show_rows(())  # which also scrolls to the top

    def _refresh(self) -> None:
        controller, shown, session = (
            self._controller,
            self._controller.shown,
            self._controller.session,
        )
        scenes = list(shown.visible)
        if self.filter.currentData() == "in":
            scenes = list(shown.scenes)
        elif self.filter.currentData() == "doubtful":
            scenes = [scene for scene in scenes if is_doubtful(shown, scene)]
        nothing = _COMING if controller.is_analysing else "No scenes so far"
        self.view.placeholder = "No scene matches" if shown.visible else nothing
        self.view.show_rows(scenes)
        self.view.select_row(scenes.index(controller.scene) if controller.scene in scenes else None)
        series = bool(controller.document and controller.document.is_series)
        self.model.setEnabled(not (session.analysing or series))
        self.model.offer(session.preferences.model)
        self.model.show_model(session.model)
