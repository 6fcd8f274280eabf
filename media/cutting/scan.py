"""Reading what the packets around a range are, and that the file really has them."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from av import Packet

from media.cutting.bitstream import SYNTAXES, CannotCopy, Hevc, ParameterSets
from media.errors import FileError
from media.probe import VideoInfo
from media.progress import Progress
from media.reader import Reader

MAX_REORDERING = 16  # frames that can be decoded before a frame and shown after it
MISSING_SECONDS = 0.5  # more than this short of its stated length, a file is incomplete
# These store no display times, so FFmpeg guesses them.
_UNTIMED_CONTAINERS = ("avi", "asf", "mpeg")


class Coded(NamedTuple):
    """One frame's packet."""

    pts: int
    time: Fraction
    shown: bool  # an edit list hides some
    intact: bool
    key: bool
    entry: bool = False  # copying can start here
    leading: bool = False  # shows before the last keyframe, and nothing after that needs it


class Scanner:
    """Also gathers the parameter sets. They become None at any doubt about copying."""

    def __init__(self, reader: Reader, info: VideoInfo, progress: Progress) -> None:
        self.path = reader.path
        self._reader, self._info, self._progress = reader, info, progress
        tick = reader.picture.time_base or Fraction(0)
        rounding = min(tick / 2, Fraction(1, 2000)) if tick.numerator == 1 else Fraction(0)
        self.tolerance = max(rounding, Fraction(1, 1_000_000))
        self.parameter_sets: ParameterSets | None = None
        if info.codec in SYNTAXES and reader.container.format.name not in _UNTIMED_CONTAINERS:
            try:
                syntax = SYNTAXES[info.codec](reader.picture.codec_context.extradata or b"")
                self.parameter_sets = ParameterSets(syntax)
            except (CannotCopy, IndexError, ValueError):
                pass

    def scan(self, start: Fraction, end: Fraction) -> tuple[list[Coded], Fraction]:
        """The packets from the keyframe before `start` to past `end`, and when the last ends."""
        packets: list[Coded] = []
        beyond, finish, last_duration = 0, start, 0
        for packet in self._reader.packets(start + self.tolerance):
            if packet.pts is None:
                self.parameter_sets = None
                continue
            coded = self._describe(packet)
            if packets and coded.pts < packets[0].pts and not packet.is_discard:
                self._check_clock(packets[-1], coded)
                coded = coded._replace(shown=False)  # needs frames from before the keyframe
            elif packets and coded.key:
                self._check_clock(packets[-1], coded)
                self._progress.check()
            packets.append(coded)
            last_duration = packet.duration or 0
            beyond += coded.shown and coded.time >= end
            if beyond > MAX_REORDERING:
                break
        times = sorted(packet.time for packet in packets if packet.shown)
        if times:
            stated = last_duration * (self._reader.picture.time_base or 0)
            finish = times[-1] + max(stated, 1 / self._info.frame_rate)
        if not beyond:
            self._check_complete(finish, end, bool(times))
        if self._info.interlaced and any(
            (later - earlier) * self._info.frame_rate < 0.75 for earlier, later in pairwise(times)
        ):
            self.parameter_sets = None  # each field has its own packet
        return packets, finish

    def _describe(self, packet: Packet) -> Coded:
        assert packet.pts is not None
        entry = leading = False
        intact = not packet.is_corrupt
        if self.parameter_sets is not None:
            try:
                entry, leading = self._inspect(packet, self.parameter_sets)
            except (CannotCopy, IndexError, ValueError):
                self.parameter_sets = None
        time = self._reader.time(packet)
        shown = not packet.is_discard and (packet.pts >= 0 or time >= 0)
        return Coded(packet.pts, time, shown, intact, packet.is_keyframe, entry, leading)

    def _inspect(self, packet: Packet, sets: ParameterSets) -> tuple[bool, bool]:
        syntax = sets.syntax
        units = syntax.units(memoryview(packet))
        if not units or packet.has_sidedata("new_extradata"):
            raise CannotCopy
        for unit in units:
            sets.add(unit)
        entry = packet.is_keyframe and any(map(syntax.is_entry, units))
        return entry, isinstance(syntax, Hevc) and any(6 <= syntax.kind(u) <= 9 for u in units)

    def _check_clock(self, before: Coded, after: Coded) -> None:
        jump = max(2, MAX_REORDERING / self._info.frame_rate)
        if (
            self._reader.container.format.name.startswith("mpeg")
            and before.time - after.time > jump
        ):
            cause = f"its clock jumps back at {float(before.time):.1f} s, as in joined recordings"
            raise FileError(self.path, cause)

    def _check_complete(self, picture_end: Fraction, end: Fraction, has_frames: bool) -> None:
        """The picture may stop before the sound does, but not before it says it does."""
        reader, stream = self._reader, self._reader.picture
        if has_frames and end - picture_end <= MISSING_SECONDS:
            return
        reached = picture_end
        if has_frames and stream.duration and stream.time_base:
            stated = ((stream.start_time or 0) + stream.duration) * stream.time_base - reader.zero
            if stated - picture_end <= MISSING_SECONDS:
                return
        elif has_frames:
            for track in self._info.audio:
                for packet in reader.packets(picture_end - 1, track.index):
                    reached = reader.time(packet) if packet.pts is not None else reached
                    if end - reached <= MISSING_SECONDS:
                        return
        raise FileError(
            self.path,
            f"is incomplete: it stops before {float(end):.1f} s, short of its full length",
        )
