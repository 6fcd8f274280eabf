"""`storycut train` and `evaluate` for alignment, its confidence, openings and advertisements."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..console import PATH, json_option, terminal_progress
from .report import only_option, print_rows, seed_option
from .weights import writes_weights

if TYPE_CHECKING:
    from ...engine.models.weights import Weights


@click.command()
@click.argument("corpus", type=PATH)
@only_option
@seed_option
@json_option
def evaluate_alignment(corpus: Path, only: tuple[str, ...], seed: int, as_json: bool) -> None:
    """Measure how well scenes are located from subtitles."""
    from ...engine.training.alignment.evaluation import evaluate

    print_rows(evaluate(corpus, only, seed, terminal_progress()), as_json)


@click.command()
@click.argument("corpus", type=PATH)
@writes_weights("openings")
def train_openings(
    corpus: Path,
) -> "Weights":
    """Train the model that finds where a "previously on" ends."""
    from ...engine.training.alignment.openings import train

    return train(corpus, terminal_progress())


@click.command()
@click.argument("corpus", type=PATH)
@json_option
def evaluate_openings(corpus: Path, as_json: bool) -> None:
    """Measure how well each episode's own "previously on" is found."""
    from ...engine.training.alignment.openings import evaluate

    print_rows(evaluate(corpus, terminal_progress()), as_json)


@click.command()
@click.argument("soaps", type=PATH)
@click.argument("series", type=PATH)
@writes_weights("advertisements")
def train_advertisements(
    soaps: Path,
    series: Path,
) -> "Weights":
    """Train the model that knows advertisements by their words."""
    from ...engine.training.alignment.advertisements import train

    return train(soaps, series, terminal_progress())


@click.command()
@click.argument("soaps", type=PATH)
@click.argument("series", type=PATH)
@json_option
def evaluate_advertisements(soaps: Path, series: Path, as_json: bool) -> None:
    """Measure how well advertisement breaks are found without a script."""
    from ...engine.training.alignment.advertisements import evaluate

    print_rows(evaluate(soaps, series, terminal_progress()), as_json)


@click.command()
@click.argument("corpus", type=PATH)
@writes_weights("confidence")
def train_confidence(corpus: Path) -> "Weights":
    """Train the model that says how likely a scene is to be located rightly."""
    from ...engine.training.alignment.calibration import train

    return train(corpus)
