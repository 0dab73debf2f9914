"""The protocols and measures of a sweep, several data sets, and trials from elsewhere."""

import xml.etree.ElementTree as ET
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, read_csv, write_csv, write_table

FIXTURES = ROOT / "tests" / "fixtures"
SCORES = ["pool_accuracy", "test_accuracy", "balanced_accuracy", "macro_f1"]
SMALL = ["--recipe", "graph,random", "--budget", "6,12", "--trials", 3]


def blobs(name, sizes, seed=0):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    x = np.random.default_rng(seed).normal(size=(len(labels), 3)) + 1.5 * labels[:, None]
    write_table(name, x, labels)
    return name


def assert_same_scores(row, run):
    for key in SCORES:
        assert float(row[key] or "nan") == pytest.approx(run[key] or np.nan, nan_ok=True)


def test_per_class_answers_so_many_rows_of_each_class(labelprop):
    data = blobs("d.csv", [60, 30, 2])
    runs = [labelprop.json("run", data, "--per-class", 3, "--seed", seed) for seed in (0, 1)]
    labels = np.repeat([0, 1, 2], [60, 30, 2])
    assert Counter(labels[runs[0]["representatives"]]) == {0: 3, 1: 3, 2: 2}
    assert runs[0]["representatives"] != runs[1]["representatives"]


@pytest.mark.parametrize("protocol", [["--budget", 9], ["--per-class", 2]])
def test_a_trial_equals_its_run_on_rows_held_out_anew(labelprop, protocol):
    options = ["iris", "--recipe", "graph", "--test-fraction", 0.3, *protocol]
    result = labelprop.json("sweep", *options, "--trials", 3, "--out", "o")
    assert (result["rows"], result["measure"]) == (105, "test_accuracy")
    shares = []
    for row in read_csv("o/trials.csv"):
        run = labelprop.json("run", *options, "--seed", row["seed"])
        assert_same_scores(row, run)
        shares.append(run["majority_share"])
    assert len(set(shares)) > 1
    assert result["largest_class"] == pytest.approx(np.mean(shares))


