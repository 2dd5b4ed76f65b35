"""Test sets with outsiders. A method's closest candidate is named only if `attribute` would allow it."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from compbench.casework.outsiders import LEVEL, chances_after
from compbench.data.spans import usual_length
from compbench.data.trials import Trials
from compbench.evaluation.rows import Design, OpenSetFigures
from compbench.methods.attributors.ensemble import RidgeEnsemble
from compbench.methods.attributors.fitting import fits_needed, references_for, texts_for
from compbench.stats.normalisation import Scores
from compbench.stats.ranks import closest, macro_f1


class OpenSet:
    """The test does not depend on the method, so all the rows of a design share it."""

    def __init__(self, trials: Trials, keys: Sequence[int]) -> None:
        self._keys, ensemble = keys, RidgeEnsemble()
        probes = texts_for(ensemble, trials.corpus, trials.probes)
        self._passes = np.zeros(trials.reference_of.shape, bool)
        for group in fits_needed(trials):
            references = [
                trials.references[at] for at in trials.references_without(group.split, group.excluded)
            ]
            if len(present := [at for at, reference in enumerate(references) if reference]) > 1:
                size = usual_length(median(map(len, probes)))
                known = references_for(ensemble, trials.corpus, list(filter(None, references)), size)
                chances = chances_after(known, [probes[at] for at in group.probes])
                self._passes[np.ix_(group.probes, present)] = chances <= LEVEL

    def figures(self, scores: Scores, design: Design) -> OpenSetFigures:
        """From the scores of the design's probes, and then of the outsiders'."""
        best, count = closest(scores, design.seed, self._keys, design.candidates), len(design.probes)
        answers = np.where(self._passes[np.arange(len(best)), best], best, -1)
        return {
            "open_macro_f1": macro_f1(
                np.pad(design.truth, (0, len(best) - count), constant_values=-1), answers
            ),
            "authors_named": float(np.mean(answers[:count] == design.truth)),
            "outsiders_named": float(np.mean(answers[count:] >= 0)),
        }
