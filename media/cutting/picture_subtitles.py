"""Subtitles that are pictures, as on discs and in broadcasts: PGS, VobSub, DVB and XSUB.

They are written anew as VobSub, the only kind that MP4 holds, so that each picture ends where its
range does. Only PGS from one video to Matroska is copied, since it has far more colours.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import cast

import av
from av.container import OutputContainer
from av.stream import Disposition, Stream
from av.subtitles.codeccontext import SubtitleCodecContext
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import SubtitleSet

from ..cue import Cue
from ..language import language_of_tag
from ..overlays import Overlay
from ..probe import stream_title
from ..reader import Reader, Readers
from .bitmaps import bitmaps_of
from .container import MILLISECOND, add_like_encoder
from .mp4_tracks import track_size
from .passages import Passage
from .videos import Video

Pictures = list[tuple[Cue, bytes]]  # packets, with their times in the output

_PGS_COMPOSITION, _DVB_DISPLAY = 0x16, 0x14  # the segments that give the screen's size
_DVB_SCREEN = (720, 576)  # unless a segment says otherwise
_LONGEST_SHOWN = 700  # seconds: VobSub cannot count much further


@dataclass
class PictureSubtitles:
    """One of the output's tracks of picture subtitles."""

    language: str | None
    title: str | None
    disposition: Disposition
    pictures: Pictures
    screen: tuple[int, int] = (0, 0)  # on which converted pictures are placed
    original: tuple[Video, int] | None = None  # the stream, if its packets are copied
    bitmaps: Sequence[Overlay] = ()  # in place of packets, if it is to be drawn into the picture

    def add_stream(self, container: OutputContainer, readers: Readers) -> Stream:
        if self.original:
            video, index = self.original
            template = readers(video.path).container.streams[index]
            return container.add_stream_from_template(template, opaque=True)
        options = {"video_size": "{}x{}".format(*self.screen)}
        if container.format.name == "matroska":
            return container.add_stream("dvdsub", options={**options})

        def start(encoder: SubtitleCodecContext) -> None:
            encoder.options, encoder.time_base = {**options}, MILLISECOND
            encoder.open()

        stream = add_like_encoder(container, "dvdsub", start)
        stream.codec_context.extradata = _mp4_palette(stream.codec_context.extradata or b"")
        return stream


def picture_subtitles(
    video: Video,
    reader: Reader,
    stream: SubtitleStream,
    packets: list[av.Packet],
    passages: Sequence[Passage],
    may_copy: bool,
) -> PictureSubtitles:
    """Make a track of what a stream shows in the passages, from its packets around them."""
    labels = _labels(stream)
    if may_copy and stream.codec_context.name == "pgssub":
        pictures = [pair for passage in passages for pair in _copied(reader, packets, passage)]
        return PictureSubtitles(*labels, pictures, original=(video, stream.index))
    pictures = list(_converted(reader, packets, passages))
    return PictureSubtitles(*labels, pictures, screen=_screen(video, stream, packets))


def bitmap_subtitles(
    video: Video,
    reader: Reader,
    stream: SubtitleStream,
    packets: list[av.Packet],
    passages: Sequence[Passage],
) -> PictureSubtitles:
    """Decode what a stream shows in the passages, in its own colours."""
    screen = _screen(video, stream, packets)
    bitmaps = [
        Overlay(cue.start, cue.end, bitmap=bitmap)
        for cue, picture in _shown(reader, packets, passages)
        for bitmap in bitmaps_of(picture, screen)
    ]
    return PictureSubtitles(*_labels(stream), [], screen, bitmaps=bitmaps)


def _labels(stream: SubtitleStream) -> tuple[str | None, str | None, Disposition]:
    language = language_of_tag(stream.language) or stream.language
    return language, stream_title(stream), stream.disposition


def joined_pictures(videos: Sequence[Sequence[PictureSubtitles]]) -> list[PictureSubtitles]:
    """Join different videos' tracks that agree in language, forcing and screen."""
    joined: dict[object, PictureSubtitles] = {}
    for tracks in videos:
        kinds: list[object] = []
        for track in (track for track in tracks if track.pictures or track.original):
            kind = track.language, track.disposition & Disposition.forced, track.screen
            first = joined.setdefault((kind, kinds.count(kind)), track)
            kinds.append(kind)
            pictures = track.pictures if first is track else first.pictures + track.pictures
            first.pictures = sorted(pictures, key=lambda pair: pair[0].start)
    return list(joined.values())


