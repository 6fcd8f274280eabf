"""`storycut scenes`."""

from dataclasses import asdict
from pathlib import Path

import click

from ..engine.screenplay import Scene, read_screenplay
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

_SPEAKERS_SHOWN = 4


@click.command()
@click.argument("script", type=PATH)
@click.argument("video", type=PATH, required=False)
@subtitles_option
@click.option("-o", "--output", type=PATH, help="Write a .csv table of the analysed scenes.")
@overwrite_option
@json_option
def scenes(
    script: Path, video: Path | None, subtitles: Path | None, output: Path | None, as_json: bool
) -> None:
    """List a script's scenes, to check how it was read.

    With -o, analyses the story and writes a table of all its scenes, with their characters, times,
    scores and turning points. SCRIPT may then be a video, subtitles or a saved project instead.
    """
    if output:
        if as_json:
            raise click.UsageError("give only one of -o and --json")
        _write_table([script, video] if video else [script], subtitles, output)
        return
    if video or subtitles:
        raise click.UsageError("a video or subtitles are for the table: add -o scenes.csv")
    screenplay = read_screenplay(script)
    if as_json:
        print_json({"scenes": list(map(_as_json, screenplay.scenes)), "notes": screenplay.notes})
    else:
        print_result("\n".join(map(_as_row, screenplay.scenes)))
    print_notes(screenplay.notes)


def _write_table(files: list[Path], subtitles: Path | None, output: Path) -> None:
    # Listing a script's scenes should not wait for these to load.
    from .. import api
    from ..engine.export.tables import check_scene_table
    from ..engine.project import PROJECT_SUFFIX
    from .summarize import sources_of

    if any(path.suffix.lower() == PROJECT_SUFFIX for path in files):
        if len(files) > 1 or subtitles:
            raise click.UsageError("a project has its own sources")
        recap = api.open_project(files[0])
    else:
        sources = sources_of(files, subtitles, None)
        check_scene_table(output, sources.files())
        recap = api.summarize(**asdict(sources), progress=terminal_progress())
    api.export_scenes(recap, output)
    print_notes([*recap.all_notes, f"Wrote {output}"])


def _as_json(scene: Scene) -> dict[str, object]:
    elements = [{"kind": e.kind, "speaker": e.speaker, "text": e.text} for e in scene.elements]
    return {"index": scene.index, "heading": scene.heading, "elements": elements}


def _as_row(scene: Scene) -> str:
    speakers = scene.speakers
    if len(speakers) > _SPEAKERS_SHOWN:
        speakers[_SPEAKERS_SHOWN:] = [f"{len(speakers) - _SPEAKERS_SHOWN} more"]
    cast = f"  ({', '.join(speakers)})" if speakers else ""
    return f"{scene.index:4}  {scene.heading or '(no heading)'}{cast}"
