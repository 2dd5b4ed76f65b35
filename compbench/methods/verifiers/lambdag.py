"""LambdaG (Nini et al., arXiv 2403.08462): is a text likelier under the known author's grammar or others'?"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, count
from typing import TYPE_CHECKING

import numpy as np

from compbench.cache import key_of
from compbench.data.excerpts import middle
from compbench.errors import Unavailable
from compbench.features.topic_masks import Word, aligned, masks, sentences_of
from compbench.methods.context import current
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array, Sides
from compbench.plugin import Background, Option, Pair, Verifier, Writing
from compbench.units.tagging import choose_tagger
from compbench.units.tagging.pipelines import installed_models
from compbench.units.tagging.russian import Dictionary
from compbench.units.tagging.tokens import Tagger

if TYPE_CHECKING:
    from compbench.methods.grammar_models import Sentences

# Reference sentences come from so many characters of a text, and of all, since tagging is slow.
_LONGEST_TEXT, _LONGEST_REFERENCE = 10_000, 1_000_000
# So much of the reference shows its language, or its commonest words if that has no list.
_SAMPLE_LENGTH = 250_000
# About a second's work, in characters of known texts.
_TASK_LENGTH = 1_500_000


class LambdaG(Verifier):
    """The likelihood ratio of a text under models of the known author's grammar and of other authors'."""

    name = "lambdag"

    mask = Option(
        "auto",
        choices=("auto", "pos", "list", "none"),
        help="hide content words by a tagger or by a list of function words; auto takes a tagger if it can",
    )
    order = Option(10, 1, 20, help="tokens in the longest n-gram")
    discount = Option(0.75, 0.1, 1, help="what each count gives up to the next shorter context")
    rounds = Option(30, 1, 1000, help="how many reference models are drawn")

    def version(self) -> str:
        return self.taggers()

    def taggers(self) -> str:
        """Those that it may use. A stored fit holds only while they stay the same."""
        if self.mask in ("list", "none"):
            return ""
        taggers = [" ".join(model) for model in installed_models().items()]
        with suppress(Unavailable):
            taggers.append(Dictionary().identity)
        return ", ".join(taggers)

    def fit(self, background: Background) -> Grammars:
        return Grammars(self, background.texts)


class Grammars:
    """Scores pairs against the sentences of a background."""

    def __init__(self, method: LambdaG, background: Sequence[Writing]) -> None:
        from compbench.methods.grammar_models import Sentences

        texts = [middle(text, _LONGEST_TEXT) for text in background]
        lengths = accumulate(len(text.text) for text in texts)
        self._method, self._texts = method, texts[: sum(total <= _LONGEST_REFERENCE for total in lengths)]
        self._sample = [text.text[: _SAMPLE_LENGTH // len(self._texts)] for text in self._texts]
        self._tagger = self._choose_tagger()
        self._numbers: dict[Word, int] = {}
        self._symbols: dict[str, int] = defaultdict(count(1).__next__)
        each = self._numbered(self._sentences(self._texts))
        self._reference = Sentences.of(list(chain.from_iterable(each)))
        self._text_of = np.repeat(np.arange(len(each)), [len(own) for own in each])

    def __call__(self, pairs: Sequence[Pair]) -> Array:
        return np.array([weights.sum() for weights in self._weights(pairs)])

    def token_weights(self, pair: Pair) -> list[tuple[str, float]]:
        """The questioned text in pieces, each with its share of the pair's score. Empty if there is none."""
        (weights,), (sentences,) = self._weights([pair]), self._sentences([pair.questioned])
        if np.isnan(weights).any():
            return []
        forms = [form for sentence in sentences for form, _ in (*sentence, ("", ""))]
        return aligned(pair.questioned.text, list(zip(forms, weights.tolist(), strict=True)))

    def _weights(self, pairs: Sequence[Pair]) -> list[Array]:
        from compbench.methods.grammar_models import Sentences

        sides, method = Sides.of(pairs), self._method
        texts = [Sentences.of(own) for own in self._numbered(self._sentences(sides.texts))]
        tasks = defaultdict(list)
        work = accumulate(len(pair.known.text) for pair in pairs)
        for done, pair, known, questioned in zip(work, pairs, sides.known, sides.questioned, strict=True):
            seed = int(key_of(str(current().seed), pair.key)[:16], 16)
            tasks[done // _TASK_LENGTH].append((texts[known], texts[questioned], pair.cohort, seed))
        shared = method.order, method.discount, method.rounds, self._reference, self._text_of
        found = current().engine.map(_weigh, [(*shared, own) for own in tasks.values()])
        return list(chain.from_iterable(found))

    def _choose_tagger(self) -> Tagger | None:
        if self._method.mask in ("list", "none") or not self._texts:
            return None
        try:
            return choose_tagger(self._texts, current().language, parsing=False)
        except Unavailable:
            if self._method.mask == "pos":
                raise
            return None

    def _sentences(self, texts: Sequence[Writing]) -> list[list[list[Word]]]:
        return sentences_of(texts, self._tagger, current().engine.cache, current().engine.map)

    def _numbered(self, texts: list[list[list[Word]]]) -> list[list[list[int]]]:
        if new := list(set(chain.from_iterable(chain.from_iterable(texts))) - self._numbers.keys()):
            symbols = (
                [form.lower() for form, _ in new]
                if self._method.mask == "none"
                else masks(new, self._sample, current().language)
            )
            self._numbers |= zip(new, map(self._symbols.__getitem__, symbols), strict=True)
        return [[[self._numbers[word] for word in sentence] for sentence in text] for text in texts]


def _weigh(
    task: tuple[int, float, int, Sentences, Array, list[tuple[Sentences, Sentences, Array, int]]],
) -> list[Array]:
    from compbench.methods.grammar_models import log_ratios

    order, discount, rounds, reference, text_of, pairs = task
    found = []
    for known, questioned, cohort, seed in pairs:
        allowed = np.flatnonzero(cohort[text_of])
        if known.size and questioned.size and len(np.unique(text_of[allowed])) >= SMALLEST_COHORT:
            ratios = log_ratios(known, questioned, reference, allowed, seed, order, discount, rounds)
            found.append(ratios / np.sqrt(len(ratios)))
        else:
            found.append(np.array([np.nan]))
    return found
