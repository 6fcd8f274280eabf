"""Cards, captions and dissolves, mixed into the planes of frames at their own bit depth."""

from collections.abc import Iterator, Sequence

import av
import numpy as np
from moviepy import ImageClip, vfx
from PIL import Image

from ..captions import draw_overlays
from ..filters import PQ, Filters, as_stored
from ..lettering import WHITE
from ..overlays import Overlay
from ..probe import VideoInfo
from .card_images import card_image, card_light
from .conforming import colour_matrix
from .encoding import Encoding
from .model import Card
from .planes import planes

BAND = 128  # rows mixed at once: MoviePy works in doubles, 200 MB of them for a whole 4K plane
_BT709_TO_BT2020 = (0.627, 0.329, 0.044, 0, 0.069, 0.92, 0.011, 0, 0.016, 0.088, 0.896, 0)


def dissolve(
    outgoing: av.VideoFrame, incoming: av.VideoFrame, elapsed: float, length: float
) -> av.VideoFrame:
    mixed = av.VideoFrame(incoming.width, incoming.height, incoming.format.name)
    for old, new, plane in zip(planes(outgoing), planes(incoming), planes(mixed), strict=True):
        for top in range(0, len(plane), BAND):
            rows = slice(top, top + BAND)
            fade = vfx.FadeIn(length, initial_color=old[rows])
            plane[rows] = ImageClip(new[rows]).with_effects([fade]).get_frame(elapsed) + 0.5
    return mixed


def card_frames(
    card: Card, numbers: Sequence[int], count: int, info: VideoInfo, encoding: Encoding
) -> Iterator[av.VideoFrame]:
    """Draw the frames with these numbers, of a card that is `count` frames long."""
    size = _shown_size(info, encoding)
    lit, black = (
        _as_frame(image, info, encoding)
        for image in (card_image(card, size), Image.new("RGB", size))
    )
    for number in numbers:
        light = card_light(number, count, info.frame_rate)
        yield dissolve(black, lit, light, 1) if light < 1 else lit


class Stamp:
    """Captions and labels, drawn once and then laid over each frame that shows them."""

    def __init__(self, overlays: Sequence[Overlay], info: VideoInfo, encoding: Encoding) -> None:
        image = draw_overlays(overlays, _shown_size(info, encoding))
        self._format = encoding.pixel_format
        colours = _as_frame(image.convert("RGB"), info, encoding)
        turn = Filters([*as_stored(info), "format=gray"])
        alpha = av.VideoFrame.from_ndarray(np.asarray(image.getchannel("A")), "gray")
        opacity = Image.fromarray(turn(alpha).to_ndarray())
        self._parts = []  # for each plane: where it is covered, how much, and in what colour
        for plane in planes(colours):
            mask = opacity.resize(plane.shape[::-1], Image.Resampling.BOX)
            left, top, right, bottom = mask.getbbox() or (0, 0, 0, 0)
            box = slice(top, bottom), slice(left, right)
            cover = np.asarray(mask)[box] / np.float32(255)
            self._parts.append((box, 1 - cover, plane[box] * cover + 0.5))

    def on(self, frame: av.VideoFrame) -> av.VideoFrame:
        """Return a new frame, since the decoder still predicts from this one."""
        frame = frame.reformat(format=self._format)
        drawn = av.VideoFrame(frame.width, frame.height, self._format)
        for old, new, (box, clear, ink) in zip(
            planes(frame), planes(drawn), self._parts, strict=True
        ):
            new[:] = old
            new[box] = old[box] * clear + ink
        return drawn


def _shown_size(info: VideoInfo, encoding: Encoding) -> tuple[int, int]:
    width, height = round(encoding.width * encoding.pixel_aspect), encoding.height
    return (height, width) if info.rotation % 180 else (width, height)


def _as_frame(image: Image.Image, info: VideoInfo, encoding: Encoding) -> av.VideoFrame:
    """Turn, squeeze and convert an upright picture as the source's frames are stored."""
    if encoding.is_hdr:
        image = image.convert("RGB", _BT709_TO_BT2020).point(_hdr_curve(encoding) * 3)
    scale = f"scale={encoding.width}:{encoding.height}:in_range=pc"
    scale += f":out_color_matrix={colour_matrix(encoding)}"
    scale += ":out_range=pc" if encoding.is_full_range else ":out_range=tv"
    convert = Filters([*as_stored(info), scale, f"format={encoding.pixel_format}"])
    return convert(av.VideoFrame.from_ndarray(np.asarray(image), "rgb24"))


def _hdr_curve(encoding: Encoding) -> list[int]:
    """Map ordinary levels to HDR's, with white at 203 nits (BT.2408): full white would dazzle."""
    light = np.minimum(np.arange(256) / WHITE, 1) ** 2.2
    if encoding.colour["color_trc"] == PQ:
        power = (light * 0.0203) ** 0.1593
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = 0.265 * light ** (1 / 1.2)
        bright = 0.1788 * np.log(np.maximum(12 * scene, 1) - 0.2847) + 0.5599
        signal = np.where(scene < 1 / 12, np.sqrt(3 * scene), bright)
    return np.rint(255 * signal).astype(int).tolist()
