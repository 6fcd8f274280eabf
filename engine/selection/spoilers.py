"""Where a spoiler limit falls, and which clips it hides."""

import math
from dataclasses import replace
from itertools import takewhile

from ...base.spans import SLIVER, Span
from ..episode import Analysis, Episode, corrected
from ..recap import Clip, HeldClip, Recap, Request, outside, overlap, with_words
from ..timing import NO_LIMIT, Alignment, Limit
from .reasons import ADDED_BY_HAND, with_reasons
from .speech import SLIGHT_OVERLAP

_LONG_STRETCH = 8.0  # seconds
_AT_THE_END = 1_000_000  # a position past any list of clips


def limit_of(recap: Recap, episode: Episode) -> Limit:
    """Where the recap's limit falls in this episode.

    In a series it falls in the last episode. In a film of several files, a time counts from the
    start of the first.
    """
    request = recap.request
    if request.until_time is None and request.until_turning_point is None:
        return NO_LIMIT
    if recap.show and episode.name != recap.episodes[-1].name:
        return NO_LIMIT
    if request.until_time is not None and not recap.show:
        start = start_in_film(recap, episode.name)
        request = replace(request, until_time=max(0.0, request.until_time - start))
    return spoiler_limit(corrected(episode), request)


def start_in_film(recap: Recap, name: str) -> float:
    """The time at which one of a film's files starts, counted from the start of the first."""
    earlier = takewhile(lambda each: each.name != name, recap.episodes)
    return sum(a.duration for each in earlier if (a := each.analysis.alignment))


def spoiler_limit(analysis: Analysis, request: Request) -> Limit:
    """Turn the request's limit into a scene and a time, moved back to the start of a line."""
    scene, time = NO_LIMIT
    if request.until_time is not None:
        time = request.until_time
    if request.until_turning_point is not None:
        scene = max(0, analysis.story.turning_points[request.until_turning_point - 1])
    alignment = analysis.alignment
    if alignment is None:
        return Limit(scene if time == math.inf else 0, time)
    # An earlier scene of the script that the edit moved past the turning point is a spoiler too.
    if first := next((found for found in alignment.scenes[scene:] if found.spans), None):
        time = min(time, min(first.spans)[0])
    if time >= alignment.duration:
        return Limit(scene)
    return Limit(scene, next((a for a, b in _speech(alignment) if a < time < b), time))


def within_limit(recap: Recap) -> Recap:
    """Hold back the user's clips that are past the spoiler limit, and bring back any that are not.

    A clip that selection chose is simply dropped, unless it is part of a cut made by hand.
    """
    limits = {episode.name: limit_of(recap, episode) for episode in recap.episodes}
    if not recap.held_back and set(limits.values()) == {NO_LIMIT}:
        return recap
    whole, held = with_held_clips(recap), []
    parts = [_before_limit(recap.episode(c.episode), c, limits[c.episode]) for c in whole]
    last_shown = max((n for n, shown in enumerate(parts) if shown), default=0)
    for number, (clip, shown) in enumerate(zip(whole, parts, strict=True)):
        is_lost = not shown or replace(shown, reason=clip.reason) != clip
        if is_lost and (recap.by_hand or clip.locked):
            # What ended the recap must end it again, however many clips are added meanwhile.
            position = _AT_THE_END if number >= last_shown else number
            held.append(HeldClip(clip, position, (shown.start, shown.end) if shown else None))
    clips = [shown for shown in parts if shown]
    notes = () if recap.by_hand else recap.notes  # they may name scenes that are now hidden
    return replace(recap, clips=with_words(recap, clips), held_back=tuple(held), notes=notes)


def with_held_clips(recap: Recap) -> list[Clip]:
    """Merge the held clips back into the list, keeping any edits to their visible parts."""
    clips, splits = list(recap.clips), 0
    for held in recap.held_back:
        clip = held.clip
        places = [(each.episode, (each.start, each.end)) for each in clips]
        if held.shown and (clip.episode, held.shown) in places:
            at = places.index((clip.episode, held.shown))
            now = clips.pop(at)
            clip = replace(clip, locked=now.locked, narration=now.narration or clip.narration)
            clip = replace(clip, gain=now.gain, sound_lead=now.sound_lead)
        else:
            left = [n for n, each in enumerate(clips) if overlap(each, clip)]
            at = left[-1] + 1 if left else held.position + splits
            splits += bool(left)
            clip = replace(clip, start=held.shown[1]) if held.shown else clip
        clips[at:at] = outside([clip], clips)
    return clips


def _before_limit(episode: Episode, clip: Clip, limit: Limit) -> Clip | None:
    """What may play of the clip, with a reason and a narration that give nothing away."""
    if limit == NO_LIMIT:
        return clip
    if clip.scene >= limit.scene or (clip.end > limit.time and clip.start + SLIVER > limit.time):
        return None
    synopsis = episode.analysis.synopsis
    safe = {None, *(synopsis.unspoiled(limit) if synopsis else ())}
    if clip.sentence not in safe or clip.end > limit.time:
        end = min(clip.end, limit.time)
        return replace(clip, end=end, sentence=None, narration="", reason="Chosen before the limit")
    if clip.text and clip.sentence is None and clip.reason != ADDED_BY_HAND:
        # Its reason may count the mentions of a word that come after the limit.
        (fresh,) = with_reasons(
            corrected(episode), [replace(clip, reason="")], episode.edits, limit
        )
        return replace(clip, reason=fresh.reason)
    return clip


def _speech(alignment: Alignment) -> list[Span]:
    """The stretches that a limit may not fall inside: cues and lines, joined where they overlap."""
    spans = [(cue.start, cue.end) for cue in alignment.cues]
    spans += [(line.start, line.end) for scene in alignment.scenes for line in scene.lines]
    stretches: list[Span] = []
    first = last = -math.inf
    for start, end in sorted(span for span in spans if span[1] > span[0]):
        if start >= last or (last - start <= SLIGHT_OVERLAP and start - first > _LONG_STRETCH):
            stretches.append((first, min(last, start)))
            first = start
        last = max(last, end)
    return [*stretches, (first, last)][1:]
