"""General Impostors, with the min-max similarity of character n-grams."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from compbench.data.excerpts import LONGEST_SIDE
from compbench.features.ngrams import Ngrams, Vocabulary
from compbench.methods.context import current
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array, Sides
from compbench.plugin import Background, Pair, PairScorer, Verifier
from compbench.plugin.options import Option

_FEATURES, _POOL, _IMPOSTORS_A_ROUND = 4000, 100, 10


class Impostors(Verifier):
    """The share of rounds, each on a random half of the features, in which no impostor comes as close."""

    name = "impostors"
    rounds = Option(100, 1, 1000)

    def fit(self, background: Background) -> PairScorer:
        pool = [text.text[:LONGEST_SIDE] for text in background.texts[:_POOL]]
        vocabulary = Vocabulary(Ngrams(lambda text: " ".join(text.split()), 4), pool, _FEATURES)

        def frequencies(texts: Sequence[str]) -> Array:
            counts = vocabulary.counts(texts).toarray()
            return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))

        impostors = frequencies(pool)
        spread = impostors.std(axis=0) + 1e-9
        impostors /= spread
        chance = np.random.default_rng(current().seed)
        halves = (chance.random((len(vocabulary), self.rounds)) < 0.5).astype(np.float32)
        # In each round, those of a cohort with the lowest lots take part.
        lots = chance.random((len(pool), self.rounds))

        def similarity(one: Array, others: Array) -> Array:
            return np.asarray(np.minimum(one, others) @ halves / (np.maximum(one, others) @ halves + 1e-9))

        def shares(pairs: Sequence[Pair]) -> Array:
            sides = Sides.of(pairs)
            rows = frequencies([text.text for text in sides.texts]) / spread
            to_impostors = lru_cache(256)(lambda side: similarity(rows[side], impostors))
            scores = np.full((len(pairs), 1), np.nan)
            for row, pair in enumerate(zip(sides.known, sides.questioned, strict=True)):
                if len(cohort := np.flatnonzero(pairs[row].cohort[: len(pool)])) >= SMALLEST_COHORT:
                    drawn = cohort[np.argsort(lots[cohort], axis=0)[:_IMPOSTORS_A_ROUND]]
                    closest = [np.take_along_axis(to_impostors(side), drawn, 0).max(axis=0) for side in pair]
                    scores[row] = np.mean(similarity(rows[pair[0]], rows[pair[1]]) > closest)
            return scores

        return shares
