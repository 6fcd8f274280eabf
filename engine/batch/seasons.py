"""Where a batch's items stand in their shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...base.errors import FileError
from ...base.progress import Progress
from ..footage.repeats import LOOK_BACK
from ..library import Item, ListedEpisode, Show, list_shows
from .specials import Special, specials_of

_AHEAD = 2  # episodes; a preview quotes the next, and titles are what three have in common


@dataclass(frozen=True, slots=True)
class Position:
    show: Show
    index: int
    special: Special | None = None  # its "previously on", for a server that needs one

    @property
    def episode(self) -> ListedEpisode:
        return self.show.episodes[self.index]

    @property
    def neighbours(self) -> tuple[Sequence[ListedEpisode], Sequence[ListedEpisode]]:
        """The earlier episodes that this one's recap may quote, and those just after it."""
        episodes, at = self.show.episodes, self.index
        after = at + sum(each.first[:3] == self.episode.first[:3] for each in episodes[at:])
        return episodes[max(0, at - LOOK_BACK) : at], episodes[after : after + _AHEAD]


def positions(
    items: Sequence[Item], progress: Progress, with_specials: bool = False
) -> dict[str, Position]:
    """Map item names to places in their shows, which also list episodes that are not items."""
    videos = {item.sources.video: item for item in items if item.sources.video}
    found: dict[str, Position] = {}
    for root in dict.fromkeys(item.folder for item in videos.values() if item.folder):
        try:
            shows = list_shows(root, progress).shows
        except FileError:  # its items will fail by name
            continue
        for show in shows:
            own = [videos.get(e.sources.video) if e.sources.video else None for e in show.episodes]
            episodes = map(_as_paired, show.episodes, own)
            show = replace(show, episodes=tuple(episodes))
            specials = specials_of(show) if with_specials else {}
            for at, item in enumerate(own):
                if item:
                    found[item.name] = Position(show, at, specials.get(show.episodes[at].name))
    return found


def _as_paired(episode: ListedEpisode, item: Item | None) -> ListedEpisode:
    """Apply the user's corrections to the item's files to the listed episode."""
    if item is None or item.problem:
        return episode
    chosen = item.sources.subtitles != item.paired_subtitles
    subtitles = item.sources.subtitles if chosen else episode.sources.subtitles
    return replace(episode, sources=replace(item.sources, subtitles=subtitles), problem=None)
