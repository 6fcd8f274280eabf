"""The one way from files to a recap: analyze, relate, score and select. `export` then writes it.

A film is a series of one. The window, the command line and the batch come here through the API.
"""

import operator
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from ..base.device import check_device
from ..base.errors import FileError, StorycutError
from ..base.files import check_readable, unchanged
from ..base.progress import SILENT, Progress, run_concurrently
from ..media.probe import probe_sound
from ..media.subtitles.beside import subtitles_beside
from .alignment import locate, scenes_from_video
from .documents.synopsis import read_synopsis
from .episode import Analysis, Coming, Edits, Episode, Story, corrected, with_alignment
from .footage.detectors import mark_by_music, mark_by_neighbours, read_footage
from .footage.previews import without_preview_words
from .models.lines import score_lines
from .models.summer import predict_story
from .models.synopsis import match_synopsis
from .narration import Voice
from .narration.writer.events import write_synopsis
from .narration.writer.server import Writer
from .project.carry import carry_over, keeps_clips
from .recap import ExportOptions, Recap, Request, check_footage, with_episode
from .screenplay import Screenplay, read_screenplay
from .selection import choose
from .selection.edges import on_shot_changes, with_scenes_snapped
from .selection.notes import NEEDS_TIMES
from .selection.policy import usual_duration
from .selection.pool import pool_of
from .sources import Sources, by_role, changed_sources, digests_of, likeliest, missing_sources
from .synopsis import OtherStory, Synopsis
from .timing import Alignment

if TYPE_CHECKING:
    from .models.series.text import ShowTexts

_SCENES_SECONDS = 120.0  # the length that a writer is told for a recap of whole scenes
_EPISODE_SECONDS = 90.0  # and for any recap of a series, so that one reading serves them all


def check(
    episodes: Sequence[Sources],
    request: Request,
    options: ExportOptions,
    *,
    is_series: bool = False,
    has_synopsis: bool = False,
) -> None:
    """Refuse, before any work, a request that these files cannot meet.

    `has_synopsis` says that there is one with no file, such as a writer's.
    """
    is_single = len(episodes) == 1 and not is_series
    is_in_parts = len(episodes) > 1 and not is_series
    is_timed = all(sources.video or sources.subtitles for sources in episodes)
    has_synopsis = has_synopsis or any(sources.synopsis for sources in episodes)
    refusals = {
        "there is nothing to recap": not episodes,
        NEEDS_TIMES: request.needs_times and not is_timed,
        "each episode of a recap needs its video or its subtitles": not (is_timed or is_single),
        "narration is not for a film in several files": request.narrate and is_in_parts,
        "a synopsis or a writer is for a recap of one file": has_synopsis and is_in_parts,
        "narration needs a synopsis or a writer": request.narrate and not has_synopsis,
        "narration needs the video or its subtitles": request.narrate and not is_timed,
        "a series has no turning points to name on cards": options.turning_point_cards
        and is_series,
    }
    for cause in (cause for cause, applies in refusals.items() if applies):
        raise StorycutError(cause)
    if options.music:
        probe_sound(options.music)
    if options.voice:
        Voice(options.voice)


def analyze(
    sources: Sources,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
    *,
    picture: bool = True,
    trust_synopsis: bool = False,
    on_screenplay: Callable[[Screenplay], None] = lambda screenplay: None,
    on_story: Callable[[Story], None] = lambda story: None,
) -> Episode:
    """Read one episode's files, and score and locate its scenes and lines.

    Without `picture`, the picture is left for `select`, which reads it only if the episode is
    shown. The callbacks get early results, from any thread.
    """
    if not (sources.script or sources.video or sources.subtitles):
        raise StorycutError("give a screenplay, a video or subtitles")
    check_device(device)
    for path in sources.paths:
        check_readable(path)
    with unchanged(sources.files()):
        sentences = read_synopsis(sources.synopsis) if sources.synopsis else ()
        if sources.script:
            progress("Reading the script")
            screenplay, known = read_screenplay(sources.script), None
        else:
            screenplay, known = scenes_from_video(sources, device, progress, picture)
        on_screenplay(screenplay)

        def predict(progress: Progress) -> Story:
            story = predict_story(screenplay, model, device, progress)
            on_story(story)
            return story

        def place(progress: Progress) -> Alignment | None:
            if known or not (sources.video or sources.subtitles):
                return known
            found = locate(screenplay, sources, device, progress)
            if sources.video and picture:
                return read_footage(screenplay, found, sources.video, progress, device)
            return found

        story, alignment = run_concurrently(predict, place, progress)
        analysis = _with_found_subtitles(Analysis(sources.absolute(), screenplay, story, alignment))
        digests = digests_of(analysis.sources)
    analysis = score_lines(analysis, device, progress)
    if sources.synopsis:
        try:
            parts = (screenplay, analysis.alignment, device, progress, trust_synopsis)
            analysis = replace(analysis, synopsis=match_synopsis(sentences, *parts))
        except OtherStory as error:
            raise FileError(
                sources.synopsis, f"{error}. To use it anyway, add --trust-synopsis"
            ) from error
    return Episode(analysis, digests=digests)


