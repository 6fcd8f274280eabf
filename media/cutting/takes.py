"""One sound track's samples, as the output needs them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import av
import numpy as np

from media.cutting.model import Card
from media.cutting.plan import Clip, continues
from media.probe import blaming
from media.reader import Reader

PACKET = 1024  # samples in an AAC packet
DECLICK = 0.004  # seconds of fade on each side of a cut
MAX_FADE = 0.15  # in a dissolve: longer would swallow the first word
WARM_UP = Fraction(1, 5)  # decoders need earlier packets to give true samples
CLOCK_SLACK = 0.02  # timestamps may wander this far before it counts as a gap or an overlap


@dataclass(frozen=True, slots=True)
class Take:
    """An unbroken part of the source's sound. All in samples."""

    start: int
    length: int
    position: int  # in the output
    fade_in: int
    fade_out: int
    gain: float = 1.0
    on_grid: bool = False  # its source packets line up with the output's

    @property
    def end_position(self) -> int:
        return self.position + self.length


@dataclass(frozen=True, slots=True)
class SoundFormat:
    index: int  # of the source's stream
    rate: int
    layout: str

    @property
    def channels(self) -> int:
        return av.AudioLayout(self.layout).nb_channels

    def frame(self, samples: np.ndarray, pts: int) -> av.AudioFrame:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", self.layout)
        frame.sample_rate, frame.pts, frame.time_base = self.rate, pts, Fraction(1, self.rate)
        return frame


def plan_takes(clips: Sequence[Clip], rate: int) -> list[Take]:
    """Positions are rounded from exact times, never summed, so nothing drifts."""
    takes: list[Take] = []
    for index, clip in enumerate(clips):
        if isinstance(clip.piece, Card):
            continue
        position, end = round(clip.position * rate), round(clip.end_position * rate)
        fade_in, fade_out = (
            round(min(max(float(fade), DECLICK), MAX_FADE) * rate)
            for fade in (clip.fade_in, clip.fade_out)
        )
        if index and continues(clips[index - 1], clip):
            takes[-1] = replace(takes[-1], length=end - takes[-1].position, fade_out=fade_out)
        else:
            takes.append(
                Take(round(clip.start * rate), end - position, position, fade_in, fade_out)
            )
    return takes


def mix(
    reader: Reader, sound: SoundFormat, takes: Sequence[Take], start: int, end: int
) -> Iterator[np.ndarray]:
    """The output's samples from `start` to `end`, in blocks of (channels, samples)."""
    for take in takes[bisect_right(takes, start, key=lambda take: take.end_position) :]:
        if take.position >= end:
            break
        yield from _silence(sound, take.position - start)
        start = max(start, take.position)
        stop = min(end, take.end_position)
        for block in read(reader, sound, take, start - take.position, stop - take.position):
            yield block * _envelope(take, start - take.position, block.shape[1])
            start += block.shape[1]
    yield from _silence(sound, end - start)


def read(
    reader: Reader, sound: SoundFormat, take: Take, start: int, end: int
) -> Iterator[np.ndarray]:
    """The take's own samples from `start` to `end`, with silence where the source has none."""
    at = None
    for stated, block in _decode(reader, sound, Fraction(take.start + start, sound.rate)):
        stated -= take.start
        if take.on_grid:  # the container may have rounded the time
            stated = round((stated + take.position) / PACKET) * PACKET - take.position
        if at is None or abs(stated - at) > CLOCK_SLACK * sound.rate:
            at = stated
        if at >= end:
            break
        yield from _silence(sound, at - start)
        start = max(start, at)
        wanted = block[:, start - at : end - at]
        at += block.shape[1]
        if wanted.size:
            yield wanted
            start += wanted.shape[1]
    yield from _silence(sound, end - start)


def _decode(reader: Reader, sound: SoundFormat, time: Fraction) -> Iterator[tuple[int, np.ndarray]]:
    """Blocks from before `time` on, each with the sample that it starts at."""
    kind, resampler, following = None, None, 0
    with blaming(reader.path):
        for packet in reader.packets(time - WARM_UP, sound.index):
            try:
                frames = packet.decode()
            except av.InvalidDataError:  # as players do: a damaged packet is a moment of silence
                continue
            for frame in frames:
                if resampler is None or kind != (frame.format.name, frame.layout.name, frame.rate):
                    kind = (frame.format.name, frame.layout.name, frame.rate)
                    resampler = av.AudioResampler("fltp", sound.layout, sound.rate)
                for block in resampler.resample(frame):
                    at = following if block.pts is None else round(reader.time(block) * sound.rate)
                    following = at + block.samples
                    yield at, block.to_ndarray()


def _envelope(take: Take, offset: int, count: int) -> np.ndarray | np.float32:
    if take.fade_in <= offset and offset + count <= take.length - take.fade_out:
        return np.float32(take.gain)
    places = np.arange(offset, offset + count) + 0.5
    ramp = np.minimum(places / take.fade_in, (take.length - places) / take.fade_out).clip(0, 1)
    return (take.gain * np.sin(ramp * np.pi / 2) ** 2).astype(np.float32)


def _silence(sound: SoundFormat, count: int) -> Iterator[np.ndarray]:
    for done in range(0, count, sound.rate):
        yield np.zeros((sound.channels, min(sound.rate, count - done)), np.float32)
