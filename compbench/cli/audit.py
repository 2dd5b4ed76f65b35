"""`compbench audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from compbench.cli import options


def command(
    corpus: Annotated[Path | None, Argument(help="Texts to measure on. [default: the demo corpus]")] = None,
    compressors: Annotated[
        str | None, Option(metavar="SPECS", help="Specs or groups. [default: those of --plugin, or all]")
    ] = None,
    reach: Annotated[
        str, Option(metavar="N", help="How far back to look for a window, in symbols.")
    ] = "1MiB",
    units: Annotated[str, Option(metavar="NAME", help="What a symbol is.")] = "letters",
    include: options.Include = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    author_column: options.AuthorColumn = None,
    text_column: options.TextColumn = None,
    title_column: options.TitleColumn = None,
    language: options.Language = None,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    no_cache: options.NoCache = False,
    timeout: options.Timeout = options.TIMEOUT,
    out: options.Out = None,
) -> None:
    """Measure each compressor: window, header, self-distance, asymmetry, ratio, speed, round trip."""
    given = dict(locals())
    from compbench.api.audit import audit
    from compbench.cli.console import say

    if audit(**given, say=say).failed:
        raise Exit(1)
