"""A verifier trained on pairs from the background, cut to about a case's lengths: scores grow with length."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

from compbench.data.excerpts import Excerpt, cleared, joined, shortened
from compbench.data.habits import Folding, Habits, folded
from compbench.data.pairs import FOLDS, TEXTS_PER_AUTHOR, by_author, draw_problems, short_texts
from compbench.data.problems import Problem
from compbench.data.training import Training
from compbench.methods.verifiers.trained import Trained
from compbench.plugin import Verifier

#: About a hundred words. On less, a score is mostly chance.
SHORTEST_SIDE = 500
#: A side may be this many times longer or shorter than those of the training.
LEEWAY = 1.25
_PAIRS, _MOST_JOINED = 75, 4
#: The texts decide the draw, and no seed: a finding must not be one that can be had by trying again.
_DRAW = 0


def length_steps(longest: int) -> list[int]:
    """The lengths at which a verifier is trained, so that texts of like length share a training."""
    doubling = (int(SHORTEST_SIDE * LEEWAY) * 2**power for power in range(longest.bit_length()))
    return [*(step for step in doubling if step * LEEWAY < longest), longest]


def step_for(length: int, longest: int) -> int:
    steps = length_steps(longest)
    return max((step for step in steps if step <= LEEWAY * length), default=steps[0])


def lengths_of(problem: Problem) -> tuple[int, int]:
    return sum(len(text.text.strip()) for text in problem.known), len(problem.questioned.text.strip())


def habits_of(background: Sequence[Excerpt]) -> Habits:
    return Habits([[text.text for text in own] for own in by_author(background)])


class Validation:
    """Pairs of the background's texts, with a known and a questioned side of the wanted lengths."""

    def __init__(
        self, verifier: Verifier, documents: Sequence[Excerpt], wanted: Sequence[int], folding: Folding
    ) -> None:
        self._verifier = verifier
        size = min(max(wanted), int(median([len(text.text) for text in documents] or [1])))
        texts = short_texts([t for t in documents if 2 * len(t.text) >= size], size, TEXTS_PER_AUTHOR, _DRAW)
        texts = [folded(text, folding) for text in cleared(texts)]
        owned = {own[0].author: own for own in by_author(texts)}
        drawn = [_at_lengths(pair, owned, wanted) for pair in draw_problems(texts, FOLDS, _PAIRS, _DRAW)]
        #: The lengths that the background could give.
        self.reach = [int(median(side)) for side in zip(*map(lengths_of, drawn), strict=True)]
        self.training = Training(drawn, texts, _DRAW)

    @cached_property
    def trained(self) -> Trained:
        return Trained(self._verifier, self.training, stored=True)

    @cached_property
    def trials(self) -> list[tuple[bool, float]]:
        """The truth and the held-out answer of each pair."""
        answers = self.trained.held_out_answers().tolist()
        return [(bool(one.same), answer) for one, answer in zip(self.trained.problems, answers, strict=True)]


def _at_lengths(pair: Problem, owned: dict[str, list[Excerpt]], lengths: Sequence[int]) -> Problem:
    """Each side filled up with more texts of its author, from no document of the other side, and then cut."""
    chance = random.Random(pair.key)
    sides = [list(pair.known), [pair.questioned]]
    for _ in range(_MOST_JOINED - 1):
        for side, other, length in zip(sides, sides[::-1], lengths, strict=True):
            free = [
                text
                for text in owned[side[0].author]
                if text not in side and all(map(text.may_pair_with, other))
            ]
            if free and sum(len(text.text) for text in side) < 0.9 * length:
                side.append(chance.choice(free))
    known, questioned = (shortened(side, length) for side, length in zip(sides, lengths, strict=True))
    return replace(pair, known=known, questioned=joined(questioned))
