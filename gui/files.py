"""Opening, saving, relinking and recovering, with the questions that they put to the user."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget

from .. import resources
from ..base.errors import StorycutError
from ..base.files import digest, overwriting
from ..engine.project import PROJECT_SUFFIX, save_project
from ..engine.recap import Request
from ..engine.screenplay.scenes import Screenplay
from ..engine.sources import Sources, by_role
from . import tasks
from .banner import Banners
from .controls import usual_request
from .dialogs import ask
from .document import OpenRecap
from .jobs import BackgroundJob
from .prose import ProsePage
from .recovery import Leftover, Recovery, leftovers
from .session import Session
from .wording import sentence

_ABOUT_THE_DOCUMENT = ("failure", "analysis", "missing", "notice", "ready")


class Files(QObject):
    changed = Signal()
    synopsis_chosen = Signal(Path)

    def __init__(
        self, window: QWidget, session: Session, prose: ProsePage, banners: Banners
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._prose, self._banners = window, session, prose, banners
        self._preferences = session.preferences
        self._opening: BackgroundJob | None = None
        self.recovery = Recovery(self)
        self.recovery.failed.connect(self._report_unprotected)
        session.changed.connect(lambda: self.recovery.follow(session.document))
        session.failed.connect(self.report)
        session.analysis_started.connect(partial(banners.withdraw, "analysis"))
        session.analysis_failed.connect(self._report_unfinished)
        session.stopped.connect(self._offer_to_go_on)
        session.sources_missing.connect(self._report_missing)
        session.noticed.connect(partial(banners.post, "notice"))

    @property
    def folder(self) -> Path:
        """The folder where file choosers start: beside the user's files, never the sample's."""
        document = self._session.document
        places = [document.path, *document.sources.paths] if document else [self._prose.path]
        folders = [place.parent for place in places if place]
        folders += [Path(self._preferences.folder)] if self._preferences.folder else []
        standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.MoviesLocation)
        usable = (f for f in [*folders, Path(standard)] if f.is_dir() and not _is_ours(f))
        return next(usable, Path.home())

    def suggest(self, ending: str) -> Path:
        document = self._session.document
        assert document
        named_after = document.path or document.sources.video or document.sources.paths[0]
        if document.is_series and document.path is None:
            return self.folder / (re.sub(r"[^\w .,'&-]", "", document.title) + ending)
        return self.folder / (named_after.stem + ending)

    def choose_and_open(self) -> None:
        if paths := ask.files(self._window, "Open", self.folder):
            self.open(paths)

    def open(self, paths: list[Path]) -> None:
        """Open files in the background. What is open stays until the new files prove usable."""
        paths = [path.absolute() for path in paths]
        self._inspect(paths, partial(self._show, paths))

    def open_until(self, video: Path, until: float, opened: Callable[[], None]) -> None:
        """Open a film with its spoiler limit already set.

        It is not listed under Recent, since that would open the whole film.
        """

        def take(document: OpenRecap) -> None:
            if self.may_discard():
                self.show(document)
                opened()

        def found(files: tasks.Found) -> None:
            if isinstance(files, tasks.FoundFilm):
                self._read_film(files, request, take)
            elif isinstance(files, tasks.FoundSources):
                take(OpenRecap(files.sources, files.screenplay, request))

        request = replace(usual_request(self._preferences.length), until_time=until)
        self._inspect([video], found)

    def choose_source(self, role: str) -> None:
        path = ask.file(self._window, f"Choose {role.title()}", self.folder, ask.SUFFIXES[role])
        if path and (document := self._session.document):
            sources = replace(document.sources, **{role: path})
            if role == "video" and document.sources.video:  # drop the old video's subtitles
                sources = replace(sources, subtitles=None)
            self._analyze(sources)

    def reload(self) -> None:
        self._banners.withdraw("analysis", "failure")
        self._session.reload()
        self._prose.summarize()

    def close(self) -> None:
        if self.may_discard():
            self.show(None)

    def save(self, choose_name: bool = False) -> bool:
        document = self._session.document
        if document is None:
            return self._prose.view is not None and self._prose.view.save()
        path = document.path
        if path is None or choose_name:
            suggestion = self.suggest(PROJECT_SUFFIX)
            path = ask.new_file(self._window, "Save Project", suggestion, "Storycut project")
        elif not self._may_save_over(path, document.digest):
            return False
        if path is None or document.recap is None:
            return False
        try:
            with overwriting([path]):
                save_project(path, document.recap)
        except (StorycutError, OSError) as error:
            self.report(error)
            return False
        document.mark_saved(path, digest(path))
        self._banners.withdraw("failure")
        self._remember([path])
        self._session.changed.emit()
        self._session.said.emit(f"Saved {path.name}")
        return True

    def may_discard(self) -> bool:
        """Offer to save any changes, and return whether the open work may now be closed."""
        document, view = self._session.document, self._prose.view
        if document and document.modified:
            question = f"Save your changes to the recap of “{document.title[:200]}”?"
        elif view and view.modified and self._prose.path:
            question = f"Save your summary of “{self._prose.path.name}”?"
        else:
            return True
        answer = ask.choose(self._window, question, "Save", "Don’t Save")
        return self.save() if answer == "Save" else answer is not None

    def offer_recovery(self) -> None:
        self._banners.withdraw("recovery")
        if found := leftovers():
            work = f" on “{found[0].origin.name}”" if found[0].origin else ""
            remedies = {
                "Recover": partial(self._recover, found[0]),
                "Discard": partial(self._discard, found[0]),
            }
            text = f"Storycut did not close properly. It kept your unsaved work{work}."
            self._banners.post("recovery", text, remedies)

    def report(self, error: Exception) -> None:
        self._banners.post("failure", sentence(error), role="failure")

    def forget_recent(self) -> None:
        self._preferences.recent = []
        self._preferences.save()
        self.changed.emit()

    def _may_save_over(self, path: Path, as_opened: str | None) -> bool:
        """Whether to save over `path`. The user is asked only if it changed since it was opened."""
        if digest(path) in (None, as_opened):
            return True
        question = f"“{path.name}” may have changed since you opened it. Replace it?"
        return ask.choose(self._window, question, "Replace") is not None

    def _inspect(self, paths: list[Path], done: Callable[[tasks.Found], None]) -> None:
        if self._opening:
            self._opening.cancel()
        self._banners.withdraw("failure")
        self._opening = self._session.media.start(
            tasks.inspect, paths, stage=f"Opening {paths[0].name}", done=done, failed=self.report
        )

    def _show(self, paths: list[Path], found: tasks.Found) -> None:
        if isinstance(found, tasks.FoundFilm):
            self._open_film(paths, found)
            return
        if isinstance(found, tasks.FoundSources) and self._joined(found.sources):
            return
        if isinstance(found, tasks.FoundProse) and self._taken_as_synopsis(found.path):
            return
        if not self.may_discard():
            return
        if isinstance(found, tasks.FoundProject):
            self.show(OpenRecap.of(found.recap, found.path, found.digest))
        elif isinstance(found, tasks.FoundProse):
            self.show(None, found.path)
        else:
            self.show(self._new(found.sources, found.screenplay))
            if found.notes:
                self._banners.post("notice", " ".join(found.notes))
        self._remember(paths)

    def _open_film(self, paths: list[Path], film: tasks.FoundFilm) -> None:
        def take(document: OpenRecap) -> None:
            if self.may_discard():
                self.show(document)
                self._remember(paths)

        self._read_film(film, usual_request(self._preferences.length), take)

    def _read_film(
        self, film: tasks.FoundFilm, request: Request, done: Callable[[OpenRecap], None]
    ) -> None:
        choices = (request, self._preferences.model, self._preferences.device)
        self._opening = self._session.models.start(
            *(tasks.summarize_film, film.sources, *choices),
            stage=f"Reading the film's {film.count} files",
            done=lambda recap: done(OpenRecap.of(recap)),
            failed=self.report,
        )

    def _joined(self, sources: Sources) -> bool:
        """Offer to add files that the open episode lacks. Return False to open them separately."""
        if (document := self._session.document) is None or document.is_series:
            return False
        present = by_role(document.sources)
        new = {
            role: path for role, path in by_role(sources).items() if path not in present.values()
        }
        if not new or {"script", "video"} & set(new) & set(present):
            return False
        question = f"Does “{next(iter(new.values())).name}” belong to “{document.title[:200]}”?"
        answer = ask.choose(self._window, question, "Add to Episode", "Open by Itself")
        if answer == "Add to Episode":
            self._analyze(replace(document.sources, **new))
        return answer != "Open by Itself"

    def _taken_as_synopsis(self, path: Path) -> bool:
        document = self._session.document
        if document is None or document.is_series or not document.complete:
            return False
        question = f"Is “{path.name}” a synopsis of “{document.title[:200]}”?"
        answer = ask.choose(self._window, question, "Use as Synopsis", "Open by Itself")
        if answer == "Use as Synopsis":
            self.synopsis_chosen.emit(path)
        return answer != "Open by Itself"

    def _analyze(self, sources: Sources) -> None:
        if self._session.recap:
            self._session.analyze(sources)
        elif (document := self._session.document) and document.request.until_time is not None:
            self.show(OpenRecap(sources, request=document.request))
        else:
            self.show(self._new(sources))

    def _new(self, sources: Sources, screenplay: Screenplay | None = None) -> OpenRecap:
        timed = sources.video or sources.subtitles
        return OpenRecap(
            sources, screenplay, usual_request(self._preferences.length if timed else "scenes")
        )

    def show(self, document: OpenRecap | None, prose: Path | None = None) -> None:
        self._banners.withdraw(*_ABOUT_THE_DOCUMENT)
        self._prose.open(prose)
        self._session.show(document)
        self.changed.emit()

    def _remember(self, paths: list[Path]) -> None:
        if not _is_ours(paths[0].parent):
            self._preferences.remember(paths)
            self._preferences.folder = str(paths[0].parent)
            self._preferences.save()
        self.changed.emit()

    def _recover(self, leftover: Leftover) -> None:
        def show(saved: tasks.FoundProject) -> None:
            if self.may_discard():
                document = OpenRecap.of(saved.recap, leftover.origin, leftover.digest)
                document.mark_unsaved()
                self._banners.withdraw("recovery")
                self.show(document)
                self.recovery.take_over(leftover)

        self._session.media.start(tasks.inspect, [leftover.copy], done=show, failed=self.report)

    def _discard(self, leftover: Leftover) -> None:
        leftover.discard()
        self.offer_recovery()

    def _locate(self, episode: str, role: str) -> None:
        if path := ask.file(self._window, f"Locate the {role}", self.folder, ask.SUFFIXES[role]):
            try:
                self._session.relink(role, path, episode)
            except StorycutError as error:
                self.report(error)

    def _report_missing(self, missing: list[tuple[str, str]]) -> None:
        """Offer to locate one episode's missing files. The others are looked for beside them."""
        self._banners.withdraw("missing")
        if missing and (document := self._session.document):
            first = missing[0][0]
            roles = [role for episode, role in missing if episode == first]
            files = by_role(document.shown(first).sources)
            names = ", ".join(files[role].name for role in roles)
            more = f" and {len(missing) - len(roles)} more" * (len(missing) > len(roles))
            remedies = {f"Locate {r.title()}…": partial(self._locate, first, r) for r in roles}
            self._banners.post("missing", f"Moved or deleted: {names}{more}", remedies)

    def _report_unfinished(self, error: Exception) -> None:
        self._banners.post("analysis", sentence(error), {"Try Again": self._retry}, role="failure")

    def _offer_to_go_on(self) -> None:
        if (document := self._session.document) and not document.complete:
            self._banners.post("analysis", "The analysis was stopped.", {"Go On": self._retry})

    def _retry(self) -> None:
        if self._session.attempted:
            self._session.analyze(self._session.attempted)
        else:
            self.reload()

    def _report_unprotected(self, error: Exception) -> None:
        self._session.said.emit(f"No recovery copy could be kept. {sentence(error)}")


def _is_ours(folder: Path) -> bool:
    return folder.is_relative_to(resources.FOLDER)
