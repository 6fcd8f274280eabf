"""The .nfo files that Kodi, Jellyfin and Emby keep beside videos.

They are only ever a help, so one that is missing, damaged or something else says nothing.
"""

import html
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import FileError
from ...base.files import MEGABYTE, read_text
from ...media.subtitles.labels import label_of
from ..sources import Sources, role_of
from .discs import disc_folder
from .films import without_part_mark
from .walking import list_folder

_LARGEST = 2 * MEGABYTE
_LONGEST_RANGE = 60  # episodes in one file
_SHOW_DEPTH = 3  # an episode's own folder, its season's and its show's
_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_BREAK = re.compile(r"<(?:br|/?p)\s*/?>|\[CR]", re.IGNORECASE)
_STYLE = re.compile(r"</?[a-z][^<>]*>|\[/?(?:B|I|COLOR[^\[\]]*)]")  # HTML's, and Kodi's


@dataclass(frozen=True, slots=True)
class Nfo:
    """What a library says of a show, a film, or the episodes in one file."""

    title: str = ""
    show_title: str = ""
    season: int | None = None
    numbers: tuple[int, ...] = ()
    plot: str = ""
    seen: bool = False  # to its end
    resume: float | None = None  # the second at which playing stopped


def episode_nfo(sources: Sources) -> Nfo | None:
    """Read the .nfo that is named after the episode's video, or else after its other files."""
    return _first([path for file in sources.paths for path in _named_after(file)], "episodedetails")


def film_nfo(parts: Sequence[Path]) -> Nfo | None:
    """Read the .nfo of the film, or lone episode, that is in these files."""
    first = parts[0]
    paths = _named_after(first)
    if parts[1:]:
        paths.append(first.with_name(f"{without_part_mark(first.stem)}.nfo"))
    if own := _first(paths, "movie|episodedetails"):
        return own
    if disc := disc_folder(first):
        inside = ("VIDEO_TS/VIDEO_TS", "VIDEO_TS", "BDMV/index", "movie", disc.name)
        return _first([disc / f"{name}.nfo" for name in inside], "movie")
    shared = read_nfo(first.with_name("movie.nfo"), "movie")
    return shared if shared and _is_alone(parts) else None


def show_nfo(episode: Path) -> Nfo | None:
    """Read the tvshow.nfo of the show that has this file."""
    folders = episode.absolute().parents[:_SHOW_DEPTH]
    return _first([folder / "tvshow.nfo" for folder in folders], "tvshow")


def read_nfo(path: Path, kinds: str = "episodedetails|movie|tvshow") -> Nfo | None:
    """Read a file's records of these kinds as one. A double episode has two."""
    try:
        records = list(_records(read_text(path, _LARGEST), kinds))
    except FileError:
        return None
    if not records:
        return None
    records.sort(key=lambda record: (record.season or 0, record.numbers))
    seasons = {record.season for record in records}
    return Nfo(
        " / ".join(dict.fromkeys(record.title for record in records if record.title)),
        records[0].show_title,
        records[0].season if len(seasons) == 1 else None,
        tuple(sorted({n for record in records for n in record.numbers if len(seasons) == 1})),
        "\n\n".join(dict.fromkeys(record.plot for record in records if record.plot)),
        all(record.seen for record in records),
        min((record.resume for record in records if record.resume), default=None),
    )


def _first(paths: Sequence[Path], kinds: str) -> Nfo | None:
    return next(filter(None, (read_nfo(path, kinds) for path in dict.fromkeys(paths))), None)


def _named_after(file: Path) -> list[Path]:
    stems = [file.stem]
    if role_of(file) == "subtitles":
        stems.append(file.stem.removesuffix(f".{label_of(file.stem)}"))
    return [file.with_name(stem + suffix) for stem in stems for suffix in (".nfo", ".NFO")]


def _is_alone(parts: Sequence[Path]) -> bool:
    """Whether the folder holds no other film. A version's name starts with the folder's."""
    folder, names = parts[0].absolute().parent, {part.name for part in parts}
    try:
        videos = [path for path in list_folder(folder, [])[0] if role_of(path) == "video"]
    except FileError:
        return False
    return all(path.name in names or path.name.startswith(f"{folder.name} - ") for path in videos)


def _records(text: str, kinds: str) -> Iterator[Nfo]:
    """Parse each record by itself, since a file may have several roots, or a URL after them.

    A record with no end is left out: its numbers or its plot may be cut short.
    """
    from lxml import etree

    parser = etree.XMLParser(recover=True, resolve_entities=False)
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", text)
    pieces = re.split(rf"</({kinds})\s*>", text)
    for piece, kind in zip(pieces[::2], pieces[1::2], strict=False):
        if start := re.search(rf"<{kind}[\s>]", piece):
            xml = f"{piece[start.start() :]}</{kind}>".encode(errors="replace")
            if (root := etree.fromstring(xml, parser)) is not None:
                elements = (*root.iterfind("*"), *root.iterfind("resume/position"))
                yield _record({e.tag: "".join(map(str, e.itertext())) for e in reversed(elements)})


def _record(fields: dict[str, str]) -> Nfo:
    def text(name: str) -> str:
        marked = html.unescape(fields.get(name, "")).replace("\xa0", " ")
        return _STYLE.sub("", _BREAK.sub("\n\n", marked)).strip()

    def line(name: str) -> str:
        return " ".join(text(name).split())

    def whole(name: str) -> int | None:
        return int(text(name)) if re.fullmatch(r"[0-9]{1,9}", text(name)) else None

    first, last = whole("episode"), whole("episodenumberend") or 0
    numbers: tuple[int, ...] = () if first is None else (first,)
    if first is not None and 0 < last - first < _LONGEST_RANGE:
        numbers = tuple(range(first, last + 1))
    # Jellyfin and Emby count a play as soon as it starts, so their own verdict comes first.
    seen = {"true": True, "false": False}.get(text("watched").lower(), bool(whole("playcount")))
    plot, resume = text("plot") or text("outline"), _seconds(text("position"))
    return Nfo(line("title"), line("showtitle"), whole("season"), numbers, plot, seen, resume)


def _seconds(text: str) -> float | None:
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 < seconds < math.inf else None
