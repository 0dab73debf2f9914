"""Accuracy from 50 answers"""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
from harness import PROGRAM, dataset, program, scratch

NAMES = ["mnist", "fashion-mnist", "usps", "digits", "pendigits"]
HEADER = f"| Test accuracy, mean of seeds 0 to 4 | {' | '.join(NAMES)} |"
VARIANTS = [
    "",
    "--features pca",
    "--smoothing 0",
    "--select random",
    "--propagate none",
    "--classifier logistic",
    "--budget 10",
    "--budget 200",
    "--recipe graph",
    "--recipe tutorial",
    "--recipe random",
]


def source(name):
    return name if name == "digits" else dataset(name)


def runs(name, *options):
    for seed in range(5):
        yield json.loads(program("run", source(name), "--json", "--seed", seed, *options)())


def row(title, cells):
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def pool_labels(name):
    """Every label is an answer here, so that labels.csv lists them in the pool's order."""
    out = scratch("truth")
    program("run", source(name), "--recipe", "random", "--budget", 10**6, "--out", out)()
    return column(out, "label")


def column(folder, name):
    with open(folder / "labels.csv") as file:
        return np.array([line[name] for line in csv.DictReader(file)])


def sure_rows(name):
    truth, out, sure, right = pool_labels(name), scratch("out"), [], []
    for _ in runs(name, "--out", out):
        sure.append(column(out, "confidence").astype(float) > 0.9)
        right.append((column(out, "label") == truth)[sure[-1]].mean())
    return f"{100 * np.mean(sure):.0f}; {100 * min(right):.1f}"


def recall(name):
    return subprocess.check_output([Path(PROGRAM).parent / "tests/recall", source(name)], text=True)


def run():
    for variant in VARIANTS:
        options = [
            "--trials",
            5,
            "--recipe",
            "committee",
            "--budget",
            50,
            *variant.split(),
            "--json",
        ]
        sweeps = [json.loads(program("sweep", source(name), *options)()) for name in NAMES]
        means = [f"{100 * sweep['results'][0]['mean']:.2f}" for sweep in sweeps]
        row(f"`{variant}`" if variant else "**The defaults**", means)
        if not variant:
            row("Every label", [f"{100 * sweep['ceiling']:.2f}" for sweep in sweeps])
            row("Pool rows above 0.9; right of those, worst seed", map(sure_rows, NAMES))
            row("Recall of the neighbour graph", map(recall, NAMES))
