"""A "previously on" as a special, which Kodi, Jellyfin and Emby list just before its episode."""

from dataclasses import dataclass
from itertools import count
from xml.etree import ElementTree

from ..library import ListedEpisode, Show
from ..library.identity import identify
from ..library.nfo import episode_nfo
from ..library.shows import Reason
from ..sources import Sources

NAME_ENDING = " - Previously on"  # with no code, which Kodi would read as a second episode
_FIRST_NUMBER = 1000  # far above the specials that any show has, or will get
_SEASONS = 80  # a season may be a year, and the number must keep to four digits


@dataclass(frozen=True, slots=True)
class Special:
    """Episode `number` of season 0, shown before `episode` of `season`."""

    show: Show
    number: int
    season: int
    episode: int

    @property
    def stem(self) -> str:
        return f"{self.show.filed_as or self.show.name} S00E{self.number}{NAME_ENDING}"

    def nfo(self) -> str:
        """Write its .nfo. That has every server's tags, since several may share one library."""
        code, name = ListedEpisode(self.season, (self.episode,)).name, self.show.name
        name = "".join(filter(str.isprintable, name))  # XML cannot hold the others
        fields = {
            "title": f"Previously on {name} (before {code})",
            "season": 0,
            "episode": self.number,
            "plot": f"A recap to watch before {code}, made by Storycut.",
            "displayseason": self.season,  # Kodi's
            "displayepisode": self.episode,
            "airsbefore_season": self.season,  # Jellyfin's and Emby's
            "airsbefore_episode": self.episode,
            "lockdata": "true",  # so that they look nothing up for it
        }
        root = ElementTree.Element("episodedetails")
        for tag, value in fields.items():
            ElementTree.SubElement(root, tag).text = str(value)
        ElementTree.indent(root)
        return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode() + "\n"


def specials_of(show: Show) -> dict[str, Special]:
    """Number a special for each episode, by the episode's name: 1205 comes before S02E05.

    That keeps a number from run to run. If a real special has it, the next free one from 1000 is
    used. An episode that has only a date gets none.
    """
    places = {each.name: place for each in show.episodes if (place := _place(each))}
    taken, numbers = _real_specials(show), dict[str, int]()
    for name, (season, episode) in places.items():
        if (number := _FIRST_NUMBER + 100 * (season % _SEASONS) + episode) not in taken:
            taken.add(numbers.setdefault(name, number))
    spare = (number for number in count(_FIRST_NUMBER) if number not in taken)
    return {
        name: Special(show, numbers.get(name) or next(spare), *place)
        for name, place in places.items()
    }


def _place(episode: ListedEpisode) -> tuple[int, int] | None:
    """The episode's season and number as a server has them: from its .nfo, else its name."""
    nfo = episode_nfo(episode.sources)
    if nfo and nfo.season and nfo.numbers:
        return nfo.season, nfo.numbers[0]
    return episode.first[1:3] if episode.first[1] else None


def _real_specials(show: Show) -> set[int]:
    numbers: set[int] = set()
    for file in (file.path for file in show.left_out if file.reason is not Reason.RECAP):
        named, nfo = identify(file, file.parent).own, episode_nfo(Sources(video=file))
        numbers.update(named.episodes if named.season == 0 else ())
        numbers.update(nfo.numbers if nfo and nfo.season == 0 else ())
    return numbers
