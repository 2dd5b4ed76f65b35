import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.errors import CompbenchError
from compbench.plugin import Compressor, MiB, Option
from compbench.plugin.options import parse_count, show_value
from compbench.plugin.specs import parse_specs


class Knobs(Compressor):
    name = "knobs"
    order = Option(4, 2, 8)
    memory = Option(MiB, 1)
    rate = Option(0.5, 0, 1)
    fast = Option(False)
    mode = Option("a", choices=("a", "b"))


def test_sweeps_multiply_and_keep_the_spelling():
    specs = parse_specs("zlib, ppmd:order=2..3:memory=64MiB,x:a=1..2:b=5..6")
    assert list(map(str, specs))[:3] == ["zlib", "ppmd:order=2:memory=64MiB", "ppmd:order=3:memory=64MiB"]
    assert len(specs) == 7


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("200..1000/400", "200 600 1000"),
        ("0..10/4", "0 4 8"),
        ("0.7..1/0.1", "0.7 0.8 0.9 1"),
        ("3..3", "3"),
        ("../weights/2", "../weights/2"),
    ],
)
def test_a_sweep_may_have_a_step(sweep, values):
    assert [spec.options["a"] for spec in parse_specs(f"x:a={sweep}")] == values.split()


@given(st.integers(0, 10**6), st.integers(0, 999), st.integers(1, 500))
def test_a_whole_sweep_is_a_range_with_its_end(first, span, step):
    values = [int(spec.options["a"]) for spec in parse_specs(f"x:a={first}..{first + span}/{step}")]
    assert values == list(range(first, first + span + 1, step))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x:a=1..9/0", "must rise"),
        ("x:a=200..2000", "needs a step"),
        ("x:a=0.1..0.9", "needs a step"),
        ("x:a=1..999:b=1..999:c=1..999", "the limit is 1,000"),
    ],
)
def test_a_bad_sweep_says_why(text, said):
    with pytest.raises(CompbenchError, match=said):
        parse_specs(text)


def test_a_value_may_hold_a_colon():
    assert parse_specs(r"lm:weights=C:\models")[0].options == {"weights": r"C:\models"}


@pytest.mark.parametrize("text", ["ppmd:order", "ppmd:order=8..2", "ppmd:order=1:order=2", "x:a=0..99999"])
def test_a_malformed_spec_is_refused(text):
    with pytest.raises(CompbenchError):
        parse_specs(text)


def test_options_take_their_defaults_type():
    knobs = Knobs(order="7", memory="64MiB", rate="1", fast="yes", mode="b")
    assert knobs.options == {"order": 7, "memory": 64 << 20, "rate": 1.0, "fast": True, "mode": "b"}
    assert Knobs().order == 4


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("order", "9", "2 to 8"),
        ("order", "2.5", "2 to 8"),
        ("rate", "nan", "0 to 1"),
        ("fast", "maybe", "true or false"),
        ("mode", "c", "a or b"),
        ("ordr", "3", "its options are order"),
    ],
)
def test_a_bad_option_says_what_is_allowed(key, value, said):
    with pytest.raises(CompbenchError, match=said):
        Knobs(**{key: value})


@given(st.integers(0, 2**20), st.sampled_from([1, 2**10, 2**20, 2**30]))
def test_a_count_reads_back_as_shown(number, unit):
    assert parse_count(show_value(number * unit)) == number * unit


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("1e3", 1000),
        ("1000.0", 1000),
        ("2.5k", 2500),
        ("1.5 MiB", 3 << 19),
        ("1e+16", 10**16),
        ("1.1k", 1100),
    ],
)
def test_a_count_may_be_written_as_any_number_that_is_whole(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize("text", ["2.5", "1e-3", "1.0001k", "5.000", "inf", "nan", "1e999", "k", "1__0", ""])
def test_a_count_that_is_not_whole_or_not_plain_is_refused(text):
    with pytest.raises(CompbenchError):
        parse_count(text)
