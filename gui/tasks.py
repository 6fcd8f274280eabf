"""What the window asks of its worker processes. No Qt here, so that they start quickly."""

import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from .. import api
from ..base.errors import FileError, StorycutError
from ..base.files import check_readable, digest, overwriting
from ..base.loaded import unload_models
from ..base.progress import Progress
from ..engine import library, pipeline, synopsis
from ..engine.documents.synopsis import split_synopsis
from ..engine.episode import Analysis, Episode, Story
from ..engine.library.watched import Watched, watched_in_film, watched_in_show
from ..engine.models.synopsis.matching import revise_synopsis
from ..engine.options import options_of
from ..engine.project import PROJECT_SUFFIX, load_project
from ..engine.recap import ExportOptions, Recap, Request
from ..engine.screenplay.scenes import Screenplay
from ..engine.sources import Sources, by_role, changed_sources, role_of
from ..engine.timing import Look, Match
from .snapping import settle

T = TypeVar("T")
_NICENESS = 10
_MOST_PICTURES = 10


@dataclass(frozen=True, slots=True)
class FoundSources:
    """Files that are ready to be analysed."""

    sources: Sources
    screenplay: Screenplay | None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FoundProject:
    recap: Recap
    path: Path
    digest: str | None


@dataclass(frozen=True, slots=True)
class FoundFilm:
    """A film in several files."""

    sources: Sources  # its video is any one of them
    count: int


@dataclass(frozen=True, slots=True)
class FoundProse:
    path: Path


@dataclass(frozen=True, slots=True)
class Playable:
    path: Path
    frame_seconds: float


@dataclass(frozen=True, slots=True)
class BegunFilm:
    """A film, and how far the user's library says that they are in it."""

    video: Path
    seconds: float  # of all its files
    watched: Watched | None


@dataclass(frozen=True, slots=True)
class BegunShows:
    """A folder's shows, and how far the user's library says that they are in each."""

    found: library.ShowList
    watched: tuple[Watched | None, ...]


Found = FoundSources | FoundFilm | FoundProject | FoundProse


def run_at_low_priority(function: Callable[..., T], *arguments: object, **options: object) -> T:
    """Call `function` at low priority, so that a decoder's threads cannot starve the window."""
    import psutil

    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    return function(*arguments, **options)


def warm_up(progress: Progress) -> None:
    """Import what opening a file needs, while the user is still choosing one."""
    importlib.import_module("av")


def inspect(paths: Sequence[Path], progress: Progress) -> Found:
    """Find out what kind of thing these files are, and raise early if they are unusable."""
    from ..engine.documents import DOCUMENT_SUFFIXES
    from ..engine.screenplay import is_screenplay, read_screenplay

    progress(f"Opening {paths[0].name}")
    for path in paths:
        check_readable(path)
        if path.suffix.lower() == PROJECT_SUFFIX:
            return FoundProject(load_project(path), path, digest(path))
    first = paths[0]
    if len(paths) == 1 and first.suffix.lower() in DOCUMENT_SUFFIXES and not is_screenplay(first):
        return FoundProse(first)
    given = _by_role(paths)
    if len(parts := pipeline.parts_of(Sources(**given))) > 1:
        return FoundFilm(Sources(**given), len(parts))
    found = {**_partners(given), **given}
    screenplay, notes = None, []
    for role, path in list(found.items()):
        try:
            if role == "script":
                screenplay = read_screenplay(path)
            elif role == "video":
                _frame_seconds(path)
        except FileError as error:
            if role in given:
                raise
            notes.append(f"Opened without the {role} beside it: {path.name} ({error.cause}).")
            del found[role]
    return FoundSources(Sources(**found), screenplay, tuple(notes))


def _by_role(paths: Sequence[Path]) -> dict[str, Path]:
    given = {role_of(path): path for path in paths}
    if len(given) < len(paths):
        raise StorycutError(
            "these files are more than one episode. Open one script, one video and one subtitle "
            "file at a time, or use File > Batch Process Folder."
        )
    return given


def _partners(given: dict[str, Path]) -> dict[str, Path]:
    if "video" in given and "script" in given:
        return {}
    with suppress(OSError):  # a folder that cannot be listed
        return by_role(library.find_partners(given.get("video") or next(iter(given.values()))))
    return {}


def _frame_seconds(video: Path) -> float:
    from ..media.probe import probe

    return float(1 / probe(video).frame_rate)


