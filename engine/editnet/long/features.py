"""What the extractor is told about each sentence and each term of a whole document."""

import re
from dataclasses import dataclass

import numpy as np

from ...models import arrays
from ..grammar import SPEECH
from ..outline import ROLES, Outline
from .terms import Terms, find_terms, word_key

SENTENCE_FEATURES, TERM_FEATURES = 41, 37
EMBEDDED_TERMS = 2000  # the commonest, which have vectors of their own
FEWEST_DOCUMENTS = 2
_TYPICAL_WORDS = 8000  # a longer document's counts are scaled down to this, as if it were sampled
_PARTS = 10
_MARKS = [re.compile(p) for p in (r"\d", r"[A-Z]", r"[^\w\s.,'’\"“”-]", r",", r"\?", r"!")]


@dataclass(frozen=True)
class Lexicon:
    """How terms fared in the training data.

    `counts` has a column each for: the documents that have the term, those whose summary has it
    too, and all the summaries that have it.
    """

    keys: np.ndarray  # sorted
    counts: np.ndarray  # (keys, 3)
    rows: np.ndarray  # (keys,): its row of the embedding, or 0
    documents: int


@dataclass(frozen=True)
class Features:
    terms: Terms
    of_sentences: np.ndarray  # (sentences, SENTENCE_FEATURES)
    of_terms: np.ndarray  # (terms, TERM_FEATURES)
    rows: np.ndarray  # (terms,) of the embedding
    openings: np.ndarray  # (sentences, 3) rows for the first words
    rarity: np.ndarray  # (terms,) IDF, from 0 to 1
    named: np.ndarray  # (terms,) the share of its uses that have a capital in mid-sentence
    speech: np.ndarray  # (sentences,) the share that is in quotation marks
    scale: float


def describe(outline: Outline, lexicon: Lexicon, own: np.ndarray | float = 0) -> Features:
    """Compute the features. `own` is a training document's share of the lexicon, to leave out."""
    terms = find_terms(outline.texts)
    counts = terms.take(lexicon.counts, lexicon.keys) - own
    counts[counts[:, 0] < FEWEST_DOCUMENTS] = 0  # the lexicon keeps none so rare
    counts = counts.clip(min=0)
    rarity = arrays.rarity(counts[:, 0], lexicon.documents) / np.log(lexicon.documents + 1)
    scale = min(1.0, _TYPICAL_WORDS / max(terms.lengths.sum(), 1))
    zones, named = _zones(outline), _named(outline, terms)
    rows = terms.take(lexicon.rows, lexicon.keys)
    starts = np.cumsum(terms.lengths) - terms.lengths
    openings = (starts[:, None] + np.arange(3)).clip(max=len(terms.term) - 1)
    return Features(
        terms,
        _columns([*_placing(outline), *_form(outline, terms), *_centrality(terms, rarity, zones)]),
        _columns(_term_features(terms, counts, rarity, named, zones, scale)),
        rows,
        rows[terms.term[openings]],
        rarity,
        named,
        zones[2],
        scale,
    )


def _columns(columns: list) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*columns), 1).astype(np.float32)


def _zones(outline: Outline) -> list[np.ndarray]:
    """Return three weights on the sentences: in the opening, in the close, and in speech."""
    roles, place = np.array(outline.roles), np.linspace(0, 1, len(outline.roles))
    opening, close = np.isin(roles, ROLES[:2]), roles == "conclusion"
    spoken = [sum(map(len, SPEECH.findall(text))) / len(text) for text in outline.texts]
    return [
        opening if opening.any() else place <= 0.15,
        close if close.any() else place >= 0.92,
        np.array(spoken),
    ]


def _placing(outline: Outline) -> list:
    count = len(outline.sentences)
    # In a book, the first dozen sentences are no more of an opening than a story's first one.
    pace = min(1.0, 500 / count)
    place, sections = np.arange(count), np.array(outline.sections)
    features = [2 * place / count - 1, *(np.log1p(pace * p) / 2 - 2 for p in (place, place[::-1]))]
    for groups in (np.array([one.paragraph for one in outline.sentences]), sections):
        before = place - np.searchsorted(groups, groups)
        after = np.searchsorted(groups, groups, "right") - 1 - place
        features += [before == 0, after == 0, np.log1p(before) / 2, np.log1p(after) / 2]
        features.append(before / (before + after + 1))
    features += [sections == sections[0], sections == sections[-1], sections[0] == sections[-1]]
    return features + [np.array(outline.roles) == role for role in ROLES[1:]]


