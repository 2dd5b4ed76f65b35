"""Whether a background is like the texts that it is meant to judge.

What two texts of another genre or language have in common passes for the marks of one author.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from compbench.data.excerpts import LONGEST_SIDE
from compbench.data.problems import Problem
from compbench.data.training import Mask, Training, independent_problems
from compbench.features.ngrams import Ngrams, Vocabulary
from compbench.methods.verifiers.ensemble import ProfileEnsemble, unwrapped
from compbench.methods.verifiers.portable import portable_answers
from compbench.methods.verifiers.profiles import Profiles
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array
from compbench.methods.verifiers.trained import Trained
from compbench.stats.inference import numbered
from compbench.stats.metrics import ABSTAIN

_FEATURES, _PROBLEMS = 500, 200
#: A problem is unlike the background if it stands out more than this share of the training's do.
_USUAL_SHARE = 0.97
# Few authors show little of the genre's range, so the limit is widened by this many over their number.
_UNSEEN_AUTHORS = 5
# A text is in another language if the background's commonest n-grams cover this much less of it.
_LEAST_COVERAGE = 0.85
#: Doubt begins at so many spreads in all, of distance, self-similarity and length, beyond those allowed.
_DOUBT_FROM, _ALLOWED = 2, (0, 0, 1.5)
#: A training of fewer independent problems shows less of its genre, so it allows up to so many spreads more.
_ENOUGH_SUPPORT, _SMALL_LEEWAY = 50, 2.5
_MAD_TO_SPREAD, _LEAST_SPREADS = 1.4826, (0.1, 0.02, 0.25)

#: From texts and a cohort for each to how far each stands out.
Oddity = Callable[[Sequence[str], Mask], Array]


class Novelty(NamedTuple):
    """How far each of some problems stands out from the training's."""

    #: From 0, for one like them, to 1, for one of which the training says nothing.
    doubt: Array
    #: Whether both sides stand out from nearly all of the background.
    foreign: Mask


def novelty(problems: Sequence[Problem], training: Training) -> Novelty:
    background = [text.text[:LONGEST_SIDE] for text in training.background]
    authors = numbered([text.author for text in training.background])
    oddities, taught = (
        (_distance(background), _self_similarity(background, authors)),
        training.problems[:_PROBLEMS],
    )

    def measured(batch: Sequence[Problem], cohorts: Mask) -> Array:
        """Problems by sides by the two oddities and the length."""
        texts = [side.text for one in batch for side in one.within(LONGEST_SIDE).sides]
        columns = [oddity(texts, np.repeat(cohorts, 2, axis=0)) for oddity in oddities]
        return np.asarray(np.nan_to_num(np.column_stack([*columns, list(map(len, texts))]))).reshape(-1, 2, 3)

    usual = measured(taught, training.shared_cohorts(taught))
    batches = (problems[start : start + _PROBLEMS] for start in range(0, len(problems), _PROBLEMS))
    new = np.concatenate(
        [
            measured(batch, np.array([training.allowance(one.blind()).cohort for one in batch]))
            for batch in batches
        ]
    )
    limits = np.quantile(usual.min(axis=1)[:, :2], _USUAL_SHARE, axis=0, method="nearest")
    foreign = (new.min(axis=1)[:, :2] > limits + abs(limits) * _UNSEEN_AUTHORS / len(set(authors))).any(
        axis=1
    )
    return Novelty(np.where(foreign, 1, _doubt(usual, new, independent_problems(training.problems))), foreign)


def tempered(trained: Trained, problems: Sequence[Problem], answers: Array, doubt: Array) -> Array:
    """Answers drawn towards 0.5 as far as they are in doubt. The ensemble has a cautious answer instead."""
    doubted = np.flatnonzero(doubt)
    cautious = np.full(len(answers), ABSTAIN)
    if isinstance(trained.verifier, ProfileEnsemble) and len(doubted):
        cautious[doubted] = portable_answers(trained, [problems[at] for at in doubted.tolist()])
    # Another genre makes two texts seem alike, so an answer that they differ is half as suspect.
    share = np.where(answers < np.minimum(cautious, ABSTAIN), doubt / 2, doubt)
    return trained.abstaining((1 - share) * answers + share * cautious)


def _doubt(usual: Array, new: Array, support: int) -> Array:
    usual, new = (
        np.column_stack(
            [
                np.log(each[..., 0] + 0.01).mean(axis=1),
                each[..., 1].mean(axis=1),
                np.log1p(each[..., 2]).mean(axis=1),
            ]
        )
        for each in (usual, new)
    )
    middle = np.median(usual, axis=0)
    spread = np.maximum(_MAD_TO_SPREAD * np.median(abs(usual - middle), axis=0), _LEAST_SPREADS)
    excess = np.maximum((new - middle) / spread - _ALLOWED, 0).sum(axis=1)
    leeway = _SMALL_LEEWAY * np.clip(_ENOUGH_SUPPORT / max(support, 1) - 1, 0, 1)
    return np.asarray(np.clip(excess - _DOUBT_FROM - leeway, 0, 1))


def _distance(background: Sequence[str]) -> Oddity:
    """The mean squared z-score of a text's commonest n-grams."""
    vocabulary = Vocabulary(Ngrams(unwrapped, 3), background, _FEATURES)

    def roots(texts: Sequence[str]) -> Array:
        return np.asarray(np.sqrt(vocabulary.counts(texts).toarray() / [[len(text) + 1] for text in texts]))

    def distance(own: Array, length: int, cohort: Array) -> float:
        if len(cohort) < SMALLEST_COHORT:
            return 0
        if own @ own < _LEAST_COVERAGE * np.median((cohort**2).sum(axis=1)):
            return 1e6
        # By chance alone, the root of a frequency has a variance of 1 / (4 length).
        return float(np.mean((own - cohort.mean(axis=0)) ** 2 / (cohort.var(axis=0) + 1 / (4 * length + 4))))

    others = roots(background)
    return lambda texts, cohorts: np.array(
        [
            distance(own, len(text), others[cohort])
            for own, text, cohort in zip(roots(texts), texts, cohorts, strict=True)
        ]
    )


def _self_similarity(background: Sequence[str], authors: Array) -> Oddity:
    """How alike a text's halves are. A genre that the background lacks adds to what they share."""
    profiles = Profiles(Ngrams(unwrapped, 4), background, authors)

    def similarities(texts: Sequence[str], cohorts: Mask) -> Array:
        halves = [half for text in texts for half in (text[: len(text) // 2], text[len(text) // 2 :])]
        return profiles.similarities(halves, np.arange(len(halves)).reshape(-1, 2), cohorts)

    return similarities
