"""`storycut batch`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from .. import api
from ..engine.batch import SERVERS, Status, report_path
from ..engine.export import FORMATS
from ..engine.library import Item, plan_folder
from ..engine.options import Options
from .console import (
    PATH,
    json_option,
    overwrite_option,
    print_json,
    print_notes,
    print_result,
    terminal_progress,
)
from .recap_options import recap_options


@click.command()
@click.argument("folder", type=PATH)
@click.option("-o", "--output", type=PATH, help="The folder to write to.")
@click.option(
    "--previously",
    is_flag=True,
    help='Make only a "previously on" for each episode: beside it, unless there is -o.',
)
@click.option(
    "--server",
    type=click.Choice(SERVERS, case_sensitive=False),
    help="With --previously: what will play them. Default: plex.",
)
@click.option(
    "--format",
    type=click.Choice([suffix.lstrip(".") for suffix in FORMATS]),
    default="mp4",
    help="What to make of each episode. Default: mp4.",
)
@click.option("--dry-run", is_flag=True, help="Print the pairs and write nothing.")
@json_option
@overwrite_option
@recap_options
def batch(
    folder: Path,
    output: Path | None,
    previously: bool,
    dry_run: bool,
    as_json: bool,
    options: Options,
    **how: Any,
) -> None:
    """Make a recap of every episode and a summary of every document in a folder.

    A second run redoes only what changed. The exit status is 1 if any item failed.
    """
    if not (output or previously):
        raise click.UsageError("give the folder to write to, with -o / --output")
    output = output or folder
    progress = terminal_progress()
    items = plan_folder(folder, progress)
    if dry_run:
        _print_plan(items, as_json)
        return

    def show(status: Status) -> None:
        if status.state != "running":
            print_notes([f"{status.state}: {status.name}  {status.message}".rstrip()])
        elif sys.stderr.isatty():
            progress.listener(f"{status.name}: {status.message}", status.fraction)

    statuses = api.batch(items, output, previously=previously, on_status=show, **how, **options)
    counts = Counter(status.state for status in statuses)
    if as_json:
        print_json({"items": statuses})
    else:
        totals = ", ".join(f"{count} {state}" for state, count in counts.items())
        print_result(f"{totals}. Report: {report_path(output)}")
    sys.exit(1 if counts["failed"] else 0)


def _print_plan(items: list[Item], as_json: bool) -> None:
    if as_json:
        print_json({"items": items})
        return
    for item in items:
        remarks = filter(None, [item.problem, *item.notes])
        print_result("\n  ".join([item.name, *map(str, item.paths), *remarks]))
