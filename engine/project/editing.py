"""The edits that a person can make, each as a function from Edits to Edits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from ...base.errors import StorycutError
from ...base.spans import Span, merge
from ..episode import Edits
from ..timing import Alignment

Side = Literal["in", "out"]


def pin(edits: Edits, scene: int) -> Edits:
    return replace(edits, pinned=edits.pinned | {scene}, excluded=edits.excluded - {scene})


def exclude(edits: Edits, scene: int) -> Edits:
    return replace(edits, pinned=edits.pinned - {scene}, excluded=edits.excluded | {scene})


def release(edits: Edits, scene: int) -> Edits:
    """Let the model decide again whether the scene is in the recap."""
    return replace(edits, pinned=edits.pinned - {scene}, excluded=edits.excluded - {scene})


def set_spans(edits: Edits, scene: int, spans: Iterable[Span]) -> Edits:
    return replace(edits, spans={**edits.spans, scene: tuple(spans)})


def reset_spans(edits: Edits, scene: int) -> Edits:
    return replace(edits, spans={key: spans for key, spans in edits.spans.items() if key != scene})


def skip(edits: Edits, alignment: Alignment | None, start: float, end: float) -> Edits:
    """Mark a range as not the story."""
    if alignment is None or not (start := max(start, 0.0)) < (end := min(end, alignment.duration)):
        raise StorycutError("what is not the story must be a range inside the video")
    return replace(edits, not_story=tuple(merge([*edits.not_story, (start, end)])))


def move_turning_point(edits: Edits, points: Sequence[int], number: int, scene: int) -> Edits:
    """Move a turning point to `scene`, with any others that would then be out of story order."""
    if points[number - 1] == scene:
        return edits
    moved = {
        other: scene
        for other, at in enumerate(points, 1)
        if other == number or (other - number) * (at - scene) < 0
    }
    return replace(edits, turning_points={**edits.turning_points, **moved})


def frames_from(time: float, frames: int, frame: float) -> float:
    """Step `frames` from `time`, snapping to the frame grid to undo Matroska's rounding."""
    time += frames * frame
    exact = round(time / frame) * frame
    return exact if abs(exact - time) < 0.001 else time


def snap_points(alignment: Alignment, side: Side) -> list[float]:
    """Good places to cut: the edges of scenes, and before or after what is said."""
    edges = {time for scene in alignment.scenes for span in scene.spans for time in span}
    speech = {cue.start if side == "in" else cue.end for cue in alignment.cues}
    return sorted(edges | speech)
