"""The frames that get encoded: the sources', cards, and dissolves between them."""

import threading
from collections.abc import Collection, Iterator
from itertools import chain, groupby, pairwise

import av

from ...base.errors import FileError
from ..filters import Filters, deinterlaced
from ..overlays import shown_at
from .bitstream import CannotCopy
from .conforming import conforming_filters
from .encoding import Encoding
from .jobs import JobPool
from .layout import CutPlan
from .model import Card
from .plan import Bridge, FrameRun, Segment
from .videos import Video

Placed = Iterator[tuple[float, av.VideoFrame]]  # with their times in the output


class BridgeFrames:
    def __init__(
        self,
        plan: CutPlan,
        encoding: Encoding,
        pool: JobPool,
        copied: Collection[Video],
    ) -> None:
        """In a `copied` video each packet must decode to one frame, as copying assumes."""
        self._main, self._encoding, self._pool, self._copied = plan.main, encoding, pool, copied
        segments, self._overlays = plan.segments, plan.overlays
        self._following = {before.position: after for before, after in pairwise(segments)}
        self._preceding = {after.position: before for before, after in pairwise(segments)}
        self._local = threading.local()

    def of(self, bridge: Bridge) -> Placed:
        """Yield each frame of the bridge, in the encoder's format."""
        for run in bridge:
            fades = run.segment.fade_in or run.segment.fade_out
            frames = self._dissolved(run) if fades else self._paced(run)
            yield from self._drawn_on(frames) if self._overlays else frames

    def _drawn_on(self, frames: Placed) -> Placed:
        from .effects import Stamp

        for shown, group in groupby(frames, lambda placed: shown_at(self._overlays, placed[0])):
            stamp = Stamp(shown, self._main.info, self._encoding) if shown else None
            for time, frame in group:
                yield time, stamp.on(frame) if stamp else frame

    def _dissolved(self, run: FrameRun) -> Placed:
        """Mix the run with a still of its neighbour, so that nothing outside the ranges shows."""
        from .effects import dissolve

        segment = run.segment
        fade_in, fade_out = float(segment.fade_in), float(segment.fade_out)
        # A frame is mixed as of its middle, which makes the two halves mirror each other.
        start, end = (
            float(time - 1 / self._encoding.rate / 2)
            for time in (segment.position, segment.end_position)
        )
        first, last = segment.place([run.frames[0], run.frames[-1]])
        before = after = None
        if fade_in and first < start + fade_in:
            before = self._still(self._preceding[segment.position], -1)
        if fade_out and (segment.resampled or last > end - fade_out):
            after = self._still(self._following[segment.position], 0)
        for time, frame in self._paced(run):
            if before and time < start + fade_in:
                frame = dissolve(before, frame, time - start + fade_in, 2 * fade_in)
            elif after and time > end - fade_out:
                frame = dissolve(frame, after, time - end + fade_out, 2 * fade_out)
            yield time, frame

    def _still(self, segment: Segment, index: int) -> av.VideoFrame:
        frames = segment.frames[:2] if index == 0 else segment.frames[-2:]  # one may be a field
        return list(self._plain(FrameRun(segment, frames)))[index][1]

    def _paced(self, run: FrameRun) -> Placed:
        """Yield the run's frames at the output's rate, repeating or dropping some if need be."""
        segment, frames = run.segment, self._plain(run)
        if not segment.resampled:
            yield from frames
            return
        rate, position = self._encoding.rate, float(segment.position)
        step, slot, count = float(1 / rate), 0, round(segment.length * rate)
        half = float(1 / segment.video.info.frame_rate / 2)
        for (_, frame), (replaced, _) in pairwise(chain(frames, [(float("inf"), None)])):
            while slot < count and (not slot or position + slot * step < replaced - half):
                assert frame is not None
                yield position + slot * step, frame
                slot += 1

    def _plain(self, run: FrameRun) -> Placed:
        segment, encoding, video = run.segment, self._encoding, run.segment.video
        if isinstance(segment.piece, Card):
            from .effects import card_frames

            cards = card_frames(
                segment.piece, run.frames, len(segment.frames), video.info, encoding
            )
            return zip(segment.place(run.frames), cards, strict=True)
        frames, foreign = self._decoded(run), video.format != self._main.format
        if video.info.interlaced if foreign else encoding.deinterlace:
            frames = deinterlaced(frames)
        steps = conforming_filters(video, self._main, encoding) if foreign else encoding.filters
        if not steps:
            return frames
        # Kept for the thread's next run: mapping HDR takes a second to set up.
        convert = vars(self._local).setdefault(repr(steps), Filters(steps))
        return ((time, convert(frame)) for time, frame in frames)

    def _decoded(self, run: FrameRun) -> Placed:
        segment, wanted = run.segment, run.frames
        reader = self._pool.reader(segment.video.path, self._encoding.hwaccel)
        exact = segment.video in self._copied
        start, last = segment.clock.time(wanted[0]), segment.clock.time(wanted[-1])
        count = 0
        for _, frame in reader.frames(start, last):
            assert frame.pts is not None
            if exact and (count == len(wanted) or frame.pts != wanted[count]):
                raise CannotCopy
            count += 1
            yield segment.place([frame.pts])[0], frame
        if exact and count < len(wanted):
            raise CannotCopy
        # A few packets hold no frame of their own, and interlaced frames may take two.
        if not count or count < 0.9 * len(wanted) / (1 + segment.video.info.interlaced) - 2:
            raise FileError(reader.path, f"is damaged: frames after {float(start):.1f} s are lost")
