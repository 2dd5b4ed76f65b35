import bz2
import lzma
import os
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.engine import Engine
from compbench.engine.pace import Pace, invented_text
from compbench.engine.planning import plan
from compbench.engine.pricing import Job
from compbench.errors import CompbenchError
from compbench.plugin import Compressor, Encoder
from compbench.plugin.registry import compressor

DOCUMENTS = [invented_text(12_000 + 1_111 * seed, seed).encode() for seed in range(4)]
PROBES = [invented_text(700 * seed, seed + 10).encode() for seed in range(1, 4)]
# Leave-one-out references, which share prefixes, and an empty one.
REFERENCES = [tuple(DOCUMENTS), (), *(tuple(DOCUMENTS[:at] + DOCUMENTS[at + 1 :]) for at in range(4))]


@pytest.fixture(scope="module")
def engine():
    with Engine(2, cache=False) as engine:
        yield engine


def plain(size, references, probes):
    return [[size(b"".join(b) + a) - size(b"".join(b)) for b in references] for a in probes]


def logged_plugin(log, *, streams=True, forks=True):
    """lzma, which logs how much it is fed, and by a child of which process."""

    class Logged(Compressor):
        name = "logged"
        fork_safe = forks

        def compress(self, data):
            note(data)
            return lzma.compress(data)

    class Streaming(Logged):
        name = "streaming"

        def stream(self):
            state = lzma.LZMACompressor()
            return Encoder(lambda data: note(data) or state.compress(data), state.flush)

    def note(data):
        with log.open("a") as file:
            file.write(f"{len(data)} {os.getppid()}\n")

    return (Streaming if streams else Logged)()


def read_log(log):
    lines = [tuple(map(int, line.split())) for line in log.read_text().splitlines()] if log.exists() else []
    log.unlink(missing_ok=True)
    return sum(size for size, _ in lines), {parent for _, parent in lines}


@pytest.mark.parametrize("name", ["zlib", "bz2", "lzma", "ppmd", "zstd", "brotli", "lz4", "lzw"])
def test_costs_are_the_plain_formulas(engine, name):
    chosen = compressor(name)
    assert engine.matrix(chosen, REFERENCES, PROBES).tolist() == plain(chosen.size, REFERENCES, PROBES)


def test_bz2_is_exact_across_its_blocks(engine):
    references = [(invented_text(length).encode(),) for length in (99_000, 250_000)]
    costs = engine.matrix(compressor("bz2:level=1"), references, PROBES)
    assert costs.tolist() == plain(lambda data: len(bz2.compress(data, 1)), references, PROBES)


@given(
    st.lists(
        st.lists(st.sampled_from([b"", b"ab", b"abcabc" * 9, b"xyz" * 30]), max_size=4),
        min_size=1,
        max_size=5,
    ),
    st.lists(st.binary(max_size=40), min_size=1, max_size=4),
    st.data(),
)
def test_any_set_of_pairs_comes_back_in_its_own_order(engine, references, probes, data):
    indices = st.tuples(st.integers(0, len(references) - 1), st.integers(0, len(probes) - 1))
    pairs = data.draw(st.lists(indices, min_size=1, max_size=12))
    expected = plain(lambda text: len(zlib.compress(text, 9)), references, probes)
    costs = engine.costs(compressor("zlib"), references, probes, *zip(*pairs, strict=True))
    assert costs.tolist() == [expected[probe][reference] for reference, probe in pairs]


def test_sizes(engine):
    assert engine.sizes(compressor("zlib"), PROBES).tolist() == [
        len(zlib.compress(probe, 9)) for probe in PROBES
    ]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_references_that_share_a_prefix_share_its_work(tmp_path):
    documents = [invented_text(40_000, seed).encode() for seed in range(6)]
    references = [tuple(documents[:at] + documents[at + 1 :]) for at in range(6)]
    chosen = logged_plugin(tmp_path / "log")
    with Engine(1, cache=False) as engine:
        engine.try_out([chosen])
        read_log(tmp_path / "log")
        engine.matrix(chosen, references, PROBES[:1])
    # Of the 30 documents in these references, 20 follow a prefix that none shares.
    assert read_log(tmp_path / "log")[0] == 20 * 40_000 + 6 * len(PROBES[0])


def test_a_plugin_that_forbids_forks_gets_none_and_size_b_once(tmp_path):
    chosen = logged_plugin(tmp_path / "log", forks=False)
    with Engine(1, cache=False) as engine:
        engine.try_out([chosen])
        read_log(tmp_path / "log")
        costs = engine.matrix(chosen, [DOCUMENTS[:1]], PROBES)
    fed, parents = read_log(tmp_path / "log")
    assert parents == {os.getpid()}
    assert fed == (1 + len(PROBES)) * len(DOCUMENTS[0]) + sum(map(len, PROBES))
    assert costs.tolist() == plain(lambda data: len(lzma.compress(data)), [DOCUMENTS[:1]], PROBES)


