"""Editing the list of clips by hand. Each edit changes only what it names.

A clip that the user adds, moves or trims is locked, and footage that they take out is not offered
again, so a refit undoes neither.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from ...base.errors import StorycutError
from ...base.spans import SLIVER, Span, around, merge, shared_seconds, subtract
from ...base.times import format_time
from .. import synopsis
from ..episode import corrected
from ..narration import seconds_to_say
from ..recap import (
    GAIN_RANGE,
    Clip,
    Recap,
    overlap,
    part_of,
    place_for,
    spans_of,
    with_episode,
    with_words,
)
from ..selection.reasons import ADDED_BY_HAND
from ..selection.spoilers import limit_of
from ..timing import Alignment, cues_in, scene_at, story_spans
from .split_edits import meeting, sound_room

_LEAD_IN, _LEAD_OUT = 0.25, 0.35  # seconds of air around a line
_LONGEST_JOIN = 2.0  # seconds of silence that play between two lines, to save a cut
_HURRIED = 0.8  # the least share of its usual time in which narration can be spoken
_SHORTEST = 0.01
_TOUCHING = 0.001  # seconds
_LONGEST_LINE = 15.0  # seconds


def add_range(recap: Recap, start: float, end: float, episode: str = "") -> Recap:
    """Add a range as a clip at its place in the story, joined to any clip that it overlaps."""
    return _add(recap, _checked(recap, episode, start, end), episode, reach=0.0)


def add_lines(recap: Recap, spans: Iterable[Span], episode: str = "") -> Recap:
    """Add spoken lines with a little air, joined to any clip that is only a pause away."""
    alignment, until = _alignment(recap, episode), limit_of(recap, recap.episode(episode)).time
    for span in merge(spans):
        _checked(recap, episode, *span)
        start, end = _with_air(alignment, span)
        recap = _add(recap, (start, min(end, until)), episode, reach=_LONGEST_JOIN)
    return recap


def remove_range(recap: Recap, start: float, end: float, episode: str = "") -> Recap:
    """Take a range out of every clip that plays some of it."""
    return _remove(recap, [(start, end)], episode, shortest_silence=SLIVER)


def remove_lines(recap: Recap, spans: Iterable[Span], episode: str = "") -> Recap:
    """Remove spoken lines with their air, and any pause that would be left as a clip by itself."""
    alignment = _alignment(recap, episode)
    holes = merge(_with_air(alignment, span) for span in spans)
    return _remove(recap, holes, episode, shortest_silence=2 * _LONGEST_JOIN)


def delete(recap: Recap, indexes: Iterable[int]) -> Recap:
    gone = {_index(recap, index) for index in indexes}
    return _edited(recap, [clip for n, clip in enumerate(recap.clips) if n not in gone])


def move(recap: Recap, index: int, to: int) -> Recap:
    """Move a clip so that its index becomes `to`."""
    clips = list(recap.clips)
    clips.insert(_index(recap, to), replace(clips.pop(_index(recap, index)), locked=True))
    return _edited(recap, clips)


def split(recap: Recap, index: int, time: float) -> Recap:
    clip = recap.clips[_index(recap, index)]
    if not clip.start + _SHORTEST <= time <= clip.end - _SHORTEST:
        raise StorycutError(f"{format_time(time)} is not inside the clip")
    words = clip.narration.split()
    share = round(len(words) * (time - clip.start) / clip.seconds)
    halves = (
        replace(part_of(clip, clip.start, time), narration=" ".join(words[:share])),
        replace(part_of(clip, time, clip.end), narration=" ".join(words[share:])),
    )
    return _replaced(recap, index, *halves)


def trim(recap: Recap, index: int, start: float | None = None, end: float | None = None) -> Recap:
    """Move a clip's edges, no further than the video's end, a spoiler limit or another clip."""
    clip = recap.clips[_index(recap, index)]
    first, last = room(recap, index)
    start = clip.start if start is None else max(start, first)
    end = clip.end if end is None else min(end, last)
    if not end - start >= _SHORTEST:
        raise StorycutError("a clip must end after it starts")
    if clip.narration and end - start < min(
        clip.seconds, _HURRIED * seconds_to_say(clip.narration)
    ):
        raise StorycutError("the clip would be too short for its narration; shorten that first")
    return _replaced(recap, index, replace(clip, start=start, end=end, locked=True))


def room(recap: Recap, index: int) -> Span:
    """How far the clip can be extended."""
    clip = recap.clips[index]
    others = spans_of((c for c in recap.clips if not overlap(c, clip)), clip.episode)
    until = limit_of(recap, recap.episode(clip.episode)).time
    free = subtract((0.0, min(until, _alignment(recap, clip.episode).duration)), others)
    return next((s for s in free if s[0] < clip.end and clip.start < s[1]), (clip.start, clip.end))


def lock(recap: Recap, index: int, locked: bool = True) -> Recap:
    return _replaced(recap, index, replace(recap.clips[_index(recap, index)], locked=locked))


def set_gain(recap: Recap, index: int, decibels: float) -> Recap:
    """Make a clip louder or quieter, on top of any levelling."""
    if not GAIN_RANGE[0] <= decibels <= GAIN_RANGE[1]:
        raise StorycutError("a clip's gain must be from {:g} to +{:g} dB".format(*GAIN_RANGE))
    clip = recap.clips[_index(recap, index)]
    return _replaced(recap, index, replace(clip, gain=float(decibels), locked=True))


def set_split_edit(
    recap: Recap, index: int, lead: float | None = None, trail: float | None = None
) -> Recap:
    """Start a clip's sound `lead` seconds before its picture, or end it `trail` seconds after.

    Both stop at `sound_room`. A join has one sound cut, so the neighbour's split there is undone.
    """
    if not all(0 <= seconds < math.inf for seconds in (lead or 0, trail or 0)):
        raise StorycutError("a clip's sound must lead or trail by 0 seconds or more")
    index, clips = _index(recap, index), list(recap.clips)
    (most_lead, most_trail), meets = sound_room(recap, index), meeting(recap)
    clip = clips[index]
    lead = clip.sound_lead if lead is None else float(min(lead, most_lead))
    trail = clip.sound_trail if trail is None else float(min(trail, most_trail))
    if lead and lead != clip.sound_lead and meets[index]:
        clips[index - 1] = replace(clips[index - 1], sound_trail=0.0)
    if trail and trail != clip.sound_trail and meets[index + 1]:
        clips[index + 1] = replace(clips[index + 1], sound_lead=0.0)
    clips[index] = replace(clip, sound_lead=lead, sound_trail=trail, locked=True)
    return _edited(recap, clips)


def alternatives(recap: Recap, index: int) -> list[Clip]:
    """The next best passages for the clip's part of the story, for `swap`."""
    from ..selection.alternatives import other_passages  # loads NumPy

    return other_passages(recap, recap.clips[_index(recap, index)])


