"""A cut, checked and laid out in time. The export and its preview both start from this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...base.errors import StorycutError
from ...base.progress import Progress
from ..overlays import Overlay
from ..reader import Readers
from .model import Card, CutOptions, Piece, Range, Source
from .plan import Segment, place_segments, range_segment
from .scan import Scanner
from .subtitles import TextTracks
from .videos import Video, main_video

MAX_EFFECT_SECONDS = 60
MAX_VOLUME = 10
LABEL_SECONDS = 3.0


@dataclass(frozen=True)
class CutPlan:
    videos: Sequence[Video]
    main: Video
    segments: Sequence[Segment]
    text: TextTracks
    overlays: tuple[Overlay, ...]
    options: CutOptions
    container: str

    @property
    def seconds(self) -> float:
        return float(self.segments[-1].end_position)

    @property
    def videos_heard(self) -> list[Video]:
        """The videos that give sound, with the main one first."""
        used = (segment.video for segment in self.segments if isinstance(segment.piece, Range))
        return list(dict.fromkeys([self.main, *used]))


def plan_cut(
    source: Source,
    pieces: Sequence[Piece],
    options: CutOptions,
    container: str,
    readers: Readers,
    progress: Progress,
) -> CutPlan:
    _check(pieces, options)
    ranges: dict[Source, dict[int, Range]] = {}
    for place, piece in enumerate(pieces):
        if isinstance(piece, Range):
            ranges.setdefault(piece.source or source, {})[place] = piece
    found: dict[int, Segment] = {}
    videos = [
        _scan(one, own, found, readers, progress) for one, own in (ranges or {source: {}}).items()
    ]
    main = main_video(videos)
    if options.height and options.height >= main.info.display_size[1]:
        options = replace(options, height=None)
    segments = place_segments(pieces, found, main, options)
    text = TextTracks(segments, options, container, readers, progress)
    overlays = (*_labels(segments), *text.burnt)
    if overlays:
        from ..captions import check_overlays

        check_overlays(overlays)
        segments = [_drawn_on(segment, overlays) for segment in segments]
    return CutPlan(videos, main, segments, text, overlays, options, container)


def _labels(segments: Sequence[Segment]) -> list[Overlay]:
    """Show each label from the end of any dissolve, up to the next card, label or video."""
    labels = []
    for at, segment in enumerate(segments):
        if isinstance(segment.piece, Range) and segment.piece.label:
            stops = (
                later.position - later.fade_in
                for later in segments[at + 1 :]
                if isinstance(later.piece, Card)
                or later.piece.label
                or later.video is not segment.video
            )
            start = float(segment.position + segment.fade_in)
            end = min(start + LABEL_SECONDS, float(next(stops, segments[-1].end_position)))
            labels.append(Overlay(start, end, segment.piece.label, is_label=True))
    return labels


def _drawn_on(segment: Segment, overlays: Sequence[Overlay]) -> Segment:
    start, end = float(segment.position), float(segment.end_position)
    own = [overlay for overlay in overlays if overlay.start < end and start < overlay.end]
    timed = zip(segment.frames, segment.place(segment.frames), strict=True)
    frames = {frame for frame, time in timed if any(overlay.shows_at(time) for overlay in own)}
    return replace(segment, drawn_on=frames)


def _check(pieces: Sequence[Piece], options: CutOptions) -> None:
    if not pieces:
        raise StorycutError("there is nothing to keep")
    for name, seconds in (("dissolve", options.dissolve), ("cross-fade", options.crossfade)):
        if not 0 <= seconds <= MAX_EFFECT_SECONDS:
            raise StorycutError(f"a {name} must last from 0 to {MAX_EFFECT_SECONDS} seconds")
    if options.height is not None and options.height < 16:
        raise StorycutError("the height must be at least 16 lines")
    sound = options.soundtrack
    if not all(0 <= volume <= MAX_VOLUME for volume in (sound.voice_volume, sound.music_volume)):
        raise StorycutError(f"a volume must be from 0 to {MAX_VOLUME}")
    if not all(0 <= voice.start < math.inf for voice in sound.voice_overs):
        raise StorycutError("a voice-over must start at 0 or later")
    for piece in pieces:
        if isinstance(piece, Card):
            from ..cards import check_card_text

            check_card_text(piece.title + piece.subtitle)
            if not 0 < piece.seconds <= MAX_EFFECT_SECONDS:
                raise StorycutError(f"a card must last from 0 to {MAX_EFFECT_SECONDS} seconds")
        elif not 0 <= piece.start < piece.end:
            raise StorycutError(f"{piece} must start at 0 or later, and end after it starts")


def _scan(
    source: Source,
    ranges: dict[int, Range],
    found: dict[int, Segment],
    readers: Readers,
    progress: Progress,
) -> Video:
    """Describe one video, and put the segments of its ranges in `found`."""
    reader = readers(source.video)
    video = Video.of(source, reader)
    scanner = Scanner(reader, video.info, progress)
    for place, piece in ranges.items():
        piece.check_within(video.path, video.info.duration)
        found[place] = range_segment(piece, video, scanner)
        video.seconds += float(found[place].length)
    video.parameter_sets = scanner.parameter_sets
    return video
