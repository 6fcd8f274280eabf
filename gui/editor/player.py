"""An editor's playback controls, and a preview that plays only the recap's clips."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from ...engine.recap import Clip
from ..tasks import Playable
from .playback import TOLERANCE, Frame, Playback

_REWIND_STEP_MS = 80
_TOP_SPEED = 8


class Player(QObject):
    """Plays one episode at a time. With no video, only the playhead moves.

    `speed` is 0 when paused and negative in reverse.
    """

    moved = Signal(float)
    frame_changed = Signal()
    state_changed = Signal()
    episode_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.episode = ""
        self.videos: Mapping[str, Playable] = {}
        self.position = 0.0
        self.duration = 0.0  # of the timeline, which subtitles alone can give
        self.frame_seconds = 1 / 25
        self.speed = 0
        self.frame: Frame | None = None
        self.video: Path | None = None
        self.problem = ""
        self.previewing = self.muted = False
        self.playback = Playback(self)
        self._clips: tuple[Clip, ...] = ()
        self._clip = 0
        self._limit = math.inf
        self._loaded: Playable | None = None
        self._clock = QElapsedTimer()
        self._rewinder = QTimer(self, interval=_REWIND_STEP_MS)  # Qt cannot play backwards
        self._rewinder.timeout.connect(self._rewind)
        self.playback.arrived.connect(self._show)
        self.playback.ended.connect(self._reach_end)
        self.playback.failed.connect(self._fail)

    @property
    def preview_clip(self) -> int | None:
        return self._clip if self.previewing else None

    @property
    def preview_position(self) -> float:
        earlier = sum(clip.seconds for clip in self._clips[: self._clip])
        return earlier + max(0.0, self.position - self._clips[self._clip].start)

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
        if speed > 0 and self.video and self._at_end():
            if self.previewing:
                self._enter(self._playable(0)[0])
            else:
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
        self.playback.set_muted(muted)
        self.state_changed.emit()

    def toggle(self) -> None:
        self.play(0 if self.speed else 1)

    def shuttle(self, direction: int) -> None:
        """Play in a direction, as J and L do. Each press the same way doubles the speed."""
        faster = min(abs(self.speed) * 2, _TOP_SPEED) if self.speed * direction > 0 else 1
        self.play(direction * faster)

    def step(self, direction: int) -> None:
        start, end = self.frame_span
        self.play(0)
        inside = self.frame_seconds / 4  # clear of edges that a container has rounded
        self.seek(end + inside if direction > 0 else start - 3 * inside)

    def skip(self, seconds: float) -> None:
        self.seek(self.position + seconds)

    def seek(self, seconds: float) -> None:
        """Move the playhead. A preview goes on if that is inside one of its clips, or else ends."""
        seconds = max(0.0, min(seconds, self._end() - self.frame_seconds / 2))
        if self.previewing and not self._enter_clip_at(seconds):
            self.previewing = False
            self.state_changed.emit()
        self._go_to(seconds)

    def show_edge(self, seconds: float, after: bool = True) -> None:
        """Show the first frame after a cut at `seconds`, or the last frame before it."""
        self.seek(seconds + self.frame_seconds * after - 6 * TOLERANCE)

    def preview(self, wanted: bool, first: int = 0) -> None:
        playable = self._playable(first) if wanted else []
        self.previewing = bool(playable)
        if playable:
            self._enter(playable[0])
        self.play(int(self.previewing))

    def set_clips(self, clips: Sequence[Clip]) -> None:
        """Take new clips. A preview goes on where it is, or with the clip now in its place."""
        if tuple(clips) == self._clips:
            return
        was, self._clips, self._clip = self._clip, tuple(clips), 0
        if self.previewing and not self._enter_clip_at(self.position):
            self.preview(bool(self.speed), was)

    def _load(self, episode: str, position: float) -> None:
        video, switched = self.videos.get(episode), episode != self.episode
        self.episode, self.position, self.problem, self._loaded = episode, position, "", video
        self.video = video.path if video else None
        self.frame_seconds = video.frame_seconds if video else self.frame_seconds
        self.playback.load(self.video, self.frame_seconds, position)
        if switched:
            self.episode_changed.emit()

    def _stop(self) -> None:
        self.frame, self.previewing = None, False
        self.play(0)
        self.frame_changed.emit()

    def _playable(self, first: int) -> list[int]:
        later = range(first, len(self._clips))
        return [index for index in later if self._clips[index].episode in self.videos]

    def _enter(self, index: int, seconds: float | None = None) -> None:
        """Go to a clip. The last frame stays on screen while another episode's video loads."""
        self._clip, clip = index, self._clips[index]
        seconds = clip.start if seconds is None else seconds
        if clip.episode == self.episode:
            self._go_to(seconds)
        else:
            self._load(clip.episode, seconds)
            self.playback.set_speed(max(0, self.speed), seconds)
            self.moved.emit(seconds)

    def _end(self) -> float:
        return min(self.duration or self.playback.duration, self._limit)

    def _is_hidden(self, seconds: float) -> bool:
        return seconds + TOLERANCE >= self._limit

    def _at_end(self) -> bool:
        if self.previewing and self._playable(self._clip + 1):
            return False
        end = self._clips[self._clip].end if self.previewing else self._end()
        return self.position > end - 1.5 * self.frame_seconds

    def _enter_clip_at(self, seconds: float) -> bool:
        for index, clip in enumerate(self._clips):
            if clip.episode == self.episode and clip.start <= seconds + TOLERANCE < clip.end:
                self._clip = index
                return True
        return False

    def _go_to(self, seconds: float) -> None:
        self.position = seconds
        if self.video:
            self.playback.seek(seconds)
        self.moved.emit(seconds)

    def _show(self, frame: Frame) -> None:
        running = self.speed > 0 and not self.playback.seeking
        clip = self._clips[self._clip] if self.previewing and self.speed > 0 else None
        is_wanted = clip is None or clip.start <= frame.start + TOLERANCE < clip.end
        if is_wanted and not self._is_hidden(frame.start):
            self.frame = frame
            self.frame_changed.emit()
            if running:
                self.position = frame.start
                self.moved.emit(frame.start)
        if clip and running and frame.end + TOLERANCE >= clip.end:
            self._next_clip()
        elif running and self._is_hidden(frame.end):
            self._reach_end()

    def _next_clip(self) -> None:
        ended = self._clips[self._clip]
        if not (later := self._playable(self._clip + 1)):
            self.position = max(self.position, ended.end - self.frame_seconds)
            self.play(0)
            return
        following = self._clips[later[0]]
        if following.episode == ended.episode and abs(following.start - ended.end) <= TOLERANCE:
            self._clip = later[0]
        else:
            self._enter(later[0])

    def _reach_end(self) -> None:
        if self.speed > 0 and self.previewing:
            self._next_clip()
        elif self.speed > 0:
            self.position = max(self.position, self._end() - self.frame_seconds)
            self.play(0)

    def _rewind(self) -> None:
        seconds = self.position + self.speed * self._clock.restart() / 1000
        floor = self._clips[self._clip].start if self.previewing else 0.0
        earlier = [index for index in self._playable(0) if index < self._clip]
        if seconds >= floor:
            self.seek(seconds)
        elif self.previewing and earlier:
            self._enter(earlier[-1], self._clips[earlier[-1]].end - self.frame_seconds)
        else:
            self.play(0)
            self.seek(floor)

    def _fail(self, message: str) -> None:
        self.problem, self.video = f"This video cannot be played here ({message}).", None
        self._stop()
