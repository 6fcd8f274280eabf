"""What the user asks of a recap, and the recap that results."""

from dataclasses import dataclass, field

from engine.alignment.model import Span

DEFAULT_SCENES = 6


@dataclass(frozen=True, slots=True)
class Request:
    """At most one of `scenes`, `ratio` and `duration` is set; none means DEFAULT_SCENES."""

    scenes: int | None = None
    ratio: float | None = None
    duration: float | None = None
    until_time: float | None = None  # nothing from this second on
    until_turning_point: int | None = None  # 1 to 5: nothing from this turning point's scene on


@dataclass(frozen=True, slots=True)
class Edits:
    """The user's decisions, which outrank the model's."""

    pinned: frozenset[int] = frozenset()
    excluded: frozenset[int] = frozenset()
    spans: dict[int, tuple[Span, ...]] = field(default_factory=dict)  # trimmed or placed by hand
    turning_points: dict[int, int] = field(default_factory=dict)  # number from 1 -> scene


@dataclass(frozen=True, slots=True)
class Clip:
    scene: int
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Recap:
    """`scenes` are in story order; `clips` are in playing order and never overlap."""

    scenes: tuple[int, ...]
    clips: tuple[Clip, ...]
    notes: tuple[str, ...] = ()

    @property
    def seconds(self) -> float:
        return sum(clip.end - clip.start for clip in self.clips)
