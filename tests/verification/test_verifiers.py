import random

import numpy as np
import pytest

from compbench.corpus import read_corpus
from compbench.data.excerpts import Excerpt
from compbench.errors import CompbenchError
from compbench.evaluation.verification import VerificationProtocol
from compbench.methods.verifiers import profiles, rygl
from compbench.methods.verifiers.compression import Cbc, standardise
from compbench.plugin import Background, Pair
from compbench.plugin.registry import VERIFIERS, Registry, compressor
from compbench.stats.metrics import metrics


def test_specs_and_groups():
    def select(spec):
        return Registry().select(spec, VERIFIERS)

    assert len(select("paper")) == 6
    assert [one.by_name for one in select("cbc,all")] == [True] + [False] * (len(select("all")) - 1)
    assert select("cbc:compressor=zlib:level=3")[0].plugin.spec.endswith("units=raw:level=3")
    wrong = {"ensembel": "Did you mean", "cbc:compressor=zlob": "Unknown compressor", "cbc:x=1": "no option"}
    for spec, message in wrong.items():
        with pytest.raises(CompbenchError, match=message):
            select(spec)


def test_cbc_is_the_plain_formula(context, prose):
    x, y = prose("A", 0), prose("A", 1)
    a, b, both = (compressor("ppmd").size(text.encode()) for text in (x, y, x + y))
    pair = Pair(Excerpt("", "", x), Excerpt("", "", y), np.ones(1, bool), "")
    found = Cbc().fit(Background([Excerpt("", "", "z")], np.zeros(1)))([pair])
    assert -found[0, 0] == pytest.approx(1 - (a + b - both) / np.sqrt(a * b))


def test_standardising_removes_a_probes_difficulty_and_a_references_bias():
    chance = np.random.default_rng(0)
    among = chance.normal(3, 0.1, (40, 40)) * (1 - np.eye(40))
    as_probe, as_reference = chance.normal(3, 0.1, (2, 1, 40))
    usual = standardise(np.array([3.0]), as_probe, as_reference, among)
    assert abs(usual) < 0.5
    assert standardise(np.array([3.0 + 2 - 0.7]), as_probe + 2, as_reference - 0.7, among) == pytest.approx(
        usual
    )
    assert standardise(np.array([2.7]), as_probe, as_reference, among) - usual == pytest.approx(3, abs=0.6)


def test_a_space_is_within_class_normalisation_over_the_features():
    chance = np.random.default_rng(0)
    authors = np.repeat(range(5), 4)
    space = profiles.Wccn(chance.random((20, 30)).astype(np.float32), authors)
    one, other = (space.place(profile) for profile in chance.random((2, 30)).astype(np.float32))
    within = space._cohort - np.repeat(space._cohort.reshape(5, 4, 30).mean(axis=1), 4, axis=0)
    metric = np.linalg.inv(np.eye(30) + within.T @ within / profiles._RIDGE)
    x, y = one.scaled, other.scaled
    plain = x @ metric @ y / np.sqrt((x @ metric @ x) * (y @ metric @ y))
    assert profiles.similarity(one._replace(nearness=0), other._replace(nearness=0)) == pytest.approx(
        plain, abs=0.01
    )


def test_reciprocal_ranks_follow_the_papers_pseudocode():
    # Three features. The known side is the closest, tied with one and behind two, and the furthest.
    apart = np.array([[[0, 2, 9], [1, 2, 1], [1, 1, 1], [1, 0, 1], [1, 5, 1]]], float)
    assert rygl.reciprocal_ranks(apart).tolist() == [[[1, 1 / 3, 1 / 5]]]


def test_algorithm_2_accepts_only_a_likely_candidate_that_beats_every_impostor():
    margins = np.array([[1, 0.5, -1, -1, -1], [1, 2, -1, -1, -1], [-0.1, -1, -1, -1, -1]])
    assert (rygl.attributed(margins) >= 0).tolist() == [True, False, False]


def test_impostors_are_four_of_the_cohort_and_of_similar_length():
    lengths, cohort = np.arange(80) * 10, np.arange(80) % 2 == 0
    draws = [rygl.draw_impostors(lengths, cohort, 400, random.Random(seed)) for seed in range(20)]
    assert all(len(set(drawn)) == 4 for drawn in draws)
    assert {place for drawn in draws for place in drawn} == set(range(30, 50, 2))
    assert rygl.draw_impostors(lengths, np.arange(80) < 3, 400, random.Random(0)) == []


@pytest.mark.parametrize(
    "spec", ["cbc:compressor=zlib", "cohort", "cohort:compressor=zlib:units=letters", "impostors"]
)
def test_it_tells_authors_apart(spec, authors, context):
    plan = VerificationProtocol(pairs=12).plan(read_corpus(authors))
    answers = plan.answers(context.registry.one(spec, VERIFIERS))
    found = metrics([problem.same for problem in plan.problems], answers)
    assert found["auc"] > 0.85 and found["cllr"] < 0.75


def parsed(author, number):
    """CoNLL-U in which each author has a favourite label and depth."""
    chance, lines = random.Random(f"{author} {number}"), []
    for _ in range(12):
        for place in range(1, 9):
            word = "".join(chance.choices("abcdefgh", k=chance.randint(2, 7)))
            label = f"label{author if chance.random() < 0.6 else chance.randrange(12)}"
            lines.append(f"{place}\t{word}\t_\tNOUN\t_\t_\t{min(place - 1, 1 + author % 6)}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines)


@pytest.mark.parametrize("algorithm", [1, 2, 3])
def test_the_papers_algorithms_on_conllu(algorithm, tmp_path, context, monkeypatch):
    monkeypatch.setattr(rygl, "C_GRID", (1, 32))
    for author in range(12):
        (folder := tmp_path / "parsed" / f"a{author}").mkdir(parents=True)
        for number in range(3):
            (folder / f"{number}.conllu").write_text(parsed(author, number))
    plan = VerificationProtocol(pairs=18).plan(read_corpus(tmp_path / "parsed"))
    answers = plan.answers(rygl.Rygl(algorithm=algorithm))
    assert metrics([problem.same for problem in plan.problems], answers)["auc"] > 0.75
    assert len(context.parsed) == 36


def test_a_real_parser(context):
    pytest.importorskip("natasha")
    plain = Excerpt("a", "", "Мама мыла раму. Папа читал книгу.")
    ornate = Excerpt(
        "b", "", "Старый рыбак, который жил у синего моря, сказал, что он поймал рыбу и отпустил её."
    )
    first, second = rygl._parser([plain, ornate])([plain, ornate])
    assert first["phrase CLAUSE"] == 2 and first["label nsubj"] >= 1
    assert second["depth"] > first["depth"] and second["phrase PP"] == 1
