"""lm against a plain forward pass for each pair, on references of 500 tokens and probes of 100.

python bench/lm.py TEXT [--model distilbert/distilgpt2] [--probes 24]
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
import torch
import transformers

import compbench

LEAST_SPEED_UP = 3


def timed(work):
    began = time.process_time()
    return np.asarray(work()), time.process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="distilbert/distilgpt2")
    parser.add_argument("--probes", type=int, default=24)
    arguments = parser.parse_args()
    tokenizer = transformers.AutoTokenizer.from_pretrained(arguments.model)
    model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32).eval()
    ids = tokenizer.encode(" ".join(arguments.text.read_text("utf-8")[5000:100_000].split()))
    reference = tokenizer.decode(ids[:500])
    probes = [tokenizer.decode(ids[start : start + 100]) for start in range(500, len(ids), 100)][
        : arguments.probes
    ]

    @torch.inference_mode()
    def plain(probe):
        before, after = tokenizer.encode(reference), tokenizer.encode(probe, add_special_tokens=False)
        logits = model(torch.tensor([before + after])).logits[0, len(before) - 1 : -1]
        return torch.nn.functional.cross_entropy(logits, torch.tensor(after), reduction="sum") / math.log(256)

    lm = compbench.compressor(f"lm:model={arguments.model}:device=cpu")
    lm.load()
    plain(probes[0])
    pairs = np.zeros(len(probes), np.int32), np.arange(len(probes), dtype=np.int32)
    ours, our_seconds = timed(lambda: lm.batch([[reference]], probes, *pairs))
    theirs, their_seconds = timed(lambda: [float(plain(probe)) for probe in probes])
    print(f"Largest difference: {abs(ours - theirs).max():.6f} bytes, for a tolerance of {lm.tolerance}.")
    print(
        f"{our_seconds:.1f} s against {their_seconds:.1f} s: {their_seconds / our_seconds:.1f} times as fast."
    )
    print(f"The target is {LEAST_SPEED_UP}.")


if __name__ == "__main__":
    main()
