"""The pixels and colours of a decoded picture subtitle."""

import struct
from collections.abc import Iterator
from typing import cast

import av
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.subtitle import BitmapSubtitle, SubtitleSet

from ..overlays import Bitmap
from .container import MILLISECOND

_COLOUR_TABLE = 0x12  # the type of a DVB segment


def bitmaps_of(picture: SubtitleSet, screen: tuple[int, int]) -> Iterator[Bitmap]:
    rects = [rect for rect in picture.rects if isinstance(rect, BitmapSubtitle)]
    if not all(rect.width and rect.height and rect.planes for rect in rects):
        return
    for rect, palette in zip(rects, _palettes(picture), strict=False):
        size = rect.width, rect.height
        yield Bitmap(bytes(rect.planes[0]), palette, (rect.x, rect.y), size, screen)


def _palettes(picture: SubtitleSet) -> Iterator[bytes]:
    """Yield each rectangle's RGBA palette.

    PyAV does not give it, so it is read from the picture as a DVB subtitle (ETSI EN 300 743).
    """
    encoder = cast(SubtitleCodecContext, av.CodecContext.create("dvbsub", "w"))
    encoder.time_base, picture.start_display_time = MILLISECOND, 0
    data, at = bytes(encoder.encode_subtitle(picture)), 0
    while at + 6 <= len(data):
        kind, length = struct.unpack_from(">xB2xH", data, at)
        if kind == _COLOUR_TABLE:
            entries = struct.iter_unpack("2x4B", data[at + 8 : at + 6 + length])
            yield b"".join(_rgba(*entry) for entry in entries)
        at += 6 + length


def _rgba(luma: int, red: int, blue: int, transparency: int) -> bytes:
    """Convert Y, Cr and Cb of BT.601."""
    grey, red, blue = 1.164 * (luma - 16), red - 128, blue - 128
    colour = grey + 1.596 * red, grey - 0.813 * red - 0.392 * blue, grey + 2.017 * blue
    return bytes([*(min(max(round(level), 0), 255) for level in colour), 255 - transparency])
