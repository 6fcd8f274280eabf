"""One sound track's samples, as the output needs them. A block is floats: (samples, channels)."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from ..opening import blaming
from ..reader import Reader
from .model import Range
from .plan import Segment, as_heard, continues
from .videos import Video

PACKET = 1024  # samples in an AAC packet
DECLICK = 0.004  # seconds of fade on each side of a cut
MAX_FADE = 0.15  # seconds, in a dissolve: a longer fade would swallow the first word
GAIN_RAMP = 2048  # samples in which the gain changes inside a span
WARM_UP = Fraction(1, 10)  # decoders need earlier packets to give true samples
CLOCK_SLACK = 0.02  # timestamps may wander this far before it counts as a gap or an overlap
MAX_DAMAGED = 10  # packets in a row

Block = np.ndarray
Open = Callable[[Path], Reader]


class Part(NamedTuple):
    """One range's share of a span. Ranges that play straight on share a span."""

    number: int  # the range's index among the pieces
    position: int  # in the output
    gain: float  # the range's own


@dataclass(frozen=True, slots=True)
class SoundSpan:
    """An unbroken part of a source's sound, in samples. Its ends may overlap its neighbours'."""

    path: Path
    stream: int
    start: int
    length: int
    position: int  # in the output
    fade_in: int
    fade_out: int
    parts: tuple[Part, ...] = ()
    gain: float = 1.0  # from levelling
    on_grid: bool = False  # its source packets line up with the output's

    @property
    def end_position(self) -> int:
        return self.position + self.length

    @property
    def has_gain(self) -> bool:
        return self.gain != 1 or any(part.gain != 1 for part in self.parts)


@dataclass(frozen=True, slots=True)
class SoundFormat:
    rate: int
    layout: str
    channels: int

    def frame(self, block: Block, pts: int) -> av.AudioFrame:
        frame = av.AudioFrame("flt", self.layout, len(block))
        frame.planes[0].update(block.astype(np.float32, copy=False).tobytes())
        frame.sample_rate, frame.pts, frame.time_base = self.rate, pts, Fraction(1, self.rate)
        return frame

    def block(self, frame: av.AudioFrame) -> Block:
        """View a frame of interleaved floats as a block."""
        count = frame.samples * self.channels
        samples = np.frombuffer(memoryview(frame.planes[0]), np.float32, count)
        return samples.reshape(-1, self.channels)


def plan_spans(
    segments: Sequence[Segment], streams: Mapping[Video, int], rate: int, crossfade: float
) -> list[SoundSpan]:
    """Place each range's sound. Positions are rounded from exact times, so nothing drifts."""
    segments = as_heard(segments)
    edges = [None, *segments, None]
    spans: list[SoundSpan] = []
    for before, segment, after in zip(edges, segments, edges[2:], strict=False):
        if not isinstance(segment.piece, Range) or segment.video not in streams:
            continue
        early, _, crossed_in = _overlap(before, segment, crossfade)
        _, late, crossed_out = _overlap(segment, after, crossfade)
        start, position, end = (
            round(time * rate)
            for time in (
                segment.start - early,
                segment.position - early,
                segment.end_position + late,
            )
        )
        fade_in, fade_out = (
            round((crossed or min(max(float(fade), crossfade / 2, DECLICK), MAX_FADE)) * rate)
            for crossed, fade in ((crossed_in, segment.fade_in), (crossed_out, segment.fade_out))
        )
        part = Part(segment.number, round(segment.position * rate), 10 ** (segment.piece.gain / 20))
        if spans and before and continues(before, segment):
            length, parts = end - spans[-1].position, (*spans[-1].parts, part)
            spans[-1] = replace(spans[-1], length=length, fade_out=fade_out, parts=parts)
        elif end > position:
            where = segment.video.path, streams[segment.video], start, end - position, position
            spans.append(SoundSpan(*where, fade_in, fade_out, (part,)))
    return spans


def _overlap(
    before: Segment | None, after: Segment | None, crossfade: float
) -> tuple[Fraction, Fraction, Fraction]:
    """How early the sound after a join starts, how late that before it ends, and their overlap.

    A last frame may outlast its range's bound. Then its sound ends early.
    """
    early = late = zero = Fraction(0)
    if before and isinstance(before.piece, Range):
        late = Fraction(min(before.piece.bounds[1], before.video.info.duration + 1)) - before.end
        late = max(late, Fraction(min(before.piece.end - before.end, 0)))
    if not (
        before and after and isinstance(before.piece, Range) and isinstance(after.piece, Range)
    ):
        return zero, min(late, zero), zero
    half = min(Fraction(crossfade) / 2, before.length / 4, after.length / 4)
    early = min(half, max(after.start - Fraction(max(after.piece.bounds[0], 0)), zero))
    late = min(half, late, max(Fraction(before.video.info.duration) - before.end, zero))
    if early + late < 2 * DECLICK:
        return zero, min(late, zero), zero
    return early, late, early + late


