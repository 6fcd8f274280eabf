"""The options that `summarize`, `demo`, `series` and `batch` share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..base.errors import StorycutError
from ..base.times import parse_time
from ..engine.models.catalogue import MODELS, REPLACEABLE
from ..engine.options import Options, read_limit
from .console import PATH, device_option

Command = Callable[..., None]


def _checked_by(read: Callable[[str], object]) -> Callable[[str], str]:
    def check(text: str) -> str:
        try:
            read(text)
        except StorycutError as error:
            raise click.BadParameter(str(error)) from error
        return text

    return check


def _by_model(context: click.Context, option: click.Parameter, given: list[str]) -> dict[str, Path]:
    pairs = [text.partition("=") for text in given]
    if not all(name in REPLACEABLE and file for name, _, file in pairs):
        raise click.BadParameter(f"write MODEL=FILE, with one of {', '.join(REPLACEABLE)}")
    return {name: Path(file) for name, _, file in pairs}


_OPTIONS = (
    click.option(
        "--scenes", type=click.IntRange(min=1), metavar="N", help="Keep N scenes. Default: 6."
    ),
    click.option(
        "--ratio",
        type=click.FloatRange(0, 1, min_open=True),
        metavar="R",
        help="Keep this share of the scenes, such as 0.3.",
    ),
    click.option(
        "--duration",
        type=_checked_by(parse_time),
        metavar="M:SS",
        help="Fill this time with key exchanges.",
    ),
    click.option(
        "--until",
        type=_checked_by(read_limit),
        metavar="M:SS|tpN",
        help="No spoilers: nothing from this time or turning point on.",
    ),
    click.option(
        "--model", default="default", metavar="NAME", help=f"{', '.join(MODELS)}, or a file."
    ),
    click.option(
        "--weights",
        multiple=True,
        callback=_by_model,
        metavar="MODEL=FILE",
        help=f"Your own weights for one of: {', '.join(REPLACEABLE)}.",
    ),
    device_option,
    click.option("--narrate", is_flag=True, help="Speak the synopsis over the footage."),
    click.option(
        "--voice", metavar="NAME", help="The narrator. Default: one for the synopsis's language."
    ),
    click.option(
        "--narration-volume", type=click.FloatRange(0, 4), metavar="X", help="1 is the usual level."
    ),
    click.option("--music", type=PATH, metavar="FILE", help="Play this under the voices."),
    click.option(
        "--music-volume", type=click.FloatRange(0, 4), metavar="X", help="1 is the usual level."
    ),
    click.option("--title-card", metavar="TEXT", help="Open with this title."),
    click.option(
        "--title-still",
        type=_checked_by(parse_time),
        metavar="M:SS",
        help="Set the title over this frame. Default: one from the first clips.",
    ),
    click.option("--end-card", metavar="TEXT", help="Close with this text."),
    click.option("--turning-point-cards", is_flag=True, help="Name each turning point on a card."),
    click.option("--plain-cards", is_flag=True, help="Set cards on black, not over stills."),
    click.option("--episode-labels", is_flag=True, help="Name each episode as its clips start."),
    click.option("--burn-subtitles", is_flag=True, help="Draw the subtitles into the picture."),
    click.option(
        "--dissolve",
        type=click.FloatRange(0, 5),
        metavar="SECONDS",
        help="Dissolve between clips.",
    ),
    click.option(
        "--even-loudness/--no-even-loudness",
        default=None,
        help="Bring the clips to the same loudness. Default: only with --duration.",
    ),
    click.option(
        "--height", type=click.IntRange(min=16), metavar="LINES", help="Scale down, for sharing."
    ),
    click.option(
        "--handles",
        type=click.FloatRange(0, 600),
        metavar="SECONDS",
        help="In timelines, extra time on each side of a clip.",
    ),
)


def recap_options(command: Command) -> Command:
    """Add the shared options. The command gets `model`, `weights`, `device` and `options`."""

    @functools.wraps(command)
    def with_options(**given: Any) -> None:
        values = {name: given.pop(name) for name in Options.__annotations__}
        options = {name: v for name, v in values.items() if v is not None and v is not False}
        if values["even_loudness"] is False:  # for other flags, False means that it was not given
            options["even_loudness"] = False
        if len(options.keys() & {"scenes", "ratio", "duration"}) > 1:
            raise click.UsageError("give only one of --scenes, --ratio and --duration")
        command(options=options, **given)

    for option in reversed(_OPTIONS):
        with_options = option(with_options)
    return with_options
