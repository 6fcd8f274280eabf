"""Finding out what a video or a sound file holds."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from statistics import mean
from typing import TYPE_CHECKING, Any

from ..base.errors import FileError
from ..base.files import stamp
from .opening import is_playable, open_sound_file, open_video, picture_stream

if TYPE_CHECKING:
    from av import AudioStream, VideoFrame, VideoStream
    from av.container import InputContainer
    from av.stream import Stream

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".m2ts", ".mts", ".mpg", ".mpeg"),
    *(".ps", ".vob", ".flv", ".wmv", ".asf", ".ogv", ".mxf", ".3gp", ".dv"),
)
MISSING_SECONDS = 0.5  # more than this short of its stated length, a file is incomplete
_EXTRA_TITLE = re.compile(r"omment|descri|isolated|\bscore\b", re.IGNORECASE)
_EXTRA_LANGUAGES = ("nar", "qad")  # broadcasters' tags for an audio description
_USUAL_RATES = [Fraction(n * 1000, d) for n in (24, 25, 30, 48, 50, 60) for d in (1001, 1000)]


@dataclass(frozen=True, slots=True)
class AudioTrack:
    index: int  # in `container.streams`
    language: str | None
    channels: int
    sample_rate: int
    default: bool
    title: str | None = None
    extra: bool = False  # a commentary, or a description of the picture
    layout: str = ""  # as FFmpeg names it


@dataclass(frozen=True, slots=True)
class SoundInfo:
    duration: float
    channels: int
    sample_rate: int


@dataclass(frozen=True, slots=True)
class VideoInfo:
    duration: float
    width: int  # as stored; see `display_size`
    height: int
    frame_rate: Fraction  # the usual one, where it varies
    codec: str
    audio: tuple[AudioTrack, ...] = ()
    timecode: str | None = None  # of the first frame: "01:00:00:00", or "01:00:00;00" if drop-frame
    picture_start: float = 0.0  # when the first frame shows; above 0 where the sound leads
    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0  # degrees anticlockwise that a player turns the picture: 0, 90, 180 or 270
    mirrored: bool = False  # left to right, after the rotation
    interlaced: bool = False
    bottom_field_first: bool = False
    tick: Fraction = Fraction(1, 90_000)  # the file rounds its frames' times to this
    untimed: bool = False  # its frames are reordered, but their times are in decoding order
    container: str = ""  # FFmpeg's first name for it

    @property
    def main_audio(self) -> AudioTrack | None:
        """The programme's own sound, as far as the tracks' labels tell."""
        return max(self.audio, key=lambda track: (not track.extra, track.default), default=None)

    @property
    def frame_count(self) -> int:
        return math.floor((self.duration - self.picture_start + 0.002) * self.frame_rate)

    @property
    def tolerance(self) -> Fraction:
        """A frame this long before a time still starts at it, since the file rounded its time."""
        rounding = min(self.tick / 2, Fraction(1, 2000)) if self.tick.numerator == 1 else 0
        return Fraction(max(rounding, Fraction(1, 1_000_000)))

    def frame_at(self, seconds: float) -> int:
        """The number of the first frame that starts at or after this time."""
        time = min(seconds, self.duration + 1) - self.picture_start - self.tolerance
        frame = round(time * self.frame_rate)
        if math.floor(frame / self.frame_rate / self.tick + Fraction(1, 2)) * self.tick < time:
            frame += 1
        return min(max(frame, 0), self.frame_count)

    @property
    def drop_frame(self) -> bool:
        return ";" in (self.timecode or "")

    @property
    def display_size(self) -> tuple[int, int]:
        """Width and height as a player shows them: upright, in square pixels."""
        width = max(1, round(self.width * self.pixel_aspect))
        return (self.height, width) if self.rotation % 180 else (width, self.height)


def exact(ratio: Any) -> Fraction:
    """Convert a ratio to a Fraction. From version 19, PyAV has a type of its own for them."""
    return Fraction(ratio.numerator, ratio.denominator)


def time_zero(container: InputContainer) -> Fraction:
    """The file's time at which playback starts: playback time is `pts * time_base` minus this."""
    starts = [
        stream.start_time * stream.time_base
        for stream in container.streams
        if stream.start_time is not None and stream.time_base
    ]
    rounded = Fraction(container.start_time or 0, 1_000_000)
    zero = next((start for start in starts if abs(start - rounded) < 1e-6), rounded)
    # Only a broadcast clock wraps below zero. Elsewhere that is an encoder's unplayed lead-in.
    return zero if container.format.name in ("mpegts", "mpeg") else max(zero, Fraction(0))


