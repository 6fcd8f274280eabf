"""Whole shows as subtitles, with their editors' recaps, and what a returning viewer must know."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ....base.errors import FileError
from ....base.progress import SILENT, Progress
from ....base.spans import Span
from ....media.cue import Cue
from ....media.subtitles.files import read_subtitles
from ...episode import Episode
from ...library import ListedEpisode, list_shows
from ...series import read_episode
from ...timing import Alignment, story_cues
from .events import read_labels

_SO_FAR = "so-far.json"
_AFTER_RECAP = 15.0  # seconds in which lines of the recap may have gone untraced
_FEWEST_QUOTES = 6
_FIRST_SCORED = 3  # a season's first two recaps reach back in other ways


@dataclass(frozen=True)
class OpeningRecap:
    """The recap that opens `episode`. Each of its `quotes` is an episode, a start and an end."""

    span: Span
    quotes: tuple[tuple[str, float, float], ...] = ()
    episode: str = ""

    @property
    def is_scored(self) -> bool:
        number = re.search(r"E(\d+)", self.episode)
        return len(self.quotes) >= _FEWEST_QUOTES and bool(
            number and int(number[1]) >= _FIRST_SCORED
        )


@dataclass(frozen=True)
class ShowEvent:
    """Something that a returning viewer must know. Any one of its `passages` tells it."""

    passages: tuple[tuple[str, float, float], ...]  # each is an episode, a start and an end
    premise: bool = False


@dataclass(frozen=True)
class SoFar:
    """A run of episodes, and the events that the story so far should tell of them."""

    episodes: tuple[str, ...]
    events: tuple[ShowEvent, ...]


@dataclass(frozen=True)
class MarkedEpisode:
    """An episode's subtitles, its own opening recap, and what later recaps took from it."""

    name: str  # such as "mill_s01e02"
    path: Path
    recap: Span | None  # None: it has none, or one that could not be traced
    quotes: tuple[Span, ...]

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        return tuple(read_subtitles(self.path))


def marked_episodes(folder: Path, progress: Progress = SILENT) -> Iterator[MarkedEpisode]:
    """Yield the episodes in each show's folder, whose subtitles are named "... S01E02.srt"."""
    shows = show_folders(folder)
    for done, show in enumerate(shows):
        cases, quotes = load_cases(show), defaultdict(set)
        for episode, start, end in (quote for case in cases for quote in case.quotes):
            quotes[episode].add((start, end))
        recaps = {case.episode: case.span for case in cases}
        for path in sorted(show.glob("*.srt")):
            progress("Reading the episodes", done / len(shows))
            code = path.stem.split()[-1]
            name = f"{show.name}_{code.lower()}"
            yield MarkedEpisode(name, path, recaps.get(code), tuple(sorted(quotes[code])))


def show_folders(folder: Path, labels: str = "recaps.json") -> list[Path]:
    """The subfolders that have this file of labels, or the folder itself."""
    paths = sorted([*folder.glob(labels), *folder.glob(f"*/{labels}")])
    if not paths:
        raise FileError(folder, f"has no folders with {labels}")
    return [path.parent for path in paths]


def read_so_far(
    folder: Path, device: str, progress: Progress
) -> Iterator[tuple[str, list[Episode], tuple[ShowEvent, ...]]]:
    """Yield each show that has a so-far.json: its name, the labelled episodes and their events."""
    for show in show_folders(folder, _SO_FAR):
        labels = read_labels(show / _SO_FAR, SoFar)
        listed = [each for each in list_shows(show).show().episodes if each.name in labels.episodes]
        if missing := set(labels.episodes) - {each.name for each in listed}:
            raise FileError(show / _SO_FAR, f"names {min(missing)}, which the folder lacks")
        if not (listed and labels.events):
            raise FileError(show / _SO_FAR, "lists no episodes or no events")
        yield show.name, read_show(listed, device, progress), labels.events


def load_cases(folder: Path) -> list[OpeningRecap]:
    cases = read_labels(folder / "recaps.json", dict[str, OpeningRecap])
    return [OpeningRecap(case.span, case.quotes, name) for name, case in sorted(cases.items())]


def read_show(episodes: Sequence[ListedEpisode], device: str, progress: Progress) -> list[Episode]:
    read = (read_episode(each.sources, "default", device, progress) for each in episodes)
    return [replace(found, name=each.name) for each, found in zip(episodes, read, strict=True)]


def coming_cues(case: OpeningRecap, alignment: Alignment) -> list[Cue]:
    """The coming episode, without the editors' recap and what closely follows it."""
    start, end = case.span[0], case.span[1] + _AFTER_RECAP
    return [cue for cue in story_cues(alignment) if cue.end <= start or cue.start >= end]


def quoted_cues(case: OpeningRecap, episodes: Mapping[str, Alignment]) -> dict[str, list[int]]:
    quoted: dict[str, list[int]] = defaultdict(list)
    for name, start, end in case.quotes:
        cues = episodes[name].cues if name in episodes else ()
        if found := [at for at, cue in enumerate(cues) if start <= cue.middle < end]:
            quoted[name] += found
    return quoted
