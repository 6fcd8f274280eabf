"""An editor's playback controls for one episode's video."""

import math
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from ...base.spans import Span
from ..tasks import Playable
from .playback import TOLERANCE, Frame, Playback

_REWIND_STEP_MS = 80
_TOP_SPEED = 8


class Transport(QObject):
    """What plays: an episode, or the recap. `speed` is 0 when paused and negative in reverse."""

    moved = Signal(float)
    state_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position = 0.0
        self.speed = 0

    def play(self, speed: int = 1) -> None:
        raise NotImplementedError

    def seek(self, seconds: float) -> None:
        raise NotImplementedError

    def step(self, direction: int) -> None:
        raise NotImplementedError

    def toggle(self) -> None:
        self.play(0 if self.speed else 1)

    def shuttle(self, direction: int) -> None:
        """Play in a direction, as J and L do. Each press the same way doubles the speed."""
        faster = min(abs(self.speed) * 2, _TOP_SPEED) if self.speed * direction > 0 else 1
        self.play(direction * faster)

    def skip(self, seconds: float) -> None:
        self.seek(self.position + seconds)


class Player(Transport):
    """Plays one episode at a time. With no video, only the playhead moves.

    A spare decoder can be cued at the next clip, so that a preview does not pause at the join.
    """

    frame_changed = Signal()
    episode_changed = Signal()
    sought = Signal()  # the playhead was put somewhere, other than by `cut_to`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.episode = ""
        self.videos: Mapping[str, Playable] = {}
        self.duration = 0.0  # of the timeline, which subtitles alone can give
        self.frame_seconds = 1 / 25
        self.frame: Frame | None = None
        self.video: Path | None = None
        self.problem = ""
        self.muted = False
        self.window: Span | None = None  # while playing, frames outside it are not shown
        self.playback, self._spare = Playback(self), Playback(self)
        self._limit = math.inf
        self._loaded: Playable | None = None
        self._cued: tuple[Playable, float] | None = None
        self._cued_frame: Frame | None = None
        self._clock = QElapsedTimer()
        self._rewinder = QTimer(self, interval=_REWIND_STEP_MS)  # Qt cannot play backwards
        self._rewinder.timeout.connect(self._rewind)
        for playback in (self.playback, self._spare):
            playback.arrived.connect(partial(self._take, playback))
            playback.ended.connect(self._reach_end)
            playback.failed.connect(partial(self._fail, playback))

    @property
    def frame_span(self) -> tuple[float, float]:
        """When the frame under the playhead starts and ends."""
        time, frame = self.position + TOLERANCE, self.frame
        if frame and frame.start <= time < frame.end:
            return frame.start, frame.end
        start = math.floor(time / self.frame_seconds) * self.frame_seconds
        return start, start + self.frame_seconds

    def set_videos(self, videos: Mapping[str, Playable]) -> None:
        self.videos = videos
        if self._cued and self._cued[0] not in videos.values():
            self._cued = self._cued_frame = None
            self._spare.load(None, self.frame_seconds, 0.0)
        if videos.get(self.episode) != self._loaded:
            self._load(self.episode, self.position)
            self._stop()

    def set_limit(self, seconds: float) -> None:
        """Neither show nor play the video from this time on."""
        self._limit = seconds
        if self.frame and self._is_hidden(self.frame.start):
            self.frame = None
            self.frame_changed.emit()
        if self._is_hidden(self.position):
            self.play(0)
            self.seek(seconds)

    def open(self, episode: str) -> None:
        if episode != self.episode:
            self._load(episode, 0.0)
            self._stop()
            self.moved.emit(0.0)

    def play(self, speed: int = 1) -> None:
        at_end = self.position > self._end() - 1.5 * self.frame_seconds
        if speed > 0 and self.video and at_end and self.window is None:
            self.seek(0.0)
        self.speed = speed if self.video and self._limit > 0 else 0
        self.playback.set_speed(max(0, self.speed), self.position)
        self._rewinder.stop()
        if self.speed < 0:
            self._clock.start()
            self._rewinder.start()
        self.state_changed.emit()

    def set_muted(self, muted: bool) -> None:
        self.muted = muted
        for playback in (self.playback, self._spare):
            playback.set_muted(muted)
        self.state_changed.emit()

    def set_volume(self, volume: float) -> None:
        for playback in (self.playback, self._spare):
            playback.set_volume(volume)

    def step(self, direction: int) -> None:
        start, end = self.frame_span
        self.play(0)
        inside = self.frame_seconds / 4  # clear of edges that a container has rounded
        self.seek(end + inside if direction > 0 else start - 3 * inside)

    def seek(self, seconds: float) -> None:
        self._go_to(seconds)
        self.sought.emit()

    def show_edge(self, seconds: float, after: bool = True) -> None:
        """Show the first frame after a cut at `seconds`, or the last frame before it."""
        self.seek(_edge(seconds, self.frame_seconds * after))

    def cue(self, episode: str, seconds: float) -> None:
        """Have the first frame after `seconds` ready for `cut_to`."""
        video = self.videos[episode]
        if (video, target := _edge(seconds, video.frame_seconds)) == self._cued:
            return
        if self._cued and self._cued[0] == video:
            self._spare.seek(target)
        else:
            self._spare.load(video.path, video.frame_seconds, target)
        self._cued, self._cued_frame = (video, target), None

    def cut_to(self, episode: str, seconds: float) -> None:
        """Go on from the first frame after `seconds`. The old frame stays until that has come."""
        video = self.videos.get(episode)
        target = _edge(seconds, video.frame_seconds if video else self.frame_seconds)
        if self._loaded and (video, target) == self._cued and (frame := self._cued_frame):
            self.playback.set_speed(0, self.position)
            self.playback, self._spare = self._spare, self.playback
            self._cued, self._cued_frame = (self._loaded, math.inf), None
            self.playback.set_speed(max(0, self.speed), target)
            self._enter(episode, target)
            self._show(frame)
            self.moved.emit(self.position)
        elif episode == self.episode:
            self._go_to(target)
        else:
            self._load(episode, target)
            self.playback.set_speed(max(0, self.speed), target)
            self.moved.emit(target)

    def _load(self, episode: str, position: float) -> None:
        video = self.videos.get(episode)
        frame_seconds = video.frame_seconds if video else self.frame_seconds
        self.playback.load(video.path if video else None, frame_seconds, position)
        self._enter(episode, position)

    def _enter(self, episode: str, position: float) -> None:
        video, switched = self.videos.get(episode), episode != self.episode
        self.episode, self.position, self.problem, self._loaded = episode, position, "", video
        self.video = video.path if video else None
        self.frame_seconds = video.frame_seconds if video else self.frame_seconds
        if switched:
            self.episode_changed.emit()

    def _stop(self) -> None:
        self.frame = None
        self.play(0)
        self.frame_changed.emit()
        self.sought.emit()

    def _end(self) -> float:
        return min(self.duration or self.playback.duration, self._limit)

    def _is_hidden(self, seconds: float) -> bool:
        return seconds + TOLERANCE >= self._limit

    def _go_to(self, seconds: float) -> None:
        self.position = max(0.0, min(seconds, self._end() - self.frame_seconds / 2))
        if self.video:
            self.playback.seek(self.position)
        self.moved.emit(self.position)

    def _take(self, source: Playback, frame: Frame) -> None:
        if source is self.playback:
            self._show(frame)
        elif not source.seeking:
            self._cued_frame = frame

    def _show(self, frame: Frame) -> None:
        running = self.speed > 0 and not self.playback.seeking
        first, last = self.window if self.window and self.speed > 0 else (-math.inf, math.inf)
        if first <= frame.start + TOLERANCE < last and not self._is_hidden(frame.start):
            self.frame = frame
            self.frame_changed.emit()
            if running:
                self.position = frame.start
                self.moved.emit(frame.start)
        if running and self._is_hidden(frame.end):
            self._reach_end()

    def _reach_end(self) -> None:
        if self.speed > 0:
            if self.window is None:
                self.position = max(self.position, self._end() - self.frame_seconds)
            self.play(0)

    def _rewind(self) -> None:
        seconds = self.position + self.speed * self._clock.restart() / 1000
        if seconds < 0:
            self.play(0)
        self.seek(seconds)

    def _fail(self, source: Playback, message: str) -> None:
        if source is self.playback:
            self.problem, self.video = f"This video cannot be played here ({message}).", None
            self._stop()


def _edge(cut: float, frame_seconds: float) -> float:
    """A time inside the first frame after a cut or, with no `frame_seconds`, the last before it."""
    return cut + frame_seconds - 6 * TOLERANCE
