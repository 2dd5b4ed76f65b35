from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from compbench.cli import options


def command(
    context: Context,
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="A labelled corpus, or PAN's folders or JSONL.")],
    test: Annotated[
        Path | None, Option(metavar="PROBLEMS", help="Train on CORPUS and answer these, in place of folds.")
    ] = None,
    background: Annotated[
        Path | None, Option(metavar="CORPUS", help="Other authors' texts. [default: the training's own]")
    ] = None,
    truth: Annotated[
        Path | None,
        Option(metavar="FILE", help="The truth of the problems to answer. [default: beside them]"),
    ] = None,
    verifiers: Annotated[
        list[str] | None,
        Option(metavar="SPECS", help="ensemble (the default), cbc, cohort, impostors, rygl, paper or all."),
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="How many folds to make.")] = 4,
    pairs: Annotated[int, Option(metavar="N", help="Pairs of each kind to draw in a fold.")] = 1000,
    text_size: Annotated[
        str | None, Option(metavar="N", help="Characters a text. [default: 5000; PAN's are kept whole]")
    ] = None,
    texts_per_author: Annotated[
        int, Option(metavar="N", help="Texts to cut from an author's documents.")
    ] = 10,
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
    """Measure how well verifiers tell whether two texts share an author."""
    from compbench.api.run_verify import run_verify
    from compbench.cli.console import say

    if run_verify(**options.typed(context), say=say).failed:
        raise Exit(1)
