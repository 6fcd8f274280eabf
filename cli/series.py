"""`storycut series`."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from .. import api
from ..base.files import check_writable
from ..engine.export import check_export
from ..engine.library import Show, list_shows
from ..engine.options import Options, read_options
from ..engine.recap import Request
from ..engine.series import with_library_limit
from .console import PATH, print_json, print_result, terminal_progress
from .recap_options import recap_options
from .summarize import deliver, output_options, writer_options


@click.command()
@click.argument("folder", type=PATH)
@click.option("--before", metavar="S02E05", help='A "previously on" for this episode.')
@click.option("--through", metavar="S02E04", help="The story up to the end of this episode.")
@click.option("--follow", metavar="NAME", help="Keep to this character's thread.")
@click.option("--show", metavar="NAME", help="Which show, if the folder holds several.")
@click.option("--dry-run", is_flag=True, help="Print each file's place, or why it has none.")
@writer_options
@output_options
@recap_options
def series(
    folder: Path, options: Options, output: Path | None, as_json: bool, dry_run: bool, **how: Any
) -> None:
    """Cut one recap from a folder of episodes.

    With neither --before nor --through, it tells as much as the library's .nfo files say that you
    have watched, or else the whole folder. Without a length, a "previously on" takes 1:30, and the
    story so far 0:45 for each episode, from 2:00 to 10:00. --narrate speaks the episodes'
    synopsis files, the plots in their .nfo files, or what a writer makes of each.
    """
    if how["before"] is not None and how["through"] is not None:
        raise click.UsageError("give only one of --before and --through")
    if dry_run:
        _print_places(list_shows(folder).show(how["show"]), as_json)
        return
    if output:
        show = list_shows(folder).show(how["show"])
        check_writable(output, (path for each in show.episodes for path in each.sources.files()))
        request, _ = read_options(options, Request(before=how["before"], through=how["through"]))
        request, _ = with_library_limit(show, request)
        shown = [each.sources for each in show.reach(request.before, request.through).watched]
        check_export([sources for sources in shown if sources.video] or shown, output)
    recap = api.summarize_series(folder, **how, progress=terminal_progress(), **options)
    deliver(recap, output, as_json)


def _print_places(show: Show, as_json: bool) -> None:
    episodes = {each.name: each.sources.paths for each in show.episodes}
    left_out = defaultdict(list)
    for file in show.left_out:
        left_out[file.reason.value].append(file.path)
    if as_json:
        print_json({"show": show.name, "episodes": episodes, "left_out": left_out})
        return
    for heading, paths in (episodes | left_out).items():
        print_result("\n  ".join([heading, *map(str, paths)]))
