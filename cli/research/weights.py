"""`storycut train all`, and what the commands that train one model share."""

import functools
import io
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...base.files import check_writable
from ..console import PATH, device_option, overwrite_option, print_result
from . import group

if TYPE_CHECKING:
    from ...engine.models.weights import Weights


def writes_weights(name: str) -> Callable[[Callable[..., "Weights"]], Callable[..., None]]:
    """Give a command -o and --overwrite, and save the weights that it returns."""

    def decorate(train: Callable[..., "Weights"]) -> Callable[..., None]:
        @click.option("-o", "--output", type=PATH, default=f"{name}.safetensors", show_default=True)
        @overwrite_option
        @functools.wraps(train)
        def command(output: Path, **given: Any) -> None:
            from ...engine.models.weights import save_weights

            check_writable(output)
            save_weights(output, train(**given))
            print_result(str(output))

        return command

    return decorate


@click.command("all")
@click.argument("data", type=PATH)
@click.option("-o", "--output", type=PATH, default="weights", show_default=True, help="A folder.")
@click.option("--only", multiple=True, metavar="MODEL", help="Train only this model.")
@device_option
@overwrite_option
def train_all(data: Path, output: Path, only: tuple[str, ...], device: str) -> None:
    """Rebuild every shipped model from the corpora in DATA.

    If it is stopped, the same command goes on where it left off.
    """
    from ...engine.training import manifest

    context = click.get_current_context()

    def run(words: list[str]) -> None:
        command = group.train.get_command(context, words[0])
        assert command
        has_device = any(parameter.name == "device" for parameter in command.params)
        arguments = [*words[1:], *(["--device", device] if has_device else [])]
        # Hide the command's output, which would name a temporary file.
        with redirect_stdout(io.StringIO()), command.make_context(words[0], arguments) as own:
            command.invoke(own)

    for path in manifest.train_all(data, output, only, run):
        print_result(str(path))
