"""`storycut demo`."""

from typing import Any

import click

from cli.console import json_option
from cli.recap_options import recap_options
from cli.summarize import output_option, run_summarize
from engine.sources import SAMPLE


@click.command()
@output_option
@json_option
@recap_options
def demo(**choices: Any) -> None:
    """Summarize the sample episode, "The Last Light"."""
    run_summarize(SAMPLE, **choices)
