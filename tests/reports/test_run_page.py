import shlex
from dataclasses import replace

import pytest

from compbench.reports.charts import Heatmap, Plot
from compbench.reports.html import render
from compbench.reports.run import command, page_of

from ..invented import invented_run


def chart(page, title):
    return next(b for b in page.blocks if isinstance(b, Plot | Heatmap) and b.title.startswith(title))


@pytest.mark.parametrize(
    ("baseline", "words"),
    [
        ([0] * 69 + [1] * 13, "2.4 points above the baseline, markov, but a paired test finds no evidence"),
        ([1] * 82, "finds it better (Holm-corrected p < 0.001)"),
        ([0] * 82, "It is the baseline"),
    ],
)
def test_the_page_opens_with_the_answer(baseline, words):
    page = page_of(invented_run({"markov": baseline, "rarw": [0] * 71 + [1] * 11}))
    assert words in page.answer and "of 82 probes" in page.answer


def test_a_run_in_which_nothing_worked_still_has_a_page():
    run = invented_run({"zlib": [0]})
    run.rows, run.finished = [replace(run.rows[0], status="failed", scores=None, reason="it hung")], False
    html = render(page_of(run))
    assert all(words in html for words in ("No method gave a result", "zlib failed: it hung", "unfinished"))


def test_charts_show_the_best_trade_offs_and_learning_curves():
    ranks = {"fast": [0, 1, 1], "beaten": [1, 1, 1], "slow": [0, 0, 0]}
    page = page_of(invented_run(ranks, sizes=(10, 100, 30)))
    assert [series.labels for series in chart(page, "Accuracy against CPU").series] == [
        ("fast", "slow"),
        ("beaten",),
    ]
    fast = chart(page, "Accuracy by probe size").series[1]
    assert (fast.name, fast.x, fast.y) == ("fast", [100, 30, 10], [1 / 3] * 3)


def test_the_confusion_matrix_of_many_authors_shows_the_confused():
    page = page_of(invented_run({"zlib": [0] * 400 + [1] + [0] * 99}, [f"a{n:03}" for n in range(500)]))
    matrix = chart(page, "Whom zlib named")
    assert len(matrix.rows) == 50
    assert matrix.values[matrix.rows.index("a400")][matrix.columns.index("a401")] == 1


def test_the_command_survives_a_shell():
    run = invented_run({"zlib": [0]})
    run.settings = {
        "corpus": "my $texts",
        "seed": 0,
        "probe_size": [10, 20],
        "test": None,
        "plugin": ["a", "b"],
    }
    run.settings |= {"keep_duplicates": True, "no_cache": False, "include": []}
    options = "--seed 0 --probe-size 10,20 --plugin a --plugin b --keep-duplicates"
    assert shlex.split(command(run)) == ["compbench", "run", "my $texts", *options.split()]
