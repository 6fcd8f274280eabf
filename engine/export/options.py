"""Choices about how a recap is written."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ExportOptions:
    title_card: str | None = None
    turning_point_cards: bool = False
    dissolve: float = 0.0  # seconds
    even_loudness: bool = False
    height: int | None = None  # scale down to this many lines, for sharing
    handles: float = 0.0  # timelines: extra seconds on each side of a clip
