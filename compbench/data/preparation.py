"""From documents to a prepared corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from compbench.corpus import Document
from compbench.corpus.duplicates import DuplicateIndex
from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.data.prepared import PreparedCorpus
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.units import prepare

#: PAN's label for a test text by none of the candidates.
OUTSIDER = "<UNK>"
# The units whose symbols are the text's own characters, so that a shortfall means text thrown away.
_DISCARDING = ("letters", "masked", "wordforms", "lemmas")
# A sequence, such as DNA or a protein, has no more kinds of symbol than this, and hardly any white space.
_SEQUENCE_SYMBOLS, _SEQUENCE_SPACES = 32, 0.1
_MOST_DISCARDED, _MOST_DISCARDED_BY_CHOICE = 0.5, 0.9


@dataclass(frozen=True)
class Preparation:
    units: str
    language: str | None = None
    keep_duplicates: bool = False
    group_by: str | None = None
    #: Whether the user chose the units, which may then discard more before the work is refused.
    chosen: bool = False

    def corpus(self, known: Sequence[Document], engine: Engine) -> tuple[PreparedCorpus, list[str]]:
        """The corpus, less the documents that the units leave empty, and notes for the user."""
        corpus, emptied = self._extended(PreparedCorpus([], [], 0, self.units), known, known, engine)
        notes = [self._sizes(known, corpus.symbols or [""]), *emptied]
        corpus = replace(
            corpus, known=len(corpus.documents), copies="none" if self.keep_duplicates else "near"
        )
        if len(corpus.candidates) < 2:
            found = f"only {corpus.candidates[0]}" if corpus.candidates else "none"
            raise CompbenchError(
                " ".join([f"At least two authors are needed, and there is {found}.", *emptied])
            )
        if corpus.copies == "near" and are_sequences(known):
            corpus.copies = "exact"
            notes.append(
                "These are sequences, whose likeness is the evidence. Only exact copies are duplicates."
            )
        return corpus, notes

    def with_questioned(
        self,
        corpus: PreparedCorpus,
        questioned: Sequence[Document],
        engine: Engine,
        index_of: Callable[[Sequence[Document]], DuplicateIndex] = DuplicateIndex,
    ) -> tuple[PreparedCorpus, list[str]]:
        """A corpus with documents that are only to be probed, and notes for the user."""
        whole, notes = self._extended(corpus, questioned, corpus.documents, engine)
        if corpus.copies == "near":
            found = index_of(corpus.documents).matches(whole.documents[corpus.known :])
            whole.duplicates = dict(enumerate(found, corpus.known))
        return whole, notes

    def _extended(
        self, corpus: PreparedCorpus, new: Sequence[Document], known: Sequence[Document], engine: Engine
    ) -> tuple[PreparedCorpus, list[str]]:
        # A questioned text need not have the column.
        groups = groups_of([*corpus.documents, *new], self.group_by)[corpus.known :]
        symbols = prepare(new, self.units, known, self.language, engine.cache, engine.map)
        kept = [index for index, text in enumerate(symbols) if text]
        emptied = [document.id for document, text in zip(new, symbols, strict=True) if not text]
        extended = replace(
            corpus,
            documents=[*corpus.documents, *(new[index] for index in kept)],
            symbols=[*corpus.symbols, *(symbols[index] for index in kept)],
            groups={
                **corpus.groups,
                **{at: groups[i] for at, i in enumerate(kept, corpus.known) if groups[i]},
            },
        )
        return extended, [
            f"Left out, as the units {self.units} leave nothing of them: {some(emptied)}."
        ] * bool(emptied)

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


def sample_of(documents: Sequence[Document]) -> str:
    """Some text from the middles of documents all over a corpus."""
    spread = documents[:: max(1, len(documents) // 100)]
    return "".join(each.text[(start := max(0, len(each.text) // 2 - 1000)) : start + 2000] for each in spread)


def are_sequences(documents: Sequence[Document]) -> bool:
    """Written in a few ASCII letters, with no words, or in blocks of ten."""
    sample = sample_of(documents).lower()
    symbols = "".join(sample.split())
    unspaced = len(sample) - len(symbols) <= _SEQUENCE_SPACES * len(sample)
    return unspaced and symbols.isascii() and len(set(symbols)) <= _SEQUENCE_SYMBOLS


def under_known_names(test: Sequence[Document], authors: Sequence[str]) -> list[Document]:
    """Test documents with their authors spelt as the corpus spells them, and any outsiders' last."""
    names = {author_key(author): author for author in (*authors, OUTSIDER)}
    if absent := sorted({document.author for document in test if author_key(document.author) not in names}):
        raise CompbenchError(
            f"The test texts have authors with no text in the corpus: {some(absent)}. "
            f"To score them as outsiders, label them {OUTSIDER}. "
            "For texts of unknown authors, use `compbench attribute`."
        )
    renamed = [replace(document, author=names[author_key(document.author)]) for document in test]
    if all(document.author == OUTSIDER for document in renamed):
        raise CompbenchError("No test text is by a candidate, so there is nobody to rank.")
    return sorted(renamed, key=lambda each: (each.author == OUTSIDER, each.author, each.digest))
