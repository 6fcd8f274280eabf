"""Measuring loudness, as EBU R 128 does, and bringing parts of a cut to the same."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import av
import av.filter
import numpy as np

from ...base.spans import Span
from .samples import Block, SoundFormat, SoundSpan

MAX_CHANGE = 18.0  # dB
CEILING = -1.0  # dB below full scale
SILENCE = -60.0  # LUFS: anything quieter is left alone
CLOSE_ENOUGH = 2.0  # dB: a video this near to the others is left as it is, and can be copied

# Levelling the spans of a cut, in dB.
MAX_LIMITING = 6.0  # a span's peaks may be raised this far above the ceiling, for the limiter
OVER_DIALOGUE = 3.0  # a span as a whole may be this much louder than the level of dialogue
UNDER_DIALOGUE = 3.0  # a quiet span with no words is raised only to this far below that level
LEAST_DIALOGUE = 8  # readings, of which there are ten a second
READING_GATE = 10.0  # readings this far below the mean are pauses, as in EBU R 128


class Level(NamedTuple):
    loudness: float  # LUFS
    peak: float  # dB
    dialogue: float | None = None  # LUFS, while somebody speaks

    @property
    def is_silent(self) -> bool:
        return self.loudness <= SILENCE

    def gain_to(self, target: float, most: float = MAX_CHANGE) -> float:
        """The gain that comes nearest to the target loudness without clipping."""
        change = min(max(target - self.loudness, -most), most, CEILING - self.peak)
        return 1.0 if self.is_silent else 10 ** (change / 20)


def measure(blocks: Iterable[Block], sound: SoundFormat, lines: Sequence[Span] = ()) -> Level:
    """Measure the blocks. `lines` are when somebody speaks, in seconds from their start."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=sound.rate, layout=sound.layout)
    meter = graph.add("ebur128", "metadata=1")
    graph.link_nodes(source, meter, graph.add("abuffersink")).configure()
    loudness, peak, done, readings = SILENCE, 1e-9, 0, []
    for block in filter(len, blocks):
        peak = max(peak, float(np.abs(block).max()))
        graph.push(sound.frame(block, done))
        done += len(block)
        with suppress(av.BlockingIOError):
            while True:
                found = graph.pull().metadata
                loudness = float(found.get("lavfi.r128.I", loudness))
                readings.append(float(found.get("lavfi.r128.M", "-inf")))
    return Level(loudness, 20 * math.log10(peak), _dialogue(np.array(readings), lines))


def _dialogue(readings: np.ndarray, lines: Sequence[Span]) -> float | None:
    """The loudness during the lines. Each reading is of the 0.4 s before it."""
    middles = (np.arange(len(readings)) + 1) / 10 - 0.2
    spoken = np.zeros(len(readings), bool)
    for start, end in lines:
        spoken[slice(*np.searchsorted(middles, [start, end]))] = True
    powers = 10 ** (readings[spoken & (readings > SILENCE)] / 10)
    if len(powers) < LEAST_DIALOGUE:
        return None
    return 10 * math.log10(powers[powers > powers.mean() / 10 ** (READING_GATE / 10)].mean())


def together(spans: Sequence[SoundSpan], levels: Sequence[Level]) -> Level:
    """The level of the spans played one after another, at their gains."""
    pairs = [
        (span, level) for span, level in zip(spans, levels, strict=True) if not level.is_silent
    ]
    if not pairs:
        return Level(SILENCE, SILENCE)
    powers = [span.gain**2 * 10 ** (level.loudness / 10) for span, level in pairs]
    power = np.average(powers, weights=[span.length for span, _ in pairs])
    peak = max(level.peak + 20 * math.log10(span.gain) for span, level in pairs)
    return Level(10 * math.log10(power), peak)


def even_spans(
    spans: Sequence[SoundSpan], levels: Sequence[Level], least: float
) -> list[SoundSpan]:
    """Bring each span to the median loudness, or to `least`, by its dialogue if it has any.

    The result must go through the limiter.
    """
    audible = [level for level in levels if not level.is_silent]
    if not audible:
        return list(spans)
    spoken = [level for level in audible if level.dialogue is not None]
    usual = max(median(map(_heard_as, spoken or audible)), least)
    reachable = min(_heard_as(each) + CEILING + MAX_LIMITING - each.peak for each in audible)
    target = min(usual, max(reachable, usual - 6))
    return [
        replace(span, gain=10 ** (_change(level, target, bool(spoken)) / 20))
        for span, level in zip(spans, levels, strict=True)
    ]


def _heard_as(level: Level) -> float:
    return max(level.dialogue or level.loudness, level.loudness - OVER_DIALOGUE)


def _change(level: Level, target: float, among_dialogue: bool) -> float:
    """The decibels that bring a span towards the target.

    What is nearly silent is mostly noise, so it rises by no more than it is above silence.
    """
    if level.is_silent:
        return 0.0
    change = target - _heard_as(level)
    if change > 0 and among_dialogue and level.dialogue is None:
        change = max(0.0, change - UNDER_DIALOGUE)
    most = min(MAX_CHANGE, level.loudness - SILENCE, CEILING + MAX_LIMITING - level.peak)
    return min(max(change, -MAX_CHANGE), most)


def even_videos(spans: Sequence[SoundSpan], levels: Sequence[Level]) -> list[SoundSpan]:
    """Give each video one gain, so that a whisper in it stays quieter than a shout."""
    places: dict[object, list[int]] = {}
    for place, span in enumerate(spans):
        places.setdefault(span.path, []).append(place)
    own = [together([spans[n] for n in ns], [levels[n] for n in ns]) for ns in places.values()]
    gains = {
        path: gain if abs(20 * math.log10(gain)) > CLOSE_ENOUGH or level.peak > 0 else 1.0
        for path, level, gain in zip(places, own, _gains(own), strict=True)
    }
    return [replace(span, gain=gains[span.path]) for span in spans]


def _gains(levels: Sequence[Level]) -> list[float]:
    """The gains that bring all levels to the median loudness, or lower if one would clip."""
    audible = [level for level in levels if not level.is_silent]
    if not audible:
        return [1.0] * len(levels)
    usual = median(level.loudness for level in audible)
    reachable = min(level.loudness + CEILING - level.peak for level in audible)
    return [level.gain_to(min(usual, max(reachable, usual - 6))) for level in levels]
