"""A recap as a video, or as a timeline for an editor."""

import math
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...base.files import write_text
from ...base.loaded import unload_models
from ...base.progress import Progress
from ...media.cue import SubtitleTrack
from ...media.cutting import Piece, Range, cut_video
from ...media.cutting.model import CROSSFADE_SECONDS, CutOptions, Source
from ...media.soundtrack import Soundtrack, VoiceOver
from ...media.timeline import WRITERS, Marker, Shot, build_timeline, timeline_notes
from ..narration import voice_overs
from ..recap import RECAP_MARK, ExportOptions, Recap
from ..selection.cards import cards_before, clip_starts, running_time, turning_points_shown
from .view import EpisodeView, views_of

_MARKER_COLOURS = ("CYAN", "GREEN", "YELLOW", "MAGENTA", "RED")


def write_video(recap: Recap, path: Path, progress: Progress) -> tuple[str, ...]:
    views, options, target = views_of(recap), recap.options, recap.request.duration
    sources = {name: Source(_video(view), (subtitles_of(view),)) for name, view in views.items()}
    pieces: list[Piece] = []
    seen = set()
    for clip, cards, points in zip(
        recap.clips, cards_before(recap), turning_points_shown(recap), strict=True
    ):
        view = views[clip.episode]
        footage = Range(clip.start, clip.end, None, sources[clip.episode], view.bounds(clip))
        group: list[Piece] = [*cards, footage]
        if (clip.episode, clip.scene) not in seen:  # a chapter starts where its scene first shows
            seen.add((clip.episode, clip.scene))
            names = filter(None, [" and ".join(points.values()), view.scene_name(clip)])
            group[0] = replace(group[0], chapter=": ".join(names))
        pieces += group
    how = CutOptions(
        dissolve=options.dissolve,
        crossfade=CROSSFADE_SECONDS,
        even_loudness=options.even_loudness,
        height=options.height,
        title=_name(recap),
        max_seconds=target if target and running_time(recap) <= target else math.inf,
    )
    with TemporaryDirectory(prefix="storycut-") as folder:
        voices = voice_overs(recap.clips, Path(folder, "recap"), progress, clip_starts(recap))
        how = replace(how, soundtrack=_soundtrack(options, voices))
        unload_models()  # the codecs need as much memory again
        return cut_video(sources[recap.clips[0].episode], pieces, path, how, progress).notes


def write_timeline(recap: Recap, path: Path, progress: Progress) -> tuple[str, ...]:
    views, options, shots = views_of(recap), recap.options, []
    for clip, points in zip(recap.clips, turning_points_shown(recap), strict=True):
        markers = tuple(
            Marker(f"Turning point {number}: {name}", _MARKER_COLOURS[number - 1])
            for number, name in points.items()
        )
        view = views[clip.episode]
        name, bounds = view.scene_name(clip), view.bounds(clip)
        shots.append(Shot(name, clip.start, clip.end, markers, _video(view), bounds))
    sound = _soundtrack(options, voice_overs(recap.clips, path.with_suffix(""), progress))
    first = _video(views[recap.clips[0].episode])
    timeline = build_timeline(_name(recap), first, shots, options.handles, sound)
    progress.check()
    write_text(path, WRITERS[path.suffix.lower()](timeline), recap.paths)
    return tuple(timeline_notes(timeline, path.suffix.lower()))


def subtitles_of(view: EpisodeView) -> SubtitleTrack:
    """Return the episode's subtitles if it has any, else the words that were heard."""
    alignment = view.analysis.alignment
    assert alignment
    return alignment.subtitles or SubtitleTrack(alignment.cues)


def _soundtrack(options: ExportOptions, voices: tuple[VoiceOver, ...]) -> Soundtrack:
    return Soundtrack(voices, options.narration_volume, options.music, options.music_volume)


def _name(recap: Recap) -> str:
    """Title the file. Players show this, so each of a show's recaps says where it stands."""
    before, through = recap.request.before, recap.request.through
    place = f", before {before}" if before else f", through {through}" if through else ""
    return recap.title + place + RECAP_MARK


def _video(view: EpisodeView) -> Path:
    assert view.analysis.sources.video
    return view.analysis.sources.video
