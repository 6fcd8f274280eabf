"""The synopses that a library already has: an episode's own file, or the plot in an .nfo."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...base.errors import FileError, StorycutError
from ...base.progress import Progress
from ..documents.synopsis import read_synopsis, split_synopsis
from ..episode import Episode
from ..library.nfo import episode_nfo, film_nfo
from ..library.shows import ListedEpisode
from ..models.synopsis import match_synopsis
from ..recap import Request
from ..sources import Sources, digests_of
from .voices import check_language


def episode_plot(listed: ListedEpisode) -> str:
    """The plot in the episode's .nfo, unless it may tell of more than this file holds."""
    nfo = episode_nfo(listed.sources)
    if nfo is None or listed.part:
        return ""
    if listed.season is not None and nfo.season is not None and nfo.numbers:
        is_later = (nfo.season, nfo.numbers[-1]) > listed.last[1:3]
        return "" if is_later else nfo.plot
    return nfo.plot


def film_plot(parts: Sequence[Sources], request: Request) -> str:
    """The plot in a film's .nfo, if a narrator needs it. It is too vague to be cut at a limit."""
    file = parts[0].video or parts[0].subtitles
    if not (file and request.narrate) or parts[0].synopsis or parts[1:] or request.has_limit:
        return ""
    nfo = film_nfo([file])
    return nfo.plot if nfo else ""


def with_plot(episode: Episode, plot: str, device: str, progress: Progress) -> Episode:
    """Give the episode the plot from its .nfo as a synopsis."""
    try:
        return _with_sentences(episode, split_synopsis(plot), device, progress)
    except StorycutError as error:
        file = episode.analysis.sources.paths[0]
        raise FileError(file, f"the plot in its .nfo cannot be used: {error}") from error


def with_synopsis_file(episode: Episode, file: Path, device: str, progress: Progress) -> Episode:
    """Give the episode the synopsis in this file, and record the file as a source."""
    digests, sentences = episode.digests | digests_of(Sources(synopsis=file)), read_synopsis(file)
    try:
        analysis = _with_sentences(episode, sentences, device, progress).analysis
    except StorycutError as error:
        raise FileError(file, str(error)) from error
    analysis = replace(analysis, sources=replace(analysis.sources, synopsis=file.absolute()))
    return replace(episode, analysis=analysis, digests=digests)


def _with_sentences(
    episode: Episode, sentences: Sequence[str], device: str, progress: Progress
) -> Episode:
    check_language(" ".join(sentences))
    analysis = episode.analysis
    found = match_synopsis(sentences, analysis.screenplay, analysis.alignment, device, progress)
    return replace(episode, analysis=replace(analysis, synopsis=found))
