"""The default recipe on tables: it learns from the answers, and no one value decides its result."""

import struct
from pathlib import Path

import numpy as np
import pytest
from support import answer, read_csv, write_csv, write_table


def blobs(rows=900, columns=6, deviation=0.5):
    random = np.random.default_rng(0)
    labels = np.arange(rows) % 3
    centres = 2 * np.tile(np.eye(3), columns // 3)
    return centres[labels] + deviation * random.normal(size=(rows, columns)), labels


def one_telling_column(rows=2000):
    x = np.random.default_rng(0).normal(size=(rows, 12))
    return x, (x[:, 4] > 0.3).astype(int)


def pool(labelprop, *arguments):
    labelprop("run", "t.csv", *arguments, "--out", "o")
    return read_csv("o/labels.csv")


def model_array(path, wanted):
    content, at = Path(path).read_bytes(), 16
    while True:
        name, kind, rows, columns = struct.unpack_from("<32sIII", content, at)
        values = np.frombuffer(content, ["u1", "f4", "i4", "f8"][kind], rows * columns, at + 44)
        if name.rstrip(b"\0").decode() == wanted:
            return values.reshape(rows, columns)
        at += 44 + values.nbytes


def test_a_class_that_hangs_on_one_column_is_learned_and_saved(labelprop):
    x, labels = one_telling_column(2500)
    write_table("t.csv", x[:2000], labels[:2000])
    write_table("test.csv", x[2000:], labels[2000:])
    job = ("run", "t.csv", "--test", "test.csv", "--budget", 100, "--rounds", 3)
    result = labelprop.json(*job)
    assert result["pool_accuracy"] > 0.98 and result["test_accuracy"] > 0.96
    assert labelprop.json(*job, "--recipe", "graph")["pool_accuracy"] < 0.9
    assert result["estimated_accuracy"] == pytest.approx(result["pool_accuracy"], abs=0.08)


def test_answers_at_the_border_teach(labelprop):
    x, labels = one_telling_column()
    write_table("t.csv", x, labels)
    rows = [*range(30), *np.argsort(abs(x[30:, 4] - 0.3))[:100] + 30]
    write_csv("a.csv", [{"row": row, "label": labels[row]} for row in rows])
    assert labelprop.json("run", "t.csv", "--answers", "a.csv")["pool_accuracy"] > 0.98


def test_the_estimate_reads_no_true_label(labelprop):
    x, labels = blobs(deviation=1.2)
    write_table("t.csv", x, labels)
    labelprop("select", "t.csv", "--answers", "a.csv")
    answer("a.csv", labels)
    known, blind = (
        labelprop.json("run", "t.csv", "--answers", "a.csv", *more)
        for more in ([], ["--no-labels"])
    )
    assert blind["pool_accuracy"] is None
    assert blind["estimated_accuracy"] == known["estimated_accuracy"]
    assert known["estimated_accuracy"] == pytest.approx(known["pool_accuracy"], abs=0.1)


@pytest.mark.parametrize("recipe", ["committee", "graph"])
@pytest.mark.parametrize("flaw", ["row", "cell", "code", "nearly constant", "heap"])
def test_no_one_value_decides(labelprop, recipe, flaw):
    x, labels = blobs()
    if flaw == "row":
        x[7] = 1e6
    elif flaw == "cell":
        x[7, 2] = -1e9
    elif flaw == "code":
        x[np.random.default_rng(1).random(x.shape) < 0.01] = -9999
    elif flaw == "heap":
        x, labels = np.r_[x, np.tile(x[0], (5000, 1))], np.r_[labels, [labels[0]] * 5000]
    else:
        x = np.c_[x, np.arange(len(x)) == 5]
    write_table("t.csv", x, labels)
    given = [int(row["label"]) for row in pool(labelprop, "--recipe", recipe)]
    assert np.mean(given[:900] == labels[:900]) > 0.96
    assert ("row 7 has" in labelprop("run", "t.csv").stderr) == (flaw in ("row", "cell"))


def test_coin_flips_get_no_confidence(labelprop):
    random = np.random.default_rng(0)
    write_table("t.csv", random.integers(2, size=(3000, 8)), random.integers(2, size=3000))
    estimates = [
        labelprop.json("run", "t.csv", "--seed", s)["estimated_accuracy"] for s in range(4)
    ]
    assert np.mean(estimates) < 0.62


def test_among_equal_rows_the_one_that_differs_is_doubted(labelprop):
    x, labels = blobs()
    x[:30:3] = x[0]
    write_table("t.csv", x)
    write_csv("a.csv", [{"row": row, "label": 1 if row == 9 else labels[row]} for row in range(45)])
    first, second = labelprop.json("review", "t.csv", "--answers", "a.csv")["doubtful"][:2]
    assert (first["row"], first["suggested"], first["strong"]) == (9, "0", True)
    assert second["doubt"] < 0.5


@pytest.mark.parametrize("recipe", ["committee", "graph"])
def test_one_answer_on_each_of_two_close_circles_is_enough(labelprop, recipe):
    angles = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    circle = np.c_[np.cos(angles), np.sin(angles)]
    write_table("t.csv", np.r_[circle, 0.8 * circle])
    write_csv("a.csv", [{"row": 0, "label": "outer"}, {"row": 160, "label": "inner"}])
    given = [row["label"] for row in pool(labelprop, "--answers", "a.csv", "--recipe", recipe)]
    assert given == ["outer"] * 100 + ["inner"] * 100


def test_a_rare_class_is_found(labelprop):
    random = np.random.default_rng(0)
    x = random.normal(size=(4000, 6))
    labels = np.where(x[:, 0] + x[:, 1] > 3, "rare", "usual")
    write_table("t.csv", x)
    rows = {*range(40), *np.flatnonzero(labels == "rare")[:2]}
    write_csv("a.csv", [{"row": row, "label": labels[row]} for row in rows])
    job = ("select", "t.csv", "--answers", "a.csv", "--budget", 20, "--find")
    found = []
    for _ in range(2):
        found += labelprop.json(*job, "rare")["representatives"]
        answer("a.csv", labels)
    assert np.mean(labels == "rare") < 0.02 and np.mean(labels[found] == "rare") > 0.6
    assert "no answer that trains names the class 'other'" in labelprop.error(*job, "other")


def test_answers_of_one_class_lead_to_more_questions(labelprop):
    x = np.random.default_rng(0).normal(size=(500, 2))
    write_table("t.csv", x, x[:, 0] > 2.2)
    done = labelprop("run", "t.csv", "--budget", 3)
    assert "all named one class" in done.stderr and "in 2 classes" in done.stdout


@pytest.mark.parametrize("rows", [12, 60, 500])
def test_a_model_holds_no_row(labelprop, rows):
    x, labels = blobs(rows)
    x[1] = 50
    write_table("t.csv", x, labels)
    labelprop("run", "t.csv", "--features", "raw", "--budget", 9, "--out", "o")
    landmarks = model_array("o/model.lp", "landmarks")
    assert len(landmarks) <= rows / 4
    assert np.linalg.norm(x[:, None] - landmarks, axis=2).min() > 0.05


@pytest.mark.parametrize("method", ["committee", "graph", "cluster"])
def test_a_far_blob_without_answers_is_unreached(labelprop, method):
    x = np.random.default_rng(0).normal(size=(400, 3))
    x[200:] += 30
    write_table("t.csv", x)
    write_csv("a.csv", [{"row": row, "label": "ab"[int(x[row, 0] > 0)]} for row in range(20)])
    sources = [
        row["source"] for row in pool(labelprop, "--answers", "a.csv", "--propagate", method)
    ]
    assert set(sources[200:]) == {"unreached"} and "unreached" not in sources[:200]


def test_exact_classes_that_differ_in_case_are_two(labelprop):
    x, labels = one_telling_column(600)
    write_table("t.csv", x, np.array(["cat", "Cat"])[labels])
    done = labelprop("run", "t.csv", "--exact-labels", "--rounds", 2, "--out", "o")
    assert "one class" not in done.stderr
    assert [row["source"] for row in read_csv("o/labels.csv")].count("answer") == 50
