"""Text as it stands on the page, whatever file it came from."""

from dataclasses import dataclass


@dataclass(slots=True)
class Line:
    text: str
    indent: int = 0  # in characters, ten to the inch
    gap: int = 0  # blank lines above
    number: int = 0


def split_lines(text: str) -> list[Line]:
    lines, gap = [], 1
    for number, row in enumerate(text.split("\n")):
        row = row.expandtabs().rstrip()
        if words := row.lstrip():
            lines.append(Line(words, len(row) - len(words), gap, number))
        gap = 0 if words else gap + 1
    return lines
