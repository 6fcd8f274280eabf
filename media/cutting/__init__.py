"""Exact cuts that copy what they can and encode the rest."""

from collections.abc import Sequence
from pathlib import Path

from ...base.progress import SILENT, Progress
from .model import (
    CARD_SECONDS,
    CROSSFADE_SECONDS,
    VIDEO_OUTPUT_SUFFIXES,
    Card,
    CutOptions,
    CutReport,
    Piece,
    Range,
    Source,
    Still,
)

__all__ = [
    "CARD_SECONDS",
    "CROSSFADE_SECONDS",
    "VIDEO_OUTPUT_SUFFIXES",
    "Card",
    "CutOptions",
    "CutReport",
    "Piece",
    "Range",
    "Source",
    "Still",
    "cut_video",
]


def cut_video(
    source: Source | Path,
    pieces: Sequence[Piece],
    output: Path,
    options: CutOptions | None = None,
    progress: Progress = SILENT,
) -> CutReport:
    """Write the pieces, in the order given, to `output`: whole, or not at all.

    A range that names no source of its own is taken from `source`.
    """
    from .cut import cut  # loads FFmpeg

    source = source if isinstance(source, Source) else Source(source)
    return cut(source, pieces, output, options or CutOptions(), progress)