def playable(videos: Mapping[str, Path], progress: Progress) -> dict[str, Playable]:
    """Probe each episode's video. Moved or damaged ones are left out: an export reports them."""
    found = {}
    for name, video in videos.items():
        progress.check()
        with suppress(FileError):
            found[name] = Playable(video, _frame_seconds(video))
    return found


def first_changed(
    episodes: Sequence[tuple[str, Sources, Mapping[str, str]]], progress: Progress
) -> tuple[str, list[str]] | None:
    """Find the first episode whose files have changed, and the roles of those files."""
    for name, sources, digests in episodes:
        progress.check()
        if roles := changed_sources(sources, digests):
            return name, roles
    return None


def analyze(
    sources: Sources,
    name: str,
    model: str,
    device: str,
    progress: Progress,
    on_screenplay: Callable[[Screenplay], None],
    on_story: Callable[[Story], None],
) -> Episode:
    episode = api.analyze(
        **asdict(sources),
        trust_synopsis=True,  # only a project brings a synopsis here, and it was accepted before
        model=model,
        device=device,
        progress=progress,
        on_screenplay=on_screenplay,
        on_story=on_story,
    )
    unload_models()  # this process now waits, while the others decode and cut
    return replace(episode, name=name)


def match_synopsis(
    text: str,
    analysis: Analysis,
    old: synopsis.Synopsis | None,
    device: str,
    trusted: bool,
    progress: Progress,
) -> synopsis.Synopsis:
    found = (analysis.screenplay, analysis.alignment)
    return revise_synopsis(old, split_synopsis(text), *found, device, progress, trusted)


def search_picture(
    video: Path, words: str, looks: Sequence[Look], until: float, device: str, progress: Progress
) -> list[Match]:
    from ..engine.footage import search

    matches = search.search_picture(video, words, sys.maxsize, device, progress, looks)
    return [match for match in matches if match.time < until][:_MOST_PICTURES]


def begun_shows(folder: Path, progress: Progress) -> BegunShows:
    found = library.list_shows(folder, progress)
    if not found.shows:
        found.show()  # raises an error that says why there is no show
    return BegunShows(found, tuple(map(watched_in_show, found.shows)))


def begun_film(video: Path, progress: Progress) -> BegunFilm:
    from ..media.probe import probe

    files = [part.video for part in pipeline.parts_of(Sources(video=video)) if part.video]
    return BegunFilm(video, sum(probe(file).duration for file in files), watched_in_film(video))


def summarize_series(
    show: library.Show, choices: dict[str, Any], notes: Sequence[str], progress: Progress
) -> Recap:
    recap = Recap.of(api.summarize_series(show, **choices, progress=progress))
    unload_models()
    return replace(recap, folder_notes=(*notes, *recap.folder_notes))


def summarize_film(
    sources: Sources, request: Request, model: str, device: str, progress: Progress
) -> Recap:
    options = options_of(request, ExportOptions())
    recap = api.summarize(
        **asdict(sources), model=model, device=device, progress=progress, **options
    )
    unload_models()
    return Recap.of(recap)


def checked_music(path: Path, progress: Progress) -> Path:
    from ..media.probe import probe_sound

    probe_sound(path)
    return path


def call(function: Callable[..., T], *arguments: object, progress: Progress) -> T:
    """Run a function that reports no progress."""
    return function(*arguments)


def export(
    recap: Recap, rough: Recap | None, path: Path, overwrite: list[Path], progress: Progress
) -> tuple[str, ...]:
    recap = settle(recap, rough, progress) if rough else recap
    with overwriting(overwrite):
        return api.Project.of(recap).export(path, progress=progress)


def stills(
    video: Path,
    times: list[float],
    height: int,
    slack: float,
    progress: Progress,
    on_still: Callable[[float, bytes], None],
) -> None:
    from ..media import stills as reader

    jpegs = reader.stills(video, times, height, progress, slack)
    for time, jpeg in zip(times, jpegs, strict=True):
        on_still(time, jpeg)


def summarize(path: Path, options: dict[str, Any], device: str, progress: Progress) -> object:
    return api.summarize_document(path, device=device, progress=progress, **options)


def device_in_use(choice: str, progress: Progress) -> str:
    """Name the device. With a GPU driver "auto" stays, as checking costs seconds and a gigabyte."""
    from ..base.device import has_gpu_driver, resolve_device

    return choice if choice == "auto" and has_gpu_driver() else resolve_device(choice)
