"""The output's sound format, and what it takes to join a source's AAC packets to new ones."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import av
import numpy as np
from av.codec.context import Flags

from ..probe import AudioTrack
from .samples import Block, SoundFormat

_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000)
# AAC can describe other layouts too, but few players understand those.
_LAYOUTS = {"mono": 1, "stereo": 2, "3.0": 3, "4.0": 4, "5.0": 5, "5.1": 6, "7.1": 8}
_SURROUND_QUALITY = 160  # fills about the bit rate, when every channel is in use

Slots = Callable[[int], bytes]  # gives the packet in a slot


def output_format(tracks: Sequence[AudioTrack]) -> SoundFormat:
    """Choose the output's format, which is the first track's if AAC can hold it.

    Surround among stereo tracks is mixed down, so that voices stay in place.
    """
    if not tracks:
        return SoundFormat(48000, "stereo", 2)
    counts = {track.channels for track in tracks}
    layout, rate = tracks[0].layout, tracks[0].sample_rate
    if len(counts) > 1 or layout not in _LAYOUTS:
        channels = max(min(counts), min(len(counts), 2))
        roomy = (name for name in ("mono", "stereo", "5.1") if _LAYOUTS[name] >= channels)
        layout = next(roomy, "7.1")
    return SoundFormat(rate if rate in _RATES else 48000, layout, _LAYOUTS[layout])


def configure(encoder: av.AudioCodecContext, sound: SoundFormat) -> None:
    encoder.sample_rate, encoder.layout, encoder.format = sound.rate, sound.layout, "fltp"
    encoder.bit_rate = min(sound.rate, 48000) * 2 * min(sound.channels, 2 + sound.channels // 2)
    encoder.flags |= Flags.global_header
    options = {"aac_pns": "0", "aac_is": "0"}  # these help only at low bit rates
    if sound.channels > 2:
        # The fast coder takes a fifth of the time here, and is as close on real sound. But it loses
        # up to 1 dB of a loud, pure, low tone. At a fixed quality it codes each packet only once.
        encoder.flags |= Flags.qscale
        options |= {"aac_coder": "fast", "global_quality": str(_SURROUND_QUALITY)}
    encoder.options = {**options}


def open_encoder(sound: SoundFormat) -> av.AudioCodecContext:
    encoder = av.CodecContext.create("aac", "w")
    configure(encoder, sound)
    encoder.open()
    return encoder


def can_copy(stream: av.AudioStream, header: bytes) -> bool:
    """Whether the stream matches `header`, whose first two bytes give type, rate and channels."""
    decoder = stream.codec_context
    own = decoder.extradata or header
    return (decoder.name, decoder.profile, own[:2]) == ("aac", "LC", header[:2])


def without_adts(packet: bytes, header: bytes) -> bytes | None:
    """Remove the header that a transport stream puts on each packet.

    Returns None if that header does not agree with the output's.
    """
    if len(packet) < 10 or packet[0] != 0xFF or packet[6] & 3:
        return None
    fields = int.from_bytes(packet[2:4])
    kind, rate, channels = (fields >> 14) + 1, fields >> 10 & 15, fields >> 6 & 7
    if (kind << 11 | rate << 7 | channels << 3).to_bytes(2) != header[:2]:
        return None
    return packet[7 if packet[1] & 1 else 9 :]


def decoded(packets: Iterable[bytes], header: bytes) -> Iterator[Block]:
    """Decode a run of packets. The first only primes the decoder."""
    decoder = av.CodecContext.create("aac", "r")
    decoder.extradata = header
    frames = (frame for packet in packets for frame in decoder.decode(av.Packet(packet)))
    return (frame.to_ndarray().T for frame in islice(frames, 1, None))


def best_seam(slots: range, before: Slots, after: Slots, source: Slots, header: bytes) -> int:
    """Choose the slot at which to change from `before` to `after`.

    Neighbouring packets overlap, and cancel each other's aliasing only if their encoders chose the
    same window. So each seam is decoded, and the one closest to the source wins.
    """
    decoder = av.CodecContext.create("aac", "r")
    decoder.extradata = header

    def decode(earlier: bytes, later: bytes) -> np.ndarray:
        decoder.decode(av.Packet(earlier))
        return decoder.decode(av.Packet(later))[0].to_ndarray()

    def error(slot: int) -> float:
        try:
            joined = decode(before(slot - 1), after(slot))
            return float(np.square(joined - decode(source(slot - 1), source(slot))).sum())
        except (av.FFmpegError, ValueError):  # a damaged packet
            return math.inf

    return min(slots, key=error)
