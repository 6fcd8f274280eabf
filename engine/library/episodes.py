"""A folder, or a list of files, as the episodes of its shows in order."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...base.errors import FileError, StorycutError
from ...base.files import check_readable, is_own_output
from ...base.progress import SILENT, Progress
from ..sources import Sources, role_of
from .identity import Identity, NamedFile, safe_name, show_named
from .item import Item
from .nfo import episode_nfo, show_nfo
from .ordering import has_running_count, listed, place, preference
from .pairing import files_of, pair
from .shows import LeftOut, ListedEpisode, Reason, Show, ShowList, notes_on
from .siblings import grouped, identify_all
from .walking import Library, add_files, remove_recaps, walk


def list_shows(folder: Path, progress: Progress = SILENT) -> ShowList:
    """List the shows under `folder`. Each video there is an episode or is in a `left_out`."""
    library = walk(folder, progress)
    items = _items(library, folder, progress)
    numbered, loose = _numbered(items)
    left_out = _unplaced(library, loose, folder)
    shows = []
    for name, files in sorted(_by_show(numbered, folder).items(), key=lambda s: s[0].casefold()):
        show = _show(
            name, files, {file.path: items[file.path][1] for file in files}, library, folder
        )
        shows += [show] if show.episodes else []
        left_out += () if show.episodes else show.left_out
    unreadable = (
        f"{safe_name(error.path, folder, is_folder=True)}: {error.cause}"
        for error in library.unreadable
    )
    shows = _with_titles(_with_loose_files(shows, left_out, folder))
    return ShowList(folder, tuple(shows), tuple(left_out), tuple(unreadable))


def show_of_files(paths: Sequence[Path], progress: Progress = SILENT) -> Show:
    """Make one show from these videos, subtitles and scripts, whatever titles they carry.

    Their names give the order, as in a folder. If none has a number, the order given is used.
    """
    paths = list(dict.fromkeys(path.parent.resolve() / path.name for path in paths))
    if not paths:
        raise StorycutError("give the files of at least one episode")
    for path in paths:
        check_readable(path)
    root = Path(os.path.commonpath([p.parent for p in paths if p.anchor == paths[0].anchor]))
    library = Library()
    add_files(library, paths)
    items = _items(library, root, progress)
    numbered, loose = _numbered(items)
    names = list(_by_show(numbered, root))
    if not numbered:
        order = {path: at for at, path in enumerate(paths)}
        loose.sort(key=lambda file: order[file.path])
        numbered = [
            NamedFile(file.path, (Identity(episodes=(number,)),))
            for number, file in enumerate(loose, 1)
        ]
        loose = []
    name = names[0] if len(names) == 1 else root.name
    show = _show(name, numbered, {path: item for path, (_, item) in items.items()}, library, root)
    show = replace(show, left_out=(*show.left_out, *_unplaced(library, loose, root)))
    if not show.episodes:
        cause = "none of the files has a sure place in a show."
        raise FileError(root, " ".join([cause, *notes_on(show.left_out)]))
    return _with_titles([show])[0]


def _items(library: Library, root: Path, progress: Progress) -> dict[Path, tuple[NamedFile, Item]]:
    """Pair each story's main file (a video, else subtitles, else a script) with its others."""
    left = _without_our_own(library, root, progress)
    found: dict[Path, tuple[NamedFile, Item]] = {}
    for role in ("video", "subtitles", "script"):
        mains = files_of(role, left)
        if role == "subtitles":
            mains = [min(languages, key=preference) for languages in grouped(mains, _release)]
        items = pair(mains, left)
        found |= {main.path: (main, item) for main, item in zip(mains, items, strict=True)}
        taken = {path for item in items for path in (*item.paths, *item.candidates)}
        places = {_place(main) for main in mains}
        left = [
            file
            for file in left
            if file.path not in taken
            and not (role_of(file.path) == "subtitles" and _place(file) in places)
        ]
    return found


def _without_our_own(library: Library, root: Path, progress: Progress) -> list[NamedFile]:
    """Identify the inputs that are not our recaps. A video that `cut` wrote may be an episode.

    So that later episodes stay unopened, only the videos that stand out are looked into here.
    The rest are checked when they are read.
    """
    written = set(filter(is_own_output, library.files))
    library.files = [p for p in library.files if role_of(p) == "video" or p not in written]
    files = identify_all(library.files, root, progress)
    suspects = (
        video.path
        for rivals in grouped(files_of("video", files), lambda v: (v.story, v.own.part))
        for video in rivals
        if rivals[1:] or video.path in written or video.is_extra or video.own.episodes[1:]
    )
    remove_recaps(library, suspects)
    return identify_all(library.files, root, progress) if library.recaps else files


