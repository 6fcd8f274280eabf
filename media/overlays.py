"""What is drawn over a cut's picture, and when. `captions` draws it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

_ROUNDING = 0.001  # seconds; cues are timed to the millisecond, and frames are not


@dataclass(frozen=True, slots=True)
class Bitmap:
    """A subtitle that is a picture: one byte for each pixel, which indexes an RGBA palette."""

    pixels: bytes = field(repr=False)
    palette: bytes = field(repr=False)
    corner: tuple[int, int]  # its top left, on the screen
    size: tuple[int, int]
    screen: tuple[int, int]  # the size of the picture that it was made for


@dataclass(frozen=True, slots=True)
class Overlay:
    """A caption or a label, timed in seconds of the output."""

    start: float
    end: float
    text: str = ""  # a caption has SubRip's markup; a label is plain
    is_label: bool = False
    bitmap: Bitmap | None = None

    def shows_at(self, time: float) -> bool:
        return self.start <= time + _ROUNDING < self.end


def shown_at(overlays: Iterable[Overlay], time: float) -> tuple[Overlay, ...]:
    """The overlays on the frame that starts at this time."""
    return tuple(overlay for overlay in overlays if overlay.shows_at(time))
