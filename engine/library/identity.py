"""Which film or episode a file's name and folders say that it belongs to."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...media.library import EXTRA_WORDS
from ...media.subtitles.labels import is_label, label_of
from ..sources import role_of
from .discs import disc_folder
from .guessing import guess, guessed_text
from .numbering import (
    Numbering,
    PartMark,
    is_only_a_disc,
    read_disc,
    read_numbering,
    read_part,
    read_season,
)

# Words that tell a file's role rather than its title.
_ROLE = re.compile(
    r"\b((white|blue|pink|yellow|green|goldenrod|first|second|third|\d+(st|nd|rd|th)|final|shooting"
    r"|production|revised|early|late) )*"
    r"(draft|script|screenplay|teleplay|transcript|revision|synopsis)s?\b.*"
    r"|\b(subtitles?|subs|sdh|forced)$"
)
_ROLE_ONLY = re.compile(
    r"(final|video|movie|film|episode|tv|tv show|tv series|download|english|en|eng)s?"
)
_TAGS = re.compile(
    r"\[(?!\d{1,4}(?:v\d)?\]|s?\d+[xe]\d|(?:cd|dis[ck]|part|pt)[ ._-]*\d\d?[ \]])[^\[\]]*\]"
    r"|\{[^{}]*\}",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<=\w)[ ._]+\(?((?:19|20)\d\d)\)?[ ._-]*$")
_ANY_YEAR = re.compile(r"\w[ ._(\[-]+(?:19|20)\d\d(?![^\W_])")
_SAFE_NAME = re.compile(r"extras?|featurettes?|trailers?|sample|(?:final|last) season", re.I)
_NO_NUMBERS = Numbering("")
_COUNTRY = re.compile(r"(?<=\w)[ ._]+\(?(US|UK|AU|NZ)\)?[ ._-]*$")
_DIVISION = re.compile(r"season|saison|staffel|temporada|stagione|^disc \d")
_RELEASE = re.compile(
    r"[ ._(-]+(?:\d{3,4}[pi]|[xh]\.?26[45]|hdtv|web|bluray|dvd)(?![^\W_]).*", re.I
)
_LAST_NUMBER = re.compile(r"^(.*?)(?<![^\W_])(\d{1,4})(?:v\d)?[ ._)-]*$|^()(\d{1,3})(?: - |\. )")


class NameMatch(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    UNTITLED = 2  # one of the two has no title
    SAME = 3
    SAME_NAME = 4


@dataclass(frozen=True, slots=True)
class Identity:
    """The film or episode that a name means. `title` is for comparing, `name` is as written."""

    title: str = ""
    name: str = ""
    year: int | None = None
    country: str = ""
    season: int | None = None
    episodes: tuple[int, ...] = ()
    date: str = ""
    part: int | None = None  # of a film or an episode that is split over several files
    decimal: int | None = None  # the 5 of a special that is numbered 11.5
    other_date: str = ""  # the month-first reading of `date`, if nothing shows which is right

    @property
    def is_episode(self) -> bool:
        return bool(self.episodes or self.date)


@dataclass(frozen=True, slots=True, eq=False)
class NamedFile:
    """A file and the possible `readings` of its name, the plain one first.

    "Show 102" is plainly a film, but may also be episode 102, or episode 2 of season 1.
    """

    path: Path
    readings: tuple[Identity, ...]
    folders: tuple[Identity, ...] = ()  # those with a title, the nearest first
    numbering: Numbering = _NO_NUMBERS  # as written in its name, or in its episode's folder's
    folder_season: int | None = None
    show_folder: Path | None = None  # the one that holds its season's folder
    disc: int | None = None
    volume: tuple[str, ...] = ()  # the folders within its season, each of which may count anew

    @property
    def own(self) -> Identity:
        return self.readings[0]

    @property
    def show(self) -> Identity:
        """The show's title and year, from the name or else from a folder."""
        show = self.own if self.own.title else next(iter(self.folders), self.own)
        folder = next((each for each in self.folders if each.title == show.title), show)
        return show if show.year == folder.year else replace(show, year=show.year or folder.year)

    @property
    def story(self) -> tuple[object, ...]:
        """A key that the versions and the parts of one film or episode share."""
        own, show = self.own, self.show
        return show.title, show.year, own.country, own.season, own.episodes, own.date, own.decimal

    @property
    def is_coded(self) -> bool:
        """Whether the name gives the episode's place without the help of its folders."""
        return self.numbering.season is not None and not self.numbering.disc

    @property
    def is_extra(self) -> bool:
        return bool(EXTRA_WORDS.search(self.numbering.rest))

    def reread(self, **changes: Any) -> "NamedFile":
        """Return a copy with these fields of the plain reading changed."""
        return replace(self, readings=(replace(self.own, **changes), *self.readings[1:]))


