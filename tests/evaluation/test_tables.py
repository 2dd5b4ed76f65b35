from dataclasses import astuple, replace

import pytest

from compbench.evaluation.breakdowns import by_author, confusions, hardest_texts
from compbench.results.run_files import rank_records
from compbench.results.standings import contests, standings

from ..invented import invented_run


def records(run):
    return {record["method"]: record for record in rank_records(run.rank_tables)}


def test_a_hand_worked_row():
    found = records(invented_run({"markov": [0, 0, 0, 1, 2, 4, 5, 6]}, "abcdefgh"))["markov"]
    assert [found[name] for name in ("n", "r0", "r1", "r2", "r3", "r4", "r5plus")] == [8, 3, 1, 1, 0, 1, 2]
    assert [found[name] for name in ("accuracy", "mean_rank", "top3", "top5")] == [
        3 / 8,
        18 / 8,
        5 / 8,
        6 / 8,
    ]
    assert found["mean_reciprocal_rank"] == pytest.approx((3 + 1 / 2 + 1 / 3 + 1 / 5 + 1 / 6 + 1 / 7) / 8)
    assert (found["chance"], found["verdict"], found["p_value"]) == (1 / 8, "baseline", None)
    assert found["mean_rank_low"] < found["mean_rank"] < found["mean_rank_high"]


def test_rows_are_tested_against_the_baseline_with_holms_correction():
    half = [0] * 10 + [1] * 10
    found = records(invented_run({"markov": half, "twin": half, "good": [0] * 20, "bad": [1] * 20}))
    assert list(found) == ["good", "markov", "twin", "bad"]
    assert (found["good"]["p_uncorrected"], found["good"]["p_value"]) == (2 / 2**10, 3 * 2 / 2**10)
    assert (found["twin"]["p_value"], found["bad"]["difference"]) == (1, -0.5)
    assert [found[name]["verdict"] for name in ("good", "twin", "bad")] == ["better", "no evidence", "worse"]


def test_the_baseline_is_its_conditional_row_and_may_be_absent():
    run = invented_run({"other": [0, 0, 0], "markov": [0, 1, 1]})
    run.rows[0] = replace(run.rows[0], method="markov", measure="calibrated")
    assert run.rank_tables[0].baseline.row.measure == "conditional"
    run.rows[1] = replace(run.rows[1], status="failed", scores=None)
    assert [entry.comparison for entry in run.rank_tables[0].entries] == [None, None]


def test_seeds_are_pooled_and_the_same_documents_again_add_no_certainty():
    ranks = {"markov": [0, 1, 1, 0, 1, 1], "zlib": [0] * 6}
    once, thrice = records(invented_run(ranks))["zlib"], records(invented_run(ranks, seeds=(0, 1, 2)))["zlib"]
    assert (thrice["n"], thrice["repeats"], thrice["seconds"]) == (18, 3, 3 * once["seconds"])
    assert (thrice["p_value"], thrice["accuracy_low"]) == pytest.approx(
        (once["p_value"], once["accuracy_low"])
    )


def test_a_row_that_fails_on_one_seed_has_no_figures():
    run = invented_run({"zlib": [0, 0, 0]}, seeds=(0, 1))
    run.rows[1] = replace(run.rows[1], status="failed", scores=None, reason="it hung")
    assert [records(run)["zlib"][name] for name in ("status", "reason", "n")] == ["failed", "it hung", None]


def test_the_signature_changes_with_whatever_changes_the_figures():
    changes = ({}, {"name": "plays"}, {"sizes": (9,)}, {"seeds": (0, 1)}, {"version": "2"}, {"seconds": 9})
    runs = [invented_run({"zlib": [0]}, **change) for change in changes]
    signatures = [run.signature(run.rank_tables[0]) for run in runs]
    assert len(set(signatures)) == 5 and signatures[0] == signatures[-1]


def test_breakdowns():
    (table,) = invented_run({"zlib": [0, 1, 0, 2, 0]}).rank_tables
    summary = table.scored[0][1]
    assert astuple(by_author(summary)[0]) == ("Ann", 3, 100, 300, 600, 2, 0.5, 0, 1, 2)
    assert confusions(summary)["Ann", "Bob"] == confusions(summary)["Bob", "Cyd"] == 1
    hardest = [(text.document, text.mean_rank, text.taken_for) for text in hardest_texts(table, 9)]
    assert hardest == [("text3", 2, "Bob"), ("text1", 1, "Cyd")]


def test_an_author_without_probes_stays_in_the_author_table():
    (table,) = invented_run({"zlib": [0, 0]}).rank_tables
    assert astuple(by_author(table.scored[0][1])[2]) == ("Cyd", 3, 100, 300, 600, 0, None, None, None, None)


def test_standings_weigh_each_corpus_once_and_place_only_common_methods():
    right, wrong = [0] * 12, [1] * 12
    novels = invented_run({"a": right, "b": wrong, "markov": wrong, "rare": right}, sizes=(1, 2, 3))
    plays = invented_run({"a": wrong, "b": right, "markov": wrong}, name="plays")
    found = {line.row.method: line for line in standings(contests([novels, plays]))}
    places = {name: line.mean_place for name, line in found.items()}
    assert places == {"a": 1.75, "b": 1.75, "markov": 2.5, "rare": None}
    assert astuple(replace(found["a"], row=None, run=None))[3:] == (0.5, 1.75, 2.5, 3, 3, 0)
