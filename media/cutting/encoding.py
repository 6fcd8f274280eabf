"""The encoder's settings: matched to the source beside copied packets, or plain without them."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import cast

import av
from av.codec.context import Flags
from av.codec.hwaccel import HWAccel

from ...base.errors import FileError, StorycutError
from ..filters import HLG, PQ, UNSPECIFIED
from ..probe import VideoInfo
from ..reader import Reader
from .bitstream import CannotCopy, ParameterSets
from .hardware import HARDWARE, built_in
from .hevc_sets import HevcSets

LIMITED_RANGE, FULL_RANGE, BT709 = 1, 2, 1
ICTCP, IPT = 14, 15  # matrices, as H.273 numbers them. Only Dolby Vision uses the second.
_DOLBY_VISION = ("DOVI_RPU_BUFFER", "DOVI_METADATA")  # a frame's side data
_FEW_FRAMES = {"bframes": 0, "rc-lookahead": 0}  # x265 takes 200 MB for each 4K frame that it holds
# A source may demand a quantizer field in each block, which x265 writes only under rate control.
# These settings turn rate control on, but leave the quantizer constant.
_NO_QUANTIZER_CHANGES = {"qcomp": 1, "cutree": 0, "aq-mode": 1, "aq-strength": 0.001}
_SOFTWARE = {"h264": "libx264", "hevc": "libx265"}
JOIN_QUANTIZER = 21  # at 8 bits: about 47 dB on a film with light grain


class EncoderError(StorycutError):
    """An encoder is missing, or gave up. Another may still work."""


@contextmanager
def encoder_errors() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
        raise EncoderError(f"the picture cannot be encoded ({error})") from error


@dataclass(frozen=True)
class Encoding:
    codec: str  # "h264" or "hevc"
    width: int
    height: int
    pixel_format: str
    pixel_aspect: Fraction
    rate: Fraction
    interlaced: bool
    bottom_field_first: bool
    colour: dict[str, int]  # attributes that codec contexts and frames share
    options: dict[str, str]
    parameters: dict[str, object]  # x264's or x265's own
    filters: tuple[str, ...] = ()  # they convert a source frame to this format
    deinterlace: bool = False
    dolby_vision: bool = False
    hardware: str | None = None  # a key of HARDWARE
    hwaccel: HWAccel | None = None  # decodes the source's frames
    quantizer: int | None = None  # None if the encoder chooses it
    profile: str = ""  # profile, level and reordering are set only for a source
    level: int = 0
    reordering: int = 0
    source_sets: HevcSets | None = None  # an HEVC join's slices are rewritten to use these

    @property
    def timescale(self) -> int:
        """Ticks in a second: a whole number in each frame, and fine enough for varying rates."""
        return -(-90_000 // self.rate.numerator) * self.rate.numerator

    @property
    def encoder_name(self) -> str:
        return f"{self.codec}_{self.hardware}" if self.hardware else _SOFTWARE[self.codec]

    @property
    def depth(self) -> int:
        return av.VideoFormat(self.pixel_format).components[0].bits

    @property
    def is_hdr(self) -> bool:
        return self.colour["color_trc"] in (PQ, HLG)

    @property
    def is_full_range(self) -> bool:
        return self.colour["color_range"] == FULL_RANGE or self.pixel_format.startswith("yuvj")

    def open(self, threads: int) -> av.VideoCodecContext:
        with encoder_errors():
            encoder = cast(av.VideoCodecContext, av.CodecContext.create(self.encoder_name, "w"))
        self.start(encoder, threads)
        return encoder

    def start(self, encoder: av.VideoCodecContext, threads: int) -> None:
        encoder.width, encoder.height = self.width, self.height
        deep_on_gpu = self.hardware and self.codec == "hevc"
        encoder.pix_fmt = "p010le" if deep_on_gpu else self.pixel_format
        encoder.sample_aspect_ratio = self.pixel_aspect
        encoder.time_base, encoder.framerate = Fraction(1, self.timescale), self.rate
        encoder.flags |= Flags.global_header
        encoder.thread_type, encoder.thread_count = "FRAME", threads
        for name, value in self.colour.items():
            setattr(encoder, name, value)
        parameters = dict(self.parameters)
        if self.codec == "hevc":
            parameters |= {"log-level": "none", "info": 0, "pools": threads, "frame-threads": 1}
        else:
            parameters |= {"force-cfr": 1, "stitchable": 1}
            if self.interlaced:
                parameters["bff" if self.bottom_field_first else "tff"] = 1
                encoder.flags |= Flags.interlaced_dct
        text = ":".join(f"{name}={value}" for name, value in parameters.items())
        own = {} if self.hardware else {f"{self.encoder_name.removeprefix('lib')}-params": text}
        if self.quantizer is not None and self.codec == "hevc":
            own["crf" if "qcomp" in parameters else "qp"] = str(self.quantizer)
        elif self.quantizer is not None:
            own["qp"] = str(self.quantizer + 6 * (self.depth - 8))
            encoder.flags |= Flags.psnr
        encoder.options = {**self.options, **own}
        with encoder_errors():
            encoder.open()


def source_encoding(reader: Reader, info: VideoInfo) -> Encoding:
    """Describe the source's own format. Dolby Vision with no ordinary base picture is refused."""
    decoder = reader.picture.codec_context
    names = ("color_range", "color_primaries", "color_trc", "colorspace")
    encoding = Encoding(
        codec=info.codec,
        width=info.width,
        height=info.height,
        pixel_format=decoder.pix_fmt or "yuv420p",
        pixel_aspect=info.pixel_aspect,
        rate=info.frame_rate,
        interlaced=info.interlaced and info.codec != "hevc",
        bottom_field_first=info.bottom_field_first,
        colour={name: getattr(decoder, name) for name in names},
        options={},
        parameters={},
        profile=decoder.profile or "",
        level=decoder.level,
        reordering=decoder.reorder_depth,
    )
    if encoding.depth <= 8:
        return encoding
    for _, frame in reader.frames(Fraction(0)):
        dolby_vision = any(frame.side_data.get(name) is not None for name in _DOLBY_VISION)
        if frame.colorspace == IPT or (dolby_vision and not _has_base(frame)):
            cause = "is Dolby Vision with no HDR10 or HLG base, so a cut would ruin its colours"
            raise FileError(reader.path, cause)
        return replace(encoding, parameters=_light_levels(frame), dolby_vision=dolby_vision)
    return encoding


