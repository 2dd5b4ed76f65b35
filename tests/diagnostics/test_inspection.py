import textwrap

import pytest

import compbench
from compbench.corpus import read_corpus
from compbench.diagnostics.inspection import inspect_corpus
from compbench.diagnostics.inspection.authors import doubtful_labels
from compbench.storage.tables import read_table

BANNER = "Downloaded from the Example Library, with thanks."


@pytest.fixture
def texts(prose):
    return {author: [prose(author, seed) for seed in range(3)] for author in ("Ann Lee", "Bob", "Cyd", "Dee")}


def test_a_clean_corpus_raises_no_concern(corpus_folder):
    assert compbench.inspect(corpus_folder).page.answer.endswith("The checks found nothing.")


def test_boilerplate_is_found_even_within_one_line(texts):
    texts["Bob"] = [f"{BANNER} {text}" for text in texts["Bob"]]
    texts["Cyd"].append(texts["Cyd"][0] + " Again.")
    inspection = inspect_corpus(read_corpus(texts))
    assert [(item.line, item.documents, item.authors) for item in inspection.boilerplate] == [(BANNER, 3, 1)]
    assert [(copy.document, copy.other) for copy in inspection.duplicates] == [("Cyd/1", "Cyd/4")]


def test_copies_are_listed_as_groups_with_a_row_for_each_further_copy(texts, tmp_path):
    texts["Bob"] += [f"{texts['Bob'][0]} {number}" for number in range(300)]
    texts["Dee"].append(texts["Cyd"][0])
    report = compbench.inspect(texts, out="out")
    assert "2 groups of duplicates" in report.page.answer
    rows = read_table(tmp_path / "out/duplicates.csv")
    assert [(row["group"], row["same_author"]) for row in rows] == [("1", "False"), *[("2", "True")] * 300]
    assert len({row[end] for row in rows for end in ("document", "other")}) == 2 + 301


def test_pairs_saved_without_groups_are_still_reported(texts, tmp_path):
    texts["Dee"].append(texts["Cyd"][0])
    compbench.inspect(texts, out="out")
    (tmp_path / "out/duplicates.csv").write_text(
        "document,other,kind,overlap,same_author\nCyd/1,Dee/4,exact,1.0,False\n"
    )
    assert "1 pair of duplicates" in compbench.report("out").page.answer


def test_a_name_counts_where_it_sets_its_author_apart(texts):
    texts["Ann Lee"][0] += " By A. LEE"
    texts["Cyd"][0] += " Cydonia"
    texts = {author: [f"{text} Bob" for text in own] for author, own in texts.items()}
    names = inspect_corpus(read_corpus(texts)).names
    assert [(item.name, item.documents, item.of, item.example) for item in names] == [
        ("Lee", 1, 3, "Ann Lee/1")
    ]


def test_typography_is_flagged_only_if_it_follows_the_author(texts):
    for author, own in texts.items():
        own[:] = [text.replace(".", " —" if author == "Bob" else " --") for text in own]
        own[0] = textwrap.fill(own[0])
    habits = {habit.name: habit for habit in inspect_corpus(read_corpus(texts)).typography}
    dashes = habits["dashes"]
    assert (dashes.styles, dashes.within, dashes.between) == ({"double hyphen": 9, "em": 3}, 1.0, 0.5)
    assert [name for name, habit in habits.items() if habit.follows_author] == ["dashes"]
    assert habits["lines"].styles == {"not wrapped": 8, "wrapped": 4}


def test_garbled_text_is_named():
    corpus = read_corpus({"A": "café".encode().decode("cp1252"), "B": "café NÃO Рост"})
    assert inspect_corpus(corpus).garbled == ["A/1"]


def test_doubtful_labels():
    doubtful = ["de", "Anon", "primary_set", "Hamilton and Madison", "Zola, Emile", "Tolstoy"]
    sound = ["Émile Zola", "Leo Tolstoy", "de Morgan", "NA", "007", "Sand", "Dean", "鲁迅"]
    assert {doubt.author for doubt in doubtful_labels(dict.fromkeys(sound + doubtful))} == set(doubtful)


def test_the_command_prints_saves_and_rebuilds(cli, corpus_folder, prose, tmp_path):
    (corpus_folder / "=de\x1b[2J").mkdir()
    (corpus_folder / "=de\x1b[2J/<b>.txt").write_text(prose("Ann", 0)[:1000])
    done = cli("inspect", corpus_folder, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "1 group of duplicates (1 contained)" in done.stdout
    assert "Imbalance" in done.stdout
    assert "\x1b" not in done.stdout
    (pair,) = read_table(tmp_path / "out/duplicates.csv")
    assert (pair["document"], pair["other"], pair["same_author"]) == (
        "=de\x1b[2J/<b>.txt",
        "Ann/text0.txt",
        "False",
    )
    page = (tmp_path / "out/report.html").read_text()
    assert "<b>.txt" not in page
    (tmp_path / "out/report.html").unlink()
    compbench.report("out")
    assert (tmp_path / "out/report.html").read_text() == page
