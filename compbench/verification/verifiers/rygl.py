"""The three algorithms of Rygl, Zemková and Kovář (2012)."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from compbench.cache import key_of
from compbench.errors import MethodFailed
from compbench.plugin.options import Option
from compbench.units.tagging import Sentence, analyse, choose_tagger
from compbench.verification import syntax
from compbench.verification.calibration import calibrate
from compbench.verification.excerpts import Excerpt
from compbench.verification.pairs import PAIRS
from compbench.verification.problems import Problem
from compbench.verification.training import Mask
from compbench.verification.verifiers.interface import (
    Array,
    Context,
    Lessons,
    Measure,
    Reader,
    Sides,
    Verifier,
)

IMPOSTORS = 4
#: Impostors are drawn from this share of the cohort, the nearest in length to the known side.
SIMILAR_SHARE = 0.25
C_GRID, GAMMA_GRID = (0.5, 4, 32, 256, 2048), (2**-7, 2**-5, 2**-3, 2**-1, 2)
# The least log ratio that still shows which way the paper's rule decided.
_DECIDED = 0.001

Describe = Callable[[Sequence[Excerpt]], list[dict[str, float]]]


class Rygl(Verifier):
    """A support vector machine on the differences between two texts' features."""

    name = "rygl"
    most_problems = 2 * PAIRS
    algorithm = Option(3, 1, 3, help="1: differences; 2: attribution among impostors; 3: reciprocal ranks")
    features = Option("syntax", choices=("syntax", "word-length"))

    def measure(self, background: Sequence[Excerpt], context: Context) -> Measure:
        """Problems by candidates by features. The first candidate is the known side."""
        describe = _parser(background, context) if self.features == "syntax" else _word_lengths
        names = sorted({name for features in describe(background) for name in features})
        if not names:
            raise MethodFailed("the texts have no words")

        def vectors(texts: Sequence[Excerpt]) -> Array:
            return np.array([[features.get(name, 0.0) for name in names] for features in describe(texts)])

        others, lengths = vectors(background), np.array([len(text.text) for text in background])

        def differences(problems: Sequence[Problem], cohorts: Mask) -> Array:
            sides = Sides.of(problems, longest=None)
            own = vectors(sides.texts)
            candidates = np.full((len(problems), 1 + IMPOSTORS, len(names)), np.nan)
            candidates[:, 0] = own[sides.known]
            for row, problem in enumerate(problems):
                chance = random.Random(f"{context.seed} {problem.key}")
                if drawn := draw_impostors(lengths, cohorts[row], len(problem.sides[0].text), chance):
                    candidates[row, 1:] = others[drawn]
            apart = np.abs(candidates - own[sides.questioned, None])
            return np.asarray({1: apart[:, :1], 2: apart, 3: reciprocal_ranks(apart)}[self.algorithm])

        return differences

    def learn(self, lessons: Lessons, context: Context) -> Reader:
        # As libsvm's svm-scale does.
        low, high = lessons.rows[:, 0].min(axis=0), lessons.rows[:, 0].max(axis=0)
        span = np.where(high > low, high - low, np.inf)
        rows, same = (lessons.rows - low) / span, lessons.same
        splits = [
            held for fold in np.unique(lessons.folds) if len(set(same[~(held := lessons.folds == fold)])) == 2
        ]
        c, gamma = _search(rows[:, 0], same, splits, context)

        def fitted(taught: Mask) -> Any:
            return _svm(c, kernel="rbf", gamma=gamma).fit(rows[taught, 0], same[taught])

        # Margins of the machine's own lessons would be too sure.
        held_out = np.zeros(len(rows))
        for held in splits:
            held_out[held] = _margins(fitted(~held), rows[held])
        calibrated, machine = calibrate(held_out[:, None], same, lessons.support), fitted(np.ones_like(same))

        def log_ratios(new: Array) -> Array:
            margins = _margins(machine, (new - low) / span)
            ratios = calibrated(margins[:, None])
            # Calibration says how sure an answer is, and never overturns the paper's decision.
            slight = _DECIDED * (2 + np.tanh(np.abs(margins)))
            side = np.where(margins >= 0, 1, -1)
            return np.asarray(side * np.maximum(side * ratios, slight))

        return log_ratios


