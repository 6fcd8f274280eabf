"""A recap as a video, or as a timeline for an editor."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ...base.files import write_text
from ...base.loaded import unload_models
from ...base.progress import Progress
from ...media.cutting import cut_video
from ...media.soundtrack import Soundtrack, VoiceOver
from ...media.timeline import WRITERS, Marker, Shot, build_timeline, timeline_notes
from ..narration import voice_overs
from ..recap import RECAP_MARK, ExportOptions, Recap
from ..selection.cards import turning_points_shown
from .video_plan import narration, video_plan
from .view import EpisodeView, views_of

_MARKER_COLOURS = ("CYAN", "GREEN", "YELLOW", "MAGENTA", "RED")


def write_video(recap: Recap, path: Path, progress: Progress) -> tuple[str, ...]:
    with TemporaryDirectory(prefix="storycut-") as folder:
        plan = video_plan(recap, narration(recap, Path(folder, "recap"), progress))
        unload_models()  # the codecs need as much memory again
        report = cut_video(plan.source, plan.pieces, path, plan.options, progress)
    return (*plan.notes, *report.notes)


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


def _soundtrack(options: ExportOptions, voices: tuple[VoiceOver, ...]) -> Soundtrack:
    return Soundtrack(voices, options.narration_volume, options.music, options.music_volume)


def _name(recap: Recap) -> str:
    return recap.title + RECAP_MARK


def _video(view: EpisodeView) -> Path:
    assert view.analysis.sources.video
    return view.analysis.sources.video
