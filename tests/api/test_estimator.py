import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from compbench import AuthorClassifier, CompbenchError


@pytest.fixture
def data(prose):
    authors = [10, 2, 33]
    known = [(prose(author, at), author) for at in range(4) for author in authors]
    return *map(list, zip(*known, strict=True)), [prose(author, 9) for author in authors], authors


@pytest.mark.parametrize("method", ["ensemble", "svm", "delta", "markov", "zlib", "ppm:order=3"])
def test_any_method_fits_pickles_and_predicts(data, method):
    texts, authors, probes, truth = data
    model = pickle.loads(pickle.dumps(clone(AuthorClassifier(method, jobs=1)).fit(texts, authors)))
    assert model.predict(probes).tolist() == truth
    probabilities = model.predict_proba(probes)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    for table in (probabilities, model.decision_function(probes)):
        assert model.classes_[table.argmax(axis=1)].tolist() == truth


def test_a_grid_search_over_a_pipeline(data):
    texts, authors, probes, truth = data
    pipeline = make_pipeline(
        FunctionTransformer(lambda texts: [text.lower() for text in texts]), AuthorClassifier(jobs=1)
    )
    search = GridSearchCV(
        pipeline, {"authorclassifier__method": ["delta", "zlib"]}, cv=2, error_score="raise"
    )
    assert search.fit(pd.Series(texts), authors).predict(probes).tolist() == truth


def test_two_classes_give_one_decision_a_text(prose):
    model = AuthorClassifier("delta").fit(
        [prose(author, at) for author in "ab" for at in range(3)], list("aaabbb")
    )
    assert np.sign(model.decision_function([prose("a", 9), prose("b", 9)])).tolist() == [-1, 1]


def test_misuse_is_named(data):
    texts, authors, *_ = data
    with pytest.raises(NotFittedError):
        AuthorClassifier().predict(texts)
    with pytest.raises(CompbenchError, match="sequence of strings"):
        AuthorClassifier().fit("one text", authors)
    with pytest.raises(CompbenchError, match="Unknown method"):
        AuthorClassifier("zlibb").fit(texts, authors)
