"""Reading a show's episodes for one recap. An episode that cannot be used is named and left out."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from ..base.errors import FileError, StorycutError
from ..base.progress import SILENT, Progress
from ..base.times import format_time
from ..media.cue import Cue
from . import pipeline
from .alignment.transcripts import settle_subtitles
from .episode import Coming, Episode, story_words
from .footage.previews import may_end_on_a_preview
from .library.outputs import is_recap
from .library.shows import ListedEpisode, Reach, Show
from .library.watched import watched_in_show
from .narration.synopses import episode_plot, with_plot, with_synopsis_file
from .narration.voices import in_other_languages
from .narration.writer import NoDialogue, Writer
from .project.revising import with_synopsis_of
from .recap import ExportOptions, Recap, Request, with_episode
from .screenplay import is_screenplay, read_screenplay
from .selection.spoilers import limit_of, within_limit
from .sources import Sources
from .synopsis import Synopsis
from .timing import NO_LIMIT

_STAGE = "Reading the episodes"
_NO_SYNOPSIS = (
    "narration needs a synopsis or a writer: no episode that is seen to its end has a "
    "NAME.synopsis.txt, or a plot in its .nfo"
)


def summarize_series(
    show: Show,
    request: Request,
    options: ExportOptions,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
    earlier: Recap | None = None,
    notes: Sequence[str] = (),
    writer: Writer | None = None,
) -> Recap:
    """Recap a show. An `earlier` recap's edits and locked clips stay, for unchanged episodes."""
    request, limited = with_library_limit(show, request)
    reach = show.reach(request.before, request.through)
    timed = [each.sources for each in reach.watched if each.sources.video or each.sources.subtitles]
    sources = [replace(each, synopsis=None) for each in timed]
    if sources:
        pipeline.check(sources, request, options, is_series=True, has_synopsis=True)
    if request.narrate and not (writer or earlier or any(map(_has_synopsis, reach.watched))):
        raise StorycutError(_NO_SYNOPSIS)
    read = 0.3 if writer else 0.7 if request.narrate else 0.9  # the share of the time, roughly
    reading = progress.part(0, read)
    episodes, problems = _read_watched(reach.watched, model, device, reading)
    coming, problem = _read_coming(reach, model, device, _step(reading, 1.0))
    recap = pipeline.start_recap(episodes, request, options, show.name, coming, progress=progress)
    last = recap.episodes[-1]
    if request.before is not None:
        problems += problem
    if (
        not coming.cues
        and last.analysis.alignment
        and may_end_on_a_preview(last.analysis.alignment)
    ):
        problems.append(
            f"{last.name} may end on an unannounced preview. Only the next episode could tell."
        )
    recap = replace(recap, folder_notes=(*limited, *notes, *reach.notes, *problems))
    if writer or request.narrate:
        recap = _with_synopses(recap, reach, writer, earlier, device, progress.part(read, 0.9))
    return _select(_with_edits_of(earlier, recap) if earlier else recap, progress.part(0.9, 1))


def with_library_limit(show: Show, request: Request) -> tuple[Request, tuple[str, ...]]:
    """Give a request that has no limit the point that the library has as watched, and a note."""
    if request.has_limit or request.before is not None or request.through is not None:
        return request, ()
    watched, last = watched_in_show(show), show.episodes[-1].name
    if not watched or (watched.episode, watched.until) == (last, None):
        return request, ()
    point = f"{format_time(watched.until)} in" if watched.until else "the end of"
    note = (
        f"The recap stops at {point} {watched.episode}, as far as the library's .nfo files say "
        f"that you have watched. For the whole folder, add --through {shlex.quote(last)}."
    )
    return replace(request, through=watched.episode, until_time=watched.until), (note,)


def read_episode(sources: Sources, model: str, device: str, progress: Progress) -> Episode:
    """Analyse an episode's words. If its script does not fit, use only what is said."""
    if not (sources.video or sources.subtitles):
        raise FileError(sources.paths[0], "has no video or subtitles")
    if sources.video and is_recap(sources.video):
        raise FileError(sources.video, "is one of Storycut's recaps, not an episode")
    sources = settle_subtitles(replace(sources, synopsis=None), progress)
    notes: tuple[str, ...] = ()
    try:
        if sources.script and is_screenplay(sources.script):
            return pipeline.analyze(sources, model, device, progress, picture=False)
    except FileError as error:
        notes = (f"The script was not used. {error.path.name}: {error.cause}",)
    episode = pipeline.analyze(
        replace(sources, script=None), model, device, progress, picture=False
    )
    # Drop the note that there is no script, which would be repeated for every episode.
    screenplay = replace(episode.analysis.screenplay, title="", notes=notes)
    return replace(episode, analysis=replace(episode.analysis, screenplay=screenplay))


def _step(progress: Progress, fraction: float, stage: str = _STAGE) -> Progress:
    """Show one stage for the whole show, whatever each episode is busy with."""
    progress(stage, fraction)
    return replace(progress, listener=lambda *_: progress.listener(stage, fraction))


def _read_watched(
    watched: Sequence[ListedEpisode], model: str, device: str, progress: Progress
) -> tuple[list[Episode], list[str]]:
    """The episodes that can be read, and notes on the others."""
    episodes, notes, errors = [], [], []
    for done, listed in enumerate(watched):
        notes += [listed.problem] if listed.problem else []
        try:
            step = _step(progress, done / len(watched))
            episode = read_episode(listed.sources, model, device, step)
            episodes.append(replace(episode, name=listed.name))
        except FileError as error:
            errors.append(error)
            notes.append(f"{listed.name} is left out. {error}")
    if not episodes:
        raise errors[0]
    names = [episode.name for episode in episodes if not episode.analysis.sources.video]
    if 0 < len(names) < len(episodes):
        notes.append(f"These have no video, so they are read but not shown: {', '.join(names)}.")
    return episodes, notes


