"""Workers in odd places, and plugins that are slow, dear or wrong."""

import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zlib
from pathlib import Path

import numpy as np
import pytest

import compbench
import compbench_compressors
from compbench.engine import Engine
from compbench.engine.memory import free_memory
from compbench.engine.pairs import Pairs
from compbench.errors import MethodFailed
from compbench.plugin import Compressor
from compbench.plugin.registry import compressor

posix = pytest.mark.skipif(sys.platform == "win32", reason="POSIX only")
POOL = """
import multiprocessing, pathlib, compbench

def predict(method):
    files = sorted(pathlib.Path("corpus").glob("*/*.txt"))
    texts, authors = [file.read_text() for file in files], [file.parent.name for file in files]
    return compbench.AuthorClassifier(method).fit(texts, authors).score(texts, authors)

if __name__ == "__main__":
    with multiprocessing.get_context({!r}).Pool(1) as pool:
        print(*pool.map(predict, ["lzma"]))
"""


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_classifier_works_in_a_pool(corpus_folder, method):
    Path("pool.py").write_text(POOL.format(method))
    assert subprocess.check_output([sys.executable, "pool.py"], text=True, timeout=120) == "1.0\n"


@posix
@pytest.mark.parametrize("how", ["SIGHUP", "SIGTERM"])
@pytest.mark.parametrize(
    "command",
    [
        ["-m", "compbench", "run", "corpus", "--plugin=slow.py", "--units=raw"],
        ["-c", "import compbench; compbench.run('corpus', plugin='slow.py', units='raw')"],
    ],
)
def test_a_signal_to_the_whole_group_leaves_no_folder(corpus_folder, tmp_path, command, how):
    Path("slow.py").write_text(
        "import time\nfrom compbench.plugin import Compressor\nclass Slow(Compressor):\n    name = 'slow'\n"
        "    def load(self):\n        open('began', 'w').close()\n        time.sleep(600)\n"
        "    def size(self, data): return len(data)\n"
    )
    (temporary := tmp_path / "temporary").mkdir()
    process = subprocess.Popen(
        [sys.executable, *command], env=os.environ | {"TMPDIR": str(temporary)}, start_new_session=True
    )
    while not Path("began").exists():
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, getattr(signal, how))
    assert process.wait(30) == (130 if "-m" in command else -getattr(signal, how))
    assert any(time.sleep(0.1) or not list(temporary.iterdir()) for _ in range(100))


def test_a_read_only_install_and_home_only_cost_compiling(tmp_path):
    package = tmp_path / "site/compbench_compressors"
    shutil.copytree(compbench_compressors.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    # Files where the folders would go, which stops root too.
    for blocked in (package / "kernels/__pycache__", tmp_path / "home"):
        blocked.touch()
    places = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "COMPBENCH_CACHE_DIR"), str(blocked))
    code = (
        "from compbench.engine import Engine; from compbench.plugin.registry import compressor\n"
        "with Engine(1) as engine: print(engine.matrix(compressor('huffman'), [(b'abca',)], [b'ab'])[0, 0])"
    )
    environment = os.environ | places | {"PYTHONPATH": str(package.parent)}
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert float(said) == compbench.compressor("huffman").cost(b"abca", b"ab")


@pytest.mark.parametrize(
    ("line", "mount", "limit", "unlimited", "used"),
    [
        ("0::/slurm/job_7/step_0", "", "memory.max", "max", "anon"),
        (
            "5:cpu:/\n4:memory:/slurm/job_7/step_0\n0::/",
            "memory",
            "memory.limit_in_bytes",
            2**63 - 4096,
            "total_rss",
        ),
    ],
)
@pytest.mark.parametrize("limited", ["slurm/job_7/step_0", "slurm/job_7", ""])
def test_a_limit_on_any_enclosing_cgroup_is_seen(tmp_path, line, mount, limit, unlimited, used, limited):
    Path("proc/self").mkdir(parents=True)
    Path("proc/self/cgroup").write_text(line + "\n")
    for group in ("slurm/job_7/step_0", "slurm/job_7", "slurm", ""):
        (folder := Path("sys/fs/cgroup", mount, group)).mkdir(parents=True, exist_ok=True)
        (folder / limit).write_text(f"{5000 if group == limited else unlimited}\n")
        (folder / "memory.stat").write_text(f"file 4000\n{used} 1200\n")
    assert free_memory(tmp_path) == 3800


def test_random_sizes_fail_the_trial():
    class Noisy(Compressor):
        name = "noisy"

        def size(self, data):
            return len(data) + random.randrange(4)

    with Engine(1, cache=False) as engine, pytest.raises(MethodFailed, match="for one input"):
        engine.matrix(Noisy(), [(b"abc",)], [b"de"])


def test_a_plugin_that_raises_is_shown_its_line(corpus_folder):
    Path("mine.py").write_text(
        "import json\nfrom compbench.plugin import Compressor\nclass Mine(Compressor):\n    name = 'mine'\n"
        "    def size(self, data):\n        return json.loads(data)\n"
    )
    (finding,) = compbench.check(plugin="mine.py").findings["mine"]
    assert finding.detail.endswith("(mine.py, line 6)")
    assert (
        compbench.run(corpus_folder, plugin="mine.py").ranks.set_index("method").reason["mine"]
        == finding.detail
    )


def test_a_model_is_loaded_once_and_sent_little_besides_its_work(tmp_path):
    def note(name, text):
        with (tmp_path / name).open("a") as file:
            file.write(text)

    class Model(Compressor):
        name, wants_text, fork_safe, max_workers = "model", True, False, 1

        def load(self):
            note("loads", "x")
            time.sleep(0.3)

        def cost(self, reference, probe):
            note("sent", reference + probe)
            return len(probe)

    model, others = Model(), [compressor("markov"), compressor("ngram")]
    references, probes = [("a" * 900,), ("b" * 900,)], [letter * 100 for letter in "cdefg"]
    with Engine(2) as engine:
        engine.try_out([others[0], model, others[1]])
        engine.estimate(model, Pairs(references, probes, np.arange(2), np.arange(5)[:, None]))
        engine.matrix(others[0], references, probes)
        with engine.timed() as timing:
            engine.matrix(model, references, probes)
    assert Path("loads").read_text() == "x"
    assert 10_000 <= len(Path("sent").read_text()) < 11_000
    assert timing.seconds > 0.3


def test_a_batch_that_moves_on_is_not_hung():
    class Slow(Compressor):
        name = "slow"

        def cost(self, reference, probe):
            return len(probe)

        def batch(self, references, probes, reference_of, probe_of):
            return [time.sleep(0.1 * probes[at].count(b"!")) or len(probes[at]) for at in probe_of]

    probes = [b"!" + b"a" * length for length in range(20)]
    with Engine(1, cache=False) as engine:
        engine.try_out([chosen := Slow()])
        engine.timeout = 0.6
        assert engine.matrix(chosen, [(b"b",)], probes)[:, 0].tolist() == list(map(len, probes))


def test_an_estimate_follows_the_real_texts_and_not_the_trial():
    class Picky(Compressor):
        name = "picky"

        def size(self, data):
            time.sleep(0.05 if b"!" in data else 0.005)
            return len(zlib.compress(data))

    probes = [b"%d" % number for number in range(100)]
    pairs = Pairs(
        [(b"!%d" % number,) for number in range(10)], probes, np.arange(10), np.arange(100)[:, None]
    )
    with Engine(1, cache=False) as engine:
        # Sleep is never short, so a busy machine cannot fail this.
        assert engine.estimate(Picky(), pairs)[0] > 45
