"""The figures that a run reports beside its accuracy, and what its pages give away."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, read_csv, write_csv, write_table

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"


def unequal_table(path, seed, apart):
    random = np.random.default_rng(seed)
    labels = random.choice(3, 600, p=[0.8, 0.15, 0.05])
    write_table(path, random.normal(size=(600, 3)) + apart * np.eye(3)[labels], labels)
    return labels


def figures(truth, said):
    right = np.array([np.sum((truth == c) & (said == c)) for c in range(3)])
    actual, predicted = np.bincount(truth, minlength=3), np.bincount(said, minlength=3)
    return {
        "balanced_accuracy": np.mean(right / actual),
        "macro_f1": np.mean(2 * right / (actual + predicted)),
        "majority_share": actual.max() / len(truth),
    }


@pytest.mark.parametrize("tested", [False, True])
def test_the_figures_are_of_the_test_set_or_else_the_pool(labelprop, tested):
    truth = unequal_table("d.csv", 0, apart=4)
    if tested:
        truth = unequal_table("t.csv", 1, apart=4)
    run = ["run", "d.csv", "--out", "o", *(["--test", "t.csv"] if tested else [])]
    result, printed = labelprop.json(*run), labelprop(*run)
    if tested:
        Path("o/labels.csv").write_text(labelprop("predict", "o/model.lp", "t.csv").stdout)
    said = np.array([int(row["label"]) for row in read_csv("o/labels.csv")])
    page = Path("o/report.html").read_text()
    for name, value in figures(truth, said).items():
        assert result[name] == pytest.approx(value)
        assert f"{value:.2%}" in printed.stdout and f"{value:.2%}" in page
    assert "no better" not in printed.stderr + page


def test_a_result_no_better_than_the_largest_class_says_so(labelprop):
    unequal_table("d.csv", 0, apart=0)
    unequal_table("t.csv", 1, apart=0)
    done = labelprop("run", "d.csv", "--test", "t.csv", "--recipe", "tutorial", "--out", "o")
    assert "no better than" in done.stderr
    assert "no better than" in Path("o/report.html").read_text()


@pytest.mark.parametrize("command", [["run"], ["cluster"], ["classify"], ["sweep", "--trials=1"]])
def test_a_report_has_the_datas_name_and_no_full_path(labelprop, tmp_path, command):
    (tmp_path / "private").mkdir()
    data = shutil.copy(FIXTURES / "table.csv", tmp_path / "private" / "flowers.csv")
    labelprop(*command, data, "--test", data, f"--out={tmp_path}/private/o")
    page = Path("private/o/report.html").read_text()
    assert "flowers.csv" in page.split("<title>")[1].split("</title>")[0]
    assert "private" not in page + Path("private/o/result.json").read_text()


@pytest.mark.parametrize("lacking", [None, "centres"])
def test_a_sweep_resumes_from_the_trials_of_the_first_release(labelprop, lacking):
    version = labelprop("--version").stdout.split()[1]
    old = [
        {**{name: cell for name, cell in row.items() if name != lacking}, "version": version}
        for row in read_csv(FIXTURES / "trials.csv")
    ]
    Path("o").mkdir()
    write_csv("o/trials.csv", old)
    sweep = ["--recipe", "graph,random", "--budget", 6, "--trials", 2, "--out", "o"]
    assert "has 4 of the 4 trials" in labelprop("sweep", FIXTURES / "table.csv", *sweep).stderr
    for before, after in zip(old, read_csv("o/trials.csv"), strict=True):
        assert before.items() <= after.items()


def test_classes_that_differ_in_case_are_scored_apart(labelprop):
    labels = np.array(["a", "A", "b"])[np.arange(90) % 3]
    write_table("d.csv", np.arange(90)[:, None] % 3 + np.linspace(0, 0.1, 90)[:, None], labels)
    result = labelprop.json("run", "d.csv", "--budget", 9)
    assert (result["macro_f1"], result["majority_share"]) == (1, pytest.approx(1 / 3))
