"""Training EditNet for whole documents: one model on papers, and one on stories."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ....base.files import check_writable
from ....base.progress import SILENT, Progress
from ...documents.prose import Body, parse_prose
from ...editnet.length import Length
from ...editnet.long.editing import Edit, best_drafts
from ...editnet.long.extraction import ScoredDocument
from ...editnet.long.network import DocumentEditor
from ...editnet.long.weights import RECIPES, DocumentModel, save_models
from ...editnet.outline import Outline
from ..corpora.documents import FOLDERS, SummarizedDocument, documents_path, load_documents
from ..loop import fit
from .long_extraction import (
    LabelledDocument,
    label_documents,
    references_of,
    train_document_extractor,
)

_EPOCHS = {"paper": 4, "story": 7}
_WITHOUT_HEADINGS = 8  # one document in this many loses its headings, as real ones do


def train_documents(
    folder: Path,
    output: Path,
    seed: int = 0,
    progress: Progress = SILENT,
) -> None:
    """Train both models on papers/train.jsonl and stories/train.jsonl."""
    splits = ("train", "test")
    check_writable(output, [documents_path(folder, k, split) for k in FOLDERS for split in splits])
    corpora = {kind: load_documents(folder, kind, "train") for kind in FOLDERS}
    models = {}
    for kind, documents in corpora.items():
        torch.manual_seed(seed)
        models[kind] = train_model(kind, documents, progress)
    data = f"{len(corpora['paper'])} papers and {len(corpora['story'])} stories, with summaries"
    save_models(output, models, data, {"seed": seed, "epochs": _EPOCHS})


def train_model(
    kind: str, documents: Sequence[SummarizedDocument], progress: Progress
) -> DocumentModel:
    pairs = []
    for done, document in enumerate(documents):
        progress("Reading the documents", done / len(documents))
        body = parse_prose(document.text)
        outline = Outline(body if (done + 1) % _WITHOUT_HEADINGS else Body(body.paragraphs))
        pairs.append((outline, references_of(document.summaries)))
    lexicon, labelled = label_documents(pairs)
    recipe = RECIPES[kind]
    model = DocumentModel(recipe, lexicon)
    model.extractor = train_document_extractor(
        labelled, recipe.sentences, recipe.word_cost, _EPOCHS[kind], progress
    )
    examples = []
    for done, one in enumerate(labelled):
        progress("Extracting from the documents", done / len(labelled))
        examples.append(editor_example(model, kind, one))
    model.editor = train_document_editor(examples, progress)
    return model


def editor_example(model: DocumentModel, kind: str, one: LabelledDocument) -> tuple[Tensor, ...]:
    """The editor's arguments for each pick, and what its two wordings really gain.

    A pick's best draft stands in for the abstractor's choice among its three best.
    """
    length = Length(model.recipe.sentences)
    document = ScoredDocument(model, one.outline, kind, length, one.features)
    picks = [pick for pick, _ in document.extract()]
    rewrites = [own[1] if len(own) > 1 else None for own in best_drafts(document, picks)]
    edit = Edit(document, picks, rewrites)
    salience = edit.terms.take(one.salience * document.weights[:, None], document.terms.keys)
    costs = model.recipe.word_cost * edit.terms.lengths
    gains = [
        (edit.terms.matches(salience, edit.used_beside(step)).sum(1) - costs)[2 * step :][:2]
        for step in edit.kept
    ]
    return (*edit.inputs(edit.kept), torch.tensor(np.array(gains), dtype=torch.float32))


def train_document_editor(
    examples: Sequence[tuple[Tensor, ...]], progress: Progress
) -> DocumentEditor:
    """Fit the editor to each pick's gain. The paper's labels need 3^l sequences, and l is 20."""
    editor = DocumentEditor()

    def loss(batch: list[tuple[Tensor, ...]]) -> Tensor:
        *given, gains = (torch.cat(part) for part in zip(*batch, strict=True))
        errors = editor(*given) - gains
        return (errors**2).mean() + 4 * (errors.diff() ** 2).mean()

    return fit(editor, examples, loss, epochs=4, batch=8, rate=5e-3, decay=0.1, progress=progress)
