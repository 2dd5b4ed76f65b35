"""`compbench inspect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from compbench.cli import options


def command(
    corpus: Annotated[Path, Argument(help="A folder, an archive or a table.")],
    units: Annotated[str, Option(metavar="NAME", help="bytes reads every file as it is stored.")] = "raw",
    include: options.Include = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    author_column: options.AuthorColumn = None,
    text_column: options.TextColumn = None,
    title_column: options.TitleColumn = None,
    out: options.Out = None,
) -> None:
    """Show what is in a corpus, and what in it could give its authors away."""
    given = dict(locals())
    from compbench.api.inspect import inspect
    from compbench.cli.console import say

    inspect(**given, say=say)
