"""Subtitles as MP4 and MOV hold them: 3GPP timed text, one sample on screen at a time."""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from av.container import OutputContainer
from av.stream import Stream
from av.subtitles.codeccontext import SubtitleCodecContext

from ..cue import Cue
from .container import plain

MAX_CUE_BYTES = 2000
_FACES = {"b": 1, "i": 2, "u": 4}
_MARKUP = re.compile(r"<(/?)\s?([bius])\s?>|</?font\b[^<>]*>|\{\\[^{}]*\}", re.IGNORECASE)
_FONT_SIZE = 16
# The encoder takes its look from an ASS header: white text at the bottom centre.
_STYLE = f"""[Script Info]
ScriptType: v4.00+
PlayResX: 384
PlayResY: 288

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,{_FONT_SIZE},&Hffffff,&Hff000000,2
"""


def add_timed_text(container: OutputContainer) -> Stream:
    stream = container.add_stream("mov_text")
    cast(SubtitleCodecContext, stream.codec_context).subtitle_header = _STYLE.encode()
    return stream


def one_at_a_time(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Cues that overlap are shown together."""
    waiting = sorted(cues, key=lambda cue: cue.start)[::-1]
    showing: list[Cue] = []
    for start, end in pairwise(sorted({time for cue in cues for time in (cue.start, cue.end)})):
        while waiting and waiting[-1].start <= start:
            showing.append(waiting.pop())
        if showing := [cue for cue in showing if cue.end > start]:
            yield Cue(start, end, "\n".join(cue.text for cue in showing))


def timed_text_sample(markup: str) -> bytes:
    """Encode a cue as its bare text, then a box that lists its bold, italic and underlined runs."""
    text, styles, face = "", [], 0
    parts = _MARKUP.split(plain(markup, MAX_CUE_BYTES)) + [None] * 2
    for run, closing, name in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if run and face:
            style = (len(text), len(text) + len(run), 1, face, _FONT_SIZE, 0xFFFFFFFF)
            styles.append(struct.pack(">HHHBBI", *style))
        text += run
        flag = _FACES.get((name or "").lower(), 0)
        face = face & ~flag if closing else face | flag
    box = struct.pack(">I4sH", 10 + 12 * len(styles), b"styl", len(styles)) if styles else b""
    data = text.encode()
    return len(data).to_bytes(2) + data + box + b"".join(styles)
