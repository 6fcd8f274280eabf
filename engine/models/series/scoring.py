"""What each cue is worth to a recap of many episodes.

A small network scores a cue by what the show says about it (`features`). A weighted sum then adds
what the line model makes of its words. `storycut train series` fits both, for a "previously on".
For the story so far, a logistic regression reads the same evidence, and whether the cue's thread
runs on (`lasting`). `storycut train so-far` fits it.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...episode import Analysis, Coming, CueTag, Episode, cue_scores
from ...timing import story_cues
from ..arrays import sigmoid
from ..weights import model_arrays
from .features import CueContext, History, describe, nearby, shifted
from .lasting import describe_lasting
from .retelling import without_retellings
from .text import ShowTexts

Arrays = Mapping[str, np.ndarray]
KIND = "series model"
SO_FAR_KIND = "model of the story so far"
USUAL_QUOTES = 14  # cues in an editors' recap
MOST_DEVIATIONS = 6.0


def score_series(
    episodes: Sequence[Episode], coming: Coming | None, texts: ShowTexts | None = None
) -> list[tuple[float, ...]]:
    """Score each episode's cues for a recap before `coming` or, without it, the story so far."""
    analyses, history = [each.analysis for each in episodes], history_of(episodes, coming, texts)
    shares = (_previously if coming else _so_far)(analyses, history)
    scored = []
    for at, analysis in enumerate(analyses):
        scores = np.zeros(len(cue_scores(analysis)))
        scores[history.texts[at].kept] = shares.get(at, 0.0)
        scored.append(tuple(scores.clip(1e-6, 1).round(6).tolist()))
    return scored


def score_until(episodes: Sequence[Episode], count: int) -> list[tuple[float, ...]]:
    """Score the story so far as if the last episode had only its first `count` cues.

    Its other cues score 0, which no cue does otherwise.
    """
    *earlier, last = episodes
    whole = last.analysis
    assert whole.alignment
    heard = replace(
        whole,
        alignment=replace(whole.alignment, cues=whole.alignment.cues[:count]),
        cue_scores=whole.cue_scores[:count],
        cue_tags=whole.cue_tags[:count],
        line_scores=(),
    )
    *scores, own = score_series([*earlier, replace(last, analysis=heard)], None)
    return [*scores, own + (0.0,) * (len(whole.cue_scores) - count)]


def history_of(
    episodes: Sequence[Episode], coming: Coming | None = None, texts: ShowTexts | None = None
) -> History:
    texts = texts or ShowTexts()
    watched = [texts.of(each.analysis.alignment) for each in episodes if each.analysis.alignment]
    ahead = texts.of_coming(coming.cues if coming else ())
    seasons = [season_of(episode.name) for episode in episodes]
    return History(watched, seasons, ahead, coming is None or coming.new_season)


def season_of(name: str) -> int:
    """The season in an episode's name. A show that has none has one season."""
    found = re.match(r"S(\d+)", name)
    return int(found[1]) if found else 1


def _previously(analyses: Sequence[Analysis], history: History) -> dict[int, np.ndarray]:
    """By episode, the chance that an editor would quote each of the story's cues."""
    weights = model_arrays("series", KIND)
    logits = {at: found @ weights["mix"] for at, found in evidence(analyses, history, weights)}
    total = np.logaddexp.reduce(np.concatenate([[-np.inf], *logits.values()]))
    return {at: USUAL_QUOTES * np.exp(own - total) for at, own in logits.items()}


def _so_far(analyses: Sequence[Analysis], history: History) -> dict[int, np.ndarray]:
    """By episode, the chance that each of the story's cues tells what a viewer must know."""
    weights = model_arrays("so-far", SO_FAR_KIND)
    scores = [np.zeros(0)] * len(analyses)
    for at, found in so_far_evidence(analyses, history):
        plain = standardized(found, weights["mean"], weights["deviation"])
        scores[at] = sigmoid(plain @ weights["weight"] + weights["bias"])
    cues = [story_cues(analysis.alignment) for analysis in analyses if analysis.alignment]
    return dict(enumerate(without_retellings(cues, scores)))


def so_far_evidence(
    analyses: Sequence[Analysis], history: History
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield (episode, columns) for the story so far. The first columns are those of `evidence`."""
    weights = model_arrays("series", KIND)
    events = [
        np.array(cue_scores(analysis))[text.kept].clip(1e-4)
        for analysis, text in zip(analyses, history.texts, strict=True)
    ]
    lasting = describe_lasting(history, events, weights["rarities"])
    for (at, recalled), (_, own) in zip(evidence(analyses, history, weights), lasting, strict=True):
        # Editors favour the last episode, so only the differences within an episode are kept.
        recalled -= recalled.mean(axis=0)
        yield at, np.column_stack([recalled, events[at], np.log(events[at]), own])


def evidence(
    analyses: Sequence[Analysis],
    history: History,
    weights: Arrays,
    only: Collection[int] | None = None,
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield (episode, columns): the network's and line model's outputs at and around each cue."""
    for at, features in describe(history, weights["rarities"], only):
        analysis, kept = analyses[at], history.texts[at].kept
        tags = analysis.cue_tags or (CueTag(0.5, 0.5),) * (kept.max() + 1)
        opens, closes, quoted = np.array([(t.opens, t.closes, t.quoted) for t in tags])[kept].T
        events = np.log(np.array(cue_scores(analysis))[kept].clip(1e-4))
        lines = np.column_stack([events, quoted, opens, closes])
        recalled = network(features, weights, len(history.coming.kept) > 0)
        own = np.column_stack([recalled, lines - lines.mean(axis=0)])
        yield at, np.hstack([own, shifted(own, -1), shifted(own, 1), nearby(own)])


def network(features: CueContext, weights: Arrays, sighted: bool) -> np.ndarray:
    """Return each cue's logit. The torch form of this is in `training.series.fitting`."""

    def layer(name: str, inputs: np.ndarray) -> np.ndarray:
        plain = standardized(inputs, weights[f"{name}.mean"], weights[f"{name}.deviation"])
        return plain @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    hidden = layer("past", features.past)
    if sighted:
        hidden += layer("coming", features.coming)
    return hidden.clip(0) @ weights["head.weight"][0]


def standardized(inputs: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    return ((inputs - mean) / deviation).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
