"""Running a picture encoder, and holding it to a floor of quality."""

import math
import struct
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

import av
from av.video.frame import PictureType

from .bitstream import CannotCopy
from .encoding import Encoding, encoder_errors

MIN_PSNR = 46.05  # dB, of each frame's luma
FINEST_QUANTIZER = 6

Timed = tuple[int, av.VideoFrame]


def encode(
    encoding: Encoding, frames: Iterator[Timed], threads: int, header: bytes
) -> Iterator[av.Packet]:
    """The frames' packets, which must all go with `header`.

    A join is encoded at a fixed quantizer, which spares the analysis that takes a third of the
    time. It starts again finer from any frame that falls short of the floor.
    """
    again: deque[Timed] = deque()
    while True:
        encoder = encoding.open(threads)
        if (encoder.extradata or b"") != header:
            raise CannotCopy
        sent: deque[Timed] = deque()
        error_of = _decoded_error(header) if encoding.codec == "hevc" else _reported_error
        for packet in _packets(encoder, encoding, _refilled(again, frames), sent):
            if sent:
                if finer := _finer(encoding, error_of(packet, sent[0][1])):
                    break
                sent.popleft()
            yield packet
        else:
            return
        encoding = finer
        again.extendleft(reversed(sent))


def _refilled(again: deque[Timed], frames: Iterator[Timed]) -> Iterator[Timed]:
    while timed := again.popleft() if again else next(frames, None):
        yield timed


def _packets(
    encoder: av.VideoCodecContext, encoding: Encoding, frames: Iterator[Timed], sent: deque[Timed]
) -> Iterator[av.Packet]:
    kind = PictureType.NONE
    for tick, frame in frames:
        frame.pts, frame.time_base, frame.duration = tick, encoder.time_base, 0
        frame.pict_type = kind
        if encoding.quantizer is not None:
            kind = PictureType.P  # its header allows B-frames only to match the source's
            sent.append((tick, frame))
        with encoder_errors():
            packets = encoder.encode(frame)
        yield from packets
    with encoder_errors():
        packets = encoder.encode(None)
    yield from packets


def _finer(encoding: Encoding, squared_error: float) -> Encoding | None:
    """The encoding to try instead, if a frame with this error is too far from the original."""
    assert encoding.quantizer is not None
    peak = (2**encoding.depth - 1) ** 2 * encoding.width * encoding.height
    shortfall = MIN_PSNR - 10 * math.log10(peak / max(squared_error, 1))
    if shortfall <= 0 or encoding.quantizer <= FINEST_QUANTIZER:
        return None
    steps = 1 + math.ceil(shortfall / 0.75)  # each is worth about that many dB
    return replace(encoding, quantizer=max(FINEST_QUANTIZER, encoding.quantizer - steps))


def _reported_error(packet: av.Packet, original: av.VideoFrame) -> float:
    stats = bytes(packet.get_sidedata("quality_stats"))
    return struct.unpack_from("<Q", stats, 8)[0] if len(stats) >= 16 else 0


def _decoded_error(header: bytes) -> Callable[[av.Packet, av.VideoFrame], float]:
    """For x265, which reports none. Nothing is reordered, so each packet gives its own frame."""
    import numpy as np

    from .planes import planes

    decoder = av.CodecContext.create("hevc", "r")
    decoder.extradata, decoder.thread_count = header, 1

    def error(packet: av.Packet, original: av.VideoFrame) -> float:
        with encoder_errors():
            decoded = decoder.decode(packet)
        if len(decoded) != 1:
            raise CannotCopy
        difference = np.subtract(next(planes(decoded[0])), next(planes(original)), dtype=np.int16)
        return float(np.einsum("ij,ij->i", difference, difference, dtype=np.float32).sum())

    return error
