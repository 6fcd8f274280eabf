"""The open recap: what is known of it so far, and undo. No Qt here."""

import math
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..base.spans import Span
from ..engine.episode import Analysis, Edits, Episode, Story
from ..engine.export.view import timing_before, view_of
from ..engine.project.carry import carry_over
from ..engine.project.revising import revise
from ..engine.recap import Clip, Recap, Request
from ..engine.screenplay.scenes import Screenplay
from ..engine.selection.choosing import choose
from ..engine.sources import Sources
from ..engine.timing import MARKED, NO_LIMIT, Alignment, Extra, Limit, Placement

_ONE_GESTURE_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class UndoStep:
    name: str
    recap: Recap
    rough: Recap | None


@dataclass(frozen=True, slots=True)
class ShownEpisode:
    """One episode as the editor sees it: with the user's edits, and ending at the spoiler limit.

    The panes read nothing else of an episode, so they need no check of their own.
    """

    sources: Sources
    screenplay: Screenplay | None = None
    name: str = ""
    analysis: Analysis | None = None
    found: Alignment | None = None  # the times as they were before the user's edits
    edits: Edits = field(default_factory=Edits)
    visible: tuple[int, ...] = ()  # the scenes that the limit does not hide
    clips: tuple[tuple[int, Clip], ...] = ()  # each with its place in the recap
    scenes: tuple[int, ...] = ()  # the scenes that the recap shows
    limit: Limit = NO_LIMIT

    @property
    def alignment(self) -> Alignment | None:
        return self.analysis.alignment if self.analysis else None

    @property
    def playable_until(self) -> float:
        """Where the video must stop. Until a limit's scene has been located, that is the start."""
        is_unplaced = self.alignment is None and self.limit.time == math.inf
        return 0.0 if is_unplaced and self.limit != NO_LIMIT else self.limit.time

    @property
    def extras(self) -> tuple[Extra, ...]:
        """The stretches found not to be story, including those that the user has overruled.

        Those that the user marked come first, since they may lie over the others.
        """
        marked = (Extra(MARKED, *span) for span in self.edits.not_story)
        return (*marked, *self.found.extras) if self.found else ()

    def keeps(self, extra: Extra) -> bool:
        return (extra.start, extra.end) in self.edits.kept_extras

    def extra_at(self, seconds: float) -> Extra | None:
        return next((extra for extra in self.extras if extra.start <= seconds < extra.end), None)

    def placement(self, scene: int) -> Placement:
        return self.alignment.scenes[scene] if self.alignment else Placement()

    def clip_at(self, seconds: float) -> int | None:
        return next((n for n, clip in self.clips if clip.start <= seconds < clip.end), None)

    def seconds_played(self, span: Span) -> float:
        overlaps = (min(span[1], clip.end) - max(span[0], clip.start) for _, clip in self.clips)
        return sum(seconds for seconds in overlaps if seconds > 0)


