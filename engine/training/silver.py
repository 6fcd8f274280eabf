"""Films and soap episodes with silver labels, made by finding their summaries or events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ...base.errors import FileError
from ...base.progress import SILENT, Progress
from ..alignment import locate
from ..documents.synopsis import read_synopsis
from ..models.encoder.vectors import Encode
from ..models.summer.default import turning_curves
from ..models.summer.encoded import EncodedScript, encode_with
from ..models.summer.sentences import hide_names
from ..models.synopsis.order import in_order
from ..models.synopsis.scenes import match_scenes
from ..models.synopsis.words import without_asides
from ..screenplay import read_screenplay
from ..sources import Sources
from .corpora.events import LabelledStory
from .corpora.summscreen import Soap
from .corpora.tripod import Film
from .ridge import penalties
from .turning_fit import fit_turning

_USUAL_SCENES = range(10, 451)  # a script with fewer or more was misread
_FEWEST_EVENT_SCENES = 5  # a script that holds fewer is another draft
_EVENT_TOLD = 0.7  # about a synopsis's chance for its best scenes, so that neither label dominates
_SENTENCE_VARIANCE = {"meaning": 0.4, "length": 0.1}


@dataclass(frozen=True)
class MatchedSynopsis:
    rows: np.ndarray  # (sentences, DIMENSIONS + 1): each one's meaning and, last, its length
    matches: np.ndarray  # (sentences, N)
    turning: np.ndarray | None = None  # (5, sentences), where people have marked them


@dataclass(frozen=True)
class Silver:
    script: EncodedScript
    told: np.ndarray  # (N,): the chance that a summary tells of each scene; for training
    labels: np.ndarray  # (N,): the best match of each sentence of the summary; for measuring
    turning: np.ndarray | None = None  # (5, N), for films: where each turning point may be
    synopsis: MatchedSynopsis | None = None


def label_tripod(films: Sequence[Film], encode: Encode, progress: Progress) -> list[Silver]:
    labelled = []
    for done, film in enumerate(films):
        progress("Matching synopses to TRIPOD's films", done / len(films))
        marked = np.eye(len(film.synopsis))[np.array(film.turning_sentences)].mean(axis=0)
        script = encode_with(film.screenplay, encode)
        labelled.append(label_film(script, film.synopsis, encode, marked))
    return labelled


def label_folders(folders: Sequence[Path], encode: Encode, progress: Progress) -> list[Silver]:
    labelled = []
    for done, folder in enumerate(folders):
        progress("Matching synopses to films", done / len(folders))
        screenplay = read_screenplay(folder / "script.txt")
        if len(screenplay.scenes) in _USUAL_SCENES:
            synopsis = read_synopsis(folder / "synopsis.txt")
            labelled.append(label_film(encode_with(screenplay, encode), synopsis, encode))
    return labelled


def label_events(
    stories: Sequence[LabelledStory], encode: Encode, progress: Progress
) -> list[Silver]:
    """Label the scenes in which each story's events fall, by locating its script.txt."""
    labelled = []
    for done, story in enumerate(stories):
        progress("Finding events in scripts", done / len(stories))
        sources = Sources(story.folder / "script.txt", subtitles=story.folder / "subtitles.srt")
        try:
            screenplay = read_screenplay(story.folder / "script.txt")
            placed = locate(screenplay, sources, "cpu", SILENT).scenes
        except FileError:  # a draft that does not fit its film
            continue
        times = [(a + b) / 2 for event in story.events for a, b in event.passages]
        labels = np.array([any(a <= t < b for a, b in at.spans for t in times) for at in placed])
        if len(labels) in _USUAL_SCENES and labels.sum() >= _FEWEST_EVENT_SCENES:
            labelled.append(Silver(encode_with(screenplay, encode), _EVENT_TOLD * labels, labels))
    return labelled


def label_film(
    script: EncodedScript,
    sentences: Sequence[str],
    encode: Encode,
    marked: np.ndarray | None = None,
) -> Silver:
    vectors = encode_summary(script, sentences, encode)
    matches = in_order(match(script, sentences, vectors))
    rows = np.column_stack([vectors, np.log([len(text) for text in sentences])]).astype(np.float32)
    synopsis = MatchedSynopsis(rows - rows.mean(axis=0), matches, marked)
    turning = None if marked is None else marked @ matches
    return Silver(script, told(matches), best_matches(matches), turning, synopsis)


def with_turning_points(films: Sequence[Silver], marked: Sequence[Silver]) -> list[Silver]:
    """Give films turning points, by a model of the synopsis sentences that people `marked`."""
    taught = [film.synopsis for film in marked if film.synopsis]
    rows = [synopsis.rows for synopsis in taught]
    widths = {"meaning": rows[0].shape[1] - 1, "length": 1}
    model = fit_turning(
        rows,
        [table[:, -1] for table in rows],
        [synopsis.turning for synopsis in taught if synopsis.turning is not None],
        penalties(rows, widths, _SENTENCE_VARIANCE),
    )
    return [
        replace(film, turning=turning_curves(own.rows, own.rows[:, -1], *model) @ own.matches)
        for film in films
        if (own := film.synopsis)
    ]


def label_soaps(soaps: Sequence[Soap], encode: Encode, progress: Progress) -> list[Silver]:
    labelled = []
    for done, soap in enumerate(soaps):
        progress("Matching summaries to soap episodes", done / len(soaps))
        labelled.append(label_soap(encode_with(soap.screenplay, encode), soap.summaries, encode))
    return labelled


def label_soap(script: EncodedScript, summaries: Sequence[Sequence[str]], encode: Encode) -> Silver:
    """Label a soap. Its summaries tell one thread after another, so their order is ignored."""
    matches = [
        match(script, summary, encode_summary(script, summary, encode)) for summary in summaries
    ]
    chances = np.mean([told(each) for each in matches], axis=0)
    return Silver(script, chances, best_matches(matches[0]))


def encode_summary(script: EncodedScript, summary: Sequence[str], encode: Encode) -> np.ndarray:
    return encode([hide_names(without_asides(sentence), script.names) for sentence in summary])


def match(script: EncodedScript, summary: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """(sentences, N): the chance that each sentence tells of each scene, taken by itself."""
    return match_scenes(script, [*map(without_asides, summary)], vectors, ENGLISH_STOP_WORDS)


def told(matches: np.ndarray) -> np.ndarray:
    """The chance that some sentence tells of each scene."""
    return 1 - (1 - matches).prod(axis=0)


def best_matches(matches: np.ndarray) -> np.ndarray:
    """Whether each scene is some sentence's best match."""
    return np.isin(np.arange(matches.shape[1]), matches.argmax(axis=1))
