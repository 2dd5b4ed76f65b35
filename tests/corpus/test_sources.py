"""What is left out, what is said of it, and what is refused."""

import json
import os
import shutil
from pathlib import Path

import pytest

from compbench.corpus import Reading, read_corpus, read_texts
from compbench.corpus.demo import ADDRESSES, CHARACTERS, PRESIDENTS, demo_corpus
from compbench.corpus.pan import questioned_of
from compbench.errors import CompbenchError


def texts(corpus):
    return sorted(document.text for document in corpus.documents)


def test_other_files_are_named_and_cost_no_document(corpus_folder, write):
    silent = {".hidden.txt": "x", "Ann/README.md": "x", "Ann/~$lock.docx": "x", ".git/config": "x"}
    named = {
        "Ann/blank.txt": " \n",
        "Ann/scan.pdf": "%PDF-1.4",
        "Bob/picture.txt": bytes(range(256)) * 4,
        "Bob/broken.xml": "<TEI><p>",
        "Cyd/broken.docx": "no zip",
        "Cyd/script.py": "print()",
        "notes_old.txt": "stray",
        "LICENSE": "free",
    }
    write(silent | named, corpus_folder)
    (corpus_folder / "Dee/gone.txt").symlink_to("nowhere")
    (corpus_folder / "Dee/loop").symlink_to(corpus_folder)
    os.mkfifo(corpus_folder / "Dee/pipe.txt")
    corpus = read_corpus(corpus_folder)
    notes = " ".join(corpus.notes)
    assert (len(corpus.documents), corpus.authors) == (12, ["Ann", "Bob", "Cyd", "Dee"])
    assert [name for name in [*named, "Dee/gone.txt", "Dee/pipe.txt"] if name not in notes] == []
    assert [name for name in silent if name in notes] == []


def test_one_author_spelt_several_ways_is_one():
    corpus = read_corpus({"Émile Zola": "a", "e\u0301mile  zola ": "b", "ÉMILE_ZOLA": "c", "Emile Zola": "d"})
    assert corpus.authors == ["Emile Zola", "Émile Zola"]
    assert "'ÉMILE_ZOLA'" in corpus.notes[0]


def test_plain_ascii_arrives_byte_for_byte(write):
    text = "  Indented,\twith a tab \n\n\nand blank lines.\n"
    assert texts(read_corpus(write({"A/a.txt": text}))) == [text]


def test_as_stored_decodes_and_extracts_nothing(write):
    stored = {"A/a.bin": bytes(range(256)), "A/b.html": b"<p>x\r\n", "B/c.fasta": b">h\nAC\n"}
    corpus = read_corpus(write(stored), Reading(as_stored=True))
    assert {document.id: document.text.encode("latin-1") for document in corpus.documents} == stored


def test_include_chooses_files_and_admits_unknown_formats(write):
    root = write({"A/x.py": "one", "A/deep/y.PY": "two", "A/z.txt": "three"})
    corpus = read_corpus(root, Reading(include="**/*.py"))
    assert texts(corpus) == ["one", "two"]
    assert "A/z.txt" in corpus.notes[0]
    assert [document.metadata.get("folder") for document in corpus.documents if document.text == "two"] == [
        "deep"
    ]


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp866", "utf-16-le", "utf-32"])
def test_encodings_are_detected(encoding, write):
    text = "В городе было очень хорошо, и жители не скучали. " * 40
    assert texts(read_texts(write({"a.txt": text.encode(encoding)}))) == [text]


def test_detection_looks_past_a_long_plain_start(write):
    text = "plain start " * 20_000 + "привет"
    assert texts(read_texts(write({"a.txt": text}))) == [text]


def test_a_given_encoding_overrules_detection(write):
    path = write({"a.txt": "é".encode(), "b.txt": b"\xe9"})
    assert texts(read_texts(path / "a.txt", Reading(encoding="latin-1"))) == ["Ã©"]
    assert "not valid utf-8" in read_texts(path, Reading(encoding="utf-8")).notes[0]
    with pytest.raises(CompbenchError, match="Unknown encoding 'rot13'"):
        Reading(encoding="rot13")


def test_read_texts_tells_strings_from_paths(write):
    write({"a.txt": "from a file", "q.csv": "text\nfrom a table"})
    given = ["c/a.txt", Path("c/q.csv"), "Some words.", "c", "http://example.org/x", "~x"]
    assert texts(read_texts(given)) == sorted(["from a file", "from a table", *given[2:]])
    with pytest.raises(CompbenchError, match="no file or folder c/typo"):
        read_texts("c/typo.txt")


def test_columns_become_metadata_and_cells_may_be_long(write):
    novel = "word " * 100_000
    root = write({"t.csv": f"author,text, Series \nA,{novel},Barset\nA,/etc/hostname,\n,orphan,\n"})
    corpus = read_corpus(root / "t.csv")
    assert {d.text: d.metadata["series"] for d in corpus.documents} == {novel: "Barset", "/etc/hostname": ""}
    assert corpus.notes == ("Left out 1 (no author): row 4.",)