def _read_coming(
    reach: Reach, model: str, device: str, progress: Progress
) -> tuple[Coming, list[str]]:
    """The words of the episode after the last one watched, and a note if they cannot be read."""
    cues: list[Cue] = []
    notes = []
    for listed in reach.coming:
        try:
            said = _story_words(listed.sources, model, device, progress)
        except FileError:  # the error is not quoted, since the episode's title may be a spoiler
            notes.append(f"{listed.name} cannot be read, so the recap cannot look ahead to it.")
        else:
            cues += [cue.moved(cues[-1].end if cues else 0) for cue in said]
    return Coming(cues, reach.new_season), notes


def _story_words(sources: Sources, model: str, device: str, progress: Progress) -> list[Cue]:
    if sources.script and not (sources.video or sources.subtitles):
        return story_words(read_screenplay(sources.script), None)
    analysis = read_episode(sources, model, device, progress).analysis
    return story_words(analysis.screenplay, analysis.alignment)


def _has_synopsis(listed: ListedEpisode) -> bool:
    return bool(listed.sources.synopsis or episode_plot(listed))


def _with_synopses(
    recap: Recap,
    reach: Reach,
    writer: Writer | None,
    earlier: Recap | None,
    device: str,
    progress: Progress,
) -> Recap:
    """Give a synopsis to each episode that may be shown, and note those that get none.

    Previews are removed by now, and the coming episode is not in the recap, so no writer sees them.
    """
    listed, notes, untold = {each.name: each for each in reach.watched}, [], []
    shown = [each for each in recap.episodes if each.analysis.sources.video] or recap.episodes
    stage = "Waiting for the writer" if writer else "Matching the synopses"
    for done, episode in enumerate(shown):
        name, step = episode.name, _step(progress, done / len(shown), stage)
        try:
            if writer:
                told = _with_synopsis(episode, pipeline.ask_writer(recap, writer, step, name))
            else:
                is_whole = limit_of(recap, episode) == NO_LIMIT
                told = _with_own_synopsis(episode, listed[name], is_whole, earlier, device, step)
        except (FileError, NoDialogue) as error:
            notes.append(f"{name} is not narrated. {error}")
        else:
            recap = with_episode(recap, told)
            untold += [] if told.analysis.synopsis else [name]
    for name, cause in in_other_languages(recap).items():
        notes.append(f"{name} is not narrated. {cause}")
        recap = with_episode(recap, _with_synopsis(recap.episode(name), None))
    if not any(episode.analysis.synopsis for episode in recap.episodes):
        raise StorycutError(" ".join(notes) or _NO_SYNOPSIS)
    if untold:
        notes.append(f"These have no synopsis that is safe to narrate: {', '.join(untold)}.")
    return replace(recap, folder_notes=(*recap.folder_notes, *notes))


def _with_own_synopsis(
    episode: Episode,
    listed: ListedEpisode,
    is_whole: bool,
    earlier: Recap | None,
    device: str,
    progress: Progress,
) -> Episode:
    """Use the episode's synopsis file, else what an earlier recap had, else its .nfo's plot.

    A plot is too vague to be cut at a limit, so it serves only an episode that `is_whole`.
    """
    if listed.sources.synopsis and not listed.part:
        return with_synopsis_file(episode, listed.sources.synopsis, device, progress)
    was = _unchanged_in(earlier, episode) if earlier and is_whole else None
    if earlier and was and (old := was.analysis.synopsis):
        same_scenes = was.analysis.screenplay == episode.analysis.screenplay
        if same_scenes and limit_of(earlier, was) == NO_LIMIT:  # a writer stops at a limit
            return _with_synopsis(episode, old)
    plot = episode_plot(listed) if is_whole else ""
    return with_plot(episode, plot, device, progress) if plot else episode


def _with_synopsis(episode: Episode, synopsis: Synopsis | None) -> Episode:
    return replace(episode, analysis=replace(episode.analysis, synopsis=synopsis))


def _unchanged_in(earlier: Recap, episode: Episode) -> Episode | None:
    """Find the episode in an earlier recap, if it had the same files. Its synopsis may differ."""
    apart = {"synopsis": ""}
    same = (each for each in earlier.episodes if each.digests | apart == episode.digests | apart)
    return next((each for each in same if each.name == episode.name), None)


def _with_edits_of(earlier: Recap, recap: Recap) -> Recap:
    """Copy edits and locked clips from `earlier`, except for episodes that have changed."""
    kept = set()
    for episode in recap.episodes:
        if was := _unchanged_in(earlier, episode):
            kept.add(episode.name)
            if was.analysis.screenplay.scenes == episode.analysis.screenplay.scenes:
                recap = with_episode(recap, replace(episode, edits=was.edits))
    clips = within_limit(replace(earlier, request=Request())).clips  # with those that it hid
    locked = tuple(clip for clip in clips if clip.locked and clip.episode in kept)
    return with_synopsis_of(earlier, replace(recap, clips=locked))


def _select(recap: Recap, progress: Progress) -> Recap:
    """Select the clips, leaving out any episode whose video proves damaged when it is read."""
    while True:
        try:
            return pipeline.select(recap, progress)
        except FileError as error:
            bad = [e.name for e in recap.episodes if e.analysis.sources.video == error.path]
            if not bad or len(recap.episodes) == 1:
                raise
            recap = replace(
                recap,
                episodes=tuple(each for each in recap.episodes if each.name not in bad),
                clips=tuple(clip for clip in recap.clips if clip.episode not in bad),
                folder_notes=(*recap.folder_notes, f"{bad[0]} is left out. {error}"),
            )
