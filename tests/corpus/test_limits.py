import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib

import pytest

from compbench.corpus import limits, read_corpus, read_texts

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def nested_mail(depth):
    parts = (f"Content-Type: multipart/mixed; boundary=b{level}\n\n--b{level}\n" for level in range(depth))
    return f"From: a@example.org\n{''.join(parts)}\nx"


def test_a_document_past_the_limit_stops_the_reading(corpus_folder):
    with (corpus_folder / "Ann/huge.txt").open("wb") as sparse:
        sparse.truncate(limits.DOCUMENT_BYTES + 1)
    with pytest.raises(limits.PastLimit, match=r"Ann/huge\.txt .* 256 MiB"):
        read_corpus(corpus_folder)


@pytest.mark.parametrize("name", ["c.zip", "c.xlsx", "c.epub", "c.odt", "c.tar.gz"])
def test_an_archive_that_expands_too_far_is_refused(name, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", limits.MIB)
    content = b"a" * 4 * limits.MIB
    if name.endswith("gz"):
        with tarfile.open(name, "w:gz") as tar:
            entry = tarfile.TarInfo("A/a.txt")
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    else:
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("A/a.txt", content)
    with pytest.raises(limits.PastLimit, match="200 times"):
        read_corpus(name)


def test_a_tar_s_links_and_paths_stay_inside_it(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with tarfile.open("c.tar", "w") as tar:
        for name, target in [
            ("../../A/a.txt", ""),
            ("B/in.txt", "../A/a.txt"),
            ("B/out.txt", tmp_path / "private.txt"),
        ]:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname, entry.size = (
                (tarfile.SYMTYPE, str(target), 0) if target else (tarfile.REGTYPE, "", 4)
            )
            tar.addfile(entry, io.BytesIO(b"text"))
    corpus = read_corpus("c.tar")
    assert [(document.id, document.text) for document in corpus.documents] == [
        ("A/a.txt", "text"),
        ("B/in.txt", "text"),
    ]
    assert "B/out.txt" in corpus.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<TEI>" + "<hi>" * 300 + "x" + "</hi>" * 300 + "</TEI>", "256 levels"),
        ("a.html", "<div>" * 3000 + "x", "2048 levels"),
        ("a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{LAUGHS}]><TEI>&e9;</TEI>', "entities"),
        ("a.xml", f'<!DOCTYPE TEI [<!ENTITY e "{"a" * 10**5}">]><TEI>{"&e;" * 10**5}</TEI>', "entities"),
        ("a.tex", "{" * 5000 + "x" + "}" * 5000, "nests"),
        ("a.eml", nested_mail(100), "64 levels"),
        ("a.eml", nested_mail(1100), "64 levels"),
    ],
    ids=["XML", "HTML", "entities", "one entity", "LaTeX", "mail", "deeper mail"],
)
def test_markup_past_a_limit_is_refused(corpus_folder, name, content, message):
    (corpus_folder / "Ann" / name).write_text(content)
    with pytest.raises(limits.PastLimit, match=message):
        read_corpus(corpus_folder)


@pytest.mark.parametrize("module", [gzip, bz2, lzma], ids=lambda module: module.__name__)
def test_a_compressed_file_that_expands_too_far_is_refused(module, write, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", limits.MIB)
    with pytest.raises(limits.PastLimit, match=r"a\.txt expands .* 200 times"):
        read_texts(write({"a.txt": module.compress(b"a" * limits.MIB) * 20}))


def test_small_compressed_files_are_limited_together(write, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_ALLOWANCE", limits.MIB)
    with pytest.raises(limits.PastLimit, match=r"up to 2\.txt\.gz"):
        read_texts(write({f"{number}.txt.gz": gzip.compress(b"a" * 500_000) for number in range(9)}))


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.fa", ">a\nAC\n"),
        ("a.mbox", "From a@b\nFrom: a@b\n\nHi\n\n"),
        ("a.txt", "1/2/21, 10:00 - A: Hi\n"),
    ],
    ids=["FASTA", "mbox", "chat"],
)
def test_too_many_records_are_refused(name, record, write, monkeypatch):
    monkeypatch.setattr(limits, "RECORDS", 5)
    with pytest.raises(limits.PastLimit, match="messages or records"):
        read_texts(write({name: record * 9}))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_pdf_that_asks_for_too_much_memory_is_refused_and_the_next_is_read(pdf, write, monkeypatch):
    monkeypatch.setattr(limits, "PARSER_BYTES", 150 * limits.MIB)
    packer = zlib.compressobj(1)
    content = b"".join(packer.compress(b" " * limits.MIB) for _ in range(150)) + packer.flush()
    bomb = pdf(zlib.compress(content), stream_filter=b"/Filter[/FlateDecode/FlateDecode]")
    root = write({"a.pdf": bomb, "b.pdf": pdf(b"BT /F 9 Tf 72 500 Td (Fine) Tj ET")})
    with pytest.raises(limits.PastLimit, match=r"a\.pdf .* memory"):
        read_texts(root / "a.pdf")
    assert read_texts(root / "b.pdf").documents[0].text == "Fine"


def test_a_parser_that_takes_too_long_is_stopped(write, monkeypatch):
    monkeypatch.setattr(limits, "PARSER_SECONDS", 0.3)
    monkeypatch.setattr(limits, "PARSER_SECONDS_PER_MIB", 0)
    with pytest.raises(limits.PastLimit, match="seconds"):
        read_texts(write({"a.rtf": "{\\rtf1{\\fonttbl" + "\\f1 " * 500_000}))
