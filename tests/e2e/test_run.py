import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import answer, digits, read_csv, write_csv, write_idx, write_idx_folder, write_table

IMAGES, LABELS = digits()
RECIPES = ["graph", "tutorial", "random"]


def outputs(folder):
    return [(Path(folder) / name).read_bytes() for name in ("labels.csv", "model.lp")]


@pytest.mark.parametrize("recipe", RECIPES)
def test_only_the_representatives_labels_are_read(labelprop, recipe):
    write_idx_folder("true", IMAGES, LABELS)
    asked = labelprop.json("run", "true", "--recipe", recipe, "--out", "a")["representatives"]
    scrambled = np.random.default_rng(0).integers(0, 30, len(LABELS))
    scrambled[asked] = LABELS[asked]
    write_idx_folder("scrambled", IMAGES, scrambled)
    result = labelprop.json("run", "scrambled", "--recipe", recipe, "--out", "b")
    assert result["pool_accuracy"] < 0.2
    assert outputs("a") == outputs("b")


@pytest.mark.parametrize("recipe", RECIPES)
def test_threads_do_not_change_the_output(labelprop, recipe):
    noise = np.random.default_rng(0).integers(0, 4, (4, *IMAGES.shape))
    write_idx_folder("data", (IMAGES + noise).reshape(-1, 8, 8), np.tile(LABELS, 4))
    for threads in (1, 2, 3):
        labelprop("run", "data", "--recipe", recipe, "--threads", threads, "--out", threads)
    assert outputs("1") == outputs("2") == outputs("3")


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_person_gets_what_the_simulation_gets(labelprop, recipe):
    write_idx_folder("bare", IMAGES, None)
    write_idx_folder("labelled", IMAGES, LABELS)
    options = ["--recipe", recipe, "--seed", 3]
    labelprop("select", "bare", "--answers", "answers.csv", *options)
    assert Image.open("answers.png").width > 1000
    answer("answers.csv", LABELS)
    write_csv("answers.csv", sorted(read_csv("answers.csv"), key=lambda row: row["label"]))
    result = labelprop.json("run", "bare", "--answers", "answers.csv", "--out", "a", *options)
    assert result["pool_accuracy"] is None and result["test_accuracy"] is None
    labelprop("run", "labelled", "--out", "b", *options)
    assert outputs("a") == outputs("b")


def test_answers_may_be_for_any_rows_and_some_may_be_open(labelprop):
    write_idx_folder("data", IMAGES, LABELS)
    write_csv("a.csv", [{"row": r, "label": LABELS[r] if r % 7 else ""} for r in range(100)])
    assert labelprop.json("run", "data", "--answers", "a.csv", "--out", "o")["pool_accuracy"] > 0.8
    for row in read_csv("o/labels.csv")[:100]:
        number = int(row["row"])
        assert (row["source"] == "answer") == bool(number % 7)
        assert row["source"] != "answer" or row["label"] == str(LABELS[number])


def test_the_labelled_rows_of_a_partly_labelled_table_are_the_answers(labelprop):
    write_table("t.csv", IMAGES.reshape(-1, 64), [*LABELS[:80], *[""] * (len(LABELS) - 80)])
    result = labelprop.json("run", "t.csv")
    assert result["representatives"] == list(range(80))
    assert result["pool_accuracy"] is None


def test_predict_agrees_with_the_test_accuracy(labelprop):
    write_idx_folder("data", IMAGES, LABELS)
    result = labelprop.json("run", "data", "--out", "o")
    printed = labelprop("predict", "o/model.lp", "data").stdout
    assert printed.startswith("row,label,confidence\n")
    predicted = np.loadtxt(io.StringIO(printed), delimiter=",", skiprows=1)[:, 1]
    assert np.mean(predicted == LABELS[-400:]) == pytest.approx(result["test_accuracy"])


def test_noise_makes_that_share_of_the_answers_wrong(labelprop):
    result = labelprop.json("run", "--recipe", "random", "--noise", 0.2)
    assert result["propagated_accuracy"] == pytest.approx(0.8)


def test_a_budget_above_the_distinct_rows_asks_each_once(labelprop):
    write_table("t.csv", [[i % 9, i % 9 % 2] for i in range(17)])
    done = labelprop("select", "t.csv", "--answers", "a.csv")
    assert "9 distinct rows" in done.stderr
    assert sorted(int(row["row"]) % 9 for row in read_csv("a.csv")) == list(range(9))


def test_one_class_is_refused_by_name(labelprop):
    write_csv("a.csv", [{"row": 1, "label": "Cat"}, {"row": 2, "label": "cat "}])
    assert "one class" in labelprop.error("run", "--answers", "a.csv")


@pytest.mark.parametrize("fault", ["missing", "cut", "mismatched"])
def test_a_bad_file_is_named_and_nothing_is_written(labelprop, fault):
    write_idx_folder("data", IMAGES, LABELS)
    labels = Path("labels.gz")
    if fault == "cut":
        labels.write_bytes(Path("data/train-labels-idx1-ubyte.gz").read_bytes()[:-20])
    if fault == "mismatched":
        write_idx(labels, LABELS[:10])
    assert "labels.gz" in labelprop.error("run", "data", "--labels", labels, "--out", "o")
    assert not Path("o").exists()


def test_an_input_is_never_written_over(labelprop):
    write_table("t.csv", IMAGES.reshape(-1, 64), LABELS)
    shutil.copy("t.csv", "labels.csv")
    assert "is an input" in labelprop.error("run", "labels.csv", "--out", ".")
    assert Path("labels.csv").read_bytes() == Path("t.csv").read_bytes()


@pytest.mark.parametrize(
    "arguments",
    [["fly"], ["run", "--budget", "0"], ["run", "--recipe", "x"], ["run", "--wat"], ["predict"]],
)
def test_wrong_usage_exits_with_2(labelprop, arguments):
    assert labelprop.error(*arguments, status=2).startswith("labelprop: ")