def relate(
    episodes: Sequence[Episode], coming: Coming | None = None, progress: Progress = SILENT
) -> list[Episode]:
    """Mark what only the neighbours reveal: quoted recaps, shared titles, and previews.

    A preview's words are removed, since they are a later episode's.
    """
    marked = mark_by_neighbours(_alignments(episodes), coming.cues if coming else ())
    related = [
        replace(episode, analysis=without_preview_words(replace(episode.analysis, alignment=own)))
        for episode, own in zip(episodes, marked, strict=True)
    ]
    return _with_themes(related, {at for at, own in enumerate(marked) if own.seen}, progress)


def score(
    episodes: Sequence[Episode], coming: Coming | None, texts: "ShowTexts | None" = None
) -> list[Episode]:
    """Score each line for a "previously on" that leads up to `coming`, or for the story so far.

    `texts` keeps each episode's words ready between calls.
    """
    from .models.series.scoring import score_series  # loads NumPy

    scores = zip(episodes, score_series(episodes, coming, texts), strict=True)
    return [replace(episode, series_scores=own) for episode, own in scores]


def select(recap: Recap, progress: Progress = SILENT) -> Recap:
    """Choose the clips and put their edges on shot changes. A cut made by hand stays as it is.

    Only what is chosen costs any decoding. What that reveals can change the choice, so the two
    take turns until nothing new is chosen.
    """
    if recap.by_hand:
        return recap
    while True:
        recap = choose(recap)
        check_footage(recap)
        episodes = _looked_into(recap, progress)
        if all(map(operator.is_, episodes, recap.episodes)):
            return on_shot_changes(recap, progress) if recap.request.duration else recap
        recap = replace(recap, episodes=tuple(episodes))


