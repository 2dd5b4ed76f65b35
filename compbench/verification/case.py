"""One case, judged by pairs from the background that are cut to its lengths."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import median

import numpy as np
import regex

from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.verification.answering import Trained
from compbench.verification.excerpts import LONGEST_SIDE, Excerpt, joined, part, shortened, tied
from compbench.verification.likeness import unlike_background
from compbench.verification.metrics import auc, confusion
from compbench.verification.pairs import (
    FOLDS,
    TEXTS_PER_AUTHOR,
    TooFewAuthors,
    by_author,
    draw_problems,
    short_texts,
)
from compbench.verification.problems import Problem
from compbench.verification.training import Training
from compbench.verification.verifiers.interface import Context, Verifier

#: About a hundred words. On less, a score is mostly chance.
SHORTEST_SIDE = 500
#: A verifier must beat chance on the background by this many standard errors of its AUC.
_LEAST_SKILL = 1.645
_PAIRS, _PASSAGES, _MOST_JOINED = 75, 40, 4
_SENTENCE_END = regex.compile(r"[\p{STerm}…]+\S*\s*|\n\s*\n")


@dataclass(frozen=True)
class Finding:
    #: Why nothing can be concluded; empty if something can.
    obstacle: str = ""
    #: That both sides have one author, from even odds.
    probability: float | None = None
    #: The greatest likelihood ratio that the background can support.
    bound: int | None = None
    #: The characters compared, of the known and the questioned side.
    lengths: tuple[int, int] | None = None
    #: The truth and the held-out answer of each pair from the background.
    trials: list[tuple[bool, float]] = field(default_factory=list)
    #: The questioned text as compared, in passages, each with how far it raised the log likelihood ratio.
    passages: list[tuple[str, float]] = field(default_factory=list)

    @property
    def likelihood_ratio(self) -> float | None:
        return None if self.probability is None else self.probability / (1 - self.probability)

    @property
    def error_rates(self) -> dict[str, float]:
        """On the background; empty if it was not measured."""
        if not self.trials:
            return {}
        same, answers = zip(*self.trials, strict=True)
        table = confusion(same, answers)
        return {
            "false_positive_rate": table.false_positive / same.count(False),
            "false_negative_rate": table.false_negative / same.count(True),
            "auc": auc(same, answers),
        }


class _Obstacle(Exception):
    """Ends the judging with no conclusion."""


@dataclass
class Case:
    known: Sequence[Excerpt]
    questioned: Excerpt
    background: Sequence[Excerpt]
    keep_duplicates: bool = False
    text_size: int = LONGEST_SIDE
    notes: list[str] = field(default_factory=list)

    def judge(self, verifier: Verifier, context: Context) -> Finding:
        try:
            return self._judge(verifier, context)
        except _Obstacle as obstacle:
            return Finding(str(obstacle))
        except TooFewAuthors as error:
            return Finding(f"The background is too small to measure errors on. {error}")

    def _judge(self, verifier: Verifier, context: Context) -> Finding:
        problem, documents = self._apart()
        if not self.background:
            raise _Obstacle(
                "There is no background, so nothing shows how alike two texts by different authors are. "
                "Give --background, a corpus of other authors in the same language and genre."
            )
        problem, training = self._matched(problem, documents, context.seed)
        trained = Trained(verifier, training, context)
        same, held_out = [bool(one.same) for one in trained.problems], trained.held_out_answers()
        lengths = _lengths(problem)
        measured = Finding(
            "", None, trained.support, lengths, list(zip(same, held_out.tolist(), strict=True))
        )
        if unlike_background([problem], training)[0]:
            return replace(
                measured,
                obstacle="Both texts are unlike the background, as in another genre or language, so "
                "what they share may not be their author's. Give a background of texts like them.",
            )
        # The standard error of an AUC under chance, from so many problems of each kind.
        if auc(same, held_out) < 0.5 + _LEAST_SKILL / np.sqrt(6 * max(trained.support, 1)):
            return replace(
                measured,
                obstacle="At these lengths the verifier tells the background's authors apart no better than "
                "chance might. Give longer texts, or a larger background.",
            )
        passages = _passages(problem.questioned)
        without = [joined([*passages[:at], *passages[at + 1 :]], "") for at in range(len(passages))]
        evidence = trained.evidence([problem, *(replace(problem, questioned=text) for text in without)])
        weights = (evidence[0, 0] - evidence[1:, 0]).tolist()
        return replace(
            measured,
            probability=float(trained.probabilities(evidence)[0]),
            passages=[(passage.text, weight) for passage, weight in zip(passages, weights, strict=True)],
        )

    def _apart(self) -> tuple[Problem, list[Excerpt]]:
        """The case without copies of the questioned text, and the background without the case."""
        ties = tied([*self.known, self.questioned, *self.background], self.keep_duplicates)
        questioned, given = ties[self.questioned], [ties[text] for text in self.known]
        known = [text for text in given if text.may_pair_with(questioned)]
        if not known:
            raise _Obstacle(
                "The questioned text duplicates the known one, or part of it. A copy shows nothing of "
                "who wrote it; give other texts by the known author."
            )
        if copies := [text.id for text in given if text not in known]:
            self.notes.append(f"Known texts left out, as duplicates of the questioned one: {some(copies)}.")
        problem = Problem("case", tuple(sorted(known, key=lambda text: text.digest)), questioned)
        for side, length in zip(("known", "questioned"), _lengths(problem), strict=True):
            if length < SHORTEST_SIDE:
                raise _Obstacle(
                    f"The {side} text is too short: {length:,} characters, where {SHORTEST_SIDE} are needed."
                )
        background, own = [ties[text] for text in self.background], problem.sides[0]
        # The known author is whoever the background credits with a known text.
        names = [text.author for text in background if not text.may_pair_with(own)] + [own.author]
        authors = set(map(author_key, names))
        left_out = {
            text: text.id
            for text in background
            if author_key(text.author) in authors or not text.may_pair_with(questioned)
        }
        if left_out:
            self.notes.append(
                "Left out of the background, as the known author's or as duplicates of the questioned text: "
                f"{some(list(left_out.values()), 4)}."
            )
        return problem, [text for text in background if text not in left_out]

    def _matched(self, problem: Problem, documents: list[Excerpt], seed: int) -> tuple[Problem, Training]:
        """The case and pairs from the background at the same lengths, since scores grow with length."""
        whole = _lengths(problem)
        wanted = [min(length, self.text_size) for length in whole]
        size = min(max(wanted), int(median([len(text.text) for text in documents] or [1])))
        texts = short_texts([t for t in documents if 2 * len(t.text) >= size], size, TEXTS_PER_AUTHOR, seed)
        owned = {own[0].author: own for own in by_author(texts)}
        drawn = [_at_lengths(pair, owned, wanted) for pair in draw_problems(texts, FOLDS, _PAIRS, seed)]
        known, questioned = (int(median(side)) for side in zip(*map(_lengths, drawn), strict=True))
        if min(known, questioned) < 0.9 * SHORTEST_SIDE:
            raise _Obstacle(
                f"The background's texts are too short: about {min(known, questioned):,} characters."
            )
        # Cutting at words leaves a side a little short, which is no reason to cut the case.
        known, questioned = (
            w if reach > 0.9 * w else reach for w, reach in zip(wanted, (known, questioned), strict=True)
        )
        problem = replace(
            problem,
            known=shortened(problem.known, known),
            questioned=shortened([problem.questioned], questioned)[0],
        )
        for side, used, length in zip(("known", "questioned"), (known, questioned), whole, strict=True):
            if used < length:
                cause = (
                    "the limit of --text-size"
                    if used == self.text_size
                    else "the most that the background matches"
                )
                self.notes.append(
                    f"Of the {side} text's {length:,} characters, {used:,} were compared, {cause}."
                )
        return problem, Training(drawn, texts, seed)


def _lengths(problem: Problem) -> tuple[int, int]:
    return sum(len(text.text.strip()) for text in problem.known), len(problem.questioned.text.strip())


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


def _passages(text: Excerpt) -> list[Excerpt]:
    """Stretches of about equal length, in whole sentences where there are enough."""
    length = len(text.text)
    # `part` moves a cut on to the next space, so each is given as the sentence's last mark.
    ends = np.array([found.start() for found in _SENTENCE_END.finditer(text.text)])
    cuts = np.linspace(0, length, min(_PASSAGES, length // 100) + 1, dtype=int)[1:-1]
    if len(ends) > len(cuts) / 2:
        cuts = ends[np.abs(ends - cuts[:, None]).argmin(axis=1)]
    edges = sorted({0, *(cut for cut in cuts.tolist() if cut < length - 50), length})
    return [passage for start, stop in pairwise(edges) if (passage := part(text, start, stop)).text]
