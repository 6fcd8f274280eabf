"""Playing the recap as it will be exported."""

from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, QUrl
from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer

from ..reel import Part, Reel
from .player import Player, Transport

_TICK_MS = 10
_INSIDE = 0.006  # seconds; clear of the rounding of a frame's time
_MOST_DRIFT = 0.15  # seconds between the clock and the sound, before the sound is moved
_MOST_LATE = 0.08  # seconds by which a join may be missed, before the clock goes back to it


class MixedSound(QObject):
    """Plays the recap's sound file in step with the preview's clock."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.media = QMediaPlayer(self)
        self.media.setAudioOutput(QAudioOutput(self))
        self._since_moved = QElapsedTimer()
        self._since_moved.start()

    def load(self, path: Path | None) -> None:
        if path != self.path:
            self.path = path
            self.media.setSource(QUrl.fromLocalFile(str(path)) if path else QUrl())

    def pause(self) -> None:
        if self.media.isPlaying():
            self.media.pause()

    def play_at(self, seconds: float) -> None:
        if seconds * 1000 > self.media.duration() - 100:  # it is still loading, or as good as over
            return
        # A sound card takes a moment to get going, and must not be interrupted again meanwhile.
        is_steady = self._since_moved.hasExpired(1000)
        is_astray = is_steady and abs(self.media.position() / 1000 - seconds) > _MOST_DRIFT
        if is_astray or not self.media.isPlaying():
            self.media.setPosition(round(seconds * 1000))
            self.media.play()
            self._since_moved.restart()


class Preview(Transport):
    """Runs a clock through the reel's clips and cards, which the player and the sound follow.

    While it is not `active`, the player plays the episode as it is.
    """

    def __init__(self, parent: QObject, player: Player) -> None:
        super().__init__(parent)
        self.reel = Reel()
        self.active = False
        self.sound = MixedSound(self)
        self._player = player
        self._index = 0
        self._clock = QElapsedTimer()
        self._ticker = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        player.sought.connect(self._follow_player)

    @property
    def part(self) -> Part | None:
        return self.reel.parts[self._index] if self.active else None

    @property
    def playhead(self) -> float | None:
        """The time in the recap, also while the episode is played, if the recap has that frame."""
        if self.active:
            return self.position
        index = self.reel.index_showing(self._player.episode, self._player.position)
        return None if index is None else self._player_time(self.reel.parts[index])

    @property
    def frame_number(self) -> int:
        """The number, in the recap, of the frame on screen, which may lag behind the clock."""
        part, frame = self.part, self._player.frame
        if part and frame and not part.card and -0.01 < frame.start - part.start < part.seconds:
            return round((part.position + frame.start - part.start) / self.reel.frame_seconds)
        return self.reel.frame_at(self.position)

    def start(self, clip: int | None = None) -> None:
        """Play from a clip, or else from the beginning."""
        part = self.reel.part_of(clip)
        self.seek(part.position if part else 0.0)
        self.play(1)

    def leave(self) -> None:
        """Hand the player back, which goes on if it was playing."""
        if self.active:
            self.active, self.speed, self._player.window = False, 0, None
            self._ticker.stop()
            self._route_sound()
            self.state_changed.emit()

    def play(self, speed: int = 1) -> None:
        if not self.active:
            return
        if speed > 0 and self.position > self.reel.seconds - 1.5 * self.reel.frame_seconds:
            self.seek(0.0)
        was_running, self.speed = self.speed > 0, speed
        self._ticker.stop()
        if speed:
            self._clock.start()
            self._ticker.start()
        self._take_part()
        if was_running and not speed and self.part and not self.part.card:
            self._move_to(self._player_time(self.part))  # to the frame that stays on screen
        self.state_changed.emit()

    def seek(self, seconds: float) -> None:
        if not self.reel.parts:
            return
        if not self.active:
            self.active = True
            self.state_changed.emit()
            self.play(self._player.speed)
        frame = self.reel.frame_seconds
        self._index = self.reel.index_at(seconds)
        part = self.reel.parts[self._index]
        frames = min(self.reel.frame_at(seconds - part.position), round(part.seconds / frame) - 1)
        self.sound.pause()
        self._enter(min(max(frames, 0) * frame, max(0.0, part.seconds - frame)))

    def step(self, direction: int) -> None:
        self.play(0)
        self.seek(self.position + (direction + 0.25) * self.reel.frame_seconds)

    def set_reel(self, reel: Reel) -> None:
        """Take an edited reel. The preview stays on its frame, or goes to what is now there."""
        was, old, self.reel = self.part, self.reel, reel
        self.sound.load(reel.sound)
        if not reel.parts:
            self.leave()
        if not (was and self.active):
            self._index = 0
            return
        was_last = self._index == len(old.parts) - 1
        self._index = len(reel.parts) - 1 if was_last else min(self._index, len(reel.parts) - 1)
        part = reel.parts[self._index]
        if was.card or reel.index_showing(self._player.episode, self._player.position) is None:
            self.seek(part.position + (self.position - was.position) * bool(was.card and part.card))
        else:
            self._follow_player()

    def _player_time(self, part: Part) -> float:
        offset = self._player.frame_span[0] - part.start  # a draft starts between two frames
        return part.position + offset * (offset > 0.9 * self._player.frame_seconds)

    def _follow_player(self) -> None:
        """Go on from where the player was put, if that is in the recap."""
        if not self.active:
            return
        index = self.reel.index_showing(self._player.episode, self._player.position)
        if index is None:
            self.leave()
            return
        self._index = index
        self.sound.pause()
        self._take_part()
        self._move_to(self._player_time(self.reel.parts[index]))

    def _enter(self, offset: float, late: float = 0.0) -> None:
        part = self.reel.parts[self._index]
        if not part.card:
            self._player.window = part.start, part.start + part.seconds
            self._player.cut_to(part.episode, self._cut_for(part) + offset)
        self._take_part()
        self._move_to(part.position + offset + late)

    def _take_part(self) -> None:
        """Set the player going for the current part, and cue the next clip."""
        part, player = self.reel.parts[self._index], self._player
        player.window = part.start, part.start + part.seconds
        if player.speed != (speed := 0 if part.card else max(0, self.speed)):
            player.play(speed)
        later = (p for p in self.reel.parts[self._index + 1 :] if not p.card and self._plays(p))
        if self.speed > 0 and (following := next(later, None)):
            player.cue(following.episode, self._cut_for(following))
        self._route_sound()

    def _cut_for(self, part: Part) -> float:
        """A cut just before the part's first frame, if it is known when that starts.

        The player goes on a frame's length after its cut, so this keeps it in step with the sound.
        """
        video = self._player.videos.get(part.episode)
        if video is None or self.reel.is_draft:
            return part.start
        return part.start - video.frame_seconds + _INSIDE

    def _plays(self, part: Part) -> bool:
        return bool(part.card) or part.episode in self._player.videos

    def _move_to(self, seconds: float) -> None:
        self.position = seconds
        self.moved.emit(seconds)

    def _is_waiting(self) -> bool:
        return not self.reel.parts[self._index].card and self._player.playback.seeking

    def _route_sound(self) -> None:
        """Play the mix if there is one. A draft, or another speed, has the film's own sound."""
        is_mixed = self.speed == 1 and self.reel.sound is not None
        self._player.set_volume(float(not is_mixed))
        if not is_mixed:
            self.sound.pause()

    def _tick(self) -> None:
        part, elapsed = self.reel.parts[self._index], self._clock.restart() / 1000
        now = self.position + self.speed * elapsed
        if self.speed < 0:
            self._rewind(now)
        elif self._is_waiting():
            self.sound.pause()
        elif now >= part.end or not self._plays(part):
            self._go_on(now - part.end)
        else:
            before, self.position = self.reel.frame_at(self.position), now
            if self.speed == 1 and not self._player.muted:
                self.sound.play_at(now)
            else:
                self.sound.pause()
            if self.reel.frame_at(now) != before:
                self.moved.emit(now)

    def _go_on(self, late: float) -> None:
        if self._index + 1 == len(self.reel.parts):
            self.play(0)
            self.seek(self.reel.seconds)
            return
        if not 0 <= late <= _MOST_LATE:
            late = 0.0
            self.sound.pause()
        self._index += 1
        self._enter(0.0, late)

    def _rewind(self, now: float) -> None:
        if now <= 0:
            self.play(0)
        self.seek(now)
        self.position = max(0.0, now)  # between frames, or a slow rewind would round itself along
