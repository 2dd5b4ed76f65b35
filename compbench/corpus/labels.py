"""A file's label, and the labels that a table gives to files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from unicodedata import normalize

from compbench.corpus.files import File
from compbench.corpus.spellings import author_key
from compbench.corpus.tables import Record, SourceTable
from compbench.errors import CompbenchError

__all__ = ["Label", "author_key", "labels_by_table"]


@dataclass(frozen=True)
class Label:
    author: str
    metadata: dict[str, str] = field(default_factory=dict)
    #: Where it comes from, which decides whether an author that the file itself names may overrule it.
    origin: Literal["given", "folder", "name", "guess"] = "given"


def labels_by_table(files: Sequence[File], table: SourceTable) -> tuple[dict[str, Label], list[Record]]:
    """The labels, and the rows that name no file. A row gives a path or its end, with or without suffix."""
    whole, endings = {}, defaultdict(list)
    for file in files:
        for name in dict.fromkeys((file.name, file.name.removesuffix(file.basename) + file.stem)):
            parts = _parts(name)
            whole[parts] = file.name
            for start in range(len(parts)):
                endings[parts[start:]].append(file.name)
    labels: dict[str, Label] = {}
    unmatched = []
    for record in table.records:
        parts = _parts(record.content)
        # The row's path may start above the folder, or below it.
        above = (whole[parts[start:]] for start in range(len(parts)) if parts[start:] in whole)
        names = endings.get(parts, [])
        names = [name for name in names if name == record.content.strip()] or names or list(above)[:1]
        if len(names) > 1:
            raise CompbenchError(
                f"Row {record.number} of {table.name} fits both {names[0]} and {names[1]}. Give its path."
            )
        if not names:
            unmatched.append(record)
            continue
        earlier = labels.setdefault(names[0], Label(record.author, record.metadata))
        if author_key(earlier.author) != author_key(record.author):
            raise CompbenchError(
                f"{table.name} gives {names[0]} to both {earlier.author!r} and {record.author!r}."
            )
    return labels, unmatched


def _parts(path: str) -> tuple[str, ...]:
    return tuple(
        part for part in re.split(r"[/\\]", normalize("NFC", path).strip().casefold()) if part != "."
    )
