"""Whether a background is like the texts that it is meant to judge."""

from collections.abc import Sequence

import numpy as np

from compbench.attribution.baselines.features import Ngrams, Vocabulary
from compbench.verification.problems import Problem
from compbench.verification.training import Mask, Training
from compbench.verification.verifiers.interface import Array, Sides

_FEATURES, _PROBLEMS = 500, 200
#: A problem is unlike the background if its texts are further out than in this share of the training's.
_USUAL_SHARE = 0.98
# The spread is measured on the training's own texts, which makes any others look a little further out.
_MARGIN, _MARGIN_TEXTS = 1.1, 10


def unlike_background(problems: Sequence[Problem], training: Training) -> Mask:
    """Which problems have both sides far from the background, as texts of another genre or language are.

    What such texts have in common passes for the marks of one author.
    """
    background = [" ".join(text.text.split()) for text in training.background]
    vocabulary = Vocabulary(Ngrams(str, 3), background, _FEATURES)

    def roots(texts: Sequence[str]) -> Array:
        return np.asarray(np.sqrt(vocabulary.counts(texts).toarray() / [[len(text) + 1] for text in texts]))

    usual = roots(background)
    mean, variance = usual.mean(axis=0), usual.var(axis=0) + 1e-9

    def distances(some: Sequence[Problem]) -> Array:
        sides = Sides.of(some)
        texts = [" ".join(text.text.split()) for text in sides.texts]
        # By chance alone, a root of a frequency has this variance.
        noise = 1 / (4 * np.array([[len(text) + 1] for text in texts]))
        apart = (((roots(texts) - mean) ** 2 - noise) / variance).mean(axis=1)
        return np.asarray(np.minimum(apart[sides.known], apart[sides.questioned]))

    limit = np.quantile(distances(training.problems[:_PROBLEMS]), _USUAL_SHARE)
    return np.asarray(distances(problems) > limit * _MARGIN + _MARGIN_TEXTS / len(background))
