"""Whether a background is like the texts that it is meant to judge.

What two texts of another genre or language have in common passes for the marks of one author.
"""

from collections.abc import Callable, Sequence

import numpy as np

from compbench.data.excerpts import LONGEST_SIDE
from compbench.data.problems import Problem
from compbench.data.training import Mask, Training
from compbench.features.ngrams import Ngrams, Vocabulary
from compbench.methods.verifiers.ensemble import unwrapped
from compbench.methods.verifiers.profiles import Profiles
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array
from compbench.stats.inference import numbered

_FEATURES, _PROBLEMS = 500, 200
#: A problem is unlike the background if it stands out more than this share of the training's do.
_USUAL_SHARE = 0.97
# Few authors show little of the genre's range, so the limit is widened by this many over their number.
_UNSEEN_AUTHORS = 5
# A text is in another language if the background's commonest n-grams cover this much less of it.
_LEAST_COVERAGE = 0.85

#: From texts and a cohort for each to how far each stands out.
Oddity = Callable[[Sequence[str], Mask], Array]


def unlike_background(problems: Sequence[Problem], training: Training) -> Mask:
    """Which problems have both sides standing out from the background."""
    background = [text.text[:LONGEST_SIDE] for text in training.background]
    authors = numbered([text.author for text in training.background])
    taught = training.problems[:_PROBLEMS]
    cohorts = [
        *training.shared_cohorts(taught),
        *(training.allowance(one.blind()).cohort for one in problems),
    ]
    texts = [side.text for one in (*taught, *problems) for side in one.within(LONGEST_SIDE).sides]
    unlike = np.zeros(len(problems), bool)
    for oddity in (_distance(background), _self_similarity(background, authors)):
        lesser = np.nan_to_num(oddity(texts, np.repeat(cohorts, 2, axis=0))).reshape(-1, 2).min(axis=1)
        usual = float(np.quantile(lesser[: len(taught)], _USUAL_SHARE, method="nearest"))
        unlike |= lesser[len(taught) :] > usual + abs(usual) * _UNSEEN_AUTHORS / len(set(authors))
    return unlike


def _distance(background: Sequence[str]) -> Oddity:
    """The mean squared z-score of a text's commonest n-grams."""
    vocabulary = Vocabulary(Ngrams(unwrapped, 3), background, _FEATURES)

    def roots(texts: Sequence[str]) -> Array:
        return np.asarray(np.sqrt(vocabulary.counts(texts).toarray() / [[len(text) + 1] for text in texts]))

    def distance(own: Array, length: int, cohort: Array) -> float:
        if len(cohort) < SMALLEST_COHORT:
            return 0
        if own @ own < _LEAST_COVERAGE * np.median((cohort**2).sum(axis=1)):
            return 1e6
        # By chance alone, the root of a frequency has a variance of 1 / (4 length).
        return float(np.mean((own - cohort.mean(axis=0)) ** 2 / (cohort.var(axis=0) + 1 / (4 * length + 4))))

    others = roots(background)
    return lambda texts, cohorts: np.array(
        [
            distance(own, len(text), others[cohort])
            for own, text, cohort in zip(roots(texts), texts, cohorts, strict=True)
        ]
    )


def _self_similarity(background: Sequence[str], authors: Array) -> Oddity:
    """How alike a text's halves are. A genre that the background lacks adds to what they share."""
    profiles = Profiles(Ngrams(unwrapped, 4), background, authors)

    def similarities(texts: Sequence[str], cohorts: Mask) -> Array:
        halves = [half for text in texts for half in (text[: len(text) // 2], text[len(text) // 2 :])]
        return profiles.similarities(halves, np.arange(len(halves)).reshape(-1, 2), cohorts)

    return similarities