def _has_base(frame: av.VideoFrame) -> bool:
    """Whether a Dolby Vision frame looks right without its metadata. In profile 5 it does not."""
    if (metadata := frame.side_data.get("DOVI_METADATA")) is not None:
        # FFmpeg's AVDOVIMetadata starts with the offset of its AVDOVIRpuDataHeader.
        (header,) = struct.unpack_from("N", data := bytes(metadata))
        rpu_profile, full_range = struct.unpack_from("4xB5xB", data, header)
        if rpu_profile == 0 and full_range:  # profile 5, whatever the tags say
            return False
    untagged_ipt = frame.colorspace == UNSPECIFIED and frame.color_range == FULL_RANGE
    return not (frame.color_trc == UNSPECIFIED or frame.colorspace == ICTCP or untagged_ipt)


def matching_encoding(source: Encoding, sets: ParameterSets) -> Encoding:
    """Choose the settings for joins, which are the frames encoded between copied packets.

    There are few of them, so speed counts for more than size.
    """
    with encoder_errors():
        formats = av.Codec(_SOFTWARE[source.codec], "w").video_formats or ()
    if source.pixel_format not in (known.name for known in formats):
        raise CannotCopy
    options = {"preset": "ultrafast"}
    joining = replace(source, options=options, quantizer=JOIN_QUANTIZER)
    if source.codec == "hevc":
        own = HevcSets.read(sets)
        return replace(joining, parameters=source.parameters | _hevc_join(own), source_sets=own)
    # Declare as much reordering as the source has: some decoders drop a frame when it grows.
    reordering = 0 if "Baseline" in source.profile else source.reordering
    parameters = {
        "sps-id": sets.free_id(),
        "bframes": min(reordering, 2),
        "b-adapt": 0,
        "sync-lookahead": 0,
        "deblock": "3,3",  # these four are worth 3 dB at this quantizer
        "dct-decimate": 0,
        "deadzone-inter": 6,
        "deadzone-intra": 3,
        # These two decide the profile. CABAC takes a third longer to save a seventh of the size.
        "8x8dct": int("High" in source.profile),
        "cabac": int(source.profile == "Main" and not reordering),
    }
    level = {"level": str(source.level)} if source.level > 9 else {}
    return replace(joining, options=options | level, parameters=parameters)