def identify(path: Path, root: Path) -> NamedFile:
    """Read a file's name. What it leaves out comes from the nearest folders, up to `root`."""
    stem, names = _names(path, root)
    folders = [_read_folder(name) for name in names]
    season = next((folder.season for folder in folders if folder.season is not None), None)
    own = _read(stem, season)
    numbering = read_numbering(_untagged(stem), season)
    near = next((at for at, f in enumerate(folders[:2]) if f.is_episode or f.title), 0)
    if not own[0].is_episode and folders[near].is_episode:  # "Show S01E02/anything.mkv"
        mark = read_part(stem)
        own = (replace(folders[near], part=mark.number if mark else folders[near].part),)
        numbering = read_numbering(_untagged(names[near]))
    titled = tuple(folder for folder in folders if folder.title)
    if not own[0].is_episode and titled and _is_named_by_folder(stem, own[0], names[0]):
        own = (replace(titled[0], part=own[0].part or titled[0].part),)
    elif not own[0].is_episode and (mark := _part_of_folder(stem, folders[0])):
        own = (replace(folders[0], part=mark.number),)
    if season is not None and len(own) > 1:  # in "Season 1", "Show 102" is surely an episode
        own = (own[1],)
    own = tuple(i if i.season is not None else replace(i, season=season) for i in own)
    return _in_folders(NamedFile(path, own, titled, numbering or _NO_NUMBERS), names)


def show_named(name: str) -> Identity:
    return _episode(Numbering(name))


def episode_title(file: NamedFile) -> str:
    """What follows the episode's number, without release tags, in a form for comparing."""
    rest = _untagged(f"Show S01E01 {file.numbering.rest}")
    title = guessed_text(rest, "episode", "episode_title", "part")
    if re.fullmatch(r"v\d", title) or (role_of(file.path) == "subtitles" and is_label(title)):
        return ""
    # guessit takes a title such as "Ice" or "Pilot" for a language or a tag.
    word = re.match(r" - ([^\W\d_]+)(?![^\W_])", file.numbering.rest)
    return _plain(title or (word[1] if word and role_of(file.path) == "video" else ""))


def safe_name(path: Path, root: Path, is_folder: bool = False) -> str:
    """Return the path without spoilers: only seasons, discs and numbers are kept."""

    def safe(name: str) -> str:
        bare = _untagged(name)
        if numbering := read_numbering(bare, 0):
            start = bare.removesuffix(numbering.rest) + f".{numbering.decimal}" * bool(
                numbering.decimal
            )
            return name if start == bare else f"{start.strip()}…"
        if season := read_season(bare):
            return f"Season {season.season}" + f" Disc {season.disc}" * bool(season.disc)
        return name if _SAFE_NAME.fullmatch(name) or is_only_a_disc(name) else "…"

    folders = path.parent.relative_to(root).parts if path.is_relative_to(root) else ()
    suffix = "" if is_folder else path.suffix
    return "/".join([*map(safe, folders), safe(path.name.removesuffix(suffix)) + suffix])


def match(file: NamedFile, video: NamedFile) -> NameMatch:
    if _is_about_something_else(file, video):
        return NameMatch.NONE
    found = max(
        _match_readings(a, b, file, video)
        for a in file.readings
        for b in video.readings
        # Two guesses prove nothing: "Rocky 2" is not "2", though both could be episodes.
        if a is file.own or b is video.own
    )
    if found == NameMatch.SAME and file.path.stem.casefold() == video.path.stem.casefold():
        return NameMatch.SAME_NAME
    return found


def _names(path: Path, root: Path) -> tuple[str, list[str]]:
    """The file's name without its labels, and its folders' names, the nearest first."""
    stem, folder, top = path.stem.removesuffix(".synopsis"), path.absolute().parent, root.absolute()
    if disc := disc_folder(path):
        stem, folder = "", disc
    elif role_of(path) == "subtitles":
        stem = "" if is_label(stem) else stem.removesuffix(f".{label_of(stem)}")
    if not folder.is_relative_to(top):
        return stem, [folder.name]
    return stem, [*reversed(folder.relative_to(top).parts), root.resolve().name]


