"""A cut's source videos: what each one holds, and which one gives the output its format."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..probe import VideoInfo
from ..reader import Clock, Reader
from .bitstream import CannotCopy, ParameterSets
from .encoding import Encoding, source_encoding
from .model import Source


@dataclass(eq=False)
class Video:
    source: Source
    info: VideoInfo
    clock: Clock
    encoding: Encoding
    lost_tracks: int  # how many sound tracks are empty or cannot be decoded
    parameter_sets: ParameterSets | None = None  # None if its packets cannot be copied
    seconds: float = 0.0  # how much of it the cut keeps

    @classmethod
    def of(cls, source: Source, reader: Reader) -> "Video":
        info = reader.describe()
        lost = len(reader.container.streams.audio) - len(info.audio)
        return cls(source, info, reader.clock(), source_encoding(reader, info), lost)

    @property
    def path(self) -> Path:
        return self.source.video

    @property
    def format(self) -> tuple[object, ...]:
        """Pictures that share this can follow one another in a track."""
        info, coded = self.info, self.encoding
        shape = (info.width, info.height, info.pixel_aspect, info.rotation, info.mirrored)
        fields = (info.interlaced, info.interlaced and info.bottom_field_first)
        return (
            info.codec,
            info.frame_rate,
            shape,
            fields,
            coded.pixel_format,
            *coded.colour.values(),
        )


def main_video(videos: Collection[Video]) -> Video:
    """Choose the video whose format fills most of the output. HDR wins only if all are HDR."""
    seconds: dict[object, float] = defaultdict(float)
    for video in videos:
        seconds[video.format] += video.seconds
    return max(videos, key=lambda v: (not v.encoding.is_hdr, seconds[v.format], v.seconds))


def copyable(main: Video, videos: Collection[Video]) -> tuple[ParameterSets | None, set[Video]]:
    """The videos whose packets can share a header with the main one's, and that header."""
    sets, agreeing = main.parameter_sets, set()
    for video in videos:
        if sets and video.parameter_sets and video.format == main.format:
            with suppress(CannotCopy):
                sets = sets.joined(video.parameter_sets)
                agreeing.add(video)
    return sets, agreeing