def mix(
    readers: Open, sound: SoundFormat, spans: Sequence[SoundSpan], start: int, end: int
) -> Iterator[Block]:
    """The output's samples from `start` to `end`."""
    overlap = np.zeros((0, sound.channels), np.float32)  # the last span's samples after `start`
    for index in range(bisect_right(spans, start, key=lambda s: s.end_position), len(spans)):
        span = spans[index]
        if span.position >= end:
            break
        yield from _silence(sound, span.position - start)
        at, stop = max(start, span.position), min(end, span.end_position)
        following = spans[index + 1].position if index + 1 < len(spans) else stop
        start, held = min(max(following, at), stop), [overlap[:0]]
        for block in read(readers, sound, span, at - span.position, stop - span.position):
            block = _shaped(block, span, at - span.position)
            if len(overlap):
                block = block.copy()
                block[: len(overlap)] += overlap[: len(block)]
                overlap = overlap[len(block) :]
            if at < start:
                yield block[: start - at]
            if at + len(block) > start:
                held.append(block[max(0, start - at) :])
            at += len(block)
        overlap = np.concatenate(held)
    yield from _silence(sound, end - start)


def read(
    readers: Open, sound: SoundFormat, span: SoundSpan, start: int, end: int
) -> Iterator[Block]:
    """The span's own samples from `start` to `end`, with silence where the source has none."""
    at, time = None, Fraction(span.start + start, sound.rate)
    for stated, block in _decode(readers(span.path), span.stream, sound, time):
        stated -= span.start
        if span.on_grid:  # the container may have rounded the time
            stated = round((stated + span.position) / PACKET) * PACKET - span.position
        if at is None or abs(stated - at) > CLOCK_SLACK * sound.rate:
            at = stated
        if at >= end:
            break
        yield from _silence(sound, at - start)
        start = max(start, at)
        wanted = block[start - at : end - at]
        at += len(block)
        if len(wanted):
            yield wanted
            start += len(wanted)
    yield from _silence(sound, end - start)


def _decode(
    reader: Reader, stream: int, sound: SoundFormat, time: Fraction
) -> Iterator[tuple[int, Block]]:
    """Decode from a little before `time`. Yields each block with its first sample's number."""
    kind, resampler, following, damaged = None, None, 0, 0
    zero = float(reader.zero)
    with blaming(reader.path):
        for packet in reader.packets(time - WARM_UP, stream):
            try:
                frames = packet.decode()
            except av.FFmpegError:  # as in players, a damaged packet is a moment of silence
                damaged += 1
                if damaged > MAX_DAMAGED:
                    raise
                continue
            damaged = 0
            for frame in frames:
                if resampler is None or kind != (frame.format.name, frame.layout.name, frame.rate):
                    kind = (frame.format.name, frame.layout.name, frame.rate)
                    resampler = av.AudioResampler("flt", sound.layout, sound.rate)
                for part in resampler.resample(frame):
                    at = following if part.time is None else round((part.time - zero) * sound.rate)
                    following = at + part.samples
                    yield at, sound.block(part)


def _shaped(block: Block, span: SoundSpan, offset: int) -> Block:
    """Apply the span's gains and fades to a block that is `offset` samples into it."""
    gain = span.gain * span.parts[0].gain
    changes = [(old, new) for old, new in pairwise(span.parts) if old.gain != new.gain]
    fades = offset < span.fade_in or offset + len(block) > span.length - span.fade_out
    if not (fades or changes):
        return block if gain == 1 else block * np.float32(gain)
    places = np.arange(offset, offset + len(block)) + 0.5
    level = np.minimum(_fade(places, span.fade_in), _fade(span.length - places, span.fade_out))
    for old, new in changes:
        done = ((places + span.position - new.position) / GAIN_RAMP + 0.5).clip(0, 1)
        level *= (new.gain / old.gain) ** done
    return block * (gain * level).astype(np.float32)[:, None]


def _fade(places: np.ndarray, length: int) -> np.ndarray:
    """The gains of a sine fade, which keeps the power steady in a cross-fade.

    A short fade is squared, or it would click.
    """
    return np.sin(np.pi / 2 * np.minimum(places / length, 1)) ** (2 if length < PACKET else 1)


def _silence(sound: SoundFormat, count: int) -> Iterator[Block]:
    for done in range(0, count, sound.rate):
        yield np.zeros((min(sound.rate, count - done), sound.channels), np.float32)
