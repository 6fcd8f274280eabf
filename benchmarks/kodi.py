"""Have real Kodi scan a library with our recaps in it, and read back the .nfo files it exports.

    python -m benchmarks.kodi

It needs Linux, the extra `test`, and the Debian packages kodi, xvfb, xauth and libgl1-mesa-dri.
Kodi gets a new home folder, with updates and network discovery off, and reads local information
only. The exit status is 1 if any check fails.
"""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import storycut
from storycut.engine.library import Watched, list_shows, watched_in_show
from tests.engine.library.nfos import record, write_nfo
from tests.engine.series.shows import talking_video

T = TypeVar("T")
FILES = ((0, 1), (0, 1103), (1, 1), (1, 2), (1, 3), (1, 4, 5), (2, 1), (2, 2))  # season, episodes
PATIENCE = 60  # seconds
SETTINGS = """<settings version="2">
<setting id="general.addonupdates">2</setting>
<setting id="services.zeroconf">false</setting>
<setting id="services.wsdiscovery">false</setting>
<setting id="services.esenabled">true</setting>
<setting id="lookandfeel.enablerssfeeds">false</setting>
</settings>"""


class Kodi:
    """A connection to Kodi's JSON-RPC server."""

    def __init__(self, port: int) -> None:
        self._socket, self._text = socket.create_connection(("127.0.0.1", port), PATIENCE), ""
        self._unread: list[dict[str, Any]] = []

    def call(self, method: str, **params: Any) -> Any:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self._socket.sendall(json.dumps(request).encode())
        reply = self.wait_for("id", 1)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def wait_for(self, key: str, value: object) -> Any:
        """Take the first such message. A notice can arrive before the reply to what caused it."""
        while not (found := [each for each in self._unread if each.get(key) == value]):
            self._unread.append(self._receive())
        self._unread.remove(found[0])
        return found[0]

    def _receive(self) -> Any:
        while True:
            with suppress(ValueError):
                message, end = json.JSONDecoder().raw_decode(self._text)
                self._text = self._text[end:].lstrip()
                return message
            if not (more := self._socket.recv(1 << 20)):
                raise ConnectionError("Kodi has stopped")
            self._text += more.decode()

    def episodes(self, **where: int) -> list[dict[str, Any]]:
        fields = ["title", "season", "episode", "file"]
        found = self.call(
            "VideoLibrary.GetEpisodes", properties=fields, sort={"method": "episode"}, **where
        )
        return list(found["episodes"])


def make_library(library: Path) -> None:
    """Make a show with real specials and a double episode, and run the batch as a user would.

    A copy of the show keeps Plex's extras, to prove that a duplicate would be noticed.
    """
    show = library / "Weir"
    for at, (season, *numbers) in enumerate(FILES):
        code = f"S{season:02}" + "".join(f"E{number:02}" for number in numbers)
        video = talking_video(show / f"Season {season:02}" / f"Weir {code}.mp4", at)
        records = (record(title=f"S{season:02}E{n:02}", season=season, episode=n) for n in numbers)
        video.with_suffix(".nfo").write_text("".join(records))
    write_nfo(show / "tvshow", "tvshow", title="Weir")
    storycut.batch(show, show, previously=True, server="plex", duration=8)
    control = shutil.copytree(show, library / "Control")
    write_nfo(control / "tvshow", "tvshow", title="Control")
    for extra in control.rglob("*-featurette.mp4"):
        # With local information only, Kodi passes over a file that has no .nfo. A scraper does not.
        episode = extra.with_name(extra.name.partition("-Previously")[0])
        shutil.copy(episode.with_suffix(".nfo"), extra.with_suffix(".nfo"))
    storycut.batch(show, show, previously=True, server="kodi", duration=8)


@contextmanager
def running_kodi(home: Path) -> Iterator[Kodi]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (data := home / ".kodi/userdata").mkdir(parents=True)
    (data / "guisettings.xml").write_text(SETTINGS)
    (data / "advancedsettings.xml").write_text(
        f"<advancedsettings><jsonrpc><tcpport>{port}</tcpport></jsonrpc></advancedsettings>"
    )
    command = ["xvfb-run", "-a", "-s", "-screen 0 320x240x24", "kodi", "--windowing=x11"]
    environment = os.environ | {"HOME": str(home), "KODI_AE_SINK": "ALSA"}
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=home, env=environment, stdout=quiet, stderr=quiet, start_new_session=True
    )
    try:
        kodi = eventually(lambda: Kodi(port))
        yield kodi
        kodi.call("Application.Quit")
        process.wait(PATIENCE)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)


