import random
import subprocess
import sys

import pytest
from hypothesis import settings

from compbench.engine import Engine
from compbench.methods.context import Context

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """No test reads the user's cache or writes beside the checkout."""
    monkeypatch.setenv("COMPBENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def context():
    """What a command sets up for its methods."""
    with Context(Engine(jobs=1, cache=False)).entered() as context:
        yield context


@pytest.fixture(scope="session")
def prose():
    """prose(author, seed, words): invented text in which each author favours other words."""
    shared = random.Random(0)
    vocabulary = [
        "".join(shared.choices("aeioubcdfghklmnprstvw", k=shared.randint(2, 8))) for _ in range(600)
    ]

    def write(author, seed=0, words=600):
        taste = random.Random(f"taste {author}")
        weights = [taste.lognormvariate(0, 1) / (rank + 5) for rank in range(len(vocabulary))]
        drawn = random.Random(f"{author} {seed}").choices(vocabulary, weights, k=words)
        return " ".join(" ".join(drawn[i : i + 12]).capitalize() + "." for i in range(0, words, 12))

    return write


@pytest.fixture
def corpus_folder(tmp_path, prose):
    """Four authors with three documents each, a folder an author."""
    root = tmp_path / "corpus"
    for author in ("Ann", "Bob", "Cyd", "Dee"):
        (root / author).mkdir(parents=True)
        for number in range(3):
            (root / author / f"text{number}.txt").write_text(prose(author, number))
    return root


@pytest.fixture(scope="session")
def cli():
    """cli("run", ...): the finished process."""

    def call(*arguments, **options):
        command = [sys.executable, "-m", "compbench", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)

    return call
