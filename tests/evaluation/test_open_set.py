import numpy as np
import pytest
from sklearn.metrics import f1_score

import compbench
from compbench.stats.ranks import macro_f1


def test_macro_f1_counts_an_outsider_who_is_named_against_that_candidate():
    truth, answers = np.random.default_rng(0).integers(-1, [[4], [6]], (2, 200))
    assert macro_f1(truth, answers) == pytest.approx(
        f1_score(truth, answers, labels=range(4), average="macro")
    )


def test_outsiders_are_scored_apart_and_change_no_rank(prose):
    known = {name: [prose(name, at) for at in range(5)] for name in "ABCDEF"}
    test = {name: [prose(name, at) for at in range(10, 14)] for name in known}
    outsiders = {"<UNK>": [prose(f"stranger {at}") for at in range(20)]}
    closed, opened = (
        compbench.run(known, test=test | more, compressors="ppm", jobs=1) for more in ({}, outsiders)
    )
    assert opened.scores("ppm").equals(closed.scores("ppm"))
    ppm = compbench.report(opened).ranks.set_index("method").loc["ppm"]
    assert ppm.authors_named > 0.8 and ppm.outsiders_named <= 0.15 and ppm.open_macro_f1 > 0.8
    assert any(title.startswith("Open set") for title in opened.tables)
    assert closed.ranks.open_macro_f1.isna().all()
