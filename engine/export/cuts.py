"""A recap as a video, or as a timeline for an editor."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...base.errors import FileError
from ...base.files import write_text
from ...base.loaded import unload_models
from ...base.progress import Progress
from ...media.cutting import cut_video
from ...media.soundtrack import Soundtrack
from ...media.timeline import WRITERS, Marker, Shot, build_timeline, timeline_notes
from ..narration import voice_of, voice_overs
from ..project.split_edits import meeting, sound_edges
from ..recap import Recap
from ..selection.cards import turning_points_shown
from .naming import recap_name, scene_names
from .video_plan import levelling_gains, narration, video_plan
from .view import EpisodeView, views_of

_MARKER_COLOURS = ("CYAN", "GREEN", "YELLOW", "MAGENTA", "RED")


def write_video(recap: Recap, path: Path, progress: Progress) -> tuple[str, ...]:
    with TemporaryDirectory(prefix="storycut-") as folder:
        plan = video_plan(recap, narration(recap, Path(folder, "recap"), progress))
        unload_models()  # the codecs need as much memory again
        report = cut_video(plan.source, plan.pieces, path, plan.options, progress)
    return (*plan.notes, *report.notes)


def write_timeline(recap: Recap, path: Path, progress: Progress) -> tuple[str, ...]:
    try:
        gains, notes = levelling_gains(recap, progress), []
    except FileError as error:  # an editor may open what cannot be cut here, such as Dolby Vision
        gains, notes = [0.0] * len(recap.clips), [f"The clips were not levelled. {error}"]
    options, shots = recap.options, _shots(recap, gains)
    voices = voice_overs(recap.clips, path.with_suffix(""), progress, voice=voice_of(recap))
    sound = Soundtrack(voices, options.narration_volume, options.music, options.music_volume)
    assert shots[0].video
    timeline = build_timeline(recap_name(recap), shots[0].video, shots, options.handles, sound)
    progress.check()
    write_text(path, WRITERS[path.suffix.lower()](timeline), recap.paths)
    return (*notes, *timeline_notes(timeline, path.suffix.lower()))


def _shots(recap: Recap, gains: Sequence[float]) -> list[Shot]:
    """A timeline has no cards, so it lacks the sound that leads or trails under one."""
    views, shots = views_of(recap), []
    names, points = scene_names(recap, views), turning_points_shown(recap)
    edges, meets = sound_edges(recap), meeting(recap)
    for index, clip in enumerate(recap.clips):
        markers = tuple(
            Marker(f"Turning point {number}: {name}", _MARKER_COLOURS[number - 1])
            for number, name in points[index].items()
        )
        view, (lead, trail) = views[clip.episode], edges[index]
        shot = Shot(
            names[index],
            clip.start,
            clip.end,
            markers,
            _video(view),
            view.bounds(clip),
            gain=gains[index] + clip.gain,
            lead=max(lead, 0.0) * meets[index],
            trail=max(trail, 0.0) * meets[index + 1],
        )
        shots.append(shot)
    return shots


def _video(view: EpisodeView) -> Path:
    assert view.analysis.sources.video
    return view.analysis.sources.video
