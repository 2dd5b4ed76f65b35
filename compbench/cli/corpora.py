from typing import Annotated

from typer import Argument, Option


def command(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="One corpus, with notes on its labels.")
    ] = None,
    download: Annotated[
        bool, Option("--download", help="Fetch the files now, to work offline later.")
    ] = False,
) -> None:
    """Show the public corpora, which public:NAME names wherever a corpus goes."""
    from compbench.api.corpora import corpus_listings
    from compbench.cli.console import say

    for place, each in enumerate(corpus_listings(name, download)):
        where = "on this machine" if each.cached else "fetched on first use"
        lines = [
            f"{each.name}: {each.about}",
            f"Size: {each.documents:,} documents with {each.labels} labels; {each.megabytes:.1f} MB, {where}",
            f"Source: {each.source}",
            f"Terms: {each.terms}",
            f"Cite: {each.citation}",
            *[f"Note: {each.note}"] * bool(name),
        ]
        say("\n" * bool(place) + "\n  ".join(lines))
