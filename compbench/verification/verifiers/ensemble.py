"""The default verifier: five n-gram profiles and two compression scores, weighed together."""

import re
from collections.abc import Sequence

import numpy as np
import regex
from threadpoolctl import threadpool_limits

from compbench.attribution.baselines.features import Ngrams, tokens, words
from compbench.stats.inference import numbered
from compbench.verification.excerpts import LONGEST_SIDE, Excerpt, shortened
from compbench.verification.problems import Problem
from compbench.verification.training import Mask
from compbench.verification.verifiers.compression import Cbc, Cohort
from compbench.verification.verifiers.interface import Array, Context, Measure, Sides, Verifier
from compbench.verification.verifiers.profiles import Profiles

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


class Ensemble(Verifier):
    name = "ensemble"
    # The profiles in their order, then `cbc` and `cohort`.
    weights = (3.0, 1.2, 1.5, 2.5, 1.5, 1.2, 0.5)

    def measure(self, background: Sequence[Excerpt], context: Context) -> Measure:
        background = [shortened([text], LONGEST_SIDE)[0] for text in background]
        authors = numbered([text.author for text in background])

        def in_units(texts: Sequence[Excerpt]) -> dict[str, list[str]]:
            return {units: context.symbols(texts, units, background) for units in dict(_PROFILES)}

        known = in_units(background)
        profiles = [(units, Profiles(kind, known[units], authors)) for units, kind in _PROFILES]
        compressing = [
            verifier.measure(background, context)
            for verifier in (Cbc(), Cohort(units="function-words", order=3))
        ]

        def scores(problems: Sequence[Problem], cohorts: Mask) -> Array:
            problems = [problem.within(LONGEST_SIDE) for problem in problems]
            sides = Sides.of(problems, longest=None)
            symbols = in_units(sides.texts)
            pairs = np.column_stack([sides.known, sides.questioned])
            tasks = [(profile, symbols[units], pairs, cohorts) for units, profile in profiles]
            columns = context.engine.map(_similarities, tasks)
            return np.column_stack([*columns, *(measure(problems, cohorts) for measure in compressing)])

        return scores


def _similarities(task: tuple[Profiles, list[str], Array, Mask]) -> Array:
    # SciPy's BLAS must be loaded to be limited. On one thread, its sums come out alike at any --jobs.
    import scipy.linalg  # noqa: F401

    profiles, texts, pairs, cohorts = task
    with threadpool_limits(1):
        return profiles.similarities(texts, pairs, cohorts)
