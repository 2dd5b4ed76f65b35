"""Two workers against one, and repeated runs against first ones."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from shapes import long_job

from compbench.engine import Engine
from compbench.plugin.registry import compressor

SIZES = {"three authors": [600_000] * 3, "very uneven authors": [1_500_000, 50_000, 20_000]}


@pytest.mark.parametrize("shape", SIZES)
def test_two_jobs_against_one(books, shape, benchmark, timed, report):
    references, probes = long_job(books, 3, 1_500_000, 400, 20_000)
    documents = [(text[:size],) for text, size in zip(references, SIZES[shape], strict=True)]

    def seconds(jobs, probes=probes):
        with Engine(jobs, cache=False) as engine:
            engine.matrix(compressor("lzma"), documents, probes[:1])
            return timed(engine.matrix, compressor("lzma"), documents, probes)[1]

    one, two = seconds(1), benchmark.pedantic(seconds, (2,))
    report(shape, f"{one:.2f} s, then {two:.2f} s, {one / two:.2f}x")
    with ThreadPoolExecutor(2) as both:
        side_by_side = max(both.map(seconds, (1, 1), [probes[:60]] * 2))
    report("what the machine gives two separate runs", 2 * seconds(1, probes[:60]) / side_by_side)
    assert one / two >= 1.8


def test_a_repeated_run_only_reads(books_folder, command, benchmark, report):
    arguments = ("run", books_folder, "--compressors", "zlib,ppmd", "--probe-size", 20_000)
    first, again = command(*arguments), benchmark.pedantic(command, arguments)
    report("repeated run", f"{first:.2f} s, then {again:.2f} s")
    assert again < first / 2
