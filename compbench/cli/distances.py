"""`compbench distances`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.cli import options


def command(
    corpus: Annotated[Path, Argument(help="A folder, an archive or a table. It needs no labels.")],
    compressor: Annotated[
        str | None,
        Option("--compressor", "--compressors", metavar="SPEC", help="[default: that of --plugin, or ppmd]"),
    ] = None,
    measure: Annotated[
        str, Option("--measure", "--measures", metavar="NAME", help="ncd, cbc or delta[:option=value...].")
    ] = "ncd",
    size: Annotated[
        str | None, Option(metavar="N", help="Take the first N symbols of each document. [default: all]")
    ] = None,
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
    """Give the distance between every two documents, as a matrix, a tree and a heat map."""
    given = dict(locals())
    from compbench.api.distances import distances
    from compbench.cli.console import progress_bar, say

    with progress_bar() as on_progress:
        distances(**given, say=say, on_progress=on_progress)
