"""A document's summary: the editor's decisions, which the user may switch."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from ...base.errors import FileError
from ...base.files import check_writable, write_text
from .catalogue import DocumentKind
from .citations import plain
from .length import Length

Action = Literal["extract", "abstract", "reject"]
ACTIONS: tuple[Action, ...] = ("extract", "abstract", "reject")
SUMMARY_FORMATS = {".txt": "Plain text", ".md": "Markdown"}


@dataclass(frozen=True, slots=True)
class SourceSentence:
    """A sentence of the document, found in paragraph number `paragraph` at character `start`."""

    text: str
    paragraph: int
    start: int


@dataclass(frozen=True, slots=True)
class Decision:
    """What to do with a sentence. `rewrite` is None if the abstractor had no faithful one."""

    sentence: SourceSentence
    action: Action
    rewrite: str | None = None

    @property
    def text(self) -> str:
        """What the decision adds to the summary."""
        if self.action == "reject":
            return ""
        if self.action == "abstract" and self.rewrite:
            return self.rewrite
        return plain(self.sentence.text)


def in_document_order(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple(sorted(decisions, key=lambda one: (one.sentence.paragraph, one.sentence.start)))


@dataclass(frozen=True, slots=True)
class Summary:
    """A summary, as `decisions` in document order.

    `length` is what was asked for. `path` is None if the source was a string.
    """

    path: Path | None
    paragraphs: tuple[str, ...]
    decisions: tuple[Decision, ...]
    length: Length = field(default_factory=Length)
    kind: DocumentKind = "news"
    notes: tuple[str, ...] = ()
    headings: tuple[tuple[int, str], ...] = ()  # each with the number of the paragraph under it

    @property
    def sentences(self) -> list[str]:
        return [decision.text for decision in self.decisions if decision.text]

    def switched(self, index: int, action: Action) -> "Summary":
        if action == "abstract" and self.decisions[index].rewrite is None:
            raise ValueError("this sentence has no rewrite")
        return self.overruled([replace(self.decisions[index], action=action)])

    def overruled(self, decisions: Iterable[Decision]) -> "Summary":
        """Return a copy with these decisions, in place of any about the same sentences."""
        latest = {decision.sentence: decision for decision in (*self.decisions, *decisions)}
        return replace(self, decisions=in_document_order(latest.values()))

    def as_text(self) -> str:
        return "".join(f"{sentence}\n" for sentence in self.sentences)

    def as_markdown(self) -> str:
        items = "".join(f"- {_escaped(sentence)}\n" for sentence in self.sentences)
        return f"# Summary{f' of {_escaped(self.path.name)}' if self.path else ''}\n\n{items}"


def summary_json(summary: Summary) -> dict:
    return {
        "file": str(summary.path or "-"),
        "kind": summary.kind,
        "summary": summary.sentences,
        "decisions": [
            {
                "sentence": decision.sentence.text,
                "action": decision.action,
                "text": decision.text,
                "rewrite": decision.rewrite,
                "paragraph": decision.sentence.paragraph,
                "start": decision.sentence.start,
            }
            for decision in summary.decisions
        ],
    }


def check_summary_path(path: Path, document: Path | None) -> None:
    if path.suffix.lower() not in SUMMARY_FORMATS:
        raise FileError(path, f"a summary is saved as {' or '.join(SUMMARY_FORMATS)}")
    check_writable(path, [document] if document else [])


def save_summary(summary: Summary, path: Path) -> None:
    """Save as text or Markdown, by the extension, and never over the document itself."""
    check_summary_path(path, summary.path)
    text = summary.as_markdown() if path.suffix.lower() == ".md" else summary.as_text()
    write_text(path, text, [summary.path] if summary.path else [])


def _escaped(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>#|~]|&(?=#?\w+;)|^[-+]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", text)
