"""The one way from any attributor to scores, for `run` and `attribute` alike."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np

from compbench.cache import key_of
from compbench.data.prepared import PreparedCorpus
from compbench.data.spans import Reference, Span, usual_length
from compbench.data.trials import ReferenceGroup, Trials
from compbench.errors import MethodFailed
from compbench.plugin import Attributor, Fitted, References
from compbench.stats.normalisation import Scores

# Probes that lose a few duplicates each share one fit once a split has more kinds of them than this.
_MOST_SEPARATE_FITS = 3


def texts_for(attributor: Attributor, corpus: PreparedCorpus, spans: Sequence[Span]) -> list[str]:
    if attributor.prepares_text:
        return [corpus.source_text(span) for span in spans]
    return corpus.data(spans, wants_text=True)


def references_for(
    attributor: Attributor, corpus: PreparedCorpus, references: Sequence[Reference], probe_size: int
) -> References:
    """One candidate from each reference, none of which is empty."""
    spans = [span for reference in references for span in reference]
    labels = [label for label, reference in enumerate(references) for _ in reference]
    groups = np.unique([corpus.clusters[span.document] for span in spans], return_inverse=True)[1].tolist()
    return References(texts_for(attributor, corpus, spans), labels, groups, probe_size)


def scored(fitted: Fitted, probes: Sequence[str], candidates: int) -> Scores:
    """Checked, and asked for in an order that their content decides: a corpus's own follows its authors."""
    order = sorted(range(len(probes)), key=lambda at: key_of(probes[at]))
    scores = np.asarray(fitted.scores([probes[at] for at in order]), np.float64)
    if scores.shape != (len(probes), candidates):
        raise MethodFailed(f"it returned scores of shape {scores.shape}, not {(len(probes), candidates)}")
    if not np.isfinite(scores).all():
        raise MethodFailed(f"it returned {scores[~np.isfinite(scores)][0]} as a score")
    return scores[np.argsort(order)]


def trial_scores(attributor: Attributor, trials: Trials) -> Scores:
    """By a fit for each set of references, unless the attributor has a quicker way to the same scores."""
    if shortcut := getattr(attributor, "trial_scores", None):
        return np.asarray(shortcut(trials))
    probes = texts_for(attributor, trials.corpus, trials.probes)
    probe_size = usual_length(median(map(len, probes)))
    scores = np.full(trials.reference_of.shape, np.inf)
    for group in fits_needed(trials):
        references = [trials.references[at] for at in trials.references_without(group.split, group.excluded)]
        present = [candidate for candidate, reference in enumerate(references) if reference]
        block: Scores | float = 0.0
        if len(present) > 1:
            known = references_for(attributor, trials.corpus, list(filter(None, references)), probe_size)
            block = scored(attributor.fit(known), [probes[index] for index in group.probes], len(present))
        scores[np.ix_(group.probes, present)] = block
    return scores


def fits_needed(trials: Trials) -> list[ReferenceGroup]:
    """The groups, with those merged that differ only by a few duplicates, each of which would cost a fit."""
    fits = []
    for number in range(len(trials.splits)):
        groups = [group for group in trials.groups if group.split == number]
        # A probe whose own document is among the excluded is being left out, and keeps its own fit.
        mergeable = [
            group
            for group in groups
            if group.excluded and trials.probes[group.probes[0]].document not in group.excluded
        ]
        if len(mergeable) <= _MOST_SEPARATE_FITS:
            fits += groups
            continue
        merged = mergeable[:1]
        for group in mergeable[1:]:
            union = merged[-1].excluded | group.excluded
            if _leaves_enough(trials.corpus, union):
                merged[-1] = ReferenceGroup(merged[-1].probes + group.probes, number, union)
            else:
                merged.append(group)
        fits += [group for group in groups if group not in mergeable] + merged
    return fits


def _leaves_enough(corpus: PreparedCorpus, excluded: frozenset[int]) -> bool:
    lost = Counter(corpus.labels[document] for document in excluded)
    return all(2 * count <= len(corpus.by_candidate[label]) for label, count in lost.items())
