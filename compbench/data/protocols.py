"""Protocols: which documents are probed, and which are held out with them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from compbench.cache import key_of
from compbench.data.prepared import PreparedCorpus
from compbench.data.spans import Span, spread
from compbench.data.trials import Split, Trials
from compbench.errors import CompbenchError

PROTOCOLS = ("holdout", "loo", "kfold")
USUAL_CONTROLS = 30
_DOCUMENTS_PER_CONTROL = 5


@dataclass(frozen=True)
class Protocol:
    #: One of PROTOCOLS, or `test` to probe the documents that are not known.
    name: str = "holdout"
    seed: int = 0
    probe_size: int | None = None
    probes_per_text: int = 1
    reference_size: int | None = None
    folds: int = 5
    #: `holdout` takes further controls from each author until it has this many, if they can be spared.
    controls: int = USUAL_CONTROLS

    def trials(self, corpus: PreparedCorpus) -> Trials:
        return Trials(corpus, self.splits(corpus), self.probe_size, self.reference_size)

    def splits(self, corpus: PreparedCorpus) -> list[Split]:
        if self.name == "test":
            splits = [Split(self._probes(corpus, range(corpus.known, len(corpus.documents))))]
        elif self.name == "loo":
            splits = [Split(self._probes(corpus, probed_documents(corpus)))]
        else:
            sides = self._controls(corpus) if self.name == "holdout" else self._folds(corpus)
            splits = [Split(self._probes(corpus, probed), frozenset(held_out)) for probed, held_out in sides]
        if not any(split.probes for split in splits):
            raise CompbenchError(
                "There is nothing to test: no author has a second, unrelated text to hold out. "
                "Add texts, or give the test texts with --test."
            )
        return [split for split in splits if split.probes]

    def _probes(self, corpus: PreparedCorpus, documents: Iterable[int]) -> list[Span]:
        spans = (corpus.wholes[index] for index in sorted(documents))
        return [probe for span in spans for probe in spread(span, self.probe_size, self.probes_per_text)]

    def _lot(self, corpus: PreparedCorpus, document: int) -> str:
        # By content, so that neither a file's name nor its place decides.
        return key_of(str(self.seed), corpus.documents[document].digest)

    def _controls(self, corpus: PreparedCorpus) -> list[tuple[list[int], list[int]]]:
        probed = set(probed_documents(corpus))
        authors = [documents for documents in corpus.by_candidate if documents[0] in probed]
        controls, held_out = [], []
        for documents in authors:
            wanted = min(math.ceil(self.controls / len(authors)), len(documents) // _DOCUMENTS_PER_CONTROL)
            filled = {index: min(corpus.wholes[index].length, self.probe_size or 0) for index in documents}
            chosen = sorted(documents, key=lambda index: (-filled[index], self._lot(corpus, index)))[
                : wanted or 1
            ]
            controls += chosen
            # The rest of a control's group goes with it, as long as its author keeps a reference.
            groups = {corpus.groups.get(index) for index in chosen} - {None}
            mates = [index for index in documents if index in chosen or corpus.groups.get(index) in groups]
            held_out += mates if len(mates) < len(documents) else chosen
        return [(controls, held_out)]

    def _folds(self, corpus: PreparedCorpus) -> list[tuple[list[int], list[int]]]:
        """Related documents share a fold, and each author is spread over the folds as evenly as may be."""
        members = defaultdict(list)
        for index in probed_documents(corpus):
            members[corpus.clusters[index]].append(index)
        if len(members) == 1:
            return []
        folds: list[list[int]] = [[] for _ in range(min(self.folds, len(members)))]
        placed: Counter[tuple[int, int]] = Counter()
        for cluster in sorted(
            members.values(), key=lambda cluster: (-len(cluster), self._lot(corpus, cluster[0]))
        ):
            labels = [corpus.labels[index] for index in cluster]
            crowding = [
                (sum(placed[label, at] for label in labels), len(fold)) for at, fold in enumerate(folds)
            ]
            emptiest = crowding.index(min(crowding))
            folds[emptiest] += cluster
            placed.update((label, emptiest) for label in labels)
        return [(fold, fold) for fold in folds]


def probed_documents(corpus: PreparedCorpus) -> list[int]:
    """The known documents that can be probes: those of authors with a second text, or a second group."""
    return [
        index
        for owned in corpus.by_candidate
        if len({corpus.groups.get(index, index) for index in owned}) > 1
        for index in owned
    ]