def swap(recap: Recap, index: int, other: Clip) -> Recap:
    """Put `other` in the clip's place."""
    _checked(recap, other.episode, other.start, other.end)
    if any(overlap(other, c) for n, c in enumerate(recap.clips) if n != _index(recap, index)):
        raise StorycutError("that footage is already in the recap")
    return _replaced(recap, index, replace(other, locked=True))


def set_narration(recap: Recap, index: int, text: str) -> Recap:
    """Set the words spoken over a clip. It grows if they need more time, but not into a line."""
    clip, text = recap.clips[_index(recap, index)], " ".join(text.split())
    start, end = clip.start, clip.end
    if text and (needed := seconds_to_say(text)) > clip.seconds + _SHORTEST:
        start, end = _grown(clip, needed, room(recap, index), _alignment(recap, clip.episode))
    return _replaced(recap, index, replace(clip, start=start, end=end, narration=text, locked=True))


def repoint(recap: Recap, sentence: int, start: float, end: float) -> Recap:
    """Show this range for a sentence of the synopsis, in place of the clips that served it."""
    episode = recap.episodes[-1]
    analysis, name = episode.analysis, episode.name
    if analysis.synopsis is None:
        raise StorycutError("the recap follows no synopsis")
    span, alignment = _checked(recap, name, start, end), _alignment(recap, name)
    pointed = synopsis.repoint(analysis.synopsis, sentence, *span, alignment)
    old = [index for index, clip in enumerate(recap.clips) if clip.sentence == sentence]
    words = " ".join(recap.clips[index].narration for index in old).strip()
    recap = with_episode(recap, replace(episode, analysis=replace(analysis, synopsis=pointed)))
    recap = remove_range(delete(recap, old), *span, name)
    reason = f"Shows sentence {sentence + 1} of the synopsis"
    new = Clip(scene_at(alignment, sum(span) / 2), *span, "", reason, name, True, sentence)
    at = place_for(recap, recap.clips, new)
    recap = _edited(recap, [*recap.clips[:at], new, *recap.clips[at:]])
    words = words or pointed.sentences[sentence].text
    return set_narration(recap, at, words) if recap.request.narrate else recap


