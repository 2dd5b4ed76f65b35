from pathlib import Path

import pandas as pd
import pytest

import compbench
from compbench import CompbenchError

SLOW = """
import time, zlib
from compbench.plugin import Compressor

class Slow(Compressor):
    name = "slow"
    groups = ("external",)
    def size(self, data):
        time.sleep({})
        return len(zlib.compress(data))
"""


@pytest.fixture(autouse=True)
def no_programs(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_a_member_that_would_not_fit_is_skipped_with_its_estimate_and_command(cli, corpus_folder):
    Path("slow.py").write_text(SLOW.format(0.2))
    options = ["run", "corpus", "--plugin=slow.py", "--compressors=external", "--time-limit=3s", "--jobs=1"]
    assert "skipped" in cli(*options, "--dry-run").stdout
    assert cli(*options, "--out=o").returncode == 0
    slow = pd.read_csv("o/ranks.csv", index_col="method").loc["slow"]
    assert (slow.status, slow.estimated_seconds > 3) == ("skipped", True)
    assert (
        "compbench run " in slow.reason and "--compressors slow" in slow.reason and "--plugin" in slow.reason
    )


def test_a_compressor_given_by_name_is_never_skipped(corpus_folder):
    Path("slow.py").write_text(SLOW.format(0.01))
    result = compbench.run(corpus_folder, plugin="slow.py", compressors="external,slow", time_limit=0.001)
    assert result.ranks.set_index("method").status["slow"] == "ok"


def test_a_member_that_outruns_its_estimate_is_stopped(context):
    from compbench.evaluation.schedule import Clock

    class Overrunning:
        optional = True

        def rows(self):
            context.engine.on_progress(1.0)
            yield "a row"

    assert Clock(began=-1e9, limit=1).rows(Overrunning(), lambda _: None) is None
    assert list(Clock(began=0).rows(Overrunning(), lambda _: None)) == ["a row"]


@pytest.mark.parametrize("limit", ["soon", "0", "-5m", "10 days"])
def test_a_limit_that_is_no_time_is_refused(limit):
    with pytest.raises(CompbenchError, match="--time-limit takes"):
        compbench.run(time_limit=limit)
