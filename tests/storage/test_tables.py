import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from compbench.errors import CompbenchError
from compbench.storage.tables import matrix_csv, read_matrix, read_table, table_csv

AWKWARD = [
    "NA",
    "007",
    "=x",
    "'x",
    "'=x",
    "probe",
    '"probe"',
    "a,b",
    "a\rb",
    "a\nb",
    " +1",
    "@x",
    "-",
    "",
    "Ёж",
]


@given(st.lists(st.text("'=+-@\t\r\n\",; aЖ", max_size=5), min_size=1))
@example(AWKWARD)
def test_text_reads_back_and_is_never_a_formula(names):
    file = Path("table.csv")
    file.write_bytes(table_csv([{"=name": name} for name in names]).encode())
    assert read_table(file) == [{"=name": name} for name in names]
    with file.open(encoding="utf-8", newline="") as stream:
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for (cell,) in csv.reader(stream))


def test_numbers_stay_numbers():
    assert table_csv([{"a": -1.5, "b": None, "c": np.nan, "d": np.int64(3)}]) == "a,b,c,d\n-1.5,,,3\n"


@given(arrays(np.float64, (len(AWKWARD), len(AWKWARD)), elements=st.floats()))
@example(np.random.default_rng(0).normal(size=(15, 15)) * 10.0 ** np.arange(-140, 160, 20))
@example(np.arange(225.0).reshape(15, 15) * 100)
def test_a_matrix_reads_back_to_the_bit(values):
    file = Path("matrix.csv")
    file.write_bytes(b"".join(matrix_csv("probe", AWKWARD, AWKWARD, values.T)))
    rows, columns, found = read_matrix(file)
    assert rows == columns == AWKWARD
    np.testing.assert_array_equal(found, values.T)


@pytest.mark.parametrize("content", [b"probe,a,b\np,1\n", b"probe,a\np,x\n", b'probe,a\n"p', b"\xff\xfe"])
def test_a_damaged_file_is_named(content):
    Path("m.csv").write_bytes(content)
    with pytest.raises(CompbenchError, match=r"m\.csv is damaged"):
        read_matrix(Path("m.csv"))
