"""pytest bench [--books CORPUS] [--short CORPUS]: the speed targets, as ratios within one run."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

import shapes


def pytest_addoption(parser):
    parser.addoption("--books", type=Path, help="a folder an author, of long texts (default: invented)")
    parser.addoption("--short", type=Path, help="a folder an author, of many short texts (default: invented)")


@pytest.fixture(scope="session")
def books_folder(request, tmp_path_factory):
    given = request.config.getoption("--books")
    return given or shapes.invent(tmp_path_factory.mktemp("books"), 8, 4, 500_000, 1, 100)[0]


@pytest.fixture(scope="session")
def short_folder(request, tmp_path_factory):
    given = request.config.getoption("--short")
    return given or shapes.invent(tmp_path_factory.mktemp("short"), 50, 50, 3000, 1, 100)[0]


@pytest.fixture(scope="session")
def books(books_folder):
    return shapes.by_author(books_folder)


@pytest.fixture(scope="session")
def short(short_folder):
    return shapes.by_author(short_folder)


@pytest.fixture
def report(benchmark, capsys):
    """Prints a figure, and files it with the benchmark."""

    def file(name, value):
        benchmark.extra_info[name] = value
        with capsys.disabled():
            print(f"\n  {name}: {value:.3g}" if isinstance(value, float) else f"\n  {name}: {value}", end="")

    return file


@pytest.fixture(scope="session")
def timed():
    def call(function, *arguments, **options):
        began = time.perf_counter()
        return function(*arguments, **options), time.perf_counter() - began

    return call


@pytest.fixture
def command(timed, tmp_path, monkeypatch):
    """command("run", ...): its wall seconds, with a cache of its own."""
    monkeypatch.setenv("COMPBENCH_CACHE_DIR", str(tmp_path / "cache"))

    def call(*arguments):
        line = [sys.executable, "-m", "compbench", *map(str, arguments)]
        return timed(subprocess.run, line, cwd=tmp_path, check=True, capture_output=True)[1]

    return call
