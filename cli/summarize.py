"""`storycut summarize`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .. import api
from ..base.errors import FileError
from ..base.spans import Span
from ..base.times import format_time
from ..engine.episode import TURNING_POINT_NAMES
from ..engine.export import FORMATS, check_export
from ..engine.export.tables import scene_reason
from ..engine.export.view import views_of
from ..engine.options import Options
from ..engine.project import PROJECT_SUFFIX
from ..engine.project.file import check_project
from ..engine.recap import Recap
from ..engine.selection.cards import running_time
from ..engine.sources import Sources, role_of
from .console import (
    PATH,
    json_option,
    overwrite_option,
    print_json,
    print_notes,
    print_result,
    subtitles_option,
    terminal_progress,
)
from .cut import parse_ranges
from .recap_options import Command, recap_options


def output_options(command: Command) -> Command:
    """Add -o, --overwrite and --json. The command gets `output` and `as_json`."""
    formats = " ".join([*FORMATS, PROJECT_SUFFIX])
    output = click.option("-o", "--output", type=PATH, help=f"Write the recap: {formats}")
    return output(overwrite_option(json_option(command)))


def writer_options(command: Command) -> Command:
    """Add --writer and --writer-model."""
    writer = click.option(
        "--writer",
        metavar="URL",
        help="Send the dialogue to a language model that you run, and follow its synopsis.",
    )
    model = click.option(
        "--writer-model", metavar="NAME", help="Default: its first local chat model."
    )
    return writer(model(command))


def synopsis_options(command: Command) -> Command:
    """Add --synopsis, --trust-synopsis, and the writer's options."""
    file = click.option("--synopsis", type=PATH, metavar="FILE", help="Follow this plot summary.")
    trust = click.option(
        "--trust-synopsis", is_flag=True, help="Use it even if it seems to be of another story."
    )
    return file(trust(writer_options(command)))


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[SCRIPT] [VIDEO] | PROJECT")
@subtitles_option
@synopsis_options
@output_options
@click.option("--refit", is_flag=True, help="Choose a project's clips again, around your edits.")
@click.option(
    "--skip",
    "skips",
    multiple=True,
    callback=parse_ranges,
    metavar="M:SS-M:SS",
    help="This is not the story, so no clip plays it. May be repeated.",
)
@recap_options
def summarize(
    files: tuple[Path, ...],
    subtitles: Path | None,
    synopsis: Path | None,
    refit: bool,
    skips: Sequence[Span],
    **choices: Any,
) -> None:
    """Choose what carries the story, and cut a recap.

    Give a script, a video or subtitles, or several of them; or a saved project, to render it with
    its edits. Without -o, prints the choice and renders nothing.
    """
    projects = [path for path in files if path.suffix.lower() == PROJECT_SUFFIX]
    if not projects:
        if refit:
            raise click.UsageError("--refit is for a saved project")
        run_summarize(sources_of(files, subtitles, synopsis), skips=skips, **choices)
        return
    analysing = (subtitles, synopsis, *(choices[n] for n in ("writer", "writer_model", "weights")))
    if len(files) > 1 or any(analysing) or choices["model"] != "default":
        raise click.UsageError(f"{projects[0]}: a project has its own sources, synopsis and models")
    progress = terminal_progress()
    recap = api.open_project(projects[0]).refresh(device=choices["device"], progress=progress)
    change = recap.refit if refit else recap.with_options
    recap = _skipping(change(progress=progress, **choices["options"]), skips)
    deliver(recap, choices["output"], choices["as_json"])


def run_summarize(
    sources: Sources,
    options: Options,
    output: Path | None,
    as_json: bool,
    skips: Sequence[Span] = (),
    **how: Any,
) -> None:
    if output:
        check_export([sources], output)
        if output.suffix.lower() == PROJECT_SUFFIX:
            check_project(output)
    recap = api.summarize(**asdict(sources), **how, progress=terminal_progress(), **options)
    deliver(_skipping(recap, skips), output, as_json)


