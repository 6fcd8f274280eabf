"""Facts about footage that every kind of recap respects."""

from collections.abc import Iterable, Mapping

from engine.alignment.model import Alignment, Span
from engine.recap import Clip
from engine.selection.spans import SLIVER, merge


def spoken(alignment: Alignment) -> list[Span]:
    """The stretches that no cut may fall inside: cues and lines, joined where they overlap."""
    cues = [(cue.start, cue.end) for cue in alignment.cues]
    return merge(cues + [(line.start, line.end) for s in alignment.scenes for line in s.lines])


def playing_order(footage: Mapping[int, Iterable[Span]]) -> list[Clip]:
    """Clips in the video's own order, so that intercut and moved scenes play as they were edited.

    Footage that two scenes claim is shown once.
    """
    clips = []
    reached = 0.0
    for (start, end), scene in sorted(
        (s, scene) for scene, spans in footage.items() for s in spans
    ):
        if start >= reached or end - reached >= SLIVER:
            clips.append(Clip(scene, max(start, reached), end))
            reached = end
    return clips
