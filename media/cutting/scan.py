"""Listing the packets around a range, and checking that the file really has them."""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from av import Packet

from ...base.errors import FileError
from ...base.progress import Progress
from ..probe import MISSING_SECONDS, VideoInfo
from ..reader import Reader
from .bitstream import SYNTAXES, CannotCopy, ParameterSets

MAX_REORDERING = 16  # frames that can be decoded before a frame and shown after it
_UNTIMED_CONTAINERS = ("avi", "asf", "mpeg")  # they store no display times; FFmpeg guesses them
_UNPARSABLE = (CannotCopy, IndexError, ValueError)


class Coded(NamedTuple):
    """What planning needs to know about one frame's packet."""

    pts: int
    shown: bool  # an edit list hides some
    intact: bool
    key: bool
    entry: bool  # copying can start here
    leading: bool  # shows before the last keyframe, and nothing after that needs it
    bare: bool  # holds nothing that must be taken out


class Scanner:
    """Lists a video's packets, and gathers their parameter sets.

    `parameter_sets` becomes None as soon as there is any doubt that the packets can be copied.
    """

    def __init__(self, reader: Reader, info: VideoInfo, progress: Progress) -> None:
        self.path, self.clock = reader.path, reader.clock()
        self._reader, self._info, self._progress = reader, info, progress
        self.tolerance = info.tolerance
        self.parameter_sets: ParameterSets | None = None
        if info.codec in SYNTAXES and not (info.untimed or info.container in _UNTIMED_CONTAINERS):
            with suppress(*_UNPARSABLE):
                syntax = SYNTAXES[info.codec](reader.picture.codec_context.extradata or b"")
                self.parameter_sets = ParameterSets(syntax)

    def scan(self, start: Fraction, end: Fraction) -> tuple[list[Coded], Fraction]:
        """The packets from the keyframe before `start` to past `end`, and when the last ends."""
        packets: list[Coded] = []
        limit, beyond, last_duration = math.ceil(self.clock.pts(end)), 0, 0
        earliest = math.floor(self.clock.pts(-self.tolerance))
        for packet in self._reader.packets(start + self.tolerance):
            pts = packet.pts
            if pts is None:
                self.parameter_sets = None
                continue
            if not packets:
                earliest = max(earliest, pts)  # earlier frames need the keyframe before
            elif packet.is_keyframe:
                self._check_clock(packets[-1].pts, pts)
                self._progress.check()
            shown = pts >= earliest and not packet.is_discard
            kinds = self._inspect(packet)
            packets.append(Coded(pts, shown, not packet.is_corrupt, packet.is_keyframe, *kinds))
            last_duration = packet.duration or 0
            beyond += shown and pts >= limit
            if beyond > MAX_REORDERING:
                break
        frames = sorted(packet.pts for packet in packets if packet.shown)
        if not frames:
            raise self._incomplete(end)
        frame = 1 / self._info.frame_rate
        picture_end = self.clock.time(frames[-1]) + max(last_duration * self.clock.tick, frame)
        if end - picture_end > MISSING_SECONDS and not self._picture_ends_first(picture_end, end):
            raise self._incomplete(end)
        field = float(frame * 3 / 4 / self.clock.tick)
        if self._info.interlaced and any(b - a < field for a, b in pairwise(frames)):
            self.parameter_sets = None  # each field has its own packet
        return packets, picture_end

    def _inspect(self, packet: Packet) -> tuple[bool, bool, bool]:
        """Gather a packet's parameter sets, and return its `entry`, `leading` and `bare`."""
        if self.parameter_sets is None:
            return False, False, False
        syntax, key = self.parameter_sets.syntax, packet.is_keyframe
        try:
            units = syntax.units(memoryview(packet))
            if not units or (key and packet.has_sidedata("new_extradata")):
                raise CannotCopy
            entry, leading, bare = False, False, True
            for unit in units:
                kind = syntax.kind(unit)
                entry |= key and kind in syntax.entry_kinds
                leading |= kind in syntax.leading_kinds
                if kind in syntax.parameter_kinds or kind in syntax.droppable_kinds:
                    self.parameter_sets.add(unit)
                    bare = False
            return entry, leading, bare
        except _UNPARSABLE:
            self.parameter_sets = None
            return False, False, False

    def _check_clock(self, before: int, after: int) -> None:
        broadcast = self._info.container in ("mpegts", "mpeg", "concat")
        if broadcast and (before - after) * self.clock.tick > 1:
            time = float(self.clock.time(before))
            raise FileError(self.path, f"its clock jumps back at {time:.1f} s: remux it first")

    def _picture_ends_first(self, picture_end: Fraction, end: Fraction) -> bool:
        """Whether the picture is meant to end here, before the sound, and is not cut short."""
        reader, stream = self._reader, self._reader.picture
        if stream.duration:
            stated = self.clock.time((stream.start_time or 0) + stream.duration)
            return stated - picture_end <= MISSING_SECONDS
        return any(
            packet.pts is not None and end - reader.time(packet) <= MISSING_SECONDS
            for track in self._info.audio
            for packet in reader.packets(picture_end - 1, track.index)
        )

    def _incomplete(self, end: Fraction) -> FileError:
        return FileError(self.path, f"is incomplete: its picture stops before {float(end):.1f} s")
