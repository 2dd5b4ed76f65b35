"""The three algorithms of Rygl, Zemková and Kovář (2012)."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from compbench.cache import key_of
from compbench.data.pairs import PAIRS
from compbench.data.training import Mask
from compbench.errors import MethodFailed
from compbench.features import syntax
from compbench.methods.context import current
from compbench.methods.fits import own_source
from compbench.methods.verifiers.sides import Array, Sides
from compbench.plugin import Background, Calibrator, Pair, PairScorer, TrainingScores, Verifier, Writing
from compbench.plugin.options import Option
from compbench.stats.calibration import logistic_calibrator
from compbench.units.tagging import Sentence, analyse, choose_tagger

IMPOSTORS = 4
#: Impostors are drawn from this share of the cohort, the nearest in length to the known side.
SIMILAR_SHARE = 0.25
C_GRID, GAMMA_GRID = (0.5, 4, 32, 256, 2048), (2**-7, 2**-5, 2**-3, 2**-1, 2)
# The least log ratio that still shows which way the paper's rule decided.
_DECIDED = 0.001

Describe = Callable[[Sequence[Writing]], list[dict[str, float]]]


class Rygl(Verifier):
    """A support vector machine on the differences between two texts' features."""

    name = "rygl"
    requires = ("scikit-learn",)
    most_problems, longest_side = 2 * PAIRS, None
    algorithm = Option(3, 1, 3, help="1: differences; 2: attribution among impostors; 3: reciprocal ranks")
    features = Option("syntax", choices=("syntax", "word-length"))

    def fit(self, background: Background) -> PairScorer:
        """Pairs by candidates by features. The first candidate is the known side."""
        texts = background.texts
        describe = _parser(texts) if self.features == "syntax" else _word_lengths
        names = sorted({name for features in describe(texts) for name in features})
        if not names:
            raise MethodFailed("the texts have no words")

        def vectors(texts: Sequence[Writing]) -> Array:
            return np.array([[features.get(name, 0.0) for name in names] for features in describe(texts)])

        others, lengths = vectors(texts), np.array([len(text.text) for text in texts])

        def differences(pairs: Sequence[Pair]) -> Array:
            sides = Sides.of(pairs)
            own = vectors(sides.texts)
            candidates = np.full((len(pairs), 1 + IMPOSTORS, len(names)), np.nan)
            candidates[:, 0] = own[sides.known]
            for row, pair in enumerate(pairs):
                chance = random.Random(f"{current().seed} {pair.key}")
                if drawn := draw_impostors(lengths, pair.cohort, len(pair.known.text), chance):
                    candidates[row, 1:] = others[drawn]
            apart = np.abs(candidates - own[sides.questioned, None])
            return np.asarray({1: apart[:, :1], 2: apart, 3: reciprocal_ranks(apart)}[self.algorithm])

        return differences

    def calibrator(self, training: TrainingScores) -> Calibrator:
        # As libsvm's svm-scale does.
        low, high = training.rows[:, 0].min(axis=0), training.rows[:, 0].max(axis=0)
        span = np.where(high > low, high - low, np.inf)
        rows, same = (training.rows - low) / span, training.same
        splits = [
            held
            for fold in np.unique(training.folds)
            if len(set(same[~(held := training.folds == fold)])) == 2
        ]
        c, gamma = _search(rows[:, 0], same, splits)

        def fitted(taught: Mask) -> Any:
            return _svm(c, kernel="rbf", gamma=gamma).fit(rows[taught, 0], same[taught])

        # Margins of the machine's own training would be too sure.
        held_out = np.zeros(len(rows))
        for held in splits:
            held_out[held] = _margins(fitted(~held), rows[held])
        calibrated, machine = (
            logistic_calibrator(held_out[:, None], same, training.support),
            fitted(np.ones_like(same)),
        )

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


def _search(rows: Array, same: Mask, splits: list[Mask]) -> tuple[float, float]:
    """The C and gamma that answer most of the training's own folds rightly; of equals, the smoothest."""
    key = key_of(own_source(), rows.tobytes(), same.tobytes(), np.array(splits).tobytes())
    if not (found := current().engine.cache.get(key)):
        right = current().engine.map(_right_answers, [(rows, same, splits, gamma) for gamma in GAMMA_GRID])
        gamma, c = np.unravel_index(np.argmax(right), np.shape(right))
        found = json.dumps([C_GRID[c], GAMMA_GRID[gamma]]).encode()
        current().engine.cache.put(key, found)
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


def _word_lengths(texts: Sequence[Writing]) -> list[dict[str, float]]:
    return [syntax.word_length_features(text.text) for text in texts]


def _parser(background: Sequence[Writing]) -> Describe:
    tagger = choose_tagger(background, current().language, parsing=True)
    identity, engine = tagger.identity, current().engine

    def describe(texts: Sequence[Writing]) -> list[dict[str, float]]:
        new = {key: text for text in texts if (key := (identity, text.digest)) not in current().parsed}
        found = analyse(list(new.values()), tagger, _view, own_source(), engine.cache, engine.map)
        current().parsed.update(zip(new, found, strict=True))
        return [current().parsed[identity, text.digest] for text in texts]

    return describe


def _view(sentences: Iterator[Sentence]) -> dict[str, dict[str, float]]:
    return {own_source(): syntax.syntax_features(sentences)}
