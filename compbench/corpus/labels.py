"""Whose text a file is, by its path or by a table of labels, and one spelling for each author."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from compbench.corpus.files import File
from compbench.corpus.notes import Notes
from compbench.corpus.tables import Record, Table
from compbench.errors import CompbenchError


@dataclass(frozen=True)
class Label:
    author: str
    metadata: dict[str, str] = field(default_factory=dict)


def labels_by_layout(files: Sequence[File]) -> dict[str, Label]:
    """A folder for each author, or `Author_Title` names, whichever most files follow.

    A file that follows the other layout counts only if the rest know its author, so that a stray
    `notes_old.txt` or `drafts/` makes no new candidate.
    """
    nested, flat = {}, {}
    for file in files:
        *folders, _ = file.name.split("/")
        if folders:
            nested[file.name] = Label(folders[0], {"folder": "/".join(folders[1:])} if folders[1:] else {})
        elif len(parts := re.split(r"_| [-–—] ", file.stem, maxsplit=1)) == 2 and parts[0].strip():
            flat[file.name] = Label(parts[0])
    most, rest = (nested, flat) if len(nested) >= len(flat) else (flat, nested)
    known = set(map(author_key, {label.author for label in most.values()}))
    return most | {name: label for name, label in rest.items() if author_key(label.author) in known}


def labels_by_table(files: Sequence[File], table: Table) -> tuple[dict[str, Label], list[Record]]:
    """The labels, and the rows that name no file. A row gives a path or its end, with or without suffix."""
    whole, endings = {}, defaultdict(list)
    for file in files:
        for name in dict.fromkeys((file.name, file.name[: len(file.name) - len(file.suffix)])):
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


def spellings(authors: Iterable[str], notes: Notes) -> dict[str, str]:
    """One spelling for labels that differ only in case, spaces or Unicode form."""
    counts = Counter(authors)
    variants = defaultdict(list)
    for author in sorted(counts):
        variants[author_key(author)].append(author)
    usual: dict[str, str] = {}
    for labels in variants.values():
        # A capitalised spelling beats a more frequent one that is all in one case.
        best = max(labels, key=lambda label: (not label.islower() and not label.isupper(), counts[label]))
        best = " ".join(normalize("NFC", best).split())
        usual |= dict.fromkeys(labels, best)
        if len(labels) > 1 and best:
            notes.add(f"Read {' and '.join(map(repr, labels))} as one author, {best}.")
    return usual


def author_key(author: str) -> str:
    """Equal for two spellings of one author."""
    return "".join(normalize("NFC", author).casefold().replace("_", " ").split()) or author.strip()
