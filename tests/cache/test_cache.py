import os
import subprocess
import sys

import pytest

from compbench.cache import Cache, key_of


@pytest.fixture
def cache():
    cache = Cache.open()
    yield cache
    cache.close()


def test_values_come_back_by_key(cache):
    cache.put_all([("k", b"one"), ("k", b"two")])
    assert (cache.get("k"), cache.get_all("k"), cache.get("other")) == (b"two", [b"one", b"two"], None)


def test_keys_tell_parts_apart():
    assert key_of("ab", "c") != key_of("a", "bc")


def test_the_oldest_entries_go_when_it_is_full(tmp_path):
    cache = Cache(tmp_path / "small.sqlite", limit=300_000)
    for number in range(40):
        cache.put(str(number), os.urandom(20_000))
    assert cache.path.stat().st_size <= 300_000
    assert cache.get("0") is None
    assert len(cache.get("39")) == 20_000


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 2000, lambda data: data[: len(data) // 2]])
def test_a_damaged_file_is_rebuilt(cache, damage):
    cache.put("k", os.urandom(50_000))
    cache.close()
    cache.path.write_bytes(damage(cache.path.read_bytes()))
    assert cache.get("k") is None
    cache.put("k", b"again")
    assert cache.get("k") == b"again"


def test_a_flipped_byte_is_a_miss_and_never_a_wrong_value(cache):
    cache.put("k", b"precious value")
    cache.close()
    cache.path.write_bytes(cache.path.read_bytes().replace(b"precious", b"precioux"))
    assert cache.get("k") is None


def test_an_unusable_folder_is_a_miss(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache.sqlite")
    cache.put("k", b"v")
    assert cache.get("k") is None


def test_two_processes_share_it(cache):
    code = "import sys; from compbench.cache import Cache; c = Cache.open()\n"
    code += "for n in range(100): c.put(sys.argv[1] + str(n), b'v')"
    writers = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert cache.usage()[0] == 200


def test_the_command_shows_and_clears_it(cache, cli):
    cache.put("k", b"v")
    assert "1 entries" in cli("cache").stdout
    cli("cache", "--clear")
    assert "0 entries" in cli("cache").stdout


def test_without_a_file_it_still_serves_one_command(tmp_path):
    cache = Cache.in_memory()
    cache.put("k", b"v")
    assert (cache.get("k"), Cache.in_memory().get("k"), list(tmp_path.iterdir())) == (b"v", None, [])
