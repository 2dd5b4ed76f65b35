from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from compbench.cli import options


def command(
    context: Context,
    known: Annotated[Path, Argument(metavar="KNOWN", help="The corpus of known authors.")],
    questioned: Annotated[list[Path], Argument(metavar="QUESTIONED...", help="Files, folders or tables.")],
    method: Annotated[
        str | None, Option(metavar="SPEC", help="ensemble (the default), svm, delta, markov or a compressor.")
    ] = None,
    measure: Annotated[str, Option(metavar="NAME", help="How a compressor scores.")] = "calibrated",
    units: Annotated[
        str | None, Option(metavar="NAME", help="For any method but ensemble. [default: masked]")
    ] = None,
    rolling: Annotated[
        bool, Option("--rolling", help="Score a moving window too, for several hands.")
    ] = False,
    window: Annotated[int, Option(metavar="N", help="The moving window's length.")] = 5000,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    keep_duplicates: options.KeepDuplicates = False,
    group_by: options.GroupBy = None,
    language: options.Language = None,
    include: options.Include = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    author_column: options.AuthorColumn = None,
    text_column: options.TextColumn = None,
    title_column: options.TitleColumn = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = options.TIMEOUT,
    no_cache: options.NoCache = False,
    out: options.Out = None,
) -> None:
    """Name the author of disputed texts, with probabilities and evidence."""
    from compbench.api.attribute import attribute
    from compbench.cli.console import say

    attribute(known, *questioned, **options.typed(context, but=("known", "questioned")), say=say)
