"""Who the authors are, where a layout could be read in more than one way."""

import json
import shutil
import zipfile
from collections import Counter

import pytest

import compbench
from compbench.corpus import Reading, read_collection, read_corpus, read_texts
from compbench.corpus.pan import questioned_of
from compbench.errors import CompbenchError


def counts(source, **options):
    return Counter(document.author for document in read_corpus(source, Reading(**options)).documents)


def tei(author, text="Some words."):
    header = f"<teiHeader><fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc></teiHeader>"
    return f"<TEI>{header}<text><body><p>{text}</p></body></text></TEI>"


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        (
            "Ola_Berg_Sea Ola_Berg_Sky Ola_Dahl_Elm Ola_Dahl_Oak Liv_Moe_Ash",
            "Ola Berg:2,Ola Dahl:2,Liv Moe:1",
        ),
        ("ola_berg_sea ola_berg_sky ola_dahl_elm ola_dahl_oak", "ola berg:2,ola dahl:2"),
        ("Mary_Berg_1 Mary_Berg_2 Mary_Dahl_1 Mary_Dahl_2", "Mary Berg:2,Mary Dahl:2"),
        ("Berg_Anne_Sea Berg_Anne_Sky Berg_Emily_Elm Moe_Oak", "Berg Anne:2,Berg Emily:1,Moe:1"),
        ("J_K_Berg_Sea J_K_Berg_Sky J_K_Dahl_Elm J_K_Dahl_Oak H_Moe_A", "J K Berg:2,J K Dahl:2,H Moe:1"),
        (
            "Ola_Berg_Sea Ola_Berg_Sky Liv_Berg_Elm Liv_Berg_Oak Per_Berg_Ash Eli_Moe_Fir Eli_Vik_Yew",
            "Ola Berg:2,Liv Berg:2,Per Berg:1,Eli Moe:1,Eli Vik:1",
        ),
        (
            "Mary_Liv_Berg_Sea Mary_Liv_Berg_Sky Mary_Liv_Moe_Elm "
            "Paul_Vik_Old_Oak Paul_Vik_Old_Elm Paul_Vik_Ash",
            "Mary Liv Berg:2,Mary Liv Moe:1,Paul Vik:3",
        ),
        ("de_Berg_Sea de_Dahl_Elm Moe_Oak", "de Berg:1,de Dahl:1,Moe:1"),
        ("Berg_Sea_1901 Berg_Sky_1902 Dahl_Elm_1903", "Berg:2,Dahl:1"),
        ("Berg_The_Sea Berg_The_Sky Berg_A_Tale Dahl_Old_Elm", "Berg:3,Dahl:1"),
        ("Berg_Sea_1 Berg_Sea_2 Berg_Sky_ch1 Berg_Sky_ch2 Dahl_Elm_I Dahl_Elm_II", "Berg:4,Dahl:2"),
        ("Ann_Letter_1 Ann_Essay_1 Mary_Letter_1 Mary_Essay_1", "Ann:2,Mary:2"),
        ("001_Berg 002_Berg 003_Dahl 004_Dahl", "Berg:2,Dahl:2"),
        ("1_11/a 11_1/a Li_Nan/a Lin_An/a", "1_11:1,11_1:1,Li_Nan:1,Lin_An:1"),
        ("set/corpus/Berg_A set/corpus/Berg_B set/corpus/Dahl_A set/overview", "Berg:2,Dahl:1"),
        ("mine/Berg/a mine/Berg/b mine/Dahl/a notes_old", "Berg:2,Dahl:1"),
        ("texts/Berg/a texts/Berg/b texts/Dahl/a scripts/requirements", "Berg:2,Dahl:1"),
        ("mine/Berg/a mine/Berg/b mine/Dahl/a q1 q2 q3 q4", "Berg:2,Dahl:1"),
        ("novels/Berg_A novels/Berg_B novels/Dahl_A poems/Dahl_B", "novels:3,poems:1"),
        ("Berg/sea/a Berg/sea/b Berg/sky/a Dahl/a", "Berg:3,Dahl:1"),
        ("Berg/train/a Berg/test/a Dahl/train/a Dahl/test/a", "Berg:2,Dahl:2"),
        ("Berg_train Berg_test Dahl_train Dahl_test", "Berg:2,Dahl:2"),
    ],
)
def test_the_evident_authors_are_taken(names, authors, write):
    found = counts(write({f"{name}.txt": name for name in names.split()}))
    assert found == {author: int(count) for author, count in (item.split(":") for item in authors.split(","))}


