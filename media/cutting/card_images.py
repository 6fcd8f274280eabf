"""A card as a picture, for the export and its preview."""

from fractions import Fraction

from PIL import Image, ImageFilter, ImageStat

from ..cards import draw_card
from ..stills import pictures
from .model import Card, Still

CARD_FADE = 0.4  # seconds
_JUDGED_WIDTH = 320


def card_image(card: Card, size: tuple[int, int]) -> Image.Image:
    """Draw a card in RGB, upright and fully lit. This decodes a few frames if it has a still."""
    still = _clearest(card.still, size) if card.still else None
    return draw_card(card.title, card.subtitle, size, still, card.opening)


def card_light(number: int, count: int, rate: Fraction) -> float:
    """How far, from 0 to 1, this frame of a card of `count` frames has faded in from black."""
    fade = min(round(CARD_FADE * rate), count // 4)
    return min(1.0, (min(number, count - 1 - number) + 1) / max(fade, 1))


def _clearest(still: Still, size: tuple[int, int]) -> Image.Image | None:
    """Choose the frame with most contrast and detail, which is neither a fade nor a blur."""

    def clarity(image: Image.Image) -> float:
        grey = image.convert("L").reduce(max(1, image.width // _JUDGED_WIDTH))
        detail = ImageStat.Stat(grey.filter(ImageFilter.FIND_EDGES)).mean[0]
        return ImageStat.Stat(grey).stddev[0] * detail**0.5

    found = pictures(still.video, still.times, size)
    return max((image for time, image in found if time < still.until), key=clarity, default=None)
