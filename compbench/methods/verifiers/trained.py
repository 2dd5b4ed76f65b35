"""Trains a verifier and has it answer. An answer depends on its problem and the training alone."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from compbench.cache import key_of
from compbench.data.excerpts import Excerpt, anonymous
from compbench.data.passages import PassageIndex, without_shared
from compbench.data.problems import Problem
from compbench.data.training import Mask, Training, independent_problems
from compbench.errors import MethodFailed
from compbench.methods.context import current
from compbench.methods.fits import fit_key
from compbench.methods.verifiers.sides import Array
from compbench.plugin import Background, Calibrator, Pair, PairScorer, TrainingScores, Verifier
from compbench.stats.calibration import logistic_calibrator, probability
from compbench.stats.inference import numbered
from compbench.stats.metrics import ABSTAIN

#: With fewer independent training problems of either kind, a verifier abstains.
LEAST_SUPPORT = 2
# Problems are measured this many at a time, to bound the memory.
_BATCH = 1000
_DRAWS = 100


class Trained:
    def __init__(self, verifier: Verifier, training: Training, stored: bool = False) -> None:
        """If `stored`, the training's scores are looked for among the fits, and kept there."""
        self.verifier, self.training = verifier, training
        self.problems = training.problems[: verifier.most_problems]
        cohorts = training.shared_cohorts(self.problems)
        texts = [*training.background, *(text for problem in self.problems for text in problem.texts)]
        about: list[str | bytes] = [
            *(text.digest for text in texts),
            *(problem.key for problem in self.problems),
            cohorts.tobytes(),
        ]
        key = fit_key(verifier, self.background.authors.tobytes(), *about) if stored else None
        #: The scores of each of `problems`, in a cohort without its authors.
        self.rows: Array = current().fits.obtain(key, lambda: self._measure(self.problems, cohorts))
        self._measured = _is_measured(self.rows)
        if not self._measured.any():
            raise MethodFailed("the training has too few texts by other authors to compare a pair with")
        self._calibrators: dict[bytes, tuple[Calibrator | None, int]] = {}

    @property
    def support(self) -> int:
        """The greatest likelihood ratio that it can give."""
        return self._calibrator(self._measured)[1]

    def answers(self, problems: Sequence[Problem]) -> Array:
        """The probability that each has one author, from even odds."""
        return self.probabilities(self.evidence(problems))

    def evidence(self, problems: Sequence[Problem]) -> Array:
        """For each problem, its unbounded log likelihood ratio and the support of what it learned from."""
        evidence = np.zeros((len(problems), 2))
        answerable = [place for place, problem in enumerate(problems) if problem.answerable]
        for start in range(0, len(answerable), _BATCH):
            places = np.array(answerable[start : start + _BATCH])
            batch = [problems[place].blind() for place in places]
            allowances = [self.training.allowance(problem) for problem in batch]
            rows = self._measure(batch, np.array([allowance.cohort for allowance in allowances]))
            sharing = defaultdict(list)
            for row, allowance in enumerate(allowances):
                sharing[allowance].append(row)
            for allowance, own in sharing.items():
                evidence[places[own]] = self._read(rows[own], allowance.problems[: len(self.problems)])
        return evidence

    def standard_error(self, problem: Problem) -> float:
        """Of its log likelihood ratio, by a Bayesian bootstrap of the training's authors."""
        problem, taught = problem.blind(), list(compress(self.problems, self._measured))
        rows = self._measure([problem], self.training.allowance(problem).cohort[None])
        if not _is_measured(rows).all() or self.support < LEAST_SUPPORT:
            return 0.0
        rows, weights = np.concatenate([rows, self.rows[self._measured]]), self.verifier.weights
        if type(self.verifier).calibrator is not Verifier.calibrator:
            # A calibrator of its own takes no counts, so it is its ratios that are calibrated again.
            rows, weights = self._read(rows, self._measured)[:, :1], ()
        same = np.array([each.same for each in taught], bool)
        authors = numbered([side.author for each in taught for side in each.sides]).reshape(-1, 2)
        ratios = []
        for draw in np.random.default_rng(0).exponential(size=(_DRAWS, authors.max() + 1)):
            counts = draw[authors[:, 0]] * np.where(same, 1, draw[authors[:, 1]])
            ratios.append(logistic_calibrator(rows[1:], same, self.support, weights, counts)(rows[:1])[0])
        return float(np.std(ratios, ddof=1))

    def token_weights(self, problem: Problem) -> list[tuple[str, float]]:
        """The questioned text in pieces, each with its share of the log ratio, if the verifier gives them."""
        if not (weigh := getattr(self._scorer, "token_weights", None)):
            return []
        problem = problem.blind()
        allowance = self.training.allowance(problem)
        sides = apart(problem, self.verifier.longest_side or sys.maxsize)
        pieces = weigh(Pair(*sides, allowance.cohort, problem.key))
        zero, one = self._read(np.array([[0.0], [1.0]]), allowance.problems[: len(self.problems)])[:, 0]
        return [(text, float(weight * (one - zero))) for text, weight in pieces]

    def held_out_answers(self) -> Array:
        """For each of `problems`, the answer learned from the other folds."""
        folds, evidence = np.array([problem.fold for problem in self.problems]), np.zeros((len(self.rows), 2))
        for fold in np.unique(folds):
            evidence[folds == fold] = self._read(self.rows[folds == fold], folds != fold)
        return self.probabilities(evidence)

    def probabilities(self, evidence: Array) -> Array:
        return self.abstaining(probability(evidence[:, 0], evidence[:, 1]))

    def abstaining(self, answers: Array) -> Array:
        answers = answers.round(12)
        return np.where(np.abs(answers - ABSTAIN) <= self.verifier.abstain, ABSTAIN, answers)

    @cached_property
    def background(self) -> Background:
        texts = self.training.background
        return Background(list(map(anonymous, texts)), numbered([text.author for text in texts]))

    @cached_property
    def _scorer(self) -> PairScorer:
        return self.verifier.fit(self.background)

    def _measure(self, problems: Sequence[Problem], cohorts: Mask) -> Array:
        """The verifier gets bare texts, in an order that their content decides: drawn truths alternate."""
        order = sorted(
            range(len(problems)), key=lambda at: key_of(*(text.digest for text in problems[at].texts))
        )
        longest = self.verifier.longest_side or sys.maxsize
        sides = (apart(problems[at], longest) for at in order)
        pairs = [
            Pair(known, questioned, cohorts[at], problems[at].key)
            for at, (known, questioned) in zip(order, sides, strict=True)
        ]
        rows = np.asarray(self._scorer(pairs), np.float64)
        if rows.shape[:1] != (len(pairs),):
            raise MethodFailed(f"it returned scores of shape {rows.shape} for {len(pairs)} pairs")
        return (rows[:, None] if rows.ndim == 1 else rows)[np.argsort(order)]

    def _read(self, rows: Array, allowed: Mask) -> Array:
        calibrator, support = self._calibrator(allowed & self._measured)
        evidence, measured = np.tile([0.0, support], (len(rows), 1)), _is_measured(rows)
        if calibrator and measured.any():
            evidence[measured, 0] = calibrator(rows[measured])
        return evidence

    def _calibrator(self, used: Mask) -> tuple[Calibrator | None, int]:
        if (key := used.tobytes()) not in self._calibrators:
            problems = list(compress(self.problems, used))
            same, folds = np.array([p.same for p in problems], bool), np.array([p.fold for p in problems])
            calibrator, support = None, independent_problems(problems)
            if support >= LEAST_SUPPORT:
                calibrator = self.verifier.calibrator(TrainingScores(self.rows[used], same, folds, support))
                calibrator = calibrator or logistic_calibrator(
                    self.rows[used], same, support, self.verifier.weights
                )
            self._calibrators[key] = calibrator, support
        return self._calibrators[key]


def apart(problem: Problem, longest: int) -> tuple[Excerpt, Excerpt]:
    """The two sides as bare texts, less the passages that they share word for word."""
    known, questioned = map(anonymous, problem.within(longest).sides)
    own = without_shared(questioned, PassageIndex([known.text]))
    return (
        (known, own) if own is questioned else (without_shared(known, PassageIndex([questioned.text])), own)
    )


def _is_measured(rows: Array) -> Mask:
    return np.asarray(np.isfinite(rows).all(axis=tuple(range(1, rows.ndim))))