def test_names_with_two_readings_stop_with_the_option_for_each(write):
    root = write({f"{name}.txt": name for name in ("Mary_Berg_Sea", "Mary_Dahl_Elm", "Paul_Moe_Oak")})
    with pytest.raises(
        CompbenchError, match=r"Mary Berg and Mary Dahl.*--author-column 1;.*--author-column 1-2"
    ):
        read_corpus(root)
    assert counts(root, author_column="1") == {"Mary": 2, "Paul": 1}
    assert counts(root, author_column="1-2") == {"Mary Berg": 1, "Mary Dahl": 1, "Paul Moe": 1}
    assert len(read_texts(root).documents) == 3


def test_spellings_are_joined_only_where_their_words_agree():
    corpus = read_corpus({"LiNan": "a", "Li Nan": "b", "Lin An": "c", "Berdyaev": "d", "Berdiaev": "e"})
    assert corpus.authors == ["Berdiaev", "Berdyaev", "Li Nan", "Lin An"]
    assert "Berdiaev and Berdyaev" in corpus.notes[1]


@pytest.mark.parametrize(
    "names",
    [
        "EN01_Berg EN02_Berg EN03_Berg EN04_Dahl",
        "berg-sea berg-sky berg-elm dahl-oak",
        "Sea_1901 Sky_1902 Elm_1903 Oak_1904",
        "level1/a level1/b level2/a level2/b",
        "1901/a 1902/a 1902/b 1903/a",
        "mine/a mine/b mine/c mine/d",
    ],
)
def test_the_header_s_author_serves_where_the_layout_has_none(names, write):
    named = ["Berg, Ola (1850-1920)", "Berg, Ola (1850-1920)", "Berg, Liv", "Dahl, Per"]
    root = write({f"{name}.xml": tei(author) for name, author in zip(names.split(), named, strict=True)})
    assert counts(root) == {"Berg, Ola": 2, "Berg, Liv": 1, "Dahl, Per": 1}
    assert any("file itself names" in note for note in read_corpus(root).notes)


def test_a_layout_s_names_come_first_unless_the_user_says_otherwise(write):
    root = write({"Berg/a.xml": tei("Ola Berg"), "Berg/b.xml": tei("O. Berg"), "Dahl/a.xml": tei("Пер Даль")})
    assert (counts(root), read_corpus(root).notes) == ({"Berg": 2, "Dahl": 1}, ())
    assert counts(root, author_column="metadata") == {"Ola Berg": 1, "O. Berg": 1, "Пер Даль": 1}


def test_what_headers_name(write):
    fb2 = (
        "<FictionBook><description><title-info><author><first-name>Лев</first-name><last-name>Ясень</last-name>"
        "<id>7</id></author></title-info><document-info><author><nickname>scan</nickname></author>"
        "</document-info></description><body><p>Words.</p></body></FictionBook>"
    )
    headers = [
        '<persName>Ὦτος</persName><persName xml:lang="en">Otus</persName><idno>Q1</idno>',
        "<persName><forename>Ola</forename><surname>Berg</surname></persName>",
        "Dahl (1802-1870)",
        "Dahl (1824-1895)",
        "Moe</author><author>Lie",
        "Anonymous",
    ]
    root = write({f"{number}.xml": tei(header) for number, header in enumerate(headers)} | {"x.fb2": fb2})
    write({"all.xml": f"<teiCorpus>{tei('Vik')}{tei('Aas')}</teiCorpus>"})
    assert set(counts(root)) == {
        *("Otus", "Ola Berg", "Dahl (1802-1870)", "Dahl (1824-1895)", "Moe & Lie", "Лев Ясень", "Vik", "Aas")
    }


def test_a_table_s_missing_author_is_no_person(write):
    labels = "filename\tauthor-name\tborn\tdied\n1\tBerg\tNA\tNA\n2\tNA\tNA\tNA\n3\tNA\tNA\tNA\n"
    root = write(
        {"level1/1.xml": tei("x"), "level1/2.xml": tei("Moe"), "level1/3.xml": tei("Lie"), "m.tsv": labels}
    )
    assert counts(root) == {"Berg": 1, "Moe": 1, "Lie": 1}


def test_a_table_of_topics_does_not_replace_the_authors(write):
    root = write({"Berg_A.txt": "a", "Dahl_B.txt": "b", "m.csv": "file,topic\nBerg_A,sea\nDahl_B,sea"})
    assert (counts(root), counts(root, author_column="topic")) == ({"Berg": 1, "Dahl": 1}, {"sea": 2})


