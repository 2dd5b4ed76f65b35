"""A cautious answer for a pair that is unlike the training, from two scores that need no background.

Scores that are measured against a background take any two texts of another genre for one author's. These two
compare the texts with each other alone, so their level moves little from genre to genre.
"""

from collections.abc import Sequence

import numpy as np

from compbench.data.excerpts import LONGEST_SIDE
from compbench.data.problems import Problem
from compbench.features.ngrams import Ngrams
from compbench.methods.verifiers.compression import Cbc
from compbench.methods.verifiers.ensemble import outline
from compbench.methods.verifiers.sides import Array
from compbench.methods.verifiers.trained import Trained, apart
from compbench.plugin import Pair
from compbench.units.text import unified

#: How well they work in one genre says little of another. So the log ratio is this many times their mean
#: standard score, whatever the training shows, and goes no further than the limit.
_SLOPE, _LIMIT = 0.55, 1.5
_PATTERNS, _TAUGHT = 300, 200


def portable_answers(trained: Trained, problems: Sequence[Problem]) -> Array:
    taught, cosine = trained.problems[:_TAUGHT], Cbc().fit(trained.background)
    pairs = [Pair(*apart(problem, LONGEST_SIDE), np.empty(0, bool), "") for problem in (*taught, *problems)]
    alike = [punctuation_likeness(pair.known.text, pair.questioned.text) for pair in pairs]
    known, new = np.split(np.column_stack([cosine(pairs), alike]), [len(taught)])
    same = np.array([problem.same for problem in taught], bool)
    middle = (np.median(known[same], axis=0) + np.median(known[~same], axis=0)) / 2
    standard = ((new - middle) / (known.std(axis=0) + 1e-9)).mean(axis=1)
    return np.asarray(1 / (1 + np.exp(-np.clip(_SLOPE * standard, -_LIMIT, _LIMIT))))


def punctuation_likeness(one: str, other: str) -> float:
    """The log of how far each text's halves differ in their commonest patterns, over how far the texts do."""
    texts = map(unified, (one, other))
    halves = [half for text in texts for half in (text[: len(text) // 2], text[len(text) // 2 :])]
    counted = [Ngrams(outline, 4).count(half) for half in halves]
    keys = np.unique(np.concatenate([own for own, _ in counted]))
    counts = np.zeros((len(halves), len(keys)))
    for row, (own, numbers) in zip(counts, counted, strict=True):
        row[np.searchsorted(keys, own)] = numbers
    common = np.argsort(-counts.sum(axis=0), kind="stable")[:_PATTERNS]
    # Scaled so that a pattern's noise is the same whatever its frequency.
    a, b, c, d = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) / np.sqrt(counts.mean(axis=0)))[
        :, common
    ]
    return float(
        np.log((((a - b) ** 2 + (c - d) ** 2).sum() + 1e-15) / (((a + b - c - d) ** 2).sum() + 1e-15))
    )
