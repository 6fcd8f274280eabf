"""The design of cards: centred on black or on a blurred still, or an opening title over a still."""

from PIL import Image, ImageDraw, ImageFilter, ImageOps, ImageStat

from ..base.errors import StorycutError
from .lettering import WHITE, Line, check_letters, wrap

MAX_CHARACTERS = 500
_ACCENT = (232, 176, 74)
_LEADING = 1.3  # a line's height, in sizes of its type
_BRIGHTEST_BACKDROP = 60  # the mean level of a blurred still, of 255
_SHADE = 0.82  # how much darker a sharp still gets towards the title


def check_card_text(text: str) -> None:
    """Refuse text that a card could not show, before any work is spent."""
    if len(text) > MAX_CHARACTERS:
        raise StorycutError(f"a card holds at most {MAX_CHARACTERS} characters")
    check_letters(text)


def draw_card(
    title: str,
    subtitle: str,
    size: tuple[int, int],
    still: Image.Image | None = None,
    opening: bool = False,
) -> Image.Image:
    width, height = size
    in_corner = opening and still is not None
    lines, type_size = _lines(title, subtitle, size, bold=in_corner)
    total = sum(_LEADING * line.size for line in lines)
    margin = min(0.07 * width, 0.13 * height)
    top = max(height - margin - total, 0.07 * height) if in_corner else (height - total) / 2
    from_right = bool(lines) and lines[0].is_right_to_left

    def left_of(length: float) -> float:
        if not in_corner:
            return (width - length) / 2
        return width - margin - length if from_right else margin

    if still is None:
        card = Image.new("RGB", size)
    else:
        card = _shaded(still, size, top) if in_corner else _blurred(still, size)
        left, rule = left_of(1.3 * type_size), max(1.0, type_size / 16)
        level = top - 0.3 * type_size if in_corner else top + total + 0.3 * type_size
        ImageDraw.Draw(card).rectangle((left, level, left + 1.3 * type_size, level + rule), _ACCENT)
    letters = Image.new("L", size)
    for line in lines:
        ink = 255 if line.size == type_size else 205
        line.draw(letters, left_of(line.width), top + line.size, ink)
        top += _LEADING * line.size
    card.paste((WHITE,) * 3, mask=letters)
    return card


def _lines(
    title: str, subtitle: str, size: tuple[int, int], bold: bool
) -> tuple[list[Line], float]:
    """Set the text in the largest type that fits. Returns its lines and the title's size."""
    width, height = size
    type_size = max(4.0, min(height / 8, width / 14))
    while True:
        lines = wrap(title, type_size, width * 0.84, bold)
        lines += wrap(subtitle, type_size * 0.48, width * 0.84)
        if sum(_LEADING * line.size for line in lines) <= height * 0.6 or type_size < 5:
            return lines, type_size
        type_size *= 0.9


def _shaded(still: Image.Image, size: tuple[int, int], top: float) -> Image.Image:
    """Darken a still smoothly from above `top`, so that white text reads on any picture."""
    card, start = ImageOps.fit(still, size), top - 0.4 * size[1]
    depths = (min(max((row - start) / (0.55 * size[1]), 0), 1) for row in range(size[1]))
    shade = bytes(round(255 * _SHADE * depth * depth * (3 - 2 * depth)) for depth in depths)
    card.paste((0, 0, 0), mask=Image.frombytes("L", (1, size[1]), shade).resize(size))
    return card


def _blurred(still: Image.Image, size: tuple[int, int]) -> Image.Image:
    small = ImageOps.fit(still, (max(1, round(180 * size[0] / size[1])), 180))
    light = min(0.5, _BRIGHTEST_BACKDROP / max(1, ImageStat.Stat(small.convert("L")).mean[0]))
    small = small.filter(ImageFilter.GaussianBlur(4)).point(lambda level: level * light)
    return small.resize(size, Image.Resampling.BICUBIC)
