import pytest

from compbench.cache import Cache
from compbench.corpus.document import Document
from compbench.errors import CompbenchError, Unavailable
from compbench.units import prepare
from compbench.units.grammar import function_words
from compbench.units.tagging import Token, analyse, choose_tagger, detect_language, pipelines

RUSSIAN = (
    "Вчера маленькие дети читали ёмкие книги, и кошка — бздрымкнув — играла. "
    "Конечно, Иван видел их, если хотел."
)
ENGLISH = "The small dogs were running home, and Mary saw them. She laughed."
ROWS = """\
1 The the DET DT _ 2 det
2 cats cat NOUN NNS Number=Plur 4 nsubj
3 -- -- PUNCT : _ 4 punct
4-5 gonna _ _ _ _ _ _
4 chased chase VERB VBD _ 0 root
5 mice mouse NOUN NNS Number=Plur 4 obj
5.1 ghost _ _ _ _ _ _
6 , , PUNCT , _ 7 punct
7 etc etc NOUN NN Abbr=Yes 5 conj

1 xq xq X FW _ 2 dep
2 dog dog NOUN NN Number=Sing 0 root
"""


def trees(sentences):
    return {"trees": list(sentences)}


def parse(documents, language=None, cache=None, map=map):
    found = analyse(documents, choose_tagger(documents, language, parsing=True), trees, "trees", cache, map)
    return [[[Token(*fields) for fields in sentence] for sentence in sentences] for sentences in found]


def plain(*texts):
    return [Document(f"text{number}", "", text) for number, text in enumerate(texts)]


def tagged(rows=ROWS):
    source = "\n".join(line and "\t".join([*line.split(), "_", "_"]) for line in rows.splitlines())
    return Document("tagged.conllu", "", "The cats chased mice", source)


def shape(symbols):
    """The pattern of repeats, whatever the symbols."""
    return [symbols.index(symbol) for symbol in symbols]


@pytest.fixture
def russian():
    pytest.importorskip("pymorphy3")
    return plain(RUSSIAN)


@pytest.fixture
def english():
    pytest.importorskip("en_core_web_sm")
    return plain(ENGLISH)


def test_russian_words_drop_the_capitalised_and_the_unknown(russian):
    assert prepare(russian, "wordforms") == [
        "маленькие дети читали емкие книги и кошка играла видел их если хотел"
    ]
    assert prepare(russian, "lemmas") == [
        "маленький ребенок читать емкий книга и кошка играть видеть они если хотеть"
    ]


def test_russian_classes_are_the_papers(russian):
    classes = (
        "adv adj noun verb adj noun and noun dash unclear dash verb end modal noun verb pron if verb end"
    )
    [pos], [tags] = prepare(russian, "pos"), prepare(russian, "tags")
    assert shape(pos) == shape(classes.split())
    assert pos[-1] == " "
    # Children are animate and books are not.
    assert len(tags) == len(pos) and tags[2] != tags[5]


def test_line_breaks_and_dashes_of_an_edition_change_nothing(russian):
    other = plain(RUSSIAN.replace("читали", "чи-\nтали").replace(" — ", "--").replace(" ", "\r\n"))
    for units in ("wordforms", "tags"):
        assert prepare(other, units, language="RU") == prepare(russian, units)


def test_conllu_needs_no_tagger():
    assert prepare([tagged()], "wordforms") == ["cats chased mice etc dog"]
    assert prepare([tagged()], "lemmas") == ["cat chase mouse etc dog"]
    [pos], [tags] = prepare([tagged()], "pos"), prepare([tagged()], "tags")
    assert shape(pos) == shape(
        ["det", "noun", "dash", "verb", "noun", "abbr", "end", "unclear", "noun", "end"]
    )
    assert tags[1] == tags[4] != tags[8]
    [[first, second]] = parse([tagged()])
    assert [token.head for token in first] == [2, 4, 4, 0, 4, 7, 5]
    assert second[1] == Token("dog", "dog", "NOUN", "NOUN NN Number=Sing", 0, "root")


def test_a_probe_with_new_classes_changes_no_other_text():
    probe = tagged("1 ah ah AAA _ _ 0 root")
    assert prepare([tagged(), probe], "tags", known=[tagged()]) == [*prepare([tagged()], "tags"), "! "]


