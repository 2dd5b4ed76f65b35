"""Attributors and verifiers of a user's own."""

import inspect
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import compbench
from compbench.plugin import Attributor, Fitted, Verifier, discovery

WORDS = """
from compbench.plugin import Attributor, Fitted, Verifier

class Overlap(Fitted):
    def __init__(self, references):
        self.words = [set() for _ in set(references.labels)]
        for text, label in zip(references.texts, references.labels):
            self.words[label] |= set(text.split())

    def scores(self, probes):
        return [[{} len(set(one.split()) & own) / len(own) ** 0.5 for own in self.words] for one in probes]

class Words(Attributor):
    name = "words"
    def fit(self, references):
        return Overlap(references)

class Shared(Verifier):
    name = "shared"
    def similarity(self, known, questioned):
        return len(set(known.split()) & set(questioned.split()))
"""


@pytest.fixture
def authors(prose):
    return {name: [prose(name, number, 200) for number in range(3)] for name in "ABCDEFGH"}


def test_a_files_methods_serve_every_command(authors, prose):
    Path("mine.py").write_text(WORDS.format("-"))
    mine = {"plugin": "mine.py", "jobs": 1}
    assert compbench.check(plugin="mine.py").passed
    assert compbench.run(authors, **mine).ranks.set_index("method").accuracy["words"] > 0.7
    assert (
        compbench.run_verify(authors, pairs=12, **mine).verification.set_index("verifier").auc["shared"] > 0.7
    )
    assert "words" in compbench.list(plugin="mine.py", kind="attributor").name.tolist()
    compbench.fit(authors, out="m", **mine)
    assert compbench.attribute("m", prose("C", 9, 200), **mine).answers.best[0] == "C"
    with pytest.raises(compbench.CompbenchError, match="Unknown method 'words'"):
        compbench.attribute("m", prose("C", 9, 200))


def test_an_entry_point_brings_a_method(tmp_path, monkeypatch):
    Path("my_methods.py").write_text(WORDS.format("-"))
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text(
        "[compbench.attributors]\nwords = my_methods:Words\n[compbench.verifiers]\nshared = my_methods\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("compbench.plugin.registry.installed", discovery.installed.__wrapped__)
    assert list(compbench.check("words,shared").findings) == ["words", "shared"]


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("+", "lower is closer"),
        ("__import__('random').random() -", "deterministic"),
        ("len(probes) -", "by itself"),
        ("1 / 0 -", "mine.py, line 11"),
    ],
)
def test_the_check_names_a_fault(fault, said):
    Path("mine.py").write_text(WORDS.format(fault))
    lines = []
    assert not compbench.check("words", plugin="mine.py", say=lines.append).passed
    assert "FAILED" in lines[0] and said in lines[0]


def test_an_attributor_cannot_tell_the_truth_from_the_order_of_its_probes(authors, prose):
    class InOrder(Fitted):
        def scores(self, probes):
            return 1 - np.eye(8)[np.arange(len(probes)) * 8 // len(probes)]

    class Counting(Attributor):
        name = "counting"

        def fit(self, references):
            return InOrder()

    test = {name: [prose(name, number, 50) for number in range(10, 20)] for name in authors}
    assert compbench.run(authors, test=test, compressors=Counting, baselines="none").ranks.accuracy[0] < 0.3


def test_a_verifier_sees_no_name_author_or_telling_order(authors):
    seen = []

    class Prying(Verifier):
        name = "prying"

        def fit(self, background):
            def scores(pairs):
                seen.extend(text for pair in pairs for text in pair[:2])
                return np.arange(len(pairs)) % 2

            seen.extend(background.texts)
            return scores

    assert 0.35 < compbench.run_verify(authors, verifiers=Prying, pairs=60, jobs=1).verification.auc[0] < 0.65
    filled = {name for text in seen for name, value in vars(text).items() if value}
    assert filled <= {"text", "digest"}


def test_help_and_run_json_have_every_option(cli, corpus_folder):
    flags = {
        name.replace("-", "_") for name in re.findall(r"^  --([a-z-]+)", cli("run", "--help").stdout, re.M)
    }
    keywords = set(inspect.signature(compbench.run).parameters)
    assert flags - keywords == {"from", "help"}
    assert all(f"\n{name}: " in compbench.run.__doc__ for name in keywords)
    compbench.distances(corpus_folder, compressor="zlib", encoding="utf-8", jobs=1, out="o")
    record = json.loads(Path("o/run.json").read_text())
    assert {*record["settings"], *record["computing"], "out", "say", "on_progress"} == set(
        inspect.signature(compbench.distances).parameters
    )
    assert (record["settings"]["encoding"], "zlib" in record["versions"]) == ("utf-8", True)


def test_no_class_name_is_defined_twice():
    root = Path(__file__).parents[2]
    files = [*root.glob("compbench/**/*.py"), *root.glob("compressors/**/*.py")]
    names = Counter(
        name for file in files for name in re.findall(r"^class (\w+)", file.read_text("utf-8"), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
