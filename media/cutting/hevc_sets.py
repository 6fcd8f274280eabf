"""What an HEVC stream's parameter sets demand of its slices (H.265, 7.3.2.2 and 7.3.2.3)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from .bits import Bits
from .bitstream import CannotCopy, Hevc, read_sequence_id


@dataclass(frozen=True)
class SequenceSet:
    coded_size: tuple[int, int]  # with the padding that players crop
    has_chroma: bool
    order_bits: int  # the size of a picture's order count
    references: int  # the most pictures that a decoder keeps for others to refer to
    sample_offsets: bool  # SAO
    short_term_sets: int
    long_term_pictures: int | None  # None if there can be none
    temporal_vectors: bool
    tools: dict[str, object]  # the x265 parameters that code the blocks in this way

    @classmethod
    def read(cls, unit: bytes) -> Self:
        bits = Bits(unit)
        _, extra_layers = read_sequence_id(bits)
        chroma = bits.unsigned()
        _refuse(chroma == 3 and bits.flag())  # colour planes that are coded apart
        size = bits.unsigned(), bits.unsigned()
        if bits.flag():
            left, _, top, _ = (bits.unsigned() for _ in range(4))
            _refuse(left or top)
        bits.unsigned(), bits.unsigned()  # bit depths
        order_bits = bits.unsigned() + 4
        buffers = [bits.unsigned() for _ in range(3 * (1 + extra_layers * bits.flag()))]
        smallest_block = 8 << bits.unsigned()
        tools: dict[str, object] = {"min-cu-size": smallest_block}
        tools["ctu"] = smallest_block << bits.unsigned()
        _refuse(bits.unsigned())  # no 4x4 transform
        tools["max-tu-size"] = 4 << bits.unsigned()
        tools["tu-inter-depth"], tools["tu-intra-depth"] = bits.unsigned() + 1, bits.unsigned() + 1
        if bits.flag():
            _refuse(bits.flag())  # scaling lists of its own
            tools["scaling-list"] = "default"
        tools["amp"] = tools["rect"] = bits.number(1)
        sample_offsets = bits.flag()
        _refuse(bits.flag())  # PCM blocks
        short_term_sets = _skip_short_term_sets(bits)
        long_term = bits.unsigned() if bits.flag() else None
        bits.take((order_bits + 1) * (long_term or 0))
        temporal_vectors = bits.flag()
        tools["strong-intra-smoothing"] = bits.number(1)
        return cls(
            coded_size=size,
            has_chroma=chroma > 0,
            order_bits=order_bits,
            references=buffers[0],
            sample_offsets=sample_offsets,
            short_term_sets=short_term_sets,
            long_term_pictures=long_term,
            temporal_vectors=temporal_vectors,
            tools=tools,
        )


@dataclass(frozen=True)
class PictureSet:
    """The fields of a PPS. Most flags say that a slice's header has the field of that name."""

    id: int
    output_flag: bool
    extra_bits: int
    cabac_init: bool
    quantizer: int  # a slice gives its own as a difference from this
    chroma_offsets: bool
    weights: bool
    entry_points: bool
    filter_across_slices: bool
    deblocking_override: bool
    extension: bool
    tools: dict[str, object]  # the x265 parameters that code the blocks in this way

    @classmethod
    def read(cls, unit: bytes, sequence: SequenceSet) -> Self:
        bits = Bits(unit)
        bits.take(16)
        own_id, _, _ = bits.unsigned(), bits.unsigned(), bits.flag()
        output_flag, extra_bits = bits.flag(), bits.number(3)
        tools: dict[str, object] = {"signhide": bits.number(1)}
        cabac_init, _, _ = bits.flag(), bits.unsigned(), bits.unsigned()
        quantizer = 26 + bits.signed()
        tools["constrained-intra"], tools["tskip"] = bits.number(1), bits.number(1)
        if bits.flag():  # blocks carry changes of quantizer, in groups of this size
            tools["qg-size"] = int(str(sequence.tools["ctu"])) >> bits.unsigned()
        tools["cbqpoffs"], tools["crqpoffs"] = bits.signed(), bits.signed()
        chroma_offsets, weights, _ = bits.flag(), bits.flag(), bits.flag()
        _refuse(bits.number(2))  # lossless blocks, or tiles
        tools["wpp"] = bits.number(1)
        across, override, tools["deblock"] = bits.flag(), False, "0,0"
        if bits.flag():
            override = bits.flag()
            if bits.flag():
                across, tools["deblock"] = False, "false"
            else:
                beta, tc = bits.signed(), bits.signed()
                tools["deblock"] = f"{tc},{beta}"
        _refuse(bits.flag())  # scaling lists of its own
        bits.flag()
        _refuse(bits.unsigned())  # merging in parallel
        return cls(
            id=own_id,
            output_flag=output_flag,
            extra_bits=extra_bits,
            cabac_init=cabac_init,
            quantizer=quantizer,
            chroma_offsets=chroma_offsets,
            weights=weights,
            entry_points=bool(tools["wpp"]),
            filter_across_slices=across,
            deblocking_override=override,
            extension=bits.flag(),
            tools=tools,
        )


@dataclass(frozen=True)
class HevcSets:
    """A stream's one VPS, SPS and PPS."""

    header: bytes  # all three sets, as a decoder's extradata
    sequence: SequenceSet
    picture: PictureSet

    @classmethod
    def read(cls, units: Iterable[bytes]) -> Self:
        """Read the sets. Raises CannotCopy if there are more, or x265 lacks one of their tools."""
        syntax = Hevc()
        sets = [unit for unit in units if syntax.kind(unit) in syntax.parameter_kinds]
        _refuse(tuple(map(syntax.kind, sets)) != syntax.parameter_kinds)
        try:
            sequence = SequenceSet.read(sets[1])
            return cls(syntax.pack(sets), sequence, PictureSet.read(sets[2], sequence))
        except ValueError as error:
            raise CannotCopy from error

    @property
    def tools(self) -> dict[str, object]:
        return self.sequence.tools | self.picture.tools


def _refuse(unsupported: object) -> None:
    if unsupported:
        raise CannotCopy


def _skip_short_term_sets(bits: Bits) -> int:
    """Read past the sets of reference pictures (7.3.7), and return how many there are."""
    count = bits.unsigned()
    distances: list[int] = []  # of the last set's pictures: the earlier ones first, nearest first
    for index in range(count):
        if index and bits.flag():  # the last set and its own picture, shifted
            shift = (-1 if bits.flag() else 1) * (bits.unsigned() + 1)
            kept = [old + shift for old in (*distances, 0) if bits.flag() or bits.flag()]
            distances = sorted(filter(None, kept), key=lambda new: (new > 0, abs(new)))
            continue
        distances = []
        for sign, pictures in ((-1, bits.unsigned()), (1, bits.unsigned())):
            distance = 0
            for _ in range(pictures):
                distance += sign * (bits.unsigned() + 1)
                distances.append(distance)
                bits.flag()
    return count
