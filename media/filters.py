"""FFmpeg's picture filters, and the ones that turn a stored frame into what a player shows."""

from collections.abc import Sequence
from fractions import Fraction

import av

from media.probe import VideoInfo

PQ, HLG = 16, 18  # the two HDR transfer functions, as H.273 numbers them
UNSPECIFIED = 2

_TURNS = {0: [], 90: ["transpose=cclock"], 180: ["hflip", "vflip"], 270: ["transpose=clock"]}


class Filters:
    """A chain of "name=arguments" filters, each of which gives one frame for one frame."""

    def __init__(self, steps: Sequence[str]) -> None:
        self._steps = steps
        self._input: object = None

    def __call__(self, frame: av.VideoFrame) -> av.VideoFrame:
        kind = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range)
        if kind != self._input:
            self._input = kind
            self._graph = self._build(frame)
        self._graph.vpush(frame)
        return self._graph.vpull()

    def _build(self, frame: av.VideoFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        source = graph.add(
            "buffer",
            video_size=f"{frame.width}x{frame.height}",
            pix_fmt=frame.format.name,
            time_base=str(frame.time_base or Fraction(1, 1000)),
            colorspace=str(frame.colorspace),
            range=str(frame.color_range),
        )
        steps = [graph.add(*step.split("=", 1)) for step in self._steps]
        graph.link_nodes(source, *steps, graph.add("buffersink")).configure()
        return graph


def upright(info: VideoInfo) -> list[str]:
    return _TURNS[info.rotation] + ["hflip"] * info.mirrored


def as_stored(info: VideoInfo) -> list[str]:
    """The reverse of `upright`."""
    return ["hflip"] * info.mirrored + _TURNS[-info.rotation % 360]


def assumed_matrix(frame: av.VideoFrame) -> str:
    """The scale filter's input matrix. Players take untagged HD for BT.709; FFmpeg does not."""
    return "bt709" if frame.colorspace == UNSPECIFIED and frame.height > 576 else "auto"
