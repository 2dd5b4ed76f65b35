import math
import zlib
from collections import Counter

import numpy as np
import pytest

import compbench
from compbench.errors import CompbenchError
from compbench.methods.distances import average_linkage
from compbench.results.distances import newick

FORMULAS = {
    "ncd": lambda x, y, xy: (xy - min(x, y)) / max(x, y),
    "cbc": lambda x, y, xy: 1 - (x + y - xy) / math.sqrt(x * y),
}


@pytest.fixture
def texts(prose):
    return [prose(author, seed, 300 + 60 * seed) for author in ("Ann", "Bob") for seed in range(2)]


def in_given_order(result, count):
    names = [f"text {number + 1}" for number in range(count)]
    return result.matrix.loc[names, names].to_numpy()


@pytest.mark.parametrize("measure", FORMULAS)
def test_the_matrix_is_the_plain_formula_in_both_orders(texts, measure):
    def size(text):
        return len(zlib.compress(text.encode(), 9))

    cut = [text[:1900] for text in texts]
    plain = np.array(
        [[FORMULAS[measure](size(x), size(y), size(x + y)) * (x != y) for y in cut] for x in cut]
    )
    result = compbench.distances(texts, compressor="zlib", measure=measure, units="raw", size=1900, jobs=1)
    assert in_given_order(result, 4) == pytest.approx((plain + plain.T) / 2)


def test_delta_is_the_cosine_distance_of_z_scores():
    texts = ["aa aa bb cc", "aa bb bb bb cc", "aa cc cc cc cc bb", "aa aa aa bb cc cc cc"]
    shares = np.array(
        [[Counter(text.split())[word] / len(text.split()) for word in ("aa", "bb", "cc")] for text in texts]
    )
    z = (shares - shares.mean(axis=0)) / shares.std(axis=0, ddof=1)
    lengths = np.linalg.norm(z, axis=1)
    plain = 1 - z @ z.T / np.outer(lengths, lengths)
    found = in_given_order(compbench.distances(texts, measure="delta:mfw=3", jobs=1), 4)
    assert found == pytest.approx(plain, abs=1e-5)


def test_newick_by_hand():
    linkage = average_linkage(np.array([[0, 1, 4], [1, 0, 6], [4, 6, 0]], float))
    assert newick(["O'Neil", "a (b):c;", "x\ny"], linkage).replace("00000000", "") == (
        "('x y':2.5,('O''Neil':0.5,'a (b):c;':0.5):2.0);\n"
    )


def test_a_short_window_and_uneven_lengths_are_warned_of(prose):
    result = compbench.distances([prose("Ann", 0, 9000), prose("Bob")], compressor="zlib", jobs=1)
    assert ["sees only" in result.page.warnings[0], "follow length" in result.page.warnings[1]] == [
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "ncdd"}, "Did you mean 'ncd'"),
        ({"compressor": "zlib,bz2"}, "Name one compressor"),
        ({"compressor": "zlib", "measure": "delta"}, "uses no compressor"),
        ({"compressor": "delta"}, "--measure delta"),
        ({"size": 0}, "--size"),
    ],
)
def test_bad_options_are_named(texts, options, message):
    with pytest.raises(CompbenchError, match=message):
        compbench.distances(texts, **options)


def test_the_command_saves_what_report_rebuilds(cli, corpus_folder, tmp_path):
    done = cli("distances", corpus_folder, "--jobs", 1, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "the same author in 12 of 12" in done.stdout
    assert (tmp_path / "out/tree.nwk").read_text().count("text") == 12
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("<svg") >= 2
    (tmp_path / "out/report.html").unlink()
    compbench.report("out")
    assert (tmp_path / "out/report.html").read_text() == page
