"""A recap's video, laid out for the timeline and the preview. No Qt here.

`draft_reel` is instant. `render_reel` runs in a worker, on the export's own plan, and adds the
exact frames, the sound, the dissolves and the pictures of cards and captions.
"""

import io
import wave
from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.progress import Progress
from ..engine.export.video_plan import preview, video_plan
from ..engine.recap import Clip, Recap
from ..engine.selection.cards import cards_after, cards_before
from ..media.cutting import Card
from ..media.overlays import Overlay, shown_at

if TYPE_CHECKING:
    from PIL import Image

    from ..media.cutting.preview import Preview

PEAKS_PER_SECOND = 50
_LARGEST_SIDE = 1920  # pixels, of the pictures of cards and captions
_ROUNDING = 0.001  # seconds


@dataclass(frozen=True, slots=True)
class Part:
    """A clip or a card, at its place in the recap's video."""

    position: float
    seconds: float
    clip: int | None = None  # its index in the recap
    episode: str = ""
    start: float = 0.0  # in the episode's video
    card: Card | None = None
    levelling: float = 0.0  # dB

    @property
    def end(self) -> float:
        return self.position + self.seconds


@dataclass(frozen=True, slots=True)
class Blend:
    """How a frame differs from its clip's or card's own picture."""

    light: float = 1.0  # below 1 while a card fades from or to black
    other: Hashable = None  # the key of a picture that dissolves into it
    share: float = 0.0


@dataclass(frozen=True, slots=True)
class Reel:
    parts: tuple[Part, ...] = ()
    frame_seconds: float = 1 / 25
    size: tuple[int, int] | None = None  # of its pictures; a draft has none
    sound: Path | None = None
    peaks: bytes = b""  # of the sound, from 0 to 255
    overlays: tuple[Overlay, ...] = ()
    blends: Mapping[int, Blend] = field(default_factory=dict)  # by the frame's number

    @property
    def seconds(self) -> float:
        return self.parts[-1].end if self.parts else 0.0

    @property
    def is_draft(self) -> bool:
        return self.size is None

    def index_at(self, time: float) -> int:
        return max(0, bisect_right(self.parts, time + _ROUNDING, key=lambda p: p.position) - 1)

    def index_showing(self, episode: str, time: float) -> int | None:
        """Find the part that shows this moment of an episode's video."""
        clips = ((n, p) for n, p in enumerate(self.parts) if not p.card and p.episode == episode)
        return next((n for n, p in clips if 0 <= time + _ROUNDING - p.start < p.seconds), None)

    def part_of(self, clip: int | None) -> Part | None:
        return next((part for part in self.parts if not part.card and part.clip == clip), None)

    def frame_at(self, time: float) -> int:
        return int((time + _ROUNDING) / self.frame_seconds)

    def card_key(self, card: Card) -> Hashable:
        return card, self.size

    def overlay_key(self, time: float) -> Hashable:
        """Name the picture of the captions at this time, so that it outlasts a change of time."""
        shown = sorted(shown_at(self.overlays, time), key=lambda overlay: overlay.start)
        return (tuple(replace(o, start=0, end=0) for o in shown), self.size) if shown else None


def draft_reel(
    clips: Sequence[Clip], frame_seconds: float, cards: Sequence[Sequence[Card]] = ()
) -> Reel:
    """Lay clips end to end. `cards` has those before each clip, and then those after the last."""
    parts: list[Part] = []
    now = 0.0
    for index in range(len(clips) + 1):
        for card in cards[index] if cards else ():
            parts.append(Part(now, card.seconds, card=card))
            now += card.seconds
        for clip in clips[index : index + 1]:
            parts.append(Part(now, clip.seconds, index, clip.episode, clip.start))
            now += clip.seconds
    return Reel(tuple(parts), frame_seconds)


def cards_of(recap: Recap) -> list[list[Card]]:
    return [*cards_before(recap), cards_after(recap)]


