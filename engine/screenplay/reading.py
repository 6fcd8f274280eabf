"""From a file to a screenplay."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from engine.documents.lines import split_lines
from engine.screenplay.assembly import assemble
from engine.screenplay.blocks import Draft
from engine.screenplay.fountain import looks_like_fountain, read_fountain
from engine.screenplay.model import Screenplay
from engine.screenplay.transcript import read_transcript
from engine.screenplay.typed import read_typed
from media.errors import FileError
from media.files import MEGABYTE, read_text

SCRIPT_SUFFIXES = (".fountain", ".fdx", ".pdf", ".txt", ".html", ".htm", ".docx", ".rtf", ".fadein")


def read_screenplay(path: Path) -> Screenplay:
    text = read_text(path, 50 * MEGABYTE)
    if path.suffix.lower() == ".fountain" or looks_like_fountain(text):
        draft = read_fountain(text)
    else:
        draft = read_typed(split_lines(text))
    if not any(block.role in ("heading", "cue") for block in draft.blocks):
        raise FileError(path, "is not a screenplay: it has no scene headings and no dialogue")
    return assemble(replace(draft, title=draft.title or path.stem))


def is_screenplay(path: Path) -> bool:
    return any(line.text.startswith("INT") for line in split_lines(read_text(path, 50 * MEGABYTE)))


def parse_transcript(lines: Iterable[str]) -> Screenplay:
    """Scenes from "Name: line" lines, bracketed directions and marks such as [SCENE_BREAK]."""
    return assemble(Draft(read_transcript(split_lines("\n".join(lines)))))
