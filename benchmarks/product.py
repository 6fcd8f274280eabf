"""Every feature through the command line, the window, the batch and the API, on real footage.

python -m benchmarks.product DATA WORK_FOLDER [--only PART] [--smartcut PROGRAM]

Cold is an empty Storycut cache, with the models already downloaded. The inputs are made once, in
WORK_FOLDER, which needs about 30 GB.
"""

import csv
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from statistics import median

import click
import pysubs2

from benchmarks import cutting, footage
from benchmarks.processes import STORYCUT, Run, measure
from storycut.cli.console import PATH
from storycut.cli.research.report import print_rows
from storycut.engine.batch import REPORT_NAME
from storycut.engine.screenplay import read_screenplay
from storycut.engine.sources import SAMPLE, Sources

Rows = dict[str, dict[str, object]]
_EPISODE_MINUTES = 44
_LENGTHS = {"six scenes": (), "2:00": ("--duration", "2:00")}
_SEASON = 4  # episodes
_SYNOPSIS_SCENES = 80
_ROUNDS = 3
_PLAIN_ENCODER = """
import sys
from sentence_transformers import SentenceTransformer
from sentencex import segment
text = open(sys.argv[1], encoding="utf-8").read()
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)
model.encode([s for line in text.splitlines() if not line.isupper() for s in segment("en", line)])
"""
_THROUGH_THE_API = """
import sys, storycut
storycut.summarize(*sys.argv[2:], duration=120).export(sys.argv[1])
"""
_THROUGH_THE_WINDOW = """
import sys
from pathlib import Path
from benchmarks.window import app, stall_while_exporting, stall_while_opening
_, window = app.start()
stall_while_opening(window, list(map(Path, sys.argv[2:])))
stall_while_exporting(window, Path(sys.argv[1]))
window.shut_down()
"""


class Inputs:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.episodes = sorted((data / "alignment/csi").iterdir())
        work.mkdir(parents=True, exist_ok=True)

    def episode(self, number: int = -1, kind: str = "h264") -> Sources:
        folder = self.episodes[number]
        return self._with_video(folder / "draft.fountain", folder / "subtitles.srt", kind)

    def _with_video(
        self, script: Path, subtitles: Path, kind: str = "h264", minutes: int = _EPISODE_MINUTES
    ) -> Sources:
        video = footage.episode(self.data, self.work, kind, minutes, subtitles)
        return Sources(script, video, subtitles)

    def tenfold(self) -> Sources:
        """Ten different episodes, end to end."""
        script, subtitles = self.work / "ten.fountain", self.work / "ten/subtitles.srt"
        subtitles.parent.mkdir(exist_ok=True)
        texts, joined = [], pysubs2.SSAFile()
        for number, folder in enumerate(self.episodes[-10:]):
            texts.append((folder / "draft.fountain").read_text(encoding="utf-8"))
            cues = pysubs2.load(str(folder / "subtitles.srt"))
            cues.shift(m=number * _EPISODE_MINUTES)
            joined.extend(cues)
        script.write_text("\n\n".join(texts), encoding="utf-8")
        joined.save(str(subtitles))
        return self._with_video(script, subtitles, minutes=10 * _EPISODE_MINUTES)

    def document(self, articles: int) -> Path:
        with (self.data / "cnndm/test.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(next(lines))["article"] for _ in range(articles)]
        path = self.work / f"{articles}-articles.txt"
        path.write_text("\n\n".join(texts), encoding="utf-8")
        return path


@contextmanager
def scratch(inputs: Inputs) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=inputs.work) as folder:
        yield Path(folder)


def arguments(sources: Sources) -> tuple[object, ...]:
    return (*filter(None, [sources.script]), sources.video, "--subtitles", sources.subtitles)


def link(folder: Path, name: str, sources: Sources) -> None:
    folder.mkdir(exist_ok=True)
    for path in sources.paths:
        (folder / f"{name}{path.suffix}").symlink_to(path.resolve())


