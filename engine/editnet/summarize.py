"""From a document to its summary. The models are imported only when the cache has no answer."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...base import cache, hub
from ...base.device import check_device, run_on
from ...base.errors import FileError, StorycutError
from ...base.files import fingerprint
from ...base.progress import SILENT, Progress
from .catalogue import (
    DOCUMENT_WEIGHTS_KIND,
    KINDS,
    NEWS_WEIGHTS_KIND,
    SHIPPED_DOCUMENT_WEIGHTS,
    SHIPPED_WEIGHTS,
    T5_SMALL,
    DocumentKind,
)
from .length import Length, default_length
from .summary import Decision, Summary

if TYPE_CHECKING:
    from ..documents.prose import Body
    from .outline import Outline

_CPU_SECONDS_A_CHARACTER = 1e-4  # of news
_CPU_SECONDS_A_PICK = 0.06  # in a longer document


@dataclass(frozen=True)
class _Settings:
    length: Length
    kind: DocumentKind | None
    weights: Path | None
    device: str

    def __post_init__(self) -> None:
        if self.kind not in (None, *KINDS):
            raise StorycutError(f"no kind of document is called {self.kind}: {', '.join(KINDS)}")
        check_device(self.device)


def summarize_document(
    path: Path,
    sentences: int | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
    weights: Path | None = None,
    *,
    words: int | None = None,
    kind: DocumentKind | None = None,
) -> Summary:
    """Summarize a file in `sentences` sentences, in `words` words, or at a length that suits it.

    `weights` stand in for the shipped ones of their own kind: for news, or for whole documents.
    """
    from ..documents.prose import read_prose

    settings = _Settings(Length(sentences, words), kind, weights, device)
    progress("Reading the document")
    return _summarize(path, read_prose(path), settings, progress)


def summarize_text(
    text: str,
    sentences: int | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
    weights: Path | None = None,
    *,
    words: int | None = None,
    kind: DocumentKind | None = None,
) -> Summary:
    """Do as `summarize_document` for a string of plain text, Markdown or HTML."""
    from ..documents.prose import parse_prose

    settings = _Settings(Length(sentences, words), kind, weights, device)
    return _summarize(None, parse_prose(text), settings, progress)


def _summarize(path: Path | None, body: "Body", settings: _Settings, progress: Progress) -> Summary:
    def decide() -> tuple[DocumentKind, tuple[Decision, ...]]:
        from .kinds import recognize
        from .outline import Outline

        outline, name = Outline(body), path or Path("the text")
        if not outline.sentences:
            raise FileError(name, "has no text to summarize")
        kind = settings.kind or recognize(outline)
        decisions = _decide(outline, kind, settings, progress)
        if not any(decision.text for decision in decisions):
            raise FileError(name, f"has no sentence that fits in {settings.length.words} words")
        return kind, decisions

    files = filter(None, (SHIPPED_WEIGHTS, SHIPPED_DOCUMENT_WEIGHTS, settings.weights))
    inputs = (
        [*map(fingerprint, files)],
        hub.revision(T5_SMALL),
        settings.length,
        settings.kind,
        body,
    )
    kind, decisions = cache.remember(inputs, tuple[DocumentKind, tuple[Decision, ...]], decide)
    headings = tuple((heading.paragraph, heading.text) for heading in body.headings)
    return Summary(path, body.paragraphs, decisions, settings.length, kind, body.notes, headings)


def _decide(
    outline: "Outline", kind: DocumentKind, settings: _Settings, progress: Progress
) -> tuple[Decision, ...]:
    from .citations import plain
    from .kinds import ARTICLE_CHARACTERS, ARTICLE_SUMMARY_SENTENCES

    length, whole = settings.length, [plain(sentence.text) for sentence in outline.sentences]
    if (length.estimate or len(whole) == 1) and length.holds(whole):
        return tuple(Decision(sentence, "extract") for sentence in outline.sentences)
    progress("Loading the models")
    is_short = outline.characters <= ARTICLE_CHARACTERS
    if kind == "news" and is_short and length.estimate <= ARTICLE_SUMMARY_SENTENCES:
        work = partial(_edit_news, outline, settings, progress)
        seconds = _CPU_SECONDS_A_CHARACTER * outline.characters
        return run_on(settings.device, work, seconds, "transformers")
    length = length if length.estimate else default_length(outline.characters)
    work = partial(
        _edit_whole, outline, "report" if kind == "news" else kind, length, settings, progress
    )
    return run_on(settings.device, work, _CPU_SECONDS_A_PICK * length.estimate)


def _edit_news(
    outline: "Outline", settings: _Settings, progress: Progress, device: str
) -> tuple[Decision, ...]:
    from .network import load_editnet
    from .news import edit_article

    network = load_editnet(_weights(settings, NEWS_WEIGHTS_KIND), device, progress)
    return edit_article(network, outline, settings.length, progress)


def _edit_whole(
    outline: "Outline",
    kind: DocumentKind,
    length: Length,
    settings: _Settings,
    progress: Progress,
    device: str,
) -> tuple[Decision, ...]:
    from .long.pipeline import edit_document
    from .long.weights import load_model
    from .network import load_editnet

    trained_on = "story" if kind == "story" else "paper"
    model = load_model(_weights(settings, DOCUMENT_WEIGHTS_KIND), trained_on, device)
    network = load_editnet(_weights(settings, NEWS_WEIGHTS_KIND), device, progress)
    return edit_document(model, network.abstractor, outline, kind, length, progress)


def _weights(settings: _Settings, kind: str) -> Path:
    from ..models.weights import load_weights

    shipped = {NEWS_WEIGHTS_KIND: SHIPPED_WEIGHTS, DOCUMENT_WEIGHTS_KIND: SHIPPED_DOCUMENT_WEIGHTS}
    own = settings.weights
    return own if own and load_weights(own, *shipped).kind == kind else shipped[kind]
