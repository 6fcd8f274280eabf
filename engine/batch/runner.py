"""Running a batch. One process keeps the models loaded while another cuts the previous item."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from threading import Event

from ... import resources
from ...base import cache
from ...base.errors import Cancelled, FileError, StorycutError, explain
from ...base.files import (
    carry_overwriting,
    check_folder,
    digest,
    fingerprint,
    is_own_output,
    is_replaceable,
    overwriting,
    remove_abandoned_parts,
    write_text,
)
from ...base.progress import Progress
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from ...media.subtitles import subtitles_beside
from ..episode import Episode
from ..footage.repeats import LOOK_BACK
from ..library import Item
from ..library.discs import disc_folder
from ..library.nfo import episode_nfo
from ..narration.synopses import episode_plot, film_plot
from ..pipeline import check
from ..project import PROJECT_SUFFIX
from ..recap import Recap
from ..sources import Sources
from ..worker import Worker
from . import jobs, upgrade
from .ledger import Ledger, NameTaken, Origin, Output
from .report import REPORT_NAME, report_origin, write_report
from .seasons import Position, positions
from .settings import Settings, Status
from .specials import NAME_ENDING, Special

_Writer = Callable[..., Sequence[str] | None]
_ITEMS_UNDER_WAY = 3  # one for each worker, and one between them so that neither waits
_PREVIOUSLY = "-Previously on-featurette"  # Plex lists such a file as an extra
_NEEDS_NO_VIDEO = (".fountain", ".html", ".json", ".csv", ".txt", ".md", ".svg", ".png")
_NAME_THE_SERVER = "It is named for Plex. For Kodi, Jellyfin or Emby, add --server."
_IN_SCENES = "A script alone has no running time, so its length is in scenes."


def run_batch(
    items: Sequence[Item],
    settings: Settings,
    api: jobs.Api,
    on_status: Callable[[Status], None],
    progress: Progress,
    running: Event | None,
) -> list[Status]:
    """Make what is missing or out of date, and write the report. A failed item stops no other.

    While `running` is clear no new item starts. `on_status` is called from other threads.
    """
    ledger, report = Ledger(settings.output), settings.output / REPORT_NAME
    progress = progress.inner()  # an interrupt stops this batch, not the caller's later work
    is_ours = upgrade.is_untouched_report(report)
    check_folder(settings.output)
    with _only_batch_in(settings.output), Worker() as models, Worker() as cutter:
        ledger.prepare()
        if is_ours:
            ledger.adopt(report, report_origin())
        places = positions(items, Progress(stop=progress.stop), settings.makes_specials)
        batch = _Batch(
            settings, api, places, ledger, models, cutter, on_status, progress.stop, running
        )
        statuses = []
        with ThreadPoolExecutor(_ITEMS_UNDER_WAY) as pool:
            try:
                for status in pool.map(carry_overwriting(batch.run), items):
                    statuses.append(status)
                    progress.listener("Processing", len(statuses) / len(items))
            except BaseException:
                progress.stop.set()
                raise
        write_report(ledger, items, statuses)
    return statuses


@contextmanager
def _only_batch_in(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(folder / upgrade.LOCK_NAME).acquire(blocking=False)
    except Timeout:
        raise FileError(folder, "another batch is writing to this folder") from None
    with lock:
        yield


@dataclass
class _Batch:
    settings: Settings
    api: jobs.Api
    positions: dict[str, Position]
    ledger: Ledger
    models: Worker
    cutter: Worker
    on_status: Callable[[Status], None]
    stop: Event
    running: Event | None
    _weights: bytes = field(init=False)

    def __post_init__(self) -> None:
        files = (path for path in sorted(resources.WEIGHTS.iterdir()) if path.is_file())
        own = [(name, digest(path)) for name, path in sorted(self.settings.weights.items())]
        self._weights = cache.key_of([digest(path) for path in files], *own)
        self._digests = lru_cache(maxsize=None)(_digests)
        self._neighbour = lru_cache(2 * LOOK_BACK)(self._read_neighbour)

    def run(self, item: Item) -> Status:
        def show(stage: str, fraction: float | None) -> None:
            self.on_status(Status(item.name, "running", stage, fraction))

        while self.running and not self.running.wait(0.05) and not self.stop.is_set():
            pass
        try:
            status = self._make(item, Progress(show, self.stop))
        except Cancelled:
            status = Status(item.name, "cancelled")
        except NameTaken as error:
            status = Status(item.name, "skipped", str(error))
        except Exception as error:
            status = Status(item.name, "failed", _naming_the_file(error, item))
        self.on_status(status)
        return status

    def _make(self, item: Item, progress: Progress) -> Status:
        progress.check()
        if self.settings.previously and item.paths:
            position = self.positions.get(item.name)
            if not (position and position.index):
                return Status(item.name, "skipped", "It follows no episode.")
        if item.problem:
            raise StorycutError(item.problem)
        origin = self._origin(item)
        if self.settings.makes_specials:
            return self._make_special(item, origin, progress)
        outputs = [self.ledger.claim(self._name(item), end, origin) for end in self._suffixes(item)]
        status = self._bring_up_to_date(item, outputs, progress)
        if self.settings.previously and not self.settings.server and episode_nfo(item.sources):
            return replace(status, message=f"{status.message} {_NAME_THE_SERVER}".strip())
        return status

    def _make_special(self, item: Item, origin: Origin, progress: Progress) -> Status:
        """Make the item's "previously on" and its .nfo. A numbered copy would be a duplicate."""
        if not (special := self.positions[item.name].special):
            cause = "A special needs its episode's season and number, from its name or its .nfo."
            return Status(item.name, "skipped", cause)
        name = _special_name(item, special)
        output = self.ledger.claim(name, self.settings.suffix, origin, numbered=False)
        status = self._bring_up_to_date(item, [output], progress)
        nfo, text = output.path.with_suffix(".nfo"), special.nfo()
        # A server may have saved its own version, with the play count.
        if is_replaceable(nfo) and not (nfo.exists() and nfo.read_bytes() == text.encode()):
            write_text(nfo, text)
        notes = [status.message, *self._remove_others(item, origin, output.path)]
        return replace(status, message=" ".join(notes).strip(), outputs=(output.path, nfo))

    def _remove_others(self, item: Item, origin: Origin, special: Path) -> Iterator[str]:
        """Remove the item's earlier "previously on" files, which a server would list as well."""
        extra = self._name(item) + _PREVIOUSLY
        paths = [self.ledger.folder / (extra + suffix) for suffix in VIDEO_OUTPUT_SUFFIXES]
        paths += (p for p in self.ledger.made_from(origin) if p.stem.endswith(NAME_ENDING))
        for path in (path for path in paths if path != special and path.exists()):
            if not self.ledger.remove(path):
                yield f"{path.name} is kept, since it may be yours. A server may list it too."
                continue
            if path.stem != special.stem and is_own_output(nfo := path.with_suffix(".nfo")):
                nfo.unlink()
            yield f"It replaces {path.name}."

    def _bring_up_to_date(self, item: Item, outputs: list[Output], progress: Progress) -> Status:
        paths = tuple(output.path for output in outputs)
        if all(output.current for output in outputs):
            return Status(item.name, "unchanged", outputs=paths)
        progress("Starting")
        paths[0].parent.mkdir(parents=True, exist_ok=True)
        try:
            notes = self._write(item, outputs, progress)
        finally:
            remove_abandoned_parts(paths[0].parent)  # of a worker that crashed
        return Status(item.name, "done", " ".join(notes), outputs=paths)

    def _write(self, item: Item, outputs: list[Output], progress: Progress) -> Sequence[str]:
        """Write the outputs that are out of date, and return the notes for the user."""

        def write(output: Output, worker: Worker, job: _Writer, *of: object) -> Sequence[str]:
            if output.current:
                return ()
            with overwriting(output.permission):
                notes = worker.run(job, *of, output.path, progress=progress)
            self.ledger.finish(output.path)
            return notes or ()

        if item.document:
            work = (jobs.write_summary, item.document, self.settings.device, self.api)
            return write(outputs[0], self.models, *work)
        recap, export = self._choose(item, progress), self.api.export
        notes = [note for output in outputs for note in write(output, self.cutter, export, recap)]
        notes += [_IN_SCENES] if _has_no_running_time(item, self.settings) else []
        return (*item.notes, *recap.all_notes, *notes)

    def _choose(self, item: Item, progress: Progress) -> Recap:
        settings, api, position = self.settings, self.api, self.positions.get(item.name)
        if settings.previously:
            return self.models.run(
                jobs.choose_previously, position, settings, api, progress=progress
            )
        if _has_no_running_time(item, settings):
            settings = replace(settings, request=replace(settings.request, duration=None))
        plot = film_plot(item.parts, settings.request)
        check(item.parts, settings.request, settings.options, has_synopsis=bool(plot))
        if position:
            progress("Reading the neighbouring episodes")
        before, after = (
            [found for each in side if (found := self._neighbour(each.sources))]
            for side in (position.neighbours if position else ((), ()))
        )
        return self.models.run(
            jobs.choose_clips, item, (before, after), settings, api, progress=progress
        )

    def _read_neighbour(self, sources: Sources) -> Episode | None:
        """Analyze a neighbour, or return None on an error, which its own item will report."""
        progress = Progress(stop=self.stop)
        with suppress(StorycutError):
            return self.models.run(jobs.read_neighbour, sources, self.settings, progress=progress)
        return None

    def _name(self, item: Item) -> str:
        """Name the outputs. Players match an extra to its episode by the first file's name."""
        video = item.sources.video
        if self.settings.previously and item.later_parts and video and not disc_folder(video):
            return PurePosixPath(item.name).with_name(video.stem).as_posix()
        return item.name

    def _suffixes(self, item: Item) -> list[str]:
        if self.settings.previously:
            return [f"{_PREVIOUSLY}{self.settings.suffix}"]
        if item.document:
            return [".summary.md"]
        possible = item.sources.video or self.settings.suffix in _NEEDS_NO_VIDEO
        return [f".recap{self.settings.suffix if possible else '.fountain'}", PROJECT_SUFFIX]

    def _origin(self, item: Item) -> Origin:
        settings, files, video = self.settings, item.paths, item.sources.video
        beside = (
            subtitles_beside(video)
            if video and item.sources.subtitles == item.paired_subtitles
            else []
        )
        beside += (
            p for part in item.later_parts if part.video for p in subtitles_beside(part.video)
        )
        model = [Path(settings.model)] if Path(settings.model).is_file() else []
        if item.document:
            signature = cache.key_of(self._weights, fingerprint(item.document))
        else:
            needed = (*files, *model, *filter(None, [settings.options.music]))
            contents = [*map(fingerprint, needed), *map(digest, beside)]
            if settings.previously:
                position = self.positions[item.name]
                earlier = position.show.episodes[: position.index]
                contents += [found for each in earlier for found in self._digests(each.sources)]
                # An .nfo changes with every play, so only its plot counts.
                contents += map(episode_plot, earlier if settings.request.narrate else ())
            elif plot := film_plot(item.parts, settings.request):
                contents.append(plot)
            choices = (settings.request, settings.model, replace(settings.options, music=None))
            signature = cache.key_of(self._weights, choices, contents)
        main = filter(None, (item.document, item.sources.script, video))
        old_files = [*files, *([] if item.sources.subtitles else beside), *model]
        return Origin(
            signature,
            {os.fsencode(path.resolve()): digest(path) for path in main},
            partial(upgrade.old_signature, old_files, None if item.document else settings),
            partial(upgrade.old_sources, name=item.name.rpartition("/")[2]),
        )


def _has_no_running_time(item: Item, settings: Settings) -> bool:
    """Whether a duration is asked of a lone script."""
    return bool(settings.request.duration) and not (item.sources.video or item.sources.subtitles)


def _special_name(item: Item, special: Special) -> str:
    """Name a special beside its episode. Servers do not look inside a disc's folder."""
    folder, video = PurePosixPath(item.name).parent, item.sources.video
    return ((folder.parent if video and disc_folder(video) else folder) / special.stem).as_posix()


def _digests(sources: Sources) -> list[str | None]:
    beside = subtitles_beside(sources.video) if sources.video else ()
    return [digest(path) for path in (*sources.paths, *beside)]


def _naming_the_file(error: Exception, item: Item) -> str:
    message = explain(error)
    if any(path.name in message for path in item.paths) or not item.paths:
        return message
    return f"{' with '.join(map(str, item.paths[:2]))}: {message}"
