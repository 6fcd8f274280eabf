"""Playback with an editor's controls, and a preview that plays only the recap's clips."""

import math
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer, QVideoFrame, QVideoSink

from engine.recap import Clip

_TOLERANCE = 0.0005  # as the cutter allows for timestamps that were rounded
_SEEK_PATIENCE_MS = 800
_SEEK_LANDS_WITHIN = 0.25
_REWIND_STEP_MS = 80
_TOP_SPEED = 8


class Player(QObject):
    """`speed` is 0 when paused and negative in reverse. With no video, only the playhead moves."""

    moved = Signal(float)
    frame_changed = Signal()
    state_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.position = 0.0
        self.duration = 0.0  # of the timeline, which subtitles alone can give
        self.frame_seconds = 1 / 25
        self.speed = 0
        self.frame = QVideoFrame()
        self.video: Path | None = None
        self.problem = ""
        self.previewing = False
        self._clips: tuple[Clip, ...] = ()
        self._clip = 0
        self._seeking_to: float | None = None
        self._seek_again = False
        self._clock = QElapsedTimer()
        self._patience = QTimer(self, singleShot=True, interval=_SEEK_PATIENCE_MS)
        self._patience.timeout.connect(self._seek_ended)
        self._rewinder = QTimer(self, interval=_REWIND_STEP_MS)  # Qt cannot play backwards
        self._rewinder.timeout.connect(self._rewind)
        self.audio = QAudioOutput(self)
        self._sink = QVideoSink(self)
        self._sink.videoFrameChanged.connect(self._take_frame)
        self._media = QMediaPlayer(self)
        self._media.setAudioOutput(self.audio)
        self._media.setVideoSink(self._sink)
        self._media.mediaStatusChanged.connect(self._follow_status)
        self._media.errorOccurred.connect(self._fail)

    @property
    def preview_position(self) -> float:
        earlier = sum(clip.end - clip.start for clip in self._clips[: self._clip])
        return earlier + max(0.0, self.position - self._clips[self._clip].start)

    @property
    def frame_span(self) -> tuple[float, float]:
        """When the frame under the playhead starts and ends."""
        start, end = self._span_of(self.frame)
        if self.frame.isValid() and start - _TOLERANCE <= self.position < end - _TOLERANCE:
            return start, end
        start = math.floor((self.position + _TOLERANCE) / self.frame_seconds) * self.frame_seconds
        return start, start + self.frame_seconds

    def load(self, video: Path | None, frame_seconds: float) -> None:
        self.previewing = False
        self.play(0)
        self._patience.stop()
        self.video, self.problem, self.frame = video, "", QVideoFrame()
        self.frame_seconds = frame_seconds or self.frame_seconds
        self._seeking_to, self._seek_again = None, False
        self._media.setSource(QUrl.fromLocalFile(str(video)) if video else QUrl())
        if video:
            self._media.pause()
        self.frame_changed.emit()

    def play(self, speed: int = 1) -> None:
        self.speed = speed if self.video else 0
        self._rewinder.stop()
        if self.speed > 0:
            if self._at_end():
                self.seek(self._clips[0].start if self.previewing else 0.0)
            self._media.setPlaybackRate(speed)
            self._media.play()
        elif self._media.isPlaying():
            self._media.pause()
        if self.speed < 0:
            self._clock.start()
            self._rewinder.start()
        self.state_changed.emit()

    def toggle(self) -> None:
        self.play(0 if self.speed else 1)

    def shuttle(self, direction: int) -> None:
        """J and L: each press the same way doubles the speed."""
        faster = min(abs(self.speed) * 2, _TOP_SPEED) if self.speed * direction > 0 else 1
        self.play(direction * faster)

    def step(self, frames: int) -> None:
        start, end = self.frame_span
        self.play(0)
        self.seek(end if frames == 1 else start + frames * self.frame_seconds)

    def seek(self, seconds: float) -> None:
        """A preview goes on from inside any of its clips, and ends elsewhere."""
        seconds = max(0.0, min(seconds, self._end() - self.frame_seconds))
        if self.previewing and not self._enter_clip_at(seconds):
            self.previewing = False
            self.state_changed.emit()
        self._go_to(seconds)

    def show_edge(self, seconds: float, after: bool = True) -> None:
        """Go to the first frame that a cut here keeps after it, or the last before it."""
        self.seek(seconds + (self.frame_seconds * after) - 4 * _TOLERANCE)

    def preview(self, wanted: bool) -> None:
        self.previewing = wanted and bool(self._clips and self.video)
        if self.previewing:
            self.seek(self._clips[0].start)
        self.play(int(self.previewing))

    def set_clips(self, clips: Sequence[Clip]) -> None:
        if tuple(clips) == self._clips:
            return
        self._clips, self._clip = tuple(clips), 0
        if self.previewing and not self._enter_clip_at(self.position):
            if later := [clip.start for clip in clips if clip.start > self.position]:
                self.seek(min(later))
            else:
                self.preview(False)

    def _end(self) -> float:
        return self._media.duration() / 1000 or self.duration

    def _at_end(self) -> bool:
        last = self._clip == len(self._clips) - 1
        end = self._clips[-1].end if self.previewing and last else self._end()
        return end - 1.5 * self.frame_seconds < self.position <= end

    def _enter_clip_at(self, seconds: float) -> bool:
        for index, clip in enumerate(self._clips):
            if clip.start - _TOLERANCE <= seconds < clip.end - _TOLERANCE:
                self._clip = index
                return True
        return False

    def _go_to(self, seconds: float) -> None:
        self.position = seconds
        self.moved.emit(seconds)
        if self.video is None:
            return
        if self._seeking_to is not None:  # one at a time, or a drag would never show a frame
            self._seek_again = True
            return
        if self._media.playbackState() == QMediaPlayer.PlaybackState.StoppedState:
            self._media.pause()
        self._seeking_to = seconds
        self._patience.start()
        self._media.setPosition(math.ceil((seconds + _TOLERANCE) * 1000))

    def _seek_ended(self) -> None:
        self._patience.stop()
        again, self._seeking_to, self._seek_again = self._seek_again, None, False
        if again:
            self._go_to(self.position)

    def _span_of(self, frame: QVideoFrame) -> tuple[float, float]:
        start, end = frame.startTime() / 1e6, frame.endTime() / 1e6
        return start, end if end > start else start + self.frame_seconds

    def _take_frame(self, frame: QVideoFrame) -> None:
        if not frame.isValid() or self.video is None:
            return
        start, end = self._span_of(frame)
        if self._seeking_to is not None:
            if not start - _SEEK_LANDS_WITHIN < self._seeking_to < end + _SEEK_LANDS_WITHIN:
                return  # still from before the seek
            self._seek_ended()
        running = self.speed > 0 and self._seeking_to is None
        clip = self._clips[self._clip] if self.previewing and self.speed > 0 else None
        if clip is None or clip.start <= start + _TOLERANCE < clip.end:
            self.frame = QVideoFrame(frame)
            self.frame_changed.emit()
            if running:
                self.position = start
                self.moved.emit(start)
        if clip and running and end + _TOLERANCE >= clip.end:
            self._next_clip()

    def _next_clip(self) -> None:
        ended = self._clips[self._clip]
        if self._clip + 1 == len(self._clips):
            self.play(0)
            self._go_to(max(ended.start, ended.end - self.frame_seconds))
            return
        self._clip += 1
        if abs(self._clips[self._clip].start - ended.end) > _TOLERANCE:
            self._go_to(self._clips[self._clip].start)

    def _rewind(self) -> None:
        seconds = self.position + self.speed * self._clock.restart() / 1000
        floor = self._clips[self._clip].start if self.previewing else 0.0
        if seconds < floor and self.previewing and self._clip > 0:
            seconds = self._clips[self._clip - 1].end - self.frame_seconds
        elif seconds < floor:
            seconds = floor
            self.play(0)
        self.seek(seconds)

    def _follow_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == QMediaPlayer.MediaStatus.EndOfMedia and self.speed > 0:
            if self.previewing and self._clip + 1 < len(self._clips):
                self._next_clip()
            elif not self.previewing or self._seeking_to is None:
                self.play(0)
            if self.speed:
                self._media.play()

    def _fail(self, error: QMediaPlayer.Error, message: str) -> None:
        self.problem = f"This video cannot be played here ({message}). It can still be exported."
        self.video, self.previewing = None, False
        self.play(0)
        self.frame_changed.emit()