def _is_named_by_folder(stem: str, own: Identity, folder: str) -> bool:
    """Whether the folder names the film: "Juno (2007)/script", "Juno/CD1/x", Jellyfin versions."""
    is_version = _YEAR.search(_untagged(folder)) and stem.startswith(f"{folder} - ")
    on_cd = re.fullmatch(r"cd[ ._-]?\d", folder, re.IGNORECASE) and not stem[-2:].isdigit()
    return bool(
        not own.title or on_cd or (is_version and not EXTRA_WORDS.search(stem[len(folder) :]))
    )


def _part_of_folder(stem: str, folder: Identity) -> PartMark | None:
    """Find a part mark by the folder: in "Tess (1979)", "Tess Part 2" is a part, not a sequel."""
    mark = read_part(stem) if folder.year else None
    is_bare = mark and not _ANY_YEAR.search(f"x{mark.after}")
    return mark if mark and is_bare and _plain(mark.before) == folder.title else None


def _in_folders(file: NamedFile, names: Sequence[str]) -> NamedFile:
    """Add the season, disc and volume that the file's folders give, up to its season's folder."""
    disc, volume = file.numbering.disc, []
    for at, name in enumerate(names):
        folder = _read_folder(name)
        if folder.is_episode:
            continue
        if season := read_season(_untagged(name)):
            disc = disc or season.disc
            above = _read_folder(names[at + 1]).title if at + 1 < len(names) else None
            # "TV/Lost Season 1" and "TV/Fargo Season 2" are not the seasons of one show.
            is_its_own = above is not None and (
                not folder.title or (above and above in folder.title)
            )
            home = file.path.absolute().parents[at + 1] if is_its_own else None
            file = replace(file, folder_season=season.season, show_folder=home)
            break
        is_root = at == len(names) - 1
        disc = disc or (None if is_root else read_disc(name))
        if folder.title not in ("", file.show.title) and not (is_root or is_label(name)):
            volume.append(folder.title)
    return replace(file, disc=disc, volume=(*volume, *[f"disc {disc}"] * bool(disc)))


def _is_about_something_else(file: NamedFile, video: NamedFile) -> bool:
    """Whether these subtitles belong to an extra, or to the same number on another disc."""
    if role_of(file.path) != "subtitles" or not video.own.episodes:
        return False
    if EXTRA_WORDS.fullmatch(file.numbering.rest.strip(" ._-()")) and not video.is_extra:
        return True
    elsewhere = set(file.volume) - set(video.volume)
    return not file.is_coded and any(map(_DIVISION.search, elsewhere))


def _match_readings(a: Identity, b: Identity, file: NamedFile, video: NamedFile) -> NameMatch:
    if a.is_episode or b.is_episode:
        found = min(_match_numbers(a, b), _match_shows(a, b, file, video))
    else:
        found = NameMatch.SAME if (a.title, a.season) == (b.title, b.season) else NameMatch.NONE
    if a.part and b.part and a.part != b.part:
        return NameMatch.NONE
    # A different year or country means a remake, or a draft from an earlier year.
    remade = any(x and y and x != y for x, y in ((a.year, b.year), (a.country, b.country)))
    # The whole film's script serves each part, but its subtitles are timed for the whole.
    whole_script = b.part and role_of(file.path) == "script"
    if remade or (bool(a.part) != bool(b.part) and not whole_script):
        return min(found, NameMatch.DOUBTFUL)
    return found


def _match_numbers(a: Identity, b: Identity) -> NameMatch:
    if a.date or b.date:
        return NameMatch.SAME if a.date == b.date else NameMatch.NONE
    seasons = {a.season, b.season}
    if a.decimal != b.decimal:
        return NameMatch.NONE
    if not set(a.episodes) & set(b.episodes) or len(seasons - {None}) > 1:
        return NameMatch.NONE
    if a.episodes != b.episodes:
        return NameMatch.DOUBTFUL  # half of a double episode
    if len(seasons) == 1:
        return NameMatch.SAME
    # A running count of episodes matches the numbers of the first season only.
    return NameMatch.UNTITLED if 1 in seasons or not (a.title and b.title) else NameMatch.DOUBTFUL


