"""What names and .nfo files say: which files belong together, and the order of a show."""

from .episodes import list_shows, show_of_files
from .films import film_files
from .item import Item
from .outputs import is_recap
from .pairing import find_partners, plan_folder
from .shows import LeftOut, ListedEpisode, Reach, Show, ShowList
from .watched import Watched, watched_in_film, watched_in_show

__all__ = [
    "Item",
    "LeftOut",
    "ListedEpisode",
    "Reach",
    "Show",
    "ShowList",
    "Watched",
    "film_files",
    "find_partners",
    "is_recap",
    "list_shows",
    "plan_folder",
    "show_of_files",
    "watched_in_film",
    "watched_in_show",
]