def _copied(
    reader: Reader, packets: list[av.Packet], passage: Passage
) -> Iterator[tuple[Cue, bytes]]:
    """Yield a passage's PGS packets, then one that clears the last picture off the screen."""
    packets = [packet for packet in packets if float(reader.time(packet)) >= passage.read_from]
    times = [float(reader.time(packet)) for packet in packets]
    last = None
    for packet, (start, following) in zip(packets, pairwise([*times, passage.end]), strict=False):
        end = start + float(packet.duration * packet.time_base) if packet.duration else following
        for cue in passage.retimed([Cue(start, max(end, start + 0.001), "")]):
            yield cue, (last := bytes(packet))
    if last and last[0] == _PGS_COMPOSITION:  # repeat its composition, with no objects in it
        end = round(passage.end - passage.start + passage.position, 3)
        yield Cue(end - 0.001, end, ""), b"\x16\0\x0b" + last[3:10] + b"\0\0\0\0\x80\0\0"


def _converted(
    reader: Reader, packets: list[av.Packet], passages: Sequence[Passage]
) -> Iterator[tuple[Cue, bytes]]:
    encoder = cast(SubtitleCodecContext, av.CodecContext.create("dvdsub", "w"))
    encoder.time_base, encoder.options = MILLISECOND, {"video_size": "4096x4096"}  # the maximum
    for cue, picture in _shown(reader, packets, passages):
        picture.start_display_time = 0
        picture.end_display_time = round(1000 * (cue.end - cue.start))
        yield cue, bytes(encoder.encode_subtitle(picture))


def _shown(
    reader: Reader, packets: list[av.Packet], passages: Sequence[Passage]
) -> Iterator[tuple[Cue, SubtitleSet]]:
    """Yield each picture that shows in the passages, with its times in the output."""
    screens = chain(_decoded(reader, packets), [(Cue(math.inf, math.inf, ""), None)])
    for (cue, picture), (following, _) in pairwise(screens):
        if not picture:  # it only clears the screen
            continue
        shown = Cue(cue.start, min(cue.end, following.start), "")
        # Between passages nothing is read, so the packet that cleared a picture may be missing.
        for passage in (passage for passage in passages if cue.start >= passage.read_from):
            yield from ((part, picture) for part in passage.retimed([shown]))


def _decoded(reader: Reader, packets: list[av.Packet]) -> Iterator[tuple[Cue, SubtitleSet]]:
    """Yield each change of the screen, with the time that it lasts if no other follows."""
    for packet in packets:
        assert packet.stream
        decoder = cast(SubtitleCodecContext, packet.stream.codec_context)
        with suppress(av.FFmpegError):  # as in a player, a damaged packet costs only its own line
            if (picture := decoder.decode2(packet)) is not None:
                # In a transport stream, a picture's first packet has its time and the last ends it.
                timed = picture.pts is not None and picture.pts > -(2**63)
                time = float(picture.pts / 1e6 - reader.zero if timed else reader.time(packet))
                end = min(picture.end_display_time / 1000 or math.inf, _LONGEST_SHOWN)
                yield Cue(time + picture.start_display_time / 1000, time + end, ""), picture


def _screen(video: Video, stream: SubtitleStream, packets: list[av.Packet]) -> tuple[int, int]:
    """The size of the screen that the pictures were placed on. PyAV does not tell it."""
    decoder = stream.codec_context
    for data in map(bytes, packets):
        if decoder.name == "pgssub" and data[0] == _PGS_COMPOSITION:
            return int.from_bytes(data[3:5]), int.from_bytes(data[5:7])
        if decoder.name == "dvbsub" and data[:2] == bytes([0x0F, _DVB_DISPLAY]):
            return int.from_bytes(data[7:9]) + 1, int.from_bytes(data[9:11]) + 1
    if size := re.search(rb"^size: *(\d+)x(\d+)", decoder.extradata or b"", re.MULTILINE):
        return int(size[1]), int(size[2])
    if video.info.container == "mov" and (screen := track_size(video.path, stream.index)):
        return screen
    return _DVB_SCREEN if decoder.name == "dvbsub" else (video.info.width, video.info.height)


def _mp4_palette(header: bytes) -> bytes:
    """Convert the encoder's RGB palette to MP4's form: a zero, then Y, Cr and Cb of BT.601.

    FFmpeg 8 would store the header's text instead, which VLC shows as green letters.
    """
    palette = b""
    for red, green, blue in map(bytes.fromhex, header.decode().split("palette:")[1].split(",")):
        luma = 0.299 * red + 0.587 * green + 0.114 * blue
        differences = (red - luma) / 1.402, (blue - luma) / 1.772
        palette += bytes([0, round(16 + luma * 219 / 255)])
        palette += bytes(round(128 + difference * 224 / 255) for difference in differences)
    return palette
