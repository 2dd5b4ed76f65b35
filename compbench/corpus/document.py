"""Documents and corpora, as every reader returns them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True, eq=False)
class Document:
    """A text with an id and an author. The author is empty where none is known."""

    id: str
    author: str
    #: Decoded, in NFC, with LF line ends. A file read as stored has one Latin-1 character a byte.
    text: str
    #: The file's own CoNLL-U, if it came tagged.
    conllu: str | None = None
    #: The encoding, and a table's other columns, under lower-case names.
    metadata: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """Identifies the text, whatever its name, label or file format."""
        return hashlib.sha256(self.text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


@dataclass(frozen=True)
class Corpus:
    """Documents ordered by author and digest, so that neither file names nor row order reach a score."""

    name: str
    documents: tuple[Document, ...]
    #: What the user should know of the reading, a sentence each: files left out, labels merged.
    notes: tuple[str, ...] = ()

    @property
    def authors(self) -> list[str]:
        return sorted({document.author for document in self.documents} - {""})

    @property
    def fingerprint(self) -> str:
        lines = "\n".join(f"{document.author}\t{document.digest}" for document in self.documents)
        return hashlib.sha256(lines.encode()).hexdigest()[:16]

    @property
    def summary(self) -> dict[str, Any]:
        """What a saved result records of its corpus."""
        return {
            "name": self.name,
            "fingerprint": self.fingerprint,
            "authors": len(self.authors),
            "documents": len(self.documents),
            "characters": sum(len(document.text) for document in self.documents),
        }

    @property
    def description(self) -> str:
        counts = {"author": len(self.authors), "document": len(self.documents)}
        counts["character"] = self.summary["characters"]
        sizes = (f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
        return f"Read {self.name}: {', '.join(sizes)}."
