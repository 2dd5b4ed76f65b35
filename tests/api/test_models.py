"""Saved models, and fits in the cache."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import compbench
from compbench import AuthorClassifier, CompbenchError
from compbench.methods.attributors.compression import Compression
from compbench.methods.attributors.ensemble import RidgeEnsemble
from compbench.methods.verifiers.compression import Cbc
from compbench.methods.verifiers.trained import Trained

FRESH = {"jobs": 1, "no_cache": True}
FIRST_FORMAT = Path(__file__).parents[1] / "fixtures" / "model1" / "delta.model"


def forbid(monkeypatch, kind, method):
    monkeypatch.setattr(kind, method, lambda *_: pytest.fail(f"{kind.__name__}.{method} was called"))


def rewritten(path, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile("changed", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return "changed"


@pytest.mark.parametrize("method", ["ensemble", "svm", "delta", "zlib"])
def test_a_model_gives_the_corpus_answers_at_any_length_without_fitting(
    corpus_folder, prose, method, monkeypatch
):
    texts = [prose("Bob", 9, words) for words in (40, 600, 5000)]
    expected = compbench.attribute(corpus_folder, texts, method=method, **FRESH)
    compbench.fit(corpus_folder, method=method, out="m", **FRESH)
    shutil.rmtree(corpus_folder)
    monkeypatch.setattr(
        "compbench.casework.attribution_model.references_for", lambda *_: pytest.fail("it fitted")
    )
    found = compbench.attribute("m", texts, **FRESH)
    pd.testing.assert_frame_equal(found.candidates, expected.candidates)
    pd.testing.assert_frame_equal(found.answers, expected.answers)
    assert any("holds the known texts" in note for note in found.notes)


def test_a_model_leaves_out_a_copy_of_the_questioned_text(corpus_folder):
    compbench.fit(corpus_folder, method="delta", out="m")
    text = (corpus_folder / "Ann/text0.txt").read_text()
    expected, found = (
        compbench.attribute(known, text, method="delta", **FRESH) for known in (corpus_folder, "m")
    )
    pd.testing.assert_frame_equal(found.candidates, expected.candidates)
    assert "Ann/text0.txt" in found.answers.notes[0]


def test_a_second_case_finds_the_fit_in_the_cache(corpus_folder, prose, monkeypatch):
    expected = compbench.attribute(corpus_folder, prose("Bob", 8), **FRESH).candidates
    compbench.attribute(corpus_folder, prose("Ann", 9), jobs=1)
    forbid(monkeypatch, RidgeEnsemble, "fit_each")
    pd.testing.assert_frame_equal(
        compbench.attribute(corpus_folder, prose("Bob", 8), jobs=1).candidates, expected
    )


def test_a_verifiers_model_gives_the_backgrounds_answer_without_training(prose, monkeypatch, cli):
    background = {name: [prose(name, number, 200) for number in range(3)] for name in "ABCDEFGH"}
    case, options = (
        (prose("K", 0, 200), prose("K", 1, 100)),
        {"verifier": "cbc:compressor=zlib", "text_size": 1250},
    )
    expected = compbench.verify(*case, background=background, **options, **FRESH).likelihood_ratio
    compbench.fit(background, out="m", **options, **FRESH)
    measure, sizes = Trained._measure, []
    monkeypatch.setattr(
        Trained,
        "_measure",
        lambda self, problems, *rest: sizes.append(len(problems)) or measure(self, problems, *rest),
    )
    assert compbench.verify(*case, background="m", **FRESH).likelihood_ratio == expected > 1
    assert max(sizes) < Cbc.most_problems / 10
    with pytest.raises(CompbenchError, match="is a model for `verify"):
        compbench.attribute("m", case[0])


@pytest.mark.parametrize("method", ["ensemble", "zlib"])
def test_a_classifier_saves_loads_and_predicts_without_fitting(prose, method, monkeypatch):
    authors = [10, 2, 33]
    model = AuthorClassifier(method, jobs=1).fit(
        [prose(a, at) for a in authors for at in range(3)], np.repeat(authors, 3)
    )
    probes = [prose(author, 9) for author in authors]
    expected = model.predict_proba(probes)
    model.save("m")
    forbid(monkeypatch, RidgeEnsemble, "fit_each")
    forbid(monkeypatch, Compression, "fit")
    loaded = AuthorClassifier.load("m", jobs=1)
    assert loaded.predict(probes).tolist() == model.predict(probes).tolist() == authors
    assert np.array_equal(loaded.predict_proba(probes), expected)


def test_the_commands(cli, corpus_folder):
    assert "holds the known texts" in cli("fit", corpus_folder, "--method=delta", "--out=m").stdout
    assert cli("attribute", "m", corpus_folder / "Ann/text0.txt").returncode == 0
    refused = cli("attribute", "m", corpus_folder / "Ann/text0.txt", "--method=svm")
    assert (refused.returncode, "was fitted with --method delta" in refused.stderr) == (2, True)
    before = (corpus_folder / "Ann/text0.txt").read_text()
    assert "is in the way" in cli("fit", corpus_folder, "--out", corpus_folder / "Ann/text0.txt").stderr
    assert (corpus_folder / "Ann/text0.txt").read_text() == before


def test_a_model_holds_no_pickle_and_no_path(corpus_folder):
    compbench.fit(corpus_folder, method="svm", out="m")
    assert str(corpus_folder).encode() not in Path("m").read_bytes()
    with zipfile.ZipFile("m") as archive:
        for name in archive.namelist():
            if not name.startswith(("arrays/", "texts/")):
                json.loads(archive.read(name))


def test_a_damaged_newer_or_hostile_model_is_refused(corpus_folder, prose):
    compbench.fit(corpus_folder, method="delta", out="m")
    whole = Path("m").read_bytes()
    Path("short").write_bytes(whole[: len(whole) // 2])
    Path("flipped").write_bytes(whole.replace((corpus_folder / "Ann/text0.txt").read_bytes()[:50], b"x" * 50))

    def refused(path, message):
        with pytest.raises(CompbenchError, match=message):
            compbench.attribute(path, prose("Ann", 9), **FRESH)

    refused("short", "is damaged")
    refused("flipped", "is damaged")
    refused(
        rewritten("m", lambda name, data: data.replace(b'"format": 1', b'"format": 99')), "format version 99"
    )
    call = b'["object", "Popen", ["dict"]]'
    refused(rewritten("m", lambda name, data: call if name.startswith("fits/") else data), "is damaged")


def test_a_model_of_the_first_format_opens_whatever_has_changed_since(prose):
    result = compbench.attribute(FIRST_FORMAT, prose("Bob", 9, 120), **FRESH)
    assert result.answers.best[0] == "Bob"
    assert any("fitted again" in note for note in result.notes)
