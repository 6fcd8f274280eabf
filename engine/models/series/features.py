"""What the rest of a show says about each cue: before it, since it, and in the coming episode.

Sums over a cue's words are also taken over the cues around it, its scene and its episode, because
an editor picks a thread first and a line second.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .text import PHRASE_BUCKETS, Text

_NEARBY = 4  # cues on each side
_OPENING = 0.15  # the share of the coming episode that counts as its opening
_REUSED = 0.6  # a cue counts as reused if a later recap has this share of its phrases
_LAGS = 12  # episodes; recaps that reach further back are counted together


@dataclass(frozen=True)
class History:
    """The watched episodes, and the coming one that they lead up to, which may have no cues."""

    texts: Sequence[Text]
    seasons: Sequence[int]
    coming: Text
    new_season: bool


class CueContext(NamedTuple):
    """One episode's features. `coming` is all zeros when there is no coming episode to read."""

    past: np.ndarray  # (cues, n)
    coming: np.ndarray  # (cues, m)


def describe(
    history: History, rarities: np.ndarray, only: Collection[int] | None = None
) -> Iterator[tuple[int, CueContext]]:
    """Yield (index, features) for each episode with cues, or those in `only`, last first."""
    texts, seasons, coming = history.texts, history.seasons, history.coming
    show = ShowWords(texts, coming, rarities)
    since = _Since(show.size)
    reuse = _Reuse(texts)
    for at in reversed(range(len(texts))):
        text, lag = texts[at], len(texts) - at
        if len(text.kept) and (only is None or at in only):
            place = [
                *(lag == n for n in range(1, 6)),
                np.log(lag),
                np.log(len(texts)),
                at == 0,
                min(seasons[-1] - seasons[at], 2),
                at == 0 or seasons[at - 1] != seasons[at],
                lag > 1 and seasons[at + 1] != seasons[at],
                np.log(seasons.count(seasons[-1])),
                history.new_season,
                np.log(len(text.kept) / 700),
                *reuse.habits(at),
            ]
            past = [
                np.tile(np.array(place, np.float32), (len(text.kept), 1)),
                timing(text),
                _in_context(text, np.hstack([_past_words(text, show, since), reuse.cues[at]])),
            ]
            ahead = _in_context(text, _coming_words(text, show, since)) * bool(len(coming.kept))
            yield at, CueContext(np.hstack(past, dtype=np.float32), ahead.astype(np.float32))
        since.add(text, lag)


class ShowWords:
    """Word statistics over all the watched episodes, as arrays indexed by word id."""

    def __init__(self, texts: Sequence[Text], coming: Text, rarities: np.ndarray) -> None:
        every = (*texts, coming)
        self.size = 1 + max(
            max(t.words.max(initial=0), t.recap_words.max(initial=0)) for t in every
        )
        self.count, self.episodes, named, rarity, self.ahead, self.early = np.zeros((6, self.size))
        self.pairs = np.zeros(PHRASE_BUCKETS, np.uint8)  # in how many episodes
        for text in texts:
            self.count[text.words] += text.counts
            self.episodes[text.words] += 1
            self.pairs[text.pairs[1]] = np.minimum(self.pairs[text.pairs[1]], 254) + 1
        for text in every:
            named[text.words] += text.named
            rarity[text.words] = rarities[text.buckets]
        self.total = len(texts)
        self.ahead[coming.words] = coming.counts
        cue, word = coming.terms
        self.early[coming.words[word[cue < _OPENING * len(coming.kept)]]] = 1
        self.name = named > 0.25 * self.episodes
        self.rate = (self.count + self.ahead) / (len(texts) + 1)
        # The table of rarities knows only English, so the show's own commonest words are lowered.
        self.rarity = np.where(
            self.name, rarity, np.minimum(rarity, np.log1p(8 / (self.rate + 0.01)))
        )
        self.special = self.rarity * np.log((len(texts) + 1.5) / (self.episodes + 0.5))
        self.special /= np.log(len(texts) + 1.5)
        self.said_ahead = np.zeros(PHRASE_BUCKETS, bool)
        self.said_ahead[coming.pairs[1]] = self.said_ahead[coming.phrases[1]] = True
        self.column = np.full(self.size, -1)
        self.column[coming.words] = np.arange(len(coming.words))
        self.scenes = _scene_vectors(coming, self.special + 0.3 * self.rarity)


