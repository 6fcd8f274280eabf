"""The output's picture track: copied runs of packets, and newly encoded bridges between them."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import av
from av.container import OutputContainer

from ...base.errors import FileError
from ..reader import Reader, Readers
from .bitstream import SYNTAXES, CannotCopy, ParameterSets, Unit
from .container import add_like_encoder
from .encoder import encode
from .encoding import Encoding
from .frames import BridgeFrames
from .jobs import JobPool, TimedPackets
from .layout import CutPlan
from .plan import Bridge, Copy


class NewPacket(NamedTuple):
    tick: int
    key: bool
    place: int  # where the packet store keeps its data


class PictureTrack:
    def __init__(
        self,
        plan: CutPlan,
        parts: Sequence[Copy | Bridge],
        encoding: Encoding,
        source_sets: ParameterSets | None,
        pool: JobPool,
    ) -> None:
        """Starts the encoding jobs. `source_sets` is None if nothing is copied."""
        self._timescale = encoding.timescale
        self._parts, self._main, self._encoding = parts, plan.main, encoding
        self._source_sets, self._pool = source_sets, pool
        copied = {part.segment.video for part in parts if isinstance(part, Copy)}
        self._frames = BridgeFrames(plan, encoding, pool, copied)
        self._end = self._tick(plan.seconds)
        self._syntax = SYNTAXES[encoding.codec]()  # for the encoder's packets
        self._output = self._syntax if source_sets is None else source_sets.syntax
        self._store = pool.store()
        bridges = {index: part for index, part in enumerate(parts) if not isinstance(part, Copy)}
        # Joins that can run side by side are cheaper than threads within one.
        self._threads = 1 if len(bridges) > pool.threads else pool.threads
        own_header = bool(bridges) and not encoding.source_sets
        self._extradata = (encoding.open(self._threads).extradata or b"") if own_header else b""
        self._new_header = self._syntax.units(self._extradata)
        self._jobs: dict[int, Future[list[NewPacket]]] = {
            index: pool.start("picture", sum(len(s.frames) for s in bridge), self._encode, bridge)
            for index, bridge in bridges.items()
        }

    @property
    def copied_frames(self) -> int:
        return sum(len(part.packets) for part in self._parts if isinstance(part, Copy))

    @property
    def encoded_frames(self) -> int:
        return sum(len(job.result()) for job in self._jobs.values())

    def add_to(self, container: OutputContainer, readers: Readers) -> TimedPackets:
        """Add the stream now; the packets follow in decoding order."""
        encoding, info = self._encoding, self._main.info
        if self._source_sets is None or encoding.dolby_vision:
            if encoding.hardware:  # it may allow only one session
                self._pool.result(self._jobs[0])
            start = partial(encoding.start, threads=1)
            stream = add_like_encoder(container, encoding.encoder_name, start)
        else:  # keeps what the container says of the picture, such as its HDR light levels
            template = readers(self._main.path).picture
            stream = container.add_stream_from_template(template, opaque=True)
        stream.codec_context.sample_aspect_ratio = encoding.pixel_aspect
        stream.codec_context.framerate = encoding.rate
        stream.time_base = Fraction(1, encoding.timescale)
        stream.codec_context.extradata = self._output.pack_header(self._header())
        stream.disposition = av.stream.Disposition.default
        if encoding.codec == "hevc" and container.format.name != "matroska":
            stream.codec_context.codec_tag = "hvc1"  # Apple's players refuse the default, hev1
        if info.rotation or info.mirrored:
            stream.set_display_rotation(info.rotation, hflip=info.mirrored)
        return self._packets(stream, readers)

    def _encode(self, bridge: Bridge) -> list[NewPacket]:
        frames = ((self._tick(time), frame) for time, frame in self._frames.of(bridge))
        encoded: list[NewPacket] = []
        for packet in encode(self._encoding, frames, self._threads, self._extradata):
            assert packet.pts is not None
            data = self._output.pack(self._syntax.picture_units(bytes(packet)))
            encoded.append(NewPacket(packet.pts, packet.is_keyframe, self._store.add(data)))
            self._pool.advance(1)
        return encoded

    def _header(self) -> list[Unit]:
        if self._source_sets is None:
            return self._new_header
        kind, source = self._syntax.kind, self._source_sets.syntax
        new_sets = [unit for unit in self._new_header if kind(unit) in source.parameter_kinds]
        messages = [unit for unit in source.header_units if kind(unit) == source.sei_kind]
        return [*sorted([*self._source_sets, *new_sets], key=kind), *messages]

    def _packets(self, stream: av.VideoStream, readers: Readers) -> TimedPackets:
        """Yield the packets in decoding order, with their times in the output.

        Bridges between copies reorder no frames, so writing can start before all are encoded.
        """
        known = {
            index: self._ticks(index)
            for index, part in enumerate(self._parts)
            if isinstance(part, Copy) or self._source_sets is None
        }
        # Decoding keeps the pace of display, early by just enough for every reordered frame.
        lags = (
            a - b for ticks in known.values() for a, b in zip(sorted(ticks), ticks, strict=True)
        )
        delay, time_base = max(lags, default=0), Fraction(1, self._timescale)
        ends = [*map(self._first_tick, self._parts[1:]), self._end]
        for index, end in enumerate(ends):
            ticks = known.get(index) or self._ticks(index)
            shown = sorted(ticks)
            durations = {tick: after - tick for tick, after in pairwise([*shown, end])}
            if len(durations) < len(ticks) or (end < self._end and shown[-1] >= end):
                raise FileError(self._main.path, "its frames' times are too close together to cut")
            if index not in known and ticks != shown:
                raise CannotCopy
            contents = self._contents(index, readers)
            for tick, slot, (key, packet) in zip(ticks, shown, contents, strict=True):
                packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, key
                packet.pts, packet.dts = tick, slot - delay
                packet.duration = max(1, durations[tick])
                yield (slot - delay) / self._timescale, packet

    def _first_tick(self, part: Copy | Bridge) -> int:
        if isinstance(part, Copy):
            return self._tick(part.segment.place([part.packets[0].pts])[0])
        return self._tick(part[0].segment.place(part[0].frames[:1])[0])

    def _ticks(self, index: int) -> list[int]:
        part = self._parts[index]
        if isinstance(part, Copy):
            times = part.segment.place([packet.pts for packet in part.packets])
            return list(map(self._tick, times))
        return [packet.tick for packet in self._pool.result(self._jobs[index])]

    def _contents(self, index: int, readers: Readers) -> Iterator[tuple[bool, av.Packet]]:
        part = self._parts[index]
        if isinstance(part, Copy):
            return self._copy(part, readers(part.segment.video.path))
        return ((new.key, av.Packet(self._store[new.place])) for new in self._jobs[index].result())

    def _copy(self, run: Copy, reader: Reader) -> Iterator[tuple[bool, av.Packet]]:
        own_sets, first = run.segment.video.parameter_sets, run.packets[0]
        assert own_sets
        syntax = own_sets.syntax
        repack = syntax.length_size != self._output.length_size
        packets = reader.packets(run.segment.clock.time(first.pts))
        for wanted in run.packets:
            for packet in packets:
                if packet.pts == wanted.pts and not packet.is_discard:
                    break
            else:
                raise FileError(reader.path, "was changed while it was being read")
            if wanted is first or repack or not wanted.bare:
                units = syntax.picture_units(memoryview(packet))
                if wanted is first:
                    units = list(map(syntax.as_entry, units))
                packet = av.Packet(self._output.pack(units))
            yield wanted.key, packet

    def _tick(self, time: float) -> int:
        return round(time * self._timescale)
