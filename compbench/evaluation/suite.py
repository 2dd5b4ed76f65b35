"""The suite's design: fixed trials on each public corpus.

Works are dealt to folds by their names, so the trials depend on the manifests and on nothing random.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from compbench.cache import key_of
from compbench.corpus import Document
from compbench.corpus.public import WORK, public_corpus, public_test
from compbench.data.preparation import Preparation
from compbench.data.prepared import PreparedCorpus
from compbench.data.spans import Span, spread
from compbench.data.trials import Split, Trials
from compbench.methods.context import current

#: Raise it with any change to the tasks, the manifests, or what the readers and units make of these texts.
VERSION = 1


class SuiteTask(NamedTuple):
    corpus: str
    #: Its column in a table.
    title: str
    reference_size: int
    probe_size: int
    #: For each author, in each fold.
    probes: int
    units: str = "letters"


TASKS = (
    SuiteTask("english-novels", "en", 100_000, 5000, 3),
    SuiteTask("russian-novels", "ru", 100_000, 2500, 6),
    SuiteTask("czech-novels", "cs", 80_000, 2500, 6),
    SuiteTask("greek-drama", "grc", 80_000, 1000, 20),
    SuiteTask("federalist", "fed", 12_000, 1000, 20),
    SuiteTask("sotu", "sotu", 40_000, 1000, 3),
    SuiteTask("r8", "r8", 30_000, 1000, 25, "raw"),
)

#: An author needs this many characters for each symbol of a reference, since the units discard some.
_CHARACTERS_A_SYMBOL = 1.25
#: A reference takes an equal share from each document, so thousands of them would give only scraps.
_MOST_DOCUMENTS = 100


def trials_of(task: SuiteTask) -> Trials:
    """Two folds, each probed against the other; or, where a split is published, its test half alone."""
    known, test = public_corpus(task.corpus).documents, public_test(task.corpus)
    halves = [_sample(known), _sample(test.documents)] if test else _folds(known)
    probed = [1] if test else [0, 1]
    authors = set.intersection(*(_rich_authors(halves[1 - half], task.reference_size) for half in probed))
    documents = sorted(
        (document for document in chain(*halves) if document.author in authors),
        key=lambda document: (document.author, document.id),
    )
    preparation = Preparation(task.units, keep_duplicates=True, chosen=True)
    corpus, _ = preparation.corpus(documents, current().engine)
    splits = [_split(corpus, halves[half], task) for half in probed]
    return Trials(corpus, splits, task.probe_size, task.reference_size)


def digest_of(trials: Trials) -> str:
    """Of the very symbols that are compressed."""
    spans = [*trials.probes, *chain(*trials.references)]
    return key_of(trials.reference_of.tobytes(), *trials.corpus.data(spans, wants_text=True))[:16]


def _by_author(documents: Iterable[Document]) -> Iterable[list[Document]]:
    owned = defaultdict(list)
    for document in sorted(documents, key=lambda document: document.id):
        owned[document.author].append(document)
    return owned.values()


def _folds(documents: Sequence[Document]) -> list[list[Document]]:
    """Each author's works go to the two folds by turns, a work's volumes together."""
    folds: list[list[Document]] = [[], []]
    for owned in _by_author(documents):
        turns: dict[str, int] = {}
        for document in owned:
            folds[turns.setdefault(document.metadata[WORK] or document.id, len(turns)) % 2].append(document)
    return folds


def _sample(documents: Sequence[Document]) -> list[Document]:
    return list(chain(*(_evenly(owned, _MOST_DOCUMENTS) for owned in _by_author(documents))))


def _evenly(documents: Sequence[Document], most: int) -> list[Document]:
    count = min(most, len(documents))
    return [documents[place * len(documents) // count] for place in range(count)]


def _rich_authors(documents: Sequence[Document], reference_size: int) -> set[str]:
    """Only those who fill a reference take part, so that no candidate wins by its length."""
    return {
        owned[0].author
        for owned in _by_author(documents)
        if sum(len(document.text) for document in owned) >= _CHARACTERS_A_SYMBOL * reference_size
    }


def _split(corpus: PreparedCorpus, half: Sequence[Document], task: SuiteTask) -> Split:
    wholes = dict(zip(corpus.documents, corpus.wholes, strict=True))
    held_out = [document for document in half if document in wholes]

    def probes(owned: Sequence[Document]) -> Iterator[Span]:
        chosen = _evenly(owned, task.probes)
        for place, document in enumerate(chosen):
            yield from spread(wholes[document], task.probe_size, len(range(place, task.probes, len(chosen))))

    spans = sorted(chain(*map(probes, _by_author(held_out))))
    return Split(spans, frozenset(wholes[document].document for document in held_out))