def draw_impostors(lengths: Array, cohort: Mask, length: int, chance: random.Random) -> list[int]:
    """Background texts of about this length; none if the cohort has too few."""
    places = np.flatnonzero(cohort)
    nearest = places[np.argsort(np.abs(lengths[places] - length), kind="stable")]
    similar = nearest[: max(IMPOSTORS, int(SIMILAR_SHARE * len(places)))].tolist()
    return chance.sample(similar, IMPOSTORS) if len(similar) >= IMPOSTORS else []


def reciprocal_ranks(apart: Array) -> Array:
    """For each feature, 1 over the first candidate's rank. Only a strictly closer impostor outranks it."""
    ranks = 1 + (apart[:, 1:] < apart[:, :1]).sum(axis=1, keepdims=True)
    return np.where(np.isnan(apart[:, 1:2]), np.nan, 1 / ranks)


def attributed(margins: Array) -> Array:
    """Not negative just where the first candidate is accepted and no other beats it."""
    return np.asarray(margins[:, 0] - margins[:, 1:].max(axis=1, initial=0))


def _margins(machine: Any, rows: Array) -> Array:
    return attributed(machine.decision_function(rows.reshape(-1, rows.shape[2])).reshape(rows.shape[:2]))


def _svm(c: float, **kernel: object) -> Any:
    from sklearn.svm import SVC

    return SVC(C=c, class_weight="balanced", **kernel)


def _search(rows: Array, same: Mask, splits: list[Mask], context: Context) -> tuple[float, float]:
    """The C and gamma that answer most of the training's own folds rightly; of equals, the smoothest."""
    key = key_of(_own_source(), rows.tobytes(), same.tobytes(), np.array(splits).tobytes())
    if not (found := context.engine.cache.get(key)):
        right = context.engine.map(_right_answers, [(rows, same, splits, gamma) for gamma in GAMMA_GRID])
        gamma, c = np.unravel_index(np.argmax(right), np.shape(right))
        found = json.dumps([C_GRID[c], GAMMA_GRID[gamma]]).encode()
        context.engine.cache.put(key, found)
    c_value, gamma_value = json.loads(found)
    return c_value, gamma_value


def _right_answers(task: tuple[Array, Mask, list[Mask], float]) -> list[int]:
    """For each C. They share one kernel matrix, which libsvm would compute again for each."""
    from sklearn.metrics.pairwise import rbf_kernel

    rows, same, splits, gamma = task
    kernel, right = rbf_kernel(rows, gamma=gamma), [0] * len(C_GRID)
    for held in splits:
        taught, tested = kernel[np.ix_(~held, ~held)], kernel[np.ix_(held, ~held)]
        for place, c in enumerate(C_GRID):
            answers = _svm(c, kernel="precomputed").fit(taught, same[~held]).predict(tested)
            right[place] += int((answers == same[held]).sum())
    return right


def _word_lengths(texts: Sequence[Excerpt]) -> list[dict[str, float]]:
    return [syntax.word_length_features(text.text) for text in texts]


def _parser(background: Sequence[Excerpt], context: Context) -> Describe:
    tagger = choose_tagger(background, context.language, parsing=True)
    identity, engine = tagger.identity, context.engine

    def describe(texts: Sequence[Excerpt]) -> list[dict[str, float]]:
        new = {key: text for text in texts if (key := (identity, text.digest)) not in context.parsed}
        found = analyse(list(new.values()), tagger, _view, _view_name(), engine.cache, engine.map)
        context.parsed.update(zip(new, found, strict=True))
        return [context.parsed[identity, text.digest] for text in texts]

    return describe


def _view(sentences: Iterator[Sentence]) -> dict[str, dict[str, float]]:
    return {_view_name(): syntax.syntax_features(sentences)}


@cache
def _view_name() -> str:
    return key_of(Path(syntax.__file__).read_bytes())


@cache
def _own_source() -> str:
    return key_of(Path(__file__).read_bytes())
