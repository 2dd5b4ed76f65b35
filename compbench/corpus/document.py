"""Documents and corpora, as every reader returns them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal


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


@dataclass(frozen=True, eq=False)
class Extract(Document):
    """A document as a format's reader finds it. Its author is the one that the file itself names."""

    #: What tells two authors of one name apart: an address, an account, or dates of life.
    person: str = ""
    #: Chats and mailboxes hold several people's writing, wherever the file is kept.
    medium: Literal["", "chat", "mailbox"] = ""


@dataclass(frozen=True)
class Corpus:
    """Documents ordered by author and digest, so that neither file names nor row order reach a score.

    Only `read_texts` keeps the order in which they were given.
    """

    name: str
    documents: tuple[Document, ...]
    #: What the user should know of the reading, a sentence each: files left out, labels merged.
    notes: tuple[str, ...] = ()
    #: What the labels are: "author", unless a table calls them "class", "label", "topic" or the like.
    label_name: str = "author"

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
        label = "author" if self.label_name == "author" else "label"
        counts = {label: len(self.authors), "document": len(self.documents)}
        counts["character"] = self.summary["characters"]
        sizes = (f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
        return f"Read {self.name}: {', '.join(sizes)}."
