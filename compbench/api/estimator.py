"""A scikit-learn classifier over any method."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import reduce
from statistics import median
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from compbench.api.command import about, working
from compbench.api.models import FIXED, attributor_of, known_texts
from compbench.api.settings.casework import AttributeSettings
from compbench.casework.known import Opinion, Question
from compbench.casework.saved_model import SavedModel, saving
from compbench.corpus import Corpus, Document
from compbench.corpus.files import tidy_text
from compbench.data.spans import USUAL_LENGTHS, usual_length
from compbench.errors import CompbenchError
from compbench.flags import Location
from compbench.methods.attributors.ensemble import RidgeEnsemble
from compbench.methods.context import Context, current
from compbench.plugin.registry import PluginFiles, Registry, Wanted
from compbench.stats.normalisation import Scores
from compbench.stats.ranks import closest
from compbench.storage.model_file import ModelWriter

_USUAL_PROBE = 5000


class AuthorClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Names the author of each text. `X` is a sequence of strings.

    `method` is any spec: `ensemble`, `svm`, `delta`, `markov`, a plugin or a compressor with its `measure`.
    Each text is scored at its own length, with the probabilities that `compbench.attribute` gives. `fit`
    prepares the ensemble for all lengths. Any other method is fitted for the known texts' usual length, and
    once for each other length that comes. `probe_size` names the one length to prepare for instead. As in all
    of scikit-learn, keeping test texts out of the training set is the caller's task.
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
        if len(classes) < 2:
            raise CompbenchError(f"At least two authors are needed, and there is only {classes[0]}.")
        documents = [Document(f"X[{at}]", str(classes[labels[at]]), text) for at, text in enumerate(texts)]
        documents.sort(key=lambda document: (document.author, document.digest))
        with self._working():
            model = self._learn(Corpus("the given texts", tuple(documents)), classes).known_.model
            if isinstance(model.attributor, RidgeEnsemble) and not self.probe_size:
                model.fit_all()
            else:
                usual = self.probe_size or min(_USUAL_PROBE, median(map(len, model.corpus.symbols)))
                model.fitted(min(usual_length(usual), USUAL_LENGTHS[-1]))
        return self

    def save(self, path: Location) -> None:
        """As plain data, which holds the known texts. `compbench attribute` takes it too."""
        check_is_fitted(self)
        known, model, writer = self.known_, self.known_.model, ModelWriter(path)
        record = about(replace(self._settings, method=model.attributor.spec, units=model.corpus.units))
        settings = {name: record["settings"][name] for name in FIXED["attributor"]}
        own = {"classes": self.classes_.tolist(), "probe_size": self.probe_size}
        corpus = Corpus("the given texts", tuple(known.documents))
        with (
            self._working(),
            saving(writer, "attributor", corpus, settings, versions=record["versions"], **own),
        ):
            known.keep()

    @classmethod
    def load(cls, path: Location, *, plugin: PluginFiles = None, jobs: int | None = None) -> Self:
        """A model from `save` or from `compbench fit`. It runs no code but the `plugin` given here."""
        saved = SavedModel.open(path, "attributor")
        with saved.file.reading():
            settings = {
                name: saved.settings[name] for name in ("method", "measure", "units", "language", "seed")
            }
            self = cls(**settings, probe_size=saved.file.manifest.get("probe_size"), plugin=plugin, jobs=jobs)
            self._relations = {name: saved.settings[name] for name in ("keep_duplicates", "group_by")}
            classes = np.array(saved.file.manifest.get("classes") or saved.corpus.authors)
        with working(self._settings, Registry(plugin), saved):
            self._learn(saved.corpus, classes).known_.model.recall()
        return self

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        texts = _texts(X)
        keys = [int(Document("", "", text).digest[:16], 16) for text in texts]
        best = closest(self._each(texts, _ranking), self.seed, keys, list(map(str, self.classes_)))
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Iterable[str]) -> Scores:
        """Given that the author is one of the classes. They are learned on held-out training texts."""
        return self._each(_texts(X), _probabilities)

    def decision_function(self, X: Iterable[str]) -> Scores:
        """Higher is closer. With two classes, one value a text, positive for the second."""
        scores = self._each(_texts(X), _scores)
        return scores[:, 0] - scores[:, 1] if len(self.classes_) == 2 else -scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _learn(self, corpus: Corpus, classes: NDArray[Any]) -> Self:
        settings = self._settings
        known, _ = known_texts(settings, *attributor_of(settings, current().registry), corpus)
        if lost := set(corpus.authors) - set(known.model.corpus.candidates):
            raise CompbenchError(f"The units {known.preparation.units} leave no text by {min(lost)!r}.")
        self.known_, self.classes_ = known, classes
        return self

    def _each(self, texts: list[str], read: Callable[[Question, list[Opinion]], Scores]) -> Scores:
        """A row a text, from its opinions: as it is typed and, where a habit is in doubt, without that."""
        check_is_fitted(self)
        known, rows = self.known_, np.zeros((len(texts), len(self.classes_)))
        with self._working():
            questions = known.questions([Document("", "", text) for text in texts], leave_out=False)
            doubted = [at for at, question in enumerate(questions) if question.doubtful]
            bare = known.opinions([known.without_habits(questions[at]) for at in doubted])
            folded = {doubted[at]: [opinion] for at, opinion in bare}
            for at, opinion in known.opinions(questions):
                rows[at] = read(questions[at], [opinion, *folded.get(at, [])])
        # The candidates are the classes' names, which need not sort as the classes do.
        return rows[:, [known.model.corpus.candidates.index(str(each)) for each in self.classes_]]

    @property
    def _settings(self) -> AttributeSettings:
        given = {name: value for name, value in self.get_params(deep=False).items() if name != "probe_size"}
        return AttributeSettings(None, None, **given, **vars(self).get("_relations", {}), no_cache=True)

    def _working(self) -> AbstractContextManager[Context]:
        return working(self._settings, Registry(self.plugin))


def _scores(question: Question, opinions: list[Opinion]) -> Scores:
    return reduce(question.merged, (opinion.scores for opinion in opinions))


def _probabilities(question: Question, opinions: list[Opinion]) -> Scores:
    return reduce(question.merged, (opinion.probabilities for opinion in opinions))


def _ranking(question: Question, opinions: list[Opinion]) -> Scores:
    """Lowest for the likeliest. One opinion needs no probabilities to tell that."""
    if len(opinions) == 1:
        return opinions[0].scores
    probabilities = _probabilities(question, opinions)
    return np.where(probabilities == probabilities.max(), _scores(question, opinions), np.inf)


def _texts(given: Any) -> list[str]:
    if getattr(given, "ndim", 1) == 2 and given.shape[1] == 1:
        given = np.asarray(given, object)[:, 0]
    texts = [] if isinstance(given, str) or getattr(given, "ndim", 1) != 1 else list(given)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise CompbenchError("X must be a sequence of strings, a text each.")
    return [tidy_text(text) for text in texts]
