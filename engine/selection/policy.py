"""All that differs between the kinds of recap, apart from their scores."""

from dataclasses import dataclass, replace

from ..recap import Recap, Request

BEGINNING, ENDING = 0.15, 0.08  # shares of a story
PREVIOUSLY_SECONDS = 90.0
SECONDS_AN_EPISODE = 45.0  # the default length of the story so far, for each episode
SO_FAR_SECONDS = (120.0, 600.0)  # the bounds of that default


@dataclass(frozen=True, slots=True)
class Policy:
    """How selection weighs one kind of recap."""

    # One story has turning points, which its recap should touch, and the scene model ranks its
    # scenes. A series ranks its scenes by their lines.
    one_story: bool
    # Whether a few lines tell an event together. If not, each line counts by itself.
    tells_events: bool
    cut_price: float  # the seconds that a new clip costs, beyond its own length
    shortest_clip: float  # seconds; each second short of this costs two more
    # A recap plays something of the first and the last lines. These are their shares of the story
    # or, in a series, of its first and last episode.
    beginning: float
    ending: float


ONE_STORY = Policy(
    one_story=True,
    tells_events=True,
    cut_price=1.0,
    shortest_clip=3.0,
    beginning=BEGINNING,
    ending=ENDING,
)
# Somebody who is catching up needs the premise, the events that last, and where things stand.
STORY_SO_FAR = replace(ONE_STORY, one_story=False, beginning=0.5, ending=0.15)
# Editors remind viewers with single lines, often several from one scene.
PREVIOUSLY_ON = replace(
    STORY_SO_FAR, tells_events=False, shortest_clip=2.0, beginning=0.0, ending=1.0
)


def policy_for(recap: Recap) -> Policy:
    if not recap.show:
        return ONE_STORY
    return STORY_SO_FAR if recap.request.before is None else PREVIOUSLY_ON


def usual_duration(request: Request, episodes: int) -> float:
    """The length of a recap of a series, where the user gives none."""
    if request.before is not None:
        return PREVIOUSLY_SECONDS
    seconds = SECONDS_AN_EPISODE * episodes / (2 if request.follow else 1)
    return min(max(seconds, SO_FAR_SECONDS[0]), SO_FAR_SECONDS[1])
