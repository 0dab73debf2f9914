"""The main job"""

import numpy as np
from harness import compare, dataset, program, read_part, seconds
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier


def scaled(images):
    return images.reshape(len(images), -1).astype(np.float32) / 255


def tutorial_steps(x, y, budget=50, seed=0):
    """The tutorial's steps in scikit-learn, with its defaults; returns the classifier."""
    kmeans = KMeans(budget, random_state=seed)
    distances = kmeans.fit_transform(x)
    answers, clusters = y[distances.argmin(axis=0)], kmeans.labels_
    own = distances[np.arange(len(x)), clusters]
    limits = np.array([np.percentile(own[clusters == c], 75) for c in range(budget)])
    kept = own <= limits[clusters]
    return OneVsRestClassifier(LogisticRegression()).fit(x[kept], answers[clusters[kept]])


def tutorial_pipeline(folder, budget=50, seed=0):
    (x, y), (test_x, test_y) = read_part(folder, "train"), read_part(folder, "t10k")
    return tutorial_steps(scaled(x), y, budget, seed).score(scaled(test_x), test_y)


def run():
    for name in ("mnist", "fashion-mnist"):
        folder = dataset(name)
        peer = {"scikit-learn, tutorial": seconds(lambda folder=folder: tutorial_pipeline(folder))}
        for recipe in ("committee", "tutorial"):
            compare(
                f"`run {name} --recipe {recipe}`", program("run", folder, "--recipe", recipe), peer
            )
