"""The recap's own timeline: its cards and clips end to end, with one playhead for them all."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent

from ...base.spans import Span
from ...engine.project.editing import Side
from ...engine.project.split_edits import sound_edges
from ..controls import TimeField
from ..look.theme import colors, translucent
from ..reel import Part, Reel
from .controller import Controller
from .facts import clip_lines, sound_lines
from .strip_layout import Tracks
from .time_view import GRIP, SNAP, TimeView
from .timeline_drags import Drag, GainDrag, OrderDrag, SoundCutDrag, TrimDrag
from .timeline_painter import TimelinePainter

_COMING = "The recap’s timeline appears here, once the clips have been chosen."
_EMPTY = "The recap has no clips. Tick lines in the script, or press I and O around any footage."
_LEAST_DRAG = 4  # pixels
Cursor = Qt.CursorShape
SoundCut = tuple[int | None, int | None, float, float]  # two clips, their join, the sound's cut


class Timeline(TimeView):
    card_opened = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__("Timeline of the recap")
        self.time = TimeField("Time in the recap")
        self.time.setParent(self)
        self._controller, self._preview = controller, controller.preview
        self._sound_spans: dict[int, Span] = {}
        self._clips = controller.clips
        self._shown: tuple[object, object] = None, None  # the recap and the reel
        self._stills_seen = 0
        self._pressed: QPointF | None = None
        self._grabbed: Callable[[], Drag] | None = None
        self._drag: Drag | None = None
        self.setMinimumHeight(6 * self.fontMetrics().height())
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that Delete means its clip
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.time.typed.connect(lambda time: self._preview.seek(time + 0.005))  # it is rounded
        controller.changed.connect(self._refresh)
        controller.reel_changed.connect(self._refresh)
        controller.stills.arrived.connect(self._take_still)
        controller.session.opened.connect(self.fit)
        controller.playhead_moved.connect(self._follow_playhead)

    @property
    def reel(self) -> Reel:
        return self._preview.reel

    @property
    def playhead(self) -> float | None:
        return self._preview.playhead

    @property
    def tracks(self) -> Tracks:
        narrated = any(clip.narration for clip in self._clips)
        return Tracks.within(self.height(), self.fontMetrics().height(), narrated)

    def sizeHint(self) -> QSize:
        return QSize(800, 8 * self.fontMetrics().height())

    def explain(self, point: QPointF) -> list[str]:
        if not self._is_on_axis(point) or point.y() < self.tracks.picture[0]:
            return []
        part = self._part_at(point)
        if edge := self._edge_at(point):
            name = "start" if edge[1] == "in" else "end"
            return [f"Drag to trim the clip’s {name}. Hold Shift to turn snapping off."]
        if self._sound_cut_at(point):
            return ["Drag to let the sound lead or trail the picture."]
        if (heard := self._heard_at(point)) is not None:
            levelling = (self.reel.part_of(heard) or part).levelling
            advice = "Drag up or down for its gain. Double-click to reset that."
            return [*sound_lines(self._clips[heard], heard + 1, levelling), advice]
        if part.clip is not None:
            return [*clip_lines(self._clips[part.clip], part.clip + 1), "Drag it to move it."]
        assert part.card
        return [part.card.title, part.card.subtitle, "Double-click to edit the titles."]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_axis()
        self.time.setGeometry(0, 0, self.time.width(), round(self.tracks.ruler[1]) + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.reel.parts:
            self.draw_excuse(_COMING if self._controller.is_analysing else _EMPTY)
            return
        self.place_axis()
        controller, renderer = self._controller, self._controller.renderer
        tracks = TimelinePainter(
            controller, self._sound_spans, self.axis, self.tracks, self.small_font
        )
        state = (renderer.is_working, renderer.problem, self._stills_seen)
        with QPainter(self) as painter:
            painter.drawPixmap(
                0, 0, self.layer("all", (state, self._clips, self.reel), tracks.draw)
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            tracks.clip_to_axis(painter)
            self._draw_selection(painter, tracks)
            self._draw_playhead(painter)
            if self._drag:
                self._draw_drag(painter, tracks, self._drag)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, controller = event.position(), self._controller
        if not self._is_on_axis(point):
            return
        part, heard = self._part_at(point), self._heard_at(point)
        grabbed: Callable[[], Drag] | None = None
        if edge := self._edge_at(point):
            part, grabbed = edge[0], partial(TrimDrag, controller, *edge)
        elif cut := self._sound_cut_at(point):
            grabbed = partial(SoundCutDrag, controller, *cut)
        elif heard is not None:
            grabbed = partial(GainDrag, controller, heard, self._sound_spans[heard])
        elif part.clip is not None and point.y() >= self.tracks.picture[0]:
            grabbed = partial(OrderDrag, controller, part, self.axis.time(point.x()))
        if grabbed and (clip := part.clip if heard is None else heard) is not None:
            controller.select_clip(clip, seek=False)
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._grabbed = point, grabbed
            if grabbed is None:
                self._scrub(point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed is None:
            self.setCursor(self._cursor_at(point))
        elif self._grabbed is None:
            self._scrub(point)
        elif self._drag or (point - self._pressed).manhattanLength() >= _LEAST_DRAG:
            self._drag, moved = self._drag or self._grabbed(), point - self._pressed
            scale = self.axis.seconds_per_pixel
            free = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drag.move(moved.x() * scale, -moved.y(), 0.0 if free else SNAP / 2 * scale)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, grabbed = self._drag, self._grabbed
        self._end_drag()
        if drag:
            drag.finish()
        elif grabbed:
            self._scrub(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._is_on_axis(point) or point.y() < self.tracks.picture[0]:
            self.mousePressEvent(event)
        elif (heard := self._heard_at(point)) is not None:
            if self._clips[heard].gain:
                self._controller.set_gain(heard, 0.0)
        elif (part := self._part_at(point)).card:
            self.card_opened.emit()
        else:
            self._preview.start(part.clip)

    def _scrub(self, point: QPointF) -> None:
        self._preview.seek(self.axis.time(point.x()))

    def _end_drag(self) -> None:
        self._pressed = self._grabbed = self._drag = None
        self.update()

    def _is_on_axis(self, point: QPointF) -> bool:
        return bool(self.reel.parts) and point.x() >= self.axis.left - GRIP

    def _part_at(self, point: QPointF) -> Part:
        return self.reel.parts[self.reel.index_at(self.axis.time(point.x()))]

    def _edge_at(self, point: QPointF) -> tuple[Part, Side] | None:
        """Find the edge of the clip under the point. A narrow clip keeps a middle to be held by."""
        (top, bottom), part = self.tracks.picture, self._part_at(point)
        left, right = self.axis.x(part.position), self.axis.x(part.end)
        if part.card or not top <= point.y() <= bottom:
            return None
        grip = min(GRIP + 1, (right - left) / 4)
        if point.x() <= left + grip:
            return part, "in"
        return (part, "out") if point.x() >= right - grip else None

    def _is_on_sound(self, point: QPointF) -> bool:
        return self.tracks.sound[0] <= point.y() <= self.tracks.sound[1]

    def _heard_at(self, point: QPointF) -> int | None:
        time = self.axis.time(point.x())
        heard = (clip for clip, (start, end) in self._sound_spans.items() if start <= time < end)
        return next(heard, None) if self._is_on_sound(point) else None

    def _sound_cut_at(self, point: QPointF) -> SoundCut | None:
        cuts: list[SoundCut] = []
        for before, after in pairwise(self.reel.parts if self._is_on_sound(point) else ()):
            if after.clip is not None:
                cuts.append((before.clip, after.clip, before.end, self._sound_spans[after.clip][0]))
            elif before.clip is not None:
                cuts.append((before.clip, None, before.end, self._sound_spans[before.clip][1]))
        cut = min(cuts, key=lambda cut: abs(self.axis.x(cut[3]) - point.x()), default=None)
        return cut if cut and abs(self.axis.x(cut[3]) - point.x()) < GRIP else None

    def _cursor_at(self, point: QPointF) -> Cursor:
        if self._is_on_axis(point) and (self._edge_at(point) or self._sound_cut_at(point)):
            return Cursor.SizeHorCursor
        is_gain = self._is_on_axis(point) and self._heard_at(point) is not None
        return Cursor.SizeVerCursor if is_gain else Cursor.ArrowCursor

    def _take_still(self) -> None:
        self._stills_seen += 1
        self.update()

    def _refresh(self) -> None:
        recap = self._controller.recap
        self.update()
        if recap is self._shown[0] and self.reel is self._shown[1]:
            return
        self._shown = recap, self.reel
        if self._grabbed and self._clips != self._controller.clips:
            self._end_drag()
        self._clips, edges = self._controller.clips, sound_edges(recap) if recap else []
        self._sound_spans = {
            part.clip: (part.position - edges[part.clip][0], part.end + edges[part.clip][1])
            for part in self.reel.parts
            if part.clip is not None
        }
        self.axis.resize(self.reel.seconds)
        self.time.setVisible(bool(self.reel.parts))
        self._show_time()

    def _follow_playhead(self) -> None:
        if self._pressed is None and (playhead := self.playhead) is not None:
            self.reveal(playhead)
        self._show_time()

    def _show_time(self) -> None:
        self.time.show_time(self.playhead, typable=True)
        self.update()

    def _draw_selection(self, painter: QPainter, tracks: TimelinePainter) -> None:
        part = self.reel.part_of(self._controller.clip)
        if part and part.clip is not None and tracks.is_visible(span := (part.position, part.end)):
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(colors().accent_text), 2.5))
            painter.drawRoundedRect(tracks.box(span, self.tracks.picture), 4, 4)
            painter.setPen(QPen(QColor(colors().accent_text), 1))
            painter.drawRoundedRect(
                tracks.box(self._sound_spans[part.clip], self.tracks.sound), 4, 4
            )

    def _draw_playhead(self, painter: QPainter) -> None:
        """Draw it faint while the player shows the episode, and would play on past the clip."""
        if (playhead := self.playhead) is None or isinstance(self._drag, TrimDrag):
            return
        x, head = self.axis.x(playhead), self.tracks.ruler[1]
        color = QColor(colors().text if self._preview.active else colors().muted)
        for pen in (QPen(translucent(colors().panel, 0.7), 3.5), QPen(color, 1.5)):
            painter.setPen(pen)
            painter.drawLine(QLineF(x, head, x, self.tracks.bottom))
        painter.setBrush(color if self._preview.active else QColor(colors().panel))
        painter.drawPolygon([QPointF(x, head), QPointF(x - 4, head - 7), QPointF(x + 4, head - 7)])

    def _draw_drag(self, painter: QPainter, tracks: TimelinePainter, drag: Drag) -> None:
        box = tracks.box(drag.span, self.tracks.sound if drag.is_of_sound else self.tracks.picture)
        if drag.span[0] == drag.span[1]:
            painter.fillRect(box.adjusted(-2, -2, 1, 2), QColor(colors().accent_text))
        else:
            painter.setBrush(translucent(colors().accent_text, 0.35))
            painter.setPen(QPen(QColor(colors().text), 1.5, Qt.PenStyle.DashLine))
            painter.drawRoundedRect(box, 4, 4)
        last = self.axis.right - self.fontMetrics().horizontalAdvance(drag.text) - 8
        left = min(max(box.left(), self.axis.left), last)
        tracks.draw_tag(painter, QRectF(left, 0, 0, 0), drag.text)
