import mailbox
import shutil
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import read_corpus, read_texts
from compbench.errors import CompbenchError

TYPED = "It’s a long line about the café, going on well past the width that mail allows.\n\nFrom here: yes."
ANN, BOB = "Ann Lee <ann@example.org>", "Bob Ray <bob@example.org>"


def mail(body=TYPED, sender=ANN, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Re: The ferry"
    message.set_content(body, **options)
    return message


def text_of(message, name="a.eml"):
    Path(name).write_bytes(bytes(message))
    (document,) = read_texts(Path(name)).documents
    return document.text


def mbox(path, messages):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    box = mailbox.mbox(path)
    for message in messages:
        box.add(message)
    box.close()
    return path


def authors(source):
    return sorted((document.author, document.text) for document in read_corpus(source).documents)


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["a.eml", "a.txt", "1."])
def test_the_body_is_decoded(cte, charset, name):
    assert text_of(mail(cte=cte, charset=charset), name) == TYPED


@given(st.lists(st.text("abcé я’=.,?", min_size=1).map(lambda line: f"x{line}x"), min_size=1, max_size=9))
def test_any_typed_lines_come_back(lines):
    data = bytes(mail("\n".join(lines), cte="quoted-printable"))
    assert read_texts(data).documents[0].text == "\n".join(lines)


@pytest.mark.parametrize("declared", ["iso-8859-1", "us-ascii", "x-unknown"])
@pytest.mark.parametrize("real", ["utf-8", "cp1252"])
def test_a_default_charset_is_not_believed(declared, real):
    head = f"From: {ANN}\nContent-Type: text/plain; charset={declared}\n\n"
    assert text_of((head + TYPED).encode(real)) == TYPED


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 4 Mar 2024 at 10:00, Bob Ray <bob@example.org> wrote:\n> Hello\n>> there",
        "On Mon, 4 Mar 2024 at 10:00, Bob Ray <\nbob@example.org> wrote:\n\n> Hello",
        "Am 04.03.24 um 10:00 schrieb Bob Ray:\n> Hallo",
        "пн, 4 мар. 2024 г. в 10:00, Bob <bob@example.org>:\n> Привет",
        "Bob Ray wrote:\n > Hello",
        "On Mon, 4 Mar 2024 at 10:00, Bob Ray wrote:\nHello, with no marks",
        "-----Original Message-----\nFrom: Bob\nHello",
        "________________________________\nFrom: Bob Ray\nSent: Monday\nTo: Ann\n\nHello",
        "Von: Bob Ray\nGesendet: Montag\n\nHallo",
        "---------- Forwarded message ---------\nFrom: Bob\n\nHello",
        "-- \nAnn Lee, Ferries",
        "Ann Lee\nHead of Ferries\n+44 1234 567890",
        "Sent from my iPhone\n\n> On 4 Mar 2024, at 10:00, Bob wrote:\n> Hello",
    ],
)
def test_quotations_and_signatures_are_not_the_sender_s(rest):
    assert text_of(mail(f"{TYPED}\n\n{rest}\n")) == TYPED


def test_answers_between_quotations_stay():
    body = "Bob Ray wrote:\n> One?\nYes. As to the price:\n> Two?\n\nNo.\n\nAnn"
    assert text_of(mail(body)).split("\n\n") == ["Yes. As to the price:", "No.", "Ann"]


def test_flowed_lines_are_joined():
    assert text_of(mail("one \ntwo\nthree\n-- \nsig", params={"format": "flowed"})) == "one two\nthree"


def test_attachments_and_the_html_twin_are_not_read():
    message = mail()
    message.add_alternative("<p>The twin</p>", subtype="html")
    message.add_attachment("An attached text", filename="a.txt")
    message.add_attachment(mail("An attached mail", BOB))
    assert text_of(message) == TYPED


