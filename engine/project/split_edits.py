"""Where each clip's sound starts and ends, when it leads or trails the picture.

A split edit moves the sound's cut away from the picture's, so the neighbour's sound gives way and
the recap keeps its length. Under a card there is no other sound.
"""

import math

from ...base.spans import Span
from ..episode import Episode, corrected
from ..recap import Clip, Recap
from ..selection.cards import cards_after, cards_before
from ..selection.spoilers import limit_of

_SHARE = 0.45  # of a neighbour's length, so that it keeps some sound between two split edits


def sound_room(recap: Recap, index: int) -> tuple[float, float]:
    """The most seconds by which a clip's sound can lead, and trail."""
    clip, (before, after) = recap.clips[index], _neighbours(recap)[index]
    earliest, latest = sound_bounds(recap, clip)
    return min(clip.start - earliest, _SHARE * before), min(latest - clip.end, _SHARE * after)


def sound_edges(recap: Recap) -> list[tuple[float, float]]:
    """For each clip, the seconds by which its sound leads and trails as it is played.

    They are below zero where it gives way. A clip's own wishes are cut down to its room, which
    may have shrunk since they were set. Where a trail meets a lead, the lead wins.
    """
    edges = [[0.0, 0.0] for _ in recap.clips]
    meets = meeting(recap)
    for index, clip in enumerate(recap.clips):
        if not (clip.sound_lead or clip.sound_trail):
            continue
        lead, trail = map(min, (clip.sound_lead, clip.sound_trail), sound_room(recap, index))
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


def sound_bounds(recap: Recap, clip: Clip) -> Span:
    """How far a clip's sound may reach in its video, short of spoilers and of what is not story."""
    episode = recap.episode(clip.episode)
    closed = [*hidden_spans(recap, episode), *((each.start, each.end) for each in episode.skips)]
    earliest = max((end for start, end in closed if start < clip.start), default=0.0)
    latest = min(start for start, end in closed if end > clip.end)
    return min(earliest, clip.start), max(latest, clip.end)


def hidden_spans(recap: Recap, episode: Episode) -> list[Span]:
    """What lies past the spoiler limit or the video's end, and any later scene that plays early."""
    alignment, limit = corrected(episode).alignment, limit_of(recap, episode)
    assert alignment
    later = (span for scene in alignment.scenes[limit.scene :] for span in scene.spans)
    return [*later, (min(limit.time, alignment.duration), math.inf)]


def _neighbours(recap: Recap) -> list[tuple[float, float]]:
    """For each clip, the length of the clip or the cards before it, and after it."""
    cards = [sum(c.seconds for c in each) for each in [*cards_before(recap), cards_after(recap)]]
    clips = [0.0, *(clip.seconds for clip in recap.clips), 0.0]
    return [
        (cards[index] or clips[index], cards[index + 1] or clips[index + 2])
        for index in range(len(recap.clips))
    ]
