"""Drawing the recap's timeline: its cards and clips, their sound, and the narration."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap

from ...base.spans import Span
from ..look.icons import draw_icon
from ..look.marks import draw_text
from ..look.theme import colors, resized, translucent
from ..reel import PEAKS_PER_SECOND, Part
from .controller import Controller
from .facts import clip_words, gain_text
from .strip_layout import Axis, Tracks
from .time_view import box_of, draw_ruler

_CARD = "#16161c"
_STILL_SHAPE = 16 / 9
_WORTH_ROUNDING = 30  # pixels; a rounded clip is slow, and there may be a hundred narrow ones
_BAR_STEP = 2  # pixels from one bar of the waveform to the next


@dataclass
class TimelinePainter:
    controller: Controller
    sound_spans: dict[int, Span]  # when each clip is heard, in the recap
    axis: Axis
    tracks: Tracks
    font: QFont

    @property
    def parts(self) -> list[Part]:
        """The parts in view, and those whose sound may reach into it."""
        reel = self.controller.preview.reel
        first, last = reel.index_at(self.axis.start), reel.index_at(self.axis.end)
        return list(reel.parts[max(0, first - 1) : last + 2])

    def box(self, span: Span, lane: Span) -> QRectF:
        return box_of(self.axis, span, lane).adjusted(1, 0, -1, 0)

    def is_visible(self, span: Span) -> bool:
        return span[1] > self.axis.start and span[0] < self.axis.end

    def clip_to_axis(self, painter: QPainter) -> None:
        width = self.axis.right - self.axis.left
        painter.setClipRect(QRectF(self.axis.left - 5, 0, width + 11, self.tracks.bottom + 2))

    def draw(self, painter: QPainter) -> None:
        tracks = self.tracks
        names = {"Picture": tracks.picture, "Sound": tracks.sound, "Narration": tracks.narration}
        for name, (top, bottom) in names.items():
            if bottom > top:
                box = QRectF(6, top, self.axis.left - 8, bottom - top)
                draw_text(painter, box, name, self.font, colors().muted)
        self.clip_to_axis(painter)
        foot = tracks.ruler[1]
        draw_ruler(painter, self.axis, tracks.ruler, self.font, (foot - 9, foot))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for part in self.parts:
            if self.is_visible((part.position, part.end)):
                (self._draw_card if part.card else self._draw_clip)(painter, part)
        self._draw_dissolves(painter)
        self._draw_sound(painter)
        self._draw_narration(painter)

    def _fill(self, painter: QPainter, box: QRectF, color: QColor) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRoundedRect(box, 4, 4)

    def _draw_card(self, painter: QPainter, part: Part) -> None:
        assert part.card
        box = self.box((part.position, part.end), self.tracks.picture)
        self._fill(painter, box, QColor(_CARD))
        painter.setPen(QColor(colors().faint))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        if box.width() > 48:
            text = box.adjusted(6, 0, -4, 0)
            draw_text(painter, text, part.card.title, resized(self.font, bold=True), "white")
        elif box.width() > 12:
            side = min(16.0, box.width() - 4)
            mark = QRectF(box.center().x() - side / 2, box.center().y() - side / 2, side, side)
            draw_icon(painter, "title", "white", mark)

    def _draw_clip(self, painter: QPainter, part: Part) -> None:
        assert part.clip is not None
        clip = self.controller.clips[part.clip]
        box, outline = self.box((part.position, part.end), self.tracks.picture), QPainterPath()
        has_video = part.episode in self.controller.player.videos
        self._fill(painter, box, QColor(colors().line if has_video else colors().accent_wash))
        if has_video:
            painter.save()
            if box.width() > _WORTH_ROUNDING:
                outline.addRoundedRect(box, 4, 4)
                painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            else:
                painter.setClipRect(box.toRect(), Qt.ClipOperation.IntersectClip)
            self._draw_stills(painter, part)
            painter.restore()
        elif box.width() > 40:
            words = box.adjusted(5, box.height() / 2 - 2, -3, 0)
            draw_text(painter, words, clip_words(clip), self.font, colors().text)
        number, metrics = str(part.clip + 1), QFontMetricsF(self.font)
        tag = QRectF(box.left() + 2, box.top() + 2, metrics.horizontalAdvance(number) + 8, 15)
        if tag.width() + 2 < box.width():
            is_locked = clip.locked and tag.width() + 16 < box.width()
            self._fill(painter, tag.adjusted(0, 0, 12 * is_locked, 0), translucent(_CARD, 0.72))
            draw_text(painter, tag.translated(4, 0), number, self.font, "white")
            if is_locked:
                draw_icon(painter, "lock", "white", QRectF(tag.right() - 2, tag.top() + 2, 11, 11))

    def _draw_stills(self, painter: QPainter, part: Part) -> None:
        """Fill a clip with stills. Their number only doubles, so zooming fetches few new ones."""
        assert part.clip is not None
        clip, (top, bottom) = self.controller.clips[part.clip], self.tracks.picture
        video = self.controller.player.videos[part.episode].path
        fitting = part.seconds / self.axis.seconds_per_pixel / (_STILL_SHAPE * (bottom - top))
        count = 2 ** math.ceil(math.log2(max(1.0, 0.8 * fitting)))
        step, shown = clip.seconds / count, part.seconds / count
        first = max(0, int((self.axis.start - part.position) / shown))
        for n in range(first, min(count, math.ceil((self.axis.end - part.position) / shown))):
            start = clip.start + n * step
            if still := self.controller.stills.within(video, start, start + step):
                left, right = (self.axis.x(part.position + k * shown) for k in (n, n + 1))
                _draw_cropped(painter, QRectF(left, top, right - left + 0.5, bottom - top), still)

    def _draw_dissolves(self, painter: QPainter) -> None:
        recap, bottom = self.controller.recap, self.tracks.picture[1]
        half = recap.options.dissolve / 2 / self.axis.seconds_per_pixel if recap else 0
        reel = self.controller.preview.reel
        painter.setPen(QPen(translucent(_CARD, 0.6), 1))
        painter.setBrush(translucent("white", 0.85))
        for part in self.parts if half else ():
            blend = reel.blends.get(reel.frame_at(part.position))
            if blend and blend.share:
                x, reach = self.axis.x(part.position), max(half, 4)
                corners = ((-reach, -11), (reach, -1), (reach, -11), (-reach, -1))
                painter.drawPolygon([QPointF(x + dx, bottom + dy) for dx, dy in corners])

    def _draw_sound(self, painter: QPainter) -> None:
        lane, renderer = self.tracks.sound, self.controller.renderer
        spans = {clip: span for clip, span in self.sound_spans.items() if self.is_visible(span)}
        for span in spans.values():
            self._fill(painter, self.box(span, lane), QColor(colors().accent_wash))
        is_stale = renderer.is_working
        painter.setPen(QPen(translucent(colors().accent_text, 0.45 if is_stale else 0.95), 1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawLines([bar for part in self.parts for bar in self._bars(part)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for clip, span in spans.items():
            if gain := self.controller.clips[clip].gain:
                self.draw_tag(painter, self.box(span, lane), gain_text(gain))
        if note := renderer.problem or "Mixing the sound…" * (is_stale and not self._has_peaks):
            box = box_of(self.axis, (self.axis.start, self.axis.end), lane).adjusted(8, 0, 0, 0)
            draw_text(
                painter,
                box,
                note,
                self.font,
                colors().error if renderer.problem else colors().muted,
            )

    def draw_tag(self, painter: QPainter, box: QRectF, text: str) -> None:
        width = QFontMetricsF(self.font).horizontalAdvance(text) + 8
        tag = QRectF(box.left() + 2, box.top() + 2, width, 15)
        self._fill(painter, tag, QColor(colors().accent))
        draw_text(painter, tag.translated(4, 0), text, self.font, "white")

    @property
    def _has_peaks(self) -> bool:
        return bool(self.controller.renderer.last_rendered.peaks)

    def _bars(self, part: Part) -> list[QLineF]:
        """The part's waveform. After an edit, it comes from where the last mix had the footage."""
        mixed, old = self.controller.renderer.last_rendered, part
        if mixed is not self.controller.preview.reel:
            index = mixed.index_showing(part.episode, part.start + part.seconds / 2)
            if index is None or part.card:
                return []
            old = mixed.parts[index]
        shift = old.position - old.start - part.position + part.start
        start = max(part.position, old.position - shift, self.axis.start)
        end = min(part.end, old.end - shift, self.axis.end)
        top, bottom = self.tracks.sound
        middle, scale = (top + bottom) / 2, (bottom - top - 2) / 510
        step = _BAR_STEP * self.axis.seconds_per_pixel * PEAKS_PER_SECOND
        first, last = (math.ceil(self.axis.x(time) / _BAR_STEP) for time in (start, end))
        left, bars = first * _BAR_STEP + 0.5, []
        at = (self.axis.time(left) + shift) * PEAKS_PER_SECOND
        for n in range(last - first):
            peaks = mixed.peaks[int(at + n * step) : int(at + (n + 1) * step) + 1]
            if height := max(peaks, default=0) * scale:
                x = left + n * _BAR_STEP
                bars.append(QLineF(x, middle - height, x, middle + height))
        return bars

    def _draw_narration(self, painter: QPainter) -> None:
        for part in self.parts:
            words = "" if part.clip is None else self.controller.clips[part.clip].narration
            if words and self.is_visible(span := (part.position, part.end)):
                box = self.box(span, self.tracks.narration)
                self._fill(painter, box, translucent(colors().good, 0.18))
                draw_text(painter, box.adjusted(5, 0, -3, 0), words, self.font, colors().good)


def _draw_cropped(painter: QPainter, box: QRectF, still: QPixmap) -> None:
    part = QRectF(QPointF(), box.size().scaled(still.size(), Qt.AspectRatioMode.KeepAspectRatio))
    part.moveCenter(QRectF(still.rect()).center())
    painter.drawPixmap(box, still, part)
