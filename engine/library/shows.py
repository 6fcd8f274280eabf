"""A show's episodes in order, and which of them a recap may read. Nothing here opens a file."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from pathlib import Path

from ...base.errors import FileError, StorycutError
from ..sources import Sources

Place = tuple[str, int, int, int]  # date, season, number and part: sorts in the order of the story
_MOST_NAMES = 30  # in one note
_ANY = 1_000_000
_NAME = re.compile(
    r"(?:(?P<date>\d{4}-\d\d-\d\d)|(?:s|season ?)(?P<whole>\d{1,4})"
    r"|(?:s?(?P<season>\d{1,4}) ?[ex]|e)?(?P<first>\d{1,4})(?:-?e(?P<last>\d{1,4}))?)"
    r"(?: part (?P<part>\d{1,2}))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ListedEpisode:
    """An episode, known by `season` and `numbers`, `numbers` alone, or `date`. Specials are S00.

    With a `problem`, the files that were in doubt are left out of `sources`.
    """

    season: int | None
    numbers: tuple[int, ...]  # several for a double episode
    sources: Sources = field(default_factory=Sources)
    date: str = ""  # as 2024-11-04
    part: int | None = None  # of an episode that is split over several files
    problem: str | None = None
    other_date: str = ""  # the month-first reading of `date`, if nothing shows which is right

    @property
    def name(self) -> str:
        """The episode's code, such as "S02E04", "S01E01-E02", "E152" or "2024-11-04 part 2"."""
        season = "" if self.season is None else f"S{self.season:02}"
        ends = dict.fromkeys((*self.numbers[:1], *self.numbers[-1:]))
        code = self.date or season + "-".join(f"E{number:02}" for number in ends)
        return f"{code} part {self.part}".strip() if self.part else code

    @property
    def first(self) -> Place:
        return self._place(0)

    @property
    def last(self) -> Place:
        return self._place(-1)

    def _place(self, which: int) -> Place:
        if self.date:
            return self.date, 0, 0, self.part or 0
        number = self.numbers[which] if self.numbers else 1  # a film's parts have none
        return "", 1 if self.season is None else self.season, number, self.part or 0


