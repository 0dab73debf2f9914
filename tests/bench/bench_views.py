"""Photographs, text and graphs, with no encoder"""

import csv
import gzip
import json

import numpy as np
from harness import dataset, program, scratch

HEADER = (
    "| Pool accuracy from 50 answers, mean of 3 seeds | Accuracy | Its estimate "
    "| Rows above 0.9 | Right of those |"
)


def jobs():
    for name in ("cifar10", "flowers", "neu-steel", "grocery", "devanagari"):
        yield name, dataset("pictures") / f"{name}.zip", []
    for name in ("ag-news", "trec"):
        yield name, dataset("text") / f"{name}.csv.gz", []
    rounds = ["--budget", 200, "--rounds", 7]
    yield "banking77, 200 in rounds", dataset("text") / "banking77.csv.gz", rounds
    vectors = dataset("embeddings") / "cifar10-squeezenet.npz"
    yield "SqueezeNet's vectors as a table", vectors, []
    yield "the same as `--embeddings`", vectors, ["--embeddings", vectors]
    graphs = dataset("graphs")
    yield "Cora with its edges", graphs / "cora.csv.gz", ["--edges", graphs / "cora-edges.csv"]


def true_labels(path, rows):
    if path.suffix == ".zip":
        return [row["file"].split("/")[0] for row in rows]

    if path.suffix == ".npz":
        arrays = np.load(path)
        return next(arrays[name] for name in arrays if name.startswith("y")).astype(str)
    with gzip.open(path, "rt", newline="") as file:
        return [row["label"] for row in csv.DictReader(file)]


def labelled_pool(path, options, seed):
    out = scratch("views")
    result = json.loads(program("run", path, *options, "--seed", seed, "--out", out, "--json")())
    with open(out / "labels.csv", newline="") as file:
        return result, list(csv.DictReader(file))


def scores(path, options, seed):
    result, rows = labelled_pool(path, options, seed)

    sure = [
        row["label"] == label
        for row, label in zip(rows, true_labels(path, rows), strict=True)
        if row["source"] != "answer" and float(row["confidence"]) > 0.9
    ]
    accuracies = result["pool_accuracy"], result["estimated_accuracy"]
    return *accuracies, len(sure) / len(rows), sum(sure) / len(rows)


def cells(path, options):
    *shares, right = 100 * np.mean([scores(path, options, seed) for seed in range(3)], axis=0)
    sure = f"{100 * right / shares[-1]:.1f}" if shares[-1] else ""
    return " | ".join([*(f"{share:.1f}" for share in shares), sure])


def run():
    for title, path, options in jobs():
        print(f"| {title} | {cells(path, [*options, '--encoder', 'none'])} |", flush=True)
