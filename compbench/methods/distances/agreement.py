"""How well a grouping, made without the labels, agrees with them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from compbench.methods.distances import Matrix, to_others
from compbench.methods.distances.trees import Fork, clades


class AuthorAgreement(NamedTuple):
    documents: list[int]
    #: Those whose nearest labelled neighbour has another author.
    strays: list[int]
    #: The fork under which stand all of them and no other author's.
    branch: Fork | None


@dataclass(frozen=True)
class Agreement:
    #: The authors with two documents or more, since the others have nothing to agree with.
    authors: dict[str, AuthorAgreement]
    #: The adjusted Rand index between the authors and the tree, cut into as many groups.
    rand_index: float

    @property
    def documents(self) -> int:
        return sum(len(author.documents) for author in self.authors.values())

    @property
    def strays(self) -> list[int]:
        return [stray for author in self.authors.values() for stray in author.strays]

    @property
    def nearest(self) -> float:
        """The share of the documents whose nearest neighbour has the same author."""
        return 1 - len(self.strays) / self.documents

    @property
    def branches(self) -> int:
        return sum(author.branch is not None for author in self.authors.values())


def agreement_of(
    authors: Sequence[str], distances: Matrix, linkage: Sequence[Sequence[float]], forks: Sequence[Fork]
) -> Agreement | None:
    """Documents with no label count neither for nor against. None, where the labels can tell nothing."""
    owned = defaultdict(list)
    for document, author in enumerate(authors):
        if author:
            owned[author].append(document)
    if len(owned) < 2 or max(map(len, owned.values())) < 2:
        return None
    from scipy.cluster.hierarchy import fcluster
    from sklearn.metrics import adjusted_rand_score

    labels = np.unique(authors, return_inverse=True)[1]
    labelled = np.flatnonzero(list(map(bool, authors)))
    others, same = to_others(distances)[:, labelled], labels[:, None] == labels[labelled]
    # A tie with another author's document is a miss.
    astray = others.min(axis=1, where=~same, initial=np.inf) <= others.min(axis=1, where=same, initial=np.inf)

    def clade(documents: Sequence[int]) -> int:
        return sum(1 << document for document in documents)

    # Where unlabelled documents make several forks fit, the smallest comes last.
    known, under = clade(labelled.tolist()), zip(clades(forks, range(len(authors))), forks, strict=True)
    branches = {leaves & known: fork for leaves, fork in reversed(list(under))}
    groups = fcluster(np.array(linkage), len(owned), "maxclust")
    return Agreement(
        {
            author: AuthorAgreement(own, [each for each in own if astray[each]], branches.get(clade(own)))
            for author, own in sorted(owned.items())
            if len(own) > 1
        },
        float(adjusted_rand_score(labels[labelled], groups[labelled])),
    )
