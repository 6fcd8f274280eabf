"""`storycut evaluate`."""

import click

from cli.console import LazyGroup


@click.group(
    cls=LazyGroup,
    lazy={
        "csi": "cli.research.summer:evaluate_csi",
        "summscreen": "cli.research.summer:evaluate_summscreen",
        "tripod": "cli.research.summer:evaluate_tripod",
        "lines": "cli.research.lines:evaluate_lines",
        "cnndm": "cli.research.editnet:evaluate_cnndm",
        "alignment": "cli.research.alignment:evaluate_alignment",
    },
)
def evaluate() -> None:
    """Measure a model on a corpus."""
