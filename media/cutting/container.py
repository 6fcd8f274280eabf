"""Adding chapters, and streams with headers of our own, to the output's container."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from io import BytesIO
from itertools import pairwise
from typing import Any

import av
from av.container import OutputContainer

from .plan import Segment

MILLISECOND = Fraction(1, 1000)


def add_chapters(container: OutputContainer, segments: Sequence[Segment]) -> None:
    """Add the chapters. The first starts at 0, since MP4 allows no time outside them."""
    titled = [segment for segment in segments if segment.piece.chapter is not None]
    edges = [0, *(round(segment.position * 1000) for segment in titled[1:])]
    edges.append(round(segments[-1].end_position * 1000))
    container.set_chapters(
        [
            {
                "id": number,
                "start": start,
                "end": end,
                "time_base": MILLISECOND,
                "metadata": {"title": plain(segment.piece.chapter or "")},
            }
            for number, (segment, (start, end)) in enumerate(
                zip(titled, pairwise(edges), strict=False), 1
            )
        ]
    )


def add_like_encoder(container: OutputContainer, codec: str, start: Callable[[Any], None]) -> Any:
    """Add a stream with the parameters of an encoder, which `start` sets up and opens.

    PyAV refuses to change an open encoder's extradata, but allows it in a copy of its stream.
    """
    with av.open(BytesIO(), "w", "matroska") as scratch:
        template = scratch.add_stream(codec)
        start(template.codec_context)
        scratch.start_encoding()
        return container.add_stream_from_template(template, opaque=True)


def plain(text: str, limit: int = 250) -> str:
    """Shorten the text to `limit` bytes of UTF-8, and remove NUL, which would end a C string."""
    return text.replace("\0", "").encode(errors="replace")[:limit].decode(errors="ignore")
