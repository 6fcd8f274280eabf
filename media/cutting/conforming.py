"""Fitting one video's frames into the format of another."""

from ..filters import UNSPECIFIED, as_stored, upright
from .encoding import BT709, Encoding
from .videos import Video

BT601 = 6
_YUV_MATRICES = (BT709, 4, 5, BT601, 7, 9)  # those that FFmpeg's scaler converts between
FILLS = 0.985  # a picture that nearly fills the frame is stretched, not given a sliver of black


def conforming_filters(video: Video, main: Video, encoding: Encoding) -> tuple[str, ...]:
    """The filters that scale a video's whole picture into the output's frame, centred on black."""
    width, height = video.info.display_size
    if main.info.rotation % 180:
        width, height = height, width
    shares = (width / float(encoding.pixel_aspect) / encoding.width, height / encoding.height)
    across, down = (
        side if share > FILLS * max(shares) else max(2, round(side * share / max(shares) / 2) * 2)
        for side, share in zip((encoding.width, encoding.height), shares, strict=True)
    )
    scale = f"scale=w={across}:h={down}:in_color_matrix={colour_matrix(video.encoding)}"
    scale += f":out_color_matrix={colour_matrix(encoding)}"
    scale += ":out_range=pc" if encoding.is_full_range else ":out_range=tv"
    if video.encoding.is_hdr and video.encoding.colour["color_trc"] != encoding.colour["color_trc"]:
        colour = encoding.colour if encoding.is_hdr else {"color_trc": BT709}
        scale += f":out_transfer={colour['color_trc']}:intent=perceptual"
        scale += f":out_primaries={colour.get('color_primaries', BT709)}"
    return (
        *upright(video.info),
        *as_stored(main.info),
        scale,
        f"format={encoding.pixel_format}",
        # The padding is even, so an odd size is reached by cropping.
        f"pad={encoding.width + 1 & ~1}:{encoding.height + 1 & ~1}:-1:-1",
        f"crop={encoding.width}:{encoding.height}:0:0:exact=1",
    )


def colour_matrix(encoding: Encoding) -> int:
    """Return the colour matrix. Players take an untagged picture for BT.709 if it is HD."""
    matrix = encoding.colour.get("colorspace", UNSPECIFIED)
    return matrix if matrix in _YUV_MATRICES else BT709 if encoding.height > 576 else BT601
