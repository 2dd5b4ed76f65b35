"""The command line: one file a command, which parses, calls the API and prints."""

import io
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import compbench
from compbench.errors import CompbenchError

# Each module has a function `command`, and imports the API only when that is called, to keep --help quick.
COMMANDS = (
    "run",
    "attribute",
    "verify",
    "run-verify",
    "inspect",
    "list",
    "check",
    "cost",
    "audit",
    "distances",
    "report",
    "cache",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"compbench {compbench.__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which compressor best identifies a text's author; attribute and verify disputed texts."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_about,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMANDS:
        app.command(name)(import_module(f"compbench.cli.{name.replace('-', '_')}").command)
    return app


def main() -> None:
    # A scheduler's SIGTERM deserves the same clean stop as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # An author's name must not end a run on a terminal that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        build_app()(prog_name="compbench")
    except (CompbenchError, OSError) as error:
        from compbench.cli.console import complain

        complain(str(error))
        sys.exit(2)
