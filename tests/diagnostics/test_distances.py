"""The matrices that `distances` gives, and its options."""

import bz2
import math
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compbench
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.features import ngrams
from compbench.methods.distances.compression import centred
from compbench.methods.distances.samples import Sampling
from compbench.plugin import Compressor, References
from compbench.plugin.registry import ATTRIBUTORS, Registry

FORMULAS = {
    "ncd": lambda x, y, xy: (xy - min(x, y)) / max(x, y),
    "cbc": lambda x, y, xy: 1 - (x + y - xy) / math.sqrt(x * y),
}


@pytest.fixture
def texts(prose):
    return [prose(author, seed, 300 + 60 * seed) for author in ("Ann", "Bob") for seed in range(2)]


def matrix_of(texts, **options):
    """In the order given."""
    names = [f"text {number + 1}" for number in range(len(texts))]
    return compbench.distances(texts, **{"jobs": 1} | options).matrix.loc[names, names].to_numpy()


@pytest.mark.parametrize(("measure", "header"), [("ncd", 8), ("cbc", 8), ("ncd:header=true", 0)])
def test_the_matrix_is_the_plain_formula_in_both_orders(texts, measure, header):
    def size(text):
        return len(zlib.compress(text.encode(), 9)) - header

    cut, formula = [text[:1900] for text in texts], FORMULAS[measure[:3]]
    plain = np.array([[formula(size(x), size(y), size(x + y)) * (x != y) for y in cut] for x in cut])
    found = matrix_of(texts, compressor="zlib", measure=measure, units="raw", size=1900)
    assert found == pytest.approx((plain + plain.T) / 2)


def test_the_header_does_not_decide_between_tiny_texts():
    class Wrapped(Compressor):
        name = "wrapped"

        def size(self, data):
            return 40 + len(zlib.compress(data, 9))

    tiny = [
        "a lamp in the window",
        "a lamp in the window was left to burn all through the night",
        "quiz my jovial ox",
    ]
    assert len(bz2.compress(tiny[0].encode())) > 2 * len(tiny[0])
    assert (matrix_of(tiny, compressor="zlib") == matrix_of(tiny, compressor=Wrapped)).all()
    for compressor in ("bz2", "lzma"):
        found = matrix_of(tiny, compressor=compressor)
        assert found[0, 1] < min(found[0, 2], found[1, 2])


@pytest.mark.parametrize("distance", ["cosine", "burrows", "eder"])
@pytest.mark.parametrize(("features", "n"), [("words", 1), ("words", 2), ("characters", 3)])
def test_delta_is_the_plain_formula(distance, features, n):
    chances = np.random.default_rng(1)
    texts = [
        " ".join(chances.choice(["a", "Ab", "bc"], 2000, p=chances.dirichlet([3, 2, 1]))) for _ in range(4)
    ]
    runs = [text.lower() if features == "characters" else text.lower().split() for text in texts]
    counts = [Counter(tuple(run[at : at + n]) for at in range(len(run) - n + 1)) for run in runs]
    # Only as far as no two are equally frequent, so that the ranks are certain.
    common = sum(counts, Counter()).most_common()
    mfw = next(
        (rank for rank in range(len(common) - 1) if common[rank][1] == common[rank + 1][1]), len(common)
    )
    assert mfw > 1
    shares = np.array([[own[gram] / own.total() for gram, _ in common[:mfw]] for own in counts])
    z = (shares - shares.mean(axis=0)) / shares.std(axis=0, ddof=1)
    formula = {
        "cosine": lambda a, b: 1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b),
        "burrows": lambda a, b: np.abs(a - b).mean(),
        "eder": lambda a, b: np.mean([abs(a - b)[i - 1] * (mfw - i + 2) / mfw for i in range(1, mfw + 1)]),
    }[distance]
    found = matrix_of(
        texts, measure=f"delta:mfw={mfw}:distance={distance}:features={features}:n={n}", units="raw"
    )
    assert found == pytest.approx(np.array([[formula(a, b) for b in z] for a in z]), abs=1e-9)


