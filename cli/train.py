"""`storycut train`."""

import click

from cli.console import LazyGroup


@click.group(
    cls=LazyGroup,
    lazy={
        "summer": "cli.research.summer:train_summer",
        "custom": "cli.research.summer:train_custom",
        "lines": "cli.research.lines:train_lines",
        "editnet": "cli.research.editnet:train_editnet",
    },
)
def train() -> None:
    """Train a model from a corpus and a seed."""
