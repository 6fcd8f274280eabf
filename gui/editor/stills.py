"""Pictures from Storycut's own decoder, fetched when they are first wanted."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from .. import tasks
from ..jobs import Lane

_HEIGHT = 112  # twice a row's height, for dense screens
_SLACK_SECONDS = 2.0  # a keyframe this near will do, and decodes ten times faster
_SCREEN_HEIGHT = 540
_MOST_AT_ONCE = 12


class Stills(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane(self)
        self._pictures: dict[tuple[Path, float, float], QPixmap | None] = {}
        self._wanted: list[tuple[Path, float, float]] = []  # video, slack, time
        self._large: QPixmap | None = None
        self._large_of: tuple[Path, float] | None = None
        self._timer = QTimer(self, singleShot=True, interval=30)
        self._timer.timeout.connect(self._fetch)

    def forget(self) -> None:
        self.lane.cancel()
        self._pictures, self._wanted = {}, []
        self._large = self._large_of = None
        self.arrived.emit()

    def within(self, video: Path, start: float, end: float) -> QPixmap | None:
        """Return a frame near the middle, once fetched. Nudging the edges keeps the same one."""
        middle = (start + end) / 2
        time = round(middle) if end - start > 2 else max(0.0, min(round(middle, 1), end - 0.1))
        # A keyframe that suits a long stretch may lie outside a short one with the same middle.
        key = video, _SLACK_SECONDS * (end - start > 3 * _SLACK_SECONDS), time
        if key not in self._pictures:
            self._pictures[key] = None
            self._wanted.append(key)
            self._timer.start()
        return self._pictures[key]

    def for_screen(self, video: Path | None, time: float) -> QPixmap | None:
        """Start fetching the exact frame at `time`, and return the last one that arrived."""
        if video and (video, time) != self._large_of and self.lane.current is None:
            self._large_of = video, time
            work = (tasks.stills, video, [time], _SCREEN_HEIGHT, 0.0)
            self.lane.start(*work, done=self._fetch, failed=self._fetch, on_still=self._take_large)
        return self._large

    def _take_large(self, time: float, jpeg: bytes) -> None:
        self._large = QPixmap()
        self._large.loadFromData(jpeg)

    def _fetch(self, *outcome: object) -> None:
        """Fetch the next batch of stills, starting with those that were wanted most recently."""
        if self._wanted and self.lane.current is None:
            video, slack, _ = self._wanted[-1]
            alike = [one for one in self._wanted if one[:2] == (video, slack)][-_MOST_AT_ONCE:]
            self._wanted = [one for one in self._wanted if one not in alike]
            work = (tasks.stills, video, sorted(time for *_, time in alike), _HEIGHT, slack)
            take = partial(self._take, video, slack)
            self.lane.start(*work, done=self._fetch, failed=self._fetch, on_still=take)
        self.arrived.emit()

    def _take(self, video: Path, slack: float, time: float, jpeg: bytes) -> None:
        picture = QPixmap()
        if picture.loadFromData(jpeg):
            self._pictures[video, slack, time] = picture
            self.arrived.emit()
