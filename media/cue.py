"""Timed text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Cue:
    """Plain text, in seconds from the start of playback."""

    start: float
    end: float
    text: str