def _place(file: NamedFile) -> tuple[object, ...]:
    own = file.own
    numbers = own.season, own.episodes, own.date, own.decimal, own.part
    return file.show.title, numbers, file.disc


def _release(file: NamedFile) -> tuple[object, ...]:
    """Return a key shared by subtitle files that differ only in their language or kind."""
    where = file.volume, file.folder_season, file.show.year, file.own.country
    return _place(file), where, file.numbering.rest.casefold()


def _numbered(items: dict[Path, tuple[NamedFile, Item]]) -> tuple[list[NamedFile], list[NamedFile]]:
    """Split episodes from other files. A bare number counts if others of its title have one."""
    files = [file for file, _ in items.values()]
    numbered = [file for file in files if file.own.is_episode]
    known = Counter(file.show.title for file in numbered)
    bare = [
        replace(file, readings=file.readings[1:])
        for file in files
        if not file.own.is_episode and len(file.readings) > 1
    ]
    for group in grouped(bare, lambda file: file.show.title):
        if len(group) + known[group[0].show.title] > 1:
            # 101, 102, 201 are seasons and episodes; 98, 152 and 200 are a running count.
            codes = [file.readings[-1] for file in group]
            coded = all(code.season and 0 < code.episodes[0] < 40 for code in codes)
            numbered += (replace(f, readings=(f.readings[-1 if coded else 0],)) for f in group)
    placed = {file.path for file in numbered}
    numbered += _numbered_by_nfo([file for file in files if file.path not in placed], numbered)
    placed = {file.path for file in numbered}
    return numbered, [file for file in files if file.path not in placed]


def _numbered_by_nfo(loose: Sequence[NamedFile], numbered: Sequence[NamedFile]) -> list[NamedFile]:
    """Place files such as "Pilot.mkv" by their .nfo. They fill gaps, and displace no other file."""

    def home(file: NamedFile) -> Path:
        return file.show_folder or file.path.absolute().parent

    found = []
    neighbours = {home(files[0]): files for files in grouped(numbered, home)} if loose else {}
    for file in loose:
        nfo = episode_nfo(Sources(**{role_of(file.path): file.path}))
        if not (nfo and nfo.numbers and nfo.season is not None):
            continue
        near, show = neighbours.get(home(file), []), show_named(nfo.show_title)
        shows = {each.show.title: each.show for each in near}
        if shows and show.title not in shows and (show.title or len(shows) > 1):
            continue  # it is not clear whose episode it is
        show = shows.get(show.title) or next(iter(shows.values()), show)
        own = Identity(show.title, show.name, show.year, show.country, nfo.season, nfo.numbers)
        if all(_leaves_room(each.own, own) for each in near if each.show.title == show.title):
            found.append(replace(file, readings=(replace(own, part=file.own.part),)))
    return found


def _leaves_room(named: Identity, new: Identity) -> bool:
    """Whether an episode is numbered in the same way as the `new` one, and is another."""
    is_rival = named.season == new.season and set(named.episodes) & set(new.episodes)
    return named.season is not None and not (named.date or is_rival)


def _with_titles(shows: Sequence[Show]) -> list[Show]:
    """Name each show as its tvshow.nfo does, unless two would then have one name."""
    nfos = (show_nfo(show.episodes[0].sources.paths[0]) for show in shows)
    titles = [(nfo and nfo.title) or show.name for show, nfo in zip(shows, nfos, strict=True)]
    uses = Counter(
        name for show, title in zip(shows, titles, strict=True) for name in {show.name, title}
    )
    titled = (
        replace(show, name=title, filed_as=show.name)
        if title != show.name and uses[title] == 1
        else show
        for show, title in zip(shows, titles, strict=True)
    )
    return sorted(titled, key=lambda show: show.name.casefold())


def _by_show(files: Sequence[NamedFile], root: Path) -> dict[str, list[NamedFile]]:
    """Group files by show name, adding a year or a country only where it tells two apart."""
    shows = defaultdict(list)
    for group in grouped(files, lambda file: file.show.title):
        name = Counter(file.show.name for file in group).most_common(1)[0][0]
        years = len({file.show.year for file in group} - {None}) > 1
        countries = len({file.show.country for file in group} - {""}) > 1
        for file in group:
            marks = (countries and file.show.country, years and file.show.year)
            marked = name + "".join(f" ({mark})" for mark in marks if mark)
            shows[marked or root.resolve().name].append(file)
    _join_sequels(shows)
    return shows


