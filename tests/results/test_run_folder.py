from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from compbench.errors import CompbenchError
from compbench.evaluation.rows import Row
from compbench.results.run import RunResult
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import read_matrix, read_table

from ..invented import AWKWARD, invented_run

RANKS = {"markov": [0, 1, 2] * 3, "ppm:order=2": [0] * 9, "PPM:order=2": [1] * 9, "../x": [2] * 9}


def plain(row):
    return {**vars(row), "ranking": None, "design": {**vars(row.design), "truth": None}}


def test_a_run_reads_back_unchanged():
    run = invented_run(RANKS, AWKWARD, sizes=(None, 50), seeds=(0, 1), seen=0.5)
    run.rows.append(Row("rar", "conditional", run.rows[0].design, "unavailable", reason="no rar"))
    run.save(RunResult.folder("out"))
    loaded = RunResult.load("out")
    assert vars(replace(loaded, rows=[])) == vars(replace(run, rows=[]))
    np.testing.assert_equal([*map(plain, loaded.rows)], [*map(plain, run.rows)])


@pytest.mark.parametrize("seeds", [(0,), (0, 1)])
def test_ranks_csv_follows_from_the_files_beside_it(seeds):
    invented_run(RANKS, AWKWARD, seeds=seeds).save(RunResult.folder("out"))
    authors = {line["probe"]: line["author"] for line in read_table(Path("out/probes.csv"))}
    lines = read_table(Path("out/ranks.csv"))
    assert len({line["scores"].lower() for line in lines}) == len(RANKS)
    for line in lines:
        probes, candidates, scores = read_matrix(Path("out", line["scores"]))
        right = sum(candidates[best] == authors[p] for p, best in zip(probes, scores.argmin(1), strict=True))
        assert (int(line["n"]), int(line["r0"])) == (len(probes), right)
    assert len(read_table(Path("out/authors.csv"))) == len(RANKS) * len(AWKWARD)


def test_saving_after_each_row_writes_each_matrix_once_and_marks_the_run_unfinished(monkeypatch):
    whole, folder, names = invented_run(RANKS, sizes=(10, 20)), ResultFolder("out", "run"), []
    write = folder.write
    monkeypatch.setattr(folder, "write", lambda name, content: (names.append(name), write(name, content)))
    run = replace(whole, finished=False)
    for count in range(1, 9):
        run.rows = whole.rows[:count]
        run.save(folder)
        loaded = RunResult.load("out")
        assert (len(loaded.rows), loaded.finished) == (count, False)
    assert (sum(name.startswith("scores/") for name in names), names.count("probes.csv")) == (8, 2)


@pytest.mark.parametrize("name", ["probes.csv", "scores/markov.letters.conditional.seed0.csv", "run.json"])
def test_a_missing_or_shortened_file_is_named(name):
    invented_run(RANKS).save(RunResult.folder("out"))
    file = Path("out", name)
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(CompbenchError, match=file.name):
        RunResult.load("out")
    file.unlink()
    with pytest.raises(CompbenchError, match=file.name):
        RunResult.load("out")
