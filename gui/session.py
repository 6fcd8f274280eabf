"""Keeps the open recap up to date, by running the jobs that it needs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ..base.errors import StorycutError
from ..engine.episode import Episode, Story
from ..engine.models.summer import predict_story
from ..engine.project import clips, links, revising
from ..engine.recap import Clip, Recap, Request
from ..engine.screenplay.scenes import Screenplay
from ..engine.selection import choose as choose_clips
from ..engine.sources import Sources, missing_sources
from ..engine.synopsis import Synopsis
from ..engine.timing import Match
from . import tasks
from .add_ons import AddOns
from .document import OpenRecap
from .jobs import BackgroundJob, Lane
from .preferences import Preferences
from .snapping import settle
from .wording import count

_SETTLE_DELAY_MS = 200
_MANY_LINES = 1000  # choosing among more can take longer than 50 ms


class Session(QObject):
    opened = Signal()  # another recap was opened, or the open one was closed
    changed = Signal()
    stopped = Signal()  # the user stopped a job
    videos_found = Signal(object)  # a tasks.Playable for each episode that has one
    failed = Signal(Exception)
    analysis_started = Signal()
    analysis_failed = Signal(Exception)
    sources_missing = Signal(list)  # each as its episode's name and its role
    refitted = Signal(str)  # what a refit changed; "" after any later change
    noticed = Signal(str)  # a message that stays until it is dismissed
    said = Signal(str)  # a brief message for the status bar

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.preferences = preferences
        self.document: OpenRecap | None = None
        self.attempted: Sources | None = None  # what was last sent for analysis
        self.add_ons = AddOns(self, preferences)
        # There are two lanes, so that scenes and cuts never wait for the models.
        self.media, self.models = (Lane(self, offer=self.add_ons.offer) for _ in range(2))
        for lane in (self.media, self.models):
            self.add_ons.packages_changed.connect(lane.renew)
        self._brief = Lane(self, on_thread=True)  # for work that is quicker than sending a recap
        self._model: str | None = None
        self._jobs: dict[str, BackgroundJob] = {}
        self._videos: dict[str, Path] = {}
        self._before_refit: Recap | None = None
        self._last_settled: Recap | None = None
        self._selecting = ""  # the edit for which clips were last chosen in the background
        self._settle_timer = QTimer(self, singleShot=True, interval=_SETTLE_DELAY_MS)
        self._settle_timer.timeout.connect(self._settle)
        self.changed.connect(self._settle_timer.start)

    @property
    def recap(self) -> Recap | None:
        return self.document.recap if self.document else None

    @property
    def notes(self) -> tuple[str, ...]:
        """The recap's notes. There are none until the analysis is complete."""
        if not (self.recap and self.document and self.document.complete):
            return ()
        first = self.recap.episodes[0].analysis
        is_built_from_lines = not first.sources.script and first.alignment and first.alignment.cues
        # That there is no script is normal here, and the editor's heading says so.
        usual = first.screenplay.notes if is_built_from_lines and not self.recap.show else ()
        return tuple(note for note in self.recap.all_notes if not note.endswith(usual))

    @property
    def activity(self) -> BackgroundJob | None:
        """The job for the status bar: the first that names its stage, or else the first of all."""
        jobs = self._running
        return next((job for job in jobs if job.stage), jobs[0] if jobs else None)

    @property
    def _running(self) -> list[BackgroundJob]:
        lanes = (self.models, self.media, self._brief)
        return [job for lane in lanes for job in lane.jobs if not job.forgotten]

    @property
    def model(self) -> str:
        if self.recap:
            return self.recap.episodes[0].analysis.story.model
        return self._model or self.preferences.model

    @property
    def busy(self) -> bool:
        return self.activity is not None or self._settle_timer.isActive()

    @property
    def analysing(self) -> bool:
        return self.is_running("analyze")

    def show(self, document: OpenRecap | None) -> None:
        self.forget(*self._jobs)
        self.attempted = self._model = None
        self.document, self._videos = document, {}
        self.opened.emit()
        self._announce()
        self.reload()

    def reload(self) -> None:
        """Look at the sources, and analyse them if they are new or have changed."""
        if (document := self.document) is None:
            return
        sources = {e.name: e.analysis.sources for e in document.episodes} or {"": document.sources}
        missing = [(name, role) for name in sources for role in missing_sources(sources[name])]
        self.sources_missing.emit(missing)
        if not document.complete and not missing:
            self.analyze(document.sources)
        elif not missing:
            files = [(one.name, one.analysis.sources, one.digests) for one in document.episodes]
            self.start("check", self.media, tasks.first_changed, files, done=self._checked)

    def analyze(self, sources: Sources, model: str | None = None, name: str = "") -> None:
        """Start an analysis. What is shown stays until it ends, so a failure loses nothing."""
        self._model = model or self.model
        self.forget("rescore")
        self.attempted = None if name else sources
        self.analysis_started.emit()
        self.start(
            "analyze",
            self.models,
            *(tasks.analyze, sources, name, self._model, self.preferences.device),
            stage="Starting the analysis",
            done=self._analyzed,
            failed=self._analysis_failed,
            on_screenplay=self._found_scenes,
            on_story=self._found_story,
        )
        self.changed.emit()

    def relink(self, role: str, path: Path, episode: str) -> None:
        if self.document and self.recap:
            self.document.relink(links.relink(self.recap, role, path, episode))
            self._announce()
            self.reload()

    def change(self, name: str, recap: Recap, chosen: bool = False, gradual: bool = False) -> bool:
        if self.document is None or self._must_wait():
            return False
        self.document.change(name, recap, chosen, gradual)
        self._announce()
        return True

    def revise(self, name: str, recap: Recap, gradual: bool = False, **changes: Any) -> None:
        """Change the request, options or episode, and choose clips anew unless cut by hand."""
        narrate = (changes.get("request") or recap.request).narrate
        self._select(name, partial(revising.revise, **changes), recap, gradual, narrate=narrate)

    def refit(self, name: str = "Refit", recap: Recap | None = None) -> None:
        if before := self.recap:
            self._select(name, choose_clips, recap or before, told_from=before)

    def undo(self) -> None:
        if self.document:
            self.document.undo()
            self._announce()

    def redo(self) -> None:
        if self.document:
            self.document.redo()
            self._announce()

    def find_alternatives(self, index: int, done: Callable[[list[Clip]], None]) -> None:
        work = (tasks.call, clips.alternatives, self.recap, index)
        self.start("alternatives", self.media, *work, stage="Looking for other passages", done=done)

    def search_picture(self, words: str, name: str, done: Callable[[list[Match]], None]) -> None:
        """Find the words in an episode's picture, before the spoiler limit."""
        if self.document:
            shown = self.document.shown(name)
            whole = self.recap.episode(name).analysis.alignment if self.recap else None
            looks, device = whole.looks if whole else (), self.preferences.device
            work = (tasks.search_picture, shown.sources.video, words, looks, shown.playable_until)
            stage = "Searching the picture"
            self.start("search", self.models, *work, device, stage=stage, done=done)

    def choose_model(self, model: str) -> None:
        def use(story: Story) -> None:
            self._reanalysed("Change Model", story=story)

        if self.document and self.recap is None:  # the last model failed
            self.analyze(self.document.sources, model)
        elif self.recap:
            screenplay = self.recap.episodes[0].analysis.screenplay
            work = (predict_story, screenplay, model, self.preferences.device)
            self.start("rescore", self.models, *work, done=use, failed=self._refuse)

    def use_synopsis(self, synopsis: Synopsis | None) -> None:
        """Set or remove the synopsis. The project keeps it, and forgets any synopsis file."""
        if self.document and self.recap:
            sources = replace(self.document.sources, synopsis=None)
            request = replace(
                self.recap.request, narrate=self.recap.request.narrate and bool(synopsis)
            )
            name = "Use Synopsis" if synopsis else "Remove Synopsis"
            self._reanalysed(name, request, synopsis=synopsis, sources=sources)
            if synopsis and self.recap.by_hand:
                self.said.emit("Your cut stays as it is. Refit (F) makes it follow the synopsis.")

    def _reanalysed(self, name: str, request: Request | None = None, **parts: Any) -> None:
        """Replace parts of the only episode's analysis, as one undoable step."""
        if recap := self.recap:
            episode = recap.episodes[0]
            analysis = replace(episode.analysis, **parts)
            self.revise(name, recap, request=request, episode=replace(episode, analysis=analysis))

    def start(self, name: str, lane: Lane, *work: Any, **callbacks: Any) -> None:
        """Start a job, cancelling the last of this name. Opening another recap cancels them all."""
        self.forget(name)
        self._jobs[name] = lane.start(*work, **{"failed": self.failed.emit, **callbacks})

    def forget(self, *names: str) -> None:
        for name in names:
            if job := self._jobs.pop(name, None):
                job.cancel()

    def stop(self) -> None:
        """Cancel what the status bar shows."""
        if job := self.activity:
            job.cancel()
        self.changed.emit()
        self.stopped.emit()

    def close(self) -> None:
        self._settle_timer.stop()
        self.media.cancel()
        self._brief.close()
        self.models.close()
        self.media.close()
        self.add_ons.close()

    def is_running(self, name: str) -> bool:
        return self._jobs.get(name) in self._running

    def _must_wait(self) -> bool:
        """Whether clips are still being chosen, which would undo an edit. If so, tell the user."""
        if waiting := self.is_running("select"):
            self.said.emit("The clips are still being chosen. Try again in a moment.")
            self.changed.emit()
        return waiting

    def _announce(self) -> None:
        """Announce that the recap has changed, and cancel work that began from the old one."""
        self.forget("select", "settle", "alternatives")
        self._before_refit = None
        self._last_settled = None
        self.refitted.emit("")
        self.changed.emit()
        self._find_videos()

    def _select(
        self,
        name: str,
        choose: Callable[[Recap], Recap],
        recap: Recap,
        gradual: bool = False,
        told_from: Recap | None = None,
        narrate: bool = False,
    ) -> None:
        """Choose clips: at once, or in the background for a long film, a series or a narration."""

        def take(new: Recap) -> None:
            self.change(name, new, chosen=new.clips != recap.clips, gradual=gradual)
            self._before_refit = told_from
            self._tell_of_refit()

        if not (gradual and name == self._selecting) and self._must_wait():
            return
        is_slow = len(recap.episodes) > 1 or recap.request.narrate or narrate
        timed = recap.episodes[0].analysis.alignment
        if is_slow or (timed and len(timed.cues) > _MANY_LINES):
            self._selecting = name
            lane, stage = (self.media, "Choosing the clips") if is_slow else (self._brief, "")
            work = (tasks.call, choose, recap)
            self.start("select", lane, *work, stage=stage, done=take, failed=self._refuse)
            return
        try:
            take(choose(recap))
        except StorycutError as error:
            self._refuse(error)

    def _refuse(self, error: Exception) -> None:
        """Report a failed change, and put the controls back as they were."""
        self.failed.emit(error)
        self.changed.emit()

    def _tell_of_refit(self) -> None:
        if self._before_refit and self.recap:
            self.refitted.emit(revising.changes(self._before_refit, self.recap))

    def _find_videos(self) -> None:
        if self.document and (videos := self.document.videos) != self._videos:
            self._videos = videos
            self.start("videos", self.media, tasks.playable, videos, done=self.videos_found.emit)

    def _checked(self, changed: tuple[str, list[str]] | None) -> None:
        if changed and self.recap:
            name, roles = changed
            self.noticed.emit(
                f"The {' and '.join(roles)} changed, so {name or 'the episode'} is analysed again. "
                "Your edits are kept where they still apply."
            )
            self.analyze(self.recap.episode(name).analysis.sources, name=name)

    def _found_scenes(self, screenplay: Screenplay) -> None:
        if self.document and self.recap is None and self.document.screenplay != screenplay:
            self.document.screenplay = screenplay
            self.changed.emit()

    def _found_story(self, story: Story) -> None:
        if self.document:
            self.document.set_story(story)
            self.changed.emit()

    def _analyzed(self, episode: Episode) -> None:
        if (document := self.document) is None:
            return
        old = next((one for one in document.episodes if one.name == episode.name), episode)
        digests, sources = old.digests or episode.digests, document.shown(episode.name).sources
        same_video = sources.video == episode.analysis.sources.video and (
            digests.get("video") == episode.digests.get("video")
        )
        lost = document.set_analysis(episode)
        if not same_video:
            self.videos_found.emit({})
            self._videos = {}
        self._announce()
        if lost:
            self.noticed.emit(
                f"{count(lost, 'edit')} could not be kept: the scene or its footage has changed."
            )
        if episode.name:  # others may have changed too
            self.reload()

    def _analysis_failed(self, error: Exception) -> None:
        self.changed.emit()
        self.analysis_failed.emit(error)

    def _settle(self) -> None:
        """Move the chosen clips' edges to shot changes. A failure is not tried again."""
        document = self.document
        if document and document.rough and document.timed and not self.analysing:
            videos = document.videos.values()
            if self._last_settled is not self.recap and all(video.exists() for video in videos):
                self._last_settled = self.recap
                self.start(
                    "settle", self.media, settle, self.recap, document.rough, done=self._settled
                )

    def _settled(self, recap: Recap) -> None:
        if self.document:
            self.document.settle(recap)
            self.changed.emit()
            self._tell_of_refit()
