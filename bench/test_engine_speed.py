"""The engine against the plain loop on the same cores, with identical sizes."""

from statistics import geometric_mean

import numpy as np
import peers
import pytest
from loky import cpu_count
from shapes import long_job, writer

from compbench.engine import Engine
from compbench.engine.pairs import Pairs
from compbench.plugin.registry import Registry, compressor

LIBRARY = ("zlib", "bz2", "lzma", "ppmd", "zstd", "brotli", "lz4")


@pytest.fixture(scope="module")
def engine():
    write = writer()
    warming = (
        [(write(at, 130_000).encode(),) for at in range(2 * cpu_count())],
        [write(0, 99).encode() for _ in range(9)],
    )
    with Engine(cache=False) as engine:
        for name in LIBRARY:
            engine.matrix(compressor(name), *warming)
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


def test_the_default_design(race, books):
    """A few of its references. The time is proportional to their number."""
    ratios, _ = race(*long_job(books, 2 * cpu_count(), 200_000, 128, 5000), plain_on_every=8)
    assert geometric_mean(ratios.values()) >= 9


@pytest.mark.parametrize("choice", Registry().select("all"), ids=lambda choice: choice.label)
def test_an_estimate_is_near_the_real_time(engine, books, choice, benchmark, timed, report):
    """For 32 references and 130 probes. The real time is scaled from a share that takes a few seconds."""
    chosen, (texts, probes) = choice.plugin, long_job(books, 8, 300_000, 130, 5000)
    starts = [(text, start) for start in range(0, 100_000, 25_000) for text in texts]
    references = [
        (text[start : start + 90_000], text[start + 90_000 : start + 200_000]) for text, start in starts
    ]
    work, workers = engine.estimate(chosen, Pairs(references, probes, np.arange(32), np.arange(130)[:, None]))
    estimate = work / workers
    rows = 32 if estimate < 3 else workers
    columns = min(130, max(4, int(130 * 32 / rows * 2 / estimate)))
    seconds = benchmark.pedantic(timed, (engine.matrix, chosen, references[:rows], probes[:columns]))[1]
    real = seconds * 32 / rows * 131 / (columns + 1)
    report(choice.label, f"estimated {estimate:.2f} s, real {real:.2f} s, {estimate / real:.2f}x")
    assert 1 / 1.5 <= estimate / real <= 1.5 or abs(estimate - real) < 0.5


def test_books_with_long_probes(race, books, report):
    job = long_job(books, cpu_count(), 1_200_000, 30, 100_000)
    ratios, seconds = race(*job, plain_on_every=6)
    over_floor = {name: seconds[name] / peers.floor_seconds(name, *job) for name in LIBRARY}
    report("over the floor", {name: round(float(ratio), 2) for name, ratio in over_floor.items()})
    report("over the floor, geometric mean", geometric_mean(over_floor.values()))
    assert geometric_mean(ratios.values()) >= 5
    assert geometric_mean(over_floor.values()) <= 1.5


def test_books_with_short_probes(race, books):
    ratios, _ = race(*long_job(books, cpu_count(), 1_200_000, 30, 10_000), plain_on_every=6)
    assert geometric_mean(ratios.values()) >= 8


def test_short_references(race, books):
    ratios, _ = race(*long_job(books, 2 * cpu_count(), 150_000, 30, 3000), plain_on_every=3, tries=2)
    assert min(ratios.values()) >= 1


def test_many_short_texts(race, short):
    """Every text against a few of the authors. The time is proportional to their number."""
    references = [b"".join(documents) for documents in short[: cpu_count()]]
    ratios, _ = race(references, [text for documents in short for text in documents], plain_on_every=25)
    assert geometric_mean(ratios.values()) >= 4