def against_peer(inputs: Inputs, smartcut: str) -> Rows:
    """Cold, beside sentence-transformers and smartcut on the same clips. Each is a median."""
    sources = inputs.episode()
    fixed = cutting.spread(_EPISODE_MINUTES, 6, 39)
    commands = {name: ("summarize", *arguments(sources), *more) for name, more in _LENGTHS.items()}
    commands["cut"] = ("cut", sources.video, "--keep", cutting.keep(fixed))
    rows: Rows = {}
    for name, command in commands.items():
        ours, encoder, cutter = [], [], []
        for turn in range(_ROUNDS):
            with scratch(inputs) as folder:
                output = folder / "recap.mp4"
                ours.append(measure(*STORYCUT, *command, "--json", "-o", output, home=folder))
                clips = json.loads(ours[-1].stdout).get("clips", ())
                ranges = [(clip["start"], clip["end"]) for clip in clips] or fixed
                keep = ",".join(f"{start:.6f},{end:.6f}" for start, end in ranges)
                cutter.append(measure(smartcut, sources.video, folder / "peer.mp4", "--keep", keep))
                if clips:
                    encoder.append(measure(sys.executable, "-c", _PLAIN_ENCODER, sources.script))
                if not turn:
                    joins, worst = cutting.join_psnr(sources.video, output, ranges)
        click.echo(f"{name}, each join in dB: {' '.join(f'{join:.1f}' for join in joins)}")
        rows[name] = {
            "clips": len(ranges),
            "Storycut s": _seconds(ours),
            "MB": round(max(run.megabytes for run in ours)),
            "encoder s": _seconds(encoder),
            "smartcut s": _seconds(cutter),
            "ratio": (_seconds(encoder) + _seconds(cutter)) / _seconds(ours),
            "worst frame dB": worst,
        }
    aligned = []
    for _ in range(_ROUNDS):
        with scratch(inputs) as folder:
            aligned.append(measure(*STORYCUT, "align", *arguments(sources), home=folder))
    return rows | {"align": {"Storycut s": _seconds(aligned), "MB": round(aligned[0].megabytes)}}


def _seconds(runs: list[Run]) -> float:
    return median(run.seconds for run in runs) if runs else 0.0


def other_kinds(inputs: Inputs) -> Rows:
    rows: Rows = {}
    for kind, (name, length) in product(("hevc", "interlaced"), _LENGTHS.items()):
        with scratch(inputs) as folder:
            run = cold_recap(inputs.episode(kind=kind), length, folder)
        rows[f"{kind}, {name}"] = {"s": run.seconds, "MB": round(run.megabytes)}
    return rows


def cold_recap(sources: Sources, length: tuple[str, ...], folder: Path) -> Run:
    output = ("--json", "-o", folder / "recap.mp4")
    return measure(*STORYCUT, "summarize", *arguments(sources), *length, *output, home=folder)


