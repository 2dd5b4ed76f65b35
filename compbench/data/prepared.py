"""Documents with their symbols, and the one rule of which are related."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from compbench.cache import key_of
from compbench.corpus import Document
from compbench.corpus.duplicates import Duplicates
from compbench.data.spans import Reference, Span
from compbench.plugin import Data
from compbench.units import Alphabet


@dataclass(eq=False)
class PreparedCorpus:
    """The known documents come first, and any others are only probed."""

    documents: Sequence[Document]
    symbols: Sequence[str]
    known: int
    units: str
    #: Which copies among the known documents are related. They are sought when first needed.
    copies: Literal["near", "exact", "none"] = "none"
    #: Duplicates that were found beforehand: for each document, the known ones.
    duplicates: Mapping[int, Set[int]] = field(default_factory=dict)
    #: For each document that has one, its group under --group-by.
    groups: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._data: dict[bool, dict[Span, Data]] = {True: {}, False: {}}

    def without(self, excluded: Set[int]) -> "PreparedCorpus":
        """The known documents alone, less some."""
        kept = [index for index in range(self.known) if index not in excluded]
        return replace(
            self,
            documents=[self.documents[index] for index in kept],
            symbols=[self.symbols[index] for index in kept],
            known=len(kept),
            duplicates={},
            groups={at: self.groups[index] for at, index in enumerate(kept) if index in self.groups},
        )

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        return tuple(sorted({document.author for document in self.documents[: self.known]}))

    @cached_property
    def by_candidate(self) -> list[list[int]]:
        owned = defaultdict(list)
        for index, document in enumerate(self.documents[: self.known]):
            owned[document.author].append(index)
        return [owned[name] for name in self.candidates]

    @cached_property
    def labels(self) -> list[int]:
        """Each known document's candidate."""
        numbers = {name: number for number, name in enumerate(self.candidates)}
        return [numbers[document.author] for document in self.documents[: self.known]]

    @cached_property
    def references(self) -> list[Reference]:
        """All of each candidate's documents."""
        return [tuple(self.wholes[index] for index in owned) for owned in self.by_candidate]

    def related(self, document: int) -> set[int]:
        """The known documents that must never stand in a document's references, itself among them."""
        mates = self._members[self.groups[document]] if document in self.groups else ()
        return {index for index in (document, *self.duplicates_of(document), *mates) if index < self.known}

    def duplicates_of(self, document: int) -> Set[int]:
        if self.copies == "exact":
            return self._by_digest.get(self.documents[document].digest, set()) - {document}
        if self.copies == "near" and document < self.known:
            return self._near.of(document) - {document}
        return self.duplicates.get(document, set())

    @cached_property
    def _near(self) -> Duplicates:
        return Duplicates(self.documents[: self.known])

    @cached_property
    def _by_digest(self) -> dict[str, set[int]]:
        copies = defaultdict(set)
        for index, document in enumerate(self.documents[: self.known]):
            copies[document.digest].add(index)
        return copies

    @cached_property
    def _members(self) -> dict[str, list[int]]:
        members = defaultdict(list)
        for index, group in self.groups.items():
            members[group].append(index)
        return members

    @cached_property
    def clusters(self) -> list[int]:
        """For each known document, the first that it is related to, however indirectly."""
        cluster = [-1] * self.known
        for first in range(self.known):
            reached = [first]
            while reached:
                if cluster[index := reached.pop()] < 0:
                    cluster[index] = first
                    reached += self.related(index)
        return cluster

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols[: self.known], as_stored=self.units == "bytes")

    @cached_property
    def digest(self) -> str:
        texts = zip(self.documents, self.symbols, strict=True)
        parts = (document.digest + ("" if own is document.text else key_of(own)) for document, own in texts)
        return key_of(self.units, self.copies, repr((self.labels, self.groups)), *parts)

    @cached_property
    def wholes(self) -> list[Span]:
        return [Span(index, 0, len(symbols)) for index, symbols in enumerate(self.symbols)]

    def data(self, spans: Iterable[Span], wants_text: bool) -> list[Data]:
        """What a compressor is given for each span."""
        made = self._data[wants_text]

        def make(span: Span) -> Data:
            made[span] = self.alphabet.data(self.symbols[span.document][span.start : span.stop], wants_text)
            return made[span]

        return [made.get(span) or make(span) for span in spans]

    def source_text(self, span: Span) -> str:
        """The same stretch of the document as it was read, located by proportion."""
        text, length = self.documents[span.document].text, len(self.symbols[span.document])
        return text[len(text) * span.start // length : len(text) * span.stop // length]
