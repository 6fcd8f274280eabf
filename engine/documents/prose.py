"""A document's running text, as paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.documents.furniture import without_furniture
from engine.documents.lines import (
    LARGE_PRINT,
    PREFORMATTED,
    SMALL_PRINT,
    Joiner,
    Line,
    ends_sentence,
    is_wrapped,
    percentile,
)
from engine.documents.loading import MARKDOWN_SUFFIXES, load
from media.errors import FileError

DOCUMENT_SUFFIXES = (".txt", *MARKDOWN_SUFFIXES, ".pdf", ".docx", ".html", ".htm", ".rtf")

_NOT_PROSE = re.compile(
    r"(?:h[1-6]|th|caption|heading \d|title|subtitle|toc \w+|header|footer|code|source code"
    rf"|html preformatted|{PREFORMATTED})\b",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[•▪◦‣●○■\uf0b7*-]\s+|\d{1,2}[.)]\s+(?=[A-Z])")
_RULE = re.compile(r"(?:[-=_*~] ?){3,}")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n\w+ ?[:=].*?\n\1\n", re.DOTALL)
_LONGEST_HEADING = 14  # words


@dataclass(frozen=True, slots=True)
class _Page:
    """How this document's lines are set."""

    wrapped: bool
    width: int
    spacing: int  # blank lines between the lines of one paragraph


def read_paragraphs(path: Path) -> list[str]:
    """The prose, without headings, code, navigation, running headers or page numbers."""
    document = load(path)
    lines = document.lines
    if document.tree is not None:
        raise FileError(path, "is a screenplay, not a prose document")
    if document.text is not None and path.suffix.lower() in MARKDOWN_SUFFIXES:
        lines = _markdown_lines(document.text)
    lines = _running_text(without_furniture(lines))
    join = Joiner(lines)
    paragraphs = [
        " ".join(join([line.text for line in paragraph]).split()) for paragraph in _grouped(lines)
    ]
    paragraphs = [text[b.end() :] if (b := _BULLET.match(text)) else text for text in paragraphs]
    paragraphs = [text for text in paragraphs if any(map(str.isalpha, text))]
    if not paragraphs:
        raise FileError(path, "has no running text")
    sentences = [text for text in paragraphs if not _is_heading(text)]
    # Notes and transcribed speech have no full stops, and are not all headings.
    return sentences if sum(map(len, sentences)) > 0.5 * sum(map(len, paragraphs)) else paragraphs


def _markdown_lines(text: str) -> list[Line]:
    from markdown_it import MarkdownIt

    from engine.documents.html import read_html

    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
    text = re.sub(r"(?m)^\[\^\w+\]:.*$|\[\^\w+\]", "", text)  # footnotes
    page = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    return read_html(page.replace("<pre>", "<pre hidden>").replace("<table>", "<table hidden>"))


def _running_text(lines: Sequence[Line]) -> list[Line]:
    """Leaves out what is styled as something else, unless the whole document is."""
    kept, after_other = [], False
    for line in lines:
        if _NOT_PROSE.match(line.style) or _RULE.fullmatch(line.text):
            after_other = True
        elif line.style == SMALL_PRINT:  # a footnote or caption may interrupt a paragraph
            continue
        else:
            if after_other:
                line.gap, line.opens = max(1, line.gap), True
            kept.append(line)
            after_other = False
    is_text_file = all(line.style == PREFORMATTED for line in lines)
    return list(lines) if is_text_file else kept


def _grouped(lines: Sequence[Line]) -> Iterator[list[Line]]:
    page = _Page(
        wrapped=is_wrapped(lines) or any(line.turn for line in lines[:1]),
        width=percentile((len(line.text) for line in lines), 0.8),
        spacing=percentile((line.gap for line in lines if line.text[0].islower()), 0.3),
    )
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and _starts_paragraph(paragraph, line, page):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _starts_paragraph(paragraph: list[Line], line: Line, page: _Page) -> bool:
    before = paragraph[-1]
    finished, runs_on = ends_sentence(before.text), line.text[0].islower()
    if (before.style == LARGE_PRINT) != (line.style == LARGE_PRINT):
        return True
    if _BULLET.match(line.text) and (finished or line.gap or _BULLET.match(paragraph[0].text)):
        return True
    if not page.wrapped:
        return finished or not runs_on or (line.gap > 0 and not line.turn)
    if (line.gap > page.spacing and not line.turn) or (line.opens and finished):
        return True
    has_room = len(before.text) + len(line.text.split(None, 1)[0]) < 0.8 * page.width
    is_indented = line.indent > before.indent + 1 and not line.turn
    if finished:
        return not runs_on and (has_room or is_indented)
    return has_room and len(paragraph) == 1 and not runs_on  # the line above is a heading


def _is_heading(text: str) -> bool:
    return not ends_sentence(text) and len(text) < 120 and text.count(" ") < _LONGEST_HEADING
