from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from compbench.cli import options

_SIZES = "N[,N...]"


def command(
    context: Context,
    corpus: Annotated[
        Path | None, Argument(metavar="[CORPUS]", help="A folder, archive or table. [default: a demo corpus]")
    ] = None,
    test: Annotated[
        Path | None, Option(metavar="CORPUS", help="Probe these texts in place of a protocol.")
    ] = None,
    protocol: Annotated[
        str | None, Option(metavar="NAME", help="holdout (the default), loo or kfold.")
    ] = None,
    folds: Annotated[int, Option(help="How many folds kfold makes.")] = 5,
    compressors: Annotated[
        list[str] | None,
        Option(metavar="SPECS", help="Specs, or all, library (the default), external, paper, none."),
    ] = None,
    baselines: Annotated[
        list[str] | None, Option(metavar="SPECS", help="markov (the default), delta, svm, ensemble or none.")
    ] = None,
    units: Annotated[
        list[str] | None,
        Option(
            metavar="NAMES",
            help="letters (the default), raw, bytes, masked, wordforms, lemmas, pos, tags, function-words.",
        ),
    ] = None,
    measures: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="conditional (the default), calibrated, chunked, ncd, cbc."),
    ] = None,
    probe_size: Annotated[
        list[str] | None, Option(metavar=_SIZES, help="Symbols a probe. [default: all]")
    ] = None,
    probes_per_text: Annotated[int, Option(metavar="K", help="Probes from each text.")] = 1,
    reference_size: Annotated[
        list[str] | None, Option(metavar=_SIZES, help="Most symbols a reference. [default: all]")
    ] = None,
    seed: options.Seed = 0,
    repeats: Annotated[int, Option(metavar="N", help="Pool this many seeds.")] = 1,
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
    from_run: Annotated[Path | None, Option("--from", metavar="RUN", help="Repeat an earlier run.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    timeout: options.Timeout = options.TIMEOUT,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Read the corpus, estimate the time, and stop.")
    ] = False,
    no_cache: options.NoCache = False,
    out: options.Out = None,
) -> None:
    """Rank compressors by how well they name each text's author."""
    from compbench.api.run import run
    from compbench.cli.console import progress_bar, say

    with progress_bar() as on_progress:
        result = run(**options.typed(context), say=say, on_progress=on_progress)
    if result.failed or any(row.status == "unavailable" and row.by_name for row in result.run.rows):
        raise Exit(1)
