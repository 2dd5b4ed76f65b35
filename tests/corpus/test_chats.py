import json
import shutil

import pytest

from compbench.corpus import read_collection, read_corpus, read_texts
from compbench.corpus.sources import CHAT_DOCUMENT

STAMPS = [
    "12/31/20, 11:59 PM - ",
    "1/2/21, 9:05\u202fam - ",
    "31/12/2020, 23:59 - ",
    "31.12.20, 23:59 - ",
    "31.12.20, 11:59 nachm. - ",
    "31-12-2020 23:59 - ",
    "31/12/2020 à 23:59 - ",
    "31/12/20 11:59\xa0p.\xa0m. - ",
    "31.12.2020 klo 23.59 - ",
    "2020-12-31, 11:59 p.m. - ",
    "2020/12/31 下午11:59 - ",
    "2020. 12. 31. 오후 11:59 - ",
    "Dec 31, 2020, 11:59 PM - ",
    "31/12/2020, 23:59:01: ",
    "[31/12/2020, 23:59:01] ",
    "[12/31/20, 11:59:01\u202fPM] ",
    "\u200e[31.12.20, 23:59:01] ",
    "[23:59, 31/12/2020] ",
]
ENTRIES = [
    "Messages and calls are end-to-end encrypted. Tap to learn more.",
    "Ferry club: \u200eMessages and calls are end-to-end encrypted.",
    "Ann Lee: Hello: it’s me\nand a second line",
    'Ann Lee changed the subject from "a" to "b: c"',
    "\u202a+44 7700 900123\u202c: At 10:30 - or so? <This message was edited>",
    "Ann Lee: <Media omitted>",
    "Ann Lee: <Medien ausgeschlossen>",
    "Ann Lee: \u200eimage omitted",
    "Ann Lee: \u200e<attached: 0001-PHOTO.jpg>",
    "Ann Lee: This message was deleted",
    "Ann Lee: IMG-20201231-WA0001.jpg (file attached)\nA caption",
    "~\u202fCyd: <3",
]
SAID = [
    ("Ann Lee", "Hello: it’s me\nand a second line\nA caption"),
    ("+44 7700 900123", "At 10:30 - or so?"),
    ("Cyd", "<3"),
]


def said(corpus):
    return [(document.author, document.text) for document in corpus.documents]


def chat(entries=ENTRIES, stamp=STAMPS[0]):
    return "".join(f"{stamp}{entry}\n" for entry in entries)


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_questioned_chat_gives_a_text_for_each_speaker(stamp, write):
    corpus = read_texts(write({"chat.txt": chat(stamp=stamp)}) / "chat.txt")
    assert said(corpus) == SAID
    assert corpus.documents[0].id == "c/chat.txt/Ann Lee"


@pytest.mark.parametrize("name", ["_chat.txt", "WhatsApp Chat - Club.txt", "Family/a.txt", "chats/1"])
def test_speakers_are_the_authors_wherever_the_chat_is_kept(name, write):
    root = write({name: f"My chat\n\n{chat()}".replace("\n", "\r\n").encode("utf-16")})
    for source in (root, root / name, shutil.make_archive("z", "zip", root), {"Ann": root / name}):
        assert said(read_corpus(source)) == sorted(SAID)


def test_a_corpus_joins_messages_into_documents_of_even_size(write, prose):
    messages = [(("Ann", "Bob")[number % 2], prose("Ann", number, 12)) for number in range(400)]
    path = write({"chat.txt": chat(f"{name}: {text}" for name, text in messages)}) / "chat.txt"
    corpus = read_corpus(path)
    lines = [(author, line) for author, text in said(corpus) for line in text.split("\n")]
    assert sorted(lines) == sorted(messages)
    assert all(0.8 < len(text) / CHAT_DOCUMENT < 1.2 for _, text in said(corpus))
    assert said(read_collection(path)) == said(corpus)
    assert len(read_texts(path).documents) == 2


@pytest.mark.parametrize(
    "text",
    [
        "12/03/2020, 10:00 - Woke up late.\n13/03/2020, 09:00 - The news: rain again.\n",
        "[John 3:16] He said: so be it.\n[1.25] And then: no more.\n",
        "HAMLET: Who’s there?\nGHOST: I am.\n",
        "A long essay. " * 30 + "\n" + chat(),
    ],
    ids=["diary", "verse", "play", "quoted"],
)
def test_other_texts_are_no_chats(text, write):
    assert said(read_texts(write({"a.txt": text}) / "a.txt")) == [("", text)]


def message(name, account, text, **more):
    return {"id": 1, "type": "message", "from": name, "from_id": account, "text": text, **more}


MESSAGES = [
    {"type": "service", "actor": "Ann", "action": "create_group", "text": ""},
    message("Ann", "user1", ["So ", {"type": "bold", "text": "bold"}, {"type": "blockquote", "text": "his"}]),
    message("Ann", "user1", "Not hers", forwarded_from=None),
    message("Ann", "user1", "", photo="a.jpg"),
    message("Max", "user2", "One Max"),
    message("Max", "user3", "Another"),
    message(None, "user4", "Deleted"),
]


@pytest.mark.parametrize(
    "export",
    [
        {"name": "Club", "type": "private_group", "messages": MESSAGES},
        {"about": "", "chats": {"list": [{"messages": MESSAGES[:3]}, {"messages": MESSAGES[3:]}]}},
    ],
)
def test_telegram(export, write):
    root = write({"result.json": json.dumps(export, indent=1), "files/sent.txt": "An attachment"})
    expected = [
        ("Ann", "So bold"),
        ("Max (user2)", "One Max"),
        ("Max (user3)", "Another"),
        ("user4", "Deleted"),
    ]
    assert said(read_corpus(root)) == said(read_texts(root / "result.json")) == expected
