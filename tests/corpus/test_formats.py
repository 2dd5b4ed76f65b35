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
        ("a.fasta", ">one Homo\nACGT\nAC\n\n", "ACGTAC"),
        (
            "a.md",
            "He wrote <title> and <Name>.\n\nThen </title>.",
            "He wrote <title> and <Name>.\n\nThen </title>.",
        ),
        ("a.md", "<style>p {}</style>\n\nA <b>b</b><!-- c -->\n\n<textarea> d\n\ne", "A b\n\n<textarea> d e"),
        ("a.html", "<!DOCTYPE html><title>t</title><main><article>a</article></main>", "a"),
        ("a.html", "<html><body><p>a</p></body></html><p>b</p>", "a\n\nb"),
        ("a.xhtml", '<html><head><title/><script src="s"/></head><body>a</body></html>', "a"),
        (
            "a.xml",
            "<TEI><sp><speaker>ANN</speaker><stage>Aside</stage><l>A <app><rdg>b</rdg><rdg>x</rdg></app> "
            "<app><rdg>x</rdg><lem>c</lem></app> "
            "<choice><reg>d</reg><reg>x</reg></choice></l></sp></TEI>",
            "A b c d",
        ),
        (
            "a.xml",
            "<TEI><p><s><w>It</w><w join='left'>’s</w><pc>“</pc><w>so</w><pc>,</pc><pc>”</pc>"
            "<w>l’</w><w>eau</w>"
            "<pc>.</pc></s><s><w join='right'>No</w>\n<pc>!</pc></s></p></TEI>",
            "It’s “so,” l’eau. No!",
        ),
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


def test_a_page_that_declares_latin_1_is_read_as_browsers_read_it():
    Path("a.html").write_bytes('<meta charset="iso-8859-1"><p>“It’s” — café'.encode("cp1252"))
    assert read_texts("a.html").documents[0].text == "“It’s” — café"


def test_a_large_picture_does_not_spoil_a_book():
    book = f"<FictionBook><body><p>A</p></body><binary>{'QUJD' * 3_000_000}</binary></FictionBook>"
    assert document("a.fb2", book).text == "A"
