"""The look of burnt-in subtitles and of labels."""

import re
import unicodedata
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from .lettering import WHITE, Line, can_draw, check_letters, wrap
from .overlays import Bitmap, Overlay
from .subtitles.markup import plain_text

_AT_TOP = re.compile(r"\{\\an[789]\}")
_ALL_ITALIC = re.compile(r"(?:\{[^{}]*\}|\s|<i>(?:(?!</i>).)*</i>)+", re.DOTALL | re.IGNORECASE)
_LEADING = 1.25  # a line's height, in sizes of its type
_SLANT = 0.18
_WIDEST_DVD = 720  # pixels


def check_overlays(overlays: Sequence[Overlay]) -> None:
    """Refuse letters that cannot be drawn. A symbol that no font has is only left out."""
    text = "".join(each.text if each.is_label else plain_text(each.text) for each in overlays)
    check_letters("".join(c for c in text if unicodedata.category(c)[0] in "LMN"))


def draw_overlays(overlays: Sequence[Overlay], size: tuple[int, int]) -> Image.Image:
    """Draw the overlays on a clear RGBA image, to lay over a picture of this size."""
    image = Image.new("RGBA", size)
    width, height = size
    # A wide film gets type as large as it would have on a 16:9 screen.
    type_size = max(8.0, min(max(height, width * 9 / 16) / 18, width / 22))
    top, bottom = 0.055 * height, 0.945 * height
    for overlay in sorted(overlays, key=lambda each: (not each.is_label, each.start)):
        if overlay.bitmap:
            _place_bitmap(image, overlay.bitmap)
        elif overlay.is_label:
            label = _label(_drawable(overlay.text), 0.72 * type_size, 0.8 * width)
            image.alpha_composite(label, (round(0.04 * width), round(top)))
            top += label.height
        elif lines := wrap(_drawable(plain_text(overlay.text)), type_size, 0.88 * width):
            caption = _caption(lines, width, bool(_ALL_ITALIC.fullmatch(overlay.text)))
            if _AT_TOP.search(overlay.text):
                level, top = top, top + caption.height
            else:  # one that starts while another shows goes above it
                level = bottom = bottom - caption.height
            image.alpha_composite(caption, (0, round(level)))
    return image


def _drawable(text: str) -> str:
    return "".join(filter(can_draw, text))


def _caption(lines: Sequence[Line], width: int, italic: bool) -> Image.Image:
    """Draw centred white lines with a dark outline, which read on any picture."""
    size = lines[0].size
    step = round(_LEADING * size)
    letters = Image.new("L", (width, step * len(lines) + round(size / 4)))
    for number, line in enumerate(lines):
        row = Image.new("L", (width, step + round(size / 4)))
        line.draw(row, (width - line.width) / 2, 1.1 * size)
        if italic:
            slant = (1, _SLANT, -_SLANT * 0.75 * size, 0, 1, 0)
            row = row.transform(row.size, Image.Transform.AFFINE, slant, Image.Resampling.BICUBIC)
        letters.paste(255, (0, number * step), row)
    spread = letters.filter(ImageFilter.GaussianBlur(max(0.7, size / 14)))
    outline = spread.point(lambda level: min(235, 8 * level))
    grey = letters.point(lambda level: level * WHITE // 255)
    return Image.merge("RGBA", (grey, grey, grey, ImageChops.lighter(outline, letters)))


def _label(text: str, size: float, widest: float) -> Image.Image:
    """Draw one line of text on a dark, rounded plate."""
    line, *rest = wrap(" ".join(text.split()) or " ", size, widest - 2 * size)
    line = Line(line.text + "…" * bool(rest), size)
    plate = Image.new("RGBA", (round(line.width + 1.4 * size), round(1.8 * size)))
    corners = (0, 0, plate.width - 1, plate.height - 1)
    ImageDraw.Draw(plate).rounded_rectangle(corners, round(size / 4), (0, 0, 0, 165))
    letters = Image.new("L", plate.size)
    line.draw(letters, 0.7 * size, 1.26 * size)
    plate.paste((WHITE, WHITE, WHITE, 255), mask=letters)
    return plate


def _place_bitmap(image: Image.Image, bitmap: Bitmap) -> None:
    """Scale a picture subtitle, and keep it inside a video whose black bars were cropped away."""
    width, height = image.size
    across, down = bitmap.screen
    # A DVD's pixels are not square: its screen is 4:3 or 16:9, whichever the video is nearer to.
    shape = across / down if across > _WIDEST_DVD else min(max(width / height, 4 / 3), 16 / 9)
    screen_width = max(width, height * shape)
    scales = screen_width / across, screen_width / shape / down
    picture = Image.frombytes("P", bitmap.size, bitmap.pixels)
    picture.putpalette(bitmap.palette, "RGBA")
    picture = picture.convert("RGBA")
    if not (box := picture.getbbox()):
        return
    picture, sides, corner = picture.crop(box), [], []
    for axis, (room, scale) in enumerate(zip(image.size, scales, strict=True)):
        sides.append(min(room, max(1, round(picture.size[axis] * scale))))
        start, spare = bitmap.corner[axis] + box[axis], bitmap.screen[axis] - picture.size[axis]
        corner.append(round((room - sides[-1]) * min(max(start / max(spare, 1), 0), 1)))
    picture = picture.resize((sides[0], sides[1]), Image.Resampling.BICUBIC)
    image.alpha_composite(picture, (corner[0], corner[1]))
