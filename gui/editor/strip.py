"""The story strip: turning points, scores, clips and the playhead, across the running time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)

from ...base.spans import Span
from ...base.times import format_time
from ...engine.episode import TURNING_POINT_NAMES
from ...engine.project.editing import Side
from ...engine.timing import Extra
from ..look.theme import colors, translucent
from .controller import Controller
from .facts import clip_lines, extra_name, scene_facts, turning_point_line
from .strip_drags import EdgeDrag, FlagDrag
from .strip_layout import Lanes, scene_spans
from .strip_painter import StripPainter
from .time_view import GRIP, SNAP, TimeView

_SIDES: tuple[Side, Side] = ("in", "out")
_COMING = "The story’s five turning points and the score of each scene appear here."
_NOTHING = "There is nothing to show."
Drag = EdgeDrag | FlagDrag


class Strip(TimeView):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Story strip")
        self._controller = controller
        self._spans: list[tuple[Span, ...]] = []
        self._clips = controller.clips
        self._pressed: QPointF | None = None
        self._grabbed: Callable[[], Drag] | None = None
        self._drag: Drag | None = None
        self.setMinimumHeight(7 * self.fontMetrics().height() + 10)
        controller.changed.connect(self._refresh)
        controller.session.opened.connect(self.fit)
        controller.player.moved.connect(self._follow_playhead)

    @property
    def lanes(self) -> Lanes:
        return Lanes.within(self.height(), self.fontMetrics().height())

    @property
    def playhead(self) -> float:
        return self._controller.player.position

    def sizeHint(self) -> QSize:
        return QSize(800, 8 * self.fontMetrics().height())

    def explain(self, point: QPointF) -> list[str]:
        shown, time = self._controller.shown, self.axis.time(point.x())
        if not self._spans or point.x() < self.axis.left - GRIP:
            return []
        if number := self._flag_at(point):
            return [turning_point_line(number), "Drag it to another scene to move it."]
        if edge := self._edge_at(point):
            clip = self._controller.clips[edge[0]]
            name, at = ("Start", clip.start) if edge[1] == "in" else ("End", clip.end)
            where = f"{name} of clip {edge[0] + 1}: {format_time(at, 2)}"
            return [where, "Drag to trim. Hold Shift to turn snapping off."]
        if point.y() >= self.lanes.clips[0] and (index := shown.clip_at(time)) is not None:
            return clip_lines(self._controller.clips[index], index + 1)
        if extra := self._extra_at(point):
            if shown.keeps(extra):
                return [f"{extra_name(extra)}, counted as story.", "Double-click to leave it out."]
            return [f"{extra_name(extra)}, left out.", "Double-click if it is part of the story."]
        if (scene_here := self._scene_at(time)) is None:
            return [format_time(time), "No scene of the script was found here."]
        lines = scene_facts(shown, scene_here).lines()
        if shown.analysis and point.y() < self.lanes.curves[1]:
            chances = zip(shown.analysis.story.curves, TURNING_POINT_NAMES, strict=True)
            lines += [
                f"{name}: {c[scene_here]:.0%} likely"
                for c, name in chances
                if c[scene_here] >= 0.05
            ]
        return lines

    def paintEvent(self, event: QPaintEvent) -> None:
        if (lanes := self._painter()) is None:
            self.draw_excuse(_COMING if self._controller.is_analysing else _NOTHING)
            return
        shown = lanes.shown
        backdrop = (self._spans, shown.analysis and shown.analysis.story)
        choice = (backdrop, shown.clips, shown.scenes, shown.extras, shown.edits)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self.layer("backdrop", backdrop, lanes.draw_backdrop))
            painter.drawPixmap(0, 0, self.layer("choice", choice, lanes.draw_choice))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lanes.clip_to_axis(painter)
            self._draw_selection(painter, lanes)
            if shown.alignment:
                self._draw_playhead(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or point.x() < self.axis.left - GRIP:
            return
        self._pressed, self._grabbed = point, None
        if number := self._flag_at(point):
            self._grabbed = partial(FlagDrag, self._controller, number, self._spans)
        elif edge := self._edge_at(point):
            self._grabbed = partial(EdgeDrag, self._controller, *edge)
        else:
            self._click(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, time = event.position(), self.axis.time(event.position().x())
        if self._pressed is None:
            draggable = self._flag_at(point) or self._edge_at(point)
            self.setCursor(
                Qt.CursorShape.SizeHorCursor if draggable else Qt.CursorShape.ArrowCursor
            )
        elif self._grabbed is None:
            self._controller.player.seek(time)
        elif self._drag or abs(point.x() - self._pressed.x()) > 2:
            self._drag = self._drag or self._grabbed()
            free = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drag.move(time, 0.0 if free else SNAP * self.axis.seconds_per_pixel)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, grabbed = self._drag, self._grabbed
        self._end_drag()
        if drag:
            drag.finish()
        elif grabbed:
            self._click(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if extra := self._extra_at(event.position()):
            self._controller.scene_edits.toggle_extra(extra)
        else:
            self.mousePressEvent(event)

    def _end_drag(self) -> None:
        self._pressed = self._grabbed = self._drag = None
        self.update()

    def _click(self, point: QPointF) -> None:
        """Move the playhead. On the scores or the clips, also select the scene and the clip."""
        time, controller = self.axis.time(point.x()), self._controller
        if self.lanes.scores[0] <= point.y() < self.lanes.ruler[0]:
            controller.select_clip_at(time)
            if (scene := self._scene_at(time)) is not None:
                controller.select_scene(scene, seek=False)
        if controller.shown.alignment:
            controller.player.seek(time)

    def _extra_at(self, point: QPointF) -> Extra | None:
        inside = self.lanes.scores[0] <= point.y() <= self.lanes.clips[1]
        return self._controller.shown.extra_at(self.axis.time(point.x())) if inside else None

    def _scene_at(self, time: float) -> int | None:
        inside = (n for n, spans in enumerate(self._spans) if any(a <= time < b for a, b in spans))
        return next(inside, None)

    def _flag_at(self, point: QPointF) -> int | None:
        lanes = self._painter()
        if lanes is None or lanes.shown.analysis is None or point.y() > self.lanes.flags[1]:
            return None
        places = lanes.flag_places(lanes.shown.analysis.story).items()
        return next((number for number, x in places if abs(x - point.x()) <= 9), None)

    def _edge_at(self, point: QPointF) -> tuple[int, Side] | None:
        """Find the clip edge at the point. At a join, the side that the pointer is on decides."""
        if not self.lanes.clips[0] <= point.y() <= self.lanes.clips[1]:
            return None
        edges = [(index, side) for index, _ in self._controller.shown.clips for side in _SIDES]

        def distance(edge: tuple[int, Side]) -> float:
            clip = self._controller.clips[edge[0]]
            x = self.axis.x(clip.start) + 0.4 if edge[1] == "in" else self.axis.x(clip.end) - 0.4
            return abs(x - point.x())

        nearest = min(edges, key=distance, default=None)
        return nearest if nearest and distance(nearest) <= GRIP else None

    def _refresh(self) -> None:
        before = self._spans, self._clips
        self._clips = self._controller.clips
        self._spans, total = scene_spans(self._controller.shown)
        if total != self.axis.total:
            self.axis.fit(total)
        if self._grabbed and (self._spans, self._clips) != before:
            self._end_drag()
        self.update()

    def _follow_playhead(self, seconds: float) -> None:
        timed = self._controller.shown.alignment
        if timed and self._pressed is None:
            self.reveal(seconds)
        self.update()

    def _painter(self) -> StripPainter | None:
        shown, document = self._controller.shown, self._controller.document
        if document is None or not self._spans:
            return None
        self.place_axis()
        return StripPainter(shown, self._spans, self.axis, self.lanes, self.small_font)

    def _draw_selection(self, painter: QPainter, lanes: StripPainter) -> None:
        controller, bands, clip = self._controller, self.lanes, self._controller.selected
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(colors().text), 1.5))
        if clip and clip.episode == controller.player.episode:
            painter.drawRoundedRect(lanes.box((clip.start, clip.end), bands.clips), 4, 4)
        elif lanes.shown.alignment is None:
            painter.drawRoundedRect(lanes.box(self._spans[controller.scene][0], bands.clips), 4, 4)
        painter.setBrush(translucent(colors().accent_text, 0.35))
        painter.setPen(QPen(QColor(colors().text), 1.5, Qt.PenStyle.DashLine))
        if (start := controller.in_point) is not None:
            marked = start, max(start, controller.player.position)
            painter.drawRoundedRect(lanes.box(marked, bands.clips), 4, 4)
        if self._drag:
            top = bands.clips[0] if isinstance(self._drag, EdgeDrag) else bands.curves[0]
            painter.drawRoundedRect(lanes.box(self._drag.span, (top, bands.clips[1])), 4, 4)

    def _draw_playhead(self, painter: QPainter) -> None:
        x, foot = self.axis.x(self._controller.player.position), self.lanes.ruler[0]
        painter.setPen(QPen(QColor(colors().text), 1.5))
        painter.drawLine(QLineF(x, self.lanes.curves[0], x, foot + 2))
        painter.setBrush(QColor(colors().text))
        painter.drawPolygon([QPointF(x, foot), QPointF(x - 4, foot + 6), QPointF(x + 4, foot + 6)])
