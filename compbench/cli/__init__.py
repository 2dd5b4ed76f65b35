"""The command line, which parses, calls the API and prints."""

import io
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import compbench
from compbench.api.settings import Settings, casework, diagnostics, distances, run, suite
from compbench.cli.options import command_of
from compbench.errors import CompbenchError

# The API is imported only when a command is called, to keep --help quick.
COMMANDS: dict[str, tuple[type[Settings], str]] = {
    "run": (run.RunSettings, "Rank compressors by how well they name each text's author."),
    "attribute": (
        casework.AttributeSettings,
        "Name the author of disputed texts, with probabilities and evidence.",
    ),
    "verify": (
        casework.VerifySettings,
        "Say whether the author of the known texts wrote each questioned one.",
    ),
    "fit": (casework.FitSettings, "Fit a method or a verifier once, and save it for attribute or verify."),
    "run-verify": (
        casework.RunVerifySettings,
        "Measure how well verifiers tell whether two texts share an author.",
    ),
    "inspect": (
        diagnostics.InspectSettings,
        "Show what is in a corpus, and what in it could give its authors away.",
    ),
    "audit": (
        diagnostics.AuditSettings,
        "Measure each compressor: window, header, ratio, speed, round trip.",
    ),
    "distances": (
        distances.DistancesSettings,
        "Show how documents group: a tree or a consensus, a map and a network.",
    ),
    "suite": (suite.SuiteSettings, "Place compressors in the leaderboard of the public corpora."),
}
#: These save no result and have no settings class. Each is the function `command` of its module here.
TOOLS = ("list", "corpora", "check", "cost", "report", "cache")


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
    for name, (kind, summary) in COMMANDS.items():
        app.command(name, help=summary)(command_of(name.replace("-", "_"), kind))
    for name in TOOLS:
        app.command(name)(import_module(f"compbench.cli.{name}").command)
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
