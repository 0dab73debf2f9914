"""The toolbox gives what the program and scikit-learn give."""

import labelprop
import numpy as np
import pytest
from sklearn import cluster, metrics

BLOBS = labelprop.generate("blobs", rows=200, centres=[[0, 0], [9, 0], [0, 9]], noise=1.5)
X, TRUTH = BLOBS.values, BLOBS.labels.astype(int)


def test_generated_blobs_lie_where_they_were_asked_for():
    assert np.allclose(X[TRUTH == 1].mean(axis=0), [9, 0], atol=0.6)
    assert np.std(X[TRUTH == 0]) == pytest.approx(1.5, rel=0.2)


def test_kmeans_is_the_programs(program):
    found = labelprop.cluster("iris", clusters=3, seed=4)
    expected = program("cluster", "iris", "--clusters", 3, "--seed", 4)
    assert found["inertia"] == pytest.approx(expected["inertia"])
    assert np.array_equal(found.assign(found["centres"]), range(3))
    assert found.model().predict(found["centres"]).tolist() == found["labels"]


def test_dbscan_and_merges_are_scikit_learns():
    found = labelprop.cluster(X, "dbscan", eps=1, min_samples=4)
    peer = cluster.DBSCAN(1, min_samples=4).fit(X)
    assert np.array_equal(found["assignments"], peer.labels_)
    assert np.array_equal(np.flatnonzero(found["core"]), peer.core_sample_indices_)
    merges = labelprop.cluster(X, "agglomerative", clusters=3)["merges"]
    peer = cluster.AgglomerativeClustering(3, compute_distances=True).fit(X)
    assert np.allclose([height for _, _, height in merges], peer.distances_, atol=1e-4)


def test_scores_are_scikit_learns():
    found = np.arange(len(X)) % 2 + 2 * (TRUTH == 0)
    scores = labelprop.agreement(TRUTH, found) | labelprop.separation(X, found)
    assert scores["adjusted_rand"] == pytest.approx(metrics.adjusted_rand_score(TRUTH, found))
    assert scores["silhouette"] == pytest.approx(metrics.silhouette_score(X, found), abs=1e-5)
    with pytest.raises(ValueError, match="each row needs one number"):
        labelprop.separation(X, found[1:])


def test_an_image_of_few_colours_is_quantized_exactly():
    image = np.array([[9, 0, 0], [0, 200, 0], [50, 50, 250]], np.uint8)[TRUTH].reshape(10, 20, 3)
    palette, places = labelprop.quantize(image, 3)
    assert np.array_equal(palette[places], image)
