import os
import zlib

import pytest

import compbench
from compbench.plugin import Compressor, Encoder


def broken(**methods):
    def compress(self, data):
        return zlib.compress(data)

    return type(
        "Broken",
        (Compressor,),
        {"name": "broken", "__qualname__": "<locals>", "compress": compress} | methods,
    )


@pytest.mark.parametrize(
    ("methods", "check"),
    [
        ({"decompress": lambda self, data: zlib.decompress(data)[:-1]}, "round trip"),
        ({"stream": lambda self: Encoder(lambda data: data, bytes)}, "stream"),
        ({"prime": lambda self, reference: len}, "prime"),
        ({"cost": lambda self, reference, probe: len(probe)}, "cost"),
        (
            {"batch": lambda self, references, probes, _, probe_of: [len(probes[at]) for at in probe_of]},
            "batch",
        ),
        ({"compress": lambda self, data: data + bytes(os.urandom(1)[0])}, "runs"),
        ({"compress": lambda self, data: data + bytes(os.urandom(1)[0] * (b"Q" in data))}, "deterministic"),
        ({"compress": lambda self, data: data * (os.getpid() % 97 + 1)}, "same in another process"),
        ({"compress": lambda self, data: b"constant"}, "runs"),
    ],
)
def test_each_fault_is_found(methods, check):
    if check == "stream" and not hasattr(os, "fork"):
        pytest.skip("a stream with no copy is never used here")
    result = compbench.check(broken(**methods))
    assert not result.passed
    assert check in [finding.check for finding in result.findings["broken"] if finding.status == "failed"]
