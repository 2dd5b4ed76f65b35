"""Every form of a corpus gives the documents of its clean form."""

import csv
import io
import json
import shutil
import tarfile
from html import escape
from pathlib import Path
from unicodedata import normalize

import pytest

from compbench.corpus import Reading, read_corpus

from .archives import zipped

PARAGRAPHS = [
    "Le café était fermé, et l’hôtel aussi; « déjà ? » demanda-t-elle, très étonnée.",
    'Il répondit: "non", à la fenêtre & à côté du théâtre.',
]
AUTHORS = ["007", "NA", "Émile Zola"]
ROWS = [
    (author, f"t{number}", "\n\n".join([*PARAGRAPHS, f"Voilà la pièce {author} {number}."]))
    for author in AUTHORS
    for number in range(2)
]


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def folder(name="c/{author}/{title}.txt", saved=lambda text: text):
    for author, title, text in ROWS:
        write(name.format(author=author, title=title), saved(text))
    return "c"


def table(name, rows=ROWS, header=("author", "title", "text"), above="", encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *rows])
    return write(name, (above + buffer.getvalue()).encode(encoding))


def tagged(text, tag="p"):
    return "\n".join(f"  <{tag}>{escape(paragraph)}</{tag}>" for paragraph in text.split("\n\n"))