class Reason(Enum):
    """Why files are left out of a show, as the start of the note that names them."""

    DOUBT = "These files are left out, since their names leave their place in doubt"
    RIVAL = "These files are left out, since another file is the episode with their number"
    COPY = "These files are left out, since other files hold the same episodes"
    SPECIAL = "Specials are left out, since they are not among the show's episodes"
    UNNUMBERED = "Files with no episode number in their name are left out"
    EXTRA = "Extras are left out"
    FORMAT = "Videos in formats that Storycut does not read are left out"
    RECAP = "Storycut's own recaps are left out"


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A file that is never read or shown."""

    path: Path
    reason: Reason
    name: str  # its path within the folder
    safe_name: str  # the same, without any title that could give a later episode away
    place: Place | None = None  # for a copy, where its episodes end


@dataclass(frozen=True, slots=True)
class Reach:
    """The episodes that a recap may read. It shows only those that are `watched`."""

    watched: tuple[ListedEpisode, ...]
    coming: tuple[ListedEpisode, ...] = ()  # the next episode's parts, which a preview would quote
    notes: tuple[str, ...] = ()
    new_season: bool = False  # the recap leads up to a season's first episode


@dataclass(frozen=True, slots=True)
class Show:
    """A show's episodes in order, no two with one name, and the files that have no place in it."""

    name: str
    episodes: tuple[ListedEpisode, ...]
    left_out: tuple[LeftOut, ...] = ()
    running_count: bool = False  # each season's numbers carry on from the last one's
    filed_as: str = ""  # its name in its files' names, where `name` is a library's title for it

    @property
    def notes(self) -> tuple[str, ...]:
        return self.reach().notes

    def after(self, name: str) -> str:
        """The name of the episode that follows this one, whether or not it is in the folder."""
        last = self._find(name)[1]
        if later := next((each for each in self.episodes if each.first > last), None):
            return later.name
        final = self.episodes[-1]
        if final.date:
            return str(datetime.date.fromisoformat(final.date) + datetime.timedelta(days=1))
        return ListedEpisode(final.season, (final.numbers[-1] + 1,)).name

    def reach(self, before: str | None = None, through: str | None = None) -> Reach:
        """Find the episodes `before` one or `through` one. With neither, all are watched."""
        if before is not None and through is not None:
            raise StorycutError("give only one of an episode to lead up to and one to end with")
        if before is not None:
            return self._before(before)
        if through is None:
            return Reach(self.episodes, notes=self._notes(self.episodes, None, None))
        last = self._find(through)[1]
        watched, unsure = self._sure([e for e in self.episodes if e.last <= last], last)
        if not watched:
            raise StorycutError(
                " ".join([f"{self.name} has no file that ends by {through}.", *unsure])
            )
        notes = self._notes(watched, _following(last) if last[2] < _ANY else None, last)
        later = [each for each in self.episodes if each.first > watched[-1].last]
        return Reach(watched, tuple(later[:1]), (*notes, *unsure))

    def _before(self, name: str) -> Reach:
        first, last = self._find(name, may_be_next=True)
        earlier = [episode for episode in self.episodes if episode.last < first]
        limit = (*first[:3], first[3] - 1)
        watched, unsure = self._sure(earlier, limit)
        if not watched:
            raise StorycutError(" ".join([f"{self.name} has no episode before {name}.", *unsure]))
        rest = [e for e in self.episodes[len(earlier) :] if e.first <= last]
        if last[2] == _ANY:  # a whole season was named
            opens = self.running_count
            rest = [
                e for e in rest if (opens or e.first[2] <= 1) and e.first[:3] == rest[0].first[:3]
            ]
        end = min([first, *(episode.first for episode in rest)])
        notes = (*self._notes(watched, end, limit), *unsure)
        if not rest:
            notes += (f"{name} is not in the folder, so the recap cannot look ahead to it.",)
        return Reach(watched, tuple(rest), notes, first[1] != watched[-1].last[1])

    def _sure(
        self, episodes: Sequence[ListedEpisode], limit: Place
    ) -> tuple[tuple[ListedEpisode, ...], tuple[str, ...]]:
        """Keep the episodes within the limit however their dates are read, and note the rest."""
        # A limit that is an episode's date in one reading alone shows that reading to be right.
        if any(each.date == limit[0] for each in self.episodes) and not any(
            each.other_date == limit[0] for each in self.episodes
        ):
            return tuple(episodes), ()
        unsure = [e for e in episodes if e.other_date and (e.other_date, *e.last[1:]) > limit]
        dates = ", ".join(f"{each.date} or {each.other_date}" for each in unsure)
        note = f"Files whose date may be past the limit are left out: {dates}."
        return tuple(each for each in episodes if each not in unsure), (note,) * bool(unsure)

    def _find(self, name: str, may_be_next: bool = False) -> tuple[Place, Place]:
        """Return a name's first and last places. It may be in a gap, but not outside the show."""
        start, end = self.episodes[0], self.episodes[-1]
        known = f"{self.name} runs from {start.name} to {end.name}"
        found = _NAME.fullmatch(name.strip())
        seasons = {episode.first[1] for episode in self.episodes}
        is_bare = bool(found and found["first"] and not found["season"])
        if not found or (is_bare and len(seasons) > 1 and not self.running_count):
            raise StorycutError(f"“{name}” does not name an episode; {known}")
        season = int(found["whole"] or found["season"] or min(seasons))
        if is_bare and self.running_count:
            begun = (
                each.first[1] for each in self.episodes if each.first[2] <= int(found["first"])
            )
            season = max(begun, default=season)
        numbers = int(found["first"] or 0), int(found["last"] or found["first"] or _ANY)
        if date := found["date"] or "":
            try:
                datetime.date.fromisoformat(date)
            except ValueError:
                raise StorycutError(f"“{name}” is not a date; {known}") from None
            season, numbers = 0, (0, 0)
        first = date, season, numbers[0], int(found["part"] or 0)
        last = date, season, numbers[1], int(found["part"] or _ANY)
        in_season = [episode.last for episode in self.episodes if episode.last[1] == season]
        latest = max(in_season, default=("", season, 0, 0))
        is_inside = start.first <= last and first <= min(latest, end.last)
        is_next = season <= end.last[1] + 1 and start.first <= first <= _following(latest)
        fits = is_inside or (may_be_next and (is_next or date))
        if not fits or bool(date) != any(episode.date for episode in self.episodes):
            raise StorycutError(f"there is no {name}; {known}")
        return first, last

    def _notes(
        self, watched: Sequence[ListedEpisode], end: Place | None, limit: Place | None
    ) -> tuple[str, ...]:
        """Write notes on the gaps before `end`, and on the files that are left out."""
        gaps = ", ".join(_gaps(watched, end, self.running_count))
        missing = [f"Missing, so not in the recap: {gaps}."] if gaps else []
        files = [f for f in self.left_out if not (limit and f.place and f.place > limit)]
        return (*missing, *notes_on(files, safely=limit is not None))


