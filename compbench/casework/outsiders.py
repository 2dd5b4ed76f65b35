"""Whether the closest candidate is more than that: a test that few outsiders pass."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from compbench.casework.known import KnownTexts
from compbench.corpus import Document
from compbench.corpus.duplicates import DuplicateIndex
from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.methods.attributors.ensemble import FittedEnsemble, RidgeEnsemble
from compbench.methods.attributors.likeness import FEWEST_AUTHORS
from compbench.plugin import References
from compbench.stats.normalisation import Scores

LEVEL = 0.05
#: The outsiders' spread is only estimated, so likeness follows Student's t with so many degrees of freedom.
_DEGREES_AN_AUTHOR = 4


def outsider_chances(likeness: Scores, candidates: int) -> Scores:
    """Texts by authors: that a text by none of so many candidates is at least this like one of them.

    Nothing speaks for an author whom the text is less like than it is like someone else.
    """
    from scipy.special import stdtr

    below = stdtr(_DEGREES_AN_AUTHOR * likeness.shape[1], likeness)
    return np.where(likeness == likeness.max(axis=1, keepdims=True), 1 - below**candidates, 1.0)


def chances_after(references: References, probes: Sequence[str]) -> Scores:
    """Probes by candidates, for texts as they are given. With too few candidates, every chance is 1."""
    fitted, count = RidgeEnsemble().fit(references), len(set(references.labels))
    likeness = fitted.weigh(probes)[1] if isinstance(fitted, FittedEnsemble) else None
    return np.ones((len(probes), count)) if likeness is None else outsider_chances(likeness, count)


def lineup(known: KnownTexts, background: Sequence[Document] = ()) -> KnownTexts | None:
    """The authors among whom likeness is measured, by the ensemble whatever the method. None if too few."""
    if len({document.author for document in (*known.documents, *background)}) < FEWEST_AUTHORS:
        return None
    if isinstance(known.attributor, RidgeEnsemble) and not background:
        return known
    units = "bytes" if known.preparation.units == "bytes" else "raw"
    return KnownTexts(
        RidgeEnsemble(), replace(known.preparation, units=units), [*known.documents, *background]
    )


def other_authors(known: KnownTexts, background: Sequence[Document]) -> tuple[list[Document], list[str]]:
    """The background without the candidates, who are found by name or by a duplicate of a known text."""
    copied = DuplicateIndex(known.documents).matches(background)
    names = [
        *known.documents,
        *(document for document, copies in zip(background, copied, strict=True) if copies),
    ]
    taken = {author_key(document.author) for document in names}
    left_out = sorted({document.author for document in background if author_key(document.author) in taken})
    others = [document for document in background if document.author not in left_out]
    return others, [f"Left out of the background, as candidates: {some(left_out)}."] * bool(left_out)
