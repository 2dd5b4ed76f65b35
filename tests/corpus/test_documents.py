"""PDF, e-books, office files, RTF, LaTeX, FASTA and compressed files."""

import bz2
import gzip
import lzma
import re
from pathlib import Path

import pytest

from compbench.corpus import Reading, read_collection, read_corpus, read_texts
from compbench.errors import CompbenchError

from .archives import zipped

SAVED = Path(__file__).parent / "saved"
STORY = (SAVED / "story.txt").read_text("utf-8")
FILES = sorted(path for path in SAVED.iterdir() if path.stem not in ("README", "story", ".gitattributes"))


def text_of(path):
    (document,) = read_texts(path).documents
    return document.text


def epub(chapters, creators="", extra=None, spine=None):
    items = "".join(f'<item id="{name}" href="{name}%20.xhtml"/>' for name in chapters)
    refs = "".join(f'<itemref idref="{name}"/>' for name in spine or chapters)
    package = (
        '<package xmlns:dc="dc" xmlns:opf="http://www.idpf.org/2007/opf">'
        f"<metadata>{creators}</metadata><manifest>{items}</manifest><spine>{refs}</spine></package>"
    )
    pages = {
        f"b/{name} .xhtml": f"<html><title/><body>{body}</body></html>" for name, body in chapters.items()
    }
    container = '<container><rootfile full-path="b/p.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "b/p.opf": package, **pages, **(extra or {})})


def page(*lines):
    return b"".join(b"BT /F 10 Tf 72 %d Td (%s) Tj ET\n" % (height, text.encode()) for height, text in lines)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_text_saved_by_a_real_program_gives_the_same_words(path):
    corpus = read_texts(path)
    # LaTeX and TEI have their own ways to write quotation marks.
    found, typed = (re.sub("[“”’']", "", text).split() for text in (corpus.documents[0].text, STORY))
    assert found == typed
    assert corpus.notes == ()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_format_is_known_by_its_content_under_a_plain_name(path, write):
    data = path.read_bytes()
    root = write({"a.txt": data, "b": gzip.compress(data)})
    assert text_of(root / "a.txt") == text_of(root / "b") == text_of(path)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed_files_are_read_as_what_they_hold(ending, module, write):
    plain = {"c/Ann_One.txt": "é one", "c/Bob_Two.html": "<p>two", "t.csv": "author,text\nAnn,é one\nBob,two"}
    root = write({f"{name}.{ending}": module.compress(text.encode()) for name, text in plain.items()})
    for source in (root / "c", root / f"t.csv.{ending}"):
        assert [(d.author, d.text) for d in read_corpus(source).documents] == [
            ("Ann", "é one"),
            ("Bob", "two"),
        ]
    write({f"cut.txt.{ending}": module.compress(STORY.encode())[:200]})
    with pytest.raises(CompbenchError, match="damaged"):
        read_texts(root / f"cut.txt.{ending}")


def test_running_heads_go_even_where_they_change_with_the_chapter(pdf, write):
    heads = ["The Ferry", "The Ferry", "The Ferry", "An Odd One", "The Lamp", "The Lamp"]
    words = ["ash", "birch", "cedar", "dogwood", "elm", "fir"]
    pages = [
        page((800, head), (760, f"First {word}"), (748, f"then {word}"), (40, f"- {number} -"))
        for number, (head, word) in enumerate(zip(heads, words, strict=True), 17)
    ]
    expected = " ".join(f"First {word} then {word}" for word in words)
    assert text_of(write({"a.pdf": pdf(*pages)}) / "a.pdf").split() == expected.split()


def test_a_single_page_keeps_its_title_and_loses_its_number(pdf, write):
    one = page((780, "A Title"), (740, "It was 1"), (728, "and all was well."), (50, "1"))
    assert text_of(write({"a.pdf": pdf(one)}) / "a.pdf") == "A Title\n\nIt was 1\nand all was well."


def test_a_word_broken_at_a_line_end_is_spelt_as_elsewhere(pdf, write):
    lines = [
        "an example of a well-known exam-",
        "ple, and another of the well-",
        "known sort, with great diffi-",
        "culty",
    ]
    root = write({"a.pdf": pdf(page(*((700 - 12 * number, line) for number, line in enumerate(lines))))})
    assert text_of(root / "a.pdf") == (
        "an example of a well-known example, and another of the well-known sort, with great difficulty"
    )


def test_scans_are_named(pdf, write):
    scan, typed = b"q 595 0 0 842 0 0 cm /P Do Q\n", page((700, "Typed words."))
    stamped = scan + page((400, "Scanned by Ann"))
    root = write({"scan.pdf": pdf(scan, scan), "stamp.pdf": pdf(stamped), "part.pdf": pdf(typed, scan)})
    corpus = read_texts(root)
    assert [document.text for document in corpus.documents] == ["Typed words."]
    assert re.search(
        r"pages of part\.pdf are pictures.*a scan.*scan\.pdf, stamp\.pdf", " ".join(corpus.notes)
    )


