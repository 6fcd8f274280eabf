"""Which words of a synopsis are spoken, and over what footage.

Narration gets clips of its own, beside the lines that tell its sentence: the narrator sets an event
up, and the actors deliver it. If the footage beside them shows something else, the narrator speaks
over those lines instead.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil

from ...base.spans import Span, merge, subtract
from ...media.cue import Cue
from ..narration.actors import without_actors
from ..narration.voice import seconds_to_say
from ..recap import Clip, Recap
from ..synopsis import Passage, Synopsis, SynopsisSentence
from ..timing import Alignment, cues_in, cues_within, scene_at, story_end, story_spans

_WORDS_A_SECOND = 2.4  # with the pauses around each sentence
_REACH = 25.0  # seconds from its passage in which a sentence may be spoken
_PASSAGES_TRIED = 3
_UNMATCHED = 0.8  # multiplies the weight of a sentence whose footage is only a guess
_PREMISE = 3.0  # multiplies the weight of the first sentence, which the others build on
# A series' narration is condensed from its weightiest sentences: about twice as many as will fit.
_WORDS_A_CANDIDATE, _FEWEST_CANDIDATES = 8, 4

# The costs of a place for narration. The unit is one second of distance from the passage.
_TALK_COST = 3.0  # for each second of other dialogue under the narrator
_ELSEWHERE_COST = 6.0  # for each second of a picture that is unlike the passage's
_CUT_LINE_COST = 2.0
_LATE_COST = 2.0  # after its lines, a sentence only repeats them
_DISORDER_COST = 12.0
_DOUBT_COST = 15.0  # for a passage that has none of the best one's score


@dataclass
class Narratable:
    """What one episode offers the narrator."""

    name: str
    synopsis: Synopsis
    alignment: Alignment
    allowed: Collection[int]  # the sentences that may be spoken
    footage: Sequence[Span]  # where they may be spoken
    taken: list[Span]  # the key lines, and then the narrator's own clips as well
    series_scores: Sequence[float]  # one for each cue; none outside a series

    @cached_property
    def sentences(self) -> list[SynopsisSentence]:
        """The sentences up to the last allowed one, each with footage if any can be found."""
        wanted = self.synopsis.sentences[: max(self.allowed, default=-1) + 1]
        matched = [
            s if n in self.allowed else replace(s, passages=()) for n, s in enumerate(wanted)
        ]
        return _placed_by_order(matched, self.alignment, self.series_scores)

    @cached_property
    def _unlike(self) -> Callable[[SynopsisSentence, Span], float]:
        return _unlikeness(self.alignment)

    def importance(self, number: int) -> float:
        sentence = self.sentences[number]
        return max(sentence.weight, 0.01) if sentence.passages and number in self.allowed else 0.0

    def texts(self) -> list[str]:
        dialogue = " ".join(cue.text for cue in self.alignment.cues)
        return list(without_actors([sentence.text for sentence in self.sentences], dialogue))

    def take_clip(self, number: int, words: str, after: float) -> Clip | None:
        """Take the best free footage for these words of a sentence, preferably `after` a time."""
        length = seconds_to_say(words)
        free = [part for span in self.footage for part in subtract(span, self.taken)]
        sentence, cues = self.sentences[number], self.alignment.cues
        best = min(_places(sentence, length, free, cues, after, self._unlike), default=None)
        if best is None:
            return None
        _, start, scene = best
        reason = f"Shows sentence {number + 1} of the synopsis"
        if not self.synopsis.sentences[number].passages:
            reason = f"Sentence {number + 1} of the synopsis, placed by its order alone"
        self.taken = merge([*self.taken, (start, start + length)])
        clip = Clip(scene, start, start + length, reason=reason, episode=self.name)
        return replace(clip, sentence=number, narration=words)


def narrated_clips(episodes: Sequence[Narratable], seconds: float, premise: bool) -> list[Clip]:
    """Condense the episodes' synopses as one plot, and make clips of at most `seconds` in all.

    With `premise`, the first sentence is favoured.
    """
    from ..editnet.condense import condense

    words = int(seconds * _WORDS_A_SECOND)
    sources = [(each, number) for each in episodes for number in range(len(each.sentences))]
    importance = [each.importance(number) for each, number in sources]
    if premise and importance:
        importance[0] *= _PREMISE
    if len(episodes) > 1:
        # Condensing covers every stretch of a plot, but a series has whole seasons to pass over.
        ranked = sorted(range(len(sources)), key=lambda at: -importance[at])
        for at in ranked[max(words // _WORDS_A_CANDIDATE, _FEWEST_CANDIDATES) :]:
            importance[at] = 0.0
    texts = [text for each in episodes for text in each.texts()]
    clips: list[Clip] = []
    for excerpt in condense(texts, words, importance) if sources else ():
        episode, number = sources[excerpt.source]
        after = clips[-1].end if clips and clips[-1].episode == episode.name else 0.0
        length = seconds_to_say(excerpt.text)
        if length <= seconds and (clip := episode.take_clip(number, excerpt.text, after)):
            clips.append(clip)
            seconds -= length
    return clips


def _placed_by_order(
    sentences: Sequence[SynopsisSentence], alignment: Alignment, series_scores: Sequence[float]
) -> list[SynopsisSentence]:
    """Give the unmatched sentences the footage that lies between their neighbours' footage.

    They are often what no line says, such as the passing of years, so a viewer needs them most.
    An episode's short plot leaves gaps of many minutes, so there the gap's best line is taken.
    """
    placed = list(sentences)
    anchors = [(n, each.passages[0]) for n, each in enumerate(sentences) if each.passages]
    opening, ending = story_spans(alignment)[0][0], story_end(alignment)
    anchors.insert(0, (-1, Passage(0, opening, opening, 1.0)))
    anchors.append((len(sentences), Passage(0, ending, ending, 1.0)))
    for (before, last), (after, following) in pairwise(anchors):
        share = (following.start - last.end) / max(after - before - 1, 1)
        for step, number in enumerate(range(before + 1, after) if share > 0 else ()):
            start, end = last.end + step * share, last.end + (step + 1) * share
            inside = (a for a in alignment.action if start <= a.start and a.end <= end)
            lines = cues_within(alignment.cues, start, end) if series_scores else ()
            if lines:
                cue = alignment.cues[max(lines, key=series_scores.__getitem__)]
                start, end = cue.start, cue.end
            elif best := max(inside, key=lambda action: action.score, default=None):
                start, end = best.start, best.end
            passage = Passage(scene_at(alignment, (start + end) / 2), start, end, 1.0, not lines)
            weight = _UNMATCHED * sentences[number].weight
            placed[number] = replace(sentences[number], passages=(passage,), weight=weight)
    return placed


def echoed_lines(recap: Recap, clips: Iterable[Clip]) -> list[Clip]:
    """The lines near narrated clips that would only say the narrator's words again."""
    echoes = []
    for clip in (clip for clip in clips if clip.narration):
        told, alignment = _stems(clip.narration), recap.episode(clip.episode).analysis.alignment
        assert alignment
        for cue in cues_in(alignment, (clip.start - _REACH, clip.end + _REACH)):
            said = _stems(cue.text)
            if len(said & told) >= max(2, len(said) / 2):
                echoes.append(replace(clip, start=cue.start, end=cue.end))
    return echoes