def _match_shows(a: Identity, b: Identity, file: NamedFile, video: NamedFile) -> NameMatch:
    folders_a, folders_b = ([folder.title for folder in each.folders] for each in (file, video))
    title_a = a.title or next(iter(folders_a), "")
    title_b = b.title or next(iter(folders_b), "")
    if title_a == title_b:
        return NameMatch.SAME
    if a.title and b.title:
        if title_a in set(folders_b) - set(folders_a) or title_b in set(folders_a) - set(folders_b):
            return NameMatch.UNTITLED  # "Show/Season 1/Pilot S01E01.mkv"
        if title_a in folders_b or title_b in folders_a:
            return NameMatch.DOUBTFUL
        return NameMatch.DOUBTFUL if title_a in title_b or title_b in title_a else NameMatch.NONE
    if (a.title and a.title in folders_b) or (b.title and b.title in folders_a):
        return NameMatch.SAME
    # A folder's name stands in for the title only where the other file is not in that folder.
    unnamed = title_a in ("", *folders_b) or title_b in ("", *folders_a)
    return NameMatch.UNTITLED if unnamed else NameMatch.DOUBTFUL


@lru_cache(maxsize=4096)
def _read_folder(name: str) -> Identity:
    bare = _untagged(name)
    if is_only_a_disc(bare) or _RELEASE.fullmatch(f" {bare}"):
        return Identity(part=read_disc(bare) if re.match(r"(?i)cd", bare) else None)
    if not read_numbering(bare) and (season := read_season(bare)):
        return _episode(season)
    return _read(name, None)[0]


@lru_cache(maxsize=4096)
def _read(name: str, folder_season: int | None) -> tuple[Identity, ...]:
    bare = _untagged(name)
    if numbering := read_numbering(bare, folder_season):
        return (_episode(numbering),)
    readings = [_film(name)]
    if number := _LAST_NUMBER.search(_RELEASE.sub("", bare)):
        title, digits = number[1] or "", number[2] or number[4]
        if not re.fullmatch(r"(19|20)\d\d", digits):
            readings.append(_episode(Numbering(title, None, (int(digits),))))
            if len(digits) > 2:
                readings.append(_episode(Numbering(title, int(digits[:-2]), (int(digits[-2:]),))))
    elif code := re.fullmatch(r"(.*?)(\d{1,2})(\d\d)", readings[0].title):  # "Show 102 blue draft"
        readings.append(Identity(code[1], code[1], season=int(code[2]), episodes=(int(code[3]),)))
    return tuple(readings)


def _untagged(name: str) -> str:
    """Remove bracketed tags such as release groups and checksums, unless nothing would be left."""
    return _TAGS.sub(" ", name).strip() or name


def _episode(numbering: Numbering) -> Identity:
    title, year, country = numbering.title.rstrip(" ._-[("), None, ""
    for _ in range(2):  # in either order
        if found := _YEAR.search(title):
            title, year = title[: found.start()], int(found[1])
        if found := _COUNTRY.search(title):
            title, country = title[: found.start()], found[1]
    # A part that follows a title may belong to that title, which `siblings` decides.
    mark, part = read_part(numbering.rest), numbering.part
    if mark and (numbering.date or not re.search(r"[^\W_]", mark.before)):
        part = mark.number
    numbers = (numbering.season, numbering.episodes, numbering.date, part)
    name = title.strip(" ._-") if " " in title.strip() else re.sub(r"[._]+", " ", title).strip(" -")
    return Identity(_plain(title), name, year, country, *numbers)


def _film(name: str) -> Identity:
    if (mark := read_part(name)) and _splits_a_film(mark):
        return replace(_film(mark.before.rstrip(" ._-([")), part=mark.number)
    if re.fullmatch(r"[^\W\d_]*", name):  # one word needs no guessing
        return Identity(_plain(name), name)
    # Read as a film, or "Apollo 13" would be an episode.
    if not (title := guessed_text(name, "movie", "title", "alternative_title", "part")):
        title = re.split(r"[.(\[]", name)[0]  # "1917" and "Us" look like a year and a country
        return Identity(_plain(title), title.strip())
    years = guess(name, "movie").get("year")
    return Identity(_plain(title), title, int(years[0].value) if years else None)


def _splits_a_film(mark: PartMark) -> bool:
    """Whether a mark splits one film, as in "Heat (1995) Part 2". "Dune Part 2" is a whole film."""
    if mark.kind not in ("part", "pt", "side") or _ANY_YEAR.search(mark.before):
        return True
    return mark.text.isalnum() and not _ANY_YEAR.search(f"x{mark.after}")


def _plain(title: str) -> str:
    """The title without its case, accents, punctuation, articles and words like "draft"."""
    letters = unicodedata.normalize("NFKD", title.casefold().replace("&", " and "))
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f'’]", "", letters))
    text = _ROLE.sub("", " ".join(word for word in words if word != "the")).strip()
    return "" if _ROLE_ONLY.fullmatch(text) else text.replace(" ", "")
