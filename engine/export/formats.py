"""The output formats, and the choice of a writer by a file's extension."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...base.errors import FileError
from ...base.files import check_writable, write_text
from ...base.progress import SILENT, Progress
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from ...media.subtitles.writing import format_subtitles
from ...media.timeline import WRITERS
from ..project import PROJECT_SUFFIX, save_project
from ..recap import Recap, check_footage, files_of
from ..screenplay import to_fountain
from ..sources import Sources
from .cuts import write_timeline, write_video
from .excerpt import shortened_screenplay
from .figure import FIGURE_SUFFIXES, story_figure, write_figure
from .page import recap_page
from .tables import recap_csv, recap_json
from .transcript import recap_cues, recap_text
from .view import episodes_shown

FORMATS = {
    **{suffix: f"{suffix[1:].upper()} video" for suffix in VIDEO_OUTPUT_SUFFIXES},
    ".otio": "OpenTimelineIO timeline",
    ".edl": "CMX 3600 edit decision list",
    ".xml": "Final Cut 7 XML, for Premiere and Resolve",
    ".fcpxml": "FCPXML, for Final Cut Pro and Resolve",
    ".srt": "SubRip subtitles of the recap",
    ".vtt": "WebVTT subtitles of the recap",
    ".txt": "The recap's words, as text",
    ".md": "The recap's words, as Markdown",
    ".csv": "CSV table of clips",
    ".json": "JSON of scenes and clips",
    ".fountain": "Shortened screenplay",
    ".html": "Web page with stills",
    ".svg": "SVG figure of the story's structure",
    ".png": "PNG figure of the story's structure",
}
TIMELINE_SUFFIXES = tuple(WRITERS)
_NEED_VIDEO = (*VIDEO_OUTPUT_SUFFIXES, *TIMELINE_SUFFIXES)
_NEED_TIMES = (".srt", ".vtt")


def check_export(episodes: Iterable[Sources], path: Path) -> None:
    """Refuse an output that cannot be made from these files, before any work is spent."""
    episodes, suffix = list(episodes), path.suffix.lower()
    check_writable(path, (source for sources in episodes for source in sources.files()))
    if suffix not in (*FORMATS, PROJECT_SUFFIX):
        raise FileError(
            path, f"its extension must be one of {', '.join(FORMATS)}, {PROJECT_SUFFIX}"
        )
    for sources in episodes:
        if suffix in _NEED_VIDEO and sources.video is None:
            of = f" of {sources.paths[0].name}" if len(episodes) > 1 else ""
            raise FileError(
                path,
                f"needs the video{of}; without it, choose .html, .md, .fountain, .csv or .json",
            )
        if suffix in _NEED_TIMES and not (sources.video or sources.subtitles):
            raise FileError(path, "needs the video or its subtitles; without them, choose .txt")


def export(recap: Recap, path: Path, progress: Progress = SILENT) -> tuple[str, ...]:
    """Write `path`, whole or not at all. Returns notes for the user."""
    check_export((episode.analysis.sources for episode in episodes_shown(recap)), path)
    check_writable(path, files_of(recap))
    suffix = path.suffix.lower()
    if suffix == PROJECT_SUFFIX:
        save_project(path, recap)
        return ()
    if not (recap.clips or recap.untimed):
        raise FileError(path, " ".join(["not written, since the recap is empty.", *recap.notes]))
    if suffix in (*_NEED_VIDEO, ".html"):
        check_footage(recap)
    if suffix in VIDEO_OUTPUT_SUFFIXES:
        return (*write_video(recap, path, progress), *_unused_options(recap, is_video=True))
    progress(f"Writing {path.name}")
    if suffix in TIMELINE_SUFFIXES:
        return (*write_timeline(recap, path, progress), *_unused_options(recap, is_video=False))
    if suffix in FIGURE_SUFFIXES:
        figure = story_figure([recap])
        progress.check()
        return write_figure(figure, path, recap.paths)
    text = _text(recap, suffix, progress)
    progress.check()
    write_text(path, text, recap.paths)
    return ()


def _unused_options(recap: Recap, is_video: bool) -> Iterator[str]:
    """Yield a note for each of the recap's options that this format cannot use."""
    options = recap.options
    if is_video and options.handles:
        yield "Handles were not added: they are for timelines."
    for_video = {
        "cards": options.title_card or options.end_card or options.turning_point_cards,
        "labels": options.episode_labels,
        "burnt-in subtitles": options.burn_subtitles,
        "dissolves": options.dissolve,
        "scaling": options.height,
    }
    if not is_video and (names := [name for name, is_set in for_video.items() if is_set]):
        yield f"Left out, since only a video can have them: {', '.join(names)}."
    if options.music_volume != 1 and not options.music:
        yield "The music volume was not used: there is no music."
    if options.narration_volume != 1 and not any(clip.narration for clip in recap.clips):
        yield "The narration volume was not used: nothing is narrated."
    if options.voice and not any(clip.narration for clip in recap.clips):
        yield "The voice was not used: nothing is narrated."


def _text(recap: Recap, suffix: str, progress: Progress) -> str:
    match suffix:
        case ".json":
            return json.dumps(recap_json(recap), indent=2) + "\n"
        case ".csv":
            return recap_csv(recap)
        case ".fountain":
            return to_fountain(shortened_screenplay(recap))
        case ".html":
            return recap_page(recap, progress)
        case ".srt" | ".vtt":
            return format_subtitles(recap_cues(recap), suffix)
    return recap_text(recap, markdown=suffix == ".md")
