import shutil

import pytest

from compbench.corpus import Reading
from compbench.data.pan import read_problems
from compbench.errors import CompbenchError

PROBLEMS = {"A1": ("Один текст.", "Другой\u2028текст.", True), "A2": ("Known.", "Questioned.", False)}


def read(path, **options):
    found = read_problems(path, Reading(encoding=options.pop("encoding", None)), **options)
    return {one.id: (*(text.text for text in one.texts), one.same) for one in found.problems}


@pytest.mark.parametrize("layout", ["folders", "jsonl"])
def test_each_layout_as_a_folder_and_as_an_archive(write_pan, layout):
    root = write_pan("set", PROBLEMS, layout)
    assert read(root) == read(shutil.make_archive("set", "zip", root.parent, "set")) == PROBLEMS


def test_truth_as_people_save_it(write_pan):
    root = write_pan("set", PROBLEMS)
    (root / "truth.txt").write_bytes(b"\xef\xbb\xbfA1\ty \r\n\r\nA9 N\r\n")
    found = read_problems(root, Reading())
    assert [problem.same for problem in found.problems] == [True, None]
    assert "A9" in found.notes[0] and "A2" in found.notes[1]


def test_the_file_names_of_2020_and_a_truth_kept_elsewhere(write_pan, tmp_path):
    root = write_pan("set", PROBLEMS, "jsonl")
    pairs = (root / "pairs.jsonl").rename(root / "pan20-small.jsonl")
    truth = (root / "truth.jsonl").rename(root / "pan20-small-truth.jsonl")
    assert read(pairs) == read(root) == PROBLEMS
    truth = truth.rename(tmp_path / "key.jsonl")
    assert read(pairs)["A1"][2] is None
    assert read(pairs, truth=truth) == PROBLEMS


def test_a_corpus_is_not_taken_for_problems(corpus_folder, tmp_path):
    (corpus_folder / "Ann" / "unknown.txt").write_text("A title like any other.")
    (tmp_path / "corpus.jsonl").write_text('{"author": "A", "text": "a \\"pair\\": of shoes"}\n')
    assert read_problems(corpus_folder, Reading()) is None
    assert read_problems(tmp_path / "corpus.jsonl", Reading()) is None


def test_a_missing_text_costs_only_its_problem(write_pan):
    root = write_pan("set", PROBLEMS)
    (root / "A2" / "unknown.txt").unlink()
    assert [problem.answerable for problem in read_problems(root, Reading()).problems] == [True, False]


@pytest.mark.parametrize(
    ("layout", "file", "added", "message"),
    [
        ("folders", "truth.txt", "A3 maybe", "line 3: expected"),
        ("folders", "truth.txt", "A1 N", "A1 has both truths"),
        ("jsonl", "pairs.jsonl", '{"id": "A3", "pair": ["a', "line 3: expected one whole JSON"),
        ("jsonl", "pairs.jsonl", '{"id": "A3", "pair": ["a"]}', "list of two texts"),
        ("jsonl", "pairs.jsonl", '{"id": "A1", "pair": ["a", "b"]}', "used twice"),
        ("jsonl", "truth.jsonl", '{"same": true}', 'no "id"'),
    ],
)
def test_a_bad_line_is_named(write_pan, layout, file, added, message):
    root = write_pan("set", PROBLEMS, layout)
    with (root / file).open("a") as stream:
        stream.write(added)
    with pytest.raises(CompbenchError, match=message):
        read(root)


def test_a_folder_of_sets_is_refused(write_pan, tmp_path):
    write_pan("one", PROBLEMS)
    write_pan("two", PROBLEMS)
    with pytest.raises(CompbenchError, match=r"several sets.*one, two"):
        read(tmp_path)
