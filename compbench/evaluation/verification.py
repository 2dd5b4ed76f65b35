"""What run-verify trains on and answers: folds of one set, or one set after another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from compbench.corpus import Corpus
from compbench.corpus.notes import some
from compbench.data.excerpts import Excerpt, cleared, tied
from compbench.data.pairs import FOLDS, PAIRS, TEXT_SIZE, TEXTS_PER_AUTHOR, draw_problems, short_texts
from compbench.data.pan import ProblemSet, Source, documents_of
from compbench.data.presentation import in_plain_letters
from compbench.data.problems import Problem, in_folds
from compbench.data.training import Training, independent_problems, sample
from compbench.errors import CompbenchError
from compbench.methods.verifiers.domain import novelty, tempered
from compbench.methods.verifiers.trained import LEAST_SUPPORT, Trained
from compbench.plugin import Verifier
from compbench.stats.normalisation import Scores


class VerificationSplit(NamedTuple):
    training: Training
    #: The places of the problems that it answers.
    tested: list[int]


@dataclass(frozen=True)
class Plan:
    problems: list[Problem]
    splits: list[VerificationSplit]
    #: What the user should know of the protocol, a sentence each.
    notes: list[str]
    #: How unlike its training each problem is. Folds of one source are alike, and are not measured.
    doubt: Scores

    @property
    def warnings(self) -> list[str]:
        share = (self.doubt > 0.5).mean()
        sentence = (
            f"{share:.0%} of the problems are unlike the training's, as those of another genre are. "
            "No verifier is calibrated for them, so their answers were drawn towards 0.5."
        )
        return [sentence] if share > 0.2 else []

    def answers(self, verifier: Verifier) -> Scores:
        answers = np.empty(len(self.problems))
        for training, tested in self.splits:
            trained, problems = Trained(verifier, training), [self.problems[place] for place in tested]
            answers[tested] = tempered(trained, problems, trained.answers(problems), self.doubt[tested])
        return answers


@dataclass(frozen=True)
class VerificationProtocol:
    folds: int = FOLDS
    pairs: int = PAIRS
    #: By default, TEXT_SIZE for a corpus and no limit for PAN's problems.
    text_size: int | None = None
    texts_per_author: int = TEXTS_PER_AUTHOR
    seed: int = 0
    keep_duplicates: bool = False
    group_by: str | None = None

    def plan(self, source: Source, test: Source | None = None, background: Source | None = None) -> Plan:
        if self.group_by and not any(isinstance(one, Corpus) for one in (source, test)):
            raise CompbenchError("--group-by decides which pairs are drawn, and PAN's problems come paired.")
        if test and isinstance(source, ProblemSet):
            # Before anything else, so that a large training set costs no more than its reading.
            source = replace(source, problems=sample(source.problems, self.seed))
        own, tested = self._documents(source), self._documents(test)
        others = documents_of(background) if background else []
        ties = tied([*own, *tested, *others], self.keep_duplicates)
        notes: list[str] = []
        others = self._short_texts([ties[text] for text in others])
        problems, texts = self._problems(source, own, ties, self.folds, notes)

        def training(taught: Sequence[Problem], allowed: Sequence[Excerpt]) -> Training:
            if isinstance(source, Corpus):
                return Training(taught, others or allowed, self.seed)
            return Training.of_unlabelled(taught, others, self.seed)

        if test:
            learned = training(problems, texts)
            problems, _ = self._problems(test, tested, ties, 1, notes)
            splits = [VerificationSplit(learned, list(range(len(problems))))]
        else:
            splits = []
            for fold in sorted({problem.fold for problem in problems}):
                places = [place for place, problem in enumerate(problems) if problem.fold == fold]
                authors = {text.author for place in places for text in problems[place].texts}
                taught = [problem for problem in problems if problem.fold != fold]
                splits.append(
                    VerificationSplit(training(taught, [t for t in texts if t.author not in authors]), places)
                )
        if not splits or any(
            independent_problems(split.training.problems) < LEAST_SUPPORT for split in splits
        ):
            raise CompbenchError(
                f"{source.name} is too small, or has no truth: each training needs {LEAST_SUPPORT} "
                "same-author and as many different-author problems. PAN's truth is truth.txt or truth.jsonl; "
                "to answer problems that have none, give them as --test."
            )
        doubt = np.zeros(len(problems))
        for split in splits if test or background else ():
            if places := [place for place in split.tested if problems[place].answerable]:
                doubt[places] = novelty([problems[place] for place in places], split.training).doubt
        return Plan(problems, splits, notes + _exclusions(problems, splits), doubt)

    def _documents(self, source: Source | None) -> list[Excerpt]:
        if isinstance(source, ProblemSet):
            return [text for problem in source.problems for text in problem.texts]
        return documents_of(source, self.group_by) if source else []

    def _short_texts(self, documents: Sequence[Excerpt]) -> list[Excerpt]:
        texts = short_texts(documents, self.text_size or TEXT_SIZE, self.texts_per_author, self.seed)
        return cleared(texts, self.keep_duplicates)

    def _problems(
        self,
        source: Source,
        documents: list[Excerpt],
        ties: dict[Excerpt, Excerpt],
        folds: int,
        notes: list[str],
    ) -> tuple[list[Problem], list[Excerpt]]:
        """A source's problems and, of a corpus, the texts that they were drawn from."""
        if isinstance(source, ProblemSet):
            plain = cache(lambda text: in_plain_letters(ties[text]))
            given = [problem.with_texts(plain) for problem in source.problems]
            given = _without_copies(given, notes)
            if self.text_size:
                given = [problem.within(self.text_size) for problem in given]
            return in_folds(given, folds, self.seed), []
        documents = [ties[text] for text in documents]
        texts = self._short_texts(documents)
        # One fold is a test set, which learns nothing and so needs no third author.
        drawn = draw_problems(texts, folds, self.pairs, self.seed, **({"fewest": 2} if folds == 1 else {}))
        notes += _describe_drawing(source, documents, texts, drawn)
        return drawn, texts


