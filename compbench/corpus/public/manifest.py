"""What each public corpus is: its source and terms, and its files with their labels and checksums."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from compbench.errors import CompbenchError

PREFIX = "public:"
FOLDER = Path(__file__).parent


class ListedFile(NamedTuple):
    path: str
    #: Empty for a text of unknown authorship, and for a table that holds its own labels.
    author: str
    #: The work of which it is one volume or version, where there are several.
    work: str
    #: Empty for the corpus proper; else "test", "disputed" or the like.
    part: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Manifest:
    name: str
    files: tuple[ListedFile, ...]
    about: str
    language: str
    terms: str
    citation: str
    note: str
    #: A repository on GitHub and its commit, or else a requirement that ships the files.
    repository: str = ""
    commit: str = ""
    package: str = ""
    #: For files that are tables: what the labels are called, and how many labels and documents there are.
    table: dict[str, Any] | None = None

    @property
    def source(self) -> str:
        if self.package:
            return f"the Python package {self.package}"
        return f"https://github.com/{self.repository}/tree/{self.commit}"

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def labels(self) -> int:
        return self.table["labels"] if self.table else len({file.author for file in self.files} - {""})

    @property
    def documents(self) -> int:
        return self.table["documents"] if self.table else len(self.files)

    @property
    def parts(self) -> list[str]:
        return sorted({file.part for file in self.files} - {""})


def manifests() -> dict[str, Manifest]:
    return _manifests_in(FOLDER)


def manifest_of(spec: str) -> tuple[Manifest, str]:
    """The manifest and the part that `public:NAME` or `public:NAME/PART` names. The prefix is optional."""
    name, _, part = spec.lower().removeprefix(PREFIX).strip().partition("/")
    manifest = manifests().get(name.replace("_", "-"))
    if manifest is None:
        raise CompbenchError(f"There is no public corpus {name!r}. There are {', '.join(manifests())}.")
    if part and part not in manifest.parts:
        parts = ", ".join(manifest.parts) or "none"
        raise CompbenchError(f"{PREFIX}{manifest.name} has no part {part!r}; it has {parts}.")
    return manifest, part


@cache
def _manifests_in(folder: Path) -> dict[str, Manifest]:
    described = tomllib.loads((folder / "corpora.toml").read_text("utf-8"))
    return {
        name: Manifest(name, _files(folder / f"{name}.tsv"), **facts) for name, facts in described.items()
    }


def _files(table: Path) -> tuple[ListedFile, ...]:
    _, *rows = csv.reader(table.read_text("utf-8").splitlines(), delimiter="\t")
    return tuple(
        ListedFile(path, author, work, part, int(size), sha256)
        for path, author, work, part, size, sha256 in rows
    )
