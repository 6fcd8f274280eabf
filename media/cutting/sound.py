"""An output sound track, in AAC: the source's packets where they fit, new ones around each cut.

Packets hold 1,024 samples, so a take is copied by moving it up to half a packet (11 ms at
48 kHz) onto the output's grid. Each take moves by itself, and the error never adds up.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import cast

import av
import numpy as np
from av.codec.context import Flags
from av.container import OutputContainer
from av.rational import AVRational

from media.cutting.loudness import even_out
from media.cutting.plan import Clip
from media.cutting.takes import PACKET, SoundFormat, Take, mix, plan_takes
from media.cutting.workshop import Stored, Track, Workshop
from media.probe import AudioTrack
from media.reader import Reader

MIN_COPY_SECONDS = 5  # a shorter take is encoded in no time, and then does not move at all
SEAM_CHOICES = 3  # packets among which the quietest change from old to new is chosen
RUN_UP = 4  # packets encoded and dropped, for the encoder to settle
WORK_PER_PACKET = 0.02  # beside a frame of picture
_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000)
_LAYOUTS = (
    "mono",
    "stereo",
    "3.0",
    "4.0",
    "5.0",
    "5.1",
    "7.1",
)  # that AAC numbers; players know these


class SoundTrack:
    """The packet in slot n decodes to the output's samples from n * PACKET. Slot -1 leads in."""

    def __init__(
        self,
        clips: Sequence[Clip],
        track: AudioTrack,
        frame_rate: Fraction,
        even_loudness: bool,
        reader: Reader,
        workshop: Workshop,
    ) -> None:
        """Copies what it can and starts the encoding jobs."""
        self._track, self._workshop = track, workshop
        stream = cast(av.AudioStream, reader.container.streams[track.index])
        self._disposition = stream.disposition
        self._format = sound = _output_format(stream)
        self._length = round(clips[-1].end_position * sound.rate)
        self._copied: dict[int, Stored] = {}
        self._header = self._open_encoder().extradata or b""
        self._takes = plan_takes(clips, sound.rate)
        runs: list[range] = []
        if even_loudness:
            self._takes = even_out(reader, sound, self._takes, workshop.progress)
        elif self._matches(stream) and PACKET / 2 / sound.rate < 0.75 / frame_rate:
            runs = [run for index in range(len(self._takes)) if (run := self._copy(index, reader))]
        self._jobs: list[Future[dict[int, Stored]]] = [
            workshop.start(len(gap) * WORK_PER_PACKET, self._encode, gap)
            for gap in self._gaps(runs)
        ]

    def add_to(self, container: OutputContainer) -> Track:
        """Add the stream now; the packets follow in order."""
        stream = container.add_stream("aac", self._format.rate)
        self._configure(stream.codec_context)
        stream.disposition = self._disposition
        names = {"language": self._track.language, "title": self._track.title}
        stream.metadata.update({name: text for name, text in names.items() if text})
        return self._packets(stream)

    def _packets(self, stream: av.AudioStream) -> Track:
        slots = dict(self._copied)
        for job in self._jobs:
            slots |= job.result()
        time_base = AVRational(1, self._format.rate)
        for start in range(-PACKET, self._length, PACKET):
            packet = av.Packet(self._workshop.load(slots[start // PACKET]))
            packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, True
            packet.pts = packet.dts = start
            packet.duration = min(PACKET, self._length - start)
            yield start / self._format.rate, packet

    def _matches(self, stream: av.AudioStream) -> bool:
        """A header's first two bytes give the kind of AAC, the rate and the channels."""
        header = stream.codec_context.extradata or self._header
        return (stream.name, stream.profile, header[:2]) == ("aac", "LC", self._header[:2])

    def _copy(self, index: int, reader: Reader) -> range | None:
        """Store a take's packets, unless their times have gaps. Gives their slots."""
        take, rate = self._takes[index], self._format.rate
        if take.length < MIN_COPY_SECONDS * rate:
            return None
        self._workshop.progress.check()
        stored: list[Stored] = []
        origin = 0
        framed = not reader.container.streams[self._format.index].codec_context.extradata
        tick, zero = (float(seconds * rate) for seconds in reader.clock(self._format.index))
        for packet in reader.packets(Fraction(take.start + PACKET, rate), self._format.index):
            if packet.pts is None or packet.is_corrupt or packet.is_discard:
                return None
            at = round(packet.pts * tick - zero)
            origin = origin if stored else at
            if abs(at - origin - len(stored) * PACKET) > rate / 400:
                return None
            if at >= take.start + take.length:
                break
            data = _without_adts(memoryview(packet), self._header) if framed else memoryview(packet)
            if data is None:
                return None
            stored.append(self._workshop.store(data))
        first_slot = round((take.position + origin - take.start) / PACKET)
        shift = first_slot * PACKET - (take.position + origin - take.start)
        # It keeps within both its range and its picture, so it loses `shift` samples at one end.
        moved = replace(
            take,
            start=take.start + max(-shift, 0),
            position=take.position + max(shift, 0),
            length=take.length - abs(shift),
            on_grid=True,
        )
        run = range(
            max(first_slot + 1, (moved.position + moved.fade_in) // PACKET + 3),
            min(first_slot + len(stored), (moved.end_position - moved.fade_out) // PACKET) - 2,
        )
        if len(run) <= 2 * SEAM_CHOICES + 2:
            return None
        self._takes[index] = moved
        self._copied |= {slot: stored[slot - first_slot] for slot in run}
        return run

    def _gaps(self, runs: Sequence[range]) -> Iterator[range]:
        """The slots to encode, split where long takes start so that they share the processors."""
        edges = [-1, *(edge for run in runs for edge in (run.start, run.stop))]
        edges.append(-(-self._length // PACKET))
        long = MIN_COPY_SECONDS * self._format.rate
        cuts = [take.position // PACKET for take in self._takes if take.length >= long]
        for start, stop in zip(edges[::2], edges[1::2], strict=True):
            inside = [cut for cut in cuts if start + 50 < cut < stop - 50]
            yield from (range(*pair) for pair in pairwise([start, *inside, stop]))

    def _encode(self, gap: range) -> dict[int, Stored]:
        """New packets for the gap, and for as much of the copied runs as makes the best seams."""
        after_copy, before_copy = gap.start - 1 in self._copied, gap.stop in self._copied
        first = gap.start - SEAM_CHOICES * after_copy - RUN_UP
        end = (gap.stop + SEAM_CHOICES * before_copy + 3) * PACKET
        encoder, workshop = self._open_encoder(), self._workshop
        new: dict[int, Stored] = {}
        at = first * PACKET
        for block in mix(workshop.reader(), self._format, self._takes, at, end):
            for packet in encoder.encode(self._format.frame(block, at)):
                new[first - 1 + len(new)] = workshop.store(bytes(packet))
                workshop.advance(WORK_PER_PACKET * (first + len(new) in gap))
            at += block.shape[1]
        start, stop = gap.start, gap.stop
        if after_copy:
            start = self._best_seam(range(start - SEAM_CHOICES, start), self._copied, new)
        if before_copy:
            stop = self._best_seam(range(stop + 1, stop + SEAM_CHOICES + 1), new, self._copied)
        return {slot: new[slot] for slot in range(start, stop)}

    def _best_seam(self, slots: range, before: dict[int, Stored], after: dict[int, Stored]) -> int:
        """Neighbouring packets overlap, and cancel each other's aliasing only if their encoders
        chose the same window. So try each seam, and keep the one closest to the source."""
        decoder = av.CodecContext.create("aac", "r")
        decoder.extradata = self._header

        def decode(earlier: Stored, later: Stored) -> np.ndarray:
            decoder.decode(av.Packet(self._workshop.load(earlier)))
            return decoder.decode(av.Packet(self._workshop.load(later)))[0].to_ndarray()

        def error(slot: int) -> float:
            source = decode(self._copied[slot - 1], self._copied[slot])
            return float(np.square(decode(before[slot - 1], after[slot]) - source).sum())

        return min(slots, key=error)

    def _open_encoder(self) -> av.AudioCodecContext:
        encoder = av.CodecContext.create("aac", "w")
        self._configure(encoder)
        encoder.open()
        return encoder

    def _configure(self, encoder: av.AudioCodecContext) -> None:
        sound = self._format
        encoder.sample_rate, encoder.layout, encoder.format = sound.rate, sound.layout, "fltp"
        encoder.bit_rate = min(sound.rate, 48000) * 2 * min(sound.channels, 2 + sound.channels // 2)
        encoder.flags |= Flags.global_header
        encoder.options = {"aac_pns": "0", "aac_is": "0"}  # tricks for low bit rates


def _without_adts(packet: memoryview, header: bytes) -> memoryview | None:
    """A transport stream gives each packet its own header, which must agree with the output's."""
    if len(packet) < 10 or packet[0] != 0xFF or packet[6] & 3:
        return None
    kind, rate, channels = (
        packet[2] >> 6,
        packet[2] >> 2 & 15,
        (packet[2] & 1) << 2 | packet[3] >> 6,
    )
    if ((kind + 1) << 11 | rate << 7 | channels << 3).to_bytes(2) != header[:2]:
        return None
    return packet[7 if packet[1] & 1 else 9 :]


def _output_format(stream: av.AudioStream) -> SoundFormat:
    layout = stream.layout.name
    if layout not in _LAYOUTS:
        layout = {1: "mono", 2: "stereo"}.get(
            stream.channels, "5.1" if stream.channels < 7 else "7.1"
        )
    return SoundFormat(stream.index, stream.rate if stream.rate in _RATES else 48000, layout)