def test_a_curve_is_one_run_in_rounds_and_is_not_taken_for_separate_runs(labelprop):
    options = [
        "sweep",
        "--recipe",
        "committee",
        "--budget",
        "30,10,20",
        "--trials",
        2,
        "--out",
        "o",
    ]
    labelprop(*options, "--curve")
    rows = read_csv("o/trials.csv")
    assert [row["after"] for row in rows[::2]] == ["", "10", "10+20"]
    for row in rows:
        rounds = ["--budget", row["budget"], "--rounds", int(row["budget"]) // 10]
        assert_same_scores(row, labelprop.json("run", *rounds, "--seed", row["seed"]))
    assert "has 2 of the 6 trials" in labelprop(*options).stderr


@pytest.mark.parametrize(
    ("measure", "column", "largest", "guess"),
    [
        ("accuracy", "pool_accuracy", 0.95, 0.95),
        ("balanced", "balanced_accuracy", 0.5, 0.5),
        ("f1", "macro_f1", 0.95 / 1.95, 0.5),
    ],
)
def test_the_measure_sets_the_means_and_a_target_beyond_guessing(
    labelprop, measure, column, largest, guess
):
    data = blobs("d.csv", [190, 10])
    result = labelprop.json("sweep", data, *SMALL, "--measure", measure, "--out", "o")
    scores = np.array([float(row[column]) for row in read_csv("o/trials.csv")]).reshape(-1, 3)
    assert [r["mean"] for r in result["results"]] == pytest.approx(scores.mean(axis=1))
    assert (result["measure"], result["largest_class"]) == (column, pytest.approx(largest))
    assert result["target"] == pytest.approx(guess + 0.9 * (1 - guess))
    assert "largest class" in Path("o/cost.svg").read_text()
    assert "guessing" in labelprop("sweep", data, *SMALL, "--target", 0.9).stderr


def test_several_data_sets_are_swept_as_each_alone_and_ranked(labelprop):
    names = [blobs(f"{seed}.csv", [40, 30, 20], seed) for seed in range(3)]
    result = labelprop.json("sweep", *names, *SMALL, "--out", "o")
    alone = [labelprop.json("sweep", name, *SMALL)["results"] for name in names]
    assert result["results"] == [r for results in alone for r in results]
    assert [r["data"] for r in result["results"][::4]] == names
    means = np.array([r["mean"] for r in result["results"]]).reshape(3, 2, 2)
    leads = np.sign((means[:, 0] - means[:, 1]).round(12))
    first, second = result["ranks"]
    assert first["mean_rank"] == pytest.approx(1.5 - leads.mean() / 2)
    assert [b["first_wins"] for b in second["budgets"]] == list((leads > 0).sum(axis=0))
    assert [b["first_loses"] for b in second["budgets"]] == list((leads < 0).sum(axis=0))
    assert set(names) <= {element.text for element in ET.parse("o/cost.svg").iter()}
    assert "Mean rank" in Path("o/ranks.md").read_text()
    assert "has 36 of the 36" in labelprop("sweep", *names, *SMALL, "--out", "o").stderr


def other_trials(**changes):
    row = {"method": "mine", "budget": 6, "pool_accuracy": 0.99, **changes}
    write_csv("other.csv", [{"seed": seed, **row} for seed in (0, 2, 9)])
    return ["sweep", "iris", *SMALL, "--compare", "other.csv"]


def test_trials_from_elsewhere_are_paired_by_seed(labelprop):
    result = labelprop.json(*other_trials(), "--out", "o")
    assert [result["results"][-1][key] for key in ("method", "trials", "mean")] == ["mine", 2, 0.99]
    ours = [float(row["pool_accuracy"]) for row in read_csv("o/trials.csv")]
    assert len(ours) == 12
    pair = next(d for d in result["differences"] if d["against"] == "mine")
    assert pair["mean"] == pytest.approx((ours[0] + ours[2]) / 2 - 0.99)
    assert result["ranks"][-1]["mean_rank"] == 1
    assert "1 trials of other data, budgets or seeds" in labelprop(*other_trials()).stderr


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"pool_accuracy": 99}, "line 2: needs pool_accuracy"),
        ({"data": "x0123456789abcdef"}, "no trial has"),
        ({"test_fraction": 0.5}, "no trial has"),
        ({"seed": 1}, "line 3: repeats"),
        ({"method": ""}, "line 2: a trial needs a method"),
    ],
)
def test_trials_that_do_not_fit_are_refused(labelprop, changes, cause):
    assert cause in labelprop.error(*other_trials(**changes))


@pytest.mark.parametrize("form", ["format-1", "trials-2"])
def test_stored_trials_are_compared_and_resumed(labelprop, form):
    stored = FIXTURES / form / "trials.csv"
    sweep = ["sweep", FIXTURES / "format-1/table.csv", "--recipe", "graph,random", "--budget", 6]
    result = labelprop.json(*sweep, "--trials", 2, "--compare", stored)
    scores = np.array([float(row["pool_accuracy"]) for row in read_csv(stored)]).reshape(2, 2)
    assert [r["method"] for r in result["results"][2:]] == ["graph (compared)", "random (compared)"]
    assert [r["mean"] for r in result["results"][2:]] == pytest.approx(scores.mean(axis=1))
    Path("o").mkdir()
    write_csv("o/trials.csv", [{**row, "version": result["version"]} for row in read_csv(stored)])
    assert "has 4 of the 4" in labelprop(*sweep, "--trials", 2, "--out", "o").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["run", "--per-class", 2, "--budget", 9], 2, "--per-class and --budget"),
        (["run", "--test-fraction", 0.5, "--answers", "a.csv"], 2, "--answers exclude"),
        (["run", "iris", "--test-fraction", 0.999], 2, "no pool"),
        (["run", "--per-class", 2, "--no-labels"], 1, "no labels"),
        (["sweep", "--test-fraction", "0.1,0.2"], 2, "--test-fraction"),
        (["sweep", "iris", "iris"], 1, "same data"),
        (["sweep", "iris", "digits", "--test", "iris"], 2, "one DATA"),
    ],
)
def test_refusals(labelprop, arguments, status, cause):
    assert cause in labelprop.error(*arguments, status=status)
