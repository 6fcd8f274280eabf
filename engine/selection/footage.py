"""What a recap may show: the scenes in the video that are neither excluded nor spoilers."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.alignment.model import Alignment, Span
from engine.analysis import Analysis
from engine.recap import Clip, Request
from engine.selection.spans import merge

SHORTEST_REMNANT = 1.0  # seconds; less of a scene than this before the limit is only a flash


@dataclass(frozen=True, slots=True)
class SpoilerLimit:
    """Nothing from this scene of the script on, and nothing from this second of the video on."""

    scene: int
    time: float = math.inf


def spoiler_limit(analysis: Analysis, request: Request) -> SpoilerLimit:
    scene = len(analysis.screenplay.scenes)
    time = math.inf if request.until_time is None else request.until_time
    if request.until_turning_point is not None:
        scene = analysis.story.turning_points[request.until_turning_point - 1]
    alignment = analysis.alignment
    if alignment is None:
        return SpoilerLimit(scene if time == math.inf else 0)
    # An earlier scene of the script that the edit moved past the turning point is a spoiler too.
    if first := next((found for found in alignment.scenes[scene:] if found.spans), None):
        time = min(time, *(start for start, _ in first.spans))
    if time < alignment.duration:
        time = next((start for start, end in spoken(alignment) if start < time < end), time)
    return SpoilerLimit(scene, time)


def spoken(alignment: Alignment) -> list[Span]:
    """The stretches that no cut may fall inside: cues and lines, joined where they overlap."""
    cues = [(cue.start, cue.end) for cue in alignment.cues]
    return merge(cues + [(line.start, line.end) for s in alignment.scenes for line in s.lines])


def spans_before(spans: Iterable[Span], time: float) -> list[Span]:
    return [
        (start, min(end, time))
        for start, end in spans
        if end <= time or time - start >= SHORTEST_REMNANT
    ]


def playing_order(footage: Mapping[int, Iterable[Span]]) -> list[Clip]:
    """Clips in the video's own order, so that intercut and moved scenes play as they were edited.

    Footage that two scenes claim is shown once.
    """
    clips = []
    reached = 0.0
    for (start, end), scene in sorted(
        (s, scene) for scene, spans in footage.items() for s in spans
    ):
        if end > max(start, reached):
            clips.append(Clip(scene, max(start, reached), end))
            reached = end
    return clips