def render_reel(
    recap: Recap, folder: Path, known: Collection[Hashable], progress: Progress
) -> tuple[Reel, dict[Hashable, bytes | None]]:
    """Make the reel, with its sound in `folder`, and its pictures: PNGs, or None if `known`."""
    if not any(clip.narration for clip in recap.clips):  # too brief for the status bar
        progress = replace(progress, listener=lambda stage, fraction: None)
    plan, video = video_plan(recap), preview(recap, folder, progress)
    scale = min(1.0, _LARGEST_SIDE / max(video.size))
    size = round(scale * video.size[0]), round(scale * video.size[1])
    parts = []
    for slot in video.slots:
        index = plan.clips[slot.number]
        card = slot.piece if isinstance(slot.piece, Card) else None
        episode = "" if index is None else recap.clips[index].episode
        times = slot.position, slot.seconds
        parts.append(Part(*times, index, episode, slot.start, card, slot.levelling))
    reel = Reel(
        tuple(parts),
        frame_seconds=float(1 / video.rate),
        size=size,
        sound=video.sound,
        peaks=_peaks(video.sound) if video.sound else b"",
        overlays=video.overlays,
        blends=dict(_blends(video, size)),
    )
    pictures: dict[Hashable, bytes | None] = {}
    for key, draw in dict(_drawings(video, reel, size)).items():
        progress.check()
        pictures[key] = None if key in known else _png(draw())
    return reel, pictures


def _blends(video: "Preview", size: tuple[int, int]) -> Iterator[tuple[int, Blend]]:
    for index, slot in enumerate(video.slots):
        if not (slot.fade_in or slot.fade_out or isinstance(slot.piece, Card)):
            continue
        first, count = round(slot.position * video.rate), round(slot.seconds * video.rate)
        for number in range(first, first + count):
            time = float(number / video.rate)
            light, (other, share) = video.light_at(time), video.dissolve_at(time)
            if share or light < 1:
                key = _edge_key(video, other, other < index, size) if share else None
                yield number, Blend(light, key, share)


def _edge_key(video: "Preview", index: int, last: bool, size: tuple[int, int]) -> Hashable:
    """Name the picture of a slot's first or last frame."""
    slot = video.slots[index]
    what = slot.piece if isinstance(slot.piece, Card) else slot.video
    return what, round(slot.start + last * slot.seconds, 3), last, size


def _drawings(
    video: "Preview", reel: Reel, size: tuple[int, int]
) -> Iterator[tuple[Hashable, Callable[[], "Image.Image"]]]:
    """Yield the key of each picture that the reel needs, with the way to draw it."""
    from ..media.captions import draw_overlays
    from ..media.cutting.card_images import card_image

    dissolved = {blend.other for blend in reel.blends.values()}
    for index, slot in enumerate(video.slots):
        if isinstance(slot.piece, Card):
            yield reel.card_key(slot.piece), partial(card_image, slot.piece, size)
        for last in (False, True):
            if (key := _edge_key(video, index, last, size)) in dissolved:
                yield key, partial(video.plain_frame, video.edge_time(index, last), size)
    for time in (time for each in video.overlays for time in (each.start, each.end)):
        if key := reel.overlay_key(time):
            yield key, partial(draw_overlays, video.overlays_at(time), size)


def _png(image: "Image.Image") -> bytes:
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=1)
    return data.getvalue()


def _peaks(sound: Path) -> bytes:
    """Measure the loudest sample of each moment. The power keeps quiet sound visible."""
    import numpy as np

    peaks = bytearray()
    with wave.open(str(sound)) as file:
        while second := file.readframes(file.getframerate()):
            sizes = np.abs(np.frombuffer(second, np.int16) / 32768)
            step = file.getframerate() * file.getnchannels() / PEAKS_PER_SECOND
            loudest = np.maximum.reduceat(sizes, np.arange(0, len(sizes), step).astype(int))
            peaks += (255 * loudest**0.7).astype(np.uint8).tobytes()
    return bytes(peaks)
