import pickle
import textwrap

import numpy as np
import pytest

from compbench.cache import Cache
from compbench.engine import Engine
from compbench.methods.attributors import ensemble, training
from compbench.methods.context import Context
from compbench.plugin import References
from compbench.plugin.registry import ATTRIBUTORS, Registry
from compbench.storage.plain import Shelf

BASELINES = {name: entry.plugin for name, entry in Registry().entries(ATTRIBUTORS).items()}


def fit(texts, labels, size=3000, groups=None, name="ensemble", jobs=1, **options):
    with Context(Engine(jobs, cache=False)).entered():
        return BASELINES[name](**options).fit(References(texts, labels, groups or range(len(texts)), size))


def closest(fitted, probes):
    return fitted.scores(probes).argmin(axis=1).tolist()


def accuracy(held_out):
    return np.mean(held_out.scores.argmin(axis=1) == held_out.labels)


@pytest.fixture(scope="module")
def known(prose):
    return [prose(author, seed) for author in range(5) for seed in range(3)], np.repeat(range(5), 3).tolist()


@pytest.fixture(scope="module")
def probes(prose):
    return [prose(author, 9) for author in range(5)]


@pytest.fixture(scope="module")
def fitted(known):
    return fit(*known)


@pytest.mark.parametrize("name", BASELINES)
def test_every_baseline_keeps_the_contract(name, known, probes):
    shelf = Shelf(Cache.in_memory())
    shelf.put("fit", pickle.loads(pickle.dumps(fit(*known, name=name))))
    fitted = shelf.get("fit")
    asked = [*probes, "", "?", "完全不同"]
    scores = fitted.scores(asked)
    assert np.isfinite(scores).all()
    assert scores[:5].argmin(axis=1).tolist() == [0, 1, 2, 3, 4]
    assert np.array_equal(scores, [fitted.scores([probe])[0] for probe in asked])
    assert np.array_equal(scores, fit(*known, name=name).scores(asked))
    features = fitted.features(probes[0], 0, 1)
    assert sum(weight for _, weight in features) > 0
    assert fitted.features(probes[0], 1, 0) == [(text, -weight) for text, weight in features]


@pytest.mark.parametrize("part", ["characters", "tokens", "skeleton"])
def test_a_part_can_be_left_out(part, known, probes, fitted):
    without = fit(*known, without=part)
    assert closest(without, probes) == [0, 1, 2, 3, 4]
    assert not np.allclose(without.scores(probes), fitted.scores(probes))


def test_an_edition_changes_no_score(fitted, probes):
    plain = '"Well" - ' + probes[0]
    edition = textwrap.fill("«Well» — " + probes[0], 60)
    assert np.array_equal(fitted.scores([plain]), fitted.scores([edition]))


def test_a_novel_is_scored_on_the_scale_of_a_page(fitted, prose):
    page, novel = fitted.scores([prose(2, 9, 500), prose(2, 9, 20_000)])
    assert novel.argmin() == 2
    assert 0.7 < novel[2] / page[2] < 1.4


@pytest.mark.parametrize(("size", "count"), [(400, 135), (1250, 45), (50_000, 15)])
def test_held_out_pieces_are_of_the_probes_size(size, count, known):
    held_out = fit(*known, size).held_out
    assert len(held_out.labels) == pytest.approx(count, rel=0.15)
    assert np.array_equal(held_out.labels, np.array(known[1])[held_out.texts])
    assert accuracy(held_out) > 0.8


@pytest.mark.parametrize("candidates", [2, 6])
def test_held_out_scores_are_at_chance_when_labels_mean_nothing(candidates, prose):
    texts = [prose(author, 0, 200) for author in range(60)] * 2
    labels, groups = [number % candidates for number in range(120)], [*range(60)] * 2
    assert accuracy(fit(texts, labels, groups=groups).held_out) == pytest.approx(1 / candidates, abs=0.2)
    assert accuracy(fit(texts, labels).held_out) == 1


@pytest.mark.parametrize("counts", [(2, 2), (30, 2), (25, 6, 2)])
def test_few_and_uneven_candidates(counts, prose):
    labels = np.repeat(range(len(counts)), counts).tolist()
    fitted = fit([prose(author, seed) for seed, author in enumerate(labels)], labels)
    assert closest(fitted, [prose(author, 99) for author in range(len(counts))]) == [*range(len(counts))]
    assert accuracy(fitted.held_out) == 1


@pytest.mark.parametrize("lengths", [(600, 600), (6000, 600), (600,) * 6])
def test_one_text_an_author(lengths, prose):
    authors = [*range(len(lengths))]
    fitted = fit([prose(author, 0, words) for author, words in enumerate(lengths)], authors)
    assert closest(fitted, [prose(author, 9) for author in authors]) == authors
    assert fitted.held_out.scores.shape == (0, len(authors))


@pytest.mark.parametrize("texts", [["a", "b"], ["", "same"], ["same text"] * 6, ["", "", "x", "y", "1"]])
def test_next_to_no_text_gives_finite_scores(texts):
    fitted = fit(texts, range(len(texts)))
    assert np.isfinite(fitted.scores(["a", "other text"])).all()
    assert np.isfinite([weight for _, weight in fitted.features("a", 0, 1)]).all()


def test_a_script_without_spaces(known, probes):
    ideographs = {ord(" "): None} | {code: 0x4E00 + code for code in range(ord("A"), ord("z") + 1)}
    fitted = fit([text.translate(ideographs) for text in known[0]], known[1])
    assert closest(fitted, [probe.translate(ideographs) for probe in probes]) == [0, 1, 2, 3, 4]


def test_the_kernel_stays_bounded_among_many_short_texts(monkeypatch, prose):
    monkeypatch.setattr(training, "MOST_PIECES", 30)
    labels = [number % 3 for number in range(150)]
    fitted = fit([prose(author, seed, 48) for seed, author in enumerate(labels)], labels, 300)
    assert len(fitted.views[0].examples) <= 30
    assert closest(fitted, [prose(author, 999, 100) for author in range(3)]) == [0, 1, 2]
    assert np.array_equal(fitted.held_out.labels, np.array(labels)[fitted.held_out.texts])


def test_workers_change_no_score(monkeypatch, known, probes, fitted):
    monkeypatch.setattr(ensemble, "_WORTH_WORKERS", 0)
    shared = fit(*known, jobs=2)
    assert np.array_equal(shared.scores(probes), fitted.scores(probes))


def test_fitting_several_lengths_at_once_changes_no_score(known, probes, context):
    sizes = [300, 1250, 5000]
    together = BASELINES["ensemble"]().fit_each(References(*known, range(15), 0), sizes)
    for size, fitted in zip(sizes, together, strict=True):
        assert np.array_equal(fitted.scores(probes), fit(*known, size).scores(probes))
