"""FCPXML, which Final Cut Pro 10 and later and DaVinci Resolve import."""

from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element

from .markup import add, document
from .model import Event, Media, SoundEvent, Timeline, one_line

_ROLES = {"Narration": "dialogue.Narration", "Music": "music"}


def to_fcpxml(timeline: Timeline) -> str:
    root = Element("fcpxml", version="1.7")
    resources = add(root, "resources")
    assets = {media.path: _video_asset(resources, media) for media in timeline.media}
    for sound in (event for lane in timeline.lanes for event in lane.events):
        if sound.path not in assets:
            assets[sound.path] = _sound_asset(resources, sound)
    library_event = add(add(root, "library"), "event", name="Storycut")
    sequence = add(
        add(library_event, "project", name=timeline.name),
        "sequence",
        format="r1",
        duration=_time(timeline.frames, timeline.rate),
        tcStart="0s",
        tcFormat=_display(timeline.main),
    )
    spine = add(sequence, "spine")
    for event in timeline.events:
        _clip(spine, timeline, event, assets)
    return document(root)


def _clip(spine: Element, timeline: Timeline, event: Event, assets: dict[Path, Element]) -> None:
    media, asset = event.media, assets[event.media.path]
    clip = add(
        spine,
        "asset-clip",
        ref=asset.get("id"),
        name=event.name,
        offset=_time(event.record_in, timeline.rate),
        start=_time(media.start + event.source_in, media.rate),
        duration=_time(event.frames, timeline.rate),
        format=asset.get("format"),
        tcFormat=_display(media),
    )
    if media.rate != timeline.rate:  # or Final Cut plays 25 fps slowly, frame for frame, at 24
        add(clip, "conform-rate", scaleEnabled=0)
    if media.info.audio and (event.lead or event.trail):
        heard = event.sound(timeline.rate)
        clip.set("audioStart", _time(media.start + heard.source_in, media.rate))
        clip.set("audioDuration", _time(heard.frames, timeline.rate))
    if media.info.audio and event.gain:
        add(clip, "adjust-volume", amount=f"{event.gain:.1f}dB")
    # A sound hangs from the clip in which it starts, and is placed in that clip's own time.
    for number, lane in enumerate(timeline.lanes, 1):
        for sound in lane.events:
            if 0 <= (delay := sound.record_in - event.record_in) < event.frames:
                offset = (media.start + event.source_in) / media.rate + delay / timeline.rate
                connected = add(
                    clip,
                    "asset-clip",
                    ref=assets[sound.path].get("id"),
                    name=sound.name,
                    lane=-number,
                    offset=f"{offset}s",
                    duration=_time(sound.frames, timeline.rate),
                    audioRole=_ROLES[lane.name],
                )
                add(connected, "adjust-volume", amount=f"{lane.decibels:.1f}dB")
    marked = _time(media.start + event.marked, media.rate)
    for marker in event.markers:
        add(clip, "marker", start=marked, duration=_time(1, media.rate), value=marker.name)


def _video_asset(resources: Element, media: Media) -> Element:
    width, height, aspect = media.picture
    form: dict[str, object] = {"width": width, "height": height}
    if media.info.interlaced:
        form["fieldOrder"] = "lower first" if media.info.bottom_field_first else "upper first"
    if aspect != 1:
        form |= {"paspH": aspect.numerator, "paspV": aspect.denominator}
    name = f"r{len(resources) + 1}"
    add(resources, "format", id=name, frameDuration=_time(1, media.rate), **form)
    sound = {}
    if audio := media.info.audio:
        sound = {"hasAudio": 1, "audioSources": len(audio), "audioRate": audio[0].sample_rate}
        sound["audioChannels"] = sum(track.channels for track in audio)
    start, duration = _time(media.start, media.rate), _time(media.frames, media.rate)
    return _asset(
        resources, media.path, start=start, duration=duration, hasVideo=1, format=name, **sound
    )


def _sound_asset(resources: Element, sound: SoundEvent) -> Element:
    rate = sound.info.sample_rate
    return _asset(
        resources,
        sound.path,
        start="0s",
        duration=_time(round(sound.info.duration * rate), Fraction(rate)),
        hasAudio=1,
        audioSources=1,
        audioChannels=sound.info.channels,
        audioRate=rate,
    )


def _asset(resources: Element, path: Path, **attributes: object) -> Element:
    identity = {"id": f"r{len(resources) + 1}", "name": one_line(path.stem), "src": path.as_uri()}
    return add(resources, "asset", **identity, **attributes)


def _display(media: Media) -> str:
    return "DF" if media.timecode.drop_frame else "NDF"


def _time(frames: int, rate: Fraction) -> str:
    """Write a time as a fraction of seconds. The format demands a whole number of frames."""
    return f"{frames * rate.denominator}/{rate.numerator}s" if frames else "0s"
