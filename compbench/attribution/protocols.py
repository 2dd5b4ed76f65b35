"""Protocols: which documents are probed, and which are held out with them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from compbench.attribution.trials import Material, Span, Split, Trials, spread
from compbench.cache import key_of
from compbench.errors import CompbenchError

PROTOCOLS = ("holdout", "loo", "kfold")
#: `holdout` takes further controls from each author until it has this many, if the authors can spare them.
USABLE_CONTROLS = 30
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

    def trials(self, material: Material) -> Trials:
        return Trials(material, self.splits(material), self.probe_size, self.reference_size)

    def splits(self, material: Material) -> list[Split]:
        if self.name == "test":
            splits = [Split(self._probes(material, range(material.known, len(material.documents))))]
        elif self.name == "loo":
            splits = [Split(self._probes(material, probed_documents(material)))]
        else:
            sides = self._controls(material) if self.name == "holdout" else self._folds(material)
            splits = [
                Split(self._probes(material, probed), frozenset(held_out)) for probed, held_out in sides
            ]
        if not any(split.probes for split in splits):
            raise CompbenchError(
                "There is nothing to test: no author has a second, unrelated text to hold out. "
                "Add texts, or give the test texts with --test."
            )
        return [split for split in splits if split.probes]

    def _probes(self, material: Material, documents: Iterable[int]) -> list[Span]:
        spans = (material.wholes[index] for index in sorted(documents))
        return [probe for span in spans for probe in spread(span, self.probe_size, self.probes_per_text)]

    def _lot(self, material: Material, document: int) -> str:
        # By content, so that neither a file's name nor its place decides.
        return key_of(str(self.seed), material.documents[document].digest)

    def _controls(self, material: Material) -> list[tuple[list[int], list[int]]]:
        probed = set(probed_documents(material))
        authors = [documents for documents in material.by_candidate if documents[0] in probed]
        controls, held_out = [], []
        for documents in authors:
            wanted = min(math.ceil(USABLE_CONTROLS / len(authors)), len(documents) // _DOCUMENTS_PER_CONTROL)
            filled = {index: min(material.wholes[index].length, self.probe_size or 0) for index in documents}
            chosen = sorted(documents, key=lambda index: (-filled[index], self._lot(material, index)))[
                : wanted or 1
            ]
            controls += chosen
            # The rest of a control's group goes with it, as long as its author keeps a reference.
            groups = {material.groups.get(index) for index in chosen} - {None}
            mates = [index for index in documents if index in chosen or material.groups.get(index) in groups]
            held_out += mates if len(mates) < len(documents) else chosen
        return [(controls, held_out)]

    def _folds(self, material: Material) -> list[tuple[list[int], list[int]]]:
        """Related documents share a fold, and each author is spread over the folds as evenly as may be."""
        members = defaultdict(list)
        for index in probed_documents(material):
            members[material.clusters[index]].append(index)
        if len(members) == 1:
            return []
        folds: list[list[int]] = [[] for _ in range(min(self.folds, len(members)))]
        placed: Counter[tuple[int, int]] = Counter()
        for cluster in sorted(
            members.values(), key=lambda cluster: (-len(cluster), self._lot(material, cluster[0]))
        ):
            labels = [material.labels[index] for index in cluster]
            crowding = [
                (sum(placed[label, at] for label in labels), len(fold)) for at, fold in enumerate(folds)
            ]
            emptiest = crowding.index(min(crowding))
            folds[emptiest] += cluster
            placed.update((label, emptiest) for label in labels)
        return [(fold, fold) for fold in folds]


def probed_documents(material: Material) -> list[int]:
    """The known documents that can be probes: those of authors with a second text, or a second group."""
    return [
        index
        for owned in material.by_candidate
        if len({material.groups.get(index, index) for index in owned}) > 1
        for index in owned
    ]
