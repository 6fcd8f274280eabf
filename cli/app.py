"""The `storycut` command group."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from ..base.errors import explain
from .console import LazyGroup, clear_progress, printable

COMMANDS = (
    "gui",
    "demo",
    "scenes",
    "align",
    "search",
    "summarize",
    "series",
    "cut",
    "batch",
    "text",
    "train",
    "evaluate",
    "doctor",
)
_MODULES = {"train": "research.group", "evaluate": "research.group"}  # the rest have their own


@contextmanager
def _printable_errors() -> Iterator[None]:
    """Replace control characters in the errors that click prints, as they quote outside text."""
    try:
        yield
    except click.ClickException as error:
        if (message := printable(error.format_message())) == error.format_message():
            raise
        if isinstance(error, click.UsageError):
            raise click.UsageError(message, error.ctx) from error
        raise click.ClickException(message) from error


class App(LazyGroup):
    @_printable_errors()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @_printable_errors()
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.params["traceback"]:
                raise
            raise click.ClickException(explain(error)) from error
        finally:
            clear_progress()


@click.group(
    cls=App,
    lazy={name: f"storycut.cli.{_MODULES.get(name, name)}:{name}" for name in COMMANDS},
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--traceback", is_flag=True, help="Show where a failure happened, for a bug report.")
@click.pass_context
def app(ctx: click.Context, traceback: bool) -> None:
    """Find the scenes that carry a story, and cut them into a recap.

    With no command, opens the window.
    """
    if ctx.invoked_subcommand is None:
        from .gui import gui

        ctx.invoke(gui)