def eventually(attempt: Callable[[], T]) -> T:
    for _ in range(PATIENCE):
        with suppress(ConnectionRefusedError):
            return attempt()
        time.sleep(1)
    return attempt()


def scan(kodi: Kodi, home: Path, library: Path) -> None:
    """Scan the folder as TV shows. Only the database can be told what a folder holds."""
    (file,) = home.glob(".kodi/userdata/Database/MyVideos*.db")
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(
            "insert into path (strPath, strContent, strScraper, scanRecursive, useFolderNames,"
            " noUpdate, exclude) values (?, 'tvshows', 'metadata.local', 0, 0, 0, 0)",
            [f"{library}/"],
        )
    kodi.call("VideoLibrary.Scan", directory=f"{library}/")
    kodi.wait_for("method", "VideoLibrary.OnScanFinished")


def expected_titles(season: int) -> Iterator[str]:
    for own, first, *more in FILES:
        if own == season:
            if (season, first) != (1, 1):
                yield f"Previously on Weir (before S{season:02}E{first:02})"
            yield from (f"S{season:02}E{number:02}" for number in (first, *more))


def check_listing(kodi: Kodi, shows: dict[str, int], folder: Path) -> dict[str, bool]:
    def duplicates(episodes: list[dict[str, Any]]) -> int:
        return len(episodes) - len({(each["season"], each["episode"]) for each in episodes})

    listed, control = (kodi.episodes(tvshowid=shows[name]) for name in ("Weir", "Control"))
    for each in listed:
        name = Path(each["file"]).name
        print(f"{each['season']}x{each['episode']:<5} {each['title']:<35} {name}")
    files = {Path(each["file"]) for each in listed}
    checks = {
        "every video is listed": files == set(folder.rglob("*.mp4")),
        "no episode is listed twice": not duplicates(listed),
        f"Plex's extras give duplicates ({duplicates(control)})": duplicates(control) > 0,
    }
    for season in (1, 2):
        page = kodi.episodes(tvshowid=shows["Weir"], season=season)
        titles = [each["title"] for each in page if not each["title"].startswith("S00")]
        is_in_order = titles == list(expected_titles(season))
        checks[f"season {season} has each recap just before its episode"] = is_in_order
    return checks


def watch_and_export(kodi: Kodi, show: int) -> None:
    """Mark two episodes as watched and a third as begun, and have Kodi write its .nfo files."""
    ids = {each["title"]: each["episodeid"] for each in kodi.episodes(tvshowid=show)}
    seen, begun = {"playcount": 1}, {"resume": {"position": 20, "total": 45}}
    for title, state in (("S01E01", seen), ("S01E02", seen), ("S01E03", begun)):
        kodi.call("VideoLibrary.SetEpisodeDetails", episodeid=ids[title], **state)
    options = {"overwrite": True, "images": False, "actorthumbs": False}
    kodi.call("VideoLibrary.Export", options=options)
    kodi.wait_for("method", "VideoLibrary.OnExport")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, library = Path(folder, "home"), Path(folder, "TV")
        show = library / "Weir"
        make_library(library)
        with running_kodi(home) as kodi:
            version = kodi.call("Application.GetProperties", properties=["version"])["version"]
            print(f"Kodi {version['major']}.{version['minor']}")
            scan(kodi, home, library)
            found = kodi.call("VideoLibrary.GetTVShows")["tvshows"]
            shows = {each["label"]: each["tvshowid"] for each in found}
            checks = check_listing(kodi, shows, show)
            watch_and_export(kodi, shows["Weir"])
        watched = watched_in_show(list_shows(show).show())
        checks["its .nfo files say where playing stopped"] = watched == Watched("S01E03", 20)
        again = storycut.batch(show, show, previously=True, server="kodi", duration=8)
        states = {status.state for status in again}
        checks["a batch after that makes nothing anew"] = states == {"skipped", "unchanged"}
    for check, passed in checks.items():
        print("pass" if passed else "FAIL", check)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
