"""Folders that version 0.1.0 wrote. Each has the Markdown report that it made of itself."""

import shutil
from pathlib import Path

import pytest

import compbench

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"


@pytest.fixture(autouse=True)
def copied(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "kind", ["run", "attribute", "verify", "run-verify", "inspect", "audit", "distances", "report"]
)
def test_every_kind_opens_with_the_figures_that_it_had(kind):
    compbench.report(kind, format="html,markdown,json,latex", out="new")
    old, new = (Path(folder, "report.md").read_text("utf-8") for folder in (kind, "new"))
    rows = [line for line in old.splitlines() if line.startswith("|") and any(map(str.isdigit, line))]
    cells = {cell.strip() for row in rows for cell in row.split("|")}
    assert len(cells) > 5
    assert [cell for cell in cells if cell not in new] == []


def test_from_repeats_the_scores_with_the_defaults_of_then():
    result = compbench.run(from_run="run", jobs=1)
    assert result.notes[-1] == "Every score of the earlier run was repeated exactly."
    assert result.scores("markov", seed=1).equals(compbench.report("run").scores("markov", seed=1))


def test_the_changelogs_flags_restore_the_design():
    flags = {"probe_size": "all", "reference_size": "all", "measures": "conditional", "units": "letters"}
    result = compbench.run("corpus.csv", compressors="ppm", baselines="markov:smoothing=0", jobs=1, **flags)
    old = compbench.report("run")
    assert result.scores("ppm").equals(old.scores("ppm", seed=0))
    assert result.scores("markov:smoothing=0").equals(old.scores("markov", seed=0))
