"""Did the author of some known texts write a questioned one?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from compbench.casework.background import LEEWAY, SHORTEST_SIDE, Validation, habits_of, lengths_of, step_for
from compbench.casework.conclusion import Conclusion, shared_note, survivor
from compbench.corpus.labels import author_key
from compbench.corpus.notes import some
from compbench.data.excerpts import LONGEST_SIDE, Excerpt, cleared, joined, part, shortened, tied
from compbench.data.habits import TYPOGRAPHY, Differences, Folding, Habits, folded, spoken
from compbench.data.pairs import TooFewAuthors
from compbench.data.passages import PassageIndex, is_copy, without, without_shared
from compbench.data.presentation import in_plain_letters
from compbench.data.problems import Problem
from compbench.methods.verifiers.domain import novelty, tempered
from compbench.plugin import Verifier

#: A verifier must beat chance on the background by this many standard errors of its AUC.
_LEAST_SKILL = 1.645
_PASSAGES = 40
_INTERVAL = np.array([0, -1.96, 1.96])
#: A style of quotes or dashes is in doubt if both sides have it, and less than this share of the background.
_RARE_TYPOGRAPHY, _TYPOGRAPHIC = 0.2, ("“", "‘", "’", "«", "„", "—", "–", "--", "…", '"')
_SENTENCE_END = regex.compile(r"[\p{STerm}…]+\S*\s*|\n\s*\n")


class _Questioned(NamedTuple):
    whole: Excerpt
    #: Without the passages that known texts have too, and those, each with such a text.
    own: Excerpt
    shared: list[tuple[str, str]]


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
        plain = list(map(in_plain_letters, self.known))
        self._index = None if self.keep_duplicates else PassageIndex([text.text for text in plain])
        self._known = cleared(self.known, self.keep_duplicates)
        asked = [self._cleared(in_plain_letters(text)) for text in questioned]
        self._ties = tied(
            [*self._known, *(each.own for each in asked), *self.background], self.keep_duplicates
        )
        self._validations: tuple[object, dict[Folding, Validation]] = None, {}
        # By length, so that only the trainings for one length are in memory at a time.
        order = sorted(range(len(asked)), key=lambda at: len(asked[at].own.text))
        found = {at: self._conclusion(asked[at]) for at in order}
        return [found[at] for at in range(len(asked))]

    def _cleared(self, whole: Excerpt) -> _Questioned:
        passages = self._index.shared_with(whole.text) if self._index else []
        # A copy keeps its text, and it is the known original that must go.
        passages = [] if is_copy(whole.text, passages) else passages
        shared = [(whole.text[start:stop].strip(), self.known[at].id) for start, stop, at in passages]
        return _Questioned(whole, without(whole, passages), shared)

    def _conclusion(self, questioned: _Questioned) -> Conclusion:
        blank = Conclusion(questioned.own.id, notes=shared_note(questioned.shared), shared=questioned.shared)
        try:
            problem, documents = self._apart(questioned, blank.notes)
            if not self.background:
                raise _Obstacle(
                    "There is no background, so nothing shows how alike two texts by different authors are. "
                    "Give --background, a corpus of other authors in the same language and genre."
                )
            certain, doubtful = self._differences(problem)
            if certain:
                blank.notes.append(f"All texts were read without regard to {spoken(certain)}.")
            found = self._judge(blank, problem, documents, certain)
            if doubtful and found.probability is not None:
                bare = self._judge(replace(blank, notes=[]), problem, documents, certain | doubtful)
                return survivor(found, bare, spoken(doubtful))
        except _Obstacle as obstacle:
            return replace(blank, obstacle=str(obstacle))
        except TooFewAuthors as error:
            return replace(blank, obstacle=f"The background is too small to measure errors on. {error}")
        return found

    @cached_property
    def _habits(self) -> Habits:
        return habits_of(self.background)

    def _differences(self, problem: Problem) -> Differences:
        texts = [side.text for side in problem.sides]
        one, other = map(self._habits.differences, texts)
        certain, doubtful = one.certain | other.certain, one.doubtful | other.doubtful
        shared = (mark for mark in _TYPOGRAPHIC if all(mark in text for text in texts))
        if any(
            np.mean([mark in each.text for each in self.background]) < _RARE_TYPOGRAPHY for mark in shared
        ):
            doubtful |= {TYPOGRAPHY}
        return Differences(certain, doubtful - certain)

    def _judge(
        self, blank: Conclusion, problem: Problem, documents: list[Excerpt], folding: Folding
    ) -> Conclusion:
        steps = [step_for(length, self.text_size) for length in lengths_of(problem)]
        if self._validations[0] != (steps, documents):
            self._validations = (steps, documents), {}
        if folding not in (validations := self._validations[1]):
            validations[folding] = Validation(self.verifier, documents, steps, folding)
        validation = validations[folding]
        problem = problem.with_texts(lambda text: folded(text, folding))
        problem = self._matched(problem, steps, validation.reach, blank.notes)
        trained = validation.trained
        measured = replace(
            blank, bound=trained.support, lengths=lengths_of(problem), trials=validation.trials
        )
        doubt, foreign = novelty([problem], validation.training)
        if foreign[0]:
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
        tokens = trained.token_weights(problem)
        passages = [] if tokens else _passages(problem.questioned)
        shorter = [joined([*passages[:at], *passages[at + 1 :]], "") for at in range(len(passages))]
        evidence = trained.evidence([problem, *(replace(problem, questioned=text) for text in shorter)])
        weights = (evidence[0, 0] - evidence[1:, 0]).tolist()
        # The answer, and the ends of its interval.
        answers = trained.probabilities(
            evidence[0] + np.outer(_INTERVAL * trained.standard_error(problem), [1, 0])
        )
        answer = float(tempered(trained, [problem], answers[:1], doubt)[0])
        if doubt[0]:
            blank.notes.append(
                "The texts are somewhat unlike the background, so the ratio was drawn towards 1."
            )
            # The interval spans both what holds if they are like it and what holds if they are not.
            answers = np.append(answers, tempered(trained, [problem] * 2, answers[1:], np.repeat(doubt, 2)))
        low, high = min(answer, *answers.tolist()), max(answer, *answers.tolist())
        return replace(
            measured,
            probability=answer,
            interval=(low / (1 - low), high / (1 - high)),
            passages=tokens or [(each.text, weight) for each, weight in zip(passages, weights, strict=True)],
        )

    def _apart(self, asked: _Questioned, notes: list[str]) -> tuple[Problem, list[Excerpt]]:
        """The case without copies of the questioned text, and the background without the case."""
        given, questioned = [self._ties[text] for text in self._known], self._ties[asked.own]
        known = [text for text in given if text.may_pair_with(questioned)]
        if not known:
            raise _Obstacle(
                "The questioned text duplicates the known one, or part of it. A copy shows nothing of "
                "who wrote it; give other texts by the known author."
            )
        if copies := [text.id for text in given if text not in known]:
            notes.append(f"Known texts left out, as duplicates of the questioned one: {some(copies)}.")
        if asked.shared:
            index = PassageIndex([asked.whole.text])
            known = [without_shared(text, index) for text in known]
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
