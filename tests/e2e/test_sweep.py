import fcntl
import json
import os
import shutil
import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from support import PROGRAM, digits, read_csv, write_csv, write_idx_folder, write_table

SMALL = ["sweep", "--budget", "10,40", "--trials", "4", "--seed", "7"]
T_975_OF_3 = 3.182446305284263
HAS_MPI = (
    shutil.which("mpirun") and (Path(PROGRAM).parent / "src/cli/mpi/labelprop-mpi.so").exists()
)


def trials(folder):
    return [{**row, "seconds": None} for row in read_csv(f"{folder}/trials.csv")]


def accuracies(folder, **wanted):
    rows = [row for row in trials(folder) if wanted.items() <= row.items()]
    return np.array([float(row["test_accuracy"]) for row in rows])


def mpirun(*arguments):
    if not HAS_MPI:
        pytest.skip("built without MPI")
    # Open MPI does not free all that it allocates.
    env = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    command = ["mpirun", "--allow-run-as-root", "--oversubscribe", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=120)


def test_the_default_compares_three_recipes_up_to_the_pool_size(labelprop):
    result = labelprop.json("sweep", "iris", "--trials", 1)
    assert [(r["recipe"], r["budget"]) for r in result["results"]] == [
        (recipe, budget)
        for recipe in ("committee", "tutorial", "random")
        for budget in (10, 20, 50, 100)
    ]
    assert result["measure"] == "pool_accuracy"
    assert result["ceiling"] is None
    first = result["results"][0]
    assert (first["trials"], first["low"], first["high"]) == (1, None, None)
    assert first["mean"] == labelprop.json("run", "iris", "--budget", 10)["pool_accuracy"]
    assert not os.listdir()


@pytest.mark.parametrize(
    "lists",
    [
        {"recipe": "graph,tutorial,random", "budget": "12,30"},
        {"recipe": "tutorial", "budget": "20", "percentile": "50,100", "noise": "0,0.2"},
        {"recipe": "graph,tutorial", "budget": "40", "rounds": "1,3"},
        {"budget": "20", "features": "raw,auto", "propagate": "cluster,poisson"},
    ],
)
def test_each_trial_equals_its_single_run(labelprop, lists):
    options = [f"--{name}={values}" for name, values in lists.items()]
    labelprop("sweep", *options, "--trials", 2, "--seed", 5, "--out", "out")
    rows = trials("out")
    assert len(rows) == 2 * np.prod([len(values.split(",")) for values in lists.values()])
    assert {row["seed"] for row in rows} == {"5", "6"}
    for row in rows:
        single = labelprop.json("run", *[f"--{name}={row[name]}" for name in [*lists, "seed"]])
        for key in ("test_accuracy", "pool_accuracy"):
            assert float(row[key]) == pytest.approx(single[key], abs=1e-12)


def test_means_intervals_and_differences_follow_from_the_trials(labelprop):
    result = labelprop.json(*SMALL, "--out", "out")
    assert result == json.loads(Path("out/result.json").read_text())

    def check(figures, values):
        half = T_975_OF_3 * values.std(ddof=1) / 2
        expected = [values.mean() - half, values.mean(), min(values.mean() + half, 1)]
        assert [figures[key] for key in ("low", "mean", "high")] == pytest.approx(expected)

    for r in result["results"]:
        check(r, accuracies("out", recipe=r["recipe"], budget=str(r["budget"])))
    assert len(result["differences"]) == 6
    for d in result["differences"]:
        a, b = (
            accuracies("out", recipe=d[k], budget=str(d["budget"])) for k in ("method", "against")
        )
        check(d, a - b)


def test_the_ceiling_trains_on_every_label(labelprop):
    images, labels = digits()
    write_idx_folder("data", images, labels)
    write_csv("all.csv", [{"row": row, "label": label} for row, label in enumerate(labels[:-400])])
    recipe = ["data", "--recipe", "random"]
    every = labelprop.json("run", *recipe, "--answers", "all.csv")["test_accuracy"]
    assert labelprop.json("sweep", *recipe, "--budget", 20, "--trials", 1)["ceiling"] == every


def test_costs_are_priced_and_never_extrapolated(labelprop):
    options = [*SMALL, "--target", 85, "--seconds-per-label", 9, "--hourly-rate", 40]
    result = labelprop.json(*options)
    _, tutorial, random = result["costs"]
    assert result["target"] == 0.85
    assert 10 < tutorial["answers"] < tutorial["budget"] == 40
    assert tutorial["seconds"] == 9 * tutorial["answers"]
    assert tutorial["money"] == pytest.approx(tutorial["answers"] / 10)
    assert tutorial["worth"] is None
    assert tutorial["worth_at_least"] == pytest.approx(40 / tutorial["answers"])
    assert (random["reached"], random["answers"], random["money"]) == (False, None, None)
    assert "not reached by 40" in labelprop(*options).stdout


def test_answers_of_one_class_score_as_that_class(labelprop):
    write_table("rare.csv", np.arange(400).reshape(200, 2), ["rare"] * 2 + ["common"] * 198)
    result = labelprop.json("sweep", "rare.csv", "--recipe", "random", "--budget", 1, "--trials", 3)
    assert result["results"][0]["mean"] == pytest.approx(0.99)


