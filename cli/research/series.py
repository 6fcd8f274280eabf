"""`series` and `so-far`, in `storycut train` and `storycut evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...engine.models.catalogue import own_weights
from ..console import PATH, device_option, json_option, terminal_progress
from .report import only_option, print_rows, seed_option
from .weights import writes_weights

if TYPE_CHECKING:
    from ...engine.models.weights import Weights


@click.command("series")
@click.argument("corpus", type=PATH)
@seed_option
@device_option
@writes_weights("series")
def train_series(corpus: Path, seed: int, device: str) -> "Weights":
    """Train the model that chooses a "previously on", from those that editors have cut."""
    from ...engine.training.series.recipe import train

    return train(corpus, seed, device, terminal_progress())


@click.command("so-far")
@click.argument("corpus", type=PATH)
@device_option
@writes_weights("so-far")
def train_so_far(corpus: Path, device: str) -> "Weights":
    """Train the model of the story so far, from what returning viewers must know."""
    from ...engine.training.series.so_far import train

    return train(corpus, device, terminal_progress())


@click.command("series")
@click.argument("corpus", type=PATH)
@click.option("--weights", type=PATH, help="From `storycut train series`. Default: the shipped.")
@only_option
@seed_option
@device_option
@json_option
def evaluate_series(
    corpus: Path, weights: Path | None, only: tuple[str, ...], seed: int, device: str, as_json: bool
) -> None:
    """Measure the share of the lines in editors' recaps that 90 seconds of clips play."""
    from ...engine.training.series.evaluation import evaluate

    with own_weights({"series": weights} if weights else {}):
        print_rows(evaluate(corpus, only, seed, device, terminal_progress()), as_json)


@click.command("so-far")
@click.argument("corpus", type=PATH)
@click.option("--weights", type=PATH, help="From `storycut train so-far`. Default: the shipped.")
@only_option
@device_option
@json_option
def evaluate_so_far(
    corpus: Path, weights: Path | None, only: tuple[str, ...], device: str, as_json: bool
) -> None:
    """Measure the share of what a returning viewer must know that 4:30 of clips tell."""
    from ...engine.training.series.so_far_evaluation import evaluate

    with own_weights({"so-far": weights} if weights else {}):
        print_rows(evaluate(corpus, only, device, terminal_progress()), as_json)
