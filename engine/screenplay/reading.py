"""From a file to a screenplay."""

import re
from collections.abc import Iterable
from pathlib import Path

from engine.documents.lines import Line, split_lines
from engine.screenplay.blocks import Block
from engine.screenplay.model import Element, Scene, Screenplay
from media.errors import FileError
from media.files import MEGABYTE, read_text

SCRIPT_SUFFIXES = (".fountain", ".fdx", ".pdf", ".txt", ".html", ".htm", ".docx", ".rtf", ".fadein")
_HEADING = re.compile(r"\d*[A-Z]?\s*\b(INT|EXT|I/E|INTERIOR|EXTERIOR)\b|\d+(INT|EXT)|\.\w")


def read_screenplay(path: Path) -> Screenplay:
    screenplay = _assemble(_blocks(split_lines(read_text(path, 50 * MEGABYTE))), path.stem)
    if not screenplay.scenes:
        raise FileError(path, "is not a screenplay: it has no scene headings and no dialogue")
    return screenplay


def is_screenplay(path: Path) -> bool:
    return any(line.text.startswith("INT") for line in split_lines(read_text(path, 50 * MEGABYTE)))


def parse_transcript(lines: Iterable[str]) -> Screenplay:
    blocks = [Block("break", "")]
    for line in lines:
        if line.strip() == "[SCENE_BREAK]":
            blocks.append(Block("break", ""))
        elif said := re.match(r"([\w.' #]{1,30}):(.+)", line):
            blocks += [Block("cue", said[1].upper()), Block("dialogue", said[2])]
        else:
            blocks.append(Block("action", line.strip("[]() ")))
    return _assemble(blocks, "")


def _blocks(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for line, after in zip(lines, [*lines[1:], Line("", gap=1)], strict=False):
        last = blocks[-1].role if blocks and not line.gap else None
        name = line.text.split("(")[0].strip("@ ^")
        if _HEADING.match(line.text):
            blocks.append(Block("heading", line.text.lstrip("."), line.number))
        elif line.text.startswith(">") or (line.text.isupper() and line.text.endswith("TO:")):
            blocks.append(Block("transition", line.text.lstrip("> ")))
        elif name.isupper() and len(name) < 30 and not after.gap and not last:
            blocks.append(Block("cue", name))
        elif last in ("cue", "dialogue") and line.text.startswith("("):
            blocks.append(Block("parenthetical", line.text))
        elif last == "cue" or (last == "parenthetical" and blocks[-1].text.endswith(")")):
            blocks.append(Block("dialogue", line.text))
        elif last in ("action", "dialogue", "parenthetical"):
            blocks[-1].text += " " + line.text
        else:
            blocks.append(Block("action", line.text.lstrip("!")))
    return blocks


def _assemble(blocks: list[Block], title: str) -> Screenplay:
    scenes: list[tuple[Block, list[Element]]] = []
    speaker = None
    for block in blocks:
        text = " ".join(block.text.split())
        if block.role in ("heading", "break", "shot"):
            scenes.append((block, []))
        elif block.role == "cue":
            speaker = text
        elif scenes and text:
            spoken = block.role in ("dialogue", "parenthetical")
            scenes[-1][1].append(Element(block.role, text, speaker if spoken else None))
    scenes = [(start, elements) for start, elements in scenes if start.text or elements]
    return Screenplay(
        title, tuple(Scene(i, b.text, tuple(e), b.line) for i, (b, e) in enumerate(scenes))
    )