def test_threads_do_not_matter(labelprop):
    assert labelprop.json(*SMALL, "--threads", 1) == labelprop.json(*SMALL, "--threads", 3)


def test_a_killed_sweep_resumes(labelprop):
    options = ["sweep", "--budget", "10,20", "--trials", "12", "--out"]
    log = Path("cut/trials.csv")
    with subprocess.Popen([PROGRAM, *options, "cut", "--threads", "1"]) as process:
        while process.poll() is None and (not log.exists() or log.read_text().count("\n") < 4):
            time.sleep(0.002)
        process.kill()
    kept = log.read_text().splitlines()[:3]
    assert labelprop.json(*options, "cut") == labelprop.json(*options, "whole")
    assert trials("cut") == trials("whole")
    assert set(kept) < set(log.read_text().splitlines())


def test_finished_trials_are_reused_but_a_cut_line_is_not(labelprop):
    whole = labelprop.json(*SMALL, "--out", "out")
    rows = read_csv("out/trials.csv")
    write_csv("out/trials.csv", [{**row, "seconds": 123} for row in rows[:9]])
    Path("out/trials.csv").write_bytes(Path("out/trials.csv").read_bytes()[:-5])
    assert labelprop.json(*SMALL, "--out", "out") == whole
    assert [float(row["seconds"]) for row in read_csv("out/trials.csv")].count(123) == 8


@pytest.mark.parametrize("change", ["options", "values", "labels", "version", "file"])
def test_other_results_are_neither_mixed_in_nor_lost(labelprop, change):
    images, labels = digits()
    write_idx_folder("data", images, labels)
    options = ["sweep", "data", "--recipe", "tutorial", "--budget", 20, "--trials", 2]
    labelprop(*options, "--out", "out")
    rows = [{**row, "test_accuracy": 0.5} for row in read_csv("out/trials.csv")]
    if change == "options":
        options += ["--percentile", 50]
    elif change == "version":
        rows = [{**row, "version": "0.0.1"} for row in rows]
    elif change == "file":
        rows = [{"patient": "A", "dose": 3}]
    else:
        (images[5, 3] if change == "values" else labels)[-1] ^= 1
        write_idx_folder("data", images, labels)
    write_csv("out/trials.csv", rows)
    old = Path("out/trials.csv").read_bytes()
    assert labelprop.json(*options, "--out", "out") == labelprop.json(*options, "--out", "fresh")
    assert trials("out") == trials("fresh")
    assert Path("out/trials-1.csv").read_bytes() == old


def test_an_input_is_not_written_over(labelprop):
    write_table("trials.csv", np.arange(40).reshape(20, 2), ["a", "b"] * 10)
    before = Path("trials.csv").read_bytes()
    assert "is an input" in labelprop.error("sweep", "trials.csv", "--out", ".")
    assert os.listdir() == ["trials.csv"]
    assert Path("trials.csv").read_bytes() == before


def test_two_sweeps_cannot_share_a_folder(labelprop):
    os.mkdir("out")
    with open("out/.trials.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another sweep" in labelprop.error(*SMALL, "--out", "out")
    labelprop(*SMALL, "--out", "out")
    assert not Path("out/.trials.lock").exists()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--budget", "10,,20"], 2, "--budget"),
        (["--recipe", "graph,best"], 2, "best"),
        (["--trials", 0], 2, "--trials"),
        (["--seed", 2**32 - 2], 2, "seed"),
        (["--budget", ",".join(map(str, range(1, 1000)))], 2, "2000 settings"),
        (["--no-labels"], 1, "0 of 1347 rows have labels"),
    ],
)
def test_refusals(labelprop, options, status, cause):
    assert cause in labelprop.error("sweep", *options, "--out", "out", status=status)
    assert not os.listdir()


def test_tables_and_plots_are_saved(labelprop):
    result = labelprop.json(*SMALL, "--out", "out")
    mean = f"{100 * result['results'][0]['mean']:.2f}"
    assert f"| committee | 10 | {mean}% |" in Path("out/accuracy.md").read_text()
    assert f"committee & 10 & {mean}\\% &" in Path("out/accuracy.tex").read_text()
    texts = {element.text for element in ET.parse("out/cost.svg").iter()}
    assert {"committee", "tutorial", "random", "Answers (log scale)", "Test accuracy"} <= texts


def test_mpi_gives_the_same_results_and_resumes(labelprop):
    whole = labelprop.json(*SMALL, "--out", "one")
    os.mkdir("three")
    write_csv("three/trials.csv", read_csv("one/trials.csv")[::3])
    done = mpirun("-n", 3, PROGRAM, *SMALL, "--out", "three", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == whole
    assert trials("three") == trials("one")


def test_mpi_refuses_ranks_that_disagree(labelprop):
    done = mpirun("-n", 1, PROGRAM, *SMALL, ":", "-n", 1, PROGRAM, *SMALL, "iris")
    assert done.returncode == 1
    assert "rank 1 has other data" in done.stderr


def test_mpi_is_not_loaded_without_a_launcher(labelprop):
    loaded = labelprop(*SMALL, env={"LD_DEBUG": "files"}).stderr
    assert "libgsl" in loaded
    assert "libmpi" not in loaded
