"""The toolbox against scikit-learn's stored results, and against the lessons' right values."""

import json
import os
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, write_table

FIXTURE = json.loads((ROOT / "tests" / "fixtures" / "toolbox.json").read_text())
XCLARA = Path(os.environ.get("LABELPROP_DATA", ROOT / "datasets")) / "xclara.csv"


def numbers(text):
    return [int(word) for word in text.split()]


def renumbered(clusters):
    names = {-1: -1}
    return [names.setdefault(cluster, len(names)) for cluster in clusters]


@pytest.fixture(params=FIXTURE["sets"])
def expected(request, labelprop):
    """Writes a data set to rows.csv."""
    known = FIXTURE["sets"][request.param]
    labels = numbers(known["labels"])
    values = np.reshape(numbers(known["values"]), (len(labels), -1)) / FIXTURE["unit"]
    write_table("rows.csv", values, labels)
    return known


@pytest.mark.parametrize("kernels", ["plain", "avx2", "avx512"])
def test_clusters_are_scikit_learns(labelprop, expected, kernels):
    for options, known in expected["cluster"].items():
        found = labelprop.json(
            "cluster", "rows.csv", *options.split(), env={"LABELPROP_KERNELS": kernels}
        )
        found["cores"] = len(found.get("core", []))
        for key, value in known.items():
            if key == "partition" and "spectral" in options:
                # Its last step is KMeans from random starts, which may place a row otherwise.
                moved = np.not_equal(renumbered(found["assignments"]), renumbered(numbers(value)))
                assert moved.sum() <= 2, options
            elif key == "partition":
                assert renumbered(found["assignments"]) == renumbered(numbers(value)), options
            elif key == "most_inertia":
                assert found["inertia"] <= value * (1 + 1e-6), options
            elif key == "least_likelihood":
                assert found["log_likelihood"] >= value - 2e-3, options
            else:
                assert found[key] == pytest.approx(value, rel=1e-6), options


def test_scores_are_scikit_learns(labelprop, expected):
    options = ["--method", "agglomerative", "--clusters", 5, "--scores", "all"]
    found = labelprop.json("cluster", "rows.csv", *options)
    for key, value in expected["scores_of_ward_5"].items():
        assert found["scores"][key] == pytest.approx(value, rel=1e-6, abs=1e-6), key
    np.savetxt("found.txt", found["assignments"], "%d")
    alone = labelprop.json("score", "rows.csv", "found.txt")
    assert alone.pop("rows") == found["rows"]
    assert len(alone) == 6 and alone == pytest.approx({key: found["scores"][key] for key in alone})


def test_classifiers_are_scikit_learns(labelprop, expected):
    for options, known in expected["classify"].items():
        found = labelprop.json("classify", "rows.csv", *options.split(), "--test-fraction", 0.3)
        # Both solvers stop short of the optimum, which may decide a row on the boundary.
        slack = 1 / found["train_scored"] + 1e-9 if "logistic" in options else 1e-9
        accuracies = [found["train_accuracy"], found["test_accuracy"]]
        assert accuracies == pytest.approx(known, abs=slack), options


def test_matching_is_optimal(labelprop):
    rng = np.random.default_rng(0)
    for classes, clusters in rng.integers(1, 7, (25, 2)):
        truth, found = rng.integers(classes, size=40), rng.integers(clusters, size=40)
        table = np.zeros((6, 6))
        np.add.at(table, (truth, found), 1)
        best = table[range(6), list(permutations(range(6)))].sum(axis=1).max()
        np.savetxt("truth.txt", truth, "%d")
        np.savetxt("found.txt", found, "%d")
        assert labelprop.json("score", "truth.txt", "found.txt")["matched_accuracy"] == best / 40


@pytest.mark.skipif(not XCLARA.exists(), reason="xclara.csv is not in $LABELPROP_DATA")
def test_the_first_lesson_on_its_own_data(labelprop):
    Path("point.csv").write_text("V1,V2\n80,60\n")
    kmeans = labelprop.json("cluster", XCLARA, "--clusters", 3, "--out", "kmeans")
    shift = labelprop.json("cluster", XCLARA, "--method", "meanshift", "--out", "shift")
    knn = labelprop.json("classify", XCLARA, "--method", "knn", "--neighbors", 3, "--out", "knn")
    centres = [(9.4780459, 10.686052), (40.68362784, 59.71589274), (69.92418447, -10.11964119)]
    assert np.allclose(sorted(kmeans["centres"]), centres, rtol=0, atol=1e-6)
    assert kmeans["inertia"] == pytest.approx(611605.8807, rel=1e-8)
    assert shift["bandwidth"] == pytest.approx(30.84663454820215, rel=1e-8)
    for found in (kmeans, shift):
        assert sorted(np.bincount(found["assignments"])) == [899, 952, 1149]
        assert found["scores"]["matched_accuracy"] == 2991 / 3000
    assert knn["train_accuracy"] == 1
    for name in ("kmeans", "shift", "knn"):
        assert labelprop.json("predict", f"{name}/model.lp", "point.csv")["labels"] == ["2"]
