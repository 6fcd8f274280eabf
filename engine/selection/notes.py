"""Telling the user where a recap could not be what they asked for."""

from collections.abc import Iterable, Iterator, Sequence

from ...base.times import format_time
from ..recap import Clip
from ..timing import DOUBTFUL_BELOW
from .pool import LEAST_FILL, Pool

_NAMES_IN_A_NOTE = 4
NEEDS_TIMES = "a running time or a time limit needs the video or its subtitles"


def scene_notes(pool: Pool, clips: Sequence[Clip], wanted: Iterable[int]) -> Iterator[str]:
    """Yield notes on missing, hidden and doubtful scenes. `wanted` ones should have played."""
    alignment, pins = pool.analysis.alignment, pool.episode.edits.pinned
    unplaced = {*pins, *wanted}.intersection(pool.ranking).difference(pool.footage)
    if names := _names(pool, unplaced):
        yield f"Not found in the video, so replaced by the next best: {names}."
    if hidden := len(pool.spoilers & pins):  # their names would give them away
        yield f"Pinned, but past the spoiler limit: {hidden} scene{'s' * (hidden > 1)}."
    if alignment:
        shown = {clip.scene for clip in clips}
        doubtful = (scene for scene in shown if alignment.scenes[scene].confidence < DOUBTFUL_BELOW)
        if names := _names(pool, doubtful):
            yield f"Check the footage, which was located with low confidence: {names}."


def length_notes(clips: Sequence[Clip], target: float | None) -> Iterator[str]:
    seconds = sum(clip.seconds for clip in clips)
    if not clips:
        yield "No scene fits the length, the exclusions and the spoiler limit."
    elif target is not None and seconds > target:
        yield f"The pinned scenes need {format_time(seconds)}, more than was asked for."
    elif target is not None and seconds < LEAST_FILL * target:
        yield f"Only {format_time(seconds)} of {format_time(target)} could be filled."


def _names(pool: Pool, scenes: Iterable[int]) -> str:
    written, episode = pool.analysis.screenplay.scenes, pool.episode.name
    names = [f"{episode} “{written[scene].name}”".lstrip() for scene in sorted(scenes)]
    more = len(names) - _NAMES_IN_A_NOTE
    return ", ".join(names[:_NAMES_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")
