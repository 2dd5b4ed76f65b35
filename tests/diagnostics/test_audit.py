import bz2
import math
import zlib
from pathlib import Path

import pytest

import compbench
from compbench.engine import Engine
from compbench.methods.window import measure_window
from compbench.plugin.registry import Registry

PLUGINS = """
import collections, math, os, zlib
from compbench.plugin import Compressor

class Narrow(Compressor):
    name = "narrow"
    def compress(self, data):
        return zlib.compress(data, 9, wbits=12)

class Counts(Compressor):
    name = "counts"
    wants_text = True
    def size(self, text):
        return sum(n * math.log2(len(text) / n) for n in collections.Counter(text.encode()).values()) / 8

class Lossy(Narrow):
    name = "lossy"
    def decompress(self, data):
        return zlib.decompress(data)[:-1]

class Crashing(Narrow):
    name = "crashing"
    def decompress(self, data):
        os._exit(3)
"""


@pytest.fixture
def plugins():
    Path("plugins.py").write_text(PLUGINS)
    return "plugins.py"


def test_windows_are_found_by_measurement(plugins):
    # Deflate gives up 262 bytes of its window to look ahead.
    expected = {
        "zlib": 32_506,
        "lz4": 65_535,
        "bz2": 900_000,
        "narrow": 3834,
        "ppmd": math.inf,
        "counts": math.inf,
    }
    with Engine(jobs=1) as engine:
        found = {name: measure_window(engine, Registry(plugins).one(name)) for name in expected}
        assert found == pytest.approx(expected, rel=0.02)
        assert measure_window(engine, compbench.compressor("zlib"), reach=20_000) == math.inf


def test_figures_match_the_plain_formulas(prose):
    x, y = (prose(author).encode() for author in ("Ann", "Bob"))
    result = compbench.audit([x, y], compressors="zlib,bz2", units="raw", reach=1000, jobs=1)
    for row, library in zip(result.table.itertuples(), (zlib, bz2), strict=True):
        cx, cy, cxx, cyy, cxy, cyx, empty = (
            len(library.compress(data, 9)) for data in (x, y, x + x, y + y, x + y, y + x, b"")
        )
        assert row.header == empty
        assert row.self_distance == pytest.approx((cxx / cx + cyy / cy) / 2 - 1)
        assert row.asymmetry == pytest.approx(abs(cxy - cyx) / ((cxy + cyx) / 2))
        assert row.bits_per_symbol == pytest.approx(8 * (cx + cy) / len(x + y))
        halves = [(text, len(text) // 2) for text in (x, y)]
        grown = [
            len(library.compress(t[: cut + n], 9)) >= len(library.compress(t[:cut], 9))
            for t, cut in halves
            for n in (1, 2, 4, 8)
        ]
        assert row.monotonicity == sum(grown) / len(grown)
        assert row.round_trip
    assert not result.failed


def test_a_bad_plugin_costs_only_its_row(cli, plugins):
    done = cli("audit", "--plugin", plugins, "--reach", "10k", "--jobs", 1, "--out", "out")
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "lossy failed: decompressing does not give the input back" in done.stdout
    assert "crashing failed" in done.stdout
    windows = compbench.report("out").tables["Compressors"].set_index("method")["window"]
    assert windows["narrow"] == pytest.approx(3834, rel=0.02)