def test_a_large_tag_set_keeps_every_class_apart():
    many = tagged("\n".join(f"{n} word word NOUN T{n} _ 0 root" for n in range(1, 2000)))
    assert len(set(*prepare([many], "tags"))) == 2000


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("1 a a _ _ _ 0 root", "no part of speech"), ("1 a a X _ _ _ _", "no head"), ("1 a", "ten col")],
)
def test_incomplete_conllu_is_named(rows, cause):
    with pytest.raises(CompbenchError, match=rf"tagged\.conllu.*{cause}"):
        parse([tagged(rows)])


def test_plain_text_is_not_compared_with_tagged_text():
    with pytest.raises(CompbenchError, match="text0 is not"):
        prepare([tagged(), *plain(ENGLISH)], "pos", known=[tagged()])


def test_each_document_is_tagged_once_for_all_four_cases():
    calls = []

    def counting(function, items):
        calls.extend(items)
        return map(function, items)

    cache, documents = Cache.open(), [tagged(), tagged(), tagged("1 ah ah INTJ _ _ 0 root")]
    for units in ("pos", "tags", "wordforms", "lemmas"):
        assert prepare(documents, units, cache=cache, map=counting) == prepare(documents, units)
    assert len(calls) == 2
    assert parse(documents, None, cache, counting) == parse(documents, None, cache, counting)
    assert len(calls) == 4


def test_natasha_parses_russian():
    pytest.importorskip("natasha")
    [[sentence], nothing] = parse(plain("Мальчик читает интересную книгу.", ""), "ru")
    assert [token.head for token in sentence] == [2, 0, 4, 2, 2]
    assert (sentence[3].lemma, sentence[3].pos, sentence[3].label) == ("книга", "NOUN", "obj")
    assert nothing == []


def test_spacy_tags_and_parses(english):
    assert prepare(english, "lemmas") == ["small dog be run home and see they laugh"]
    assert prepare(english, "pos", language="en_core_web_sm")[0].count(" ") == 2
    [[_, second]] = parse(english, "en-GB")
    assert [(token.form, token.head) for token in second] == [("She", 2), ("laughed", 0), (".", 2)]


def test_long_texts_reach_spacy_whole_and_cut_between_sentences():
    text = "It rained. " * 3000 + "x" * 25_000
    pieces = pipelines._PIECE.findall(text)
    assert "".join(pieces) == text and max(map(len, pieces)) < 11_000
    assert pieces[0].endswith("rained. ")


def test_a_missing_tagger_gets_its_install_command():
    with pytest.raises(Unavailable, match="spacy download sl_core_news_sm"):
        prepare(plain("besedilo"), "pos", language="sl")
    with pytest.raises(CompbenchError, match="a code such as ru"):
        prepare(plain(ENGLISH), "pos", language="Old English")


def test_norwegian_gets_spacy_s_model_for_bokmal(monkeypatch):
    text = "Han gikk hjem til gården sin om kvelden, og hun visste ikke hva hun skulle si til ham."
    monkeypatch.setattr(pipelines, "installed_models", dict)
    for language in (None, "no", "nb_NO"):
        with pytest.raises(Unavailable, match="spacy download nb_core_news_sm"):
            prepare(plain(text), "pos", language=language)


def test_the_language_is_detected():
    assert (detect_language([RUSSIAN]), detect_language([ENGLISH, ENGLISH])) == ("ru", "en")


def test_function_words_hide_the_topic():
    texts = ["The ship sank in 1912, but we didn’t.", "The market fell in 87, but we didn't."]
    assert function_words(texts, [ENGLISH, *texts]) == ["The * * in 0, but we didn't."] * 2
    assert prepare(plain("Кошка спала, а я — нет."), "function-words", language="ru") == ["* *, а я - нет."]


def test_without_a_list_the_known_texts_give_the_function_words():
    known = [f"qa {topic} zu {topic}. " * 100 for topic in ("kiwi", "lime", "plum")]
    assert function_words(["Qa kiwi zu fig!"], known, "xx") == ["Qa * zu *!"]
    assert function_words(["我的猫。"], [f"我的{topic}。" * 200 for topic in "猫狗鱼"], "zh") == ["我的*。"]
