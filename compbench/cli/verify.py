from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from compbench.cli import options


def command(
    context: Context,
    known: Annotated[Path, Argument(metavar="KNOWN", help="A file or folder of one author's texts.")],
    questioned: Annotated[Path, Argument(metavar="QUESTIONED", help="The text in doubt.")],
    background: Annotated[
        Path | None, Option(metavar="CORPUS", help="Labelled texts by other authors, in the same genre.")
    ] = None,
    verifier: Annotated[
        str, Option(metavar="SPEC", help="ensemble, cbc, cohort, impostors or rygl.")
    ] = "ensemble",
    text_size: Annotated[
        str, Option(metavar="N", help="The most characters of each side to compare.")
    ] = "30000",
    seed: options.Seed = 0,
    keep_duplicates: options.KeepDuplicates = False,
    group_by: options.GroupBy = None,
    language: options.Language = None,
    include: options.Include = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    author_column: options.AuthorColumn = None,
    text_column: options.TextColumn = None,
    title_column: options.TitleColumn = None,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = options.TIMEOUT,
    no_cache: options.NoCache = False,
    out: options.Out = None,
) -> None:
    """Say whether the author of the known texts wrote the questioned one."""
    from compbench.api.verify import verify
    from compbench.cli.console import say

    # Click would hand the paths over as strings, and the API takes a string that names no file for a text.
    given = options.typed(context)
    given.update(known=known, questioned=questioned)
    verify(**given, say=say)