class _Since:
    """Word statistics over the episodes after the one being described, indexed by word id."""

    def __init__(self, size: int) -> None:
        self.count, self.recent, self.recapped = np.zeros((3, size))
        self.phrases = np.zeros(PHRASE_BUCKETS, bool)

    def add(self, text: Text, lag: int) -> None:
        self.count[text.words] += text.counts
        self.recent[text.words] += text.counts / lag**2
        self.recapped[text.recap_words] += 1 / lag
        self.phrases[text.phrases[1]] = True


class _Reuse:
    """The lines that the show's editors have already put in a "previously on"."""

    def __init__(self, texts: Sequence[Text]) -> None:
        uses, first, latest = np.zeros((3, PHRASE_BUCKETS), np.uint16)
        self.cues: dict[int, np.ndarray] = {}
        self._lags = np.zeros(_LAGS + 1)
        self._total = len(texts)
        self._has_recap = [len(text.recap) > 0 for text in texts]
        for at in reversed(range(len(texts))):
            text, (cue, phrase) = texts[at], texts[at].phrases
            hit = np.flatnonzero(uses[phrase])
            found = np.bincount(cue[hit], minlength=len(text.kept))
            share = found / np.bincount(cue, minlength=len(text.kept)).clip(1)
            cue, phrase = cue[hit], phrase[hit]
            sure = (share >= _REUSED) & (found > 1)
            times, lag, age = np.zeros((3, len(text.kept)))
            times[cue], lag[cue], age[cue] = uses[phrase], first[phrase] - at, latest[phrase]
            self._lags += np.bincount(lag[sure].clip(0, _LAGS).astype(int), minlength=_LAGS + 1)
            recency = sure / age.clip(1)
            columns = share, np.log1p(found), sure, sure * np.log(times.clip(1)), recency
            self.cues[at] = np.column_stack(columns)
            latest[text.recap[uses[text.recap] == 0]] = len(texts) - at
            uses[text.recap] += 1
            first[text.recap] = at

    def habits(self, at: int) -> list[float]:
        """How far back this show's recaps reach."""
        shares = (self._lags + 1 / np.arange(1, _LAGS + 2)) / (self._lags.sum() + 3)
        since = self._has_recap[at + 1 :]
        return [
            np.log(shares[min(self._total - at, _LAGS)]),
            shares[1],
            shares[_LAGS],
            np.log1p(self._lags.sum() / self._total),
            np.log1p(sum(since)),
        ]


def timing(text: Text) -> np.ndarray:
    start, end = text.times.T
    since, left = (start - start.min()).clip(0), (end.max() - end).clip(0)
    pauses = np.log1p((start[1:] - end[:-1]).clip(0, 60))
    sizes = np.bincount(text.scene)
    into = (np.arange(len(start)) - (np.cumsum(sizes) - sizes)[text.scene]).clip(0)
    own = np.column_stack(
        [
            np.log((end - start).clip(0.3, 12)),
            np.log1p(np.bincount(text.terms[0], minlength=len(start))),
            np.r_[3, pauses],
            np.r_[pauses, 3],
            text.marks,
        ]
    )
    return np.column_stack(
        [
            own,
            shifted(own, 1),
            shifted(own, -1),
            nearby(own[:, :3]),
            since / (since + left + 1),
            *(np.exp(-since / reach) for reach in (60, 300)),
            *(np.exp(-left / reach) for reach in (30, 120, 400)),
            np.exp(-np.arange(len(start))[::-1] / 8),
            np.log(sizes[text.scene]),
            into / sizes[text.scene],
            np.exp(-into / 2),
            np.exp(-(sizes[text.scene] - 1 - into).clip(0) / 2),
        ]
    )


def _past_words(text: Text, show: ShowWords, since: _Since) -> np.ndarray:
    ids, here = text.words, text.counts
    rarity, special, name, later = (
        x[ids] for x in (show.rarity, show.special, show.name, since.count)
    )
    is_new = show.count[ids] - later - here < 0.5
    focus = np.log((here + 0.5) / (show.rate[ids] + 0.5))
    lasts = np.log1p(later + here - 1)
    values = [
        rarity,
        name,
        name * focus,
        special * np.log(here),
        special * np.log1p(later),
        special * np.log1p(since.recent[ids]),
        special * since.recapped[ids],
        is_new * rarity * lasts,
    ]
    firsts = [is_new * rarity * lasts, name * is_new, special * np.log(here)]
    sums = [
        word_sums(text, values),
        word_sums(text, firsts, text.is_first),
        word_sums(text, [special * np.log(here)], text.is_last),
    ]
    return np.column_stack([*sums, _share(text, text.phrases[0], since.phrases[text.phrases[1]])])


