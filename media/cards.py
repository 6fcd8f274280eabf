"""Title cards: plain text, centred on black, in an installed font that has its letters."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

from ..base.errors import StorycutError

MAX_CHARACTERS = 500
_PREFERRED = ("helvetica", "segoeui", "notosans-regular", "dejavusans", "arial")
_UNUSUAL = ("bold", "italic", "oblique", "mono", "light", "thin", "black", "condensed", "serif")
_NO_SUCH_CHARACTER = "\U0010fffd"

Font = ImageFont.FreeTypeFont


def check_card_text(text: str) -> None:
    """Refuse text that a card could not show, before any work is spent."""
    if len(text) > MAX_CHARACTERS:
        raise StorycutError(f"a card holds at most {MAX_CHARACTERS} characters")
    for character in set(_clean(text)):
        _font_for(character)
        if _needs_shaping(character) and not features.check("raqm"):
            raise StorycutError(
                f"the card's {character!r} would be drawn wrongly: right-to-left and joined "
                "scripts need the FriBiDi library, which is not installed"
            )


def draw_card(title: str, subtitle: str, size: tuple[int, int], white: int = 240) -> Image.Image:
    width, height = size
    text_size = max(4.0, min(width, height) / 9)
    while True:
        lines = _wrap(title, text_size, width * 0.86) + _wrap(
            subtitle, text_size * 0.55, width * 0.86
        )
        total = sum(1.4 * line_size for _, line_size in lines)
        if total <= height * 0.86 or text_size < 5:
            break
        text_size *= 0.9
    card = Image.new("L", size)
    pen = ImageDraw.Draw(card)
    top = (height - total) / 2
    for text, line_size in lines:
        left = (width - _width(text, line_size)) / 2
        grey = white if line_size == text_size else round(white * 0.75)
        for run, font in _runs(text, line_size):
            pen.text((left, top + 1.05 * line_size), run, grey, font, anchor="ls")
            left += font.getlength(run)
        top += 1.4 * line_size
    return card


def draw_line(
    pen: ImageDraw.ImageDraw, at: tuple[int, int], text: str, size: float, colour: str, left: float
) -> None:
    """Draw one line of text on its baseline, with the share `left` of its width left of `at`."""
    x = at[0] - left * _width(text, size)
    for run, font in _runs(text, size):
        pen.text((x, at[1]), run, colour, font, anchor="ls")
        x += font.getlength(run)


def _needs_shaping(character: str) -> bool:
    """Whether this is an Arabic or Hebrew letter, or a vowel sign of an Indian script."""
    right_to_left = unicodedata.bidirectional(character) in ("R", "AL")
    return right_to_left or unicodedata.category(character) == "Mc"


def _clean(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cs"))


def _wrap(text: str, size: float, width: float) -> list[tuple[str, float]]:
    """Wrap text at spaces, or anywhere in a word or a script that has none."""
    lines = []
    for paragraph in _clean(text).splitlines():
        line = ""
        for character in " ".join(paragraph.split()):
            line += character
            if len(line) > 1 and character != " " and _width(line, size) > width:
                head, _, rest = line.rpartition(" ") if " " in line else (line[:-1], "", character)
                lines.append(head)
                line = rest
        lines.append(line)
    return [(line, size) for line in lines]


def _width(text: str, size: float) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size))


def _runs(text: str, size: float) -> Iterator[tuple[str, Font]]:
    """Split the text into runs, in as few fonts as will show it."""
    start = 0
    while start < len(text):
        fonts = dict.fromkeys(map(_font_for, text[start:]))
        reach = {
            path: next((i for i in range(start, len(text)) if not _has(path, text[i])), len(text))
            for path in fonts
        }
        path = max(reach, key=reach.__getitem__)
        yield text[start : reach[path]], _load(path, round(size))
        start = reach[path]


@cache
def _font_for(character: str) -> Path | None:
    """Find a font with this character. None means Pillow's own, which has only Latin letters."""
    for path in (*_installed_fonts(), None):
        if _has(path, character):
            return path
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    raise StorycutError(f"no installed font has {character!r} ({name}) for the card")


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
def _installed_fonts() -> list[Path]:
    """List the installed fonts, the plainest first."""
    home = Path.home()
    folders = (
        *(Path("/usr/share/fonts"), Path("/usr/local/share/fonts")),
        *(home / ".fonts", home / ".local/share/fonts"),
        *(Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"),
        Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"),
        home / "AppData/Local/Microsoft/Windows/Fonts",
    )

    def rank(path: Path) -> tuple[int, int, str]:
        name = path.stem.lower()
        place = _PREFERRED.index(name) if name in _PREFERRED else len(_PREFERRED)
        return place, sum(word in name for word in _UNUSUAL), name

    files = (path for folder in folders if folder.is_dir() for path in folder.rglob("*"))
    fonts = (path for path in files if path.suffix.lower() in (".ttf", ".otf", ".ttc"))
    return sorted((path for path in fonts if path.stem != "LastResort"), key=rank)
