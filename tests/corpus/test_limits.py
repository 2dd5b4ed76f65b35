import io
import tarfile
import zipfile

import pytest

from compbench.corpus import limits, read_corpus

LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def test_a_document_past_the_limit_stops_the_reading(corpus_folder):
    with (corpus_folder / "Ann/huge.txt").open("wb") as sparse:
        sparse.truncate(limits.DOCUMENT_BYTES + 1)
    with pytest.raises(limits.PastLimit, match=r"Ann/huge\.txt .* 256 MiB"):
        read_corpus(corpus_folder)


@pytest.mark.parametrize("name", ["c.zip", "c.xlsx", "c.tar.gz"])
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
    ],
    ids=["XML", "HTML", "entities"],
)
def test_markup_past_a_limit_is_refused(corpus_folder, name, content, message):
    (corpus_folder / "Ann" / name).write_text(content)
    with pytest.raises(limits.PastLimit, match=message):
        read_corpus(corpus_folder)