def _stems(text: str) -> set[str]:
    from ..models.synopsis.words import content_words, stem  # loads NumPy

    return set(map(stem, content_words(text)))


def _unlikeness(alignment: Alignment) -> Callable[[SynopsisSentence, Span], float]:
    """Make a function for the seconds of a span that are expected to show the wrong picture."""
    if not alignment.looks:
        return lambda sentence, span: 0.0
    from ..footage.showing import appearances

    seconds = appearances(alignment, list(pairwise(range(ceil(alignment.duration) + 2))))

    def within(start: float, end: float) -> slice:
        first = min(round(start), len(seconds) - 1)
        return slice(first, max(round(end), first + 1))

    def unlike(sentence: SynopsisSentence, span: Span) -> float:
        total = 0.0
        for passage in sentence.passages:
            alike = seconds[within(*span)] @ seconds[within(passage.start, passage.end)].T
            total += passage.score * float((1 - alike.max(axis=1)).clip(0, 1).sum())
        return total / (sum(passage.score for passage in sentence.passages) or 1.0)

    return unlike


def _places(
    sentence: SynopsisSentence,
    length: float,
    free: list[Span],
    cues: Sequence[Cue],
    after: float,
    unlike: Callable[[SynopsisSentence, Span], float],
) -> Iterator[tuple[float, float, int]]:
    """The cost, start and scene of each place that is worth trying."""
    for passage in sentence.passages[:_PASSAGES_TRIED]:
        doubt = _DOUBT_COST * (1 - passage.score / (sentence.passages[0].score or 1.0))
        first, last = passage.start - _REACH - length, passage.end + _REACH + length
        near = [cue for cue in cues if cue.end > first and cue.start < last]
        edges = [passage.start, passage.end, after]
        edges += (time for cue in near for time in (cue.start - 0.1, cue.end + 0.1))
        for low, high in free:
            low, high = max(low, first), min(high, last) - length
            starts = {low, high, *edges, *(edge - length for edge in edges)} if low <= high else ()
            for start in (start for start in starts if low <= start <= high):
                cost = _cost(passage, (start, start + length), near)
                cost += _ELSEWHERE_COST * unlike(sentence, (start, start + length))
                yield cost + doubt + _DISORDER_COST * (start < after), start, passage.scene


def _cost(passage: Passage, span: Span, cues: Sequence[Cue]) -> float:
    start, end = span
    # Wordless footage is best seen whole; lines are best led into.
    shared = min(end, passage.end) - max(start, passage.start)
    best = min(end - start, passage.end - passage.start) if passage.wordless else 0.0
    cost = max(best - shared, 0.0) + _LATE_COST * (start >= passage.end)
    for cue in cues:
        talk = min(end, cue.end) - max(start, cue.start)
        if talk > 0:
            cut = cue.start < start or cue.end > end
            cost += _TALK_COST * talk + _CUT_LINE_COST * cut
    return cost
