"""From shots in seconds to a timeline in frames."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...base.errors import FileError
from ..probe import probe, probe_sound, truncated_at
from ..soundtrack import Soundtrack, VoiceOver
from .final_cut_7 import MOST_GAIN
from .model import Event, Marker, Media, Shot, SoundEvent, SoundLane, Timeline, one_line

MUSIC_GAIN = 0.125  # -18 dB: where an editor would start a bed
_FOREIGN_CONTAINERS = ("matroska", "flv", "ogg", "asf", "nut")


class _Kept(NamedTuple):
    """A shot's frames, and the furthest that its handles may reach."""

    name: str
    markers: tuple[Marker, ...]
    media: Media
    first: int
    stop: int
    earliest: int
    latest: int
    gain: float
    sound: tuple[int, int]  # its first frame, and the one after its last


def build_timeline(
    name: str,
    video: Path,
    shots: Sequence[Shot],
    handles: float = 0.0,
    soundtrack: Soundtrack | None = None,
) -> Timeline:
    """Lay the shots end to end. A shot that names no video is taken from `video`.

    Voice-overs are timed as if there were no handles.
    """
    paths = [(shot.video or video).absolute() for shot in shots] or [video.absolute()]
    media = {path: Media(path, probe(path)) for path in dict.fromkeys(paths)}
    ends = {path: truncated_at(path) for path in media}
    kept = [
        _frames(shot, media[path], ends[path]) for shot, path in zip(shots, paths, strict=False)
    ]
    kept = [shot for shot in kept if shot.stop > shot.first]
    usage: Counter[object] = Counter()
    for shot in kept:
        usage[shot.media.rate, shot.media.picture] += shot.stop - shot.first
    main = max(media.values(), key=lambda one: usage[one.rate, one.picture] / one.rate)
    timeline = Timeline(
        one_line(name), main, _split(kept, list(_events(kept, main, handles)), main)
    )
    return replace(timeline, lanes=tuple(_lanes(timeline, kept, soundtrack or Soundtrack())))


def timeline_notes(timeline: Timeline, suffix: str) -> tuple[str, ...]:
    """What the user must know before opening this format in an editor."""
    notes = []
    foreign = [one.path for one in timeline.media if one.info.container in _FOREIGN_CONTAINERS]
    if foreign:
        notes.append(
            f"The timeline links to {foreign[0].name}. Final Cut Pro and Avid cannot open "
            f"{foreign[0].suffix} files, and Premiere Pro and Resolve open only some. If yours "
            "cannot, relink to a copy made with `storycut cut VIDEO --keep 0- -o COPY.mov`."
        )
    if suffix == ".edl" and len({one.rate for one in timeline.media}) > 1:
        notes.append(
            "An EDL has one frame rate and these videos have several, so edges may be a frame off. "
            "An .otio or .fcpxml timeline is exact."
        )
    if suffix == ".xml" and (count := sum(e.gain > MOST_GAIN for e in timeline.events)):
        notes.append(
            f"This format holds a gain of at most +{MOST_GAIN:g} dB. Clips that need more: {count}."
        )
    return tuple(notes)


def _frames(shot: Shot, media: Media, truncated: float | None) -> _Kept:
    frame_at, (earliest, latest) = media.info.frame_at, shot.bounds
    if truncated is not None:
        if shot.end > truncated:
            raise FileError(media.path, f"is incomplete: its picture stops at {truncated:.1f} s")
        latest = min(latest, truncated)
    first, stop = frame_at(shot.start), frame_at(shot.end)
    limits = min(first, frame_at(earliest)), max(stop, frame_at(latest))
    # A split edit keeps only whole frames, so it plays nothing that the video would not.
    early = frame_at(max(shot.start - shot.lead, earliest))
    late = frame_at(min(shot.end + shot.trail, latest) - 0.95 / media.rate)
    sound = min(first, early), max(stop, late)
    return _Kept(one_line(shot.name), shot.markers, media, first, stop, *limits, shot.gain, sound)


def _events(kept: Sequence[_Kept], main: Media, handles: float) -> Iterator[Event]:
    """Place each shot with its handles. Handles that would overlap in a video meet halfway."""
    position = 0
    for shot in kept:
        others = [other for other in kept if other.media is shot.media]
        before = ((other.stop + shot.first) // 2 for other in others if other.stop <= shot.first)
        after = ((shot.stop + other.first) // 2 for other in others if other.first >= shot.stop)
        extra = round(handles * shot.media.rate)
        source_in = max(shot.first - extra, shot.earliest, *before)
        count = min(shot.stop + extra, shot.latest, *after) - source_in
        frames = max(1, math.floor(count * main.rate / shot.media.rate))
        placed = source_in, count, shot.first, position, frames
        yield Event(shot.name, shot.media, *placed, shot.markers, round(shot.gain, 2))
        position += frames


def _split(kept: Sequence[_Kept], events: list[Event], main: Media) -> tuple[Event, ...]:
    """Move the sound's cut at each join where a shot's sound reaches beyond its handle."""
    for at in range(1, len(events)):
        before, after = events[at - 1 : at + 1]
        late = kept[at - 1].sound[1] - before.source_in - before.source_frames
        early = after.source_in - kept[at].sound[0]
        lead = min(math.floor(early * main.rate / after.media.rate), (before.frames - 1) // 2)
        trail = min(math.floor(late * main.rate / before.media.rate), (after.frames - 1) // 2)
        shift = -lead if lead > 0 else max(trail, 0)
        events[at - 1 : at + 1] = replace(before, trail=shift), replace(after, lead=-shift)
    return tuple(events)


def _lanes(timeline: Timeline, kept: Sequence[_Kept], sound: Soundtrack) -> Iterator[SoundLane]:
    def frame_of(seconds: float) -> int:
        """Where a moment of the shots lies, now that they have handles."""
        for shot, event in zip(kept, timeline.events, strict=True):
            length = float((shot.stop - shot.first) / shot.media.rate)
            if seconds < length:
                handle = (event.marked - event.source_in) / shot.media.rate
                return event.record_in + round((handle + seconds) * timeline.rate)
            seconds -= length
        return timeline.frames

    if voices := tuple(_voices(timeline, sound.voice_overs, frame_of)):
        yield SoundLane("Narration", sound.voice_volume, voices)
    if sound.music:
        info, name, end = probe_sound(sound.music), one_line(sound.music.name), timeline.frames
        length = max(1, math.floor(info.duration * timeline.rate))
        repeats = (
            SoundEvent(name, sound.music.absolute(), info, start, min(length, end - start))
            for start in range(0, end, length)
        )
        yield SoundLane("Music", MUSIC_GAIN * sound.music_volume, tuple(repeats))


def _voices(
    timeline: Timeline, voices: Sequence[VoiceOver], frame_of: Callable[[float], int]
) -> Iterator[SoundEvent]:
    free = 0
    for voice in sorted(voices, key=lambda voice: voice.start):
        info, start = probe_sound(voice.path), max(free, frame_of(voice.start))
        frames = min(math.floor(info.duration * timeline.rate), timeline.frames - start)
        if frames > 0:
            name = one_line(voice.text or voice.path.name)
            yield SoundEvent(name, voice.path.absolute(), info, start, frames)
            free = start + frames
