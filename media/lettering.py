"""Setting plain text in installed fonts that have its letters."""

import os
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

from ..base.errors import StorycutError

WHITE = 240  # full white glares, and rings when it is encoded
_PREFERRED = {
    False: ("helvetica", "segoeui", "notosans-regular", "dejavusans", "arial"),
    True: ("arial bold", "segoeuib", "notosans-bold", "dejavusans-bold", "arialbd"),
}
_UNUSUAL = ("bold", "italic", "oblique", "mono", "light", "thin", "black", "condensed", "serif")
_NO_SUCH_CHARACTER = "\U0010fffd"

Font = ImageFont.FreeTypeFont


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    size: float
    bold: bool = False

    @property
    def width(self) -> float:
        return sum(font.getlength(run) for run, font in _runs(self))

    @property
    def is_right_to_left(self) -> bool:
        directions = map(unicodedata.bidirectional, self.text)
        return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"

    def draw(self, image: Image.Image, left: float, baseline: float, ink: int | str = 255) -> None:
        pen, runs = ImageDraw.Draw(image), list(_runs(self))
        for run, font in reversed(runs) if self.is_right_to_left else runs:
            pen.text((left, baseline), run, ink, font, anchor="ls")
            left += font.getlength(run)


def check_letters(text: str) -> None:
    """Refuse text that could not be drawn, before any work is spent."""
    for character in set(_clean(text)):
        _font_for(character, False)
        if _needs_shaping(character) and not features.check("raqm"):
            raise StorycutError(
                f"{character!r} would be drawn wrongly: right-to-left and joined "
                "scripts need the FriBiDi library, which is not installed"
            )


def can_draw(character: str) -> bool:
    return any(_has(path, character) for path in (*_installed_fonts(False), None))


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[Line]:
    """Wrap text into lines of about equal length, so that no word is left by itself."""
    lines = []
    for paragraph in _clean(text).splitlines():
        best = _filled(paragraph, size, width, bold)
        words = (Line(word, size, bold).width for word in paragraph.split())
        longest = max((each for each in words if each <= width), default=0) if best[1:] else width
        for share in (share for share in (0.9, 0.8, 0.7, 0.6, 0.5) if width * share >= longest):
            if len(narrower := _filled(paragraph, size, width * share, bold)) > len(best):
                break
            best = narrower
        lines += best
    return lines


def _filled(paragraph: str, size: float, width: float, bold: bool) -> list[Line]:
    """Fill each line, breaking at spaces, or anywhere in a word or a script that has none."""
    text = " ".join(paragraph.split())
    lines = []
    while len(text) > 1 and Line(text, size, bold).width > width:
        counts = range(2, len(text))
        fits = 1 + bisect(counts, width, key=lambda count: Line(text[:count], size, bold).width)
        space = text.rfind(" ", 1, fits + 1)
        while fits > 1 and unicodedata.category(text[fits]).startswith("M"):
            fits -= 1  # a mark stays with its letter
        at = space if space > 0 else fits
        lines.append(Line(text[:at], size, bold))
        text = text[at:].lstrip()
    return [*lines, Line(text, size, bold)]


def _needs_shaping(character: str) -> bool:
    """Whether this is an Arabic or Hebrew letter, or a vowel sign of an Indian script."""
    right_to_left = unicodedata.bidirectional(character) in ("R", "AL")
    return right_to_left or unicodedata.category(character) == "Mc"


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))


def _runs(line: Line) -> Iterator[tuple[str, Font]]:
    """Split a line into runs, in as few fonts as will show it."""
    text, start = line.text, 0
    while start < len(text):
        fonts = dict.fromkeys(_font_for(character, line.bold) for character in text[start:])
        reach = {
            path: next((i for i in range(start, len(text)) if not _has(path, text[i])), len(text))
            for path in fonts
        }
        path = max(reach, key=reach.__getitem__)
        yield text[start : reach[path]], _load(path, max(1, round(line.size)))
        start = reach[path]


@cache
def _font_for(character: str, bold: bool) -> Path | None:
    """Find a font with this character. None means Pillow's own, which has only Latin letters."""
    for path in (*_installed_fonts(bold), None):
        if _has(path, character):
            return path
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    raise StorycutError(f"no installed font has {character!r} ({name}), so it cannot be drawn")


@cache
def _has(path: Path | None, character: str) -> bool:
    if character.isspace() or unicodedata.category(character) == "Cf" or character == "\ufe0f":
        return True
    try:
        font = _load(path, 24)
    except OSError:  # a broken font, or one of coloured bitmaps
        return False
    drawn = bytes(font.getmask(character))
    return any(drawn) and drawn != bytes(font.getmask(_NO_SUCH_CHARACTER))


@lru_cache(16)
def _load(path: Path | None, size: int) -> Font:
    font = ImageFont.truetype(path, size) if path else ImageFont.load_default(size)
    assert isinstance(font, Font)
    return font


@cache
def _installed_fonts(bold: bool) -> list[Path]:
    """List the installed fonts, the plainest first."""
    home, preferred = Path.home(), _PREFERRED[bold]
    folders = (
        *(Path("/usr/share/fonts"), Path("/usr/local/share/fonts")),
        *(home / ".fonts", home / ".local/share/fonts"),
        *(Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"),
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
        home / "AppData/Local/Microsoft/Windows/Fonts",
    )

    def rank(path: Path) -> tuple[int, int, str]:
        name = path.stem.lower()
        place = preferred.index(name) if name in preferred else len(preferred)
        return place, sum(word in name for word in _UNUSUAL) - 2 * (bold and "bold" in name), name

    files = (path for folder in folders if folder.is_dir() for path in folder.rglob("*"))
    fonts = (path for path in files if path.suffix.lower() in (".ttf", ".otf", ".ttc"))
    return sorted((path for path in fonts if path.stem != "LastResort"), key=rank)
