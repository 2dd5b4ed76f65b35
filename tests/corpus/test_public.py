"""Public corpora: the shipped manifests, and downloads of invented files from a server on this machine."""

import functools
import hashlib
import http.server
import re
import threading
from collections import Counter
from pathlib import Path

import pytest

from compbench.corpus import Reading
from compbench.corpus.public import WORK, download, is_public, manifest, manifests, public_corpus, public_test
from compbench.errors import CompbenchError

FILES = {
    "novels/Ann one.txt": ("Ann", "Saga", "", "The first volume."),
    "novels/Ann#2.txt": ("Ann", "Saga", "", "The second volume."),
    "novels/Борис.xml": ("Борис", "", "", "<TEI><teiHeader/><text><body><p>Роман.</p></body></text></TEI>"),
    "novels/anon.txt": ("", "", "disputed", "Who wrote this?"),
}
TABLES = {
    "train.txt": (
        "",
        "",
        "",
        "".join(f"{'oil' if n % 2 else 'tea'}\tthe price rose by {n}\n" for n in range(8)),
    ),
    "test.txt": (
        "",
        "",
        "test",
        "".join(f"{'oil' if n % 2 else 'tea'}\tthe price fell by {n}\n" for n in range(6)),
    ),
}
FACTS = """about = "Invented texts"
language = "en"
terms = "Free."
citation = "Nobody."
note = "A note."
repository = "o/r"
commit = "c"
"""


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Two invented corpora in place of the shipped ones, and the folder that has their files."""
    listed, root = tmp_path / "manifests", tmp_path / "mirror"
    listed.mkdir()
    table = 'table = { label_name = "class", labels = 2, documents = 14 }'
    (listed / "corpora.toml").write_text(f"[novels]\n{FACTS}[news]\n{FACTS}{table}")
    for name, files in (("novels", FILES), ("news", TABLES)):
        rows = ["header"]
        for path, (*labels, text) in files.items():
            (root / "o/r/c" / path).parent.mkdir(parents=True, exist_ok=True)
            size = (root / "o/r/c" / path).write_bytes(text.encode())
            rows.append("\t".join([path, *labels, str(size), hashlib.sha256(text.encode()).hexdigest()]))
        (listed / f"{name}.tsv").write_text("\n".join(rows), "utf-8")
    monkeypatch.setattr(manifest, "FOLDER", listed)
    monkeypatch.setenv("COMPBENCH_MIRROR", str(root))
    return root


@pytest.fixture
def server(mirror, monkeypatch):
    """Serves the mirror. `faults` says what to do wrong at each of the next requests for the first volume."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            fault = served.faults.pop(0) if served.faults and "one" in self.path else None
            if fault is None:
                super().do_GET()
            elif isinstance(fault, int):
                self.send_error(fault)
            else:
                self.send_response(200)
                self.send_header("Content-Length", "17" if fault == "cut" else "7")
                self.end_headers()
                self.wfile.write(b"The fir")

        def log_message(self, *_):
            pass

    served = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=mirror))
    served.requests, served.faults, served.address = [], [], f"http://127.0.0.1:{served.server_port}"
    thread = threading.Thread(target=served.serve_forever, args=(0.01,))
    thread.start()
    monkeypatch.setenv("COMPBENCH_MIRROR", served.address + "/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    yield served
    served.shutdown()
    served.server_close()
    thread.join()


def cached():
    return {path.name for path in Path("cache/corpora").rglob("*") if path.is_file()}


def test_a_corpus_is_fetched_once_and_labelled(server, capsys):
    corpus = public_corpus("public:novels")
    assert sorted((each.id, each.author, each.metadata[WORK], each.text) for each in corpus.documents) == [
        ("Ann one", "Ann", "Saga", "The first volume."),
        ("Ann#2", "Ann", "Saga", "The second volume."),
        ("Борис", "Борис", "", "Роман."),
    ]
    assert (corpus.name, corpus.notes, public_test("public:novels")) == ("public:novels", ("A note.",), None)
    assert "Fetching public:novels" in capsys.readouterr().err
    assert public_corpus("PUBLIC:Novels").fingerprint == corpus.fingerprint
    assert (len(server.requests), capsys.readouterr().err) == (3, "")


def test_without_a_mirror_the_address_has_the_pinned_commit(server, monkeypatch):
    monkeypatch.setattr(download, "GITHUB", server.address)
    monkeypatch.delenv("COMPBENCH_MIRROR")
    (disputed,) = public_corpus("public:novels/disputed").documents
    assert (disputed.author, server.requests) == ("", ["/o/r/c/novels/anon.txt"])


def test_a_passing_fault_is_retried(server):
    server.faults += [503, "cut"]
    assert len(public_corpus("public:novels").documents) == 3


@pytest.mark.parametrize(
    ("fault", "reason"), [(404, "answered 404"), ("cut", "connection failed"), ("altered", "checksum")]
)
def test_a_lasting_fault_is_named_and_leaves_nothing_half_written(server, monkeypatch, capsys, fault, reason):
    monkeypatch.setenv("COMPBENCH_MIRROR", server.address.replace("//", "//me:secret@"))
    server.faults += [fault] * (1 + download.RETRIES)
    with pytest.raises(CompbenchError, match=f"Ann one.txt of public:novels.*{reason}") as caught:
        public_corpus("public:novels")
    assert "secret" not in str(caught.value) + capsys.readouterr().err
    assert cached() <= {"Ann#2.txt", "Борис.xml"}
    assert len(public_corpus("public:novels").documents) == 3


def test_a_damaged_cache_is_mended(mirror):
    before = public_corpus("public:novels").fingerprint
    Path("cache/corpora/o/r/c/novels/Ann one.txt").write_text("Another text.")
    assert public_corpus("public:novels").fingerprint == before


def test_a_folder_is_checked_as_a_server_is(mirror, monkeypatch):
    (mirror / "o/r/c/novels/anon.txt").write_text("Altered.")
    with pytest.raises(CompbenchError, match="checksum"):
        public_corpus("public:novels/disputed")
    monkeypatch.setenv("COMPBENCH_MIRROR", "nowhere")
    with pytest.raises(CompbenchError, match=r"from nowhere: .*OWNER/REPOSITORY"):
        public_corpus("public:novels/disputed")
    assert cached() == set()


def test_one_cache_is_a_mirror_for_another(mirror, monkeypatch):
    before = public_corpus("public:novels").fingerprint
    monkeypatch.setenv("COMPBENCH_MIRROR", Path("cache/corpora").resolve().as_uri())
    monkeypatch.setenv("COMPBENCH_CACHE_DIR", "other")
    assert public_corpus("public:novels").fingerprint == before


def test_a_cache_that_cannot_be_written_is_named(mirror):
    Path("cache").write_text("a file")
    with pytest.raises(CompbenchError, match="COMPBENCH_CACHE_DIR"):
        public_corpus("public:novels")


def test_a_published_split_is_kept(mirror):
    train, test = public_corpus("public:news"), public_test("public:news")
    assert (len(train.documents), len(test.documents), test.authors) == (8, 6, ["oil", "tea"])
    assert all("fell" in document.text for document in test.documents)
    assert not {each.id for each in train.documents} & {each.id for each in test.documents}
    assert (train.label_name, public_test("public:news/test")) == ("class", None)


def test_include_and_bytes_apply(mirror):
    (stored,) = public_corpus("public:novels", Reading(include=["*.xml"], as_stored=True)).documents
    assert stored.text.encode("latin-1").decode() == FILES["novels/Борис.xml"][-1]
    assert cached() == {"Борис.xml"}


def test_wrong_names_list_the_right_ones(mirror):
    with pytest.raises(CompbenchError, match="There are novels, news"):
        public_corpus("public:novel")
    with pytest.raises(CompbenchError, match="it has disputed"):
        public_corpus("public:novels/test")
    sources = ("public:x", "public: a text", "novels", Path("public:x"))
    assert [is_public(source) for source in sources] == [True, False, False, True]


def test_the_shipped_manifests_are_pinned_and_their_labels_settled():
    shipped = manifests()
    for each in shipped.values():
        assert each.package or re.fullmatch("[0-9a-f]{40}", each.commit)
        assert len({file.sha256 for file in each.files}) == len(each.files)
        assert all(file.author or file.part or each.table for file in each.files)
    russian = shipped["russian-novels"].files
    assert {file.author for file in russian if "/Dostoyevsk" in file.path} == {"Dostoyevsky"}
    assert Counter(file.work for file in russian if re.search(r"[a-z]\d\.txt", file.path)) == {
        "War and Peace": 5,
        "The Brothers Karamazov": 4,
        "The Life of Klim Samgin": 4,
    }
    essays = Counter(file.author or file.part for file in shipped["federalist"].files)
    assert essays == {"Hamilton": 51, "Madison": 14, "Jay": 5, "disputed": 12, "joint": 3}


def test_sotu_is_whole_offline_and_unsigned(monkeypatch):
    monkeypatch.setenv("COMPBENCH_MIRROR", "nowhere")
    corpus = public_corpus("public:sotu")
    assert (len(corpus.authors), len(corpus.documents)) == (43, 232)
    assert not any(each.author.split()[-1].upper() in each.text for each in corpus.documents)
    assert not any("[applause]" in each.text.lower() for each in corpus.documents)