def test_a_platform_without_fork_gives_the_same_costs(tmp_path, monkeypatch):
    (tmp_path / "nofork.py").write_text(
        "import lzma, os\nfrom compbench.plugin import Compressor, Encoder\n"
        "class NoFork(Compressor):\n    name = 'nofork'\n"
        "    def load(self):\n        vars(os).pop('fork', None)\n"
        "    def stream(self):\n        state = lzma.LZMACompressor()\n"
        "        return Encoder(state.compress, state.flush)\n"
    )
    with Engine(1, cache=False) as engine:
        chosen = compressor("nofork", "nofork.py")
        costs = engine.matrix(chosen, REFERENCES[:3], PROBES)
        assert engine.pace(chosen).per_snapshot is None
    assert costs.tolist() == plain(lambda data: len(lzma.compress(data)), REFERENCES[:3], PROBES)


def test_a_stream_that_disagrees_is_not_used(engine):
    class Sloppy(Compressor):
        name = "sloppy"

        def compress(self, data):
            return lzma.compress(data)

        def stream(self):
            return Encoder(lambda data: data, bytes)

    expected = plain(lambda data: len(lzma.compress(data)), REFERENCES[:1], PROBES)
    assert engine.matrix(Sloppy(), REFERENCES[:1], PROBES).tolist() == expected


def test_the_cache_computes_only_what_is_new(tmp_path):
    log, reference = tmp_path / "log", [DOCUMENTS[:1]]
    chosen = logged_plugin(log, streams=False)
    with Engine(1) as engine:
        first = engine.matrix(chosen, reference, PROBES[:2])
    read_log(log)
    with Engine(1) as engine:
        with engine.timed() as timing:
            assert engine.matrix(chosen, reference, PROBES[:2]).tolist() == first.tolist()
        assert read_log(log)[0] == 0
        assert timing.cpu_seconds > 0
        engine.matrix(chosen, reference, PROBES)
        assert read_log(log)[0] == 2 * len(DOCUMENTS[0]) + len(PROBES[2])


def test_editing_a_plugin_or_an_option_misses_the_cache(tmp_path):
    source = "from compbench.plugin import *\nclass P(Compressor):\n name='p'\n by=Option(1)\n"
    for extra, spec, factor in ((1, "p", 1), (2, "p", 2), (2, "p:by=3", 6)):
        (tmp_path / "p.py").write_text(
            source + f" def size(self, data): return len(data) * self.by * {extra}"
        )
        with Engine(1) as engine:
            assert engine.matrix(compressor(spec, "p.py"), [(b"abc",)], [b"de"])[0, 0] == 2 * factor


def test_workers_are_bounded_by_memory(tmp_path):
    class Huge(Compressor):
        name = "huge"

        def size(self, data):
            (tmp_path / f"pid{os.getpid()}").touch()
            return len(lzma.compress(data))

        def memory_needed(self, length):
            return 1 << 50

    with Engine(64, cache=False) as engine:
        engine.matrix(Huge(), REFERENCES, PROBES)
    assert len(list(tmp_path.glob("pid*"))) == 1


def test_map_keeps_order_and_passes_on_the_users_errors(engine):
    def half(number):
        if number % 2:
            raise CompbenchError("odd")
        return number // 2

    assert engine.map(half, [8, 2, 4]) == [4, 1, 2]
    with pytest.raises(CompbenchError, match=r"^odd$"):
        engine.map(half, [2, 3])


@pytest.mark.parametrize("references", [[10**6], [10**6] * 3, [10**7, 10**4, 10**4]])
def test_few_or_uneven_references_are_shared_evenly_between_workers(references):
    probes = np.arange(len(references), len(references) + 2000)
    lengths = np.array([*references, *[10**5] * len(probes)])
    jobs = [Job((at,), probes) for at in range(len(references))]
    tasks = plan(compressor("zlib"), Pace(1e-5, 1e-7, 0.0), lengths, jobs, 2)
    loads = [0.0, 0.0]
    for task in tasks:
        loads[loads.index(min(loads))] += task.seconds
    assert max(loads) < 1.1 * min(loads)
    pairs = [(job.reference, probe) for task in tasks for job in task.jobs for probe in job.probes]
    assert len(pairs) == len(set(pairs)) == len(references) * len(probes)


def test_a_batch_of_far_more_probes_than_references_is_split_by_its_probes(engine):
    ngram, references = compressor("ngram"), [(text[:300],) for text in DOCUMENTS]
    probes = [invented_text(900, seed).encode() for seed in range(20)]
    lengths, numbers = np.array([900] * 20 + [300] * 4), np.arange(20)
    tasks = plan(ngram, Pace(0, 1e-7, None), lengths, [Job((at,), numbers) for at in range(20, 24)], 2)
    assert [len(task.jobs) for task in tasks] == [4, 4]
    assert np.concatenate([task.jobs[0].probes for task in tasks]).tolist() == list(range(20))
    expected = [[ngram.cost(reference, probe) for (reference,) in references] for probe in probes]
    assert engine.matrix(ngram, references, probes) == pytest.approx(np.array(expected))


def test_workers_stay_lean_once_scikit_learn_is_loaded():
    import sklearn.svm  # noqa: F401

    class Modules(Compressor):
        name = "modules"

        def size(self, data):
            return len(data) + 1000 * ("numpy" in sys.modules)

    with Engine(1, cache=False) as engine:
        assert engine.sizes(Modules(), [b"abc"]).tolist() == [3]
