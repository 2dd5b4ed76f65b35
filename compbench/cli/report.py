"""`compbench report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Folders of results.")],
    formats: Annotated[
        list[str] | None,
        Option(
            "--format", metavar="NAMES", help="html, markdown, latex, json; svg, pdf, png. [default: html]"
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the files go. [default: RUN, or a new folder for several]"),
    ] = None,
) -> None:
    """Rebuild or export a report without compressing, or rank methods across several runs."""
    from compbench.api.report import report
    from compbench.cli.console import say

    report(runs, format=formats or "html", out=out, say=say)
