"""Scores trials with a baseline that learns from the references."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np

from compbench.attribution.baselines import Baseline, Fitted
from compbench.attribution.measures import Scores, usual_length
from compbench.attribution.trials import Fold, Material, Reference, Span, Trials
from compbench.engine import Engine

# Probes that lose a few duplicates each share one fit once a split has more kinds of them than this.
_MOST_SEPARATE_FITS = 3


def texts_for(baseline: Baseline, material: Material, spans: Sequence[Span]) -> list[str]:
    if baseline.prepares_text:
        return [material.source_text(span) for span in spans]
    return material.data(spans, wants_text=True)


def fit(
    baseline: Baseline, material: Material, references: Sequence[Reference], probe_size: int, engine: Engine
) -> Fitted:
    """Learn one candidate from each reference, none of which is empty."""
    spans = [span for reference in references for span in reference]
    labels = [label for label, reference in enumerate(references) for _ in reference]
    groups = np.unique([material.clusters[span.document] for span in spans], return_inverse=True)[1].tolist()
    return baseline.fit(texts_for(baseline, material, spans), labels, probe_size, engine, groups)


def fitted_scores(baseline: Baseline, trials: Trials, engine: Engine) -> Scores:
    probes = texts_for(baseline, trials.material, trials.probes)
    probe_size = usual_length(median(map(len, probes)))
    scores = np.full(trials.reference_of.shape, np.inf)
    for fold in fits_needed(trials):
        references = [
            trials.references[index] for index in trials.references_without(fold.split, fold.excluded)
        ]
        present = [candidate for candidate, reference in enumerate(references) if reference]
        block: Scores | float = 0.0
        if len(present) > 1:
            fitted = fit(baseline, trials.material, list(filter(None, references)), probe_size, engine)
            block = fitted.scores([probes[index] for index in fold.probes], engine)
        scores[np.ix_(fold.probes, present)] = block
    return scores


def fits_needed(trials: Trials) -> list[Fold]:
    """The folds, with those merged that differ only by a few duplicates, each of which would cost a fit."""
    fits = []
    for number in range(len(trials.splits)):
        folds = [fold for fold in trials.folds if fold.split == number]
        # A probe whose own document is among the excluded is being left out, and keeps its own fit.
        mergeable = [
            fold
            for fold in folds
            if fold.excluded and trials.probes[fold.probes[0]].document not in fold.excluded
        ]
        if len(mergeable) <= _MOST_SEPARATE_FITS:
            fits += folds
            continue
        merged = mergeable[:1]
        for fold in mergeable[1:]:
            union = merged[-1].excluded | fold.excluded
            if _leaves_enough(trials.material, union):
                merged[-1] = Fold(merged[-1].probes + fold.probes, number, union)
            else:
                merged.append(fold)
        fits += [fold for fold in folds if fold not in mergeable] + merged
    return fits


def _leaves_enough(material: Material, excluded: frozenset[int]) -> bool:
    lost = Counter(material.labels[document] for document in excluded)
    return all(2 * count <= len(material.by_candidate[label]) for label, count in lost.items())
