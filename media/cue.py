"""Timed text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True, slots=True)
class Cue:
    """Text timed in seconds of playback. It has markup only inside a SubtitleTrack."""

    start: float
    end: float
    text: str

    @property
    def middle(self) -> float:
        """The cue's midpoint, which decides the scene or the clip that it belongs to."""
        return (self.start + self.end) / 2

    def moved(self, shift: float, rate: float = 1.0) -> "Cue":
        start, end = (round(time * rate + shift, 3) for time in (self.start, self.end))
        return Cue(start, end, self.text)


@dataclass(frozen=True, slots=True)
class SubtitleTrack:
    """Subtitles as their author wrote them, with sound captions, lyrics, labels and signs.

    The text has SubRip's markup: <i>, <b>, <u>, <font> and {\\anN}. The models read
    `subtitles.spoken_cues(track.cues)` instead.
    """

    cues: tuple[Cue, ...] = ()
    signs: tuple[Cue, ...] = ()  # translate what is on screen, so nobody says them
    language: str | None = None  # a two-letter code
    title: str | None = None
    forced: bool = False
    hearing_impaired: bool = False
    stream: int | None = None  # its index in the video, if it is from there

    @property
    def shown(self) -> tuple[Cue, ...]:
        """Everything that a player displays, in time order."""
        return in_order((*self.cues, *self.signs))

    def moved(self, move: Callable[[Cue], Cue]) -> "SubtitleTrack":
        cues, signs = (in_order(map(move, cues)) for cues in (self.cues, self.signs))
        return replace(self, cues=cues, signs=signs)


def in_order(cues: Iterable[Cue]) -> tuple[Cue, ...]:
    return tuple(sorted(cues, key=lambda cue: cue.start))


def pauses_around(cues: Sequence[Cue]) -> list[float]:
    """Return the seconds of silence before each cue, and after the last. Both ends are infinite."""
    pauses, quiet_from = [], -inf
    for cue in cues:
        pauses.append(max(0.0, cue.start - quiet_from))
        quiet_from = max(quiet_from, cue.end)
    return [*pauses, inf]
