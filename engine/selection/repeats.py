"""Knowing a line that the recap already plays, however it is punctuated, broken or reworded."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ...base.words import rarities, words_of
from ...media.cue import Cue

_FEWEST_WORDS = 4  # fewer recur by chance
_ALIKE = 0.6  # two lines that share less of the shorter one's words are not compared further
_SAME = 0.8  # a repeat shares this much of the shorter line's words, weighed by rarity
_RARE = 0.5  # a word is rare if it has this share of the rarity of one that is never said
_FEWEST_RARE = 3
_RETOLD = 0.5  # a retelling shares this much of the shorter line's rare words


class Heard:
    """The words that a recap plays so far, in all its episodes."""

    def __init__(self, texts: Iterable[str] = (), retold: bool = False) -> None:
        """With `retold`, as in a series, sharing half its rare words makes a line a repeat too."""
        self._retold = retold
        self._passages: list[set[str]] = []
        self._rarities: tuple[tuple[Cue, ...], Mapping[str, float]] = (), {}
        for text in texts:
            self.add([text])

    def add(self, sentences: Sequence[str]) -> None:
        """Remember these sentences, which play together."""
        each = [set(words_of(sentence)) for sentence in sentences]
        passages = [*each, set().union(*each)] if len(each) > 1 else each
        self._passages += (words for words in passages if len(words) >= _FEWEST_WORDS)

    def repeats(self, sentence: str, cues: tuple[Cue, ...]) -> bool:
        """Whether the sentence mostly repeats what already plays. `cues` give word rarities."""
        words = set(words_of(sentence))
        for passage in self._passages:
            if len(shared := words & passage) < _FEWEST_RARE:
                continue
            rarity, shorter = self._rarities_in(cues), min(words, passage, key=len)
            if self._retold and _retells(words, passage, rarity, len(cues)):
                return True
            is_alike = len(shared) >= max(_FEWEST_WORDS, _ALIKE * len(shorter))
            if is_alike and sum(rarity[w] for w in shared) >= _SAME * sum(
                rarity[w] for w in shorter
            ):
                return True
        return False

    def _rarities_in(self, cues: tuple[Cue, ...]) -> Mapping[str, float]:
        """Look the cues up by identity, since hashing a film's takes a millisecond."""
        if self._rarities[0] is not cues:
            self._rarities = cues, _rarities(cues)
        return self._rarities[1]


def _retells(words: set[str], passage: set[str], rarity: Mapping[str, float], cues: int) -> bool:
    least = _RARE * math.log(cues + 1)
    ours, theirs = ({word for word in each if rarity[word] > least} for each in (words, passage))
    return len(ours & theirs) >= max(_FEWEST_RARE, _RETOLD * min(len(ours), len(theirs)))


@lru_cache(maxsize=8)
def _rarities(cues: tuple[Cue, ...]) -> Mapping[str, float]:
    return rarities(words_of(cue.text) for cue in cues)
