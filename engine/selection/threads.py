"""How much each sentence of the episodes' synopses matters to the recap of a series."""

from collections.abc import Sequence
from dataclasses import replace

from ...base.words import LETTERS
from ..episode import Episode
from ..synopsis import SynopsisSentence
from ..timing import cues_within

_REACH = 20.0  # seconds on each side of a passage whose lines count as its own


def with_weighed_synopses(episodes: Sequence[Episode], follow: str | None) -> list[Episode]:
    """Scale each sentence's weight by the series scores of the lines around its footage.

    A synopsis knows only its own episode. The series scores know which threads run on.
    """
    worths = [_worths(episode, follow) for episode in episodes]
    most = max((worth for own in worths for worth in own), default=0.0) or 1.0
    weighed = []
    for episode, own in zip(episodes, worths, strict=True):
        if synopsis := episode.analysis.synopsis:
            pairs = zip(synopsis.sentences, own, strict=True)
            scaled = tuple(replace(each, weight=each.weight * w / most) for each, w in pairs)
            analysis = replace(episode.analysis, synopsis=replace(synopsis, sentences=scaled))
            episode = replace(episode, analysis=analysis)
        weighed.append(episode)
    return weighed


def is_on_thread(sentence: SynopsisSentence, follow: str | None) -> bool:
    """Whether the sentence names the followed character, if the recap follows one."""
    if not follow:
        return True
    name, told = (set(LETTERS.findall(text.casefold())) for text in (follow, sentence.text))
    return not name.isdisjoint(told)


def _worths(episode: Episode, follow: str | None) -> list[float]:
    """Value each sentence. One that found no footage gets the value of an average stretch."""
    synopsis, alignment = episode.analysis.synopsis, episode.analysis.alignment
    if not (synopsis and alignment):
        return []
    scores = episode.series_scores or (1.0,) * len(alignment.cues)

    def worth(sentence: SynopsisSentence) -> float:
        if not sentence.passages:
            return sum(scores) * 2 * _REACH / max(alignment.duration, 2 * _REACH)
        middle = (sentence.passages[0].start + sentence.passages[0].end) / 2
        return sum(
            scores[at] for at in cues_within(alignment.cues, middle - _REACH, middle + _REACH)
        )

    return [worth(each) * is_on_thread(each, follow) for each in synopsis.sentences]