def test_an_epub_is_read_in_the_order_of_its_spine_and_by_its_author(write):
    creators = (
        '<dc:creator opf:role="trl">Tom</dc:creator><dc:creator id="i">Ida</dc:creator>'
        '<meta refines="#i" property="role">ill</meta><dc:creator>Ann Lee</dc:creator>'
    )
    chapters = {
        "b": '<p>Two<a epub:type="noteref">1</a></p><aside epub:type="footnote">n</aside>',
        "a": "One",
    }
    (book,) = read_corpus(write({"1.epub": epub(chapters, creators, spine="aba")})).documents
    assert (book.author, book.text) == ("Ann Lee", "One\n\nTwo")


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.tex",
            "\\documentclass{article}\\newcommand{\\ship}{Nellie}\\author{Ann}\\begin{document}\\maketitle\n"
            "\\section*{The Start}\\label{s}\n"
            'The \\ship{} was \\emph{na\\"ive}\\footnote{A note.}% a remark\n'
            "  , 5\\% \\textsc{sure}\\citep[p.~3]{x} of $x^2$ ``it''---\\href{http://a}{here}.%\n\n"
            "\\begin{figure}\\caption{A cat}\\end{figure}\\begin{equation}a=b\\end{equation}\n"
            "Last\n\\textbf{words}.\\end{document}after",
            "The Start\n\nThe Nellie was naïve, 5% sure of “it”—here.\n\nLast words.",
        ),
        (
            "a.rtf",
            r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset204 Arial;}}{\info{\author Ann}}{\header Head}"
            r"\f0 \'e4\'e0{\deleted gone} {\field{\*\fldinst{HYPERLINK "
            r'"http://a"}}{\fldrslt{\ul link}}}{\footnote note}\par \u-10179?\u-8704? a\\par}',
            "да link\n\n😀 a\\par",
        ),
        ("a.doc", r"{\rtf1 Saved by Word}", "Saved by Word"),
        (
            "a.odt",
            zipped(
                {
                    "content.xml": "<document-content><tracked-changes><p>gone</p></tracked-changes>"
                    "<h>A</h><p>b"
                    "<s/>c<note><p>n</p></note><line-break/>d<annotation><p>x</p></annotation>"
                    "</p>"
                    "</document-content>"
                }
            ),
            "A\n\nb c\nd",
        ),
    ],
    ids=lambda value: value[:5] if isinstance(value, str) else "",
)
def test_only_the_prose_is_read(name, content, text, write):
    assert text_of(write({name: content}) / name) == text


def test_files_that_latex_includes_are_not_opened_and_the_user_is_told(write):
    root = write({"a.tex": "One \\input{b} two", "b.tex": "private"})
    corpus = read_texts(root / "a.tex")
    assert corpus.documents[0].text == "One two"
    assert "\\input" in corpus.notes[0]


def test_each_fasta_record_is_a_document_and_a_table_may_label_them(write):
    root = write({"a.fa": ">one Homo\nACGT\nAC\n\n>two\nGG\n", "l.csv": "id,class\none,ape\ntwo,bee"})
    assert [(d.id, d.text) for d in read_texts(root / "a.fa").documents] == [
        ("c/a.fa/one", "ACGTAC"),
        ("c/a.fa/two", "GG"),
    ]
    corpus = read_corpus(root / "a.fa", Reading(labels=root / "l.csv"))
    assert ([(d.author, d.text) for d in corpus.documents], corpus.label_name) == (
        [("ape", "ACGTAC"), ("bee", "GG")],
        "class",
    )


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="b/a%20.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", "%PDF-1.4 and no more", "damaged"),
        ("a.epub", "junk", "damaged"),
        ("a.epub", epub({"a": "x"}, extra=LOCK), "DRM"),
        ("a.epub", zipped({"mimetype": "x"}), "lacks its META-INF"),
        ("a.odt", zipped({"content.xml": bytes(range(200, 250))}), "password"),
        ("a.rtf", "junk", "not RTF"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "not read"),
        ("a.txt", "%!PS-Adobe-3.0\n/F findfont", "not read"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello", "unknown format"),
        ("a.svg", "<svg><text>Hello</text></svg>", "unknown format"),
        ("a.ipynb.gz", gzip.compress(b'{"cells": []}'), "unknown format"),
        ("a.json", '{"cells": []}', "no text column"),
        ("a.html", '<div class="message default clearfix">Ann', "export it as JSON"),
    ],
    ids=lambda value: value[:9] if isinstance(value, str) else "",
)
def test_a_questioned_file_is_refused_and_never_read_raw(name, content, cause, write):
    with pytest.raises(CompbenchError, match=f"{name}.*{cause}"):
        read_texts(write({name: content}) / name)


def test_include_admits_an_unknown_format_but_no_unread_one(write):
    root = write({"a.py": "print()", "b.msg": "plain enough"})
    assert [d.text for d in read_collection(root, Reading(include="*")).documents] == ["print()"]
    assert read_texts(root / "a.py", Reading(include="*.py")).documents[0].text == "print()"
