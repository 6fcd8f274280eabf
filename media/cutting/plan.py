"""Which frames go where, and which of them can be copied. Reads packets; decodes nothing."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from ...base.errors import FileError
from ..reader import Clock
from .model import Card, CutOptions, Piece, Range
from .scan import Coded, Scanner
from .videos import Video

LONG_WAIT = Fraction(1, 4)  # a frame that lasts longer than this can be cut partway through


@dataclass(frozen=True, slots=True)
class Segment:
    """A range or a card, with its frames and its position in the output.

    Its sound runs from `start` to `end`, in the source's playback time.
    """

    piece: Piece
    video: Video  # for a card, the one whose format it takes
    start: Fraction
    end: Fraction
    clock: Clock
    frames: Sequence[int]  # their timestamps, in order
    packets: Sequence[Coded] = ()  # in decoding order, from the keyframe before
    rate: Fraction | None = None  # set if it is steady, to undo the container's rounding
    resampled: bool = False  # its frame rate is not the output's
    position: Fraction = Fraction(0)  # in the output
    fade_in: Fraction = Fraction(0)  # this segment's half of the dissolve before it
    fade_out: Fraction = Fraction(0)
    number: int = 0  # its piece's index among those that were given
    drawn_on: Collection[int] = ()  # the frames that get a caption or a label, and so are encoded

    @property
    def length(self) -> Fraction:
        return self.end - self.start

    @property
    def end_position(self) -> Fraction:
        return self.position + self.length

    def offsets(self, frames: Sequence[int]) -> list[float]:
        """How many seconds into the segment each frame is. Floats are exact enough, and fast."""
        origin, tick = float(self.clock.pts(self.start)), float(self.clock.tick)
        return [(pts - origin) * tick for pts in frames]

    def place(self, frames: Sequence[int]) -> list[float]:
        """When the frames show in the output."""
        position, rate = float(self.position), float(self.rate or 0)
        offsets = (max(offset, 0) for offset in self.offsets(frames))
        return [position + (round(offset * rate) / rate if rate else offset) for offset in offsets]


@dataclass(frozen=True, slots=True)
class Copy:
    segment: Segment
    packets: Sequence[Coded]


@dataclass(frozen=True, slots=True)
class FrameRun:
    segment: Segment
    frames: Sequence[int]


Bridge = list[FrameRun]  # the frames between two copies, which are encoded in one go


def place_segments(
    pieces: Sequence[Piece], ranges: Mapping[int, Segment], main: Video, options: CutOptions
) -> list[Segment]:
    """Lay the pieces end to end. `ranges` maps the index of each range to its segment."""
    rate = main.info.frame_rate
    segments = [
        _card_segment(piece, main) if isinstance(piece, Card) else _at_rate(ranges[place], rate)
        for place, piece in enumerate(pieces)
    ]
    segments = [replace(segment, number=number) for number, segment in enumerate(segments)]
    segments = _within(_without_empty(segments), options.max_seconds, rate)
    if not segments:
        raise FileError(main.path, "no frame starts in the ranges to keep")
    halves = [Fraction(0)] * (len(segments) + 1)
    for index in range(1, len(segments)):
        before, after = segments[index - 1 : index + 1]
        if not continues(before, after):
            halves[index] = min(Fraction(options.dissolve), before.length, after.length) / 2
    positions = accumulate((segment.length for segment in segments), initial=Fraction(0))
    return [
        replace(segment, position=position, fade_in=halves[index], fade_out=halves[index + 1])
        for index, (segment, position) in enumerate(zip(segments, positions, strict=False))
    ]


def continues(before: Segment, after: Segment) -> bool:
    """Whether the source plays straight on from one to the other."""
    ranges = isinstance(before.piece, Range) and isinstance(after.piece, Range)
    return ranges and before.video is after.video and abs(after.start - before.end) < 0.002


def as_heard(segments: Sequence[Segment]) -> list[Segment]:
    """Move the edges of the segments to those of their sound, which may lead or trail."""
    heard = []
    for segment in segments:
        piece = segment.piece
        if isinstance(piece, Range) and (piece.lead or piece.trail):
            earliest, latest = piece.bounds
            room = min(max(segment.start - Fraction(earliest), Fraction(0)), segment.position)
            lead = min(Fraction(piece.lead), room)
            trail = Fraction(min(piece.trail, max(latest - piece.end, 0)))
            segment = replace(
                segment,
                piece=replace(piece, end=piece.end + float(trail)),
                start=segment.start - lead,
                end=segment.end + trail,
                position=segment.position - lead,
            )
        if segment.length > 0:
            heard.append(segment)
    return heard


def divide(segments: Sequence[Segment], copied: Collection[Video]) -> list[Copy | Bridge]:
    parts: list[Copy | Bridge] = []
    for segment in segments:
        copying = segment.video in copied
        for part in _divide_segment(segment) if copying else [FrameRun(segment, segment.frames)]:
            if isinstance(part, Copy):
                parts.append(part)
            elif parts and isinstance(parts[-1], list):
                parts[-1].append(part)
            else:
                parts.append([part])
    return parts


def _card_segment(card: Card, main: Video) -> Segment:
    rate = main.info.frame_rate
    count = max(1, round(card.seconds * rate))
    clock = Clock(1 / rate, Fraction(0))
    return Segment(card, main, Fraction(0), count / rate, clock, range(count), rate=rate)


def range_segment(piece: Range, video: Video, scanner: Scanner) -> Segment:
    """Find a range's frames. Its edges move to frame starts, so sound and picture end together."""
    info = video.info
    start, end = Fraction(piece.start), Fraction(min(piece.end, info.duration))
    packets, picture_end = scanner.scan(start, end)
    frames = sorted({packet.pts for packet in packets if packet.shown})
    clock, frame = scanner.clock, 1 / info.frame_rate
    first, last = (bisect_left(frames, clock.pts(t - scanner.tolerance)) for t in (start, end))
    next_start, next_end = (
        clock.time(frames[index]) if index < len(frames) else picture_end for index in (first, last)
    )
    long_wait = max(LONG_WAIT, frame * 3 / 2)
    if first < len(frames) and next_start - start <= (long_wait if first else frame):
        start = next_start
    elif first and (first < len(frames) or end - picture_end > long_wait):
        first -= 1  # the frame that is already showing
    if -frame < next_end - end <= long_wait:
        end = next_end
    segment = Segment(piece, video, start, end, clock, frames[first:last], packets)
    return _steadied(segment, info.frame_rate)


