from pathlib import Path

import pandas as pd
import pytest

import compbench

AUTHORS = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Fay"]


@pytest.fixture
def known(prose):
    return {author: [prose(author, at) for at in range(5)] for author in AUTHORS}


def write(name, text):
    Path(name).write_text(text)
    return name


def test_the_command_names_the_author_and_explains(cli, corpus_folder, prose):
    done = cli("attribute", corpus_folder, write("q.txt", prose("Cyd", 9)), "--out", "o")
    assert done.returncode == 0, done.stderr
    (answer,) = pd.read_csv("o/answers.csv").itertuples()
    assert (answer.document, answer.best, answer.verdict) == ("q.txt", "Cyd", "Cyd")
    for said in ("cross-validated", "Features for Cyd", "Strongest passage for Cyd"):
        assert said in done.stdout
    page = Path("o/report.html").read_text()
    Path("o/report.html").unlink()
    assert cli("report", "o").returncode == 0
    assert Path("o/report.html").read_text() == page


@pytest.mark.parametrize("method", ["ensemble", "svm", "ppm"])
def test_an_answer_does_not_depend_on_the_other_texts(known, prose, method):
    texts = (
        write("a.txt", prose("Bob", 9)),
        write("b.txt", prose("Ann", 9, 80)),
        write("c.txt", known["Bob"][0]),
    )
    alone, among = (
        compbench.attribute(known, *given, method=method, no_cache=True, jobs=1).candidates
        for given in (texts[:1], texts)
    )
    assert alone.candidate[0] == "Bob"
    assert alone.probability.sum() == pytest.approx(1)
    pd.testing.assert_frame_equal(alone, among[among.document == "a.txt"], rtol=1e-5)


def test_a_copy_among_the_known_texts_is_left_out_and_named(corpus_folder, prose):
    text = prose("Ann", 9)
    (corpus_folder / "Bob" / "planted.txt").write_text(text)
    (answer,) = compbench.attribute(corpus_folder, write("q.txt", text), method="zlib").answers.itertuples()
    assert answer.best == "Ann"
    assert "Bob/planted.txt" in answer.notes
    assert (
        compbench.attribute(corpus_folder, "q.txt", method="zlib", keep_duplicates=True).answers.best[0]
        == "Bob"
    )


def test_outsiders_and_scraps_get_no_author(known, prose):
    texts = {"foreign.txt": "Это совсем другой язык. " * 150, "scrap.txt": prose("Ann", 9)[:60]}
    texts |= {f"stranger{at}.txt": prose(f"stranger {at}") for at in range(5)}
    answers = compbench.attribute(known, [write(*item) for item in texts.items()], jobs=1).answers
    verdicts = answers.set_index("document").verdict
    assert (verdicts["foreign.txt"], verdicts["scrap.txt"]) == ("none of these", "undecided")
    assert (verdicts.filter(like="stranger") == "none of these").sum() >= 4


@pytest.mark.parametrize("method", ["ensemble", "zlib"])
def test_one_text_for_each_of_two_authors_still_gives_the_closest(prose, method):
    known = {author: prose(author, 0, 3000) for author in "AB"}
    (answer,) = compbench.attribute(
        known, write("q.txt", prose("B", 1)), method=method, jobs=1
    ).answers.itertuples()
    assert (answer.best, answer.verdict) == ("B", "undecided")


def test_rolling_finds_the_change_of_hands(known, prose):
    first = prose("Ann", 9, 1500)
    result = compbench.attribute(
        known, write("q.txt", f"{first} {prose('Eve', 9, 1500)}"), rolling=True, window=2500
    )
    windows = result.rolling
    assert set(windows[windows.stop <= len(first)].best) == {"Ann"}
    assert set(windows[windows.start >= len(first)].best) == {"Eve"}
    assert (windows.filter(like="p_").sum(axis=1) - 1).abs().max() < 1e-9 and "p_Fay" in windows
    assert result.hands.best.tolist() == ["Ann", "Eve"]
    assert abs(result.hands.start[1] - len(first)) < 700
    assert "A moving window" in (result.path / "report.html").read_text()


def test_rolling_calls_one_authors_text_one_hand(known, prose):
    result = compbench.attribute(known, prose("Ann", 9, 6000), rolling=True, window=1000, jobs=1)
    assert result.hands.best.tolist() == ["Ann"]
    assert "shows one hand" in (result.path / "report.html").read_text()
