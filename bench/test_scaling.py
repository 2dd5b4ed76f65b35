"""Two workers against one, and repeated runs against first ones."""

import pytest
from shapes import long_job

from compbench.engine import Engine
from compbench.plugin.registry import compressor

SIZES = {"three authors": [600_000] * 3, "very uneven authors": [1_500_000, 50_000, 20_000]}


@pytest.mark.parametrize("name", ["lzma", "ppm"])
@pytest.mark.parametrize("shape", SIZES)
def test_two_jobs_against_one(books, shape, name, benchmark, timed, report):
    references, probes = long_job(books, 3, 1_500_000, 150 if name == "lzma" else 400, 30_000)
    documents = [(text[:size],) for text, size in zip(references, SIZES[shape], strict=True)]

    def seconds(jobs):
        with Engine(jobs, cache=False) as engine:
            engine.matrix(compressor(name), documents, probes[:2])
            return timed(engine.matrix, compressor(name), documents, probes)[1]

    one, two = seconds(1), benchmark.pedantic(seconds, (2,))
    report(f"{name}, {shape}", f"{one:.2f} s, then {two:.2f} s, {one / two:.2f}x")
    assert one / two >= 1.8


def test_a_repeated_run_only_reads(books_folder, command, benchmark, report):
    arguments = ("run", books_folder, "--compressors", "zlib,ppmd", "--probe-size", 20_000)
    first, again = command(*arguments), benchmark.pedantic(command, arguments)
    report("repeated run", f"{first:.2f} s, then {again:.2f} s")
    assert again < first / 2
