"""What a cut will show and play, without writing it. It shares the export's plan and its parts."""

import wave
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
from PIL import Image, ImageOps

from ...base.files import atomic_write
from ...base.progress import SILENT, Progress
from ..captions import draw_overlays
from ..overlays import Overlay, shown_at
from ..reader import Readers
from ..stills import pictures
from .card_images import card_image, card_light
from .layout import plan_cut
from .model import Card, CutOptions, Piece, Source
from .programme import Programme
from .sound_choice import choose_feeds


@dataclass(frozen=True, slots=True)
class Slot:
    """A piece at its place in the output. Times are seconds, on the edges of frames."""

    piece: Piece
    number: int  # its index among the pieces; a range too short to hold a frame has no slot
    video: Path
    position: float  # in the output
    start: float  # in the video; 0 for a card
    seconds: float
    fade_in: float  # its half of the dissolve before it
    fade_out: float
    levelling: float  # dB; the range's own gain comes on top


@dataclass(frozen=True, slots=True)
class Preview:
    """A cut laid out in time. It is plain data, so it can come from another process."""

    slots: tuple[Slot, ...]
    overlays: tuple[Overlay, ...]
    size: tuple[int, int]  # of the picture as a player shows it, before any scaling down
    rate: Fraction
    sound: Path | None  # the whole mix, if it was asked for and the cut has any sound

    @property
    def seconds(self) -> float:
        return self.slots[-1].position + self.slots[-1].seconds

    def index_at(self, time: float) -> int:
        """The index of the slot that shows at this time of the output."""
        return max(0, bisect_right(self.slots, time + 1e-4, key=lambda slot: slot.position) - 1)

    def dissolve_at(self, time: float) -> tuple[int, float]:
        """The slot whose nearest frame is mixed into the frame at `time`, and its share."""
        index = self.index_at(time)
        slot = self.slots[index]
        middle = time + float(1 / self.rate / 2) - slot.position
        if index and middle < slot.fade_in:
            return index - 1, 0.5 - middle / (2 * slot.fade_in)
        if slot.fade_out and (left := slot.seconds - middle) < slot.fade_out:
            return index + 1, 0.5 - left / (2 * slot.fade_out)
        return index, 0.0

    def light_at(self, time: float) -> float:
        """How far a card has faded in from black at this time, from 0 to 1. Footage is at 1."""
        slot = self.slots[self.index_at(time)]
        if not isinstance(slot.piece, Card):
            return 1.0
        number, count = (round(each * self.rate) for each in (time - slot.position, slot.seconds))
        return card_light(min(max(number, 0), count - 1), count, self.rate)

    def overlays_at(self, time: float) -> tuple[Overlay, ...]:
        """The captions and the label on the frame at this time, for `draw_overlays`."""
        return shown_at(self.overlays, time)

    def edge_time(self, index: int, last: bool) -> float:
        """When a slot's first or last frame starts in the output."""
        slot = self.slots[index]
        return slot.position + last * max(0.0, slot.seconds - float(1 / self.rate))

    def plain_frame(self, time: float, size: tuple[int, int]) -> Image.Image:
        """Decode or draw the frame that starts at `time`, with no dissolve and no overlays."""
        slot = self.slots[self.index_at(time)]
        if isinstance(slot.piece, Card):
            lit = card_image(slot.piece, size)
            return Image.blend(Image.new("RGB", size), lit, self.light_at(time))
        ((_, image),) = pictures(slot.video, [slot.start + time - slot.position], size)
        return ImageOps.pad(image, size)

    def frame(self, time: float, size: tuple[int, int]) -> Image.Image:
        """The export's frame that shows at `time`, in RGB. It decodes, so it is not for playing."""
        time = float(int(time * self.rate + 1e-3) / self.rate)
        time = min(max(time, 0.0), self.edge_time(len(self.slots) - 1, last=True))
        image, (other, share) = self.plain_frame(time, size), self.dissolve_at(time)
        if share:
            edge = self.edge_time(other, last=other < self.index_at(time))
            image = Image.blend(image, self.plain_frame(edge, size), share)
        if shown := self.overlays_at(time):
            drawn = draw_overlays(shown, size)
            image.paste(drawn, mask=drawn)
        return image


def preview_cut(
    source: Source,
    pieces: Sequence[Piece],
    options: CutOptions,
    sound: Path | None = None,
    progress: Progress = SILENT,
) -> Preview:
    """Lay out what `cut_video` would write, and write its main sound track to `sound`, as WAV."""
    with closing(Readers(threads=1)) as readers:
        plan = plan_cut(source, pieces, options, "mp4", readers, progress)
        tracks, _ = choose_feeds(plan.videos_heard, bool(options.soundtrack.paths))
        programme = Programme(plan, tracks[0], readers, progress) if tracks else None
        if programme and sound:
            _write_sound(programme, sound, readers, progress)
    gains = programme.levelling if programme else {}
    slots = tuple(
        Slot(
            each.piece,
            each.number,
            each.video.path,
            position=float(each.position),
            start=float(each.start),
            seconds=float(each.length),
            fade_in=float(each.fade_in),
            fade_out=float(each.fade_out),
            levelling=gains.get(each.number, 0.0),
        )
        for each in plan.segments
    )
    info = plan.main.info
    written = sound if programme else None
    return Preview(slots, plan.overlays, info.display_size, info.frame_rate, written)


def _write_sound(programme: Programme, path: Path, readers: Readers, progress: Progress) -> None:
    """Write 16-bit stereo, or mono for a mono film."""
    sound, done = programme.format, 0
    channels = min(sound.channels, 2)
    resampler = av.AudioResampler("s16", "stereo" if channels == 2 else "mono", sound.rate)
    with atomic_write(path) as temporary, wave.open(str(temporary), "wb") as file:
        file.setparams((channels, 2, sound.rate, 0, "NONE", ""))
        for block in programme.blocks(readers, 0, programme.length):
            progress("Mixing the sound", done / programme.length)
            for frame in resampler.resample(sound.frame(block, done)):
                file.writeframesraw(frame.to_ndarray().tobytes())
            done += len(block)
