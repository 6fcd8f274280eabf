"""The sample episode's sets, drawn from flat shapes on a 640 x 360 stage."""

from collections.abc import Callable

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 640, 360
SCALE = 3  # drawn larger than shown, for smooth edges and close-ups
SKIES = {
    "DAY": ("#8fb4cc", "#dde8ea", "#4d8296"),
    "DAWN": ("#6f7fb0", "#f6c9a0", "#6a7f9e"),
    "DUSK": ("#3e3a6b", "#e8875a", "#45486e"),
    "NIGHT": ("#080d22", "#27365e", "#101c38"),
}


class Stage:
    def __init__(self, image: Image.Image | None = None) -> None:
        self.image = image or Image.new("RGB", (WIDTH * SCALE, HEIGHT * SCALE))
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self._draw.rectangle([n * SCALE for n in (x, y, x + width, y + height)], colour)

    def oval(self, colour: str, x: float, y: float, across: float, down: float) -> None:
        corners = (x - across, y - down, x + across, y + down)
        self._draw.ellipse([n * SCALE for n in corners], colour)

    def shape(self, colour: str, *points: float) -> None:
        self._draw.polygon([n * SCALE for n in points], colour)


def draw_set(heading: str) -> Image.Image:
    """The empty set for a heading such as "EXT. BEACH - DAWN"."""
    place, hour = heading[len("EXT. ") :].split(" - ")
    stage = Stage()
    _SETS[place](stage, hour)
    if hour == "NIGHT":
        stage.box("#0a103050", 0, 0, WIDTH, HEIGHT)
    return stage.image


def _seascape(stage: Stage, hour: str) -> None:
    top, horizon, sea = SKIES[hour]
    stage.box(top, 0, 0, WIDTH, HEIGHT)
    for row in range(200):
        stage.box(f"{horizon}{row * 255 // 200:02x}", 0, row, WIDTH, 0.9)
    stage.box(sea, 0, 200, WIDTH, 160)
    for wave in range(40):
        stage.box("#ffffff30", wave * 149 % WIDTH, 206 + wave * 37 % 120, 26, 1)
    for x, y in ((90, 50), (330, 34), (540, 70)):
        stage.oval("#ffffff28", x, y, 64, 11)
        stage.oval("#ffffff28", x + 24, y - 9, 36, 10)


def _tower(stage: Stage, x: float, y: float, size: float) -> None:
    """A lighthouse whose lamp is at (x, y)."""
    for band, colour in enumerate(("#ece6d8", "#b8403a") * 2 + ("#ece6d8",)):
        upper, lower = size * (13 + band * 2), size * (15 + band * 2)
        top, bottom = y + size * (12 + band * 28), y + size * (40 + band * 28)
        stage.shape(colour, x - upper, top, x + upper, top, x + lower, bottom, x - lower, bottom)
    stage.box("#5b6a78", x - 10 * size, y - 9 * size, 20 * size, 19 * size)
    stage.box("#22252e", x - 18 * size, y + 9 * size, 36 * size, 4 * size)
    stage.shape(
        "#22252e", x - 14 * size, y - 9 * size, x + 14 * size, y - 9 * size, x, y - 24 * size
    )


def _wreck(stage: Stage, x: float) -> None:
    stage.shape("#2b2730", x, 204, x + 76, 204, x + 88, 178, x - 4, 196)
    stage.shape("#2b2730", x + 40, 190, x + 43, 190, x + 29, 138, x + 27, 138)


def _lighthouse(stage: Stage, hour: str) -> None:
    _seascape(stage, hour)
    stage.shape("#232a33", 0, 360, 0, 310, 330, 300, 420, 228, 590, 222, 640, 250, 640, 360)
    _tower(stage, 510, 80, 1)


def _harbour(stage: Stage, hour: str) -> None:
    _seascape(stage, hour)
    _wreck(stage, 290)
    for house, colour in enumerate(("#c9805f", "#e3cf9c", "#7fa39a")):
        x, y = house * 52, 130 + house * 16
        stage.box(colour, x, y, 52, 290 - y)
        stage.shape("#4a3f46", x - 4, y, x + 56, y, x + 26, y - 26)
        stage.box("#39485a", x + 18, y + 18, 16, 22)
    stage.box("#7b7670", 0, 285, WIDTH, 75)
    for x in (320, 560, 620):
        stage.box("#3c3430", x, 258, 13, 34)


