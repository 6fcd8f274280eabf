"""`storycut train editnet` and `documents`; `storycut evaluate cnndm` and `documents`."""

from pathlib import Path

import click

from ..console import (
    PATH,
    device_option,
    json_option,
    overwrite_option,
    print_result,
    terminal_progress,
)
from ..text import weights_option
from .report import only_option, print_rows, seed_option


@click.command("editnet")
@click.argument("corpus", type=PATH)
@click.option("-o", "--output", type=PATH, default="editnet.safetensors", show_default=True)
@seed_option
@device_option
@overwrite_option
def train_editnet(corpus: Path, output: Path, seed: int, device: str) -> None:
    """Train EditNet on the train.jsonl and validation.jsonl of a CNN/DailyMail folder."""
    from ...engine.training.editnet import train

    train.train_editnet(corpus, output, seed, device, terminal_progress())
    print_result(str(output))


@click.command("documents")
@click.argument("corpus", type=PATH)
@click.option(
    "-o", "--output", type=PATH, default="editnet-documents.safetensors", show_default=True
)
@seed_option
@overwrite_option
def train_documents(corpus: Path, output: Path, seed: int) -> None:
    """Train EditNet on a folder's papers/train.jsonl and stories/train.jsonl."""
    from ...engine.training.editnet import long_training

    long_training.train_documents(corpus, output, seed, terminal_progress())
    print_result(str(output))


@click.command("documents")
@click.argument("corpus", type=PATH)
@seed_option
@weights_option
@device_option
@json_option
def evaluate_documents(
    corpus: Path, seed: int, weights: Path | None, device: str, as_json: bool
) -> None:
    """EditNet's margin over LexRank and the opening, on papers/ and stories/test.jsonl."""
    from ...engine.training.editnet import long_evaluation

    rows = long_evaluation.evaluate_documents(corpus, seed, weights, device, terminal_progress())
    print_rows(rows, as_json)


@click.command("cnndm")
@click.argument("corpus", type=PATH)
@only_option
@seed_option
@weights_option
@device_option
@json_option
def evaluate_cnndm(
    corpus: Path, only: tuple[str, ...], seed: int, weights: Path | None, device: str, as_json: bool
) -> None:
    """ROUGE of EditNet (the row "default") and its baselines on a folder's test.jsonl."""
    from ...engine.training.editnet import evaluate

    rows = evaluate.evaluate_cnndm(corpus, only, seed, weights, device, terminal_progress())
    print_rows(rows, as_json)
