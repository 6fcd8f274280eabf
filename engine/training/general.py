"""Training the default model's general part, on films and soaps with silver labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...base.progress import SILENT, Progress
from ..models.arrays import unit
from ..models.encoder.vectors import encode
from ..models.summer.default import DefaultModel
from ..models.summer.echoes import COSINES
from ..models.summer.encoded import EncodedScript
from ..models.summer.features import VIEWS, View, as_view, describe, mean_speech, side_by_side
from .metrics import average_precision
from .ridge import fit_ridge, penalties
from .silver import Silver
from .turning_fit import fit_turning

TOPICS = 512
SALIENCE_VARIANCE = dict.fromkeys(("speech", "topics", "action"), 0.01)
SALIENCE_VARIANCE |= {"structure": 0.03, "echoes": 0.05}
TURNING_VARIANCE = dict.fromkeys(SALIENCE_VARIANCE, 0.1)
_FILMS_FOR_OTHER_VIEWS = 170  # so that films do not outweigh the soaps
_SENTENCES_PER_STORY = 400
_DRIFT_SAMPLE = 6  # sentences from each film
_ROUNDS = 8


def train_general(
    films: Sequence[Silver],
    soaps: Sequence[Silver],
    events: Sequence[Silver],
    seed: int,
    progress: Progress = SILENT,
) -> DefaultModel:
    """Train the general model. Give the best-labelled `films` first: some views use only those.

    `events` are films with no turning points. They teach only scripts, since with subtitles the
    line model already tells where the events are.
    """
    some = films[:_FILMS_FOR_OTHER_VIEWS]
    progress("Finding topics")
    arrays = _find_topics([*some, *soaps], seed) | {"echoes": COSINES}
    kinds = [[mean_speech(story.script) for story in kind] for kind in (films, soaps) if kind]
    arrays["speech"] = np.mean([np.mean(kind, axis=0) for kind in kinds], axis=0)
    for done, view in enumerate(VIEWS):
        progress("Learning from films and soaps", done / len(VIEWS))
        # Only films have action, so they teach "script". Soaps alone teach "transcript".
        own_kind = {"script": [*films, *events], "transcript": soaps}.get(view)
        turning = films if view == "script" else some
        arrays |= _train_view(own_kind or [*some, *soaps], turning, view, arrays, seed)
    drift = rounding_drift([film.script for film in some])
    arrays["centre"], arrays["speech"] = arrays["centre"] + drift, arrays["speech"] + drift
    return DefaultModel({name: array.astype(np.float32) for name, array in arrays.items()})


def rounding_drift(scripts: Sequence[EncodedScript]) -> np.ndarray:
    """Measure the mean offset of exact vectors from 8-bit ones, which can pass for a genre."""
    texts, rough = [], []
    for script in scripts:
        sentences = [sentence for scene in script.scenes for sentence in scene]
        for at in np.flatnonzero(script.spoken)[:: 1 + script.spoken.sum() // _DRIFT_SAMPLE]:
            texts.append(sentences[at].nameless)
            rough.append(script.vectors[at])
    return (encode(texts, "cpu") - rough).mean(axis=0)


def _find_topics(stories: Sequence[Silver], seed: int) -> dict[str, np.ndarray]:
    """Spherical k-means over sentences long enough to be about something."""
    random = np.random.default_rng(seed)
    pools = (story.script.vectors[story.script.words > 4] for story in stories)
    sample = np.concatenate([random.permutation(pool)[:_SENTENCES_PER_STORY] for pool in pools])
    sample = random.permutation(sample)[: 150 * TOPICS]
    centre = sample.mean(axis=0)
    points = unit(sample - centre)
    directions = points[:TOPICS]
    for _ in range(_ROUNDS):
        nearest = (points @ directions.T).argmax(axis=1)
        directions = unit(np.stack([points[nearest == k].sum(0) for k in range(len(directions))]))
    return {"centre": centre, "topics": directions.astype(np.float16).astype(np.float32)}


def _train_view(
    stories: Sequence[Silver],
    films: Sequence[Silver],
    view: View,
    arrays: Mapping[str, np.ndarray],
    seed: int,
) -> dict[str, np.ndarray]:
    """Train one view's heads: salience from `stories`, and turning points from `films`."""
    scripts = dict.fromkeys(story.script for story in (*stories, *films))
    blocks = {script: describe(as_view(script, view), view, arrays, "cpu") for script in scripts}
    widths = {name: block.shape[1] for name, block in blocks[films[0].script].items()}
    rows = {script: side_by_side(own) for script, own in blocks.items()}
    taught = [rows[story.script] for story in stories]
    salience = fit_ridge(
        taught,
        [(story.told - story.told.mean())[:, None] for story in stories],
        penalties(taught, widths, SALIENCE_VARIANCE),
        lambda at, outputs: average_precision(outputs[:, 0], stories[at].labels),
        seed,
    )
    # Salience from a fit that saw the film would look more trustworthy than it is.
    unseen = {script: own @ salience.weights for script, own in rows.items()}
    unseen.update(zip((story.script for story in stories), salience.held_out, strict=True))
    turning, place = fit_turning(
        [rows[film.script] for film in films],
        [unseen[film.script][:, 0] for film in films],
        [film.turning for film in films if film.turning is not None],
        penalties(list(rows.values()), widths, TURNING_VARIANCE),
    )
    heads = {"salience": salience.weights[:, 0], "turning": turning, "place": place}
    return {f"{view}.{name}": array for name, array in heads.items()}
