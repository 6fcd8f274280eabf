"""Where an episode's "previously on" ends, and whether it has one that nobody announces.

A log-linear model over the number of opening cues that are recap. A length's score sums its cues'
scores, for their words and pauses, and adds a score for the break after the last of them.
`storycut train openings` fits it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...base.words import bucket_of, capitalized, words_of
from ...media.cue import Cue, pauses_around
from ..models.weights import model_arrays

KIND = "openings"
BUCKETS = 1 << 13  # for hashed words
LONGEST = 180.0  # seconds
LIKELY = 0.12  # low, since playing a line of the recap is worse than losing one of the story
LONG_PAUSE = 10.0  # seconds; past one, the recap must be more likely than not
_COMMON = 12  # uses in the episode, above which a word says nothing of the topic
_NEAR = 4  # cues


@dataclass(frozen=True, slots=True)
class Opening:
    """The features of an episode's first n cues."""

    cues: np.ndarray  # (n, features)
    breaks: np.ndarray  # (n, features), for the recap ending after each cue
    words: np.ndarray  # (2, words): each word's cue, and its bucket


def recap_length(cues: Sequence[Cue], announced: bool) -> int:
    """How many of `cues`, from the first, are a recap."""
    chances = length_chances(describe_opening(cues, announced), model_arrays(KIND, KIND))
    inside = 1 - np.cumsum(chances)[:-1]  # for each cue, the chance that it is recap
    paused = np.array(pauses_around(cues[: len(inside)])[:-1]) > LONG_PAUSE
    paused[0] = False
    is_recap = inside > np.where(paused, 0.5, LIKELY)
    return max(int(announced), int(np.cumprod(is_recap).sum()))


def length_chances(opening: Opening, weights: Mapping[str, np.ndarray]) -> np.ndarray:
    """The chance of each length, from 0 to n."""
    each = opening.cues @ weights["cues"]
    each += np.bincount(opening.words[0], weights["words"][opening.words[1]], len(each))
    scores = np.append(0.0, np.cumsum(each) + opening.breaks @ weights["breaks"])
    chances = np.exp(scores - scores.max())
    return chances / chances.sum()


def describe_opening(cues: Sequence[Cue], announced: bool) -> Opening:
    began = cues[0].start
    count = sum(cue.start < began + LONGEST for cue in cues)
    words = [words_of(cue.text) for cue in cues]
    uses = Counter(word for said in words for word in said)
    early = Counter(word for said in words[:count] for word in said)
    names = set(capitalized("\n".join(cue.text for cue in cues)))
    topics = [{word for word in said if uses[word] <= _COMMON} for said in words[: count + _NEAR]]
    pauses = [0.0, *(min(pause, 60.0) for pause in pauses_around(cues)[1:])]
    starts = np.array([cue.start for cue in cues])
    named: set[str] = set()
    rows, breaks = [], []
    for at, cue in enumerate(cues[:count]):
        said, before, after = set(words[at]), pauses[at], pauses[at + 1]
        earlier = set().union(*topics[max(0, at - _NEAR) : at])
        later = set().union(*topics[at + 1 : at + 1 + _NEAR])
        rows.append(
            [
                1.0,
                min(before, 20) / 5,
                *(before > limit for limit in (0.3, 1, 2, 3, 5, 8)),
                min(cue.end - cue.start, 6) / 3,
                min(len(words[at]), 20) / 10,
                len(said & names),
                len(said & names - named),
                min(len(topics[at] & earlier), 2),
                sum(uses[word] > early[word] for word in topics[at]) / 3,
                sum(uses[word] == early[word] for word in topics[at]) / 3,
                cue.text.endswith("?"),
                cue.text.startswith("-"),
            ]
        )
        named |= said & names
        length = np.log((cue.end - began + 1) / 45)
        breaks.append(
            [
                1.0,
                length,
                length**2,
                np.log1p(after),
                *(after > limit for limit in (0.3, 1, 2, 4, 8, 16)),
                min(len((earlier | topics[at]) & later), 3),
                not cue.text.endswith((".", "?", "!")),
                cue.text.endswith("?"),
                *((np.searchsorted(starts, cue.end + reach) - at) / reach for reach in (15, 40)),
                *(began > limit for limit in (1.5, 3, 6, 12, 25)),
            ]
        )
    hashed = [
        (at, bucket_of(word, BUCKETS))
        for at in range(count)
        for word in {"<name>" if word in names else word for word in words[at]}
    ]
    return Opening(
        _with_announced(rows, announced),
        _with_announced(breaks, announced),
        np.array(hashed, int).reshape(-1, 2).T,
    )


def _with_announced(rows: Sequence[Sequence[float]], announced: bool) -> np.ndarray:
    """Add a copy of each feature, which is zero unless a recap is announced."""
    features = np.array(rows, float)
    return np.hstack([features, features * announced])
