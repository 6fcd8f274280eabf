"""Films and episodes that are split over several files, such as CD1 and CD2, or a disc's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...base.errors import FileError
from ...base.progress import SILENT
from ..sources import role_of
from .discs import disc_folder
from .identity import NamedFile
from .numbering import read_disc, read_numbering, read_part
from .siblings import grouped, identify_all
from .walking import Library, add_files, list_folder, remove_recaps, walk


def film_files(path: Path) -> list[Path]:
    """The videos of the film that `path` names, in playing order.

    `path` is any one of them, or a folder that holds one film, such as a disc's. A video that is
    whole, or that is an extra on a disc, comes back alone.
    """
    if path.is_dir():
        found = _films(walk(path, SILENT), path)
        if len(found) != 1:
            raise FileError(path, "holds several videos; name one" if found else "holds no video")
        return found[0]
    disc, video = disc_folder(path), path.absolute()
    folder = disc or video.parent
    numbering = read_numbering(path.stem)
    is_marked = read_part(path.stem) or (numbering and (numbering.part or numbering.decimal))
    library = Library()
    if read_disc(folder.name):
        for other in list_folder(folder.parent, [])[1]:
            if other == folder or (read_disc(other.name) and other.name[:2] == folder.name[:2]):
                part = walk(other, SILENT)
                library.files += part.files
                library.discs |= part.discs
    elif (disc or is_marked) and path.exists():
        # Only the start of a name is compared here, since reading thousands of them takes seconds.
        start = "" if disc else path.name[:2].casefold()
        files = list_folder(video.parent, [])[0]
        add_files(library, [file for file in files if file.name.casefold().startswith(start)])
    return next((film for film in _films(library, folder.parent) if video in film), [path])


def stacks(videos: Sequence[NamedFile]) -> Iterator[list[NamedFile]]:
    """Group videos by story, in order. The parts of a dated show are episodes of their own."""
    parts = [video for video in videos if video.own.part and not video.own.date]
    yield from ([video] for video in videos if not video.own.part or video.own.date)
    for story in grouped(parts, lambda video: (video.story, _holder(video.path))):
        for version in [story] if _are_distinct(story) else grouped(story, _version):
            if _are_distinct(version):
                yield sorted(version, key=lambda video: video.own.part or 0)
            else:
                yield from ([video] for video in version)


def whole_name(part: NamedFile) -> str:
    """Return a file's name without its part mark: "Heat (1995)" for "Heat (1995) - cd1"."""
    if disc := disc_folder(part.path):
        return disc.name
    return without_part_mark(part.path.stem) or _holder(part.path).name


def without_part_mark(stem: str) -> str:
    mark = read_part(stem)
    return (mark.before.rstrip(" ._-([") + mark.after.lstrip(")]")).strip(" ._-") if mark else stem


def _films(library: Library, root: Path) -> list[list[Path]]:
    remove_recaps(library, library.files)
    videos = identify_all([path for path in library.files if role_of(path) == "video"], root)
    return [
        [path for video in stack for path in library.videos_of(video.path)]
        for stack in stacks(videos)
    ]


def _holder(path: Path) -> Path:
    """The folder that a film's parts share, though each may have a folder such as "CD1" in it."""
    folder = disc_folder(path) or path.absolute().parent
    return folder.parent if read_disc(folder.name) else folder


def _are_distinct(parts: Sequence[NamedFile]) -> bool:
    return len({video.own.part for video in parts}) == len(parts)


def _version(part: NamedFile) -> tuple[str, str]:
    return whole_name(part).casefold(), part.path.suffix.lower()