class OpenRecap:
    """The recap being edited. It fills in as results arrive: screenplay, story, then times.

    Clips are chosen at once, and their edges are then settled on the video. Until then, `rough` is
    the recap as it was chosen.
    """

    def __init__(
        self, sources: Sources, screenplay: Screenplay | None = None, request: Request | None = None
    ) -> None:
        self.recap: Recap | None = None
        self.rough: Recap | None = None
        self.screenplay = screenplay
        self.path: Path | None = None
        self.digest: str | None = None  # of the file at `path`, when last opened or saved
        self.folder: Path | None = None  # of a series, where that is known
        self.undo_steps: list[UndoStep] = []
        self.redo_steps: list[UndoStep] = []
        self._sources, self._request = sources, request or Request()
        self._saved: Recap | None = None
        self._shown: tuple[Recap | None, dict[str, ShownEpisode]] = (None, {})
        self._last_change = float("-inf")

    @classmethod
    def of(cls, recap: Recap, path: Path | None = None, digest: str | None = None) -> "OpenRecap":
        document = cls(recap.episodes[0].analysis.sources)
        document.recap = recap
        document.mark_saved(path, digest)
        return document

    @property
    def episodes(self) -> tuple[Episode, ...]:
        return self.recap.episodes if self.recap else ()

    @property
    def is_series(self) -> bool:
        """Whether the recap draws on a list of episodes, or on a film in several files."""
        return any(episode.name for episode in self.episodes)

    @property
    def is_show(self) -> bool:
        return bool(self.recap and self.recap.show)

    @property
    def sources(self) -> Sources:
        """The first episode's files."""
        return self.episodes[0].analysis.sources if self.recap else self._sources

    @property
    def videos(self) -> dict[str, Path]:
        sources = {e.name: e.analysis.sources for e in self.episodes} or {"": self._sources}
        return {name: files.video for name, files in sources.items() if files.video}

    @property
    def request(self) -> Request:
        return self.recap.request if self.recap else self._request

    @property
    def title(self) -> str:
        named = self.recap.title if self.recap else self.screenplay and self.screenplay.title
        return named or self.sources.paths[0].stem

    @property
    def timed(self) -> bool:
        return any(episode.analysis.alignment for episode in self.episodes)

    @property
    def complete(self) -> bool:
        """Whether the analysis has finished. A script alone is complete without times."""
        untimed = not (self.sources.video or self.sources.subtitles)
        return self.recap is not None and (self.timed or untimed)

    @property
    def modified(self) -> bool:
        return self.recap is not self._saved

    @property
    def all_shown(self) -> list[ShownEpisode]:
        return [self.shown(name) for name in [one.name for one in self.episodes] or [""]]

    def shown(self, name: str = "") -> ShownEpisode:
        if self.recap is None:
            return self._before_analysis()
        if self._shown[0] is not self.recap:
            self._shown = self.recap, {}
        known = self._shown[1]
        if name not in known:
            known[name] = _shown(self.recap, self.recap.episode(name))
        return known[name]

    def set_story(self, story: Story) -> None:
        """Show the story's scores before the scenes' times have arrived."""
        if self.screenplay and self.recap is None:
            self.set_analysis(Episode(Analysis(self._sources, self.screenplay, story, None)))

    def set_analysis(self, episode: Episode) -> int:
        """Take a finished analysis, keeping the user's work. Returns how many edits were lost."""
        old, lost = self.recap, 0
        if old is None:
            self._saved = new = choose(Recap((episode,), self._request))
        elif not self.timed and old.episodes[0].analysis.screenplay == episode.analysis.screenplay:
            new = _with_times(old, episode)
            for steps in (self.undo_steps, self.redo_steps):
                recaps = ((step.name, _with_times(step.recap, episode)) for step in steps)
                timed = [UndoStep(name, recap, recap) for name, recap in recaps]
                for before, after in zip(steps, timed, strict=True):
                    if before.recap is self._saved and self.path is None:
                        self._saved = after.recap
                steps[:] = timed
        else:
            new, lost = carry_over(old, episode)
            self._forget_steps()
        self._amend(new)
        is_same_cut = self.is_series and old is not None and old.clips == new.clips
        self.rough = None if new.by_hand or (is_same_cut and not self.rough) else new
        return lost

    def settle(self, recap: Recap) -> None:
        """Take the clips' final edges. They come from the video, so this makes no undo step."""
        self.rough = None
        if recap != self.recap:
            self._amend(recap)

    def relink(self, recap: Recap) -> None:
        self.recap, self.rough = recap, self.rough and recap
        self._forget_steps()  # they name files that are gone

    def change(self, name: str, recap: Recap, chosen: bool = False, gradual: bool = False) -> None:
        """Make one undoable step. `gradual` changes, as from a slider, run together into one.

        `chosen` means that the engine chose the clips, so their edges are still to be settled.
        """
        if self.recap is None or recap == self.recap:
            return
        recent = time.monotonic() - self._last_change < _ONE_GESTURE_SECONDS
        if not (gradual and recent and self.undo_steps[-1].name == name):
            self.undo_steps.append(UndoStep(name, self.recap, self.rough))
        self._last_change = time.monotonic()
        self.redo_steps.clear()
        if chosen and not (recap.by_hand and self.rough):
            self.rough = recap
        elif self.rough and not recap.by_hand:
            self.rough = replace(recap, options=self.rough.options)  # new cards must move no clip
        self.recap = recap

    def undo(self) -> None:
        self._travel(self.undo_steps, self.redo_steps)

    def redo(self) -> None:
        self._travel(self.redo_steps, self.undo_steps)

    def mark_saved(self, path: Path | None, digest: str | None = None) -> None:
        self.path, self.digest, self._saved = path, digest, self.recap
        self._last_change = float("-inf")

    def mark_unsaved(self) -> None:
        self._saved = None

    def _before_analysis(self) -> ShownEpisode:
        """Show the scenes that have been read, unless there is a limit: any may be past it."""
        if (until := self._request.until_time) is not None:
            return ShownEpisode(self._sources, limit=Limit(0, until))
        scenes = range(len(self.screenplay.scenes) if self.screenplay else 0)
        return ShownEpisode(self._sources, self.screenplay, visible=tuple(scenes))

    def _amend(self, recap: Recap) -> None:
        """Replace the recap with no undo step. If never saved or edited, it stays unmodified."""
        if self.path is None and not self.modified:
            self._saved = recap
        self.recap = recap

    def _forget_steps(self) -> None:
        self.undo_steps.clear()
        self.redo_steps.clear()
        self._last_change = float("-inf")

    def _travel(self, source: list[UndoStep], target: list[UndoStep]) -> None:
        if source and self.recap:
            step = source.pop()
            target.append(UndoStep(step.name, self.recap, self.rough))
            self.recap, self.rough = step.recap, step.rough
            self._last_change = float("-inf")


def _shown(recap: Recap, episode: Episode) -> ShownEpisode:
    view, found = view_of(recap, episode), episode.analysis.alignment
    analysis = view.cut_short()
    return ShownEpisode(
        analysis.sources,
        analysis.screenplay,
        episode.name,
        analysis,
        found=found and timing_before(found, view.limit.time),
        edits=episode.edits,
        visible=view.scenes,
        clips=tuple((n, c) for n, c in enumerate(recap.clips) if c.episode == episode.name),
        scenes=recap.scenes(episode.name),
        limit=view.limit,
    )


def _with_times(recap: Recap, analysed: Episode) -> Recap:
    return revise(recap, episode=replace(analysed, edits=recap.episodes[0].edits))
