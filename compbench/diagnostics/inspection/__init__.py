"""What in a corpus, other than style, could give its authors away."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from compbench.corpus import Corpus, Document
from compbench.corpus.duplicates import Duplicate, Duplicates
from compbench.diagnostics.inspection.authors import Doubt, Mention, doubtful_labels, names_in_texts
from compbench.diagnostics.inspection.boilerplate import Boilerplate, find_boilerplate
from compbench.diagnostics.inspection.typography import Habit, is_garbled, typography

__all__ = ["AuthorSize", "Copy", "Inspection", "inspect_corpus"]


@dataclass(frozen=True)
class AuthorSize:
    """In characters."""

    author: str
    documents: int
    characters: int
    shortest: int
    longest: int


@dataclass(frozen=True)
class Copy:
    """One of the pairs that join a group of duplicates. `document` is the shorter."""

    document: str
    other: str
    kind: str
    overlap: float
    same_author: bool
    group: int


@dataclass(frozen=True)
class Inspection:
    name: str
    notes: list[str]
    authors: list[AuthorSize]
    #: How many documents came in each encoding.
    encodings: dict[str, int]
    #: Documents that show signs of having been decoded wrongly at some time.
    garbled: list[str]
    labels: list[Doubt]
    duplicates: list[Copy]
    boilerplate: list[Boilerplate]
    names: list[Mention]
    typography: list[Habit]


def inspect_corpus(corpus: Corpus, as_stored: bool = False) -> Inspection:
    """Files read as stored are not text, so nothing is said of their typography."""
    documents = corpus.documents
    by_author = defaultdict(list)
    for document in documents:
        by_author[document.author].append(document)
    duplicates = Duplicates(documents)
    # Groups with several authors come first, and then the largest.
    groups = sorted(
        duplicates.groups, key=lambda group: (len({documents[at].author for at in group}) == 1, -len(group))
    )
    numbers = {at: number for number, group in enumerate(groups, 1) for at in group}
    copies = (_copy(documents, pair, numbers[pair.first]) for pair in duplicates.links)
    # What copies of one text share is no boilerplate, and no habit of their author's.
    longest = {max(group, key=lambda at: len(documents[at].text)) for group in groups}
    distinct = [document for at, document in enumerate(documents) if at in longest or at not in numbers]
    encodings = Counter(document.metadata.get("encoding", "") for document in documents)
    return Inspection(
        name=corpus.name,
        notes=list(corpus.notes),
        authors=[_size(author, own) for author, own in by_author.items()],
        encodings={name: count for name, count in encodings.most_common() if name},
        garbled=[] if as_stored else [document.id for document in documents if is_garbled(document.text)],
        labels=doubtful_labels(by_author),
        duplicates=sorted(copies, key=lambda copy: (copy.group, copy.same_author, -copy.overlap)),
        boilerplate=find_boilerplate(distinct),
        names=names_in_texts(by_author),
        typography=[] if as_stored else typography([document for document in distinct if document.author]),
    )


def _size(author: str, documents: list[Document]) -> AuthorSize:
    lengths = [len(document.text) for document in documents]
    return AuthorSize(author, len(lengths), sum(lengths), min(lengths), max(lengths))


def _copy(documents: tuple[Document, ...], pair: Duplicate, group: int) -> Copy:
    shorter, longer = sorted((documents[at] for at in pair[:2]), key=lambda document: len(document.text))
    return Copy(shorter.id, longer.id, pair.kind, pair.overlap, shorter.author == longer.author, group)