def features(sources: Sources, document: Path, folder: Path) -> dict[str, tuple[object, ...]]:
    link(folder / "batch", "episode", sources)
    summarize, video = (*STORYCUT, "summarize", *arguments(sources)), folder / "out/recap.mp4"
    timed = (*summarize, *_LENGTHS["2:00"])
    lone_video = Sources(video=sources.video, subtitles=sources.subtitles)
    measure(*timed, "-o", folder / "saved.storycut", home=folder)
    # The script's own action stands in for a synopsis: it costs the same to match and to speak.
    scenes = read_screenplay(sources.script).scenes
    action = (next((e.text for e in s.elements if e.kind == "action"), "") for s in scenes)
    action = islice(action, 0, None, 1 + len(scenes) // _SYNOPSIS_SCENES)
    (synopsis := folder / "synopsis.txt").write_text("\n\n".join(action), encoding="utf-8")
    return {
        "scenes": (*STORYCUT, "scenes", sources.script),
        "align": (*STORYCUT, "align", *arguments(sources)),
        "six scenes, chosen": summarize,
        "with no script": (*STORYCUT, "summarize", *arguments(lone_video)),
        "six scenes, to a video": (*summarize, "-o", video),
        "2:00, to a video": (*timed, "-o", video),
        "2:00, narrated": (*timed, "--synopsis", synopsis, "--narrate", "-o", video),
        "2:00, to a web page": (*timed, "-o", folder / "out/recap.html"),
        "2:00, by the API": (sys.executable, "-c", _THROUGH_THE_API, video, *sources.paths),
        "a project, to a timeline": (
            *(*STORYCUT, "summarize", folder / "saved.storycut"),
            *("-o", folder / "out/recap.otio"),
        ),
        "2:00, in the window": (
            *(sys.executable, "-c", _THROUGH_THE_WINDOW),
            *(video, *sources.paths),
        ),
        "six scenes, as a batch": (*STORYCUT, "batch", folder / "batch", "-o", folder / "out"),
        "text": (*STORYCUT, "text", document),
    }


def at_size(inputs: Inputs, sources: Sources, articles: int) -> Rows:
    rows: Rows = {}
    with scratch(inputs) as folder:
        for name, command in features(sources, inputs.document(articles), folder).items():
            runs = []
            for _ in ("cold", "warm"):
                shutil.rmtree(folder / "out", ignore_errors=True)
                (folder / "out").mkdir()
                runs.append(measure(*command, home=folder / name))
            cold, warm = runs
            rows[name] = {
                "cold s": cold.seconds,
                "warm s": warm.seconds,
                "MB": round(cold.megabytes),
            }
    return rows


def start_up(inputs: Inputs) -> Rows:
    commands = {"python": (sys.executable, "-c", ""), "--help": (*STORYCUT, "--help")}
    return {
        name: {"s": median(measure(*command).seconds for _ in range(5))}
        for name, command in commands.items()
    }


def batch_row(run: Run, output: Path) -> dict[str, object]:
    with (output / REPORT_NAME).open(encoding="utf-8-sig") as report:
        states = [row["status"] for row in csv.DictReader(report)]
    counts = {state: states.count(state) for state in ("done", "unchanged", "failed")}
    succeeded = len(states) - counts["failed"]
    return {**counts, "s each": run.seconds / succeeded, "MB": round(run.megabytes)}


def season(inputs: Inputs) -> Rows:
    """Different episodes: one by one, as a batch, and as one "previously on"."""
    with scratch(inputs) as folder:
        episodes = [inputs.episode(-number) for number in range(1, _SEASON + 1)]
        alone = []
        for number, sources in enumerate(episodes, 1):
            (folder / str(number)).mkdir()
            alone.append(cold_recap(sources, (), folder / str(number)))
            link(folder / "in", f"Show.S01E{number:02}", sources)
        rows: Rows = {"cold runs": {"s each": sum(run.seconds for run in alone) / len(alone)}}
        for name in ("batch", "batch again"):
            command = (*STORYCUT, "batch", folder / "in", "-o", folder / "out")
            rows[name] = batch_row(measure(*command, home=folder), folder / "out")
        for name in ("series", "series again"):
            command = (*STORYCUT, "series", folder / "in", "--before", f"S01E{_SEASON:02}")
            run = measure(*command, "-o", folder / "previously.mp4", home=folder / "series")
            rows[name] = {"s each": run.seconds / _SEASON, "MB": round(run.megabytes)}
    return rows


def many_seasons(inputs: Inputs) -> Rows:
    """Each episode is the sample with a line of its own, so that no analysis is cached."""
    rows = {}
    for count in (22, 220):
        with scratch(inputs) as folder:
            for number in range(count):
                script = folder / f"{number}.fountain"
                script.write_text(f"{SAMPLE.script.read_text('utf-8')}\n{number} gulls land.\n")
                name = f"Show.S{number // 22 + 1:02}E{number % 22 + 1:02}"
                link(folder / "in", name, Sources(script, SAMPLE.video, SAMPLE.subtitles))
            run = measure(*STORYCUT, "batch", folder / "in", "-o", folder / "out", home=folder)
            rows[f"{count} episodes"] = batch_row(run, folder / "out")
    return rows


@click.command()
@click.argument("data", type=PATH)
@click.argument("work", type=PATH)
@click.option("--only", multiple=True, metavar="PART")
@click.option("--smartcut", default="smartcut", metavar="PROGRAM")
def main(data: Path, work: Path, only: tuple[str, ...], smartcut: str) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    inputs = Inputs(data, work)
    parts: dict[str, Callable[[], Rows]] = {
        "start": lambda: start_up(inputs),
        "peer": lambda: against_peer(inputs, smartcut),
        "sample": lambda: at_size(inputs, SAMPLE, 1),
        "kinds": lambda: other_kinds(inputs),
        "episode": lambda: at_size(inputs, inputs.episode(), 7),
        "tenfold": lambda: at_size(inputs, inputs.tenfold(), 70),
        "season": lambda: season(inputs),
        "memory": lambda: many_seasons(inputs),
    }
    for name in only or parts:
        print(f"\n{name}", flush=True)
        print_rows(parts[name](), as_json=False)


if __name__ == "__main__":
    main()
