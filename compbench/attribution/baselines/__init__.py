"""The methods that are not compressors. Importing this loads none of SciPy, scikit-learn and numba."""

from compbench.attribution.baselines.delta import Delta
from compbench.attribution.baselines.ensemble import Ensemble
from compbench.attribution.baselines.interface import Baseline, Fitted, HeldOut
from compbench.attribution.baselines.svm import Svm

BASELINES: dict[str, type[Baseline]] = {baseline.name: baseline for baseline in (Delta, Svm, Ensemble)}

__all__ = ["BASELINES", "Baseline", "Fitted", "HeldOut"]
