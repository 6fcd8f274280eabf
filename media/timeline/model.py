"""A cut of one video or several, in whole frames."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ..probe import SoundInfo, VideoInfo
from .timecode import DROP_FRAME_RATES, Timecode

SILENT = -96.0  # dB


@dataclass(frozen=True, slots=True)
class Marker:
    name: str
    colour: str  # one that every format has: RED, GREEN, BLUE, CYAN, MAGENTA or YELLOW


@dataclass(frozen=True, slots=True)
class Shot:
    """A range of a video, in seconds of playback. Its markers go on its first frame."""

    name: str
    start: float
    end: float
    markers: tuple[Marker, ...] = ()
    video: Path | None = None  # None means the video given to `build_timeline`
    bounds: tuple[float, float] = (0.0, math.inf)  # its handles stay within these
    gain: float = 0.0  # dB
    lead: float = 0.0  # seconds by which its sound starts early, in place of the last shot's
    trail: float = 0.0  # seconds by which its sound ends late, in place of the next shot's


@dataclass(frozen=True, slots=True)
class Media:
    """A video that a timeline links to."""

    path: Path
    info: VideoInfo

    @property
    def rate(self) -> Fraction:
        return self.info.frame_rate

    @property
    def timecode(self) -> Timecode:
        drop_frame = self.info.drop_frame and self.rate in DROP_FRAME_RATES
        return Timecode(max(1, round(self.rate)), drop_frame)

    @property
    def start(self) -> int:
        """The file's own timecode, as a frame number."""
        return self.timecode.frame(self.info.timecode) if self.info.timecode else 0

    @property
    def frames(self) -> int:
        return self.info.frame_count

    @property
    def picture(self) -> tuple[int, int, Fraction]:
        """Width, height and pixel aspect, turned upright."""
        info = self.info
        if info.rotation % 180:
            return info.height, info.width, 1 / info.pixel_aspect
        return info.width, info.height, info.pixel_aspect


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    media: Media
    source_in: int  # source_in, source_frames and marked count the media's frames
    source_frames: int
    marked: int
    record_in: int  # record_in and frames count the timeline's frames
    frames: int
    markers: tuple[Marker, ...]
    gain: float = 0.0  # dB
    lead: int = 0  # the timeline's frames by which its sound starts early; below 0, late
    trail: int = 0  # and ends late; below 0, early

    def sound(self, rate: Fraction) -> "Event":
        """The event with the edges of its sound. `rate` is the timeline's."""
        # Rounding inwards keeps it within what the shot may play.
        lead, trail = (math.floor(n * self.media.rate / rate) for n in (self.lead, self.trail))
        return replace(
            self,
            source_in=self.source_in - lead,
            source_frames=self.source_frames + lead + trail,
            record_in=self.record_in - self.lead,
            frames=self.frames + self.lead + self.trail,
            lead=0,
            trail=0,
        )


@dataclass(frozen=True, slots=True)
class SoundEvent:
    """A sound file from its start, in the timeline's frames."""

    name: str
    path: Path
    info: SoundInfo
    record_in: int
    frames: int


@dataclass(frozen=True, slots=True)
class SoundLane:
    """A track of sound beside the film's own. Its events are in order and do not overlap."""

    name: str  # "Narration" or "Music"
    gain: float
    events: tuple[SoundEvent, ...]

    @property
    def decibels(self) -> float:
        return max(SILENT, 20 * math.log10(self.gain or 1e-9))


@dataclass(frozen=True, slots=True)
class Timeline:
    name: str
    main: Media  # gives the timeline its rate and size
    events: tuple[Event, ...] = ()
    lanes: tuple[SoundLane, ...] = ()

    @property
    def rate(self) -> Fraction:
        return self.main.rate

    @property
    def timecode(self) -> Timecode:
        return self.main.timecode

    @property
    def frames(self) -> int:
        return sum(event.frames for event in self.events)

    @property
    def media(self) -> list[Media]:
        """The linked videos, each listed once, with the main one first."""
        return list(dict.fromkeys([self.main, *(event.media for event in self.events)]))


def one_line(text: str) -> str:
    """Remove line breaks, which would start a statement in an EDL, and what XML cannot hold."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
