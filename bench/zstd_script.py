"""The fastest peer on many short texts, as a whole script: a prepared zstd dictionary for each author."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import zstandard


def read(corpus):
    folders = sorted(path for path in Path(corpus).iterdir() if path.is_dir())
    return [[file.read_bytes() for file in sorted(folder.iterdir())] for folder in folders]


KNOWN, TEST = read(sys.argv[1]), read(sys.argv[2])


def sizes(author):
    dictionary = zstandard.ZstdCompressionDict(b"".join(KNOWN[author]), zstandard.DICT_TYPE_RAWCONTENT)
    dictionary.precompute_compress(level=3)
    state = zstandard.ZstdCompressor(level=3, dict_data=dictionary)
    return [len(state.compress(text)) for texts in TEST for text in texts]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        print(*(row.index(min(row)) for row in zip(*pool.map(sizes, range(len(KNOWN))), strict=True)))