def _without_copies(problems: Sequence[Problem], notes: list[str]) -> list[Problem]:
    kept, copied = [], []
    for problem in problems:
        written = [text for text in problem.known if text.text.strip()]
        known = tuple(text for text in written if text.may_pair_with(problem.questioned))
        if len(known) < len(written):
            copied.append(problem.id)
        kept.append(replace(problem, known=known))
    if copied:
        notes.append(
            f"Known texts that duplicate the questioned one were left out of: {some(copied)}. "
            "--keep-duplicates keeps them."
        )
    if empty := [problem.id for problem in kept if not problem.answerable]:
        notes.append(f"With no text on one side, these have no answer and teach nothing: {some(empty)}.")
    return kept


def _describe_drawing(
    corpus: Corpus, documents: Sequence[Excerpt], texts: Sequence[Excerpt], drawn: Sequence[Problem]
) -> list[str]:
    authors = {text.author for problem in drawn for text in problem.texts}
    distinct = {frozenset(problem.texts) for problem in drawn}
    folds = drawn[-1].fold + 1
    notes = [
        f"{corpus.name}: {len(drawn):,} pairs ({len(distinct):,} different ones), half of them by one author"
        f"{f', in {folds} folds that share no author' if folds > 1 else ''}. They are drawn from "
        f"{len(texts):,} texts of {len(authors):,} authors, with a median of "
        f"{np.median([len(text.text) for text in texts]):,.0f} characters."
    ]
    if unpaired := sorted(set(corpus.authors) - authors):
        notes.append(f"In no pair, for want of two different documents or of room: {some(unpaired)}.")
    holders: dict[str, list[str]] = {}
    for text in documents:
        for tie in text.ties:
            holders.setdefault(tie, []).append(text.id)
    if copies := sorted({name for names in holders.values() if len(names) > 1 for name in names}):
        notes.append(
            f"{len(copies):,} documents have duplicates, and are never paired with them: {some(copies, 4)}. "
            "--keep-duplicates allows it."
        )
    return notes


def _exclusions(problems: Sequence[Problem], splits: Sequence[VerificationSplit]) -> list[str]:
    allowances = [
        split.training.allowance(problems[place].blind()) for split in splits for place in split.tested
    ]
    narrowed = sum(not (allowance.problems.all() and allowance.cohort.all()) for allowance in allowances)
    sentence = (
        f"{narrowed:,} problems share a document, a duplicate or their known author with the training. "
        "Each was answered without that part of it."
    )
    return [sentence] if narrowed else []
