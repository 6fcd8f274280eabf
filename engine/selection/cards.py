"""The cards that a recap's options put between its clips."""

from collections.abc import Sequence

from ...media.cutting import Card
from ..episode import TURNING_POINT_NAMES
from ..recap import Clip, Recap


def turning_points_shown(recap: Recap, clips: Sequence[Clip] = ()) -> list[dict[int, str]]:
    """For each clip, the turning points whose scene it is the first to show: number -> name.

    A series has none: five for each episode would say nothing of the whole.
    """
    waiting = {
        (episode.name, number): episode.edits.turning_points.get(number, scene)
        for episode in (() if recap.show else recap.episodes)
        for number, scene in enumerate(episode.analysis.story.turning_points, 1)
    }
    shown = []
    for clip in clips or recap.clips:
        here = [n for (name, n), at in waiting.items() if (name, at) == (clip.episode, clip.scene)]
        shown.append({number: TURNING_POINT_NAMES[number - 1] for number in here})
        waiting = {key: scene for key, scene in waiting.items() if key[1] not in here}
    return shown


def cards_before(recap: Recap) -> list[list[Card]]:
    """For each clip, the cards that come right before it. They have no stills yet."""
    options = recap.options
    shown = turning_points_shown(recap) if options.turning_point_cards else [{}] * len(recap.clips)
    cards = [[Card(" and ".join(points.values()))] if points else [] for points in shown]
    if cards and options.title_card:
        cards[0].insert(0, Card.of(options.title_card, opening=True))
    return cards


def cards_after(recap: Recap) -> list[Card]:
    """The cards that follow the last clip."""
    return [Card.of(recap.options.end_card)] if recap.clips and recap.options.end_card else []


def card_seconds(recap: Recap) -> float:
    groups = [*cards_before(recap), cards_after(recap)]
    return sum(card.seconds for cards in groups for card in cards)


def clip_starts(recap: Recap) -> list[float]:
    """When each clip starts in the recap's video."""
    starts, now = [], 0.0
    for clip, cards in zip(recap.clips, cards_before(recap), strict=True):
        starts.append(now + sum(card.seconds for card in cards))
        now = starts[-1] + clip.seconds
    return starts


def running_time(recap: Recap) -> float:
    """The length of the recap's video: its clips and its cards."""
    return recap.seconds + card_seconds(recap)
