"""What to cut, and how."""

import math
from dataclasses import dataclass
from pathlib import Path

from ...base.errors import FileError
from ..cue import SubtitleTrack
from ..soundtrack import Soundtrack

# Suffix -> FFmpeg's name for the container
CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}
VIDEO_OUTPUT_SUFFIXES = tuple(CONTAINERS)
END_SLACK = 0.1  # seconds past the end that still mean "to the end"
CARD_SECONDS = 2.5
CROSSFADE_SECONDS = 0.2  # long enough to smooth music, too short to bring in a word


@dataclass(frozen=True, slots=True)
class Source:
    """A video. Its own subtitle tracks are always kept, after those that are given here."""

    video: Path
    subtitles: tuple[SubtitleTrack, ...] = ()  # one with a `stream` replaces that track
    transcribed: bool = False  # the given words were heard by a model, so its own are better


@dataclass(frozen=True, slots=True)
class Range:
    """The frames that start from `start` up to, but not at, `end`, in seconds of playback."""

    start: float
    end: float
    chapter: str | None = None  # starts a chapter, which runs to the next one
    source: Source | None = None  # None means the source given to `cut_video`
    bounds: tuple[float, float] = (0.0, math.inf)  # it takes no sound from outside
    gain: float = 0.0  # dB, on top of any levelling
    lead: float = 0.0  # seconds by which its sound starts early; below 0, late
    trail: float = 0.0  # seconds by which its sound ends late; below 0, early
    label: str = ""  # shown in a corner as it starts

    def __str__(self) -> str:
        return f"the range {self.start:g}-{self.end:g}"

    def check_within(self, video: Path, seconds: float) -> None:
        if self.start >= seconds or seconds + END_SLACK < self.end < math.inf:
            raise FileError(video, f"{self} runs past the video's end at {seconds:.3f} s")


@dataclass(frozen=True, slots=True)
class Still:
    """A frame of a video: the clearest of those at these times."""

    video: Path
    times: tuple[float, ...]
    until: float = math.inf  # no frame that starts from here on is used


@dataclass(frozen=True, slots=True)
class Card:
    """Text on black or over a still, with no sound of its own."""

    title: str
    subtitle: str = ""
    seconds: float = CARD_SECONDS
    chapter: str | None = None
    still: Still | None = None
    opening: bool = False  # its still is sharp, with the text in a corner; other stills are blurred

    @classmethod
    def of(cls, text: str, opening: bool = False) -> "Card":
        """Make a card whose title is the text's first line."""
        title, _, rest = text.strip().partition("\n")
        return cls(title, rest, opening=opening)


Piece = Range | Card


@dataclass(frozen=True, slots=True)
class CutOptions:
    dissolve: float = 0.0  # seconds, centred on each cut; the length stays the same
    crossfade: float = 0.0  # seconds, like a dissolve but for the sound alone
    even_loudness: bool = False
    least_loudness: float = -math.inf  # LUFS; evening aims for this if the ranges are quieter
    height: int | None = None  # scale down to this many lines
    burn_subtitles: bool = False  # draw one track into the picture, and write none
    title: str | None = None  # the name that players show
    soundtrack: Soundtrack = Soundtrack()  # noqa: RUF009 (it is frozen)
    max_seconds: float = math.inf  # rounding to whole frames may not carry the length past this


@dataclass(frozen=True, slots=True)
class CutReport:
    seconds: float
    copied_frames: int
    encoded_frames: int
    notes: tuple[str, ...] = ()
