"""Real processes and real signals: nothing is lost, and nothing is left behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest

import compbench

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")

FAULTS = {
    "raises": ("raise RuntimeError('boom')", "boom"),
    "exits": ("raise SystemExit(3)", "SystemExit"),
    "crashes": ("ctypes.string_at(0)", "SIGSEGV"),
    "killed": ("os.kill(os.getpid(), 9)", "SIGKILL"),
    "hangs": ("time.sleep(600)", "hung"),
    "memory": ("bytearray(1 << 60)", "memory"),
    "negative": ("return -5", "-5"),
    "nan": ("return float('nan')", "nan"),
    "nothing": ("return None", "None"),
}
HEAD = "import ctypes, lzma, os, time, zlib\nfrom compbench.plugin import Compressor, Encoder\n"
# Each goes wrong only on the corpus's own text, after it has passed its short trial.
FAULTY = """
class Faulty_{name}(Compressor):
    name = "{name}"
    def size(self, data):
        if b"." in data:
            {fault}
        return len(zlib.compress(data))
"""
OTHERS = """
class Constant(Compressor):
    name = "constant"
    def size(self, data):
        return 42

class Forked(Compressor):
    name = "forked"
    def stream(self):
        state = lzma.LZMACompressor()
        parent = os.getpid()
        def write(data):
            time.sleep(len(data) * 1e-6)
            if b"." in data and os.getpid() != parent:
                os.abort()
            return state.compress(data)
        return Encoder(write, state.flush)
"""
SLOW = """
class Slow(Compressor):
    name = "slow"
    def size(self, data):
        time.sleep(0.04)
        if b"." in data:
            with open("calls", "a") as calls:
                calls.write("x")
        return len(zlib.compress(data))
"""


def test_a_faulty_plugin_costs_only_its_own_row(cli, corpus_folder):
    faulty = [FAULTY.format(name=name, fault=fault) for name, (fault, _) in FAULTS.items()]
    Path("bad.py").write_text("".join([HEAD, *faulty, OTHERS]))
    reasons = {name: reason for name, (_, reason) in FAULTS.items()} | {"constant": "42", "forked": "SIGABRT"}
    specs = ",".join([*reasons, "zlib"])
    done = cli(
        "run",
        corpus_folder,
        "--units=raw",
        "--plugin=bad.py",
        "--compressors",
        specs,
        "--timeout=6",
        "--out=o",
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    ranks = pd.read_csv("o/ranks.csv", index_col="method", keep_default_na=False)
    assert ranks.status.to_dict() == dict.fromkeys(reasons, "failed") | {"zlib": "ok", "markov": "ok"}
    for name, reason in reasons.items():
        assert reason in ranks.reason[name]


def calls():
    return Path("calls").stat().st_size if Path("calls").exists() else 0


def start_slow_run(corpus_folder, tmp_path, until_calls):
    Path("slow.py").write_text(HEAD + SLOW)
    (tmp_path / "temp").mkdir()
    arguments = ["run", corpus_folder, "--units=raw", "--plugin=slow.py", "--protocol=loo", "--out=o"]
    process = subprocess.Popen(
        [sys.executable, "-m", "compbench", *arguments],
        env=os.environ | {"TMPDIR": str(tmp_path / "temp")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    while calls() < until_calls:
        assert process.poll() is None
        time.sleep(0.01)
    return process, psutil.Process(process.pid).children(recursive=True), arguments


def assert_all_gone(family, tmp_path):
    def running():
        return [each for each in psutil.wait_procs(family, 0.1)[1] if each.status() != psutil.STATUS_ZOMBIE]

    assert any(not running() for _ in range(100))
    assert not list((tmp_path / "temp").iterdir())


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_what_is_done_and_leaves_nothing(corpus_folder, tmp_path, how):
    process, family, _ = start_slow_run(corpus_folder, tmp_path, 10)
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert_all_gone(family, tmp_path)
    assert pd.read_csv("o/ranks.csv").method.tolist() == ["markov"]
    assert not compbench.report("o").finished


def test_a_killed_run_resumes_with_the_same_scores(cli, corpus_folder, tmp_path):
    process, family, arguments = start_slow_run(corpus_folder, tmp_path, 50)
    process.kill()
    process.communicate()
    assert_all_gone(family, tmp_path)

    Path("calls").unlink()
    assert cli(*arguments).returncode == 0
    resumed, scores = calls(), compbench.report("o").scores("slow")
    assert cli(*arguments, "--no-cache").returncode == 0
    assert resumed < (calls() - resumed) / 2
    assert scores.equals(compbench.report("o").scores("slow"))


def test_a_full_disk_leaves_no_result_that_reads_as_whole(cli, corpus_folder):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    done = cli("run", corpus_folder, "--compressors=zlib", "--out=o", preexec_fn=limit_files)
    assert (done.returncode, "Cannot write" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert not Path("o/report.html").exists()
    assert not compbench.report("o").finished
