"""What people run without compbench, on the same cores. Each gives a matrix of probes by references."""

import time
import zlib
from functools import partial

import numpy as np
from loky import cpu_count, get_reusable_executor

import compbench


def on_all_cores(column, references, probes):
    """column(reference, probes) for each reference, in parts that keep every core busy."""
    parts = 1 if len(references) % cpu_count() == 0 or len(references) > 8 * cpu_count() else cpu_count()
    shares = [
        probes[len(probes) * part // parts : len(probes) * (part + 1) // parts] for part in range(parts)
    ]
    pool = get_reusable_executor()
    futures = [[pool.submit(column, reference, share) for share in shares] for reference in references]
    return np.array([[cost for future in row for cost in future.result()] for row in futures]).T


def warm_up(spec="zlib"):
    plain_loop(spec, [b"warm"] * 4 * cpu_count(), [b"up"])


def plain_loop(spec, references, probes):
    """size(B + A) - size(B), with size(B) computed once."""

    def column(compressor, reference, probes):
        alone = compressor.size(reference)
        return [compressor.size(reference + probe) - alone for probe in probes]

    return on_all_cores(partial(column, compbench.compressor(spec)), references, probes)


def floor_seconds(spec, references, probes):
    """Each reference compressed once, and each probe once by the primed stream, with no snapshot taken."""

    def column(compressor, reference, probes):
        began = time.perf_counter()
        stream = compressor.stream_for(len(reference) + sum(map(len, probes)))
        for text in (reference, *probes):
            stream.feed(text)
        stream.finish()
        return [(time.perf_counter() - began) / len(probes)] * len(probes)

    return on_all_cores(partial(column, compbench.compressor(spec)), references, probes).sum() / cpu_count()


def zlib_state_copying(references, probes):
    """The gzip-knn recipe."""

    def column(reference, probes):
        state = zlib.compressobj(9)
        state.compress(reference)
        alone = len(state.copy().flush())
        return [len((twin := state.copy()).compress(probe)) + len(twin.flush()) - alone for probe in probes]

    return on_all_cores(column, references, probes)


def zstd_dictionary(references, probes, level=3):
    """The ftcc recipe."""

    def column(reference, probes):
        import zstandard

        dictionary = zstandard.ZstdCompressionDict(reference, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        dictionary.precompute_compress(level=level)
        state = zstandard.ZstdCompressor(level=level, dict_data=dictionary)
        return [len(state.compress(probe)) for probe in probes]

    return on_all_cores(column, references, probes)


def textdistance_ncd(references, probes):
    def column(reference, probes):
        from textdistance import zlib_ncd

        return [zlib_ncd(reference, probe) for probe in probes]

    return on_all_cores(column, references, probes)


def stock_svm(documents, labels, probes):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), sublinear_tf=True, encoding="latin-1")
    return -make_pipeline(features, LinearSVC()).fit(documents, labels).decision_function(probes)
