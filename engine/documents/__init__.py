"""Text files of all kinds, as lines on a page or as paragraphs of prose."""

import re
from pathlib import Path

from media.files import MEGABYTE, read_text

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown", ".pdf", ".docx", ".html", ".htm", ".rtf")


def read_paragraphs(path: Path) -> list[str]:
    parts = re.split(r"\n\s*\n", read_text(path, 50 * MEGABYTE))
    return [" ".join(part.split()) for part in parts if part.strip()]
