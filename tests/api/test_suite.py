"""The suite: its design, its standings, and the leaderboard that ships."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest, rankdata

import compbench
from compbench.api import suite as api
from compbench.corpus import Corpus, Document
from compbench.evaluation import suite as design
from compbench.evaluation.leaderboard import Entrant, Heat, mean_places, placings
from compbench.plugin.registry import COMPRESSORS, Registry
from compbench.results.suite import SHIPPED, SuiteResult, read_leaderboard

PLUGIN = """
from compbench_compressors import standard

class Twin(standard.Zlib):
    name = "twin"
"""


@pytest.fixture
def small_suite(monkeypatch):
    """The shipped leaderboard, cut down to the one corpus that needs no download."""
    version, heats, entrants = read_leaderboard(SHIPPED)
    (at,) = (place for place, heat in enumerate(heats) if heat.corpus == "sotu")
    cut = [Entrant(**vars(each) | {"bits": [each.bits[at]], "ranks": [each.ranks[at]]}) for each in entrants]
    Path("small.json").write_text(SuiteResult(version, [heats[at]], cut).as_json())
    monkeypatch.setattr(api, "SHIPPED", Path("small.json"))
    monkeypatch.setattr(api, "TASKS", [design.TASKS[at]])
    monkeypatch.setenv("COMPBENCH_MIRROR", "nowhere")


def test_the_shipped_leaderboard_has_this_design_and_every_in_process_compressor():
    version, heats, entrants = read_leaderboard(SHIPPED)
    assert version == design.VERSION
    assert [(heat.corpus, heat.reference_size, heat.probe_size, heat.units) for heat in heats] == [
        (task.corpus, task.reference_size, task.probe_size, task.units) for task in design.TASKS
    ]
    own = (each.plugin for each in Registry().select("markov,all", COMPRESSORS))
    assert {each.spec for each in entrants} == {each.spec for each in own if "external" not in each.groups}
    assert all(each.version and each.time and not each.measured_here for each in entrants)


def test_shipped_rows_are_recomputed_and_a_plugin_is_placed(small_suite):
    Path("twin.py").write_text(PLUGIN)
    report = compbench.suite(plugin="twin.py", compressors="twin,markov,zlib", out="out", jobs=1)
    assert not report.warnings
    assert any(note.startswith("markov repeats its shipped row") for note in report.notes)
    table = report.table.set_index("method")
    assert sorted(table.index[table.measured_here]) == ["markov", "twin", "zlib"]
    assert table.time_over_zlib["zlib"] == 1
    assert table.mean_place["twin"] == table.mean_place["zlib"]
    assert f"twin takes place {table.place['twin']} of {len(table)}" in report.page.answer
    assert compbench.report("out").page.answer == report.page.answer


def test_a_failing_plugin_is_not_placed(small_suite):
    Path("twin.py").write_text(PLUGIN + "    compress = stream = lambda *_: 1 / 0")
    report = compbench.suite(plugin="twin.py", jobs=1)
    assert report.failed
    assert "twin is not placed (failed): ZeroDivisionError" in report.page.warnings[0]


def test_with_nothing_to_measure_nothing_is_fetched(cli, monkeypatch):
    monkeypatch.setenv("COMPBENCH_MIRROR", "nowhere")
    shown, listed = cli("suite"), cli("corpora")
    assert (shown.returncode, listed.returncode) == (0, 0)
    assert "takes place 1 of" in shown.stdout
    assert "public:r8" in listed.stdout
    assert compbench.corpora().set_index("name").cached.loc[lambda cached: cached].index.tolist() == [
        "public:sotu"
    ]
    assert not Path("cache/corpora").exists()
    refused = cli("corpora", "federalist", "--download")
    assert (refused.returncode, "COMPBENCH_MIRROR" in refused.stderr) == (2, True)


def test_a_work_stays_on_one_side_and_references_are_even(context, prose, monkeypatch):
    works = {"Ann": ["saga", "saga", "", "saga", ""], "Bob": ["", "", ""], "Poor": ["saga", "saga"]}
    documents = tuple(
        Document(f"{author} {number}", author, prose(author, number), metadata={"work": work})
        for author, own in works.items()
        for number, work in enumerate(own)
    )
    monkeypatch.setattr(design, "public_corpus", lambda _: Corpus("invented", documents))
    monkeypatch.setattr(design, "public_test", lambda _: None)
    trials = design.trials_of(design.SuiteTask("invented", "", 2000, 100, 5))
    kept = trials.corpus.documents
    assert Counter(kept[probe.document].author for probe in trials.probes) == {"Ann": 10, "Bob": 10}
    assert set(trials.length_ranges()) == {(2000, 2000)}
    for probe, references in zip(trials.probes, trials.reference_of, strict=True):
        met = [kept[span.document] for reference in references for span in trials.references[reference]]
        own = kept[probe.document]
        assert (own.metadata["work"] or own.id) not in [each.metadata["work"] or each.id for each in met]


def test_places_and_tests_by_hand():
    accuracies = np.random.default_rng(0).integers(0, 4, (6, 5)) / 4
    assert mean_places(accuracies) == pytest.approx(rankdata(-accuracies, axis=0).mean(axis=1))

    heats = [Heat(name, name, "letters", 1, 1, 2, "", list(range(6))) for name in "ab"]
    ranks = {"markov": [[0, 1, 1, 1, 1, 1]] * 2, "good": [[0] * 6] * 2, "fair": [[0] * 6, [1, 0, 0, 1, 1, 1]]}
    good, fair, markov = placings(heats, [Entrant(name, "", "", ranks=own) for name, own in ranks.items()])
    assert [(each.entrant.method, each.mean_place) for each in (good, fair, markov)] == [
        ("good", 1.25),
        ("fair", 1.75),
        ("markov", 3),
    ]
    assert (good.against_leader, markov.against_baseline) == (None, None)
    assert good.against_baseline == pytest.approx((10 / 12, 2 / 2**10, 4 / 2**10))
    assert fair.against_baseline.p_value == pytest.approx(binomtest(1, 8).pvalue)
    assert fair.against_leader.difference == pytest.approx(-4 / 12)
