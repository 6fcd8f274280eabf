"""Where the picture shows each sentence of a synopsis."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ....base.progress import Progress
from ...timing import Alignment, story_end, story_looks
from ..arrays import softmax
from ..sight.vectors import encode_texts, vectors_of
from .order import FEWEST_PLACES, order_evidence, stretches
from .words import without_asides

_SHARPNESS = 100.0  # from a cosine to log odds, about as the model was trained
_BLUR = 2.0  # seconds over which neighbouring looks are averaged
PICTURE, _WORDS = 0.25, 18.0  # what a look and a line count for, when the story is divided
_LINE_REACH = 5.0  # seconds around a line in which it speaks for its sentence
_OUTSIDE = 0.02  # the odds of footage outside a sentence's stretch, as for a flashback
# The model knows who and where, not what happens, so a clause's very best look is often a mere
# portrait. Its best looks count about alike, and their action decides.
_BEST_LOOKS = (0.1, 60.0)  # a share of the story, and at most these seconds
_CLAUSE_EDGE = re.compile(r"[,;:] | (?=(?:and|but|which|where|as|while|until) )")
_SHORTEST_CLAUSE = 4  # words
# Another story's synopsis falls below both: the mean cosine of each sentence's best look, and
# the nats by which the sentences fit better in their order than shuffled.
_ALIKE, _ORDERED = 0.07, 2.0


class PictureFit:
    """How well each look at the story fits each sentence.

    A sentence often tells of several things in turn, so each of its clauses is placed by itself.
    """

    def __init__(
        self, sentences: Sequence[str], alignment: Alignment, device: str, progress: Progress
    ) -> None:
        end = story_end(alignment)
        looks = [look for look in story_looks(alignment) if look.time < end] or alignment.looks
        self._times, self._end = np.array([look.time for look in looks]), end
        texts, vectors = [*map(without_asides, sentences)], vectors_of(looks)
        self._cosines = encode_texts(texts, device, progress) @ vectors.T
        parts = [clauses(text) for text in texts]
        if sum(map(len, parts)) > len(looks) // FEWEST_PLACES:
            parts = [[text] for text in texts]
        self._sentence_of = np.repeat(range(len(parts)), [len(each) for each in parts])
        own = encode_texts([*chain(*parts)], device, progress) @ vectors.T
        # A clause may not say who or where, as its sentence does.
        self._lift = lift((own + self._cosines[self._sentence_of]) / 2, self._times)

    @property
    def agrees(self) -> bool:
        """Whether the picture seems to show this story."""
        is_alike = self._cosines.max(axis=1).mean() > _ALIKE
        return bool(is_alike or order_evidence(lift(self._cosines, self._times)) > _ORDERED)

    def odds(self, times: np.ndarray, lines: np.ndarray, said: np.ndarray) -> np.ndarray:
        """(sentences, times): the odds that the footage at each time shows each sentence.

        `said` is each sentence's chance of being told by the line at each of the times `lines`.
        """
        words = said[self._sentence_of] @ _near(lines, self._times, _LINE_REACH)
        own = stretches(PICTURE * np.log(self._lift) + _WORDS * words)
        best = min(_BEST_LOOKS[0], _BEST_LOOKS[1] / self._end)
        enough = np.quantile(self._lift, 1 - best, axis=1, keepdims=True)
        fits, near = self._lift / (self._lift + enough), _near(times, self._times, _BLUR)
        odds = np.zeros((len(said), len(times)))
        placed = _OUTSIDE + own @ near.T * (times < self._end)
        np.add.at(odds, self._sentence_of, placed * (fits @ near.T))
        return odds


def clauses(sentence: str) -> list[str]:
    """Divide a sentence at commas and English conjunctions. A short piece joins its neighbour."""
    found: list[str] = []
    for piece in _CLAUSE_EDGE.split(sentence):
        is_short = found and min(len(piece.split()), len(found[-1].split())) < _SHORTEST_CLAUSE
        found.append(f"{found.pop()} {piece}" if is_short else piece)
    return found


def lift(cosines: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Turn (texts, looks) cosines into odds, which are 1 for a text's average look."""
    return softmax(_SHARPNESS * cosines @ _near(times, times, _BLUR).T) * len(times) + 1e-9


def _near(times: np.ndarray, looks: np.ndarray, seconds: float) -> np.ndarray:
    """(times, looks): weights that average over the looks around each time, or the nearest."""
    return softmax(-(((times[:, None] - looks) / seconds) ** 2) / 2)