def _hevc_join(sets: HevcSets) -> dict[str, object]:
    """Choose x265's parameters so that its slices can be rewritten to use these sets."""
    tools = sets.tools
    parameters: dict[str, object] = {**_FEW_FRAMES, "open-gop": 0, "ipratio": 1.1}
    # Searching less is twice as fast and costs 1 dB. But x265 drops tskip and amp at a low "rd".
    parameters |= {"rd": 3 if tools["tskip"] else 2 if tools["amp"] else 1, "psy-rd": 0}
    parameters |= {"rskip": 2, "rskip-edge-threshold": 100, "splitrd-skip": 1, "max-merge": 1}
    # These give the only kind of slice that `hevc_slices` reads, with the MD5 of each picture.
    parameters |= {"ref": 1, "sao": 0, "weightp": 0, "temporal-mvp": 0, "hash": 1}
    parameters |= {"log2-max-poc-lsb": 16} | ({} if sets.sequence.references else {"keyint": 1})
    return parameters | tools | (_NO_QUANTIZER_CHANGES if "qg-size" in tools else {})


def plain_encodings(source: Encoding, info: VideoInfo, height: int | None) -> list[Encoding]:
    """List the settings for a full encode, in the order in which to try them.

    The output is 8-bit H.264, or 10-bit HEVC for a source that needs it.
    """
    deep = source.is_hdr or (source.depth > 8 and not height and not source.interlaced)
    colour = source.colour | {"color_range": LIMITED_RANGE}
    scale = "scale=out_range=tv"
    if av.VideoFormat(source.pixel_format).is_rgb or source.pixel_format == "pal8":
        colour["colorspace"] = BT709
        scale += ":out_color_matrix=bt709"
    if height:
        size = [side * height / info.display_size[1] for side in info.display_size]
        across, down = (max(2, round(side / 2) * 2) for side in size)
        width, lines = (down, across) if info.rotation % 180 else (across, down)
        filters = [f"{scale}:w={width}:h={lines}"]
        if source.height > 576 and colour["colorspace"] == UNSPECIFIED:
            colour["colorspace"] = BT709  # or players would take the small picture for BT.601
    else:
        width, lines = max(2, source.width & ~1), max(2, source.height & ~1)
        crop = "crop=w=max(2\\,iw-mod(iw\\,2)):h=max(2\\,ih-mod(ih\\,2)):x=0:y=0"
        filters = [crop, f"{scale}:w={width}:h={lines}:interl=-1"]
    interlaced = source.interlaced and not (height or deep or lines % 4)
    pixel_format = "yuv420p10le" if deep else "yuv420p"
    quality = 24 if height else 18
    parameters = source.parameters | {"open-gop": 0} if deep else {}
    if width * lines > 1920 * 1080:
        parameters |= _FEW_FRAMES if deep else {"bframes": 1, "sync-lookahead": 0}
    preset = "ultrafast" if deep else "veryfast" if height else "superfast"
    software = replace(
        source,
        codec="hevc" if deep else "h264",
        width=width,
        height=lines,
        pixel_format=pixel_format,
        pixel_aspect=Fraction(1) if height else source.pixel_aspect,
        interlaced=interlaced,
        deinterlace=source.interlaced and not interlaced,
        colour=colour,
        options={"preset": preset, "crf": str(quality)},
        parameters=parameters,
        filters=(*filters, f"format={pixel_format}"),
    )
    # Hardware would lose the fields, or the light levels.
    kinds = [] if interlaced or source.parameters else built_in(software.codec)
    faster = [replace(software, hardware=kind, options=HARDWARE[kind](quality)) for kind in kinds]
    return [*faster, software]


def _light_levels(frame: av.VideoFrame) -> dict[str, object]:
    """HDR10's mastering display and content light level, as x265 takes them."""
    levels: dict[str, object] = {}
    if (display := frame.side_data.get("MASTERING_DISPLAY_METADATA")) is not None:
        numbers = struct.unpack_from("20i", bytes(display))
        ratios = [
            top / (bottom or 1) for top, bottom in zip(numbers[::2], numbers[1::2], strict=True)
        ]
        red, green, blue, white = (
            f"({round(ratios[at] * 50000)},{round(ratios[at + 1] * 50000)})" for at in (0, 2, 4, 6)
        )
        luminance = f"({round(ratios[9] * 10000)},{round(ratios[8] * 10000)})"
        levels["master-display"] = f"G{green}B{blue}R{red}WP{white}L{luminance}"
    if (light := frame.side_data.get("CONTENT_LIGHT_LEVEL")) is not None:
        levels["max-cll"] = "{},{}".format(*struct.unpack_from("2I", bytes(light)))
    return levels