@pytest.mark.parametrize(
    "rest",
    [
        '<div class="gmail_signature">Ann</div><div class="gmail_quote"><blockquote>Hi</blockquote></div>',
        '<div>On 4 Mar 2024, at 10:00, Bob wrote:</div><blockquote type="cite">Hi</blockquote>',
        "<hr><div><b>From:</b> Bob<br><b>Sent:</b> Monday</div><p>Hi</p>",
    ],
)
def test_a_mail_in_html_alone(rest):
    assert text_of(mail(f"<div>It&rsquo;s me.</div>{rest}", subtype="html")) == "It’s me."


def test_the_sender_is_the_author_in_every_kind_of_mailbox(write, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "mail.example.org")
    messages = [mail(TYPED), mail("Two", BOB), mail("Three", "ANN@example.org"), mail("Four", BOB)]
    expected = [("Ann Lee", TYPED), ("Ann Lee", "Three"), ("Bob Ray", "Four"), ("Bob Ray", "Two")]
    Path("m").mkdir()
    box = mailbox.Maildir("m/work")
    for number, message in enumerate(messages):
        (box if number else box.add_folder("Sent")).add(message)
    sources = [mbox("a.mbox", messages), mbox("t/Inbox", messages), "t", mbox("f/Ann/all.mbox", messages)[:1]]
    sources += ["m", "m/work", shutil.make_archive("z", "gztar", "m")]
    for number, name in enumerate(
        ["cur/170000000{}.x.host", "{}.eml", "msg_{}.eml", "inbox/{}.eml", "202{}/a.eml"]
    ):
        sources.append(write({name.format(at): bytes(one) for at, one in enumerate(messages)}, f"e{number}"))
    assert [source for source in sources if authors(source) != expected] == []


def test_a_folder_s_label_comes_before_the_sender(write):
    root = write({"Cyd/1.eml": bytes(mail("One")), "Cyd/2.eml": bytes(mail("Two", BOB))})
    mbox("c/Dee/sent.mbox", [mail("Three"), mail("Four", "A. Lee <lee@work.example>")])
    assert authors(root) == [("Cyd", "One"), ("Cyd", "Two"), ("Dee", "Four"), ("Dee", "Three")]
    assert "labelled Cyd name several authors" in read_corpus(root).notes[0]


def test_senders_are_never_merged():
    senders = [
        ANN,
        "Ann Lee <lee@example.com>",
        "Émile via Club <club@example.org>",
        '"Ray, Bob via Club" <club@example.org>',
    ]
    assert read_corpus(mbox("a.mbox", [mail("Hi", sender) for sender in senders])).authors == [
        "Ann Lee (ann@example.org)",
        "Ann Lee (lee@example.com)",
        "Ray, Bob",
        "Émile",
    ]


def test_a_mail_with_nothing_typed_costs_only_itself():
    picture = mail(b"\x89PNG", maintype="image", subtype="png")
    corpus = read_corpus(mbox("a.mbox", [mail("> Hi"), picture, mail()]))
    assert [document.id for document in corpus.documents] == ["a.mbox/3"]
    assert all(name in " ".join(corpus.notes) for name in ("a.mbox/1", "a.mbox/2"))


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
def test_a_mail_saved_again_is_read_or_refused(name):
    data = bytes(mail(f"{TYPED}\n\nBob Ray wrote:  \n> Hi\n--  \nAnn"))
    forms = [
        b"My mail\n\n" + data,
        b"\xef\xbb\xbf" + data,
        data.replace(b"\n", b"\r"),
        data.replace(b"\n", b"\r\n"),
    ]
    assert [text_of(form, name) for form in forms] == [TYPED] * 4
    with pytest.raises(CompbenchError, match="headers"):
        text_of(data.decode().encode("utf-16"), name)


def test_a_story_that_quotes_a_mail_is_a_story():
    story = f"Chapter One\n\nFrom: {ANN}\nSubject: Hi\n\nDear Bob"
    assert text_of(story.encode(), "a.txt") == story
