"""The default verifier: five n-gram profiles and two compression scores, weighed together."""

import re
from collections.abc import Sequence

import numpy as np
import regex
from threadpoolctl import threadpool_limits

from compbench.data.excerpts import LONGEST_SIDE, middle
from compbench.data.training import Mask
from compbench.features.ngrams import Ngrams, tokens, words
from compbench.methods.context import current
from compbench.methods.verifiers.compression import Cbc, Cohort
from compbench.methods.verifiers.profiles import Profiles
from compbench.methods.verifiers.sides import Array, Sides
from compbench.plugin import Background, Pair, PairScorer, Verifier, Writing

# Only a line that ends a sentence may end a paragraph; other breaks are an edition's wrapping.
_PARAGRAPH_END = re.compile(r"""(?<=[.!?…:"'»”’)。])[^\S\n]*\n\s*""")
_CAPITALISED, _LOWER_CASE = regex.compile(r"\p{Lu}[\p{L}\p{M}]*"), regex.compile(r"[\p{L}\p{M}]+")


def unwrapped(text: str) -> str:
    return "\n".join(" ".join(paragraph.split()) for paragraph in _PARAGRAPH_END.split(text))


def outline(text: str) -> str:
    """Punctuation and paragraphs, with a mark for each word."""
    return _LOWER_CASE.sub("*", _CAPITALISED.sub("^", unwrapped(text)))


def lower_tokens(text: str) -> list[str]:
    return tokens(text.lower())


def stems(text: str) -> list[str]:
    """The starts of words, which gather the forms of a word in an inflected language."""
    return [word[:5] for word in words(text)]


#: Each profile's units and n-grams.
_PROFILES = (
    ("raw", Ngrams(unwrapped, 4)),
    ("raw", Ngrams(lower_tokens, 2)),
    ("raw", Ngrams(outline, 6)),
    ("function-words", Ngrams(str, 4)),
    ("masked", Ngrams(stems, 1)),
)


class ProfileEnsemble(Verifier):
    """Five n-gram profiles and two compression scores, weighed together."""

    name = "ensemble"
    requires = ("numpy", "scipy", "pyppmd")
    # The profiles in their order, then `cbc` and `cohort`.
    weights = (3.0, 1.2, 1.5, 2.5, 1.5, 1.2, 0.5)

    def fit(self, background: Background) -> PairScorer:
        background = background._replace(texts=[middle(text, LONGEST_SIDE) for text in background.texts])

        def in_units(texts: Sequence[Writing]) -> dict[str, list[str]]:
            return {units: current().symbols(texts, units, background.texts) for units in dict(_PROFILES)}

        known = in_units(background.texts)
        profiles = [(units, Profiles(kind, known[units], background.authors)) for units, kind in _PROFILES]
        compressing = [
            verifier.fit(background) for verifier in (Cbc(), Cohort(units="function-words", order=3))
        ]

        def scores(pairs: Sequence[Pair]) -> Array:
            sides = Sides.of(pairs)
            symbols = in_units(sides.texts)
            places, cohorts = (
                np.column_stack([sides.known, sides.questioned]),
                np.array([pair.cohort for pair in pairs]),
            )
            tasks = [(profile, symbols[units], places, cohorts) for units, profile in profiles]
            columns = current().engine.map(_similarities, tasks)
            return np.column_stack([*columns, *(scorer(pairs) for scorer in compressing)])

        return scores


def _similarities(task: tuple[Profiles, list[str], Array, Mask]) -> Array:
    # SciPy's BLAS must be loaded to be limited. On one thread, its sums come out alike at any --jobs.
    import scipy.linalg  # noqa: F401

    profiles, texts, pairs, cohorts = task
    with threadpool_limits(1):
        return profiles.similarities(texts, pairs, cohorts)
