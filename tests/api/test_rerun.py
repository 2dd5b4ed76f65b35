import json
from pathlib import Path

import pytest

import compbench
from compbench import CompbenchError

PLUGIN = """
import os, zlib
from pathlib import Path
from compbench.plugin import Compressor
Path("it ran").touch()

class Mine(Compressor):
    name = "mine"
    def size(self, data):
        return len(zlib.compress(data, int(os.environ.get("LEVEL", 9))))
"""


@pytest.fixture
def first(corpus_folder):
    Path("mine.py").write_text(PLUGIN + f"# {corpus_folder}")
    return compbench.run(corpus_folder, plugin="mine.py", jobs=1, out="first")


def test_from_runs_no_plugin_that_only_the_folder_names(first, cli):
    Path("it ran").unlink()
    done = cli("run", "--from", "first", "--dry-run")
    assert (done.returncode, "--plugin" in done.stderr, "mine.py" in done.stderr) == (2, True, True)
    assert cli("run", "--from", "first", "--compressors", "zlib", "--dry-run").returncode == 0
    assert not Path("it ran").exists()


def test_from_takes_no_address_or_output_path_from_the_folder(corpus_folder):
    compbench.run(corpus_folder, compressors="zlib", jobs=1, out="first")
    record = json.loads(Path("first/run.json").read_text())
    record["settings"] |= {"out": "elsewhere", "scheduler": "not an address"}
    Path("first/run.json").write_text(json.dumps(record))
    assert compbench.run(from_run="first").path.parts[0] == "compbench-runs"


def test_from_computes_again_before_it_says_that_scores_were_repeated(first, monkeypatch):
    assert "repeated exactly" in compbench.run(from_run="first", plugin="mine.py", jobs=1).notes[-1]
    monkeypatch.setenv("LEVEL", "1")
    assert compbench.run(from_run="first", plugin="mine.py", jobs=1).notes[-1].endswith("for: mine.")


def test_a_run_needs_its_plugins(first):
    with pytest.raises(CompbenchError, match=r"add: --plugin .*mine\.py"):
        compbench.run(from_run="first")
