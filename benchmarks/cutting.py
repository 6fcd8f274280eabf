"""`storycut cut` beside smartcut, on real footage: whole commands, start-up included.

    python -m benchmarks.cutting DATA FOLDER --smartcut PATH/TO/smartcut [--only PART]

FOLDER keeps the videos between runs. smartcut pins an older PyAV, so it needs an environment
of its own.
"""

import math
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av
import click
import numpy as np

from benchmarks.footage import episode
from benchmarks.processes import STORYCUT, measure
from storycut.cli.console import PATH
from storycut.cli.research.report import print_rows
from storycut.media.cutting.planes import planes
from storycut.media.probe import probe
from storycut.media.reader import Reader

Ranges = Sequence[tuple[float, float]]

# Part -> the kind of video, its minutes, and the number and length of its clips
CUTS = {
    "six": ("h264", 44, 6, 39),
    "short": ("h264", 44, 25, 4.8),
    "hevc": ("hevc", 10, 6, 39),
    "interlaced": ("interlaced", 10, 6, 39),
}
EDGE_SECONDS = 4.5  # from a cut, within which every encoded frame lies


def spread(minutes: int, count: int, length: float) -> Ranges:
    """Clips whose in-points fall evenly through a group of pictures, so that none is lucky."""
    step = minutes * 60 // (count + 1) // 4 * 4
    starts = (step * (n + 0.5) // 4 * 4 + 4 * (n + 0.5) / count for n in range(count))
    return [(round(start, 3), round(start + length, 3)) for start in starts]


def keep(ranges: Ranges) -> str:
    return ",".join(f"{start}-{end}" for start, end in ranges)


def join_psnr(source: Path, output: Path, ranges: Ranges) -> tuple[list[float], float]:
    """Luma PSNR of each run of encoded frames, and of the worst frame. A wrong frame fails both."""

    def luma(frame: av.VideoFrame) -> np.ndarray:
        return next(planes(frame)).astype(np.float32) / (2 ** frame.format.components[0].bits - 1)

    info, errors, position = probe(source), [], 0
    rate, edge = info.frame_rate, round(EDGE_SECONDS * info.frame_rate)
    with Reader(source) as original, Reader(output) as result:
        for start, end in ranges:
            first, count = info.frame_at(start), info.frame_at(end) - info.frame_at(start)
            for low, high in ((0, min(edge, count)), (max(edge, count - 8), count)):
                before = original.frames(Fraction(info.picture_start) + (first + low - 0.5) / rate)
                after = result.frames(Fraction((position + low - 0.5) / rate))
                for _, (_, a), (_, b) in zip(range(low, high), before, after, strict=False):
                    errors.append(float(np.mean((luma(a) - luma(b)) ** 2)))
            position += count
    joins = [np.mean(list(run)) for encoded, run in groupby(errors, bool) if encoded]
    return [-10 * math.log10(error) for error in joins], -10 * math.log10(max(errors))


def against_smartcut(source: Path, ranges: Ranges, smartcut: str, work: Path) -> dict[str, object]:
    output, peer_output = (
        work / f"cut{len(ranges)}-{source.stem}.mp4",
        work / f"peer{source.suffix}",
    )
    command = (*STORYCUT, "cut", source, "--keep", keep(ranges), "-o", output)
    ours = min((measure(*command, home=work) for _ in range(2)), key=lambda run: run.seconds)
    peer = measure(smartcut, source, peer_output, "--keep", keep(ranges).replace("-", ","))
    joins, worst = join_psnr(source, output, ranges)
    click.echo(f"{output.stem}, each join in dB: {' '.join(f'{join:.1f}' for join in joins)}")
    return {
        "Storycut s": ours.seconds,
        "smartcut s": peer.seconds,
        "ratio": peer.seconds / ours.seconds,
        "worst join dB": min(joins),
        "worst frame dB": worst,
        "peak MB": round(ours.megabytes),
        "file MB": round(output.stat().st_size / 1e6),
        "smartcut's MB": round(peer_output.stat().st_size / 1e6),
    }


def memory(source: Path, work: Path) -> dict[str, object]:
    command = (*STORYCUT, "cut", source, "--keep", "0.1-1.5,0.9-1.9", "-o", work / "4k.mp4")
    effects = ("--dissolve", 0.3, "--title-card", "Previously")
    return {
        "plain, peak MB": round(measure(*command, home=work).megabytes),
        "with a card and dissolves": round(measure(*command, *effects, home=work).megabytes),
    }


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@click.argument("folder", type=PATH)
@click.option("--smartcut", default="smartcut")
@click.option("--only", multiple=True, type=click.Choice([*CUTS, "memory"]))
def main(data: Path, folder: Path, smartcut: str, only: tuple[str, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work, rows = Path(name), {}
        for part, (kind, minutes, count, length) in CUTS.items():
            if part in only or not only:
                source, ranges = (
                    episode(data, folder, kind, minutes),
                    spread(minutes, count, length),
                )
                rows[f"{kind}, {count} x {length} s"] = against_smartcut(
                    source, ranges, smartcut, work
                )
        if rows:
            print_rows(rows, as_json=False)
        if "memory" in only or not only:
            peaks = {
                kind: memory(episode(data, folder, kind, 1), work) for kind in ("4k", "4k-hevc")
            }
            print_rows(peaks, as_json=False)


if __name__ == "__main__":
    main()
