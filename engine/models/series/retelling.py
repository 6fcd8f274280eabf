"""A series tells what matters many times, in new words. Only the best telling keeps its score."""

from collections.abc import Sequence

import numpy as np

from ....media.cue import Cue
from ..encoder.vectors import encode

_ALIKE, _SAME = 0.25, 0.45  # the cosines at which a score starts to fall, and stops
_LEAST = 0.2  # what is left of the score of a retelling
_AN_EPISODE, _MOST = 20, 300  # passages compared: a few times as many as a recap plays
_SAME_TALK = 60.0  # seconds; nearer lines are one conversation, which selection deals with
_REACH = 2  # cues on each side of a passage's best, which are lowered with it


def without_retellings(
    cues: Sequence[Sequence[Cue]], scores: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Lower each of the best passages that means much the same as a better one.

    `cues` and `scores` are by episode. A passage is a cue with its two neighbours.
    """
    peaks = _peaks(scores, min(_AN_EPISODE * len(scores), _MOST))
    lowered = [own.copy() for own in scores]
    if len(peaks) < 2:
        return lowered
    passages = (cues[episode][max(0, at - 1) : at + 2] for episode, at in peaks)
    texts = [" ".join(word for cue in each for word in cue.text.split()) for each in passages]
    vectors = encode(texts, "cpu")
    vectors -= vectors.sum(axis=0) / (len(peaks) + 10)  # most of what all the show's talk shares
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    episodes, times = np.array([(episode, cues[episode][at].start) for episode, at in peaks]).T
    apart = (episodes[:, None] != episodes) | (abs(times[:, None] - times) > _SAME_TALK)
    retold = apart * ((vectors @ vectors.T - _ALIKE) / (_SAME - _ALIKE)).clip(0, 1)
    fresh = np.ones(len(peaks))
    for number, (episode, at) in enumerate(peaks):
        # A passage that is itself a retelling will not play, so it lowers no other.
        fresh[number] -= (retold[number, :number] * fresh[:number]).max(initial=0)
        near = slice(max(0, at - _REACH), at + _REACH + 1)
        left = scores[episode][near] * (_LEAST + (1 - _LEAST) * fresh[number])
        lowered[episode][near] = np.minimum(lowered[episode][near], left)
    return lowered


def _peaks(scores: Sequence[np.ndarray], count: int) -> list[tuple[int, int]]:
    """Find the episode and cue of the best scores, best first, with no two close together."""
    starts = np.cumsum([0, *map(len, scores)])
    peaks: list[tuple[int, int]] = []
    taken: set[tuple[int, int]] = set()
    for place in np.argsort(-np.concatenate(scores), kind="stable").tolist():
        if len(peaks) == count:
            break
        episode = int(starts.searchsorted(place, "right")) - 1
        at = place - int(starts[episode])
        if (episode, at) not in taken:
            peaks.append((episode, at))
            taken.update((episode, near) for near in range(at - _REACH, at + _REACH + 1))
    return peaks
