"""Final Cut Pro 7 XML, which Premiere Pro and DaVinci Resolve import."""

import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .markup import add, document
from .model import Event, Media, SoundEvent, SoundLane, Timeline, one_line

MOST_GAIN = 12.0  # dB; the top of the Audio Levels filter
# The format has names for pixel shapes, not numbers: name and whether it is anamorphic.
_PIXEL_SHAPES = {
    Fraction(1): ("square", False),
    Fraction(10, 11): ("NTSC-601", False),
    Fraction(40, 33): ("NTSC-601", True),
    Fraction(12, 11): ("PAL-601", False),
    Fraction(16, 11): ("PAL-601", True),
    Fraction(4, 3): ("HD-(1440x1080)", False),
}


class _Channel(NamedTuple):
    """One channel of sound, which gets a track to itself. Premiere joins stereo pairs again."""

    stream: int
    stereo: bool
    number: int


def to_final_cut_7_xml(timeline: Timeline) -> str:
    root = Element("xmeml", version="4")
    sequence = add(root, "sequence", id="sequence-1", explodedTracks="true")
    _fields(sequence, name=timeline.name, duration=timeline.frames)
    _rate(sequence, timeline.rate)
    _timecode(sequence, timeline.main, 0)
    parent = add(sequence, "media")
    video = add(parent, "video")
    _picture(add(video, "format"), timeline.main)
    files: dict[Path, str] = {}
    links: list[list[tuple[Element, dict[str, object]]]] = [[] for _ in timeline.events]
    track = add(video, "track")
    for number, event in enumerate(timeline.events, 1):
        item = _film_item(track, f"video1-{number}", event, timeline.rate, files)
        for marker in event.markers:
            mark = _fields(add(item, "marker"), name=marker.name, comment=event.name)
            _range(mark, _at_rate(event.marked, event.media, timeline.rate), -1)
        links[number - 1].append(
            (item, {"mediatype": "video", "trackindex": 1, "clipindex": number})
        )
    channels = sorted({channel for media in timeline.media for channel in _channels(media)})
    if channels or timeline.lanes:
        audio = add(parent, "audio")
        _fields(audio, numOutputChannels=2)
        rates = (track.sample_rate for media in timeline.media for track in media.info.audio)
        _sound(add(audio, "format"), next(rates, 48000))
        for index, channel in enumerate(channels, 1):
            for number, item, link in _film_sound(audio, index, channel, timeline, files):
                links[number].append((item, link))
        for lane in timeline.lanes:
            _lane(audio, lane, timeline.rate, files)
    for group in links:
        for item, _ in group:
            for other, link in group:
                _fields(add(item, "link"), linkclipref=other.get("id"), **link)
    return document(root)


def _channels(media: Media) -> list[_Channel]:
    return [
        _Channel(stream, track.channels == 2, number)
        for stream, track in enumerate(media.info.audio)
        for number in range(track.channels)
    ]


def _film_sound(
    audio: Element, index: int, channel: _Channel, timeline: Timeline, files: dict[Path, str]
) -> Iterator[tuple[int, Element, dict[str, object]]]:
    """Add one channel's track. Yields each item with its event's index and its link fields."""
    track, count = _audio_track(audio, channel), 0
    for number, event in enumerate(timeline.events):
        if channel not in (own := _channels(event.media)):
            continue
        # A description or a dub is there to be switched on, not to play over the film.
        sound, main = event.media.info.audio[channel.stream], event.media.info.main_audio
        assert main
        plays = sound is main or (not sound.extra and sound.language == main.language)
        heard = event.sound(timeline.rate)
        item = _film_item(track, f"audio{index}-{number + 1}", heard, timeline.rate, files, plays)
        _source_channel(item, channel, own.index(channel) + 1)
        if event.gain:
            _level(item, round(10 ** (min(event.gain, MOST_GAIN) / 20), 5))
        count += 1
        link = {"mediatype": "audio", "trackindex": index, "clipindex": count}
        yield number, item, link | {"groupindex": channel.stream + 1}


def _lane(audio: Element, lane: SoundLane, rate: Fraction, files: dict[Path, str]) -> None:
    stereo = all(event.info.channels > 1 for event in lane.events)
    for channel in (_Channel(0, stereo, number) for number in range(1 + stereo)):
        track = _audio_track(audio, channel)
        track.set("MZ.TrackName", lane.name)
        for number, event in enumerate(lane.events, 1):
            name, length = f"{lane.name}{channel.number + 1}-{number}", event.info.duration * rate
            item = _item(track, name, event, rate, math.floor(length), True)
            _range(item, 0, event.frames)
            if (file := _file(item, event.path, files)) is not None:
                _rate(file, rate)
                _fields(file, duration=math.floor(length))
                sound = add(add(file, "media"), "audio")
                _sound(sound, event.info.sample_rate)
                _fields(sound, channelcount=event.info.channels)
            _source_channel(item, channel, channel.number + 1)
            _level(item, lane.gain)


