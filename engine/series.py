"""Reading a show's episodes for one recap. An episode that cannot be used is named and left out."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from ..base.errors import FileError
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
from .recap import ExportOptions, Recap, Request, with_episode
from .screenplay import is_screenplay, read_screenplay
from .selection.spoilers import within_limit
from .sources import Sources

_STAGE = "Reading the episodes"


def summarize_series(
    show: Show,
    request: Request,
    options: ExportOptions,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
    earlier: Recap | None = None,
    notes: Sequence[str] = (),
) -> Recap:
    """Recap a show. An `earlier` recap's edits and locked clips stay, for unchanged episodes."""
    request, limited = with_library_limit(show, request)
    reach = show.reach(request.before, request.through)
    timed = [each.sources for each in reach.watched if each.sources.video or each.sources.subtitles]
    sources = [replace(each, synopsis=None) for each in timed]
    if sources:
        pipeline.check(sources, request, options, is_series=True)
    reading = progress.part(0, 0.9)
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
    return _select(_with_edits_of(earlier, recap) if earlier else recap, progress.part(0.9, 1))


def with_library_limit(show: Show, request: Request) -> tuple[Request, tuple[str, ...]]:
    """Give a request that has no limit the point that the library has as watched, and a note."""
    limits = request.before, request.through, request.until_time, request.until_turning_point
    watched, last = None if limits != (None,) * 4 else watched_in_show(show), show.episodes[-1].name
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


def _step(progress: Progress, fraction: float) -> Progress:
    """Show one stage for the whole show, whatever each episode is busy with."""
    progress(_STAGE, fraction)
    return replace(progress, listener=lambda *_: progress.listener(_STAGE, fraction))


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


def _with_edits_of(earlier: Recap, recap: Recap) -> Recap:
    """Copy edits and locked clips from `earlier`, except for episodes that have changed."""
    old = {episode.name: episode for episode in earlier.episodes}
    kept = set()
    for episode in recap.episodes:
        if (was := old.get(episode.name)) and was.digests == episode.digests:
            kept.add(episode.name)
            if was.analysis.screenplay.scenes == episode.analysis.screenplay.scenes:
                recap = with_episode(recap, replace(episode, edits=was.edits))
    clips = within_limit(replace(earlier, request=Request())).clips  # with those that it hid
    return replace(recap, clips=tuple(c for c in clips if c.locked and c.episode in kept))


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
