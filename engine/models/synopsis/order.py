"""A synopsis mostly follows its story: a hidden Markov model, with jumps for flashbacks."""

import numpy as np

from ..arrays import positions

FEWEST_PLACES = 2  # for each sentence, or there are no stretches
_OUT_OF_ORDER = 0.1
_SHUFFLES = 8
_STAGES = 8  # that a sentence's stretch passes through, which makes extreme lengths unlikely
_SKIPPED = 0.003  # the odds of passing over a stage


def in_order(matches: np.ndarray) -> np.ndarray:
    """(sentences, N): each sentence's chances over N places, given those of all the others."""
    return _forward_backward(matches)[0]


def stretches(evidence: np.ndarray) -> np.ndarray:
    """Divide N places among the sentences, in order, from (sentences, N) log likelihoods.

    The result is the chance that each place lies in each sentence's stretch. If the places are too
    few to go round, it is 1 everywhere.
    """
    sentences, count = evidence.shape
    if not (stages := min(_STAGES, count // (FEWEST_PLACES * sentences))):
        return np.ones_like(evidence)
    fits = np.repeat(np.exp(evidence - evidence.max(axis=0)) + 1e-12, stages, axis=0).T
    leave = sentences * stages / count
    moves = np.array([1 - leave, leave, leave * _SKIPPED])

    def beliefs(fits: np.ndarray) -> np.ndarray:
        """Each place's chances for the stages, given the places before it."""
        rows = [_SKIPPED ** np.arange(fits.shape[1]).clip(max=20)]
        for fit in fits[:-1]:
            row = np.convolve(rows[-1] * fit, moves)[: len(fit)]
            rows.append(row / row.sum() + 1e-100)
        return np.array(rows)

    both = beliefs(fits) * fits * beliefs(fits[::-1, ::-1])[::-1, ::-1]
    both /= both.sum(axis=1, keepdims=True)
    return both.reshape(count, sentences, stages).sum(axis=2).T


def order_evidence(matches: np.ndarray) -> float:
    """In nats, how much better the sentences fit in their order than in shuffled ones."""
    random = np.random.default_rng(0)
    shuffled = [_forward_backward(random.permutation(matches))[1] for _ in range(_SHUFFLES)]
    return _forward_backward(matches)[1] - float(np.mean(shuffled))


def _forward_backward(matches: np.ndarray) -> tuple[np.ndarray, float]:
    """The posteriors and the log likelihood."""
    sentences, count = matches.shape
    place = positions(count)
    gap = (place - place[:, None]) * sentences
    step = np.exp(-np.abs(gap) / np.where(gap < 0, 0.3, 2.0)) - 0.5 * np.eye(count)
    step = (1 - _OUT_OF_ORDER) * step / step.sum(axis=1, keepdims=True) + _OUT_OF_ORDER / count
    matches = matches * np.exp(-0.5 * ((place - positions(sentences)[:, None]) / 0.25) ** 2)
    ahead, behind, belief = np.empty_like(matches), np.ones_like(matches), step[0]
    totals = np.empty(sentences)
    for at in range(sentences):
        totals[at] = belief @ matches[at]
        ahead[at] = belief * matches[at] / totals[at]
        belief = ahead[at] @ step
    for at in reversed(range(sentences - 1)):
        behind[at] = step @ (matches[at + 1] * behind[at + 1])
        behind[at] /= behind[at].sum()
    both = ahead * behind
    return both / both.sum(axis=1, keepdims=True), float(np.log(totals).sum())
