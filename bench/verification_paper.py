"""The design of Rygl, Zemková and Kovář (2012) on a corpus of books.

    python bench/verification_paper.py CORPUS [--language MODEL] [--text-size N] [--seed N] [--jobs N]

Each author gets 10 short documents, cut from their books. A same-author pair comes from two different books.
"""

import argparse

import compbench

PAPER = {
    "rygl:algorithm=1:features=syntax": "57.9%",
    "rygl:algorithm=2:features=syntax": "at most 50%",
    "rygl:algorithm=3:features=syntax": "71.3%",
    "rygl:algorithm=1:features=word-length": "53.2%",
    "rygl:algorithm=3:features=word-length": "61.5%",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--language")
    parser.add_argument("--verifiers", default="all")
    parser.add_argument("--text-size", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    result = compbench.run_verify(**vars(parser.parse_args()), folds=4, pairs=1000, texts_per_author=10)

    table = result.verification.set_index("verifier")
    folds = result.folds.pivot(index="verifier", columns="fold", values="accuracy").add_prefix("fold ")
    shown = table[["accuracy", "accuracy_low", "accuracy_high", "auc", "cllr"]].join(folds).round(3)
    print(shown.assign(paper=[PAPER.get(name, "") for name in shown.index]).to_string())
    for verifier, reason in table["reason"][table["status"] != "ok"].items():
        print(f"{verifier}: {reason}")
    errors = (1 - table["accuracy"]).reindex(["ensemble", "rygl:algorithm=3:features=syntax"])
    print(f"Errors of ensemble over those of algorithm 3 with syntax: {errors.iloc[0] / errors.iloc[1]:.3f}")
    print(f"The target is at most 0.5. Confusion tables are in {result.path}.")


if __name__ == "__main__":
    main()
