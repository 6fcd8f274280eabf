"""`storycut evaluate so-far`: the share of what a returning viewer must know that a recap tells."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from ....base.progress import SILENT, Progress
from ...episode import Episode
from ...pipeline import select, start_recap
from ...recap import Clip, ExportOptions, Request, spans_of
from ..corpora.series import ShowEvent, read_so_far
from ..lines.events import is_played
from ..metrics import mean_and_error
from ..rows import Row, chosen

SECONDS = 270.0


def evaluate(
    folder: Path, only: Sequence[str] = (), device: str = "auto", progress: Progress = SILENT
) -> dict[str, Row]:
    """Percent of the events told, and of the premise, with standard errors over the shows."""
    systems, shows = chosen(SYSTEMS, only), list(read_so_far(folder, device, progress))
    rows = {}
    for name, system in systems.items():
        recaps = [(system(episodes), events) for _, episodes, events in shows]
        premises = [(clips, [e for e in events if e.premise]) for clips, events in recaps]
        rows[name] = {
            **mean_and_error("told", (percent_told(*each) for each in recaps)),
            **mean_and_error("premise", (percent_told(*each) for each in premises if each[1])),
            "clips": fmean(len(clips) for clips, _ in recaps),
            "shows": len(shows),
        }
    return rows


def percent_told(clips: Sequence[Clip], events: Sequence[ShowEvent]) -> float:
    return 100 * fmean(
        any(is_played((start, end), spans_of(clips, name)) for name, start, end in event.passages)
        for event in events
    )


def _recap(episodes: Sequence[Episode], seconds: float, show: str = "") -> Sequence[Clip]:
    return select(start_recap(episodes, Request(duration=seconds), ExportOptions(), show)).clips


def _joined(episodes: Sequence[Episode]) -> Sequence[Clip]:
    """Each episode's own recap, end to end."""
    return [clip for each in episodes for clip in _recap([each], SECONDS / len(episodes))]


SYSTEMS: dict[str, Callable[[Sequence[Episode]], Sequence[Clip]]] = {
    "joined": _joined,
    "series": lambda episodes: _recap(episodes, SECONDS, "the show"),
}
