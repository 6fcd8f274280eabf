"""`storycut text`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from ..base.errors import FileError
from ..base.files import MEGABYTE
from ..engine import editnet
from .console import (
    PATH,
    device_option,
    json_option,
    overwrite_option,
    print_json,
    print_notes,
    print_result,
    terminal_progress,
)

_STANDARD_INPUT, _INPUT_NAME = Path("-"), Path("standard input")

weights_option = click.option(
    "--weights",
    type=PATH,
    help="Weights from `storycut train editnet` or `train documents`. Default: those that ship.",
)


@click.command()
@click.argument("documents", nargs=-1, required=True, type=PATH)
@click.option(
    "-n",
    "--sentences",
    type=click.IntRange(min=1),
    help="The summary's length. Default: as long as the document calls for.",
)
@click.option("-w", "--words", type=click.IntRange(min=1), help="Or the most words it may have.")
@click.option(
    "--kind",
    type=click.Choice(editnet.KINDS),
    help="How to read the documents. Default: recognized in each.",
)
@click.option("-o", "--output", type=PATH, help="Also save one document's summary: .txt or .md.")
@weights_option
@device_option
@json_option
@overwrite_option
def text(documents: tuple[Path, ...], output: Path | None, as_json: bool, **settings: Any) -> None:
    """Summarize documents: text, Markdown, PDF, DOCX, ODT, EPUB, HTML or RTF. - is standard input.

    A document that cannot be read is reported, and the others are still summarized.
    """
    if output and len(documents) > 1:
        raise click.UsageError("-o takes one document; `storycut batch` saves a folder's summaries")
    if settings["sentences"] and settings["words"]:
        raise click.UsageError("give the length with -n or with --words, not both")
    if output:
        editnet.check_summary_path(output, documents[0])
    progress = terminal_progress()

    def summarize(path: Path) -> editnet.Summary:
        return editnet.summarize_document(path, progress=progress, **settings)

    failed = False
    for document in documents:
        try:
            summary = _from_input(summarize) if document == _STANDARD_INPUT else summarize(document)
        except FileError as error:
            if error.path not in (document, _INPUT_NAME):
                raise
            print_notes([f"Error: {error}"])
            failed = True
            continue
        print_notes(summary.notes)
        if output:
            editnet.save_summary(summary, output)
        if as_json:
            print_json(editnet.summary_json(summary))
        elif len(documents) > 1:
            print_result(f"{click.format_filename(document)}\n{summary.as_text()}")
        else:
            print_result(summary.as_text().rstrip())
    if failed:
        raise click.exceptions.Exit(1)


def _from_input(summarize: Callable[[Path], editnet.Summary]) -> editnet.Summary:
    """Summarize standard input by way of a file, so that PDFs and all encodings work when piped."""
    from ..engine.documents.limits import FILE_BYTES

    source = sys.stdin.buffer
    with TemporaryDirectory() as folder:
        path = Path(folder) / "input"
        with path.open("wb") as file:
            while file.tell() <= FILE_BYTES and (block := source.read(MEGABYTE)):
                file.write(block)
        try:
            return replace(summarize(path), path=None)
        except FileError as error:
            raise FileError(_INPUT_NAME, error.cause) if error.path == path else error from None
