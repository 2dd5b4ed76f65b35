"""The measure `mixed`: costs under each candidate's model, once that is mixed with the mean of them all."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from compbench.data.spans import Span
from compbench.data.trials import Trials
from compbench.engine.pricing import Job
from compbench.engine.worker import symbol_batch_task
from compbench.errors import MethodFailed
from compbench.methods.context import current
from compbench.plugin import Compressor
from compbench.stats.normalisation import Scores

#: The share of a symbol's probability that comes from the candidate's own model.
OWN_SHARE = 0.5
# About this many symbols' costs are in memory at a time.
_MOST_HELD = 1 << 25


def mixed_costs(compressor: Compressor, trials: Trials) -> Scores:
    """Probes by candidates, in bytes a symbol."""
    scores, filled = np.empty(trials.reference_of.shape), trials.reference_lengths() > 0
    held = np.cumsum([probe.length for probe in trials.probes]) * scores.shape[1] // _MOST_HELD
    for batch in (np.flatnonzero(held == number).tolist() for number in np.unique(held)):
        for probe, costs in zip(batch, _symbol_costs(compressor, trials, batch), strict=True):
            probabilities = np.maximum(np.exp2(-8 * costs.astype(float)), np.finfo(float).tiny)
            # A candidate with no reference has no model to lend.
            lending = filled[trials.reference_of[probe]]
            mean = probabilities[lending].sum(axis=0) / max(lending.sum(), 1)
            bits = -np.log2(OWN_SHARE * probabilities + (1 - OWN_SHARE) * mean).sum(axis=1)
            scores[probe] = bits / 8 / trials.probes[probe].length
    return scores


def _symbol_costs(
    compressor: Compressor, trials: Trials, probes: Sequence[int]
) -> Iterator[NDArray[np.float32]]:
    """For each probe, candidates by symbols. Each reference is read once, in a worker."""
    numbers: dict[Span, int] = defaultdict(count().__next__)
    asked: dict[int, list[int]] = defaultdict(list)
    rows, own = trials.reference_of[probes].tolist(), [numbers[trials.probes[probe]] for probe in probes]
    for text, row in zip(own, rows, strict=True):
        for reference in row:
            asked[reference].append(text)
    jobs = [Job(tuple(numbers[span] for span in trials.references[at]), each) for at, each in asked.items()]
    texts = trials.corpus.data(numbers, compressor.wants_text)
    given = current().engine.call(compressor, symbol_batch_task, jobs, texts=texts)

    waiting = {}
    for (reference, each), returned in zip(asked.items(), given, strict=True):
        costs, ends = np.asarray(returned, np.float32), list(accumulate(len(texts[text]) for text in each))
        if costs.shape != (ends[-1],) or not np.isfinite(costs).all():
            raise MethodFailed("its symbol_costs are not one number for each symbol")
        waiting[reference] = iter(np.split(costs, ends[:-1]))
    return (np.array([next(waiting[reference]) for reference in row]) for row in rows)
