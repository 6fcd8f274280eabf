"""Where things are on the story strip and the timeline. No Qt here."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from ...base.spans import Span
from ..document import ShownEpisode

_CLOSEST_SECONDS = 2.0


def scene_spans(shown: ShownEpisode) -> tuple[list[tuple[Span, ...]], float]:
    """Return each scene's spans and the total length. Without times, text lengths stand in."""
    if shown.alignment:
        return [scene.spans for scene in shown.alignment.scenes], shown.alignment.duration
    scenes = shown.screenplay.scenes[: len(shown.visible)] if shown.screenplay else ()
    sizes = (40.0 + sum(len(element.text) for element in scene.elements) for scene in scenes)
    edges = [0.0, *accumulate(sizes)]
    return [(span,) for span in pairwise(edges)], edges[-1]


def middle_of(spans: list[tuple[Span, ...]], scene: int) -> float:
    """The middle of the scene's longest part. One that is not in the video sits between others."""
    if spans[scene]:
        return sum(max(spans[scene], key=lambda span: span[1] - span[0])) / 2
    return next((earlier[-1][1] for earlier in spans[scene::-1] if earlier), 0.0)


@dataclass
class Axis:
    """The stretch of time from `start` to `end`, out of `total`, drawn from `left` to `right`."""

    left: float = 0.0
    right: float = 1.0
    total: float = 1.0
    start: float = 0.0
    end: float = 1.0

    @property
    def seconds_per_pixel(self) -> float:
        return (self.end - self.start) / max(1.0, self.right - self.left)

    def x(self, time: float) -> float:
        return self.left + (time - self.start) / self.seconds_per_pixel

    def time(self, x: float) -> float:
        return min(max(self.start + (x - self.left) * self.seconds_per_pixel, 0.0), self.total)

    def fit(self, total: float) -> None:
        self.total = self.end = max(total, 0.001)
        self.start = 0.0

    def resize(self, total: float) -> None:
        """Take a new total, and stay zoomed in if the view was."""
        if self.end - self.start >= min(self.total, total):
            self.fit(total)
        else:
            self.total = total
            self.pan(0.0)

    def zoom(self, factor: float, around: float) -> None:
        old = self.end - self.start
        new = min(max(old / factor, _CLOSEST_SECONDS), self.total)
        self._place(around - (around - self.start) * new / old, new)

    def pan(self, seconds: float) -> None:
        self._place(self.start + seconds, self.end - self.start)

    def _place(self, start: float, length: float) -> None:
        self.start = min(max(start, 0.0), self.total - length)
        self.end = self.start + length


@dataclass(frozen=True, slots=True)
class Lanes:
    """The top and bottom, in pixels, of each band of the strip."""

    flags: Span
    curves: Span
    scores: Span
    clips: Span
    ruler: Span

    @classmethod
    def within(cls, height: float, line: float) -> "Lanes":
        flags, ruler = max(20.0, line + 4), height - line - 4
        clips = ruler - line - 10
        scores = flags + round((clips - flags) * 0.52)
        return cls(
            flags=(0, flags),
            curves=(flags + 2, scores - 2),
            scores=(scores + 3, clips - 5),
            clips=(clips, ruler - 2),
            ruler=(ruler, height),
        )


@dataclass(frozen=True, slots=True)
class Tracks:
    """The top and bottom, in pixels, of each band of the timeline."""

    ruler: Span
    picture: Span
    sound: Span
    narration: Span  # it has no height in a recap without any

    @property
    def bottom(self) -> float:
        return self.narration[1]

    @classmethod
    def within(cls, height: float, line: float, narrated: bool) -> "Tracks":
        top, bottom = line + 7, height - 2
        words = bottom - (line + 4) * narrated
        middle = top + round((words - top) * 0.56)
        return cls((0, top - 2), (top, middle), (middle + 3, words - 2 * narrated), (words, bottom))