@pytest.mark.parametrize("spec", ["delta", "delta:mfw=50:distance=burrows:culling=75"])
def test_delta_is_the_attributor_with_each_document_a_candidate(texts, spec, context):
    fitted = Registry().one(spec, ATTRIBUTORS).fit(References(texts, range(4), range(4), 10**6))
    assert matrix_of(texts, measure=spec, units="raw") == pytest.approx(fitted.scores(texts), abs=1e-5)


@given(st.integers(4, 9), st.integers(0, 99))
def test_centring_leaves_the_residuals_of_least_squares(count, seed):
    values = np.random.default_rng(seed).normal(size=(count, count))
    rows, columns = np.nonzero(~np.eye(count, dtype=bool))
    design = np.hstack([np.eye(count)[rows], np.eye(count)[columns]])
    fitted = design @ np.linalg.lstsq(design, values[rows, columns])[0]
    assert centred(values)[rows, columns] == pytest.approx(values[rows, columns] - fitted, abs=1e-9)


@given(st.integers(1, 30_000), st.integers(1, 30_000), st.sampled_from([0, 3]))
def test_a_sample_has_its_size_and_takes_nothing_twice(length, size, draws):
    wanted = min(size, (length + 1) // 2 if draws else length)
    for stretches in Sampling(size, draws).stretches("x" * length):
        taken = [place for part in stretches for place in range(length)[part]]
        assert taken == sorted(set(taken))
        assert 0.9 * wanted <= len(taken) <= wanted


def test_a_sample_is_spread_over_the_document():
    (stretches,) = Sampling(50_000).stretches("x" * 10**6)
    assert Counter(part.start // 10**5 for part in stretches) == dict.fromkeys(range(10), 5)


@pytest.mark.parametrize("authors", [3, 5, 10])
def test_by_default_books_group_by_author_and_not_by_length(prose, authors):
    books = [(f"A{n}", prose(f"A{n}", words, words)) for n in range(authors) for words in (1200, 14_000)]
    result = compbench.distances(books, jobs=1)
    assert (result.agreement.nearest, result.agreement.branches, result.warnings) == (1, authors, [])


def test_duplicates_are_each_others_nearest_and_stay_with_their_author(prose):
    books = [(f"A{n}", prose(f"A{n}", seed)) for n in range(10) for seed in range(3)]
    result = compbench.distances([*books, ("A0", books[0][1] + " so it ends")], jobs=1)
    assert result.agreement.branches == 10
    nearest = dict(result.tables["Each document's nearest"][["Document", "Nearest"]].to_numpy())
    first, *_, last = sorted(name for name in result.names if "A0" in name)
    assert (nearest[first], nearest[last]) == (last, first)


@pytest.mark.parametrize("measure", ["relative", "ncd", "delta", "delta:distance=eder"])
@pytest.mark.parametrize("count", [4, 21])
def test_copies_of_one_text_give_finite_figures(measure, count):
    copies = [(f"A{number % 2}", "the same old words") for number in range(count)]
    result = compbench.distances(copies, measure=measure, consensus=True, draws=2, jobs=1)
    assert np.isfinite(result.values).all() and "nan" not in (result.path / "report.html").read_text()


def test_samples_fit_the_window_unless_their_size_is_given(prose):
    books = [prose("Ann", 0, 9000), prose("Bob", 0, 8000)]
    fitted = compbench.distances(books, compressor="zlib", jobs=1)
    assert (fitted.warnings, 16_000 < fitted.methods[0]["sample"] <= 2**14) == ([], True)
    whole = compbench.distances([*books, prose("Cyd")], compressor="zlib", sample="all", jobs=1)
    assert ["sees only" in whole.warnings[0], "follow length" in whole.warnings[1]] == [True, True]


def test_the_seed_decides_the_samples_and_neither_jobs_nor_labels_do(prose):
    texts = [prose(author, seed) for author in "ABCDE" for seed in range(2)]
    options = {"consensus": True, "draws": 3, "no_cache": True}
    first = matrix_of(texts, **options)
    assert first == pytest.approx(matrix_of(texts[::-1], jobs=2, **options)[::-1, ::-1], abs=1e-12)
    assert first != pytest.approx(matrix_of(texts, seed=1, **options))
    labelled = compbench.distances(list(zip("XYZXYZXYZX", texts, strict=True)), jobs=1, **options)
    assert np.sort(first, None) == pytest.approx(np.sort(labelled.values, None))


def test_a_sweep_reads_and_compresses_each_text_once(texts, monkeypatch):
    calls, costs, words = Counter(), Engine.costs, ngrams.words
    monkeypatch.setattr(Engine, "costs", lambda *given: calls.update(["costs"]) or costs(*given))
    monkeypatch.setattr(
        "compbench.methods.distances.delta.words", lambda text: calls.update(["words"]) or words(text)
    )
    measures = "ncd,cbc,delta:mfw=20..60/20"
    result = compbench.distances(texts, compressor="zlib", measure=measures, consensus=True, jobs=1)
    assert (calls, len(result.trees)) == ({"costs": 1, "words": 4}, 5)


def test_a_sweep_past_the_vocabulary_is_warned_of(texts):
    result = compbench.distances(texts, measure="delta:mfw=100..2100/1000", consensus=True, jobs=1)
    assert "repeat one tree" in result.warnings[0]


def test_a_compressor_that_fails_is_named(texts):
    Path("flat.py").write_text(
        "from compbench.plugin import Compressor\n"
        "class Flat(Compressor):\n    name = 'flat'\n    def size(self, data): return 21\n"
    )
    for options in ({}, {"compressor": "zlib,flat", "consensus": True}):
        with pytest.raises(CompbenchError, match=r"^flat failed: it returns 21"):
            compbench.distances(texts, plugin="flat.py", jobs=1, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "ncdd"}, "Did you mean 'ncd'"),
        ({"measure": ","}, "Name a measure"),
        ({"compressor": "none"}, "names no compressor"),
        ({"compressor": "zlib,bz2"}, "Name one compressor here, or add --consensus"),
        ({"measure": "delta:mfw=1..3"}, "Name one measure"),
        ({"compressor": "zlib", "measure": "delta"}, "uses no compressor"),
        ({"compressor": "delta"}, "--measure delta"),
        ({"measure": "delta:n=9:culling=100"}, "no run of 9 words in 100%"),
        ({"size": 0}, "--size"),
        ({"sample": 0}, "--sample"),
        ({"linkage": "wart"}, "Did you mean 'ward'"),
        ({"draws": 5}, "Add --consensus"),
        ({"draws": 10**6, "consensus": True}, "the limit is 1,000"),
    ],
)
def test_bad_options_are_named(texts, options, message):
    with pytest.raises(CompbenchError, match=message):
        compbench.distances(texts, jobs=1, **options)


def test_the_changelogs_flags_restore_the_matrix_of_format_1():
    fixtures = Path(__file__).parents[1] / "fixtures" / "format1"
    flags = {"compressor": "zlib", "measure": "ncd:header=true", "sample": "all"}
    new, old = (
        compbench.distances(fixtures / "corpus.csv", jobs=1, **flags),
        compbench.report(fixtures / "distances", out="old"),
    )
    assert new.matrix.equals(old.matrix)
    assert new.methods == old.methods


@pytest.mark.parametrize("flags", [[], ["--consensus", "--linkage", "ward", "--draws", "3"]])
def test_the_command_saves_what_report_rebuilds(cli, corpus_folder, tmp_path, flags):
    done = cli("distances", corpus_folder, "--jobs", 1, "--out", "out", *flags)
    assert done.returncode == 0, done.stderr
    assert "the same author in 12 of 12" in " ".join(done.stdout.split())
    page, tree = (Path("out", name).read_text() for name in ("report.html", "tree.nwk"))
    assert (page.count("<svg"), tree.count("text")) == (4 + bool(flags), 12)
    assert ">Ann/text0<" in page
    Path("out/report.html").unlink()
    assert compbench.report("out", format="html,json").newick == tree
    assert Path("out/report.html").read_text() == page