def _coming_words(text: Text, show: ShowWords, since: _Since) -> np.ndarray:
    ids, here = text.words, text.counts
    rarity, special, name, ahead = (
        x[ids] for x in (show.rarity, show.special, show.name, show.ahead)
    )
    much, later = np.log1p(ahead), since.count[ids]
    focus = np.log((ahead + 0.5) / (show.rate[ids] + 0.5))
    is_new = show.count[ids] - later - here < 0.5
    dormant = 1 / (1 + 2 * since.recent[ids])
    values = [
        rarity * (ahead > 0),
        special * much,
        special * (ahead == 0),
        special * show.early[ids],
        rarity * focus.clip(0) * here / show.count[ids],
        rarity * focus.clip(0) * dormant,
        special * much * (later == 0),
        special * np.log(np.minimum(ahead, here).clip(1)),
        name * much,
        name * focus,
        name * (ahead == 0),
        name * focus.clip(0) * dormant,
    ]
    cue, pair = text.pairs
    rare_pairs = show.said_ahead[pair] * np.log((show.total + 1) / show.pairs[pair]) ** 2
    shared = show.column[ids] >= 0
    own = _scene_vectors(text, show.special + 0.3 * show.rarity)[:, shared]
    alike = own @ show.scenes[:, show.column[ids[shared]]].T
    opening = alike[:, : 1 + int(_OPENING * alike.shape[1])]
    best = np.column_stack(
        [alike.max(1, initial=0), opening.max(1, initial=0), (alike**2).sum(1) ** 0.5]
    )
    return np.column_stack(
        [
            word_sums(text, values),
            word_sums(text, [is_new * rarity * much, special * much], text.is_first),
            word_sums(text, [special * much], text.is_last),
            np.log1p(np.bincount(cue, rare_pairs, len(text.kept)) / np.log(show.total + 1) ** 2),
            _share(text, text.phrases[0], show.said_ahead[text.phrases[1]]),
            best[text.scene],
        ]
    )


def _scene_vectors(text: Text, weights: np.ndarray) -> np.ndarray:
    """Return weighted word counts as (scenes, words), each row scaled to a length under 1."""
    cue, word = text.terms
    vectors = np.zeros((text.scene.max(initial=0) + 1, len(text.words)), np.float32)
    np.add.at(vectors, (text.scene[cue], word), np.float32(1))
    vectors = np.sqrt(vectors) * weights[text.words].astype(np.float32)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1)


def word_sums(
    text: Text, values: Sequence[np.ndarray], terms: np.ndarray | None = None
) -> np.ndarray:
    """Sum each of `values` over each cue's words, on a log scale: (cues, values)."""
    cue, word = text.terms if terms is None else text.terms[:, terms]
    return np.arcsinh(np.column_stack([np.bincount(cue, v[word], len(text.kept)) for v in values]))


def _share(text: Text, cue: np.ndarray, found: np.ndarray) -> np.ndarray:
    count = len(text.kept)
    return np.bincount(cue, found, count) / (np.bincount(cue, minlength=count) + 1)


def _in_context(text: Text, own: np.ndarray) -> np.ndarray:
    """Each column as in `in_scene`, and for the whole episode."""
    episode = np.broadcast_to(own.astype(np.float32).mean(axis=0), own.shape)
    return np.hstack([in_scene(text, own), episode])


def in_scene(text: Text, own: np.ndarray) -> np.ndarray:
    """Each column for the cue, its two neighbours, those nearby and its scene."""
    own = own.astype(np.float32)
    members = text.scene == np.arange(text.scene.max() + 1)[:, None]
    scenes = (
        members.astype(np.float32)
        @ own
        / (members.sum(axis=1, keepdims=True, dtype=np.float32) + 2)
    )
    beside = shifted(own, 1) + shifted(own, -1)
    return np.hstack([own, beside, nearby(own), scenes[text.scene]])


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    return values[(np.arange(len(values)) + by).clip(0, len(values) - 1)]


def nearby(values: np.ndarray) -> np.ndarray:
    sums = np.cumsum(values, axis=0)
    return (shifted(sums, _NEARBY) - shifted(sums, -_NEARBY - 1)) / (2 * _NEARBY + 1)
