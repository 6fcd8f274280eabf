"""The steps that process one item of a batch. Each runs in a worker process."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...base.files import unchanged
from ...base.progress import Progress
from ..alignment.transcripts import settle_subtitles
from ..episode import Episode
from ..library import Item
from ..models.catalogue import own_weights
from ..narration.synopses import film_plot, with_plot
from ..options import options_of
from ..recap import Recap
from ..series import read_episode
from ..sources import Sources
from .seasons import Position
from .settings import Settings

if TYPE_CHECKING:
    from ..editnet import Summary


class Api(NamedTuple):
    """The public API's calls. The engine cannot import them, so `api.batch` hands them over."""

    analyze: Callable[..., Episode]
    select: Callable[..., Recap]
    summarize_series: Callable[..., Recap]
    summarize_document: Callable[..., "Summary"]
    export: Callable[..., Sequence[str]]


def choose_clips(
    item: Item,
    neighbours: tuple[Sequence[Episode], Sequence[Episode]],
    settings: Settings,
    api: Api,
    progress: Progress,
) -> Recap:
    """Choose the item's recap, using its neighbouring episodes to spot what is not its story."""
    first, *later = item.parts
    if first.subtitles == item.paired_subtitles:
        first = settle_subtitles(first, progress)
    parts = [first, *(settle_subtitles(part, progress) for part in later)]
    how = {"weights": settings.weights, "device": settings.device, "progress": progress}
    options = options_of(settings.request, settings.options)
    with unchanged(path for part in parts for path in part.paths):
        episodes = [api.analyze(**asdict(part), model=settings.model, **how) for part in parts]
        if plot := film_plot(parts, settings.request):
            with own_weights(settings.weights):
                episodes = [with_plot(episodes[0], plot, settings.device, progress)]
        return api.select(episodes, one_film=True, neighbours=neighbours, **how, **options)


def read_neighbour(sources: Sources, settings: Settings, progress: Progress) -> Episode:
    """Analyze a neighbouring episode. The work is cached, so its own item repeats little."""
    with own_weights(settings.weights):
        return read_episode(sources, settings.model, settings.device, progress)


def choose_previously(
    position: Position, settings: Settings, api: Api, progress: Progress
) -> Recap:
    return api.summarize_series(
        position.show,
        before=position.episode.name,
        model=settings.model,
        weights=settings.weights,
        device=settings.device,
        progress=progress,
        **options_of(settings.request, settings.options),
    )


def write_summary(document: Path, device: str, api: Api, path: Path, progress: Progress) -> None:
    from ..editnet import save_summary

    save_summary(api.summarize_document(document, device=device, progress=progress), path)
