"""Encodings, the cells of tables, and Python's objects."""

import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from compbench.corpus import Reading, read_collection, read_corpus, read_texts
from compbench.errors import CompbenchError

RUSSIAN = "В городе было очень хорошо, и жители не скучали по вечерам. " * 40
FRENCH = "Le café était fermé, et l’hôtel aussi; « déjà ? » demanda-t-elle, très étonnée. " * 9
ENGLISH = "“It’s late,” she said, and they went down to the river together. " * 30


def rows(source, **options):
    return sorted(
        (document.author, document.text) for document in read_corpus(source, Reading(**options)).documents
    )


def test_utf_8_with_a_stray_byte_is_refused_and_the_byte_can_be_found(write):
    path = write({"a.txt": RUSSIAN.encode() + b"\n\x92" + RUSSIAN.encode()}) / "a.txt"
    with pytest.raises(CompbenchError, match=r"a\.txt: its encoding is unclear"):
        read_texts(path)
    with pytest.raises(CompbenchError, match="line 2"):
        read_texts(path, Reading(encoding="utf-8"))


@pytest.mark.parametrize("text", [FRENCH, ENGLISH], ids=["French", "English"])
def test_a_doubtful_encoding_is_said_with_the_file_s_name(text, write):
    root = write({"damaged.txt": text.encode() + b"\xa0", "old.txt": text.encode("cp1252"), "fine.txt": text})
    corpus = read_texts(root)
    assert [document.text for document in corpus.documents if document.id != "damaged.txt"] == [text, text]
    assert "damaged.txt" in " ".join(corpus.notes)
    assert "fine.txt" not in " ".join(corpus.notes)


@pytest.mark.parametrize("text", ["a", "ok\n", "a\x0cb c", "x ~{abcd~} y", "1 +AGE- 2", "é"])
def test_short_files_are_read_without_a_doubt(text, write):
    corpus = read_texts(write({"a.txt": text}))
    assert (corpus.documents[0].text, corpus.notes) == (text, ())


def test_a_terminal_s_colours_are_no_text(write):
    root = write({"a.txt": "\x1b[1;31mRed\x1b[0m and plain\x1b[K"})
    assert read_texts(root).documents[0].text == "Red and plain"


@pytest.mark.parametrize(("name", "encoding"), [("Brontë", "cp437"), ("José", "cp850"), ("Толстой", "cp866")])
def test_zip_names_in_a_dos_code_page(name, encoding):
    stand_in = "#" * len(name)
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr(f"{stand_in}/a.txt", "one")
        archive.writestr("Bob/a.txt", "two")
    Path("c.zip").write_bytes(Path("c.zip").read_bytes().replace(stand_in.encode(), name.encode(encoding)))
    assert set(read_corpus("c.zip").authors) == {name, "Bob"}


def test_every_sheet_is_read_or_named():
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["About"])
    for title, cells in {
        "2019": [("author", "text"), ("A", "a")],
        "2020": [("Text", "Author"), ("b", "B")],
    }.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save("c.xlsx")
    corpus = read_corpus("c.xlsx")
    assert [(d.author, d.text, d.metadata["sheet"]) for d in corpus.documents] == [
        ("A", "a", "2019"),
        ("B", "b", "2020"),
    ]
    assert "not read: Sheet" in corpus.notes[0]


RECORDS = [
    {"author": {"name": "A", "followers": 1}, "text": ["One.", "It's two."]},
    {"author": ["A"], "text": {"rendered": "<p>Three &amp; four</p>"}},
    {"author": ["B", "C"], "text": "Five"},
]


@pytest.mark.parametrize(
    "files",
    [
        {"t.jsonl": "\n".join(map(json.dumps, RECORDS))},
        {"t.json": json.dumps({"count": 3, "data": RECORDS}, indent=1)},
        {f"{number}.json": json.dumps(record, indent=1) for number, record in enumerate(RECORDS)},
        {
            "A/1.json": json.dumps([{"text": r["text"]} for r in RECORDS[:2]]),
            "x/t.csv": "author,text\nB & C,Five",
        },
    ],
    ids=["lines", "wrapped", "a file each", "by folder"],
)
def test_lists_and_objects_give_their_text(files, write):
    assert rows(write(files)) == [("A", "One.\nIt's two."), ("A", "Three & four"), ("B & C", "Five")]


