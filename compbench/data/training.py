"""What a verifier learns from, and how much of that each problem may meet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compbench.corpus.labels import author_key
from compbench.data.excerpts import Excerpt
from compbench.data.pairs import PAIRS, by_author
from compbench.data.problems import Problem, distinct_texts, in_turn, shuffled, with_authors

#: These bound the cost of a problem, however large the training set.
MOST_BACKGROUND, MOST_PER_AUTHOR = 480, 20
# Training problems share a cohort while it keeps this share of the background.
_SHARED_COHORT = 0.8

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Allowance:
    """The training problems that a problem may learn from, and the background texts that are its cohort."""

    problems: Mask
    cohort: Mask


class Training:
    """Problems with their truth, and a background of other texts. Any first part is a fair sample."""

    def __init__(self, problems: Iterable[Problem], background: Sequence[Excerpt], seed: int) -> None:
        self.problems = sample(problems, seed)
        authors = by_author(shuffled(background, seed, lambda text: text.digest))
        # Authors with several texts come first, as they show how one author varies.
        chosen = [owned[:MOST_PER_AUTHOR] for owned in sorted(authors, key=lambda owned: len(owned) < 2)]
        room = np.cumsum([len(owned) for owned in chosen]) <= MOST_BACKGROUND
        self.background = in_turn(chosen[: int(room.sum())])

        self._problems_with = _index(_marks(problem.texts) for problem in self.problems)
        self._background_with = _index(_marks([text]) for text in self.background)
        self._holders = _index({text.digest for text in problem.texts} for problem in self.problems)
        self._own_background = False
        self._allowances: dict[frozenset[str], Allowance] = {}

    @classmethod
    def of_unlabelled(cls, problems: Iterable[Problem], background: Sequence[Excerpt], seed: int) -> Self:
        """From problems that name no authors. Without a background, their own texts are one."""
        labelled = with_authors(sample(problems, seed))
        training = cls(labelled, background or distinct_texts(labelled), seed)
        training._own_background = not background
        return training

    def allowance(self, problem: Problem) -> Allowance:
        """Without the problem's documents, their duplicates, and whichever of its authors it names."""
        marks = frozenset(
            mark
            for mark in _marks(problem.texts)
            if mark in self._problems_with or mark in self._background_with
        )
        if marks not in self._allowances:
            problems, cohort = np.ones(len(self.problems), bool), np.ones(len(self.background), bool)
            for mark in marks:
                problems[self._problems_with.get(mark, [])] = False
                cohort[self._background_with.get(mark, [])] = False
            if self._own_background:
                # A text that came only with dropped problems leaves with them.
                cohort &= [problems[self._holders[text.digest]].any() for text in self.background]
            self._allowances[marks] = Allowance(problems, cohort)
        return self._allowances[marks]

    def shared_cohorts(self, problems: Sequence[Problem]) -> Mask:
        """Cohorts for training problems, narrowed a little so that there are few different ones to model."""
        shared: list[Mask] = []
        places: dict[Allowance, int] = {}
        allowances = [self.allowance(problem) for problem in problems]
        for allowance in dict.fromkeys(allowances):
            for place, cohort in enumerate(shared):
                both = cohort & allowance.cohort
                if both.sum() >= min(_SHARED_COHORT * len(both), max(cohort.sum(), allowance.cohort.sum())):
                    shared[place], places[allowance] = both, place
                    break
            else:
                places[allowance] = len(shared)
                shared.append(allowance.cohort)
        return np.array([shared[places[allowance]] for allowance in allowances])


def sample(problems: Iterable[Problem], seed: int) -> list[Problem]:
    """Up to the paper's number of each kind, in turn."""
    order = [
        problem for problem in shuffled(problems, seed, lambda problem: problem.key) if problem.answerable
    ]
    return in_turn([problem for problem in order if problem.same is kind][:PAIRS] for kind in (True, False))


def independent_problems(problems: Sequence[Problem]) -> int:
    """About how many independent problems of each kind these amount to, given that they reuse documents."""
    sources = [frozenset(text.source for text in problem.texts) for problem in problems]
    kinds = (
        {own for own, problem in zip(sources, problems, strict=True) if problem.same is kind}
        for kind in (True, False)
    )
    return min(len(frozenset().union(*sources)), *map(len, kinds))


def _marks(texts: Sequence[Excerpt]) -> set[str]:
    authors = {f"by {author_key(text.author)}" for text in texts if text.author}
    return authors.union(*(text.ties for text in texts))


def _index(keys: Iterable[set[str]]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for place, own in enumerate(keys):
        for key in own:
            places[key].append(place)
    return dict(places)
