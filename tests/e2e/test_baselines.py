"""The baselines from the command line, and the review of a labelled set."""

import numpy as np
import pytest
from support import read_csv, write_table


@pytest.mark.parametrize("method", ["margin", "entropy", "badge"])
def test_a_selection_that_needs_a_fit_starts_at_random_and_says_so(labelprop, method):
    def rows(select, rounds):
        options = ["iris", "--budget", 12, "--select", select, "--rounds", rounds]
        return labelprop.json("run", *options)["representatives"]

    assert rows(method, 2)[:6] == rows("random", 1)[:6]
    assert rows(method, 2)[6:] != rows("random", 1)[6:]
    assert "random" in labelprop("run", "iris", "--select", method).stderr
    assert "--rounds" in labelprop("sweep", "iris", "--select", method, "--trials", 1).stderr


@pytest.mark.parametrize(
    "option",
    [
        "--select=probcover",
        "--select=maxherding",
        "--propagate=poisson",
        "--propagate=poisson-mbo",
        "--propagate=self-training",
    ],
)
def test_each_labels_separate_blobs_with_duplicates(labelprop, option):
    labels = np.arange(300) % 3
    x = np.random.default_rng(0).normal(size=(300, 3)) + 20 * np.eye(3)[labels]
    write_table("d.csv", x[np.r_[:300, :60]], labels[np.r_[:300, :60]])
    assert labelprop.json("run", "d.csv", option, "--budget", 15)["pool_accuracy"] > 0.95


def test_review_finds_a_labelled_sets_flipped_labels(labelprop):
    labels = np.arange(300) % 3
    x = np.random.default_rng(0).normal(size=(300, 3)) + 6 * np.eye(3)[labels]
    flipped = set(range(5, 300, 20))
    write_table("d.csv", x, [(label + (row in flipped)) % 3 for row, label in enumerate(labels)])
    doubts = labelprop.json("review", "d.csv", "--merged", "a.csv")["doubtful"]
    assert {doubt["row"] for doubt in doubts[: len(flipped)]} == flipped
    assert len(read_csv("a.csv")) == 300
    assert labelprop.json("review", "d.csv", "--answers", "a.csv")["doubtful"] == doubts
    assert "--answers" in labelprop.error("review", "d.csv", "--no-labels", status=2)