def start_recap(
    episodes: Sequence[Episode],
    request: Request,
    options: ExportOptions,
    show: str = "",
    coming: Coming | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> Recap:
    """Build a recap for `select`, from the episodes of a `show` or the files of one film."""
    if show:
        progress("Following the threads")
        episodes = relate(episodes, coming, progress)
        episodes = score(episodes, None if request.before is None else coming or Coming())
        if (request.scenes, request.ratio, request.duration) == (None, None, None):
            request = replace(request, duration=usual_duration(request, len(episodes)))
    elif len(episodes) > 1:
        episodes = _as_one_story(episodes, device, progress)
    return Recap(tuple(episodes), request, options, show=show)


def summarize(
    parts: Sequence[Sources],
    request: Request,
    options: ExportOptions,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
    writer: Writer | None = None,
    trust_synopsis: bool = False,
) -> Recap:
    """Make the recap of one film or episode, which may come in several files."""
    from .narration.synopses import film_plot, with_plot

    plot = "" if writer else film_plot(parts, request)
    check(parts, request, options, has_synopsis=bool(writer or plot))
    if writer and parts[0].synopsis:
        raise StorycutError("give a synopsis or a writer, not both")
    with unchanged(path for sources in parts for path in sources.paths):
        episodes = [
            analyze(sources, model, device, progress, trust_synopsis=trust_synopsis)
            for sources in parts
        ]
        if plot:
            episodes = [with_plot(episodes[0], plot, device, progress)]
        recap = start_recap(episodes, request, options, device=device, progress=progress)
        if writer:
            episode = recap.episodes[0]
            written = replace(episode.analysis, synopsis=ask_writer(recap, writer, progress))
            recap = with_episode(recap, replace(episode, analysis=written))
        return select(recap, progress)


def parts_of(sources: Sources, alone: bool = False) -> list[Sources]:
    """List the files of the film that the video is part of, or that a disc's folder holds.

    A video file stands by itself if `alone` is set, or if it came with subtitles or a synopsis.
    """
    video = sources.video
    if video is None or (not video.is_dir() and (alone or sources.subtitles or sources.synopsis)):
        return [sources]
    from .library import film_files

    parts = [replace(sources, video=file) for file in film_files(video)]
    if len(parts) > 1 and sources.subtitles:
        raise FileError(video, "holds a film in several files, which cannot share subtitles")
    return parts


def refresh(recap: Recap, device: str = "auto", progress: Progress = SILENT) -> Recap:
    """Analyse again each episode whose text has changed, and carry the user's work over.

    An episode whose video has changed or whose files are gone stays as it was.
    """
    for old in recap.episodes:
        sources = old.analysis.sources
        changed = changed_sources(sources, old.digests)
        if not changed or "video" in changed or missing_sources(sources):
            continue
        new = analyze(
            sources,
            old.analysis.story.model,
            device,
            progress,
            picture=not recap.show,
            trust_synopsis="synopsis" not in changed,
        )
        recap, lost = carry_over(recap, replace(new, name=old.name))
        if not keeps_clips(recap, old, new):
            recap = select(recap, progress)
        names = " and ".join(by_role(sources)[role].name for role in changed)
        note = f"{names} changed, and was analysed again."
        if lost:  # the saved project still has them, so it must not be replaced unasked
            note += f" Edits that could not be kept: {lost}."
            recap = replace(recap, saved_as=set())
        recap = replace(recap, folder_notes=(*recap.folder_notes, note))
    return recap


def ask_writer(
    recap: Recap, writer: Writer, progress: Progress = SILENT, name: str = ""
) -> Synopsis:
    """Have the user's language model write a synopsis, from the words before the spoiler limit.

    In a series, `name` is the episode's.
    """
    episode = recap.episode(name) if name else recap.episodes[0]
    whole = replace(episode, analysis=corrected(episode), edits=Edits())  # excluded scenes too
    if (alignment := whole.analysis.alignment) is None:
        raise StorycutError("a writer needs the video or its subtitles")
    seconds = _EPISODE_SECONDS if recap.show else recap.request.duration or _SCENES_SECONDS
    return write_synopsis(alignment, pool_of(recap, whole).open_spans(), seconds, writer, progress)


def _with_found_subtitles(analysis: Analysis) -> Analysis:
    """Record subtitles that were found beside the video as a source, as if the user named them."""
    sources, alignment = analysis.sources, analysis.alignment
    if alignment is None:
        return analysis
    if sources.video and not sources.subtitles and alignment.subtitles_digest:
        found = likeliest(subtitles_beside(sources.video), alignment.subtitles_digest)
        sources = replace(sources, subtitles=found)
    return replace(analysis, sources=sources, alignment=replace(alignment, subtitles_digest=None))


def _as_one_story(parts: Sequence[Episode], device: str, progress: Progress) -> list[Episode]:
    """Name the files of one film, and score their scenes together, so that it has one climax."""
    named = [replace(part, name=f"Part {number}") for number, part in enumerate(parts, 1)]
    scripts = [part.analysis.screenplay for part in parts]
    if all(script.scenes == scripts[0].scenes for script in scripts):  # each has the whole script
        return named
    scenes = [scene for script in scripts for scene in script.scenes]
    whole = Screenplay("", tuple(replace(scene, index=at) for at, scene in enumerate(scenes)))
    story = predict_story(whole, parts[0].analysis.story.model, device, progress)
    edges = pairwise(accumulate((len(script.scenes) for script in scripts), initial=0))
    return [
        replace(part, analysis=replace(part.analysis, story=story.part(first, stop)))
        for part, (first, stop) in zip(named, edges, strict=True)
    ]


def _looked_into(recap: Recap, progress: Progress) -> list[Episode]:
    """Take the next closer look at the shown episodes. An unchanged one is the same object.

    One call reads the picture of any that are unseen. A later call gives whole scenes their edges.
    """
    episodes, shown, unseen = list(recap.episodes), {clip.episode for clip in recap.clips}, set()
    for at, episode in enumerate(episodes):
        analysis = episode.analysis
        video, alignment = analysis.sources.video, analysis.alignment
        if episode.name in shown and video and alignment and not alignment.seen:
            # A series shows a few seconds of each of many episodes, too little to pay for a look.
            alignment = read_footage(analysis.screenplay, alignment, video, progress, device=None)
            episodes[at] = with_alignment(episode, alignment)
            unseen.add(at)
    if unseen:
        return _with_themes(episodes, unseen, progress)
    if recap.request.duration:
        return episodes
    return [with_scenes_snapped(each, recap.scenes(each.name), progress) for each in episodes]


def _with_themes(
    episodes: Sequence[Episode], wanted: Collection[int], progress: Progress
) -> list[Episode]:
    videos = [episode.analysis.sources.video for episode in episodes]
    videos = [video if video and video.is_file() else None for video in videos]
    marked = mark_by_music(_alignments(episodes), videos, wanted, progress)
    return [with_alignment(each, own) for each, own in zip(episodes, marked, strict=True)]


def _alignments(episodes: Sequence[Episode]) -> list[Alignment]:
    """Return each episode's alignment. `check` has made sure that each has one."""
    return [episode.analysis.alignment for episode in episodes if episode.analysis.alignment]
