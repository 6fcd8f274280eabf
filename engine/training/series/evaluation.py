"""`storycut evaluate series`: the share of the editors' lines that a "previously on" plays."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....base.errors import FileError
from ....base.progress import SILENT, Progress
from ....base.spans import length, subtract
from ....media.cue import Cue
from ...episode import Coming, Episode
from ...library import list_shows
from ...models.series.scoring import season_of
from ...models.series.text import ShowTexts
from ...pipeline import score
from ...recap import Clip, Recap, Request, spans_of
from ...selection.choosing import choose
from ...selection.policy import PREVIOUSLY_SECONDS
from ...timing import story_cues
from ..corpora.series import OpeningRecap, coming_cues, load_cases, read_show, show_folders
from ..rows import Row, chosen


@dataclass(frozen=True)
class _Task:
    """One recap to make, with all that a system under test may know."""

    watched: Sequence[Episode]
    before: str
    coming: Sequence[Cue]
    texts: ShowTexts
    chance: random.Random

    @property
    def last_cues(self) -> list[Cue]:
        alignment = self.watched[-1].analysis.alignment
        return story_cues(alignment) if alignment else []


@dataclass
class _Tally:
    played: list[tuple[int, int]] = field(default_factory=list)  # (played, quotes) for each recap
    clips: int = 0

    def row(self) -> Row:
        hits, quotes = map(sum, zip(*self.played, strict=True))
        # The standard error of a ratio, over recaps: the lines of one recap are not independent.
        error = sum((a - b * hits / quotes) ** 2 for a, b in self.played) ** 0.5 / quotes
        return {
            "lines %": 100 * hits / quotes,
            "lines_se": 100 * error,
            "by recap %": 100 * sum(a / b for a, b in self.played) / len(self.played),
            "clips": self.clips / len(self.played),
            "recaps": len(self.played),
        }


def evaluate(
    folder: Path,
    only: Sequence[str] = (),
    seed: int = 0,
    device: str = "auto",
    progress: Progress = SILENT,
) -> dict[str, Row]:
    tallies = {name: _Tally() for name in chosen(SYSTEMS, only)}
    chance = random.Random(seed)
    for path in show_folders(folder):
        episodes, texts = list_shows(path).show().episodes, ShowTexts()
        names = [episode.name for episode in episodes]
        cases = [c for c in load_cases(path) if c.is_scored and c.episode in names[1:]]
        needed = max((names.index(case.episode) + 1 for case in cases), default=0)
        read = read_show(episodes[:needed], device, progress)
        for done, case in enumerate(cases):
            progress(f"Recapping {path.name}", done / len(cases))
            count = names.index(case.episode)
            alignment = read[count].analysis.alignment
            coming = coming_cues(case, alignment) if alignment else []
            task = _Task(read[:count], case.episode, coming, texts, chance)
            for name, tally in tallies.items():
                clips = SYSTEMS[name](task)
                tally.played.append((quotes_played(case, clips), len(case.quotes)))
                tally.clips += len(clips)
    if not all(tally.played for tally in tallies.values()):
        raise FileError(folder, "has no recap with enough quotes to score")
    return {name: tally.row() for name, tally in tallies.items()}


def quotes_played(case: OpeningRecap, clips: Sequence[Clip]) -> int:
    """Count the editors' quotes of which at least half plays."""
    return sum(
        2 * length(subtract((start, end), spans_of(clips, episode))) <= end - start
        for episode, start, end in case.quotes
    )


def _series(task: _Task, coming: Sequence[Cue]) -> Sequence[Clip]:
    """The steps of `storycut series --before`, from where the episodes have been read."""
    new_season = season_of(task.before) != season_of(task.watched[-1].name)
    episodes = score(task.watched, Coming(coming, new_season), task.texts)
    request = Request(duration=PREVIOUSLY_SECONDS, before=task.before)
    return choose(Recap(tuple(episodes), request, show="the show")).clips


def _last_episode(task: _Task) -> Sequence[Clip]:
    return choose(Recap((task.watched[-1],), Request(duration=PREVIOUSLY_SECONDS))).clips


def _as_many_as_fit(task: _Task, cues: Iterable[Cue]) -> Sequence[Clip]:
    clips, spare = [], PREVIOUSLY_SECONDS
    for cue in cues:
        if (spare := spare - (cue.end - cue.start)) < 0:
            break
        clips.append(Clip(0, cue.start, cue.end, episode=task.watched[-1].name))
    return clips


def _random_lines(task: _Task) -> Sequence[Clip]:
    cues = task.last_cues
    return _as_many_as_fit(task, task.chance.sample(cues, len(cues)))


SYSTEMS: dict[str, Callable[[_Task], Sequence[Clip]]] = {
    "random": _random_lines,
    "ending": lambda task: _as_many_as_fit(task, reversed(task.last_cues)),
    "summarize": _last_episode,
    "series-blind": lambda task: _series(task, ()),
    "series": lambda task: _series(task, task.coming),
}
