"""Tables, against LabelSpreading"""

import json

import numpy as np
from harness import program, scratch
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading

HEADER = (
    "| Test accuracy, mean of 10 splits | labelprop | LabelSpreading | The same, standardised |"
)


def unequal(x, y):
    """Each class keeps three quarters as many rows as the one before."""
    kept = np.random.default_rng(0).random(len(y)) < 0.75**y
    return x[kept], y[kept]


def tables():
    yield "iris", *datasets.load_iris(return_X_y=True)
    yield "wine", *datasets.load_wine(return_X_y=True)
    yield "breast cancer", *datasets.load_breast_cancer(return_X_y=True)
    yield "digits as a table", *datasets.load_digits(return_X_y=True)
    yield "the same, unequal classes", *unequal(*datasets.load_digits(return_X_y=True))
    yield "26 blobs", *datasets.make_blobs(6000, 12, centers=26, cluster_std=4, random_state=7)
    yield (
        "overlapping, with noise columns",
        *datasets.make_classification(4000, 20, n_informative=6, n_classes=4, random_state=7),
    )
    yield "two moons", *datasets.make_moons(2000, noise=0.2, random_state=7)


def spreading(x, y, test_x, test_y, seed):
    """Given the labels of the rows nearest 50 KMeans centres."""
    asked = KMeans(50, random_state=seed).fit_transform(x).argmin(axis=0)
    known = np.where(np.isin(np.arange(len(y)), asked), y, -1)
    model = LabelSpreading("knn", n_neighbors=10, alpha=0.99, max_iter=1000)
    return model.fit(x, known).score(test_x, test_y)


def scores(table, seed):
    x, test_x, y, test_y = train_test_split(*table, random_state=seed)
    np.savez(scratch("table.npz"), x_train=x, y_train=y, x_test=test_x, y_test=test_y)
    scale = StandardScaler().fit(x).transform
    return [
        json.loads(program("run", scratch("table.npz"), "--seed", seed, "--json")())[
            "test_accuracy"
        ],
        spreading(x, y, test_x, test_y, seed),
        spreading(scale(x), y, scale(test_x), test_y, seed),
    ]


def run():
    for title, *table in tables():
        means = np.mean([scores(table, seed) for seed in range(10)], axis=0)
        print(f"| {title} | {' | '.join(f'{100 * mean:.1f}' for mean in means)} |", flush=True)
