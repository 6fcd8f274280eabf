"""What the other episodes say about a cue's words: whether its thread runs on, or soon closes.

Counts over the other episodes are scaled to five of them, as in the training data, so that one set
of weights serves a series of any length.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .features import History, ShowWords, in_scene, timing, word_sums
from .text import Text

_OTHERS = 5
_USUAL_SCORE = 0.07  # of a line; a word in lines that score more than this is part of the plot


def describe_lasting(
    history: History, events: Sequence[np.ndarray], rarities: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield (index, features) for each episode with cues, last first.

    `events` has the line model's scores for each episode's story cues.
    """
    texts = history.texts
    show = ShowWords(texts, history.coming, rarities)
    told = [_told(text, scores) for text, scores in zip(texts, events, strict=True)]
    total, later, recapped, latest = np.zeros((4, show.size))
    for text, own in zip(texts, told, strict=True):
        total[text.words] += own
    scale = _OTHERS / max(1, len(texts) - 1)
    for at, text in reversed(list(enumerate(texts))):
        ids, lag = text.words, len(texts) - at
        rarity, name = show.rarity[ids], show.name[ids]
        said, plot = scale * (show.count[ids] - text.counts), scale * (total[ids] - told[at])
        after = scale * later[ids]
        spread = scale * (show.episodes[ids] - 1) / _OTHERS
        confined = (1 - said).clip(0)
        lift = np.log((plot + 0.15) / (_USUAL_SCORE * said + 0.15))
        # How much more this show says the word than others do.
        typical = np.log((said + text.counts + 0.5) / (9 * np.exp(-rarity) + 0.5)).clip(0)
        mentions = (plot, after, (plot - after).clip(0), latest[ids])
        values = [
            rarity * spread,
            typical * spread,
            np.log1p(said),
            rarity * confined,
            rarity * confined * np.log1p(text.counts),
            lift,
            rarity * lift.clip(0),
            np.log((plot + told[at] + 0.3) / (_USUAL_SCORE * (said + text.counts) + 0.3)),
            rarity * np.log1p(scale * recapped[ids]),
            *(rarity * np.log1p(5 * each) for each in mentions),
        ]
        if len(text.kept):
            words = word_sums(text, [kind * each for kind in (name, ~name) for each in values])
            place = np.tile([at == 0, lag == 1, lag == 2, lag / len(texts)], (len(words), 1))
            yield at, np.hstack([place, timing(text), in_scene(text, words)], dtype=np.float32)
        later[ids] += told[at]
        recapped[text.recap_words] += 1
        if lag == 1:
            latest[ids] = told[at]


def _told(text: Text, events: np.ndarray) -> np.ndarray:
    """For each of the episode's words, the sum of the scores of the lines that have it."""
    cue, word = text.terms
    return np.bincount(word, events[cue], len(text.words))
