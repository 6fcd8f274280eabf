"""The stretches of each video that a cut plays, and the subtitle packets that fall in them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import av

from ..cue import Cue
from ..reader import Reader
from .model import Range
from .plan import Segment, as_heard, continues
from .videos import Video

MIN_SHOWN = 0.3  # seconds: less of a cut-off cue than this is only a flash of the next line
LOOK_BACK, LONGEST_CUE = 10, 120  # seconds before a range in which a cue that reaches it may start


class Passage(NamedTuple):
    """A stretch of one video that the cut plays without a jump. Times are in seconds."""

    start: float
    end: float
    position: float  # in the output
    read_from: float = -math.inf  # no subtitle packet between this and its end is missed

    def retimed(self, cues: Sequence[Cue]) -> Iterator[Cue]:
        """The parts of the cues that show in this passage, at the output's times."""
        shift = self.position - self.start
        for cue in cues:
            start, end = max(cue.start, self.start), min(cue.end, self.end)
            if end > start and end - start >= min(MIN_SHOWN, (cue.end - cue.start) / 2):
                yield Cue(round(start + shift, 3), round(end + shift, 3), cue.text)


def passages_of(segments: Sequence[Segment]) -> dict[Video, list[Passage]]:
    """Find each video's passages. They follow the sound, as subtitles must."""
    passages: dict[Video, list[Passage]] = {}
    segments = as_heard(segments)
    for before, segment in zip([None, *segments], segments, strict=False):
        if isinstance(segment.piece, Range):
            own = passages.setdefault(segment.video, [])
            # A last frame may outlast a spoiler limit, and what starts after that is not shown.
            end = min(float(segment.end), max(segment.piece.bounds[1], segment.piece.end))
            if before and continues(before, segment):
                own[-1] = own[-1]._replace(end=end)
            else:
                own.append(Passage(float(segment.start), end, float(segment.position)))
    return passages


def looking_back(passage: Passage, reader: Reader, indices: list[int]) -> Passage:
    """Set `read_from` early enough to find a cue that is still showing as the passage starts."""
    starts = (reader.last_indexed(index, passage.start) for index in indices)
    near = [time for time in starts if time is not None and passage.start - time < LONGEST_CUE]
    return passage._replace(read_from=min([passage.start - LOOK_BACK, *near]))


def stored_packets(
    reader: Reader, indices: list[int], passages: list[Passage]
) -> dict[int, list[av.Packet]]:
    """Read each stream's packets around the passages, in order and without repeats."""
    found: dict[int, dict[object, av.Packet]] = {index: {} for index in indices}
    done = -math.inf
    for passage in sorted(passages, key=lambda passage: passage.read_from):
        for packet in reader.between(max(done, passage.read_from), passage.end, indices):
            found[packet.stream_index][packet.pts, bytes(packet)] = packet
        done = max(done, passage.end)
    for index, own in found.items():
        for packet in own.values():  # going back to the start opens the file anew
            packet.stream = reader.container.streams[index]
    return {index: sorted(own.values(), key=reader.time) for index, own in found.items()}