def _form(outline: Outline, terms: Terms) -> list:
    texts, words = outline.texts, terms.lengths + 1
    removed = np.array(
        [len(s.text) - len(t) for s, t in zip(outline.sentences, texts, strict=True)]
    )
    marks = [np.array([len(mark.findall(text)) for text in texts]) / words for mark in _MARKS]
    return [
        np.log(words) - 3,
        np.minimum(words, 80) / 25,
        np.array([wording is None for wording in outline.wordings]),
        np.log1p(removed.clip(min=0)) / 3,
        *(np.sqrt(share).clip(max=1.5) * 2 for share in marks),
    ]


def _centrality(terms: Terms, rarity: np.ndarray, zones: list[np.ndarray]) -> list:
    """TF-IDF cosines with the whole document and with its zones, for words and then for pairs."""
    count, features = len(terms.lengths), [zones[2]]
    is_first = np.zeros(len(terms.term))
    is_first[np.unique(terms.term, return_index=True)[1]] = 1
    for wanted in (~terms.is_pair, terms.is_pair):
        weight = ((rarity + 0.05) * wanted)[terms.term]
        weight /= np.sqrt(np.bincount(terms.sentence, weight**2, count))[terms.sentence] + 1e-6
        for zone in (np.ones(count), *zones[:2]):
            own = weight * zone[terms.sentence]
            centroid = np.bincount(terms.term, own, len(terms.keys))
            cosine = np.bincount(terms.sentence, weight * (centroid[terms.term] - own), count)
            features.append(np.sqrt(cosine.clip(min=0) / (cosine.mean() + 1e-6)) - 1)
        recurs = np.log(terms.counts())[terms.term] * weight
        features.append(np.bincount(terms.sentence, recurs * is_first, count) / 2)
    known = np.bincount(terms.sentence, rarity[terms.term] < 1, count)
    return [*features, known / (2 * terms.lengths + 1), np.log(min(count, 600)) - 5.5]


def _term_features(
    terms: Terms,
    counts: np.ndarray,
    rarity: np.ndarray,
    named: np.ndarray,
    zones: list[np.ndarray],
    scale: float,
) -> list:
    size, place = len(terms.keys), terms.sentence / len(terms.lengths)
    uses = terms.counts()
    first, last = np.ones(size), np.zeros(size)
    np.minimum.at(first, terms.term, place)
    np.maximum.at(last, terms.term, place)
    parts = np.unique(terms.term * _PARTS + (place * _PARTS).astype(int)) // _PARTS
    documents, hits, summaries = counts.T
    frequency = np.log1p(uses * scale)
    own = [
        frequency,
        frequency * rarity,
        rarity,
        np.log((hits + 0.3) / (documents + 3)) / 2 + 1,
        np.log((summaries + 0.5) / (documents + 2)) / 2 + 1,
        named,
        np.bincount(parts, minlength=size) / _PARTS,
        *(np.log1p(np.bincount(terms.term, z[terms.sentence], size) * scale) for z in zones),
    ]
    return [
        *own,
        *(feature[terms.parts[:, side]] for side in (0, 1) for feature in own),
        terms.is_pair,
        uses == 1,
        first,
        np.log(first + 0.005) / 3,
        last,
        np.log(1.005 - last) / 3,
        np.log(terms.lengths.sum() * scale + 1) - 8.5,
    ]


def _named(outline: Outline, terms: Terms) -> np.ndarray:
    capitals = re.findall(r"(?<=[\w,] )[A-Z][^\W_]*", " ".join(outline.texts))
    names, named = np.unique(
        [word_key(word.lower()) for word in capitals] or [0], return_counts=True
    )
    return terms.take(named, names) / terms.counts()
