"""Did the author of some known texts write a questioned one?"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import regex

from compbench.casework.background import LEEWAY, SHORTEST_SIDE, Validation, lengths_of, step_for
from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.data.excerpts import LONGEST_SIDE, Excerpt, joined, part, shortened, tied
from compbench.data.pairs import TooFewAuthors
from compbench.data.problems import Problem
from compbench.methods.verifiers.domain import unlike_background
from compbench.plugin import Verifier
from compbench.stats.metrics import auc, confusion

#: A verifier must beat chance on the background by this many standard errors of its AUC.
_LEAST_SKILL = 1.645
_PASSAGES = 40
_SENTENCE_END = regex.compile(r"[\p{STerm}…]+\S*\s*|\n\s*\n")


@dataclass(frozen=True)
class Conclusion:
    #: The name of the questioned text.
    document: str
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
    notes: list[str] = field(default_factory=list)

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
    """A conclusion depends on its own questioned text alone. Texts of like length share a training."""

    verifier: Verifier
    known: Sequence[Excerpt]
    background: Sequence[Excerpt]
    keep_duplicates: bool = False
    text_size: int = LONGEST_SIDE

    def judge(self, questioned: Sequence[Excerpt]) -> list[Conclusion]:
        self._ties = tied([*self.known, *questioned, *self.background], self.keep_duplicates)
        self._validation: tuple[object, Validation] | None = None
        # By length, so that only one training is in memory at a time.
        found = {
            text: self._conclusion(self._ties[text])
            for text in sorted(questioned, key=lambda text: len(text.text))
        }
        return [found[text] for text in questioned]

    def _conclusion(self, questioned: Excerpt) -> Conclusion:
        blank = Conclusion(questioned.id)
        try:
            return self._judge(blank, *self._apart(questioned, blank.notes))
        except _Obstacle as obstacle:
            return replace(blank, obstacle=str(obstacle))
        except TooFewAuthors as error:
            return replace(blank, obstacle=f"The background is too small to measure errors on. {error}")

    def _judge(self, blank: Conclusion, problem: Problem, documents: list[Excerpt]) -> Conclusion:
        if not self.background:
            raise _Obstacle(
                "There is no background, so nothing shows how alike two texts by different authors are. "
                "Give --background, a corpus of other authors in the same language and genre."
            )
        steps = [step_for(length, self.text_size) for length in lengths_of(problem)]
        if not self._validation or self._validation[0] != (steps, documents):
            self._validation = (steps, documents), Validation(self.verifier, documents, steps)
        validation = self._validation[1]
        problem = self._matched(problem, steps, validation.reach, blank.notes)
        trained = validation.trained
        measured = replace(
            blank, bound=trained.support, lengths=lengths_of(problem), trials=validation.trials
        )
        if unlike_background([problem], validation.training)[0]:
            return replace(
                measured,
                obstacle="Both texts are unlike the background, as in another genre or language, so "
                "what they share may not be their author's. Give a background of texts like them.",
            )
        # The standard error of an AUC under chance, from so many problems of each kind.
        if measured.error_rates["auc"] < 0.5 + _LEAST_SKILL / np.sqrt(6 * max(trained.support, 1)):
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

    def _apart(self, questioned: Excerpt, notes: list[str]) -> tuple[Problem, list[Excerpt]]:
        """The case without copies of the questioned text, and the background without the case."""
        given = [self._ties[text] for text in self.known]
        known = [text for text in given if text.may_pair_with(questioned)]
        if not known:
            raise _Obstacle(
                "The questioned text duplicates the known one, or part of it. A copy shows nothing of "
                "who wrote it; give other texts by the known author."
            )
        if copies := [text.id for text in given if text not in known]:
            notes.append(f"Known texts left out, as duplicates of the questioned one: {some(copies)}.")
        problem = Problem("case", tuple(sorted(known, key=lambda text: text.digest)), questioned)
        for side, length in zip(("known", "questioned"), lengths_of(problem), strict=True):
            if length < SHORTEST_SIDE:
                raise _Obstacle(
                    f"The {side} text is too short: {length:,} characters, where {SHORTEST_SIDE} are needed."
                )
        background, own = [self._ties[text] for text in self.background], problem.sides[0]
        # The known author is whoever the background credits with a known text.
        names = [text.author for text in background if not text.may_pair_with(own)] + [own.author]
        authors = set(map(author_key, names))
        left_out = {
            text: text.id
            for text in background
            if author_key(text.author) in authors or not text.may_pair_with(questioned)
        }
        if left_out:
            notes.append(
                "Left out of the background, as the known author's or as duplicates of the questioned text: "
                f"{some(list(left_out.values()), 4)}."
            )
        return problem, [text for text in background if text not in left_out]

    def _matched(self, problem: Problem, steps: list[int], reach: list[int], notes: list[str]) -> Problem:
        """The case, cut to no more than the training's lengths allow."""
        if min(reach) < 0.9 * SHORTEST_SIDE:
            raise _Obstacle(f"The background's texts are too short: about {min(reach):,} characters.")
        known, questioned = (min(self.text_size, int(LEEWAY * length)) for length in reach)
        for side, used, length, step, reached in zip(
            ("known", "questioned"), (known, questioned), lengths_of(problem), steps, reach, strict=True
        ):
            if used < length:
                cause = (
                    "to match the training"
                    if reached > 0.9 * step
                    else "the most that the background matches"
                )
                cause = "the limit of --text-size" if used == self.text_size else cause
                notes.append(f"Of the {side} text's {length:,} characters, {used:,} were compared, {cause}.")
        return replace(
            problem,
            known=shortened(problem.known, known),
            questioned=shortened([problem.questioned], questioned)[0],
        )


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
