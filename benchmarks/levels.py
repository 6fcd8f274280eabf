"""How even a timed recap's sound is, with and without levelling, as FFmpeg's meter reads the file.

python -m benchmarks.levels DATA/real
"""

import re
import subprocess
import time
from itertools import accumulate, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import imageio_ffmpeg

import storycut
from storycut.cli.console import PATH

JUMP = 10.0  # dB


def meter(video: Path, start: float = 0.0, end: float = 1e6) -> tuple[float, float, float]:
    """The loudness in LUFS, the true peak and the mean level in dB, of a stretch of the file."""
    filters = f"atrim={start}:{end},ebur128=peak=true:framelog=verbose,volumedetect"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", str(video), "-vn", "-af", filters]
    log = subprocess.run([*command, "-f", "null", "-"], check=True, capture_output=True).stderr
    loudness, peak, mean = (
        float(re.findall(name + rb": +(\S+)", log)[-1]) for name in (b" I", b"Peak", b"mean_volume")
    )
    return loudness, peak, mean


def jumps(levels: list[float]) -> str:
    steps = [abs(a - b) for a, b in pairwise(levels)]
    return f"{sum(step >= JUMP for step in steps)} of {len(steps)}, worst {max(steps):.1f} dB"


@click.command()
@click.argument("folder", type=PATH)
@click.option("--duration", default="1:30")
def main(folder: Path, duration: str) -> None:
    for video in sorted(folder.glob("*/*.mp4")):
        subtitles = next(video.parent.glob("*.en.srt"), None)
        recap = storycut.summarize(video=video, subtitles=subtitles, duration=duration)
        edges = list(accumulate((clip.seconds for clip in recap.clips), initial=0.0))
        print(video.stem)
        for name, one in (("off", recap.with_options(even_loudness=False)), ("default", recap)):
            with TemporaryDirectory() as scratch:
                output, took = Path(scratch, "recap.mp4"), []
                for _ in range(2):  # the first run also loads the libraries
                    began = time.process_time()
                    one.export(output, overwrite=True)
                    took.append(time.process_time() - began)
                clips = [meter(output, *span) for span in pairwise(edges)]
                loudness, peak, _ = meter(output)
            print(
                f"  {name}: {loudness:.1f} LUFS, true peak {peak:.1f} dB, {took[-1]:.1f} s of CPU"
            )
            print(f"    jumps of {JUMP:g} dB in loudness: {jumps([clip[0] for clip in clips])}")
            print(f"    jumps of {JUMP:g} dB in mean level: {jumps([clip[2] for clip in clips])}")
            print("    LUFS of each clip:", *(f"{clip[0]:.0f}" for clip in clips))


if __name__ == "__main__":
    main()
