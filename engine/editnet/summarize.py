"""From a document to its summary. The models are imported only when the cache has no answer."""

import hashlib
from pathlib import Path

from engine import cache
from engine.editnet.catalogue import ABSTRACTORS, DEFAULT_ABSTRACTOR, SHIPPED_WEIGHTS
from engine.editnet.summary import Decision, Summary
from media.errors import FileError, StorycutError
from media.files import MEGABYTE, read_bytes
from media.progress import SILENT, Progress

_VERSION = 1  # of the code between the paragraphs and the decisions
_MOST_CHARACTERS = 10_000_000  # about 3,000 pages


def summarize_document(
    path: Path,
    sentences: int | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
    abstractor: str = DEFAULT_ABSTRACTOR,
    weights: Path = SHIPPED_WEIGHTS,
) -> Summary:
    """A summary of `sentences` sentences, or of as many as the document calls for."""
    from engine.documents import read_paragraphs

    if sentences is not None and sentences < 1:
        raise StorycutError("a summary needs at least one sentence")
    if abstractor not in ABSTRACTORS:
        raise StorycutError(f"no abstractor is called {abstractor}: {', '.join(ABSTRACTORS)}")
    progress("Reading the document")
    paragraphs = tuple(read_paragraphs(path))
    if sum(map(len, paragraphs)) > _MOST_CHARACTERS:
        raise FileError(path, f"has more than the limit of {_MOST_CHARACTERS:,} characters")
    digest = hashlib.sha256(read_bytes(weights, 200 * MEGABYTE)).hexdigest()

    def decide() -> tuple[Decision, ...]:
        from engine.editnet.prose import find_sentences

        found = find_sentences(paragraphs)
        if not found:
            raise FileError(path, "has no text to summarize")
        if len(found) <= (sentences or 1):
            return tuple(Decision(sentence, "extract") for sentence in found)
        progress("Loading the models")
        from engine.editnet.document import edit_document
        from engine.editnet.network import load_editnet

        network = load_editnet(weights, device, progress)
        return edit_document(network, found, sentences, abstractor, progress)

    key = cache.key_of("summary", _VERSION, digest, ABSTRACTORS[abstractor], sentences, paragraphs)
    return Summary(path, paragraphs, cache.remember(key, tuple[Decision, ...], decide), sentences)
