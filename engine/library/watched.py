"""How far the user has watched, by the play counts and resume points in a library's .nfo files."""

from dataclasses import dataclass
from pathlib import Path

from .films import film_files
from .nfo import episode_nfo, film_nfo
from .shows import Show


@dataclass(frozen=True, slots=True)
class Watched:
    """The point that a viewer has reached. Its fields are a recap's `through` and `until`."""

    episode: str = ""  # the last one begun, such as "S02E04"; empty for a film
    until: float | None = None  # the second at which they stopped in it; None if they saw it all


def watched_in_show(show: Show) -> Watched | None:
    """Find how far the user is in a show. None if the library has no episode as begun.

    The point is the end of the first run of watched episodes, so that a look at a later one gives
    nothing away. Episodes before that run are taken to have been seen elsewhere.
    """
    reached = None
    for episode in show.episodes:
        nfo = episode_nfo(episode.sources)
        if nfo and nfo.seen:
            reached = Watched(episode.name)
        elif nfo and nfo.resume and not (reached and reached.until):
            reached = Watched(episode.name, nfo.resume)
        elif nfo and reached:
            break
    return reached


def watched_in_film(video: Path) -> Watched | None:
    """Find how far the user is in a film, or in one episode. None if it has not been begun.

    `video` is any of its files, or a disc's folder. A time counts from the start of the first file.
    """
    nfo = film_nfo(film_files(video))
    if not (nfo and (nfo.seen or nfo.resume)):
        return None
    return Watched(until=None if nfo.seen else nfo.resume)
