"""A few kinds of shape, in a grid of panels, written as SVG or PNG.

Lengths are points, measured from a panel's top left corner.
"""

import html
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Literal

from ...base.errors import StorycutError

if TYPE_CHECKING:
    from PIL import Image

Point = tuple[float, float]
_POINTS_AN_INCH = 72
_GAP = 8.0  # between panels
_DPI = 600
_MOST_PIXELS = 40e6  # a long series gets a lower resolution, to fit in memory
_OVERSAMPLING = 2  # Pillow does not smooth the edges of shapes
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
_SHARE_LEFT_OF_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}


@dataclass(frozen=True, slots=True)
class Area:
    points: Sequence[Point]
    colour: str


@dataclass(frozen=True, slots=True)
class Line:
    start: Point
    end: Point
    colour: str
    width: float = 0.5


@dataclass(frozen=True, slots=True)
class Text:
    at: Point  # on the baseline
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"


Shape = Area | Line | Text


@dataclass(frozen=True, slots=True)
class Drawing:
    """Panels of one size, on white, in rows of `columns`."""

    title: str
    panels: Sequence[Sequence[Shape]]
    panel_size: Point
    columns: int

    @property
    def size(self) -> Point:
        width, height = self.panel_size
        rows = math.ceil(len(self.panels) / self.columns)
        return (width + _GAP) * self.columns - _GAP, (height + _GAP) * rows - _GAP

    def placed(self) -> Iterator[tuple[Point, Sequence[Shape]]]:
        """Yield each panel's top left corner and its shapes."""
        width, height = self.panel_size
        for number, shapes in enumerate(self.panels):
            row, column = divmod(number, self.columns)
            yield (column * (width + _GAP), row * (height + _GAP)), shapes


def one_line(text: str) -> str:
    """Join the text's lines, and drop the characters that XML does not allow."""
    kept = (c for c in " ".join(text.split()) if c not in "\ufffe\uffff")
    return "".join(c for c in kept if unicodedata.category(c) not in ("Cc", "Cs"))


def to_svg(drawing: Drawing, zoom: float = 1) -> str:
    """Write SVG with no styles or ids, so that every editor reads it and a page can hold many."""
    width, height = drawing.size
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="{_FONTS}" '
        f'width="{width * zoom:g}pt" height="{height * zoom:g}pt" '
        f'viewBox="0 0 {width:g} {height:g}">',
        f"<title>{html.escape(one_line(drawing.title))}</title>",
        f'<rect width="{width:g}" height="{height:g}" fill="#ffffff"/>',
    ]
    for (x, y), shapes in drawing.placed():
        lines += [f'<g transform="translate({x:g} {y:g})">', *map(_element, shapes), "</g>"]
    return "\n".join([*lines, "</svg>\n"])


def _element(shape: Shape) -> str:
    match shape:
        case Area(points, colour):
            corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in points)
            return f'<polygon points="{corners}" fill="{colour}"/>'
        case Line((x1, y1), (x2, y2), colour, width):
            ends = f'x1="{x1:.2f}" y1="{y1:.2f}" x2="{x2:.2f}" y2="{y2:.2f}"'
            return f'<line {ends} stroke="{colour}" stroke-width="{width:g}"/>'
    x, y = shape.at
    return (
        f'<text x="{x:.2f}" y="{y:.2f}" font-size="{shape.size:g}" fill="{shape.colour}" '
        f'text-anchor="{shape.anchor}">{html.escape(one_line(shape.text))}</text>'
    )


def to_png(drawing: Drawing) -> tuple[bytes, list[str]]:
    """Return the PNG, and the words that were left out because no installed font draws them."""
    from PIL import Image

    width, height = drawing.size
    scale = min(_DPI / _POINTS_AN_INCH, math.sqrt(_MOST_PIXELS / (width * height)))
    image = Image.new("RGB", (round(width * scale), round(height * scale)), "white")
    left_out: list[str] = []
    for (x, y), shapes in drawing.placed():
        panel = _painted(shapes, drawing.panel_size, scale * _OVERSAMPLING, left_out)
        image.paste(panel.reduce(_OVERSAMPLING), (round(x * scale), round(y * scale)))
    file = BytesIO()
    image.save(file, "PNG", dpi=(scale * _POINTS_AN_INCH,) * 2)
    return file.getvalue(), list(dict.fromkeys(left_out))


def _painted(
    shapes: Sequence[Shape], size: Point, scale: float, left_out: list[str]
) -> "Image.Image":
    from PIL import Image, ImageDraw

    from ...media import lettering

    def pixels(*points: Point) -> list[tuple[int, int]]:
        return [(round(x * scale), round(y * scale)) for x, y in points]

    image = Image.new("RGB", pixels(size)[0], "white")
    pen = ImageDraw.Draw(image)
    for shape in shapes:
        match shape:
            case Area(points, colour):
                pen.polygon(pixels(*points), colour)
            case Line(start, end, colour, width):
                pen.line(pixels(start, end), colour, round(width * scale))
            case Text(at, text, text_size, colour, anchor):
                words = one_line(text).split()
                left_out += [word for word in words if not _can_draw(word)]
                line = lettering.Line(" ".join(filter(_can_draw, words)), text_size * scale)
                ((x, y),) = pixels(at)
                line.draw(image, x - _SHARE_LEFT_OF_ANCHOR[anchor] * line.width, y, colour)
    return image


def _can_draw(word: str) -> bool:
    from ...media.cards import check_card_text

    try:
        check_card_text(word)
    except StorycutError:
        return False
    return True