def test_a_table_is_found_among_a_repository_s_other_files(write):
    root = write({"data/all.csv": "author,text\nBerg,a\nDahl,b", "CHANGES.md": "x", "requirements.txt": "y"})
    assert counts(root) == {"Berg": 1, "Dahl": 1}
    write({"data/all.csv": "who,what\nBerg,a"})
    assert len(read_texts(root).documents) == 2
    with pytest.raises(CompbenchError, match="no text column"):
        read_corpus(root)


KNOWN = [("Ann", "a1"), ("Ann", "a2"), ("Bob", "b1"), ("Bob", "b2")]
TESTED = [("Ann", "a3"), ("Ann", "a4"), ("Bob", "b3"), ("Bob", "b4")]
SPLITS = {
    "folders": lambda half, rows: {f"{half}/{author}/{text}.txt": text for author, text in rows},
    "prefixed": lambda half, rows: {f"C2/C2{half}/{author}/{text}.txt": text for author, text in rows},
    "flat": lambda half, rows: {f"{half.title()}_set/{author}_{text}.txt": text for author, text in rows},
    "tables": lambda half, rows: {f"{half}.csv": "author,text\n" + "\n".join(map(",".join, rows))},
    "bare": lambda half, rows: {f"data/R2/{half}.txt": "\n".join(map("\t".join, rows))},
}


@pytest.mark.parametrize("split", SPLITS)
def test_a_published_split_gives_known_texts_and_a_test_set(split, write):
    root = write(SPLITS[split]("train", KNOWN) | SPLITS[split]("test", TESTED) | {"notes.txt": "stray"})
    for source in (root, shutil.make_archive("z", "zip", root)):
        known, test, whole = read_corpus(source), questioned_of(source), read_collection(source)
        assert sorted((d.author, d.text) for d in known.documents) == KNOWN
        assert sorted((d.author, d.text) for d in test.documents) == TESTED
        assert sorted((d.author, d.text) for d in whole.documents if d.author) == sorted(KNOWN + TESTED)
        assert any("halves of a split" in note for note in known.notes)


@pytest.mark.parametrize(
    "rest",
    [{"test/1.txt": "x"}, {"test/1.txt": "x", "train/Cyd/latest.txt": "y"}, {"Bob/latest.txt": "x"}],
)
def test_there_is_no_test_set_without_authors(rest, write):
    assert questioned_of(write(SPLITS["folders"]("train", KNOWN) | rest)) is None


@pytest.mark.parametrize("out", [None, "corpus/out", "corpus", "corpus/Ann"])
def test_results_saved_in_a_corpus_are_not_read(out, corpus_folder, monkeypatch):
    before = read_collection(corpus_folder)
    if out is None:
        monkeypatch.chdir(corpus_folder)
    for units in ("raw", "bytes"):
        compbench.inspect(corpus_folder, out=out, units=units)
    archive = shutil.make_archive(corpus_folder.parent / "z", "zip", corpus_folder)
    for source, reading in [
        (corpus_folder, Reading()),
        (corpus_folder, Reading(as_stored=True)),
        (archive, Reading()),
    ]:
        after = read_collection(source, reading)
        assert (after.fingerprint, after.notes) == (before.fingerprint, ())


def test_a_result_folder_is_no_corpus_and_another_run_json_is_no_result(corpus_folder, write):
    write({"Ann/run.json": json.dumps({"kind": "mine"})}, corpus_folder)
    assert len(read_corpus(corpus_folder).documents) == 12
    compbench.inspect(corpus_folder, out="out")
    with pytest.raises(CompbenchError, match="compbench's own results"):
        read_texts("out")


def test_a_file_added_to_a_result_folder_makes_no_author(corpus_folder):
    compbench.inspect(corpus_folder, out=corpus_folder / "out")
    (corpus_folder / "out/remarks.txt").write_text("Looks fine.")
    assert read_corpus(corpus_folder).notes == (
        "Left out 1 (in a folder of compbench's results): out/remarks.txt.",
    )
    (corpus_folder / "out/.compbench").unlink()
    assert len(read_collection(corpus_folder).documents) == 12


@pytest.mark.parametrize("name", ["model", "model.txt", "model.zip"])
def test_a_saved_model_is_never_a_text(name, corpus_folder):
    with zipfile.ZipFile(corpus_folder / "Ann" / name, "w") as model:
        model.writestr("compbench-model.json", "{}")
        model.writestr("Ann/known.txt", "words")
    for reading in (Reading(), Reading(as_stored=True)):
        assert len(read_corpus(corpus_folder, reading).documents) == 12
        with pytest.raises(CompbenchError, match="saved compbench model"):
            read_texts(corpus_folder / "Ann" / name, reading)
