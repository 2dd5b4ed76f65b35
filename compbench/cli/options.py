"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

Out = Annotated[Path | None, Option(metavar="DIR", help="Where results go. [default: under compbench-runs/]")]
Seed = Annotated[int, Option(min=0, help="Decides every random choice.")]
Language = Annotated[
    str | None, Option(metavar="CODE", help="The language or spaCy model, for tagging. [default: detected]")
]
KeepDuplicates = Annotated[
    bool, Option("--keep-duplicates", help="Let a text meet its own duplicates, as a published split may.")
]
GroupBy = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Keep texts that share this value, such as a series, on one side."),
]

# Reading.
Include = Annotated[list[str] | None, Option(metavar="GLOB", help="Read only the files that match.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The files' encoding. [default: detected]")]
Labels = Annotated[Path | None, Option(metavar="TABLE", help="A table that gives each file's author.")]
AuthorColumn = Annotated[str | None, Option(metavar="NAME", help="A table's column of authors.")]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="A table's column of texts or paths.")]
TitleColumn = Annotated[str | None, Option(metavar="NAME", help="A table's column of titles.")]

# Computing.
Plugin = Annotated[list[Path] | None, Option(metavar="FILE", help="A .py or .toml file of compressors.")]
Jobs = Annotated[int | None, Option(min=1, help="Worker processes. [default: all cores]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Compress on a Dask cluster.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")]
Timeout = Annotated[
    float, Option(min=0.1, metavar="SECONDS", help="How long past its due a compressor counts as hung.")
]
TIMEOUT = 60.0


def typed(context: Context, but: tuple[str, ...] = ()) -> dict[str, Any]:
    """The arguments that the user gave, so that every default is the API's."""
    sources = {name: context.get_parameter_source(name) for name in context.params if name not in but}
    return {
        name: context.params[name] for name, source in sources.items() if source and source.name != "DEFAULT"
    }
