"""A scikit-learn classifier over any method."""

from collections.abc import Iterable
from statistics import median
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from compbench.attribution.material import Preparation
from compbench.attribution.measures import Scores, usual_length
from compbench.attribution.methods import check_measure, one_method
from compbench.attribution.model import Model, units_for
from compbench.corpus import Document
from compbench.corpus.files import tidy_text
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.registry import PluginFiles, Registry, Wanted
from compbench.stats.ranks import closest
from compbench.units import prepare

_USUAL_PROBE = 5000


class AuthorClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Names the author of each text. `X` is a sequence of strings.

    `method` is any spec: `ensemble`, `svm`, `delta`, `markov` or a compressor, which is scored by `measure`.
    `probe_size` is the usual length of the texts to be predicted; by default that of the known texts, up to
    5,000. As in all of scikit-learn, keeping test texts out of the training set is the caller's task.
    """

    def __init__(
        self,
        method: Wanted = "ensemble",
        *,
        measure: str = "calibrated",
        units: str | None = None,
        probe_size: int | None = None,
        language: str | None = None,
        plugin: PluginFiles = None,
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        self.method = method
        self.measure = measure
        self.units = units
        self.probe_size = probe_size
        self.language = language
        self.plugin = plugin
        self.seed = seed
        self.jobs = jobs

    def fit(self, X: Iterable[str], y: ArrayLike) -> Self:
        texts, authors = _texts(X), column_or_1d(y)
        if len(texts) != len(authors):
            raise CompbenchError(f"There are {len(texts)} texts and {len(authors)} authors.")
        check_classification_targets(authors)
        classes, labels = np.unique(authors, return_inverse=True)
        method, measure = one_method(Registry(self.plugin), self.method), check_measure(self.measure)
        # Numbered, since a class need not be a string, and padded to sort as the classes do.
        documents = [Document(f"X[{at}]", f"{labels[at]:09}", text) for at, text in enumerate(texts)]
        documents.sort(key=lambda document: (document.author, document.digest))
        with self._engine() as engine:
            preparation = Preparation(
                units_for(method, self.units), self.language, chosen=self.units is not None
            )
            material, _ = preparation.material(documents, [], engine)
            if lost := set(range(len(classes))) - set(map(int, material.candidates)):
                raise CompbenchError(f"The units {material.units} leave no text by {classes[min(lost)]!r}.")
            length = self.probe_size or min(_USUAL_PROBE, usual_length(median(map(len, material.symbols))))
            self.model_ = Model(method, measure, material, length, engine, self.seed)
        self.classes_ = classes
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        texts = _texts(X)
        scores, keys = self._scores(texts), [int(Document("", "", text).digest[:16], 16) for text in texts]
        return np.asarray(self.classes_[closest(scores, self.seed, keys, self.model_.material.candidates)])

    def predict_proba(self, X: Iterable[str]) -> Scores:
        """Learned by cross-validation on the training texts, at the first call."""
        scores = self._scores(_texts(X))
        with self._engine() as engine:
            return self.model_.confidence(engine).probabilities(scores)

    def decision_function(self, X: Iterable[str]) -> Scores:
        """Higher is closer. With two classes, one value a text, positive for the second."""
        scores = self._scores(_texts(X))
        return scores[:, 0] - scores[:, 1] if len(self.classes_) == 2 else -scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _scores(self, texts: list[str]) -> Scores:
        check_is_fitted(self)
        material = self.model_.material
        with self._engine() as engine:
            documents = [Document("", "", text) for text in texts]
            symbols = prepare(documents, material.units, material.documents, self.language, map=engine.map)
            # A text with no symbols is equally far from everyone.
            scores = np.zeros((len(texts), len(self.classes_)))
            if filled := [at for at, probe in enumerate(symbols) if probe]:
                scores[filled] = self.model_.scores([symbols[at] for at in filled], engine)
        return scores

    def _engine(self) -> Engine:
        return Engine(self.jobs, cache=False)


def _texts(given: Any) -> list[str]:
    if getattr(given, "ndim", 1) == 2 and given.shape[1] == 1:
        given = np.asarray(given, object)[:, 0]
    texts = [] if isinstance(given, str) or getattr(given, "ndim", 1) != 1 else list(given)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise CompbenchError("X must be a sequence of strings, a text each.")
    return [tidy_text(text) for text in texts]