def _grown(clip: Clip, seconds: float, room: Span, alignment: Alignment) -> Span:
    """Lengthen a clip into the silence around it, or else over as few whole lines as will do."""
    story = around(story_spans(alignment), clip.start, clip.end) or room
    first = max(room[0], story[0], clip.start - seconds - _LONGEST_LINE)
    last = min(room[1], story[1], clip.end + seconds + _LONGEST_LINE)
    # Each is shortened a little, so that an edge can lie between two lines that touch.
    near = (cue for cue in alignment.cues if cue.end > first and cue.start < last)
    lines = merge((cue.start + _TOUCHING, cue.end - _TOUCHING) for cue in near)
    starts = [(clip.start, clip.start), *subtract((first, clip.start), lines)]
    ends = [(clip.end, clip.end), *subtract((clip.end, last), lines)]
    choices = []
    for (earliest, start), (end, latest) in product(starts, ends):
        if latest - earliest >= seconds - _SHORTEST:
            end = min(max(start + seconds, end), latest)
            start = max(min(start, end - seconds), earliest)
            spoken = sum(shared_seconds(start, end, *line) for line in lines)
            choices.append((round(spoken, 2), round(end - start, 2), -start, end))
    if not choices:
        raise StorycutError(f"these words take {seconds:.0f} s, and the clip has no room to grow")
    *_, start, end = min(choices)
    return -start, end


def _add(recap: Recap, span: Span, episode: str, reach: float) -> Recap:
    alignment = _alignment(recap, episode)

    def joins(clip: Clip) -> bool:
        gap = min(clip.end, span[1]), max(clip.start, span[0])
        near = gap[1] - gap[0] < reach and not (gap[0] < gap[1] and cues_in(alignment, gap))
        return clip.episode == episode and near

    if joined := [clip for clip in recap.clips if joins(clip)]:
        start, end = (
            min(span[0], *(c.start for c in joined)),
            max(span[1], *(c.end for c in joined)),
        )
        narration = " ".join(clip.narration for clip in joined if clip.narration)
        new = replace(joined[0], start=start, end=end, narration=narration, locked=True)
        new = replace(new, sound_trail=joined[-1].sound_trail)
        at = recap.clips.index(joined[0])
    else:
        new = Clip(
            scene_at(alignment, sum(span) / 2),
            *span,
            reason=ADDED_BY_HAND,
            episode=episode,
            locked=True,
        )
        at = place_for(recap, recap.clips, new)
    clips = [clip for clip in recap.clips if clip not in joined]
    clips.insert(at, new)
    return _edited(recap, clips)


def _remove(recap: Recap, holes: Sequence[Span], episode: str, shortest_silence: float) -> Recap:
    alignment, clips = _alignment(recap, episode), []
    for clip in recap.clips:
        whole = (clip.start, clip.end)
        if clip.episode != episode or (parts := subtract(whole, holes)) == [whole]:
            clips.append(clip)
            continue
        parts = [p for p in parts if p[1] - p[0] >= shortest_silence or cues_in(alignment, p)]
        clips += (
            replace(part_of(clip, start, end), locked=True, narration="" if n else clip.narration)
            for n, (start, end) in enumerate(parts)
        )
    return _edited(recap, clips)


def _replaced(recap: Recap, index: int, *new: Clip) -> Recap:
    index = _index(recap, index)
    return _edited(recap, [*recap.clips[:index], *new, *recap.clips[index + 1 :]])


def _edited(recap: Recap, clips: Sequence[Clip]) -> Recap:
    episodes = []
    for episode in recap.episodes:
        playing = spans_of(clips, episode.name)
        known = merge([*episode.edits.removed, *spans_of(recap.clips, episode.name)])
        removed = tuple(part for span in known for part in subtract(span, playing))
        episodes.append(replace(episode, edits=replace(episode.edits, removed=removed)))
    clips = with_words(recap, clips)
    return replace(recap, episodes=tuple(episodes), clips=clips, by_hand=True, notes=())


def _with_air(alignment: Alignment, span: Span) -> Span:
    """Pad a span with a little silence, at most halfway to the lines on either side."""
    start, end = span
    before = max((cue.end for cue in alignment.cues if cue.start + cue.end < 2 * start), default=-1)
    after = min((c.start for c in alignment.cues if c.start + c.end > 2 * end), default=2 * end + 1)
    return (
        max(0.0, start - _LEAD_IN, min(start, (before + start) / 2)),
        min(alignment.duration, end + _LEAD_OUT, max(end, (end + after) / 2)),
    )


def _checked(recap: Recap, episode: str, start: float, end: float) -> Span:
    start, end = max(start, 0.0), min(end, _alignment(recap, episode).duration)
    if not end - start >= _SHORTEST:
        raise StorycutError("a clip must end after it starts, inside the video")
    if end > (until := limit_of(recap, recap.episode(episode)).time):
        raise StorycutError(f"that footage is past the spoiler limit, {format_time(until)}")
    return start, end


def _alignment(recap: Recap, episode: str) -> Alignment:
    if alignment := corrected(recap.episode(episode)).alignment:
        return alignment
    raise StorycutError("editing clips needs the video or its subtitles")


def _index(recap: Recap, index: int) -> int:
    if not -len(recap.clips) <= index < len(recap.clips):
        raise StorycutError(f"there is no clip {index}; the recap has {len(recap.clips)}")
    return index % len(recap.clips)