def probe(path: Path) -> VideoInfo:
    return _probe(path, path.absolute(), stamp(path))


@lru_cache(256)
def _probe(path: Path, *identity: object) -> VideoInfo:
    with open_video(path) as container:
        return describe(container, path)


def probe_sound(path: Path) -> SoundInfo:
    """Describe a sound file. Its packets are counted, since an MP3 may state no length."""
    with open_sound_file(path) as (container, stream):
        ticks = sum(packet.duration or 0 for packet in container.demux(stream))
        seconds = float(ticks * (stream.time_base or 0)) or (container.duration or 0) / 1e6
        return SoundInfo(seconds, stream.codec_context.channels, stream.codec_context.sample_rate)


def truncated_at(path: Path) -> float | None:
    """Where the file stops, if that is before the end that it states, as in half a download."""
    import av

    with open_video(path) as container:
        stated, zero = describe(container, path).duration, time_zero(container)
        streams, back = [picture_stream(container, path), *container.streams.audio], 5.0
        while True:
            last = None
            with suppress(av.FFmpegError):
                container.seek(int((zero + max(stated - back, 0)) * 1_000_000))
                for packet in container.demux(*streams):
                    if packet.pts is not None and packet.size and not packet.is_corrupt:
                        end = (packet.pts + (packet.duration or 0)) * packet.time_base - zero
                        last = max(last or 0.0, float(end))
            if last is not None or back > stated:
                return (last or 0.0) if stated - (last or 0.0) > MISSING_SECONDS else None
            back *= 2


def is_extra(stream: Stream) -> bool:
    """Whether a sound or subtitle track is a commentary or a description of the picture."""
    from av.stream import Disposition

    flags = Disposition.comment | Disposition.visual_impaired | Disposition.descriptions
    named = _EXTRA_TITLE.search(stream_title(stream) or "") or stream.language in _EXTRA_LANGUAGES
    return bool(stream.disposition & flags or named)


def stream_title(stream: Stream) -> str | None:
    return stream.metadata.get("title") or stream.metadata.get("name")


def describe(container: InputContainer, path: Path) -> VideoInfo:
    """Describe a video by reading its first frames. The container must be at its start."""
    stream = picture_stream(container, path)
    zero = time_zero(container)
    times, frame, untimed = _first_frames(container, stream, path)
    rate = _frame_rate(stream, times, frame.interlaced_frame)
    rotation, mirrored = _orientation(frame)
    return VideoInfo(
        duration=float(_end(container, stream, zero, rate) - zero),
        width=frame.width,
        height=frame.height,
        frame_rate=rate,
        codec=stream.codec_context.codec.canonical_name,
        audio=tuple(_audio_track(s) for s in container.streams.audio if is_playable(s)),
        timecode=_timecode(container),
        picture_start=max(0.0, float(times[0] - zero)),
        pixel_aspect=exact(stream.sample_aspect_ratio or 1),
        rotation=rotation,
        mirrored=mirrored,
        interlaced=frame.interlaced_frame,
        bottom_field_first=stream.codec_context.field_order in (3, 5),
        tick=exact(stream.time_base or Fraction(1, 1000)),
        untimed=untimed,
        container=container.format.name.split(",")[0],
    )


def _first_frames(
    container: InputContainer, stream: VideoStream, path: Path
) -> tuple[list[Fraction], VideoFrame, bool]:
    """Return the first frames' times in order, the first decoded frame, and `untimed`."""
    import av

    stored: list[int] = []
    shown: list[int] = []
    first = None
    for packet in islice(container.demux(stream), 3000):
        if packet.pts is not None and not packet.is_discard:
            stored.append(packet.pts)
        # Times in order where frames may be reordered: only decoding tells whether they are.
        doubtful = may_reorder(stream) and stored == sorted(stored) and shown == sorted(shown)
        if first is None or doubtful:
            with suppress(av.InvalidDataError):  # a recording may start between keyframes
                for frame in packet.decode():
                    first = first or frame
                    shown += [] if frame.pts is None else [frame.pts]
        if first and len(stored) >= 60:
            break
    if first is None or not stored or not stream.time_base:
        raise FileError(path, "its picture cannot be decoded: it is damaged or copy-protected")
    times = [pts * stream.time_base for pts in sorted(set(stored))]
    return times, first, stored == sorted(stored) and shown != sorted(shown)


