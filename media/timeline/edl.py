"""CMX 3600 edit decision lists."""

from collections.abc import Iterable, Iterator
from itertools import chain

from .model import Event, Timeline, one_line

_LONGEST_TITLE = 70


def to_edl(timeline: Timeline) -> str:
    lines = [
        f"TITLE: {timeline.name[:_LONGEST_TITLE]}",
        f"FCM: {'DROP FRAME' if timeline.timecode.drop_frame else 'NON-DROP FRAME'}",
    ]
    edits = chain(*(_film(timeline, event) for event in timeline.events), _sounds(timeline))
    for number, (edit, *comments) in enumerate(edits, 1):
        lines += ["", f"{number:03}  AX       {edit}", *comments]
    return "\r\n".join(lines) + "\r\n"


def _film(timeline: Timeline, event: Event) -> Iterator[list[str]]:
    """Yield one edit for picture and sound, or an edit for each if their edges differ."""
    media, timecode = event.media, timeline.timecode
    channels = min(2, sum(track.channels for track in media.info.audio))
    is_split = bool(channels and (event.lead or event.trail))

    def lines(tracks: str, part: Event, heard: Iterable[int]) -> list[str]:
        # The list has one rate. A source at another keeps its own hours, minutes and seconds.
        source_in = timecode.translate(media.start + part.source_in, media.timecode)
        return [
            _edit(timeline, tracks, source_in, part.record_in, part.frames),
            f"* FROM CLIP NAME: {one_line(media.path.name)}",  # editors link media by this
            f"* COMMENT: {event.name}",
            *_levels(timecode.name(source_in), event.gain, heard),
        ]

    handle = round((event.marked - event.source_in) * timeline.rate / media.rate)
    # A locator is in record time, and has colons even in drop-frame.
    marked = timecode.name(event.record_in + handle).replace(";", ":")
    locators = [f"* LOC: {marked} {marker.colour:<7} {marker.name}" for marker in event.markers]
    heard = range(1, channels + 1)
    if is_split:
        yield lines("V", event, ()) + locators
        yield lines("A" * channels, event.sound(timeline.rate), heard)
    else:
        yield lines(("V", "B", "AA/V")[channels], event, heard) + locators


def _sounds(timeline: Timeline) -> Iterator[list[str]]:
    for channel, lane in enumerate(timeline.lanes, 3):
        for event in lane.events:
            yield [
                _edit(timeline, f"A{channel}", 0, event.record_in, event.frames),
                f"* FROM CLIP NAME: {one_line(event.path.name)}",
                f"* COMMENT: {event.name}",
                *_levels(timeline.timecode.name(0), lane.decibels, [channel]),
            ]


def _levels(source_time: str, decibels: float, channels: Iterable[int]) -> list[str]:
    """The format has no gain. Editors that write one do it in this comment."""
    level = f"* AUDIO LEVEL AT {source_time} IS {decibels:.2f} DB"
    return [f"{level}  (REEL AX A{channel})" for channel in channels if decibels]


def _edit(timeline: Timeline, tracks: str, source_in: int, record_in: int, frames: int) -> str:
    edges = (source_in, source_in + frames, record_in, record_in + frames)
    return f"{tracks:<5} C        {' '.join(map(timeline.timecode.name, edges))}"