def test_a_frame_s_lists_give_their_text():
    import pandas as pd

    frame = pd.DataFrame({"author": [{"name": "A"}, None], "text": [np.array(["a", "b"]), ["c"]]})
    assert rows(frame) == [("A", "a\nb")]


def test_an_object_with_no_evident_text_needs_its_field_named(write):
    path = write({"t.jsonl": json.dumps({"author": "A", "text": {"en": "one", "fr": "un"}})}) / "t.jsonl"
    with pytest.raises(CompbenchError, match=r"text\.en.*--text-column"):
        read_corpus(path)
    assert rows(path, text_column="text.fr") == [("A", "un")]


def test_ids_tell_namesakes_apart(write):
    records = [{"author": {"name": "Max", "id": number}, "text": "x"} for number in (1, 2, 2)]
    assert read_corpus(write({"t.json": json.dumps(records)})).authors == ["Max (1)", "Max (2)"]


@pytest.mark.parametrize("line", ["{}\t{}", '"{}"\t"{}"', "{1}\t{0}"])
def test_labels_and_texts_with_tabs_need_no_header(line, write):
    expected = [("A", "one"), ("A", "two"), ("B", "four"), ("B", "three")]
    assert rows(write({"t.txt": "\n".join(line.format(*row) for row in expected)}) / "t.txt") == expected


def test_quotation_marks_never_merge_rows(write):
    plain = [("A", '"Come here he said.'), ("B", "She stayed."), ("C", 'The end."')]
    for name, delimiter in (("t.tsv", "\t"), ("t.csv", ",")):
        write({name: "\n".join(map(delimiter.join, [("author", "text"), *plain]))})
    assert rows("c/t.tsv") == plain
    with pytest.raises(CompbenchError, match=r"row 2 .* quotation mark"):
        read_corpus("c/t.csv")
    write({"t.csv": 'author,text\nA,"Come\nYes, he said"', "t.tsv": 'author\ttext\nA\t"One\n\tTwo"'})
    assert (rows("c/t.csv"), rows("c/t.tsv")) == ([("A", "Come\nYes, he said")], [("A", "One\n\tTwo")])


@pytest.mark.parametrize(
    ("header", "column", "name"),
    [
        ("author", None, "author"),
        ("Class", None, "class"),
        ("topic", None, "topic"),
        ("Genre", "genre", "genre"),
    ],
)
def test_a_table_says_what_its_labels_are(header, column, name, write):
    path = write({"t.csv": f"{header},text\nA,a"}) / "t.csv"
    assert read_corpus(path, Reading(author_column=column)).label_name == name


def test_parquet_without_its_library_gives_the_install_command(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CompbenchError, match=r"pip install .*\[parquet\]"):
        read_corpus(write({"t.parquet": "PAR1"}) / "t.parquet")


def test_a_missing_author_is_no_author():
    import pandas as pd

    missing = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT]
    for source in ([("A", "a"), *((author, "b") for author in missing)], {"A": "a", None: ["b"] * 5}):
        corpus = read_corpus(source)
        assert corpus.authors == ["A"]
        assert "Left out 5 (no author)" in corpus.notes[0]


@pytest.mark.parametrize("typo", ["c/A/typo.txt", "typo.txt", "c/A/my typo.docx", "c/typo"])
def test_a_mistyped_path_is_no_text(typo, write):
    write({"A/a.txt": "a"})
    for source in ({"A": ["c/A/a.txt", typo]}, [("A", Path("c/A/a.txt")), ("B", typo)]):
        with pytest.raises(CompbenchError, match="no file or folder"):
            read_corpus(source)
    assert rows({"A": "c/A"}) == [("A", "a")]


def test_texts_that_mention_files_stay_texts():
    texts = ["and/or", "see my notes.txt", "example.org/a.html", "Some words."]
    assert rows({"A": texts}) == [("A", text) for text in sorted(texts)]
    with pytest.raises(CompbenchError, match="no file or folder"):
        read_corpus({"A": [*texts, "data/typo.txt"]})


def test_questioned_texts_keep_their_order_and_a_collection_does_not(write):
    texts = [f"Text number {number}" for number in range(12)]
    paths = [write({f"{-number}.txt": text}) / f"{-number}.txt" for number, text in enumerate(texts)]
    table = write({"t.csv": "\n".join(["text", *texts])}) / "t.csv"
    for source in (texts, paths, table):
        assert [document.text for document in read_texts(source).documents] == texts
    assert read_collection(texts).fingerprint == read_collection(paths[::-1]).fingerprint
