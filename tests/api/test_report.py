import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import compbench
from compbench.api.command import finish
from compbench.errors import CompbenchError
from compbench.storage.folder import ResultFolder

from ..invented import AWKWARD, invented_run

RANKS = {"markov": [0, 1, 2] * 3, "zlib": [0] * 8 + [1]}


def saved(out="out", **options):
    return finish(invented_run(RANKS, AWKWARD, **options), ResultFolder(out, "run"), lambda item: None)


def test_the_report_is_rebuilt_to_the_byte():
    saved(sizes=(10, 20), seeds=(0, 1))
    before = Path("out/report.html").read_bytes()
    Path("out/report.html").unlink()
    compbench.report("out")
    assert Path("out/report.html").read_bytes() == before


def test_the_frames_agree_with_the_files():
    saved()
    result, file = compbench.report("out"), pd.read_csv("out/ranks.csv")
    assert list(result.ranks) == list(file)
    pd.testing.assert_frame_equal(result.ranks.iloc[:, :17], file.iloc[:, :17])
    assert list(result.scores("zlib")) == list(result.probes.author) == list(AWKWARD)
    assert result.authors.query("method == 'zlib'").mean_rank.sum() == 1
    assert not result.failed and "<table>" in result._repr_html_() and "8 of 9" in repr(result)


def test_scores_asks_which_matrix_is_meant():
    result = saved(seeds=(0, 1))
    assert result.scores("zlib", "letters", seed=1).shape == (9, 9)
    with pytest.raises(CompbenchError, match="Choose the seed: it has 0, 1"):
        result.scores("zlib")
    with pytest.raises(CompbenchError, match="no method 'lz4': it has 'markov', 'zlib'"):
        result.scores("lz4")


def test_exports_add_up_in_another_folder():
    saved()
    compbench.report("out", format="md,latex", out="paper")
    compbench.report("out", format=["json", "svg"], out="paper")
    assert {file.suffix for file in Path("paper").rglob("[rf0]*.*")} == {".md", ".tex", ".json", ".svg"}
    assert json.loads(Path("paper/report.json").read_bytes())["ranks"][0]["accuracy"] == 8 / 9


def test_several_runs_are_ranked_together():
    result = compbench.report([saved("a"), saved("b", name="plays")], "a", out="both")
    assert result.tables["Places"]["Mean place"].tolist() == [1, 2]
    assert "2 tables on 2 corpora" in result.page.answer
    assert compbench.report("both", out="both").page.answer == result.page.answer


def test_an_unfinished_run_says_so():
    replace(invented_run(RANKS), finished=False).save(ResultFolder("out", "run"))
    said = []
    compbench.report("out", say=said.append)
    assert any("unfinished" in item for item in said if isinstance(item, str))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("nowhere", {}, "no such folder"),
        (".", {}, "has no run.json"),
        ("a", {"format": "docx"}, "Unknown format 'docx'"),
        ("a", {"out": "b"}, "holds the results of `run`"),
    ],
)
def test_bad_input_is_named(source, options, message):
    saved("a"), saved("b")
    with pytest.raises(CompbenchError, match=message):
        compbench.report(source, **options)


def test_a_figure_format_says_when_there_is_no_figure(corpus_folder):
    with pytest.raises(CompbenchError, match="no figure"):
        compbench.report(compbench.inspect(corpus_folder), format="png")


def test_the_command_prints_the_table_without_the_heavy_libraries():
    saved()
    command = [sys.executable, "-X", "importtime", "-m", "compbench", "report", "out", "--format", "html,md"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "88.9%" in done.stdout and Path("out/report.md").exists()
    assert not [name for name in ("pandas", "scipy", "matplotlib") if name in done.stderr]
