"""Cards and dissolves. MoviePy mixes the planes of just these frames, at their own bit depth."""

from collections.abc import Iterator, Sequence

import av
import numpy as np
from moviepy import ImageClip, vfx

from media.cards import draw_card
from media.cutting.encoding import Encoding
from media.cutting.model import Card
from media.filters import HLG, PQ, UNSPECIFIED, Filters, as_stored
from media.probe import VideoInfo

CARD_FADE = 0.4  # seconds
BAND = 128  # rows mixed at once: MoviePy works in doubles, 200 MB of them for a whole 4K plane
_PAPER_WHITE = {PQ: 0.58, HLG: 0.75}  # BT.2408: full white in HDR is a searchlight


def dissolve(
    outgoing: av.VideoFrame, incoming: av.VideoFrame, elapsed: float, length: float
) -> av.VideoFrame:
    mixed = av.VideoFrame(incoming.width, incoming.height, incoming.format.name)
    for old, new, plane in zip(_planes(outgoing), _planes(incoming), _planes(mixed), strict=True):
        for top in range(0, len(plane), BAND):
            rows = slice(top, top + BAND)
            fade = vfx.FadeIn(length, initial_color=old[rows])
            plane[rows] = ImageClip(new[rows]).with_effects([fade]).get_frame(elapsed) + 0.5
    return mixed


def card_frames(
    card: Card, numbers: Sequence[int], count: int, info: VideoInfo, encoding: Encoding
) -> Iterator[av.VideoFrame]:
    """Drawn as a player will show it, then stored as the source's frames are."""
    size = (round(encoding.width * encoding.pixel_aspect), encoding.height)
    white = _PAPER_WHITE.get(encoding.colour["color_trc"], 0.94)
    shown = (size[1], size[0]) if info.rotation % 180 else size
    text = draw_card(card.title, card.subtitle, shown, round(255 * white))
    colour = encoding.colour
    full = colour["color_range"] == 2 or encoding.pixel_format.startswith("yuvj")
    matrix = "bt709" if colour["colorspace"] in (0, UNSPECIFIED) else colour["colorspace"]
    scale = f"scale={encoding.width}:{encoding.height}:out_color_matrix={matrix}"
    scale += f":out_range={'pc' if full else 'tv'}"
    convert = Filters([*as_stored(info), scale, f"format={encoding.pixel_format}"])
    lit, black = (
        convert(av.VideoFrame.from_image(image)) for image in (text, text.point(lambda _: 0))
    )
    fade = min(round(CARD_FADE * info.frame_rate), count // 4)
    for number in numbers:
        from_edge = min(number, count - 1 - number) + 1
        yield dissolve(black, lit, from_edge, fade) if from_edge < fade else lit


def _planes(frame: av.VideoFrame) -> Iterator[np.ndarray]:
    kind = np.uint16 if frame.format.components[0].bits > 8 else np.uint8
    for plane in frame.planes:
        yield np.frombuffer(plane, kind).reshape(plane.height, -1)[:, : plane.width]
