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


def _stop(number: int, _: object) -> None:
    # Such a signal often comes twice, and the second must not cut the clearing up short.
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    # A scheduler's SIGTERM and a closed terminal deserve the same clean stop as Ctrl-C.
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and under nohup it is to be ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    # An author's name must not end a run on a terminal that cannot show it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        build_app()(prog_name="compbench")
    except (CompbenchError, OSError) as error:
        from compbench.cli.console import complain

        complain(str(error))
        sys.exit(2)
