"""Laying voice-overs and a bed of music over the film's own sound."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import av
import numpy as np

from ...base.errors import FileError
from ..opening import open_sound_file
from ..soundtrack import Soundtrack
from .loudness import Level, measure, together
from .samples import Block, SoundFormat, SoundSpan

# Loudness in LUFS, and changes to it in dB.
VOICE_RANGE = (-27.0, -17.0)  # a voice-over is as loud as the film, within these
FILM_UNDER_VOICE = -16.0  # below the voice, however loud that clip is
LEAST_DUCKING = -12.0
MUSIC_ALONE, MUSIC_UNDER_SPEECH = -6.0, -15.0  # below the voice
FILM_BETWEEN_LINES = -6.0  # so that the bed, not the film's own score, carries the joins

RAMP = 0.25  # seconds in which a level changes
LINE_MARGIN = 0.4  # subtitles are only about in time with their voices
MUSIC_FADE_IN, MUSIC_FADE_OUT, LOOP_FADE = 0.5, 2.0, 2.0
MAX_MUSIC_SECONDS = 15 * 60  # it is held in memory, and repeats after that
STEPS = 100  # an envelope has this many gains for each second

Stretches = Iterable[tuple[float, float, float]]  # start, end, and a change in dB


class Mixer:
    def __init__(
        self,
        soundtrack: Soundtrack,
        sound: SoundFormat,
        length: int,
        spans: Sequence[SoundSpan],
        levels: Sequence[Level],
        lines: Sequence[tuple[float, float]],
    ) -> None:
        """`levels` are those of the film's `spans`, and `lines` are when its actors speak."""
        self._sound, self._length, rate = sound, length, sound.rate
        self._times = np.arange(length * STEPS // rate + 2) / STEPS
        film = together(spans, levels)
        target = np.mean(VOICE_RANGE) if film.is_silent else np.clip(film.loudness, *VOICE_RANGE)
        self._voices = self._load_voices(soundtrack, float(target))
        spoken = [(start / rate, (start + len(voice)) / rate) for start, voice in self._voices]
        self._film_gain = self._envelope(
            (*pair, self._ducking(*pair, spans, levels, float(target))) for pair in spoken
        )
        self._music = None
        if soundtrack.music and soundtrack.music_volume:
            lines = [(start - LINE_MARGIN, end + LINE_MARGIN) for start, end in lines]
            if lines:
                speaking = 1 - self._envelope((*line, -np.inf) for line in lines)
                floor = _gain(FILM_BETWEEN_LINES)
                self._film_gain = np.minimum(self._film_gain, floor + (1 - floor) * speaking)
            # With no subtitles, anybody may be speaking at any time.
            speech = chain(spoken, lines or ([] if film.is_silent else [(0, length / rate)]))
            dips = self._envelope((*pair, MUSIC_UNDER_SPEECH - MUSIC_ALONE) for pair in speech)
            edges = (self._times / MUSIC_FADE_IN, (length / rate - self._times) / MUSIC_FADE_OUT)
            self._music, level = self._load_music(soundtrack.music)
            volume = soundtrack.music_volume * level.gain_to(float(target) + MUSIC_ALONE, np.inf)
            self._music_gain = volume * dips * np.minimum(*edges).clip(0, 1)

    def mix(self, blocks: Iterable[Block], start: int) -> Iterator[Block]:
        """Add voices and music to the film's blocks, which begin at sample `start`."""
        for film in blocks:
            places = np.arange(start, start + len(film))
            times = places / self._sound.rate
            block = film * np.interp(times, self._times, self._film_gain)[:, None]
            for first, voice in self._voices:
                if first < start + len(block) and start < first + len(voice):
                    part = voice[max(0, start - first) : start + len(block) - first]
                    self._add(block[max(0, first - start) :][: len(part)], part)
            if self._music is not None:
                gain = np.interp(times, self._times, self._music_gain)[:, None]
                self._add(block, self._music[self._loop(places)] * gain)
            yield block
            start += len(block)

    def _add(self, block: Block, part: Block) -> None:
        """Mix `part` into `block`: a voice in the centre, and music front left and right."""
        if block.shape[1] == 1:
            block += part.sum(axis=1, keepdims=True) / np.sqrt(part.shape[1])
        elif part.shape[1] == 1 and block.shape[1] > 2:
            block[:, 2:3] += part
        else:
            block[:, :2] += part * np.sqrt(part.shape[1] / 2)

    def _load_voices(self, soundtrack: Soundtrack, target: float) -> list[tuple[int, Block]]:
        if not soundtrack.voice_volume:
            return []
        mono = SoundFormat(self._sound.rate, "mono", 1)
        starts = [round(voice.start * mono.rate) for voice in soundtrack.voice_overs]
        voices = [
            (start, _load(voice.path, mono, self._length - start, np.float32))
            for start, voice in zip(starts, soundtrack.voice_overs, strict=True)
            if start < self._length
        ]
        gain = measure((voice for _, voice in voices), mono).gain_to(target, np.inf)
        for _, voice in voices:
            voice *= gain * soundtrack.voice_volume
        return voices

    def _load_music(self, path: Path) -> tuple[Block, Level]:
        """Load the music. If it must repeat, its end is faded into its beginning."""
        rate = self._sound.rate
        stereo = SoundFormat(rate, "stereo", 2)
        music = _load(path, stereo, min(self._length, MAX_MUSIC_SECONDS * rate), np.float16)
        level = measure((music[at : at + rate] for at in range(0, len(music), rate)), stereo)
        if not len(music):
            raise FileError(path, "holds no sound")
        self._restart = 0
        if len(music) < self._length:
            audible = np.flatnonzero(np.abs(music[:, 0]) >= _gain(level.peak - 40))
            music = music[: audible[-1] + 1] if len(audible) else music
            self._restart = fade = min(round(LOOP_FADE * rate), len(music) // 4)
            angles = np.linspace(0, np.pi / 2, fade)[:, None]
            end = slice(len(music) - fade, None)
            music[end] = music[end] * np.cos(angles) + music[:fade] * np.sin(angles)
        return music, level

    def _loop(self, places: np.ndarray) -> np.ndarray:
        assert self._music is not None
        repeated = self._restart + (places - self._restart) % (len(self._music) - self._restart)
        return np.where(places < self._restart, places.clip(0), repeated)

    def _ducking(
        self,
        start: float,
        end: float,
        spans: Sequence[SoundSpan],
        levels: Sequence[Level],
        target: float,
    ) -> float:
        rate = self._sound.rate
        under = (
            together([span], [level]).loudness
            for span, level in zip(spans, levels, strict=True)
            if span.position < (end - RAMP) * rate and (start + RAMP) * rate < span.end_position
        )
        return min(LEAST_DUCKING, target + FILM_UNDER_VOICE - max(under, default=-np.inf))

    def _envelope(self, stretches: Stretches) -> np.ndarray:
        """Make a gain for each time step. It has finished falling when a stretch starts."""
        gains = np.ones(len(self._times))
        for start, end, change in stretches:
            near = slice(*np.searchsorted(self._times, [start - RAMP, end + RAMP]))
            outside = np.maximum(start - self._times[near], self._times[near] - end).clip(0) / RAMP
            gains[near] = np.minimum(gains[near], _gain(change) + (1 - _gain(change)) * outside)
        return gains


def _load(path: Path, sound: SoundFormat, most: int, kind: type) -> Block:
    """Decode up to `most` samples of a sound file."""
    blocks: list[Block] = [np.zeros((0, sound.channels), kind)]
    count = 0
    resampler = av.AudioResampler("flt", sound.layout, sound.rate)
    with open_sound_file(path) as (container, stream):
        for frame in chain(container.decode(stream), [None]):
            for part in resampler.resample(frame):
                blocks.append(np.nan_to_num(sound.block(part)).clip(-4, 4).astype(kind))
                count += part.samples
            if count >= most:
                break
    return np.concatenate(blocks)[:most]


def _gain(decibels: float) -> float:
    return 10 ** (decibels / 20)
