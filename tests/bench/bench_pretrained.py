"""Photographs and text, with an encoder"""

import warnings

import numpy as np
from bench_views import HEADER as COLUMNS
from bench_views import cells, jobs, labelled_pool, true_labels
from harness import program, scratch
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

HEADER = f"{COLUMNS} The usual way |"


def usual_way(x, y, budget, seed):
    asked = KMeans(budget, random_state=seed).fit_transform(x).argmin(axis=0)
    labels = LogisticRegression(C=100, max_iter=1000).fit(x[asked], y[asked]).predict(x)
    labels[asked] = y[asked]
    return np.mean(labels == y)


def run():
    warnings.simplefilter("ignore")
    for name in ("pictures", "text"):
        program("fetch", name)()
    for title, path, options in jobs():
        if path.parent.name not in ("pictures", "text") or title == "devanagari":
            continue
        encoder = ["--encoder", path.parent.name]
        program("embed", path, *encoder, "--out", scratch("vectors.npy"))()
        result, rows = labelled_pool(path, [*options, *encoder], 0)
        x, y = np.load(scratch("vectors.npy")), np.array(true_labels(path, rows))
        budget = len(result["representatives"])
        peer = np.mean([usual_way(x, y, budget, seed) for seed in range(3)])
        print(f"| {title} | {cells(path, [*options, *encoder])} | {100 * peer:.1f} |", flush=True)