def test_plain_tsv_keeps_its_quotation_marks(write):
    root = write({"t.tsv": 'author\ttext\nA\t"Go," he said.\nB\t"Never\n'})
    assert texts(read_corpus(root / "t.tsv")) == ['"Go," he said.', '"Never']


def test_a_bad_json_line_costs_only_itself(write):
    root = write({"t.jsonl": '{"author": 1.10, "text": "a\u2028b"},\n{"author": "B", "te'})
    corpus = read_corpus(root / "t.jsonl")
    assert (corpus.authors, texts(corpus)) == (["1.10"], ["a\u2028b"])
    assert "line 2" in corpus.notes[0]


def test_labels_name_the_files_and_rows_that_do_not_meet(write):
    root = write({"a.txt": "a", "b.txt": "b", "labels.csv": "file,author,topic\na.txt,A,sea\nz.txt,Z,sky"})
    corpus = read_corpus(root, Reading(labels=root / "labels.csv"))
    assert [(d.author, d.metadata["topic"]) for d in corpus.documents] == [("A", "sea")]
    assert ["z.txt" in corpus.notes[0], "b.txt" in corpus.notes[1]] == [True, True]


@pytest.mark.parametrize(
    ("contents", "source", "labels", "message"),
    [
        ({}, "missing", None, "no file or folder missing"),
        ({"a.txt": "a"}, "c/a.txt", None, "is one file"),
        ({"a.txt": "a", "b.txt": "b"}, "c", None, "a folder for each author"),
        ({"t.csv": "who,text\nA,a"}, "c/t.csv", None, "no author column.*'who'.*--author-column"),
        ({"t.csv": "author,text\nA,a, b"}, "c/t.csv", None, "Row 2 .* has 3 cells"),
        ({"t.csv": 'author,text\nA,a\nB,"b\nC,c'}, "c/t.csv", None, "row 3 .* quotation mark"),
        ({"t.csv": "author,text,Text\nA,a,b"}, "c/t.csv", None, "two columns"),
        ({"t.csv": "author,text\n"}, "c/t.csv", None, "no rows"),
        ({"t.csv": "author,path\nA,gone.txt"}, "c/t.csv", None, "no such file.*gone.txt"),
        ({"t.xlsx": "junk"}, "c/t.xlsx", None, "damaged"),
        ({"t.parquet": "junk"}, "c/t.parquet", None, "damaged"),
        ({"t.zip": "junk"}, "c/t.zip", None, "damaged"),
        ({"t.tar.gz": "junk"}, "c/t.tar.gz", None, "damaged"),
        ({"a.txt": "a", "l.csv": "file,author\na,A\na.txt,B"}, "c", "c/l.csv", "both 'A' and 'B'"),
        ({"x/a.txt": "a", "y/a.txt": "b", "l.csv": "file,author\na,A"}, "c", "c/l.csv", "fits both"),
        ({"a.txt": "a", "l.csv": "file,author\nz,A"}, "c", "c/l.csv", "No row"),
        ({"EN1/known01.txt": "a", "EN1/unknown.txt": "b"}, "c", None, "run-verify"),
    ],
)
def test_bad_input_is_named(contents, source, labels, message, write):
    write(contents)
    with pytest.raises(CompbenchError, match=message):
        read_corpus(source, Reading(labels=labels))


@pytest.mark.parametrize("archived", [False, True])
def test_a_pan_problem_gives_candidates_and_a_test_set(archived, write):
    info = {"unknown-folder": "u", "candidate-authors": [{"author-name": "c1"}, {"author-name": "c2"}]}
    truth = [
        {"unknown-text": "1.txt", "true-author": "c2"},
        {"unknown-text": "2.txt", "true-author": "<UNK>"},
    ]
    problem = {"c1/k.txt": "one", "c2/k.txt": "two", "u/1.txt": "which", "u/2.txt": "neither"}
    problem |= {
        "problem-info.json": json.dumps(info),
        "ground-truth.json": json.dumps({"ground_truth": truth}),
    }
    for name in ("problem1", "problem2"):
        write(problem, f"pan/{name}")
    collection = Path(shutil.make_archive("set", "zip", ".", "pan") if archived else "pan")
    known, questioned = read_corpus(collection / "problem1"), questioned_of(collection / "problem1")
    assert (known.authors, known.notes) == (["c1", "c2"], ())
    assert [(document.author, document.text) for document in questioned.documents] == [
        ("<UNK>", "neither"),
        ("c2", "which"),
    ]
    assert questioned_of(collection) is None
    assert questioned_of({"A": "text"}) is None
    with pytest.raises(CompbenchError, match="problem1, problem2"):
        read_corpus(collection)


def test_the_demo_corpus_is_even_and_clean():
    corpus = demo_corpus()
    assert (len(corpus.authors), len(corpus.documents)) == (PRESIDENTS, PRESIDENTS * ADDRESSES)
    for document in corpus.documents:
        assert 0.99 * CHARACTERS < len(document.text) <= CHARACTERS
        assert "[" not in document.text
        assert document.author.upper() not in document.text
    assert "not evidence" in corpus.notes[0]
