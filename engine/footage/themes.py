"""Title sequences and credits, by the music that neighbouring episodes share.

Each moment of sound gets a short code, from how the balance of its bands is changing (Haitsma and
Kalker, 2002). The same recording gives many equal codes at one offset.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...base.progress import Progress
from ...base.spans import Span, length, subtract
from ...media.audio import RATE
from ..timing import Alignment, Extra, cues_inside
from .cached_video import CachedVideo

SEARCHED = {"titles": 600.0, "credits": 240.0}  # seconds from the start and from the end
SHORTEST, LONGEST = 8.0, 180.0
AGREEMENT = 0.72  # the least share of equal bits; unrelated sound has a half
_STEP = 0.064  # seconds between codes
_WINDOW = 8192
_BANDS = np.geomspace(200, 4000, 18) * _WINDOW // RATE  # 17 bands give 16 bits
_SMOOTHING = 47  # codes
_SILENT = 1e-3
_OFFSETS = 3


def theme_extras(
    alignments: Sequence[Alignment],
    videos: Sequence[Path | None],
    wanted: Container[int],
    progress: Progress,
) -> list[list[Extra]]:
    """For each `wanted` episode, the music that it shares with the one before or after it."""
    extras: list[list[Extra]] = [[] for _ in alignments]
    with_video = [(at, video) for at, video in enumerate(videos) if video]
    pairs = [(a, b) for a, b in pairwise(with_video) if a[0] in wanted or b[0] in wanted]
    for done, ((a, first), (b, second)) in enumerate(pairs):
        progress("Comparing the episodes' music", done / len(pairs))
        with CachedVideo(first, progress) as one, CachedVideo(second, progress) as other:
            for kind in SEARCHED:
                parts = [_searched(alignments[at], kind) for at in (a, b)]
                for spans in _shared(one, other, *parts):
                    for at, span in zip((a, b), spans, strict=True):
                        extras[at] += [Extra(kind, *span)] * (at in wanted)
    return extras


def _searched(alignment: Alignment, kind: str) -> list[Span]:
    """List the silences at one end of a video. Shared music under a line is still story."""
    seconds = min(SEARCHED[kind], alignment.duration / 3)
    start = 0.0 if kind == "titles" else alignment.duration - seconds
    left_out = cues_inside(alignment.cues, alignment.extras)
    said = [(cue.start, cue.end) for at, cue in enumerate(alignment.cues) if at not in left_out]
    return [(a, b) for a, b in subtract((start, start + seconds), said) if b - a >= SHORTEST]


def _shared(
    one: CachedVideo, other: CachedVideo, parts: Sequence[Span], others: Sequence[Span]
) -> list[tuple[Span, Span]]:
    def compare() -> list[tuple[Span, Span]]:
        a, b = _codes(one, parts), _codes(other, others)
        return [
            (_seconds(parts, start, stop), _seconds(others, start + offset, stop + offset))
            for offset in _likely_offsets(a, b)
            for start, stop in _agreeing(a, b, offset)
        ]

    if not (length(parts) and length(others)):
        return []
    return one.remember(("themes", other.key, parts, others), list[tuple[Span, Span]], compare)


def _seconds(parts: Sequence[Span], start: int, stop: int) -> Span:
    return parts[0][0] + start * _STEP, parts[0][0] + stop * _STEP


def _codes(reader: CachedVideo, parts: Sequence[Span]) -> np.ndarray:
    """Fingerprint the parts: a code for each step from their start, or -1 where it is silent."""

    def listen() -> bytes:
        codes = np.full(int((parts[-1][1] - parts[0][0]) / _STEP) + 1, -1, np.int32)
        for start, end in parts if reader.sound else ():
            assert reader.sound
            at = int(np.ceil((start - parts[0][0]) / _STEP))
            start = parts[0][0] + at * _STEP
            own = _fingerprint(reader.sound.read(start, end - start))
            codes[at : at + len(own)] = own
        return codes.tobytes()

    return np.frombuffer(reader.remember(("sound codes", parts), bytes, listen), np.int32)


def _fingerprint(samples: np.ndarray) -> np.ndarray:
    padded = np.pad(samples, _WINDOW // 2)
    windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[:: int(_STEP * RATE)]
    taper, edges = np.hanning(_WINDOW).astype(np.float32), _BANDS.astype(int)
    energy = np.concatenate(
        [
            np.add.reduceat(np.abs(np.fft.rfft(block * taper)) ** 2, edges, axis=1)[:, :-1]
            for block in np.array_split(windows, 1 + len(windows) // 256)
        ]
    )
    balance = np.diff(np.log(energy + 1e-9), axis=1)
    codes = (balance[2:] > balance[:-2]) @ (1 << np.arange(16))
    return np.where(energy[1:-1].sum(axis=1) > _SILENT, codes, -1)


def _likely_offsets(a: np.ndarray, b: np.ndarray) -> Iterator[int]:
    place = np.full(1 << 16, -1)
    place[b[b >= 0]] = np.flatnonzero(b >= 0)
    at = np.flatnonzero((a >= 0) & (place[a] >= 0))
    votes = np.bincount(place[a[at]] - at + len(a), minlength=1)
    for _ in range(_OFFSETS):
        if votes[best := int(votes.argmax())] < 3:
            return
        yield best - len(a)
        votes[max(0, best - 3) : best + 4] = 0


def _agreeing(a: np.ndarray, b: np.ndarray, offset: int) -> Iterator[tuple[int, int]]:
    """The runs of `a` that sound like `b` at this offset."""
    first, stop = max(0, -offset), min(len(a), len(b) - offset)
    own, other = a[first:stop], b[first + offset : stop + offset]
    differing = np.unpackbits((own ^ other).astype(np.uint16).view(np.uint8)).reshape(-1, 16)
    audible = (own >= 0) & (other >= 0)
    agreement = np.where(audible, 1 - differing.mean(axis=1), 0.5)
    if len(agreement) < _SMOOTHING:
        return
    smooth = np.convolve(agreement - 0.5, np.ones(_SMOOTHING) / _SMOOTHING, "same") + 0.5
    turns = np.flatnonzero(np.diff(smooth > AGREEMENT, prepend=False, append=False))
    for start, end in turns.reshape(-1, 2).tolist():
        if SHORTEST <= (end - start) * _STEP <= LONGEST:
            yield first + start, first + end