def _join_sequels(shows: dict[str, list[NamedFile]]) -> None:
    """Merge shows whose season folders share a parent, as a later season may have a new title."""

    def seasons(name: str) -> set[int]:
        return {file.folder_season for file in shows[name] if file.folder_season}

    homes = {name: {file.show_folder for file in shows[name]} - {None} for name in shows}
    at_home = [name for name in shows if len(homes[name]) == 1]
    for names in grouped(at_home, lambda name: frozenset(homes[name])):
        first, *later = sorted(names, key=lambda name: min(seasons(name), default=float("inf")))
        for name in later:
            if seasons(name).isdisjoint(seasons(first)):
                # A sequel may count its own seasons from 1 again.
                shows[first] += (
                    file.reread(season=file.folder_season)
                    if file.own.season == 1 and file.folder_season is not None
                    else file
                    for file in shows.pop(name)
                )


def _show(
    name: str, files: Sequence[NamedFile], items: dict[Path, Item], library: Library, root: Path
) -> Show:
    placed, reasons = place(files)
    has_seasons = any(file.own.season for file in placed)
    episodes: list[ListedEpisode] = []
    for file in placed:
        episode = replace(listed(file), other_date=file.own.other_date)
        if has_seasons and episode.season is None:
            episode = replace(episode, season=1)
        episodes += _with_sources(episode, items[file.path], library.videos_of(file.path))
    left_out = (
        _left_out(path, reason, root, listed(file) if reason is Reason.COPY else None)
        for file, reason in reasons.items()
        for path in library.videos_of(file.path)
        if role_of(path) != "script"
    )
    return Show(name, tuple(episodes), tuple(left_out), has_running_count(placed))


def _with_sources(
    episode: ListedEpisode, item: Item, videos: Sequence[Path]
) -> Iterator[ListedEpisode]:
    """Yield the episode with its sources, or its parts if it is a disc with several `videos`."""
    sources, video, subtitles = item.sources, item.sources.video, item.sources.subtitles
    # Subtitles beside the video are left for the pipeline to choose among, with its own tracks.
    is_beside = video and subtitles and str(subtitles).startswith(f"{video.with_suffix('')}.")
    if is_beside or len(videos) > 1:
        sources = replace(sources, subtitles=None)
    if item.problem:  # its own message may name a later episode's files, so it is replaced
        problem = f"{episode.name}: it is not clear which script or subtitles belong to it."
        episode = replace(episode, problem=problem)
    if len(videos) == 1:
        yield replace(episode, sources=sources)
    else:
        for number, path in enumerate(videos, 10 * ((episode.part or 1) - 1) + 1):
            yield replace(episode, sources=Sources(sources.script, path), part=number)


def _left_out(path: Path, reason: Reason, root: Path, of: ListedEpisode | None = None) -> LeftOut:
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    if of:  # a copy is named only where its episode has been watched
        return LeftOut(path, reason, name, name, of.last)
    return LeftOut(path, reason, name, safe_name(path, root))


def _unplaced(library: Library, loose: Sequence[NamedFile], root: Path) -> list[LeftOut]:
    """List the files that belong to no show."""
    stories = (file.path for file in loose if role_of(file.path) != "script")
    others = [path for disc in library.discs.values() for path in disc.others]
    return [
        *(_left_out(p, Reason.UNNUMBERED, root) for s in stories for p in library.videos_of(s)),
        *(_left_out(path, Reason.EXTRA, root) for path in (*library.extras, *others)),
        *(_left_out(path, Reason.FORMAT, root) for path in library.other_formats),
        *(_left_out(path, Reason.RECAP, root) for path in library.recaps),
    ]


def _with_loose_files(shows: list[Show], loose: list[LeftOut], root: Path) -> list[Show]:
    """Add to each show's `left_out` the loose files in the same subfolders of `root`."""

    def branch(path: Path) -> tuple[str, ...]:
        return path.parent.relative_to(root).parts[:1] if len(shows) > 1 else ()

    near = {branch(files[0].path): files for files in grouped(loose, lambda f: branch(f.path))}
    result = []
    for show in shows:
        branches = dict.fromkeys(branch(each.sources.paths[0]) for each in show.episodes)
        more = (file for each in branches for file in near.get(each, ()))
        result.append(replace(show, left_out=(*show.left_out, *more)))
    return result
