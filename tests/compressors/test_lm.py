"""lm against forward passes written out plainly, on tiny models made here and on a small real one."""

import json
import math
import os
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import compbench
from compbench.errors import MethodFailed
from compbench.plugin.registry import COMPRESSORS, Registry
from compbench_compressors.lm import Lm

needs_torch = pytest.mark.skipif(not all(map(find_spec, Lm.requires)), reason="needs the extra [lm]")
CONTEXT = 64
SIZES = {"vocab_size": 400, "hidden_size": 16, "num_hidden_layers": 2, "initializer_range": 0.3}
ATTENTION = {"num_attention_heads": 2, "num_key_value_heads": 1, "intermediate_size": 32, "head_dim": 8}
KINDS = {
    "gpt2": {"num_attention_heads": 2, "n_positions": CONTEXT},
    "qwen3": ATTENTION,
    "mistral": ATTENTION | {"sliding_window": 20},
    "mamba": {},
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, prose):
    """tiny(kind): the folder of a model with random weights."""
    import tokenizers
    import torch
    import transformers

    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([prose("A")], 400, special_tokens=["<end>"], show_progress=False)

    def make(kind, auto=transformers.AutoModelForCausalLM, **options):
        folder = tmp_path_factory.mktemp(kind)
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(kind, **SIZES, **KINDS.get(kind, {}), **options)
        auto.from_config(config).save_pretrained(folder)
        pieces.save(str(folder / "tokenizer.json"))
        file = str(folder / "tokenizer.json")
        transformers.PreTrainedTokenizerFast(tokenizer_file=file, eos_token="<end>").save_pretrained(folder)
        return folder

    return make


def plain(name):
    """The tokeniser, and the bytes for each token after the first, from one forward pass."""
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(name).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    def costs(ids):
        with torch.no_grad():
            logs = model(torch.tensor([ids])).logits[0].double().log_softmax(-1)
        return [-float(logs[at, token]) / math.log(256) for at, token in enumerate(ids[1:])]

    return lambda text: tokenizer.encode(text, add_special_tokens=False), costs


def matrix(lm, references, probes):
    reference_of, probe_of = np.indices((len(references), len(probes)), np.int32).reshape(2, -1)
    return lm.batch([[each] for each in references], probes, reference_of, probe_of).reshape(
        len(references), -1
    )


def test_it_is_in_no_group_and_listing_it_loads_no_torch():
    for group in ("all", "library", "external", "none"):
        assert "lm" not in [choice.label for choice in Registry().select(group, COMPRESSORS)]
    code = (
        "import sys, compbench; assert 'lm' in set(compbench.list().name); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@needs_torch
@pytest.mark.parametrize("kind", KINDS)
def test_batches_agree_with_a_forward_pass(kind, tiny, prose):
    folder = tiny(kind)
    lm, (encode, forward) = Lm(model=str(folder), context=CONTEXT, batch_tokens=200), plain(folder)
    references = [prose("A"), prose("B")[:40], "a", ""]
    probes = [prose("A", seed)[: 5 + seed] for seed in range(12)] + [""]
    expected = [
        [sum(forward(prefix + encode(probe))[len(prefix) - 1 :]) for probe in probes]
        for prefix in (encode(reference)[-48:] or [0] for reference in references)
    ]
    assert matrix(lm, references, probes) == pytest.approx(np.array(expected), abs=lm.tolerance)
    assert lm.cost(references[0], probes[3]) == pytest.approx(expected[0][3], abs=lm.tolerance)
    assert lm._network()._can_resume or kind == "mamba"


@needs_torch
def test_a_long_probe_slides_past_the_reference(tiny, prose):
    folder = tiny("gpt2")
    lm, (encode, forward) = Lm(model=str(folder)), plain(folder)
    reference, probe = prose("A"), prose("B")[:200]
    prefix, ids = encode(reference)[-48:], encode(probe)
    # There is room for 16 tokens, of which each later stretch repeats 4.
    starts = [max(0, (at - 4) // 12 * 12) for at in range(len(ids))]
    expected = sum(forward(prefix + ids[start : at + 1])[-1] for at, start in enumerate(starts))
    assert len(ids) > CONTEXT
    assert [lm.cost(reference, probe), *matrix(lm, [reference], [probe])[0]] == pytest.approx(
        [expected] * 2, abs=0.01
    )


@needs_torch
def test_it_tells_what_it_sees_and_prices_each_token(tiny, prose):
    lm, reference, probe = Lm(model=str(tiny("gpt2"))), prose("A"), "ёж <end> 字 \ud800 "
    seen = lm.seen_in(reference)
    assert 48 < seen < 400
    assert lm.seen_in("a b") == 3
    assert lm.cost(prose("B") + "\n" + reference[-seen:], probe) == pytest.approx(lm.cost(reference, probe))
    pieces = [text for text, _ in lm.token_costs(reference, probe)]
    assert "".join(pieces) == probe
    assert "<end>" not in pieces
    costs = lm.symbol_costs(reference, probe)
    assert (len(costs), sum(costs)) == (len(probe), pytest.approx(lm.cost(reference, probe)))


@needs_torch
def test_it_loads_neither_pickles_nor_code_nor_other_kinds_of_model(tiny, tmp_path):
    import transformers

    pickled = tiny("gpt2")
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    with pytest.raises(MethodFailed, match="no safetensors"):
        Lm(model=str(pickled)).load()

    custom = tiny("gpt2")
    (custom / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (custom / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(MethodFailed, match="code of its own"):
        Lm(model=str(custom)).load()
    assert not (tmp_path / "ran").exists()

    masked = tiny("bert", transformers.AutoModelForMaskedLM, num_attention_heads=2, intermediate_size=32)
    with pytest.raises(MethodFailed, match="not a whole causal"):
        Lm(model=str(masked)).load()
    with pytest.raises(MethodFailed, match="is no folder"):
        Lm(model="./no/such/folder").load()


@needs_torch
def test_other_weights_have_another_fingerprint(tiny):
    folder = tiny("gpt2")
    before = Lm(model=str(folder)).fingerprint()
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(-1, os.SEEK_END)
        weights.write(b"\1")
    assert Lm(model=str(folder)).fingerprint() != before


@needs_torch
def test_it_runs_in_a_worker(tiny, corpus_folder):
    spec = f"lm:model={tiny('gpt2')}"
    run = compbench.run(corpus_folder, compressors=spec, baselines="none", probe_size=100, probes_per_text=1)
    assert {row.status for row in run.rows} == {"ok"}


@needs_torch
@pytest.mark.skipif(
    "COMPBENCH_TEST_MODEL" not in os.environ, reason="COMPBENCH_TEST_MODEL names no real model"
)
def test_a_real_model_agrees_with_a_forward_pass_and_uses_the_reference():
    name = os.environ["COMPBENCH_TEST_MODEL"]
    lm, (encode, forward) = Lm(model=name), plain(name)
    references = [
        "The ship left the harbour at dawn, and the sailors sang.",
        "Prices rose in the third quarter.",
    ]
    probe = " The captain stood on the deck and watched the sea."
    costs = matrix(lm, references, [probe, probe])[:, 0]
    expected = [sum(forward(encode(each) + encode(probe))[-len(encode(probe)) :]) for each in references]
    assert costs == pytest.approx(expected, abs=lm.tolerance)
    assert costs[0] < costs[1] < len(probe) / 4
