import zipfile
from pathlib import Path

import pytest

from compbench.corpus import read_texts

TOKENS = [
    ("1-2", "du", "_"),
    ("1", "de", "_"),
    ("2", "le", "_"),
    ("3", "pain", "SpaceAfter=No"),
    ("4", ".", "_"),
]
CONLLU = "".join(f"{number}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for number, form, misc in TOKENS)


def document(name, content):
    Path(name).write_text(content, "utf-8")
    return read_texts(Path(name)).documents[0]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.html",
            "<p>One <i>two</i>,\n  three<br>four<script>x</script><!-- y --><p>&lt;5",
            "One two, three\nfour\n\n<5",
        ),
        ("a.html", "<nav>Home</nav><pre>a\nb\n\nc</pre>hyphen-\nated", "a\nb\n\nc\n\nhyphen-\nated"),
        ("a.html", "<font>" * 600 + "deep", "deep"),
        ("a.md", "# Head\n\nA *b* [c](http://d) ![e](f)\ng\n\n    h", "Head\n\nA b c\ng\n\nh"),
        (
            "a.xml",
            '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>h</teiHeader><text><front>f</front><body>'
            '<p>A<note>n</note> wo<pb n="2"/>rd, bro-\n <lb break="no"/>ken '
            "<choice><sic>teh</sic><corr>the</corr></choice></p><lg><l>x</l>\n<l>y</l></lg>"
            "</body><back>b</back></text></TEI>",
            "A word, broken teh\n\nx\ny",
        ),
        ("a.xml", '<!DOCTYPE TEI SYSTEM "t.dtd" [<!ENTITY me "I">]><TEI><p>&me;&mdash;x</p></TEI>', "I—x"),
        (
            "a.fb2",
            '<FictionBook><body><p>A<a type="note">1</a>.</p></body>'
            '<body name="notes"><p>n</p></body></FictionBook>',
            "A.",
        ),
        ("a.fasta", ">one Homo\nACGT\nAC\n\n>two\nGG\n", "ACGTAC\nGG"),
        ("a.conllu", f"{CONLLU}\n# text = Oui !\n{CONLLU}\n", "du pain. Oui !"),
        (
            "a.txt",
            "*END*THE SMALL PRINT! Project Gutenberg*END*\nBook\nEnd of Project Gutenberg's Book",
            "Book",
        ),
        ("a.txt", "Gutenberg printed it.\n", "Gutenberg printed it.\n"),
    ],
    ids=lambda value: value[:12],
)
def test_only_the_running_text_is_read(name, content, text):
    assert document(name, content).text == text


def test_conllu_keeps_its_annotation():
    assert document("a.conllu", CONLLU).conllu == CONLLU


def test_an_external_entity_is_never_opened(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    assert document("a.xml", f"{doctype}<TEI><p>a&x;b</p></TEI>").text == "ab"


def test_docx_accepts_tracked_changes():
    runs = (
        "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>a</w:t><w:tab/></w:r><w:del><w:r><w:delText>x</w:delText>"
        "</w:r></w:del><w:ins><w:r><w:t>b</w:t><w:br/><w:instrText>PAGE</w:instrText><w:t>c</w:t></w:r></w:ins>"
    )
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="w"><w:p>{runs}</w:p></w:document>')
    assert read_texts("a.docx").documents[0].text == "a\tb\nc"
