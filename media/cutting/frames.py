"""The frames that get encoded: the source's, cards, and dissolves between them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import av

from media.cutting.bitstream import CannotCopy
from media.cutting.encoding import Encoding
from media.cutting.model import Card
from media.cutting.plan import Bridge, Clip, Stretch
from media.cutting.workshop import Workshop
from media.errors import FileError
from media.filters import Filters, deinterlaced
from media.probe import VideoInfo

Timed = Iterator[tuple[Fraction, av.VideoFrame]]


class Frames:
    def __init__(
        self, clips: Sequence[Clip], info: VideoInfo, encoding: Encoding, exact: bool
    ) -> None:
        """With `exact`, each packet must decode to one frame, as copying assumes of the others."""
        self._info, self._encoding, self._exact = info, encoding, exact
        self._following = {id(clip): after for clip, after in zip(clips, clips[1:], strict=False)}
        self._preceding = {id(clip): before for clip, before in zip(clips[1:], clips, strict=False)}

    def of(self, bridge: Bridge, workshop: Workshop) -> Timed:
        """Each frame, in the encoder's format, with its time in the output."""
        for stretch in bridge:
            clip = stretch.clip
            if clip.fade_in or clip.fade_out:
                yield from self._dissolved(stretch, workshop)
            else:
                yield from self._plain(stretch, workshop)

    def _dissolved(self, stretch: Stretch, workshop: Workshop) -> Timed:
        """The other clip's nearest frame is held, so nothing from outside the ranges is shown."""
        from media.cutting.effects import dissolve

        clip = stretch.clip
        start, end = clip.position, clip.position + clip.length
        half_frame = 1 / self._info.frame_rate / 2
        before = after = None
        if clip.place(stretch.times[0]) < start + clip.fade_in:
            before = self._still(self._preceding[id(clip)], -1, workshop)
        if clip.place(stretch.times[-1]) > end - clip.fade_out - half_frame:
            after = self._still(self._following[id(clip)], 0, workshop)
        for time, frame in self._plain(stretch, workshop):
            middle = time + half_frame
            if before and middle < start + clip.fade_in:
                frame = dissolve(before, frame, middle - start + clip.fade_in, 2 * clip.fade_in)
            elif after and middle > end - clip.fade_out:
                frame = dissolve(frame, after, middle - end + clip.fade_out, 2 * clip.fade_out)
            yield time, frame

    def _still(self, clip: Clip, index: int, workshop: Workshop) -> av.VideoFrame:
        times = clip.times[:2] if index == 0 else clip.times[-2:]  # one may be only a field
        return list(self._plain(Stretch(clip, times), workshop))[index][1]

    def _plain(self, stretch: Stretch, workshop: Workshop) -> Timed:
        clip, encoding = stretch.clip, self._encoding
        if isinstance(clip.piece, Card):
            from media.cutting.effects import card_frames

            frames = card_frames(clip.piece, stretch.times, clip.length, self._info, encoding)
        else:
            frames = self._decoded(stretch, workshop)
            if encoding.deinterlace:
                frames = deinterlaced(frames)
            if encoding.filters:
                convert = Filters(encoding.filters)
                frames = ((time, convert(frame)) for time, frame in frames)
        return ((clip.place(time), frame) for time, frame in frames)

    def _decoded(self, stretch: Stretch, workshop: Workshop) -> Timed:
        reader, times = workshop.reader(), stretch.times
        count = 0
        for time, frame in reader.frames(times[0], times[-1]):
            if self._exact and (count == len(times) or time != times[count]):
                raise CannotCopy
            count += 1
            yield time, frame
        if self._exact and count < len(times):
            raise CannotCopy
        if count < len(times) // 2 or not count:  # half is normal where fields have packets
            raise FileError(
                reader.path, f"is damaged: frames from {float(times[0]):.1f} s are lost"
            )
