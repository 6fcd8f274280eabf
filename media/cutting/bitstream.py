"""Just enough H.264 and HEVC syntax to join a source's packets to newly encoded ones.

Every parameter set goes in the file's header and none in a packet, as ISO/IEC 14496-15 demands of
`avc1` and `hvc1` tracks.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from .bits import Bits

Unit = bytes | memoryview  # a NAL unit, without its start code or length
START_CODE = b"\0\0\0\1"


class CannotCopy(Exception):
    """Copied packets cannot be joined safely, so every frame must be encoded."""


class Syntax:
    parameter_kinds: tuple[int, ...]
    droppable_kinds: tuple[int, ...]
    entry_kinds: Container[int]  # slices at which a decoder can change to other parameter sets
    leading_kinds: Container[int] = ()
    sei_kind: int

    def __init__(self, header: bytes = b"") -> None:
        """`header` is a stream's extradata: an MP4 record, units with start codes, or nothing."""
        self._record, self.length_size = header, 0
        if header[:1] == b"\1":
            self.length_size, self.header_units = self._read_record(header)
        else:
            self.header_units = [bytes(unit) for unit in self.units(header)]

    def pack(self, units: Sequence[Unit]) -> bytes:
        """Join units into a packet, with length prefixes or start codes as this stream has."""
        if not self.length_size:
            return START_CODE.join([b"", *units])
        return _write_list(units, self.length_size)

    def pack_header(self, units: Sequence[Unit]) -> bytes:
        return self._write_record(units) if self.length_size else self.pack(units)

    def units(self, data: Unit) -> list[Unit]:
        if not self.length_size:
            parts = (part.rstrip(b"\0") for part in bytes(data).split(b"\0\0\1")[1:])
            return [part for part in parts if len(part) > 0]
        units, at = [], 0
        while at < len(data):
            start = at + self.length_size
            at = start + int.from_bytes(data[at:start])
            if at > len(data):
                raise CannotCopy
            if at > start:
                units.append(data[start:at])
        return units

    def picture_units(self, data: Unit) -> list[Unit]:
        """Split a packet into units, without parameter sets and units that no player needs."""
        unwanted = self.parameter_kinds + self.droppable_kinds
        return [unit for unit in self.units(data) if self.kind(unit) not in unwanted]

    def kind(self, unit: Unit) -> int:
        raise NotImplementedError

    def set_id(self, unit: bytes) -> int:
        raise NotImplementedError

    def as_entry(self, unit: Unit) -> Unit:
        return unit

    def _read_record(self, record: bytes) -> tuple[int, list[bytes]]:
        raise NotImplementedError

    def _write_record(self, units: Sequence[Unit]) -> bytes:
        raise NotImplementedError


class H264(Syntax):
    SPS, PPS = 7, 8
    parameter_kinds = (SPS, PPS)
    droppable_kinds = (9, 12)  # delimiters and filler
    entry_kinds = (5,)  # IDR. An open GOP's keyframes carry on the frame numbering.
    sei_kind = 6

    def kind(self, unit: Unit) -> int:
        return unit[0] & 31

    def set_id(self, unit: bytes) -> int:
        bits = Bits(unit)
        bits.take(32 if self.kind(unit) == self.SPS else 8)
        return bits.unsigned()

    def _read_record(self, record: bytes) -> tuple[int, list[bytes]]:
        sequences, at = _read_list(record, 6, record[5] & 31)
        pictures, at = _read_list(record, at + 1, record[at])
        self._record_end = record[at:]
        return (record[4] & 3) + 1, sequences + pictures

    def _write_record(self, units: Sequence[Unit]) -> bytes:
        sequences, pictures = (
            [u for u in units if self.kind(u) == k] for k in (self.SPS, self.PPS)
        )
        lists = bytes([0xE0 | len(sequences)]) + _write_list(sequences, 2)
        lists += bytes([len(pictures)]) + _write_list(pictures, 2)
        return self._record[:5] + lists + self._record_end


