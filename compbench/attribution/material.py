"""From corpora to the material of trials: symbols, duplicates and groups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from compbench.attribution.trials import Material
from compbench.corpus import Document
from compbench.corpus.duplicates import find_duplicates
from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.units import prepare

# The units whose symbols are the text's own characters, so that a shortfall means text thrown away.
_DISCARDING = ("letters", "masked", "wordforms", "lemmas")
_MOST_DISCARDED, _MOST_DISCARDED_BY_CHOICE = 0.5, 0.9


@dataclass(frozen=True)
class Preparation:
    units: str
    language: str | None = None
    keep_duplicates: bool = False
    group_by: str | None = None
    #: Whether the user chose the units, which may then discard more before the work is refused.
    chosen: bool = False

    def material(
        self, known: Sequence[Document], questioned: Sequence[Document], engine: Engine
    ) -> tuple[Material, list[str]]:
        """The material, less the documents that the units leave empty, and notes for the user."""
        documents = [*known, *questioned]
        groups = groups_of(documents, self.group_by)
        symbols = prepare(documents, self.units, known, self.language, engine.cache, engine.map)
        notes = [self._sizes(known, symbols[: len(known)])]
        kept = [index for index, text in enumerate(symbols) if text]
        if emptied := [document.id for document, text in zip(documents, symbols, strict=True) if not text]:
            notes.append(f"Left out, as the units {self.units} leave nothing of them: {some(emptied)}.")
        documents = [documents[index] for index in kept]
        material = Material(
            documents,
            [symbols[index] for index in kept],
            known=sum(index < len(known) for index in kept),
            units=self.units,
            duplicates={} if self.keep_duplicates else duplicates_of(documents),
            groups={at: groups[index] for at, index in enumerate(kept) if groups[index]},
        )
        if len(material.candidates) < 2:
            found = f"only {material.candidates[0]}" if material.candidates else "none"
            raise CompbenchError(
                " ".join([f"At least two authors are needed, and there is {found}.", *notes[1:]])
            )
        return material, notes

    def _sizes(self, known: Sequence[Document], symbols: Sequence[str]) -> str:
        lengths = sorted(map(len, symbols))
        discarded = max(0.0, 1 - sum(lengths) / sum(len(document.text) for document in known))
        if self.units in _DISCARDING and discarded > (
            _MOST_DISCARDED_BY_CHOICE if self.chosen else _MOST_DISCARDED
        ):
            raise CompbenchError(
                f"The units {self.units} would discard {discarded:.0%} of this corpus, since they drop "
                "capitalised words and much that is not prose. Use --units raw for text with many capitals, "
                "or --units bytes for DNA, source code and other files."
            )
        sizes = f"{lengths[0]:,} to {lengths[-1]:,} a document, median {lengths[len(lengths) // 2]:,}"
        loss = f"; {discarded:.0%} discarded" if self.units in (*_DISCARDING, "raw", "bytes") else ""
        return f"Units {self.units}: {sum(lengths):,} symbols ({sizes}){loss}."


def groups_of(documents: Sequence[Document], group_by: str | None) -> list[str]:
    """Each document's value in a column; empty where it has none."""
    if group_by is None:
        return [""] * len(documents)
    column = group_by.strip().lower()
    columns = sorted({name for document in documents for name in document.metadata})
    if column not in columns:
        raise CompbenchError(
            f"--group-by: the corpus has no column {group_by!r}; it has {some(columns) or 'none'}. "
            "Columns come from a table, or from --labels."
        )
    return [author_key(document.metadata.get(column, "")) for document in documents]


def duplicates_of(documents: Sequence[Document]) -> dict[int, set[int]]:
    duplicates = defaultdict(set)
    for first, second, *_ in find_duplicates(documents):
        duplicates[first].add(second)
        duplicates[second].add(first)
    return dict(duplicates)


def under_known_names(test: Sequence[Document], authors: Sequence[str]) -> list[Document]:
    """Test documents with their authors spelt as the corpus spells them."""
    names = {author_key(author): author for author in authors}
    if absent := sorted({document.author for document in test if author_key(document.author) not in names}):
        raise CompbenchError(
            f"The test texts have authors with no text in the corpus: {some(absent)}. "
            "For texts of unknown authors, use `compbench attribute`."
        )
    renamed = (replace(document, author=names[author_key(document.author)]) for document in test)
    return sorted(renamed, key=lambda document: (document.author, document.digest))