def _cliff(stage: Stage, hour: str) -> None:
    _seascape(stage, hour)
    _tower(stage, 575, 92, 0.45)
    stage.shape("#5d8a4e", 0, 360, 0, 280, 280, 250, 520, 160, 640, 150, 640, 360)
    stage.shape("#c7b586", 120, 360, 400, 360, 470, 240, 576, 162, 440, 232)


def _beach(stage: Stage, hour: str) -> None:
    _seascape(stage, hour)
    _wreck(stage, 500)
    stage.shape("#f4f1e6", 0, 360, 0, 232, 640, 268, 640, 360)
    stage.shape("#d6bd8a", 0, 360, 0, 238, 640, 275, 640, 360)
    for x, y in ((30, 256), (296, 286), (566, 292)):
        _crate(stage, x, y)


def _crate(stage: Stage, x: float, y: float) -> None:
    stage.box("#6e4c2c", x, y, 52, 40)
    for plank in range(3):
        stage.box("#93693c", x + 3, y + 3 + plank * 12, 46, 10)


def _room(stage: Stage, wall: str, floor: str) -> None:
    stage.box(wall, 0, 0, WIDTH, 280)
    stage.box("#00000022", 0, 215, WIDTH, 65)
    stage.box(floor, 0, 280, WIDTH, 80)


def _window(stage: Stage, hour: str, x: float, width: float = 96) -> None:
    stage.box("#3a3230", x, 50, width, 120)
    stage.box(SKIES[hour][1], x + 5, 55, width - 10, 70)
    stage.box(SKIES[hour][2], x + 5, 125, width - 10, 40)
    stage.box("#3a3230", x + width / 2 - 2, 50, 4, 120)


def _station(stage: Stage, hour: str) -> None:
    _room(stage, "#8fa896", "#5e4a3a")
    _window(stage, hour, 40)
    stage.box("#8a6a44", 480, 56, 120, 90)
    for x, y in ((490, 66), (526, 84), (562, 64)):
        stage.box("#f0ead8", x, y, 28, 38)
    stage.box("#4c3626", 262, 236, 116, 70)
    stage.box("#2c2c2c", 318, 206, 4, 30)
    stage.shape("#2f7a55", 300, 208, 340, 208, 330, 192, 310, 192)


def _inn(stage: Stage, hour: str) -> None:
    _room(stage, "#a8693f", "#46301f")
    _window(stage, hour, 510)
    for x in range(20, WIDTH, 150):
        stage.box("#3d2716", x, 0, 14, 280)
    stage.box("#77706a", 255, 150, 130, 132)
    stage.box("#1d1512", 278, 190, 84, 92)
    stage.shape("#f08a2c", 290, 282, 302, 232, 314, 254, 324, 214, 350, 282)
    stage.shape("#ffd766", 306, 282, 322, 246, 336, 282)


def _lamp_room(stage: Stage, hour: str) -> None:
    _room(stage, "#d8d2c0", "#4f5962")
    for x in range(0, WIDTH, 160):
        _window(stage, hour, x, 160)
    stage.box("#a8843c", 288, 220, 64, 80)
    for ring in range(6):
        colour = ("#8fd0cc", "#dff5ef")[ring % 2]
        stage.oval(colour, 320, 140, 54 - ring * 9, 90 - ring * 15)


def _boathouse(stage: Stage, hour: str) -> None:
    _room(stage, "#4d4a58", "#33292a")
    for x in range(0, WIDTH, 32):
        stage.box("#00000040", x, 0, 2, 280)
    _crate(stage, 8, 250)
    for glow in range(4):
        stage.oval("#ffcf7018", 320, 60, 50 + glow * 45, 50 + glow * 45)
    stage.box("#1b1b1b", 319, 0, 2, 46)
    stage.box("#ffe08a", 311, 46, 18, 26)


_SETS: dict[str, Callable[[Stage, str], None]] = {
    "LIGHTHOUSE": _lighthouse,
    "HARBOUR": _harbour,
    "CLIFF PATH": _cliff,
    "BEACH": _beach,
    "POLICE STATION": _station,
    "THE ANCHOR INN": _inn,
    "LAMP ROOM": _lamp_room,
    "BOATHOUSE": _boathouse,
}
