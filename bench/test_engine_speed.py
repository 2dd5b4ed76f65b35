"""The engine against the plain loop on the same cores, with identical sizes."""

from statistics import geometric_mean

import peers
import pytest
from loky import cpu_count
from shapes import long_job

from compbench.engine import Engine
from compbench.plugin.registry import compressor

LIBRARY = ("zlib", "bz2", "lzma", "ppmd", "zstd", "brotli", "lz4")


@pytest.fixture(scope="module")
def engine():
    with Engine(cache=False) as engine:
        for name in LIBRARY:
            engine.matrix(compressor(name), [(b"warm %d " % at * 9999,) for at in range(9)], [b"up"])
        yield engine


@pytest.fixture
def race(engine, benchmark, timed, report):
    """Each compressor's speed-up, and its seconds. The plain loop may be timed on every n-th probe."""

    def run(references, probes, plain_on_every=1, tries=1):
        def best(*call):
            return min((timed(*call) for _ in range(tries)), key=lambda outcome: outcome[1])

        documents = [(reference,) for reference in references]
        ours = benchmark.pedantic(
            lambda: {name: best(engine.matrix, compressor(name), documents, probes) for name in LIBRARY}
        )
        sample, ratios = probes[::plain_on_every], {}
        for name, (costs, seconds) in ours.items():
            peers.warm_up(name)
            expected, plain = best(peers.plain_loop, name, references, sample)
            assert (costs[::plain_on_every] == expected).all()
            plain *= (len(probes) + 1) / (len(sample) + 1)
            ratios[name] = plain / seconds
            report(name, f"{seconds:.2f} s, plain loop {plain:.2f} s, {ratios[name]:.2f}x")
        report("geometric mean", geometric_mean(ratios.values()))
        return ratios, {name: seconds for name, (_, seconds) in ours.items()}

    return run


def test_books_with_long_probes(race, books, report):
    job = long_job(books, cpu_count(), 1_200_000, 30, 100_000)
    ratios, seconds = race(*job)
    over_floor = {name: seconds[name] / peers.floor_seconds(name, *job) for name in LIBRARY}
    report("over the floor", {name: round(float(ratio), 2) for name, ratio in over_floor.items()})
    report("over the floor, geometric mean", geometric_mean(over_floor.values()))
    assert geometric_mean(ratios.values()) >= 5
    assert geometric_mean(over_floor.values()) <= 1.5


def test_books_with_short_probes(race, books):
    ratios, _ = race(*long_job(books, cpu_count(), 1_200_000, 30, 10_000))
    assert geometric_mean(ratios.values()) >= 8


def test_short_references(race, books):
    ratios, _ = race(*long_job(books, 2 * cpu_count(), 150_000, 30, 3000), tries=3)
    # Below one block bz2 has nothing to reuse, and runs the plain formula; the margin is the clock's noise.
    assert min(ratios.values()) >= 0.95


def test_many_short_texts(race, short):
    """Every text against a few of the authors. The time is proportional to their number."""
    references = [b"".join(documents) for documents in short[: cpu_count()]]
    ratios, _ = race(references, [text for documents in short for text in documents], plain_on_every=25)
    assert geometric_mean(ratios.values()) >= 4
