"""Keeps the recap's reel up to date: a draft at once, and the exact one a moment after an edit."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from ...base.folders import cache_folder
from ..reel import Reel, cards_of, draft_reel, render_reel
from ..session import Session
from ..tasks import Playable
from ..wording import sentence

_PAUSE_MS = 350  # longer than the wait before edges are settled, which would undo the work
_MOST_DECODED = 6


class Folders:
    """Temporary folders in the cache, one for each mix."""

    def __init__(self) -> None:
        self._made: dict[Path, TemporaryDirectory[str]] = {}

    def make(self) -> Path:
        cache_folder().mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(dir=cache_folder(), ignore_cleanup_errors=True)
        self._made[Path(folder.name)] = folder
        return Path(folder.name)

    def keep(self, wanted: Path | None) -> None:
        """Delete all the others."""
        for path in set(self._made) - {wanted}:
            self._made.pop(path).cleanup()


class Renderer(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.reel = Reel()
        self.last_rendered = Reel()  # its waveform stands in while the next is made
        self.is_working = False
        self.problem = ""
        self._session = session
        self._draft = Reel()
        self._content: object = None
        self._pictures: dict[Hashable, bytes] = {}
        self._decoded: dict[Hashable, QPixmap] = {}
        self._folders = Folders()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._render)
        session.stopped.connect(self._notice_stop)
        session.add_ons.added.connect(self._try_again)

    def picture(self, key: Hashable) -> QPixmap | None:
        if key in self._pictures and key not in self._decoded:
            self._decoded = dict(list(self._decoded.items())[-_MOST_DECODED:])
            self._decoded[key] = QPixmap()
            self._decoded[key].loadFromData(self._pictures[key])
        return self._decoded.get(key)

    def forget(self) -> None:
        """Drop all that was read from the video."""
        self.reel = self._draft = self.last_rendered = Reel()
        self._content, self._pictures, self._decoded, self.problem = None, {}, {}, ""
        self._stop()
        self.changed.emit()
        self._folders.keep(None)

    def follow(self, videos: Mapping[str, Playable]) -> None:
        """Take the session's recap, if its video would be another."""
        recap = self._session.recap
        content = recap and (
            [replace(clip, locked=False, reason="") for clip in recap.clips],
            [(episode.edits, episode.digests) for episode in recap.episodes],
            (recap.options, recap.request.duration, videos),
        )
        if content is not None and content == self._content:
            return
        self._content, self.problem = content, ""
        clips = recap.clips if recap else ()
        frame_seconds = next((video.frame_seconds for video in videos.values()), 1 / 25)
        draft = draft_reel(clips, frame_seconds, cards_of(recap) if recap else ())
        # If no time has moved, the old sound and cards are a better stand-in than none.
        if self.reel.is_draft or _times(draft) != _times(self._draft):
            self.reel = draft
        self._draft = draft
        self._stop()
        self.is_working = bool(clips) and all(clip.episode in videos for clip in clips)
        if self.is_working:
            self._pause.start()
        self.changed.emit()

    def _stop(self) -> None:
        self.is_working = False
        self._session.forget("render")
        self._pause.stop()

    def _notice_stop(self) -> None:
        """If it was this job that the user stopped, make do with the draft until the next edit."""
        if self.is_working and not (self._pause.isActive() or self._session.is_running("render")):
            self.reel, self.is_working = self._draft, False
            self.changed.emit()

    def _render(self) -> None:
        session = self._session
        if session.is_running("settle"):
            self._pause.start()
            return
        folder = self._folders.make()
        work = (render_reel, session.recap, folder, set(self._pictures))
        take = partial(self._take, folder)
        session.start("render", session.models, *work, by_itself=True, done=take, failed=self._fail)

    def _try_again(self) -> None:
        """Render a recap that failed, since it may have lacked the voice that has now come."""
        if self.problem:
            self.is_working, self.problem = True, ""
            self._pause.start()
            self.changed.emit()

    def _take(self, folder: Path, result: tuple[Reel, dict[Hashable, bytes | None]]) -> None:
        self.reel, pictures = result
        self.last_rendered, self.is_working = self.reel, False
        self._pictures = {key: png or self._pictures[key] for key, png in pictures.items()}
        self.changed.emit()
        self._folders.keep(folder)  # only now has the player let go of the old sound

    def _fail(self, error: Exception) -> None:
        self.reel, self.is_working, self.problem = self._draft, False, sentence(error)
        self._session.said.emit(self.problem)
        self.changed.emit()


def _times(reel: Reel) -> list[tuple[str, float, float]]:
    return [(part.episode, part.start, part.seconds) for part in reel.parts]
