"""`storycut train summer|custom` and `storycut evaluate csi|tripod|films|summscreen`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ...base.errors import FileError
from ...base.files import check_writable
from ..console import (
    PATH,
    device_option,
    json_option,
    overwrite_option,
    print_json,
    print_notes,
    print_result,
    terminal_progress,
)
from .report import only_option, print_rows, seed_option

_films_option = click.option("--films", type=click.IntRange(min=1), help="Use only so many films.")


def _require_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise FileError(path, f"must end in {' or '.join(suffixes)}")
    check_writable(path)


@click.command("summer")
@click.argument("corpora", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, default="weights", show_default=True, help="A folder.")
@_films_option
@seed_option
@device_option
@overwrite_option
def train_summer(
    corpora: tuple[Path, ...], output: Path, films: int | None, seed: int, device: str
) -> None:
    """Train the scene models from the folders of TRIPOD, the films, SummScreen, events and CSI."""
    from ...engine.training import recipes

    for path in recipes.train_summer(corpora, output, seed, device, films, terminal_progress()):
        print_result(str(path))


@click.command("custom")
@click.argument("episodes", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, default="custom.safetensors", show_default=True)
@seed_option
@device_option
@overwrite_option
def train_custom(episodes: tuple[Path, ...], output: Path, seed: int, device: str) -> None:
    """Fine-tune on your own episodes. Give the result to --model.

    EPISODES are saved .storycut projects, or folders of them: it learns which scenes you keep.
    A folder may also hold scripts, such as pilot.fountain, each with pilot.labels: the numbers of
    the scenes that belong in its recap, as `storycut scenes` lists them.
    """
    from ...engine.training import recipes

    _require_suffix(output, ".safetensors")
    print_notes([recipes.train_custom(episodes, output, seed, device, terminal_progress())])
    print_result(str(output))


def _evaluation(command: Callable[..., Any]) -> Callable[..., Any]:
    corpus = click.argument("corpus", type=PATH)
    return corpus(only_option(seed_option(device_option(json_option(command)))))


@click.command("csi")
@_evaluation
@click.option("--plot", type=PATH, help="Draw F1 against λ₁ in this PNG or SVG file.")
@overwrite_option
def evaluate_csi(
    corpus: Path, only: tuple[str, ...], seed: int, device: str, as_json: bool, plot: Path | None
) -> None:
    """Scene F1 in ten folds by episode, beside the paper's figures."""
    from ...engine.training.csi_table import CsiTable

    if plot:
        _require_suffix(plot, ".png", ".svg")
    table = CsiTable(corpus, seed, device, terminal_progress())
    rows = table.rows(only)
    if as_json:
        print_json({"rows": rows, "aspects": table.by_aspect})
    else:
        print_rows(rows, as_json)
        if table.by_aspect:
            print_result("\nAspects within a scene of each turning point of summer+P+R")
            print_rows(table.by_aspect, as_json)
    if plot:
        from ...engine.training.csi_table import plot_sweep

        plot_sweep(table.sweep(), plot)


@click.command("tripod")
@_evaluation
def evaluate_tripod(
    corpus: Path, only: tuple[str, ...], seed: int, device: str, as_json: bool
) -> None:
    """Measure the shipped models on TRIPOD's 15 test films. The seed makes no difference."""
    from ...engine.training.story_tables import tripod_rows

    print_rows(tripod_rows(corpus, only, device, terminal_progress()), as_json)


@click.command("films")
@_evaluation
@click.argument("tripod", type=PATH)
@_films_option
def evaluate_films(
    corpus: Path,
    tripod: Path,
    films: int | None,
    only: tuple[str, ...],
    seed: int,
    device: str,
    as_json: bool,
) -> None:
    """Measure the shipped models on films that they have not seen, in CORPUS or in TRIPOD."""
    from ...engine.training.story_tables import film_rows

    print_rows(film_rows(corpus, tripod, films, only, device, terminal_progress()), as_json)


@click.command("summscreen")
@_evaluation
def evaluate_summscreen(
    corpus: Path, only: tuple[str, ...], seed: int, device: str, as_json: bool
) -> None:
    """Measure the shipped models on held-out soap episodes, against silver labels."""
    from ...engine.training.story_tables import summscreen_rows

    print_rows(summscreen_rows(corpus, only, device, terminal_progress()), as_json)
