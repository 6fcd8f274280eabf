"""From an analysis and the user's wishes to a recap."""

from collections.abc import Iterable, Iterator

from engine.alignment.model import DOUBTFUL_BELOW, Span
from engine.analysis import Analysis
from engine.recap import DEFAULT_SCENES, Edits, Recap, Request
from engine.selection.beats import BeatFinder
from engine.selection.edits import apply_edits
from engine.selection.exchanges import LEAST_FILL, pick_exchanges
from engine.selection.footage import playing_order, spans_before, spoiler_limit
from engine.selection.spans import length
from engine.selection.times import format_time
from engine.sources import Sources
from media.errors import StorycutError

NO_EDITS = Edits()
_NAMES_IN_A_NOTE = 4
_STAND_IN_REACH = 3  # scenes on either side of a turning point that is not in the video
_NEEDS_TIMES = "a running time or a time limit needs the video or its subtitles"

Footage = dict[int, list[Span]]


def check_request(sources: Sources, request: Request) -> None:
    """Refuse, before any work, a request that these files cannot meet."""
    if _is_timed(request) and not (sources.video or sources.subtitles):
        raise StorycutError(_NEEDS_TIMES)


def select(analysis: Analysis, request: Request, edits: Edits = NO_EDITS) -> Recap:
    """The recap for `request`. Where it cannot be met in full, the recap's notes say why."""
    analysis = apply_edits(analysis, edits)
    limit = spoiler_limit(analysis, request)
    footage = _footage(analysis, range(limit.scene), limit.time)
    unspoiled = _ranking(analysis, footage, edits)
    wanted = [scene for scene in unspoiled if scene not in edits.excluded]
    ranking = [scene for scene in wanted if footage[scene] or analysis.alignment is None]
    pinned = [scene for scene in ranking if scene in edits.pinned]

    if request.duration is not None and analysis.alignment:
        finder = BeatFinder(analysis, {scene: footage[scene] for scene in ranking}, limit, edits)
        points = _turning_points(analysis, wanted, ranking)
        clips = pick_exchanges(finder, ranking, pinned, points, request.duration)
        scenes = {clip.scene for clip in clips}
        missed = {*edits.pinned, *analysis.story.turning_points}.intersection(wanted)
    else:
        count = max(_scene_count(request, len(unspoiled)), len(pinned))
        clips = playing_order({scene: footage[scene] for scene in ranking[:count]})
        scenes = {clip.scene for clip in clips} if analysis.alignment else set(ranking[:count])
        missed = {*edits.pinned, *wanted[:count]}.intersection(wanted)

    recap = Recap(tuple(sorted(scenes)), tuple(clips))
    held_back = [s for s in range(len(analysis.story.scores)) if s in edits.pinned - {*unspoiled}]
    notes = (
        *_scene_notes(analysis, recap, missed.difference(ranking), held_back),
        *_length_notes(analysis, recap, request),
    )
    return Recap(recap.scenes, recap.clips, notes)


def _is_timed(request: Request) -> bool:
    return request.duration is not None or request.until_time is not None


def _footage(analysis: Analysis, scenes: range, until: float) -> Footage:
    """The spans of each scene that is no spoiler; none for a scene that is not in the video."""
    if analysis.alignment is None:
        return {scene: [] for scene in scenes}
    placements = analysis.alignment.scenes
    footage = {scene: spans_before(placements[scene].spans, until) for scene in scenes}
    if until < analysis.alignment.duration:
        last = max((scene for scene in scenes if footage[scene]), default=-1)
        return {s: footage[s] for s in range(last + 1) if footage[s] or not placements[s].spans}
    return footage


def _ranking(analysis: Analysis, footage: Footage, edits: Edits) -> list[int]:
    """Pins, then the user's turning points, then by score, less the share that a limit cuts off."""
    marked = set(edits.turning_points.values())

    def rank(scene: int) -> tuple[bool, bool, float]:
        score = analysis.story.scores[scene]
        if analysis.alignment and (shown := length(footage[scene])):
            score *= shown / analysis.alignment.scenes[scene].seconds
        return scene not in edits.pinned, scene not in marked, -score

    return sorted(footage, key=rank)


def _scene_count(request: Request, total: int) -> int:
    if request.ratio is not None:
        return max(1, round(request.ratio * total))
    return request.scenes or DEFAULT_SCENES


def _turning_points(analysis: Analysis, wanted: list[int], ranking: list[int]) -> list[int]:
    """Their scenes, best first. The likeliest neighbour stands in for one that was not found."""
    usable, points = set(ranking), set()
    for scene, curve in zip(analysis.story.turning_points, analysis.story.curves, strict=True):
        if scene in usable:
            points.add(scene)
        elif scene in wanted:
            near = usable.intersection(range(scene - _STAND_IN_REACH, scene + _STAND_IN_REACH + 1))
            points.update(sorted(near, key=lambda s: (curve[s], -abs(s - scene)))[-1:])
    return [scene for scene in ranking if scene in points]


def _scene_notes(
    analysis: Analysis, recap: Recap, unplaced: Iterable[int], held_back: Iterable[int]
) -> Iterator[str]:
    if names := _names(analysis, unplaced):
        yield f"Not found in the video, so replaced by the next best: {names}."
    if names := _names(analysis, held_back):
        yield f"Pinned, but past the spoiler limit: {names}."
    if alignment := analysis.alignment:
        doubtful = (s for s in recap.scenes if alignment.scenes[s].confidence < DOUBTFUL_BELOW)
        if names := _names(analysis, doubtful):
            yield f"Check the footage, which was located with low confidence: {names}."


def _length_notes(analysis: Analysis, recap: Recap, request: Request) -> Iterator[str]:
    target = request.duration
    if analysis.alignment is None and _is_timed(request):
        yield f"{_NEEDS_TIMES.capitalize()}."
    elif not recap.scenes:
        yield "No scene fits the length, the exclusions and the spoiler limit."
    elif target is not None and recap.seconds > target:
        yield f"The pinned scenes need {format_time(recap.seconds)}, more than was asked for."
    elif target is not None and recap.seconds < LEAST_FILL * target:
        yield f"There is footage for only {format_time(recap.seconds)} of {format_time(target)}."


def _names(analysis: Analysis, scenes: Iterable[int]) -> str:
    headings = [
        f"“{analysis.screenplay.scenes[scene].heading or f'Scene {scene + 1}'}”"
        for scene in sorted(scenes)
    ]
    more = len(headings) - _NAMES_IN_A_NOTE
    return ", ".join(headings[:_NAMES_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")
