"""Whether a background is like the texts that it is meant to judge."""

from collections.abc import Iterator, Sequence

import numpy as np

from compbench.attribution.baselines.features import Ngrams, Vocabulary
from compbench.verification.problems import Problem
from compbench.verification.training import Mask, Training
from compbench.verification.verifiers.interface import SMALLEST_COHORT, Array, Sides

_FEATURES, _PROBLEMS = 500, 200
#: A problem is unlike the background if it lies further out than this share of the training's do.
_USUAL_SHARE = 0.95
# Few authors show little of the genre's range, so the limit is widened by this many over their number.
_UNSEEN_AUTHORS = 6
# A text is in another language if the background's commonest n-grams cover this much less of it.
_LEAST_COVERAGE = 0.85


def unlike_background(problems: Sequence[Problem], training: Training) -> Mask:
    """Which problems have both sides far from the background, as texts of another genre or language are.

    What such texts have in common passes for the marks of one author.
    """
    background = [text.text for text in training.background]
    vocabulary = Vocabulary(Ngrams(lambda text: " ".join(text.split()), 3), background, _FEATURES)

    def roots(texts: Sequence[str]) -> Array:
        return np.asarray(np.sqrt(vocabulary.counts(texts).toarray() / [[len(text) + 1] for text in texts]))

    def distances(some: Sequence[Problem]) -> Iterator[float]:
        sides = Sides.of(some)
        own = roots([text.text for text in sides.texts])
        # By chance alone, the root of a frequency has this variance.
        noise = np.array([[1 / (4 * len(text.text) + 4)] for text in sides.texts])
        for problem, *pair in zip(some, sides.known, sides.questioned, strict=True):
            cohort = others[training.allowance(problem).cohort]
            if len(cohort) < SMALLEST_COHORT:
                yield 0.0
            elif (own[pair] ** 2).sum(axis=1).max() < _LEAST_COVERAGE * np.median((cohort**2).sum(axis=1)):
                yield np.inf
            else:
                apart = (own[pair] - cohort.mean(axis=0)) ** 2 / (cohort.var(axis=0) + noise[pair])
                yield apart.mean(axis=1).min()

    others, authors = roots(background), {text.author for text in training.background}
    usual = np.quantile(list(distances(training.problems[:_PROBLEMS])), _USUAL_SHARE, method="nearest")
    limit = usual * (1 + _UNSEEN_AUTHORS / len(authors))
    return np.array([distance > limit for distance in distances([problem.blind() for problem in problems])])