def _steadied(segment: Segment, rate: Fraction) -> Segment:
    """Mark a segment as steady if its frames keep to the rate, apart from rounding.

    Matroska keeps times to a millisecond only, so 23.976 fps would come out as varying.
    """
    speed, tolerance = float(rate), float(min(0.0011 * rate, 0.15))
    counts = [offset * speed for offset in segment.offsets(segment.frames)]
    if not counts or counts[0] < -tolerance:
        return segment
    if any(abs(math.remainder(count, 1)) > tolerance for count in counts):
        return segment
    frames = max(round(segment.length * rate), round(counts[-1]) + 1)
    return replace(segment, end=segment.start + frames / rate, rate=rate)


def _at_rate(segment: Segment, rate: Fraction) -> Segment:
    """Round a segment's length to whole frames of the output's rate. Nothing changes speed."""
    if segment.video.info.frame_rate == rate:
        return segment
    count = max(1, round(segment.length * rate))
    return replace(segment, end=segment.start + count / rate, resampled=True)


def _within(segments: list[Segment], seconds: float, rate: Fraction) -> list[Segment]:
    """Drop frames from the end until the segments last no longer than `seconds`."""
    while segments and (excess := sum(s.length for s in segments) - seconds) > 1e-9:
        last = segments.pop()
        end = last.end - math.ceil(excess * rate - 1e-6) / rate
        count = bisect_left(last.frames, last.clock.pts(end - 1 / rate / 10))
        if count and end > last.start:
            return [*segments, replace(last, end=end, frames=last.frames[:count])]
    return segments


def _without_empty(segments: Sequence[Segment]) -> list[Segment]:
    """Drop ranges too short for a frame to start in, and pass their chapters on."""
    kept, chapter = [], None
    for segment in segments:
        chapter = chapter if segment.piece.chapter is None else segment.piece.chapter
        if segment.frames:
            kept.append(replace(segment, piece=replace(segment.piece, chapter=chapter)))
            chapter = None
    return kept


def _divide_segment(segment: Segment) -> Iterator[Copy | FrameRun]:
    frames, done = list(segment.frames), 0
    for run in _runs(segment):
        first = bisect_left(frames, run[0].pts)
        if first < done or sorted(packet.pts for packet in run) != frames[first : first + len(run)]:
            continue
        if first > done:
            yield FrameRun(segment, frames[done:first])
        yield Copy(segment, run)
        done = first + len(run)
    if done < len(frames):
        yield FrameRun(segment, frames[done:])


def _runs(segment: Segment) -> Iterator[list[Coded]]:
    """Yield each run of packets that decodes by itself to consecutive frames of the segment."""
    earliest, latest = segment.frames[0], segment.frames[-1]
    if segment.fade_in:
        earliest = math.ceil(segment.clock.pts(segment.start + segment.fade_in))
    if segment.fade_out:
        latest = min(latest, math.ceil(segment.clock.pts(segment.end - segment.fade_out)) - 1)
    run: list[Coded] = []
    for packet in segment.packets:
        if run and packet.leading and packet.pts < run[0].pts:
            continue
        usable = packet.shown and packet.intact and earliest <= packet.pts <= latest
        if usable and packet.pts not in segment.drawn_on and (run or packet.entry):
            run.append(packet)
        elif run:
            yield _without_gaps(run, segment.frames)
            run = []
    if run:
        yield _without_gaps(run, segment.frames)


def _without_gaps(run: list[Coded], frames: Sequence[int]) -> list[Coded]:
    """Drop the last packets if frames that show before them are decoded after the run's end."""
    first = bisect_left(frames, run[0].pts)
    highest = list(accumulate((packet.pts for packet in run), max))
    for count in range(min(len(run), len(frames) - first), 1, -1):
        if highest[count - 1] == frames[first + count - 1]:
            return run[:count]
    return run[:1]
