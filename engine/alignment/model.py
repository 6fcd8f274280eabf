"""Where a screenplay's scenes are in a video. Times are seconds from the start of playback."""

from dataclasses import dataclass

from media.cue import Cue

Span = tuple[float, float]  # includes its start, excludes its end
DOUBTFUL_BELOW = 0.6


@dataclass(frozen=True, slots=True)
class TimedLine:
    """When one of a scene's dialogue elements is spoken."""

    element: int
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Placement:
    """No spans: the scene is not in the video. Several: it is intercut."""

    spans: tuple[Span, ...] = ()
    confidence: float = 0.0
    lines: tuple[TimedLine, ...] = ()
    snapped: bool = False  # the edges are final: on shot changes, or set by the user

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.spans)


@dataclass(frozen=True, slots=True)
class Alignment:
    """One placement for each scene. `cues` are all that is said, in time with the sound."""

    scenes: tuple[Placement, ...]
    cues: tuple[Cue, ...]
    duration: float
    notes: tuple[str, ...] = ()