class Hevc(Syntax):
    VPS, SPS, PPS = 32, 33, 34
    BLA, CRA = 18, 21
    parameter_kinds = (VPS, SPS, PPS)
    droppable_kinds = (35, 38, 62, 63)  # delimiters, filler, and Dolby Vision's additions
    entry_kinds = range(16, CRA + 1)
    leading_kinds = range(6, 10)
    sei_kind = 39

    def kind(self, unit: Unit) -> int:
        if unit[0] & 1 or unit[1] >> 3:  # a second layer: stereo or transparency
            raise CannotCopy
        return unit[0] >> 1

    def set_id(self, unit: bytes) -> int:
        bits = Bits(unit)
        if self.kind(unit) == self.SPS:
            return read_sequence_id(bits)[0]
        bits.take(16)
        return bits.number(4) if self.kind(unit) == self.VPS else bits.unsigned()

    def as_entry(self, unit: Unit) -> Unit:
        """Mark an open GOP's keyframe as a broken link, so that it starts a new sequence."""
        if self.kind(unit) not in self.entry_kinds:
            return unit
        kind = self.BLA if self.kind(unit) == self.CRA else self.kind(unit)
        keeps_earlier_frames = unit[2] & ~0x40
        return bytes([kind << 1, unit[1], keeps_earlier_frames]) + unit[3:]

    def _read_record(self, record: bytes) -> tuple[int, list[bytes]]:
        units, at = [], 23
        for _ in range(record[22]):
            more, at = _read_list(record, at + 3, int.from_bytes(record[at + 1 : at + 3]))
            units += more
        return (record[21] & 3) + 1, units

    def _write_record(self, units: Sequence[Unit]) -> bytes:
        groups = [(kind, list(group)) for kind, group in groupby(units, self.kind)]
        return (
            self._record[:22]
            + bytes([len(groups)])
            + b"".join(
                bytes([0x80 * (kind != self.sei_kind) | kind, 0, len(group)])
                + _write_list(group, 2)
                for kind, group in groups
            )
        )


SYNTAXES: dict[str, type[Syntax]] = {"h264": H264, "hevc": Hevc}


class ParameterSets:
    """The parameter sets that copied packets use, which all go in the output's header.

    A header holds one set for each id, so a source that redefines one cannot be copied.
    """

    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self._sets: dict[tuple[int, int], bytes] = {}
        for unit in syntax.header_units:
            self.add(unit)

    def add(self, unit: Unit) -> None:
        kind = self.syntax.kind(unit)
        if kind in self.syntax.parameter_kinds:
            content = bytes(unit).rstrip(b"\0")
            if self._sets.setdefault((kind, self.syntax.set_id(content)), content) != content:
                raise CannotCopy

    def __iter__(self) -> Iterator[bytes]:
        return (self._sets[key] for key in sorted(self._sets))

    def joined(self, other: "ParameterSets") -> "ParameterSets":
        both = ParameterSets(self.syntax)
        for unit in (*self, *other):
            both.add(unit)
        return both

    def free_id(self) -> int:
        """Find an id that no set of any kind has, since x264 gives its SPS and PPS the same."""
        free = set(range(31)) - {number for _, number in self._sets}
        if not free:
            raise CannotCopy
        return min(free)


def _write_list(units: Sequence[Unit], length_size: int) -> bytes:
    if any(len(unit) >> 8 * length_size for unit in units):
        raise CannotCopy
    return b"".join(part for unit in units for part in (len(unit).to_bytes(length_size), unit))


def _read_list(record: bytes, at: int, count: int) -> tuple[list[bytes], int]:
    units = []
    for _ in range(count):
        end = at + 2 + int.from_bytes(record[at : at + 2])
        units.append(record[at + 2 : end])
        at = end
    return units, at


def read_sequence_id(bits: Bits) -> tuple[int, int]:
    """Read an HEVC SPS as far as its id. Returns that, and its number of extra temporal layers."""
    bits.take(20)
    extra_layers = bits.number(3)
    bits.take(1 + 96)
    if extra_layers:  # each may have a profile and a level
        present = bits.take(16)[: 2 * extra_layers]
        bits.take(88 * present[::2].count("1") + 8 * present[1::2].count("1"))
    return bits.unsigned(), extra_layers
