"""`storycut cut`: keep exact ranges of a video."""

import math
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .. import api
from ..base.spans import Span
from .console import (
    PATH,
    json_option,
    overwrite_option,
    print_json,
    print_notes,
    print_result,
    terminal_progress,
)

_TIME = r"(?:\d+:){0,2}(?:\d+\.?\d*|\.\d+)"
_RANGE = re.compile(rf"\s*({_TIME})\s*[-–]\s*({_TIME})?\s*")


def parse_ranges(ctx: click.Context, option: click.Parameter, texts: list[str]) -> list[Span]:
    ranges = []
    for text in ",".join(texts).strip(", ").split(",") if texts else ():
        match = _RANGE.fullmatch(text)
        if not match:
            raise click.BadParameter(f"{text!r} is not a range such as 12.5-40 or 1:01-1:15.2")
        ranges.append((_seconds(match[1]), _seconds(match[2]) if match[2] else math.inf))
    return ranges


def _seconds(time: str) -> float:
    """Read a time more leniently than `parse_time` does, since scripts write 0:5 or 0:90."""
    return sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":"))))


@click.command()
@click.argument("video", type=PATH)
@click.option(
    "--keep",
    "ranges",
    required=True,
    multiple=True,
    callback=parse_ranges,
    metavar="RANGES",
    help="Such as 12.5-40,1:01-1:15.2, in playing order. 90- runs to the end.",
)
@click.option("-o", "--output", type=PATH, required=True, help="An .mp4, .m4v, .mov or .mkv file.")
@click.option("--subtitles", type=PATH, help="A subtitle file to retime and include.")
@click.option("--title-card", metavar="TEXT", help="Open with this text on black.")
@click.option("--dissolve", type=float, default=0, metavar="SECONDS", help="Dissolve at each cut.")
@click.option(
    "--crossfade", type=float, default=0, metavar="SECONDS", help="Blend the sound at each cut."
)
@click.option("--even-loudness", is_flag=True, help="Bring the ranges to the same loudness.")
@click.option("--height", type=int, metavar="LINES", help="Scale down, for sharing.")
@json_option
@overwrite_option
def cut(video: Path, ranges: list[Span], output: Path, as_json: bool, **options: Any) -> None:
    """Keep exact ranges of a video. A range includes its start and excludes its end."""
    report = api.cut(video, ranges, output, progress=terminal_progress(), **options)
    print_notes(report.notes)
    if as_json:
        print_json({"output": str(output), **asdict(report)})
    else:
        frames = f"{report.copied_frames} frames copied, {report.encoded_frames} encoded"
        print_result(f"{click.format_filename(output)}: {report.seconds:.2f} s, {frames}")
