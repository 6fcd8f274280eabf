"""The groups `train` and `evaluate`."""

import importlib
import pkgutil
from functools import cached_property
from pathlib import Path

import click


class ResearchGroup(click.Group):
    """A group of this folder's commands that start with its name: `train_lines` is in `train`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._found)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self._found.get(cmd_name)

    @cached_property
    def _found(self) -> dict[str, click.Command]:
        prefix = f"{self.name}_"
        return {
            name.removeprefix(prefix).replace("_", "-"): value
            for module in pkgutil.iter_modules([str(Path(__file__).parent)])
            for name, value in vars(importlib.import_module(f".{module.name}", __package__)).items()
            if name.startswith(prefix) and isinstance(value, click.Command)
        }


train = ResearchGroup("train", help="Train a model from a corpus and a seed.")
evaluate = ResearchGroup("evaluate", help="Measure a model on a corpus.")