def may_reorder(stream: VideoStream) -> bool:
    """Whether the stream is H.264 or HEVC with B-frames, whose times may be in the wrong order.

    For other codecs, FFmpeg works out the times of reordered frames by itself.
    """
    decoder = stream.codec_context
    return decoder.name in ("h264", "hevc") and decoder.reorder_depth > 0


def _frame_rate(stream: VideoStream, times: list[Fraction], interlaced: bool) -> Fraction:
    """Return the declared frame rate if the timestamps agree with it, or else the measured one."""
    declared = [exact(rate) for rate in (stream.guessed_rate, stream.average_rate) if rate]
    steps = [later - earlier for earlier, later in pairwise(times)]
    if not steps:
        return declared[0] if declared else Fraction(25)
    usual = sorted(steps)[len(steps) // 2]
    measured = 1 / mean(step for step in steps if abs(step - usual) <= usual * 0.45)
    if interlaced and measured > 45:  # each field has its own packet
        measured /= 2
    for rate in declared:
        if abs(rate / measured - 1) < 0.02:
            return _tidy(rate, 0.0004)
    return _tidy(measured, 0.02)


def _tidy(rate: Fraction, tolerance: float) -> Fraction:
    usual = min(_USUAL_RATES, key=lambda usual: abs(usual - rate))
    return usual if abs(rate / usual - 1) < tolerance else rate.limit_denominator(1001)


def _orientation(frame: VideoFrame) -> tuple[int, bool]:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 0, False
    a, b, _, c, d = memoryview(bytes(matrix)).cast("i")[:5]
    mirrored = a * d < b * c
    if abs(a) >= abs(b):
        return (0 if d > 0 else 180), mirrored
    return (90 if b < 0 else 270), mirrored


def _end(
    container: InputContainer, picture: VideoStream, zero: Fraction, rate: Fraction
) -> Fraction:
    """The file's time at which playback ends."""
    streams = [picture, *container.streams.audio]
    # Where FFmpeg found no start on opening, a stream later takes some packet's time for its own.
    if picture.duration and container.start_time is not None:
        lengths = (((s.start_time or 0) + (s.duration or 0)) * (s.time_base or 0) for s in streams)
        return Fraction(max(lengths))
    declared = Fraction(container.duration or 0, 1_000_000)
    if declared and not zero:
        return declared
    # No length is stated, or one that may count from 0 or from the first frame: read the end.
    if declared > zero + 30:
        container.seek(int((declared - 30) * 1_000_000))
    else:
        container.seek(int(zero * 1_000_000))
    ends = (
        (packet.pts + (packet.duration or 0)) * packet.time_base
        + (1 / rate if packet.stream is picture and not packet.duration else 0)
        for packet in container.demux(*streams)
        if packet.pts is not None
    )
    return max(ends, default=zero + declared)


def _audio_track(stream: AudioStream) -> AudioTrack:
    from av.stream import Disposition

    return AudioTrack(
        index=stream.index,
        language=None if stream.language == "und" else stream.language,
        channels=stream.codec_context.channels,
        sample_rate=stream.codec_context.sample_rate,
        default=bool(stream.disposition & Disposition.default),
        title=stream_title(stream),
        extra=is_extra(stream),
        layout=stream.codec_context.layout.name,
    )


def _timecode(container: InputContainer) -> str | None:
    for tags in (*(stream.metadata for stream in container.streams), container.metadata):
        text = tags.get("timecode") or tags.get("TIMECODE") or ""
        if match := re.fullmatch(r"(\d\d:\d\d:\d\d)([:;.])(\d{2,3})", text):
            return f"{match[1]}{':' if match[2] == ':' else ';'}{match[3]}"
    return None