def _skipping(recap: api.Project, skips: Sequence[Span]) -> api.Project:
    if skips and len(recap.episodes) > 1:
        raise click.UsageError("--skip is for a recap of one file")
    for start, end in skips:
        recap = recap.skip(start, end, recap.episodes[0].name)
    return recap


def deliver(recap: api.Project, output: Path | None, as_json: bool) -> None:
    """Write the recap if there is an output, and print it."""
    print_notes(recap.all_notes)
    if output:
        print_notes([*recap.export(output, progress=terminal_progress()), f"Wrote {output}"])
    if as_json:
        print_json(recap.to_dict())
    else:
        print_result("\n".join(_series(recap) if recap.episodes[0].name else _episode(recap)))


def sources_of(files: Sequence[Path], subtitles: Path | None, synopsis: Path | None) -> Sources:
    for folder in (path for path in files if path.is_dir() and not _holds_one_film(path)):
        raise FileError(
            folder,
            "is a folder. Use `storycut batch` for a recap of each episode, "
            "or `storycut series` for one of them all",
        )
    if not (files or subtitles):
        raise click.UsageError("give a script, a video, subtitles or a project")
    roles = ["video" if path.is_dir() else role_of(path) for path in files]
    if roles == ["script", "script"]:  # a video may have any extension
        roles[1] = "video"
    given = dict(zip(roles, files, strict=True))
    if len(given) < len(files) or (subtitles and "subtitles" in given):
        names = ", ".join(map(str, files))
        raise click.UsageError(f"{names}: give one script, one video, or one of each")
    return Sources(**{"subtitles": subtitles, **given}, synopsis=synopsis)


def _holds_one_film(folder: Path) -> bool:
    from ..engine.library import film_files

    with suppress(FileError):
        return bool(film_files(folder))
    return False


def _episode(recap: Recap) -> list[str]:
    (view,) = views_of(recap).values()
    scenes, story = view.analysis.screenplay.scenes, view.analysis.story

    def title(index: int) -> str:
        return f"{index:>4}  {scenes[index].name}"

    lines = ["Turning points"]
    for name, index in zip(TURNING_POINT_NAMES, story.turning_points, strict=True):
        lines += [f"{title(index)}: {name}"] * (index in view.scenes)
    if synopsis := view.analysis.synopsis:
        served = {clip.sentence for clip in recap.clips}
        lines += ["", "Synopsis (* is in the recap, ? found no footage)"]
        for n in synopsis.unspoiled(view.limit):
            sentence = synopsis.sentences[n]
            mark = "*" if n in served else " " if sentence.passages else "?"
            lines.append(f"{n + 1:>4}{mark} {sentence.text}")
    length = f", {format_time(running_time(recap))}" if recap.clips else ""
    lines += ["", f"Recap: {len(recap.scenes())} of {len(scenes)} scenes{length}"]
    if recap.request.duration or recap.request.narrate or recap.by_hand:
        return lines + _clips(recap)
    for index in recap.scenes():
        clips = [clip for clip in recap.clips if clip.scene == index]
        times = ", ".join(f"{format_time(clip.start)}-{format_time(clip.end)}" for clip in clips)
        lines += [f"{title(index)}  {times}".rstrip(), f"      {scene_reason(view, index, clips)}"]
    return lines


def _series(recap: Recap) -> list[str]:
    shown, length = {clip.episode for clip in recap.clips}, format_time(running_time(recap))
    return [f"Recap: {len(shown)} of {len(recap.episodes)} episodes, {length}", *_clips(recap)]


def _clips(recap: Recap) -> list[str]:
    lines = []
    for clip in recap.clips:
        where = f"{clip.episode} {format_time(clip.start)}-{format_time(clip.end)}".strip()
        words = f"Narrator: {clip.narration}" if clip.narration else clip.text
        lines += [f"{where}  {clip.reason}", *[f"      {words}"] * bool(words)]
    return lines
