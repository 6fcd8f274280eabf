"""Which frames go where, and which of them can be copied. Reads packets; decodes nothing."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from media.cutting.model import Card, Piece, Range
from media.cutting.scan import Coded, Scanner
from media.errors import FileError
from media.probe import VideoInfo

LONG_WAIT = Fraction(1, 4)  # a frame that lasts longer than this can be cut partway through


@dataclass(frozen=True, slots=True)
class Clip:
    """A piece in its place. Sound runs from `start` to `end`, in the source's playback time."""

    piece: Piece
    start: Fraction
    end: Fraction
    times: Sequence[Fraction]  # of its frames, in order
    packets: Sequence[Coded] = ()  # in decoding order, from the keyframe before
    rate: Fraction | None = None  # if steady: restores times that the container rounded
    position: Fraction = Fraction(0)  # in the output
    fade_in: Fraction = Fraction(0)  # its halves of the dissolves
    fade_out: Fraction = Fraction(0)

    @property
    def length(self) -> Fraction:
        return self.end - self.start

    def place(self, time: Fraction) -> Fraction:
        """The output time of the frame at `time`."""
        offset = max(time - self.start, Fraction(0))
        return self.position + (round(offset * self.rate) / self.rate if self.rate else offset)


@dataclass(frozen=True, slots=True)
class Copy:
    clip: Clip
    packets: Sequence[Coded]


@dataclass(frozen=True, slots=True)
class Stretch:
    clip: Clip
    times: Sequence[Fraction]


Bridge = list[Stretch]  # what lies between two copies: it is encoded in one go


def place_pieces(
    pieces: Sequence[Piece], scanner: Scanner, info: VideoInfo, dissolve: float
) -> list[Clip]:
    clips = [
        _card_clip(piece, info.frame_rate)
        if isinstance(piece, Card)
        else _range_clip(piece, scanner, info)
        for piece in pieces
    ]
    clips = [clip for clip in clips if clip.times]
    if not clips:
        raise FileError(scanner.path, "no frame starts in the ranges to keep")
    halves = [Fraction(0)] * (len(clips) + 1)
    for index in range(1, len(clips)):
        before, after = clips[index - 1 : index + 1]
        if not continues(before, after):
            halves[index] = min(Fraction(dissolve), before.length, after.length) / 2
    positions = accumulate((clip.length for clip in clips), initial=Fraction(0))
    return [
        replace(clip, position=position, fade_in=halves[index], fade_out=halves[index + 1])
        for index, (clip, position) in enumerate(zip(clips, positions, strict=False))
    ]


def continues(before: Clip, after: Clip) -> bool:
    """Whether the source plays straight on from one to the other."""
    ranges = isinstance(before.piece, Range) and isinstance(after.piece, Range)
    return ranges and abs(after.start - before.end) < 0.002


def divide(clips: Sequence[Clip], copying: bool) -> list[Copy | Bridge]:
    parts: list[Copy | Bridge] = []
    for clip in clips:
        for part in _divide_clip(clip) if copying else [Stretch(clip, clip.times)]:
            if isinstance(part, Copy):
                parts.append(part)
            elif parts and isinstance(parts[-1], list):
                parts[-1].append(part)
            else:
                parts.append([part])
    return parts


def _card_clip(card: Card, rate: Fraction) -> Clip:
    count = max(1, round(card.seconds * rate))
    return Clip(card, Fraction(0), count / rate, [n / rate for n in range(count)], rate=rate)


def _range_clip(piece: Range, scanner: Scanner, info: VideoInfo) -> Clip:
    """Edges move on to the next frame's start, so that sound and picture are equally long."""
    start, end = Fraction(piece.start), Fraction(min(piece.end, info.duration))
    packets, picture_end = scanner.scan(start, end)
    times = sorted({packet.time for packet in packets if packet.shown})
    first = bisect_left(times, start - scanner.tolerance)
    last = bisect_left(times, end - scanner.tolerance)
    edges = [*times, picture_end]
    long_wait = max(LONG_WAIT, Fraction(3, 2) / info.frame_rate)
    if first < len(times) and times[first] - start <= (long_wait if first else 1 / info.frame_rate):
        start = times[first]
    elif first and (first < len(times) or end - picture_end > long_wait):
        first -= 1  # the frame that is already showing
    if abs(edges[last] - end) <= long_wait:
        end = edges[last]
    times = times[first:last]
    if not _is_steady(times, start, info.frame_rate):
        return Clip(piece, start, end, times, packets)
    frames = max(
        round((end - start) * info.frame_rate), 1 + round((times[-1] - start) * info.frame_rate)
    )
    return Clip(piece, start, start + frames / info.frame_rate, times, packets, info.frame_rate)


def _is_steady(times: Sequence[Fraction], start: Fraction, rate: Fraction) -> bool:
    tolerance, origin, speed = min(0.0011 * rate, 0.15), float(start), float(rate)
    return bool(times) and all(
        abs(math.remainder((float(time) - origin) * speed, 1)) <= tolerance and time >= start
        for time in times
    )


def _divide_clip(clip: Clip) -> Iterator[Copy | Stretch]:
    done = 0
    for run in _runs(clip):
        first = bisect_left(clip.times, run[0].time)
        if first < done or sorted(p.time for p in run) != clip.times[first : first + len(run)]:
            continue
        if first > done:
            yield Stretch(clip, clip.times[done:first])
        yield Copy(clip, run)
        done = first + len(run)
    if done < len(clip.times):
        yield Stretch(clip, clip.times[done:])


def _runs(clip: Clip) -> Iterator[list[Coded]]:
    """Packets that decode by themselves to an unbroken run of the clip's frames."""
    earliest = clip.start + clip.fade_in if clip.fade_in else clip.times[0]
    latest = min(clip.times[-1], clip.end - clip.fade_out)
    run: list[Coded] = []
    for packet in clip.packets:
        if run and packet.time < run[0].time and packet.leading:
            continue
        usable = packet.shown and packet.intact and earliest <= packet.time <= latest
        if usable and (run or packet.entry):
            run.append(packet)
        elif run:
            yield _without_gaps(run, clip.times)
            run = []
    if run:
        yield _without_gaps(run, clip.times)


def _without_gaps(run: list[Coded], times: Sequence[Fraction]) -> list[Coded]:
    """Drop the last packets if frames that show before them are decoded after the run's end."""
    first = bisect_left(times, run[0].time)
    highest = list(accumulate((packet.time for packet in run), max))
    for count in range(min(len(run), len(times) - first), 1, -1):
        if highest[count - 1] == times[first + count - 1]:
            return run[:count]
    return run[:1]