def _level(item: Element, factor: float) -> None:
    effect = add(add(item, "filter"), "effect")
    _fields(effect, name="Audio Levels", effectid="audiolevels", mediatype="audio")
    _fields(effect, effectcategory="audiolevels", effecttype="audiolevels")
    _fields(add(effect, "parameter"), parameterid="level", name="Level", value=factor)


def _audio_track(audio: Element, channel: _Channel) -> Element:
    track = add(
        audio,
        "track",
        currentExplodedTrackIndex=channel.number if channel.stereo else 0,
        totalExplodedTrackCount=1 + channel.stereo,
        premiereTrackType="Stereo" if channel.stereo else "Mono",
    )
    return _fields(track, outputchannelindex=channel.number + 1) if channel.stereo else track


def _source_channel(item: Element, channel: _Channel, index: int) -> None:
    item.set("premiereChannelType", "stereo" if channel.stereo else "mono")
    _fields(add(item, "sourcetrack"), mediatype="audio", trackindex=index)


def _at_rate(frame: int, media: Media, rate: Fraction) -> int:
    """Convert a media frame to the sequence's rate, rounding up so that nothing earlier shows."""
    return math.ceil(frame * rate / media.rate)


def _film_item(
    track: Element,
    name: str,
    event: Event,
    rate: Fraction,
    files: dict[Path, str],
    enabled: bool = True,
) -> Element:
    """Add a clip of the film, with `in` and `out` counted at the sequence's rate.

    Some editors read them at the item's rate and some at the sequence's, so the two are made equal.
    """
    media = event.media
    item = _item(track, name, event, rate, _at_rate(media.frames, media, rate), enabled)
    start = _at_rate(event.source_in, media, rate)
    _range(item, start, start + event.frames)
    if (file := _file(item, media.path, files)) is not None:
        _rate(file, media.rate)
        _fields(file, duration=media.frames)
        _timecode(file, media, media.start)
        streams = add(file, "media")
        _picture(add(streams, "video"), media)
        for sound in media.info.audio:
            audio = add(streams, "audio")
            _sound(audio, sound.sample_rate)
            _fields(audio, channelcount=sound.channels)
            if sound.channels == 2:
                _fields(audio, layout="stereo")
    return item


def _item(
    track: Element, name: str, event: Event | SoundEvent, rate: Fraction, length: int, enabled: bool
) -> Element:
    item = add(track, "clipitem", id=name)
    _fields(item, name=event.name, enabled=enabled, duration=length)
    _rate(item, rate)
    return _fields(item, start=event.record_in, end=event.record_in + event.frames)


def _file(item: Element, path: Path, files: dict[Path, str]) -> Element | None:
    """Link an item to a file. Return the element only the first time, to be filled in."""
    known = path in files
    file = add(item, "file", id=files.setdefault(path, f"file-{len(files) + 1}"))
    url = path.as_uri().replace("file:///", "file://localhost/", 1)
    return None if known else _fields(file, name=one_line(path.name), pathurl=url)


def _picture(parent: Element, media: Media) -> None:
    width, height, aspect = media.picture
    shape, anamorphic = _PIXEL_SHAPES[min(_PIXEL_SHAPES, key=lambda known: abs(known - aspect))]
    element = add(parent, "samplecharacteristics")
    _rate(element, media.rate)
    _fields(element, width=width, height=height, anamorphic=anamorphic, pixelaspectratio=shape)
    first_field = "lower" if media.info.bottom_field_first else "upper"
    _fields(element, fielddominance=first_field if media.info.interlaced else "none")


def _sound(parent: Element, sample_rate: int) -> None:
    _fields(add(parent, "samplecharacteristics"), depth=16, samplerate=sample_rate)


def _timecode(parent: Element, media: Media, frame: int) -> None:
    element, timecode = add(parent, "timecode"), media.timecode
    _rate(element, media.rate)
    display = "DF" if timecode.drop_frame else "NDF"
    _fields(element, string=timecode.name(frame), frame=frame, displayformat=display)


def _rate(parent: Element, rate: Fraction) -> None:
    base = max(1, round(rate))
    _fields(add(parent, "rate"), timebase=base, ntsc=rate < base * Fraction(2000, 2001))


def _range(parent: Element, start: int, end: int) -> None:
    _fields(parent, **{"in": start, "out": end})


def _fields(parent: Element, /, **fields: object) -> Element:
    for tag, value in fields.items():
        add(parent, tag).text = str(value).upper() if isinstance(value, bool) else str(value)
    return parent
