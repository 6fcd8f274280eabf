"""What dragging on the timeline does. Nothing is changed until the button is let go.

Each drag is moved by seconds across and pixels up, and has a `span` and a `text` to show for it.
"""

from ...base.spans import Span
from ...base.times import format_time
from ...engine.project.clips import room
from ...engine.project.editing import Side
from ...engine.project.split_edits import sound_room
from ...engine.recap import GAIN_RANGE
from ..reel import Part
from .controller import Controller
from .facts import gain_text
from .strip_drags import EdgeDrag

_DECIBELS_PER_PIXEL = 0.25


class Drag:
    is_of_sound = False
    span: Span = (0.0, 0.0)
    text = ""

    def move(self, seconds: float, up: float, reach: float) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        raise NotImplementedError


class TrimDrag(Drag):
    def __init__(self, controller: Controller, part: Part, side: Side) -> None:
        assert controller.recap and part.clip is not None
        controller.player.open(part.episode)
        self._controller, self._part, self._side = controller, part, side
        self._clip, self._room = controller.clips[part.clip], room(controller.recap, part.clip)
        self._edge = EdgeDrag(controller, part.clip, side)

    def move(self, seconds: float, up: float, reach: float) -> None:
        time = (self._clip.start if self._side == "in" else self._clip.end) + seconds
        self._edge.move(min(max(time, self._room[0]), self._room[1]), reach)
        (start, end), shift = self._edge.span, self._part.position - self._clip.start
        self.span = start + shift, end + shift
        edge = format_time(self._edge.span[self._side == "out"], 2)
        self.text = f"{edge} ({end - start - self._clip.seconds:+.2f} s)"

    def finish(self) -> None:
        self._edge.finish()
        self._controller.preview_here()


class OrderDrag(Drag):
    """Moves a clip to the nearest gap between clips. Its `span` is that gap, and has no length."""

    def __init__(self, controller: Controller, part: Part, grabbed_at: float) -> None:
        assert part.clip is not None
        self._controller, self._index, self._grabbed_at = controller, part.clip, grabbed_at
        clips = [(p.clip, p) for p in controller.preview.reel.parts if p.clip is not None]
        self._gaps = [(p.position, n) for n, p in clips] + [(clips[-1][1].end, clips[-1][0] + 1)]
        self._to = part.clip

    def move(self, seconds: float, up: float, reach: float) -> None:
        time, gap = min(self._gaps, key=lambda gap: abs(gap[0] - self._grabbed_at - seconds))
        self._to = gap - (gap > self._index)
        self.span, self.text = (time, time), f"Clip {self._index + 1} here"

    def finish(self) -> None:
        self._controller.move(self._index, self._to)


class GainDrag(Drag):
    is_of_sound = True

    def __init__(self, controller: Controller, clip: int, span: Span) -> None:
        self._controller, self._clip, self.span = controller, clip, span
        self._gain = self._first = controller.clips[clip].gain

    def move(self, seconds: float, up: float, reach: float) -> None:
        wanted = round(2 * (self._first + up * _DECIBELS_PER_PIXEL)) / 2
        self._gain = min(max(wanted, GAIN_RANGE[0]), GAIN_RANGE[1])
        self.text = gain_text(self._gain)

    def finish(self) -> None:
        if self._gain != self._first:
            self._controller.set_gain(self._clip, self._gain)


class SoundCutDrag(Drag):
    """Moves the sound's cut off the picture's: earlier is a lead, and later is a trail."""

    is_of_sound = True

    def __init__(
        self, controller: Controller, before: int | None, after: int | None, join: float, now: float
    ) -> None:
        assert controller.recap
        self._controller, self._before, self._after = controller, before, after
        self._join, self._first, self._offset = join, now - join, now - join
        self._least = 0.0 if after is None else -sound_room(controller.recap, after)[0]
        self._most = 0.0 if before is None else sound_room(controller.recap, before)[1]

    def move(self, seconds: float, up: float, reach: float) -> None:
        wanted = round(self._first + seconds, 2)
        self._offset = offset = min(max(wanted * (abs(wanted) > reach), self._least), self._most)
        self.span = self._join + min(offset, 0), self._join + max(offset, 0)
        way = "leads" if offset < 0 else "trails"
        self.text = f"Sound {way} by {abs(offset):.2f} s" if offset else "With the picture"

    def finish(self) -> None:
        side = self._offset or self._first  # back at the join, undo whichever there was
        if side < 0 and self._after is not None:
            self._controller.set_split_edit(self._after, lead=abs(self._offset))
            self._controller.select_clip(self._after, seek=False)
        elif side > 0 and self._before is not None:
            self._controller.set_split_edit(self._before, trail=self._offset)
            self._controller.select_clip(self._before, seek=False)
