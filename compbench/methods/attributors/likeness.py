"""How much more a text is like an author than an outsider's text would be.

Scores only compare candidates, so some candidate always comes first. Here each author is left out of the
ridge in turn, to see how like the others an outsider comes out.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import members
from compbench.plugin import HeldOut
from compbench.stats.normalisation import Scores
from compbench.storage.plain import plain

#: With one author left out, two must remain to be told apart.
FEWEST_AUTHORS = 3
#: Outsiders differ in likeness with a variance of about this over the number of authors. A few known authors
#: show little of that, so the figure counts as so many pairs of them.
_USUAL_VARIANCE, _USUAL_PAIRS = 0.12, 30
#: An author's variance is drawn towards the common one as if by so many outsiders, and a text's towards 1.
_PRIOR_OUTSIDERS, _PRIOR_AUTHORS = 6, 10
#: The standard score that a text loses for each spread by which it is less typical than known pieces so
#: many spreads above their mean.
_ATYPICAL, _TYPICAL = 0.4, 0.5
#: The outsiders' spread is at least this share of the likeness of an author's own texts.
_OWN_SHARE = 0.42


@plain
class Likeness:
    """Standard scores, which are about normal for a text by none of the authors."""

    def __init__(
        self,
        precision: Scores,
        neutral: NDArray[np.floating],
        outsiders: Iterable[tuple[int, Scores, Scores]],
        typicality: Scores,
        held_out: HeldOut,
    ) -> None:
        """`outsiders` has an author, and their pieces' outputs and the precision of a fit without them.

        A probe's outputs will lack `neutral`. `typicality` is how near each known piece is to their mean.
        `held_out` has the outputs for pieces whose document was left out.
        """
        count = len(precision)
        self._projection, self._neutral = _projection(precision), neutral
        offsets, noise = [], []
        for author, outputs, reduced in outsiders:
            others = np.arange(count) != author
            found = outputs[:, others] @ _projection(reduced[np.ix_(others, others)])
            # With one author fewer, outsiders spread more.
            found *= np.sqrt((count - 1) / count)
            offsets.append(np.insert(found.mean(axis=0) ** 2, author, np.nan))
            noise.append(np.insert(found.var(axis=0), author, np.nan))
        seen, pairs = np.isfinite(offsets).sum(axis=0), len(offsets) * (count - 2) / 2
        common = (pairs * np.nanmean(offsets) + _USUAL_PAIRS * _USUAL_VARIANCE / count) / (
            pairs + _USUAL_PAIRS
        )
        between = (np.nansum(offsets, axis=0) + _PRIOR_OUTSIDERS * common) / (seen + _PRIOR_OUTSIDERS)
        self._spreads = np.maximum(np.sqrt(between + np.nanmean(noise, axis=0)), self._least_spread(held_out))
        self._typical = float(typicality.mean()), max(float(typicality.std()), 1e-6)

    def standardised(self, outputs: Scores, typicality: Scores) -> Scores:
        """Texts by authors; higher is more alike."""
        found = np.einsum("ta,ab->tb", outputs + self._neutral, self._projection) / self._spreads
        # A text that is far from some authors and near others by much is near the nearest by chance.
        rest = np.sort(found, axis=1)[:, :-1]
        variance = (rest.var(axis=1) * rest.shape[1] + _PRIOR_AUTHORS) / (rest.shape[1] - 1 + _PRIOR_AUTHORS)
        mean, spread = self._typical
        shortfall = np.maximum((mean - typicality) / spread + _TYPICAL, 0)
        return np.asarray(found / np.sqrt(variance)[:, None] - _ATYPICAL * shortfall[:, None])

    def _least_spread(self, held_out: HeldOut) -> float:
        """Where authors keep to their subjects, as journalists do, an outsider may share a candidate's.

        Few of the known authors show that. So a text must also come nearly as close as an author's own other
        documents do, as far as there are enough of those to tell.
        """
        if not len(held_out.labels):
            return 0
        own = ((held_out.scores + self._neutral) @ self._projection)[
            np.arange(len(held_out.labels)), held_out.labels
        ]
        documents = np.median([len(set(held_out.texts[at].tolist())) for at in members(held_out.labels)])
        return float(_OWN_SHARE * own.mean() * (documents - 1) / (documents + 1))


def _projection(precision: Scores) -> Scores:
    """From outputs to how far a text lies from the authors' centre towards each, whose own lie near 1.

    The precision's inverse holds the products of the authors' means, without the directions in which one
    author's pieces differ. An eccentric author says least about where the centre is.
    """
    centring = np.eye(len(precision)) - np.diag(precision) / np.trace(precision)
    products = centring @ np.linalg.inv(precision) @ centring.T
    distances = np.sqrt(np.maximum(np.diag(products), 1e-12))
    return np.asarray(products / distances / distances.mean())
