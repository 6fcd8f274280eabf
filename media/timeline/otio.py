"""OpenTimelineIO's own format, which is JSON. Its library has no wheel for every Python."""

import json
import re
from fractions import Fraction
from pathlib import Path
from typing import Any

from .model import Event, SoundLane, Timeline, one_line

Json = dict[str, Any]

_MOST_GAIN = 30.0  # dB, in Resolve


def to_otio(timeline: Timeline) -> str:
    tracks = [_track("Video 1", "Video", [_picture(event) for event in timeline.events])]
    if any(media.info.audio for media in timeline.media):
        sounds = [_sound(event.sound(timeline.rate)) for event in timeline.events]
        tracks.append(_track("Audio 1", "Audio", sounds))
    tracks += [_track(lane.name, "Audio", _lane(lane, timeline.rate)) for lane in timeline.lanes]
    result = _named(
        "Timeline.1",
        timeline.name,
        global_start_time=_time(0, timeline.rate),
        tracks=_item("Stack.1", "tracks", children=tracks),
    )
    return json.dumps(result, indent=4, ensure_ascii=False) + "\n"


def _picture(event: Event) -> Json:
    place = _range(event.media.start + event.marked, 0, event.media.rate)
    markers = [
        _named("Marker.2", marker.name, color=marker.colour, marked_range=place, comment="")
        for marker in event.markers
    ]
    return _footage(event) | {"markers": markers}


def _sound(event: Event) -> Json:
    if not event.media.info.audio:
        return _gap(event.source_frames, event.media.rate)
    return _footage(event) | _volume(event.gain)


def _volume(decibels: float) -> Json:
    """The format has no gain of its own, so this is the effect that DaVinci Resolve writes."""
    parameter = {
        "Parameter ID": "volume",
        "Parameter Value": min(round(decibels, 2), _MOST_GAIN),
        "Default Parameter Value": 0.0,
        "Variant Type": "Double",
        "Key Frames": {},
        "minValue": -100.0,
        "maxValue": _MOST_GAIN,
    }
    volume = {
        "Effect Name": "Fairlight Clip Volume and Fades",
        "Name": "Volume",
        "Type": 62,
        "Display Type": 1,
        "Enabled": True,
        "Parameters": [parameter],
    }
    effect = _named("Effect.1", "", effect_name="Resolve Effect", metadata={"Resolve_OTIO": volume})
    return {"effects": [effect] if decibels else []}


def _footage(event: Event) -> Json:
    media = event.media
    used = _range(media.start + event.source_in, event.source_frames, media.rate)
    return _clip(event.name, media.path, _range(media.start, media.frames, media.rate), used)


def _lane(lane: SoundLane, rate: Fraction) -> list[Json]:
    items, position = [], 0
    for event in lane.events:
        if event.record_in > position:
            items.append(_gap(event.record_in - position, rate))
        whole = _range(0, max(event.frames, int(event.info.duration * rate)), rate)
        clip = _clip(event.name, event.path, whole, _range(0, event.frames, rate))
        items.append(clip | _volume(lane.decibels))
        position = event.record_in + event.frames
    return items


def _track(name: str, kind: str, children: list[Json]) -> Json:
    return _item("Track.1", name, kind=kind, children=children)


def _clip(name: str, path: Path, whole: Json, used: Json) -> Json:
    media = _named(
        "ExternalReference.1",
        one_line(path.name),
        available_range=whole,
        available_image_bounds=None,
        target_url=_target(path),
    )
    return _item(
        "Clip.2",
        name,
        source_range=used,
        media_references={"DEFAULT_MEDIA": media},
        active_media_reference_key="DEFAULT_MEDIA",
    )


def _target(path: Path) -> str:
    """Link by the plain path, since Resolve is reported to refuse `file://`.

    A name that is not valid Unicode cannot be written in JSON, so it gets a URL.
    """
    return path.as_uri() if re.search("[\ud800-\udfff]", str(path)) else str(path)


def _gap(frames: int, rate: Fraction) -> Json:
    return _item("Gap.1", "", source_range=_range(0, frames, rate))


def _item(schema: str, name: str, **fields: object) -> Json:
    defaults: Json = {"source_range": None, "effects": [], "markers": [], "enabled": True}
    return _named(schema, name) | defaults | fields


def _named(schema: str, name: str, **fields: object) -> Json:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}


def _range(start: int, frames: int, rate: Fraction) -> Json:
    times = {"duration": _time(frames, rate), "start_time": _time(start, rate)}
    return {"OTIO_SCHEMA": "TimeRange.1", **times}


def _time(frame: int, rate: Fraction) -> Json:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(rate), "value": float(frame)}
