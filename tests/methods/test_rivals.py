import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from compbench.errors import CompbenchError
from compbench.methods.attributors.delta import Delta
from compbench.methods.attributors.svm import Svm
from compbench.plugin import References


@pytest.fixture
def known(prose):
    return [prose(author, seed, 200) for author in "ABC" for seed in range(2)], [0, 0, 1, 1, 2, 2]


def test_importing_the_baselines_is_light():
    code = (
        "import sys, compbench.plugin.registry as r; r.Registry().entries(r.METHODS);"
        " print({'scipy', 'sklearn', 'numba'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("distance", ["cosine", "burrows"])
def test_delta_follows_the_plain_formula(distance, known, prose):
    texts, labels = known
    probe = prose("B", 9, 200)
    counted = [Counter(text.lower().replace(".", "").split()) for text in [*texts, probe]]
    kept = [word for word in set().union(*counted) if sum(word in each for each in counted[:-1]) >= 3]
    rates = np.array([[each[word] / each.total() for word in kept] for each in counted])
    z = (rates - rates[:-1].mean(axis=0)) / rates[:-1].std(axis=0, ddof=1)
    profiles = z[:-1].reshape(3, 2, -1).mean(axis=1)
    expected = {
        "cosine": 1 - profiles @ z[-1] / np.linalg.norm(profiles, axis=1) / np.linalg.norm(z[-1]),
        "burrows": np.abs(profiles - z[-1]).mean(axis=1),
    }
    fitted = Delta(distance=distance, culling=50).fit(References(texts, labels, range(len(texts)), 5000))
    assert fitted.scores([probe])[0] == pytest.approx(expected[distance])


def test_delta_says_when_culling_leaves_nothing():
    with pytest.raises(CompbenchError, match="lower culling"):
        Delta(culling=100).fit(References(["one two", "three four"], [0, 1], [0, 1], 100))


@pytest.mark.parametrize("candidates", [2, 3])
def test_svm_matches_the_scikit_learn_pipeline(candidates, known, prose):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    texts, labels = (part[: 2 * candidates] for part in known)
    probes = [prose(author, 9, 200) for author in "AB"]
    stock = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True, lowercase=False),
        LinearSVC(C=10, random_state=0),
    )
    expected = stock.fit(texts, labels).decision_function(probes)
    if candidates == 2:
        expected = np.column_stack([-expected, expected])
    scores = Svm().fit(References(texts, labels, range(len(texts)), 5000)).scores(probes)
    assert -scores == pytest.approx(expected, abs=0.02)