@dataclass(frozen=True, slots=True)
class ShowList:
    folder: Path
    shows: tuple[Show, ...]  # by name
    left_out: tuple[LeftOut, ...] = ()  # the files that belong to none of them
    notes: tuple[str, ...] = ()  # name the folders that cannot be read

    def show(self, name: str | None = None) -> Show:
        """Return the only show, or the one that has `name` in its name."""
        if not self.shows:
            cause = "holds no episodes with names such as S01E02."
            raise FileError(self.folder, " ".join([cause, *notes_on(self.left_out)]))
        wanted = (name or "").casefold()
        known = [(show, (show.name.casefold(), show.filed_as.casefold())) for show in self.shows]
        fitting = [show for show, names in known if name and wanted in names]
        fitting = fitting or [show for show, names in known if any(wanted in n for n in names)]
        if len(fitting) == 1:
            return fitting[0]
        names = ", ".join(f"“{show.name}”" for show in fitting or self.shows)
        cause = "holds several shows" if fitting else f"holds no show named “{name}”"
        raise FileError(self.folder, f"{cause}. Choose with --show: {names}")


def notes_on(files: Sequence[LeftOut], safely: bool = True) -> Iterator[str]:
    """Yield a note for each reason that files are left out. `safely` hides their titles."""
    for reason in Reason:
        names = Counter(f.safe_name if safely else f.name for f in files if f.reason is reason)
        listed = [name + f" ({count} files)" * (count > 1) for name, count in names.items()]
        if len(listed) > _MOST_NAMES:
            listed[_MOST_NAMES:] = [f"and {len(listed) - _MOST_NAMES} more"]
        if listed:  # a file's name may hold bytes that are not text
            yield f"{reason.value}: {', '.join(listed)}.".encode(errors="replace").decode()


def _following(place: Place) -> Place:
    return place[0], place[1], place[2] + 1, 0


def _gaps(episodes: Sequence[ListedEpisode], end: Place | None, running: bool) -> Iterator[str]:
    """Name the episodes that are missing from the start up to `end`. Dates have no gaps."""
    if any(episode.date for episode in episodes):
        return

    def run(season: int, first: int, last: int) -> Iterator[str]:
        code = None if episodes[0].season is None else season
        names = (ListedEpisode(code, (number,)).name for number in (first, last))
        if first <= last:
            yield " to ".join(dict.fromkeys(names))

    season = episodes[0].first[1]
    edges = [("", 1 if season < 1900 else season, 0, 0)]  # some shows number seasons by year
    edges += [place for episode in episodes for place in (episode.first, episode.last)]
    for a, b in list(pairwise([*edges, end or edges[-1]]))[::2]:
        if a[1] == b[1]:
            yield from run(a[1], a[2] + 1, b[2] - 1)
        else:
            yield from (f"season {lost}" for lost in range(a[1] + bool(a[2]), b[1]))
            yield from run(b[1], a[2] + 1 if running else 1, b[2] - 1)