def docx(text):
    body = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.split("\n"))
    return zipped({"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'})


def fb2(text):
    head = '<?xml version="1.0" encoding="windows-1252"?><FictionBook><description>Zola</description>'
    return f"{head}<body>{tagged(text)}</body><binary>AAAA</binary></FictionBook>".encode("cp1252")


def conllu(text):
    word = "1\tx\tx\tX\t_\t_\t0\troot\t_\t_"
    return "".join(f"# newpar\n# text = {paragraph}\n{word}\n\n" for paragraph in text.split("\n\n"))


def gutenberg(text):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK NANA ***"
    header = f"Author: Zola\n{mark.format('START')}\n\nProduced by A. Reader"
    return f"{header}\n\n{text}\n\n{mark.format('END')}\nLicence"


def frame():
    import pandas as pd

    return pd.DataFrame(ROWS[::-1], columns=["Author", "Title", "Text"])


def parquet():
    frame().to_parquet("c.parquet")
    return "c.parquet"


def xlsx():
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["About this workbook"])
    sheet = book.create_sheet()
    for row in [["My corpus"], [], ["AUTHOR", "TITLE", "TEXT"], *ROWS]:
        sheet.append(row)
    book.save("c.xlsx")
    return "c.xlsx"


def from_a_mac():
    members = {normalize("NFD", f"c/{author}/{title}.txt"): text for author, title, text in ROWS}
    return write(
        "c.ZIP", zipped({**members, "__MACOSX/c/NA/._t0.txt": "x", "c/.DS_Store": "x", "README": "x"})
    )


def from_windows():
    """Backslashes, and names in UTF-8 without the flag that says so."""
    data = zipped({f"{author.replace('É', '##')}\\{title}.txt": text for author, title, text in ROWS})
    return write("c.zip", data.replace(b"##", "É".encode()))


def tar_with_dots():
    with tarfile.open("c.tar.xz", "w:xz") as archive:
        archive.add(folder(), ".")
    return "c.tar.xz"


def numbered(column="file", spelt="texts/{}.txt"):
    for number, (*_, text) in enumerate(ROWS):
        write(f"c/texts/{number}.txt", text)
    rows = [(spelt.format(number), author) for number, (author, *_) in enumerate(ROWS)]
    return table("c/labels.csv", rows, (column, "Author"))


FORMS = {
    "folders": folder,
    "nested": lambda: folder("c/{author}/{title}/part.txt"),
    "wrapped twice": lambda: folder("c/data/books/{author}/{title}.txt"),
    "flat": lambda: folder("c/{author}_{title}_1900.txt"),
    "flat with dashes": lambda: folder("c/{author} - {title}.txt"),
    "upper-case suffix": lambda: folder("c/{author}/{title}.TXT"),
    "no suffix": lambda: folder("c/{author}/{title}"),
    "CRLF and BOM": lambda: folder(saved=lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")),
    "CR": lambda: folder(saved=lambda text: text.replace("\n", "\r")),
    "NFD": lambda: folder(saved=lambda text: normalize("NFD", text)),
    "UTF-16": lambda: folder(saved=lambda text: text.encode("utf-16")),
    "Windows-1252": lambda: folder(saved=lambda text: text.encode("cp1252")),
    "Gutenberg": lambda: folder(saved=gutenberg),
    "Markdown": lambda: folder("c/{author}/{title}.md", lambda text: f"--- \nauthor: Zola\n---\n{text}\n"),
    "HTML": lambda: folder("c/{author}/{title}.htm", lambda text: f"<title>Zola</title>{tagged(text)}"),
    "TEI": lambda: folder(
        "c/{author}/{title}.xml",
        lambda text: f"<TEI><teiHeader>Zola</teiHeader><text><body>{tagged(text)}</body></text></TEI>",
    ),
    "FB2": lambda: folder("c/{author}/{title}.fb2", fb2),
    "zipped FB2": lambda: folder("c/{author}/{title}.fb2.zip", lambda text: zipped({"b.fb2": fb2(text)})),
    "docx": lambda: folder("c/{author}/{title}.docx", docx),
    "CoNLL-U": lambda: folder("c/{author}/{title}.conllu", conllu),
    "zip": lambda: shutil.make_archive("c", "zip", folder()),
    "zip from a Mac": from_a_mac,
    "zip from Windows": from_windows,
    "folder in a zip": lambda: shutil.make_archive("z", "zip", ".", folder()) + "/c",
    "tar.gz": lambda: shutil.make_archive("z", "gztar", ".", folder()),
    "tar with dots": tar_with_dots,
    "CSV": lambda: table("c.csv"),
    "CSV from Excel": lambda: table(
        "c.CSV",
        [(), *ROWS[::-1], ("", "", "")],
        (" AUTHOR ", "Title", "Text"),
        above='sep=;\n"My corpus, 2024";;\n\n',
        encoding="utf-8-sig",
        delimiter=";",
    ),
    "CSV from R": lambda: table("c.csv", delimiter=";", quoting=csv.QUOTE_ALL),
    "TSV": lambda: table("c.tsv", encoding="utf-16", delimiter="\t"),
    "zipped CSV": lambda: write("c.zip", zipped({"c.csv": table("c.csv").read_bytes()})),
    "JSON Lines": lambda: write(
        "c.jsonl", "\n\n".join(json.dumps({"Author": a, "text": t}) for a, _, t in ROWS)
    ),
    "JSON": lambda: write("c.json", json.dumps([{"author": a, "text": t} for a, _, t in ROWS], indent=1)),
    "Parquet": parquet,
    "xlsx": xlsx,
    "table of paths": numbered,
    "Windows paths under text": lambda: numbered("text", "texts\\{}.txt"),
    "labels in the folder": lambda: numbered("id", "{}").parent,
    "zipped table of paths": lambda: shutil.make_archive("z", "zip", numbered().parent),
    "DataFrame": frame,
    "DataFrame by author": lambda: frame().set_index("Author"),
    "mapping": lambda: {author: [text for a, _, text in ROWS if a == author] for author in AUTHORS},
    "mapping of paths": lambda: {a: [f"{folder()}/{a}/t0.txt", Path(f"c/{a}/t1.txt")] for a in AUTHORS},
    "pairs": lambda: ((author, text) for author, _, text in reversed(ROWS)),
}


def contents(corpus):
    return [(document.author, document.text) for document in corpus.documents]


@pytest.fixture(scope="module")
def clean():
    corpus = read_corpus([(author, text) for author, _, text in ROWS])
    assert sorted(contents(corpus)) == sorted((author, text) for author, _, text in ROWS)
    return corpus


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_documents_in_the_same_order(form, clean):
    corpus = read_corpus(FORMS[form]())
    assert contents(corpus) == contents(clean)
    assert corpus.fingerprint == clean.fingerprint
    assert len({document.id for document in corpus.documents}) == len(ROWS)
    assert not [note for note in corpus.notes if "Left out" in note]


@pytest.mark.parametrize("spelt", ["{}.txt", "{}", "{}.TXT", "texts/{}.txt", "C:\\data\\c\\texts\\{}.txt"])
def test_labels_name_files_by_any_end_of_their_paths(spelt, clean):
    labels = numbered("File name", spelt).rename("labels.csv")
    for root in ("c", "c/texts"):
        assert contents(read_corpus(root, Reading(labels=labels))) == contents(clean)


def test_named_columns_overrule_the_usual_ones(clean):
    rows = [(author, "editor", text, "summary", title) for author, title, text in ROWS]
    path = table("c.csv", rows, ("Pen name", "author", "Story", "text", "Work"))
    corpus = read_corpus(path, Reading(author_column="pen_name", text_column="STORY", title_column="work"))
    assert contents(corpus) == contents(clean)
    assert {document.id for document in corpus.documents} == {
        f"{author}/{title}" for author, title, _ in ROWS
    }
