"""`storycut doctor`."""

import click

from ..engine.installation import describe_installation, report_text
from .console import json_option, print_json, print_result


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Describe this installation, for a bug report. Downloads nothing."""
    report = describe_installation()
    if as_json:
        print_json(report)
    else:
        print_result(report_text(report))
