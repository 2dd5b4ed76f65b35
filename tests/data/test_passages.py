import random

from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import Document
from compbench.data.passages import PassageIndex, without, without_boilerplate, without_shared

FOOTER = (
    "This message is confidential and meant for its addressee alone. If it is not yours, delete it at once."
)


def cut(text, known, **options):
    return without(Document("", "", text), PassageIndex(known).shared_with(text, **options)).text


def test_a_footer_goes_with_its_marks_and_nothing_else_does(prose):
    assert cut(f"{prose('A')}\n\n-- \n{FOOTER} (555) 0199", [f"{prose('B')} {FOOTER}"]) == prose("A")


def test_a_quotation_is_found_whatever_its_case_wrapping_and_marks(prose):
    quoted = "\n> ".join(prose("B")[1000:1500].upper().split(". ")[1:-1])
    assert cut(f"> {quoted}\n{prose('A')}", [prose("B")]) == prose("A")


def test_an_ordinary_phrase_stays(prose):
    phrase = "it is not to be denied that the powers of the"
    text = f"{prose('A')} {phrase} {prose('A', 1)}"
    assert cut(text, [f"{prose('A', 2)} {phrase} {prose('A', 3)}"]) == text


def test_a_short_signature_goes_only_at_a_margin(prose):
    known = [f"{prose('B')}\nSent from my phone"]
    assert cut(f"{prose('A')}\nSent from my phone", known) == prose("A")
    assert "Sent from" in cut(f"{prose('A')}\nSent from my phone\n{prose('A', 1)}", known)


def test_a_template_goes_with_what_was_filled_in(prose):
    form = "We thank you for the order that you placed with our {} shop, and will send it on to you today."
    assert cut(f"{prose('A')}\n{form.format('Leeds')}", [f"{form.format('New York')} {prose('B')}"]) == prose(
        "A"
    )


def test_a_script_without_spaces():
    one, two, shared = (
        "".join(map(chr, random.Random(n).choices(range(0x4E00, 0x5E00), k=40))) for n in range(3)
    )
    assert cut(one + shared, [shared + two]) == one
    assert cut(one + shared[:14], [shared + two]) == one + shared[:14]


def test_ignored_texts_do_not_count(prose):
    text, known = f"{prose('A')}\n{FOOTER}", [FOOTER, prose("B"), f"{prose('C')} {FOOTER}"]
    assert [each.source for each in PassageIndex(known).shared_with(text, {0})] == [2]
    assert cut(text, known, ignoring={0, 2}) == text


def test_boilerplate_leaves_every_text_but_copies_keep_their_words(prose):
    bodies = [prose("A", 0), prose("A", 1), prose("B"), prose("B")]
    found = without_boilerplate([Document("", "", f"{body}\n{FOOTER}") for body in bodies])
    assert [each.text for each in found] == bodies
    assert without_shared(found[2], PassageIndex(bodies)) is found[2]


def test_tagged_sentences_leave_with_their_text(prose):
    def tagged(sentence):
        return "\n".join(f"{at}\t{word}" + "\t_" * 8 for at, word in enumerate(sentence.split(), 1))

    own = prose("A", 0, 48)
    document = Document("", "", f"{own}\n{FOOTER}", f"{tagged(own)}\n\n{tagged(FOOTER)}")
    assert without_shared(document, PassageIndex([FOOTER])).conllu == tagged(own)


@given(st.integers(0, 300), st.integers(16, 200), st.integers(0, 99))
def test_any_long_run_is_found_exactly(prose, start, length, seed):
    run = " ".join(prose("B", seed).split()[start : start + length])
    assert cut(f"Zzz qqq.\n{run}\nXxx yyy.", [prose("C"), prose("B", seed)]) == "Zzz qqq.\nXxx yyy."


@given(st.lists(st.text("ab 中\n.", max_size=99), max_size=3), st.text("ab 中\n.", max_size=99))
def test_any_texts_give_passages_in_order(known, text):
    edges = [edge for each in PassageIndex(known).shared_with(text) for edge in each[:2]]
    assert edges == sorted(edges)
    assert len(without_boilerplate([Document("", "", each) for each in known])) == len(known)
