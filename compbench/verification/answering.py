"""Trains a verifier and has it answer. An answer depends on its problem and the training alone."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from compbench.errors import MethodFailed
from compbench.verification.calibration import probability
from compbench.verification.metrics import ABSTAIN
from compbench.verification.problems import Problem
from compbench.verification.training import Mask, Training, independent_problems
from compbench.verification.verifiers.interface import Array, Context, Lessons, Reader, Verifier

#: With fewer independent training problems of either kind, a verifier abstains.
LEAST_SUPPORT = 2
# Problems are measured this many at a time, to bound the memory.
_BATCH = 1000


class Trained:
    def __init__(self, verifier: Verifier, training: Training, context: Context) -> None:
        self.verifier, self.training, self._context = verifier, training, context
        self.problems = training.problems[: verifier.most_problems]
        self._measure = verifier.measure(training.background, context)
        #: What was measured of each of `problems`, in a cohort without its authors.
        self.rows = self._measure(self.problems, training.shared_cohorts(self.problems))
        self._measured = _is_measured(self.rows)
        if not self._measured.any():
            raise MethodFailed("the training has too few texts by other authors to compare a pair with")
        self._readers: dict[bytes, tuple[Reader | None, int]] = {}

    @property
    def support(self) -> int:
        """The greatest likelihood ratio that it can give."""
        return self._reader(self._measured)[1]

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

    def held_out_answers(self) -> Array:
        """For each of `problems`, the answer learned from the other folds."""
        folds, evidence = np.array([problem.fold for problem in self.problems]), np.zeros((len(self.rows), 2))
        for fold in np.unique(folds):
            evidence[folds == fold] = self._read(self.rows[folds == fold], folds != fold)
        return self.probabilities(evidence)

    def probabilities(self, evidence: Array) -> Array:
        answers = probability(evidence[:, 0], evidence[:, 1]).round(12)
        return np.where(np.abs(answers - ABSTAIN) <= self.verifier.abstain, ABSTAIN, answers)

    def _read(self, rows: Array, allowed: Mask) -> Array:
        reader, support = self._reader(allowed & self._measured)
        evidence, measured = np.tile([0.0, support], (len(rows), 1)), _is_measured(rows)
        if reader and measured.any():
            evidence[measured, 0] = reader(rows[measured])
        return evidence

    def _reader(self, used: Mask) -> tuple[Reader | None, int]:
        if (key := used.tobytes()) not in self._readers:
            problems = list(compress(self.problems, used))
            same, folds = np.array([p.same for p in problems], bool), np.array([p.fold for p in problems])
            lessons = Lessons(self.rows[used], same, folds, independent_problems(problems))
            enough = lessons.support >= LEAST_SUPPORT
            self._readers[key] = (
                self.verifier.learn(lessons, self._context) if enough else None,
                lessons.support,
            )
        return self._readers[key]


def _is_measured(rows: Array) -> Mask:
    return np.asarray(np.isfinite(rows).all(axis=tuple(range(1, rows.ndim))))
