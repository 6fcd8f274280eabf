"""Matching a synopsis to a script's scenes, by their words, names, headings and meaning."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import numpy as np

from ..arrays import rarity, softmax, unit
from ..summer.encoded import EncodedScript
from .words import FUNCTION_WORDS, stem

_WORD = re.compile(r"[a-z]{2,}")
_SHARPNESS = 2.0  # from standard scores to log odds


def match_scenes(
    script: EncodedScript,
    sentences: Sequence[str],
    vectors: np.ndarray,
    ignored: Container[str] = FUNCTION_WORDS,
) -> np.ndarray:
    """(sentences, N): the chance that each sentence tells of each scene, taken by itself.

    Shared words and shared meaning count alike, and so do the measures of each.
    """
    logits = np.zeros((len(sentences), len(script)))
    if len(script.vectors):
        for features in (
            _shared_words(script, sentences, ignored),
            _shared_meaning(script, vectors),
        ):
            for feature in features:
                centred = feature - feature.mean(axis=1, keepdims=True)
                logits += _SHARPNESS / len(features) * centred / (centred.std() + 1e-6)
    return softmax(logits)


def _shared_words(
    script: EncodedScript, sentences: Sequence[str], ignored: Container[str]
) -> list[np.ndarray]:
    def words(texts: Iterable[str]) -> list[str]:
        return _WORD.findall(" ".join(texts).lower())

    def stems(words: list[str]) -> list[str]:
        plain = (w for w in words if w not in script.names and w not in ignored)
        return [stem(word) for word in plain]

    asked = [words([sentence]) for sentence in sentences]
    topics = [stems(sentence) for sentence in asked]
    names = [[word for word in sentence if word in script.names] for sentence in asked]
    texts = [words(s.text for s in scene) for scene in script.scenes]
    casts = [words(s.speaker or "" for s in scene) for scene in script.scenes]
    return [
        _bm25(topics, [stems(text) for text in texts]),
        _bm25(topics, [stems(words([heading])) for heading in script.headings]),
        _bm25(names, casts),
        _bm25(names, texts),
    ]


def _bm25(queries: Sequence[list[str]], scenes: Sequence[list[str]]) -> np.ndarray:
    terms = sorted({term for query in queries for term in query})
    asked = np.array([[term in query for term in terms] for query in map(set, queries)], float)
    counts = np.array([[scene.get(term, 0) for term in terms] for scene in map(Counter, scenes)])
    lengths = np.array([[len(scene)] for scene in scenes])
    rare = rarity((counts > 0).sum(axis=0), len(scenes))
    damping = 1.2 * (0.25 + 0.75 * lengths / (lengths.mean() + 1))
    return asked @ (rare * counts / (counts + damping)).T


def _shared_meaning(script: EncodedScript, asked: np.ndarray) -> list[np.ndarray]:
    asked, own = unit(asked - asked.mean(axis=0)), script.vectors - script.vectors.mean(axis=0)
    alike = asked @ unit(own).T
    best = np.stack([np.sort(alike[:, rows])[:, -3:].sum(axis=1) for rows in script.slices], 1)
    gist = asked @ unit(script.totals(own * np.sqrt(script.words)[:, None])).T
    return [best, gist]
