"""A file as the reader of its format gets it."""

from dataclasses import dataclass
from functools import cached_property

from compbench.corpus.decoding import decode, tidy_text
from compbench.corpus.document import Extract
from compbench.corpus.notes import Notes


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    #: The encoding that the user gave, if any.
    encoding: str | None
    notes: Notes

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return decode(self.name, self.data, self.encoding, self.notes)

    @property
    def text(self) -> str:
        return self._decoded[0]

    @property
    def metadata(self) -> dict[str, str]:
        """Formats such as PDF are never decoded as a whole, and so have no encoding."""
        return {"encoding": self._decoded[1]} if "_decoded" in vars(self) else {}

    def whole(self, text: str, author: str = "", person: str = "") -> list[Extract]:
        """The file as one document."""
        return [Extract(self.name, author, tidy_text(text), metadata=self.metadata, person=person)]
