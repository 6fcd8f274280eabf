"""Where each clip's sound starts and ends, when it leads or trails the picture.

A split edit moves the sound's cut away from the picture's, so the neighbour's sound gives way and
the recap keeps its length. Under a card there is no other sound.
"""

import math

from ...base.spans import Span
from ..episode import Episode, corrected
from ..recap import Recap
from ..selection.cards import cards_after, cards_before
from ..selection.spoilers import limit_of
from ..timing import spans_of_extras

_SHARE = 0.45  # of a neighbour's length, so that it keeps some sound between two split edits


def sound_room(recap: Recap, index: int) -> tuple[float, float]:
    """The most seconds by which a clip's sound can lead, and trail."""
    return _rooms(recap)[index]


def sound_edges(recap: Recap) -> list[tuple[float, float]]:
    """For each clip, the seconds by which its sound leads and trails as it is played.

    They are below zero where it gives way. A clip's own wishes are cut down to its room, which
    may have shrunk since they were set. Where a trail meets a lead, the lead wins.
    """
    edges = [[0.0, 0.0] for _ in recap.clips]
    meets = meeting(recap)
    for index, (clip, room) in enumerate(zip(recap.clips, _rooms(recap), strict=True)):
        lead, trail = map(min, (clip.sound_lead, clip.sound_trail), room)
        if lead > 0:
            edges[index][0] = lead
            if meets[index]:
                edges[index - 1][1] = -lead
        if trail > 0:
            edges[index][1] = trail
            if meets[index + 1]:
                edges[index + 1][0] = -trail
    return [(lead, trail) for lead, trail in edges]


def meeting(recap: Recap) -> list[bool]:
    """For each clip, whether it directly follows another. One more, False, stands for the end."""
    return [bool(n) and not cards for n, cards in enumerate(cards_before(recap))] + [False]


def sound_bounds(recap: Recap) -> list[Span]:
    """How far each clip's sound may reach, short of spoilers and of what is not the story."""
    shown = {clip.episode for clip in recap.clips}
    closed = {
        episode.name: [*hidden_spans(recap, episode), *spans_of_extras(episode.skips)]
        for episode in recap.episodes
        if episode.name in shown
    }
    bounds = []
    for clip in recap.clips:
        own = closed[clip.episode]
        earliest = max((end for start, end in own if start < clip.start), default=0.0)
        latest = min(start for start, end in own if end > clip.end)
        bounds.append((min(earliest, clip.start), max(latest, clip.end)))
    return bounds


def hidden_spans(recap: Recap, episode: Episode) -> list[Span]:
    """What lies past the spoiler limit or the video's end, and any later scene that plays early."""
    alignment, limit = corrected(episode).alignment, limit_of(recap, episode)
    assert alignment
    later = (span for scene in alignment.scenes[limit.scene :] for span in scene.spans)
    return [*later, (min(limit.time, alignment.duration), math.inf)]


def _rooms(recap: Recap) -> list[tuple[float, float]]:
    cards = [sum(c.seconds for c in each) for each in [*cards_before(recap), cards_after(recap)]]
    lengths = [0.0, *(clip.seconds for clip in recap.clips), 0.0]
    rooms = []
    for index, (earliest, latest) in enumerate(sound_bounds(recap)):
        clip = recap.clips[index]
        before, after = cards[index] or lengths[index], cards[index + 1] or lengths[index + 2]
        lead, trail = clip.start - earliest, latest - clip.end
        rooms.append((min(lead, _SHARE * before), min(trail, _SHARE * after)))
    return rooms
