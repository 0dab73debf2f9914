"""Later questions, doubtful answers and audits."""

from pathlib import Path

import numpy as np
import pytest
from formats import write_pictures
from labelling import saved
from support import answer, digits, read_csv, write_csv, write_idx, write_table

IMAGES, LABELS = digits()
JOB = ("images.gz", "--labels", "labels.gz", "--answers", "a.csv")


@pytest.fixture
def first(labelprop):
    """The first 50 questions, answered."""
    write_idx("images.gz", IMAGES)
    write_idx("labels.gz", LABELS)
    rows = labelprop.json("select", *JOB)["representatives"]
    answer("a.csv", LABELS)
    return rows


def test_later_questions_never_repeat_and_cut_the_errors(labelprop, first):
    before = labelprop.json("run", *JOB)["pool_accuracy"]
    for _ in range(3):
        labelprop("select", *JOB, "--budget", 25)
        answer("a.csv", LABELS)
    assert len(read_csv("a.csv")) == len(saved()) == 125
    assert 1 - labelprop.json("run", *JOB)["pool_accuracy"] < 0.6 * (1 - before)


def test_later_questions_depend_on_neither_threads_nor_the_datas_labels(labelprop, first):
    Path("b.csv").write_bytes(Path("a.csv").read_bytes())
    labelprop("select", *JOB, "--threads", 1)
    labelprop("select", "images.gz", "--answers", "b.csv", "--threads", 3)
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()


@pytest.mark.parametrize("unseen", [0, 5, 8])
def test_a_class_without_an_answer_is_asked_about(labelprop, first, unseen):
    write_csv("a.csv", [line for line in read_csv("a.csv") if line["label"] != str(unseen)])
    assert unseen in LABELS[labelprop.json("select", *JOB, "--budget", 3)["representatives"]]


def test_unreached_rows_are_asked_about_first(labelprop):
    points = np.random.default_rng(0).normal(size=(400, 2))
    points[300:] += 1000
    write_table("t.csv", points)
    write_csv("a.csv", [{"row": row, "label": points[row, 0] > 0} for row in range(20)])
    assert labelprop.json("select", "t.csv", *JOB[3:], "--budget", 1)["representatives"][0] >= 300


@pytest.mark.parametrize("recipe", ["committee", "graph", "tutorial"])
def test_later_questions_end_with_the_distinct_rows(labelprop, recipe):
    write_table("t.csv", [[i % 9, i % 9 % 2] for i in range(17)])
    write_csv("a.csv", [{"row": 0, "label": "a"}, {"row": 8, "label": "b"}])
    labelprop("select", "t.csv", *JOB[3:], "--recipe", recipe)
    assert sorted(row % 9 for row in saved("purpose")) == list(range(9))


def test_rounds_ask_what_a_person_would_be_asked(labelprop, first):
    later = labelprop.json("select", *JOB)["representatives"]
    result = labelprop.json("run", *JOB[:3], "--budget", 100, "--rounds", 2)
    assert result["representatives"] == first + later


def test_short_rounds_have_their_share_of_noise(labelprop):
    result = labelprop.json("run", "--recipe", "random", "--noise", 0.08, "--rounds", 10)
    assert result["propagated_accuracy"] == pytest.approx(0.92)


def test_slips_lead_the_review_and_are_mentioned_but_not_changed(labelprop, first):
    assert "doubtful" not in labelprop("run", *JOB).stderr
    slips = {row: str((LABELS[row] + 3) % 10) for row in first[::10]}
    write_csv("a.csv", [{"row": row, "label": slips.get(row, LABELS[row])} for row in first])
    before = Path("a.csv").read_bytes()
    doubtful = labelprop.json("review", *JOB)["doubtful"]
    assert sorted(doubt["row"] for doubt in doubtful) == sorted(first)
    assert slips.items() <= {doubt["row"]: doubt["label"] for doubt in doubtful[:10]}.items()
    worst = doubtful[0]["row"]
    assert doubtful[0]["suggested"] == str(LABELS[worst])
    assert labelprop("review", *JOB).stdout.splitlines()[1].split()[0] == str(worst)
    assert f"row {worst} is doubtful" in labelprop("run", *JOB, "--out", "o").stderr
    assert read_csv("o/labels.csv")[worst]["label"] == slips[worst]
    assert Path("a.csv").read_bytes() == before


def test_audit_rows_are_new_and_spread_evenly_and_never_train(labelprop, first):
    labelprop("run", *JOB, "--out", "before")
    added = labelprop.json("select", *JOB, "--audit", 400)
    rows = added["audit_rows"]
    assert added["representatives"] == [] and len({*rows, *first}) == 450
    assert np.histogram(rows, 4, (0, len(LABELS)))[0].min() > 70
    lies = LABELS.copy()
    lies[rows[:100]] = 77
    answer("a.csv", lies)
    audit = labelprop.json("run", *JOB, "--out", "after")["audit"]
    assert audit["low"] < 0.75 < audit["high"] and audit["high"] - audit["low"] < 0.1
    for row, (before, after) in enumerate(
        zip(read_csv("before/labels.csv"), read_csv("after/labels.csv"), strict=True)
    ):
        given = {"label": str(lies[row]), "confidence": "1.0000", "source": "answer"}
        assert after == ({**before, **given} if row in rows else before)
    models = [
        labelprop.json("predict", f"{o}/model.lp", JOB[0], *JOB[1:3]) for o in ("before", "after")
    ]
    assert models[0] == models[1]


def test_unanswered_audit_rows_count_both_ways(labelprop, first):
    rows = labelprop.json("select", *JOB, "--audit", 100)["audit_rows"]
    answer("a.csv", ["" if row in rows[:30] else label for row, label in enumerate(LABELS)])
    audit = labelprop.json("run", *JOB)["audit"]
    assert (audit["rows"], audit["unanswered"]) == (70, 30)
    assert audit["accuracy"] > 0.95 and audit["low"] < 0.62 and audit["high"] > 0.98
    assert "counting 30 unanswered rows both ways" in labelprop("run", *JOB).stdout


def test_lines_without_fingerprints_go_by_their_file_names(labelprop):
    write_pictures("photos", IMAGES[:40] * 15)
    labelprop("select", "photos", *JOB[3:], "--budget", 5)
    asked, command = saved("file"), ("select", "photos", *JOB[3:], "--size", "6x6", "--audit", 1)
    write_csv("a.csv", [{"row": 0, "label": "", "file": name} for name in asked.values()])
    labelprop(*command)
    assert asked.items() < saved("file").items()


def test_the_contact_sheet_never_joins_the_pictures(labelprop):
    write_pictures("photos", IMAGES[:40] * 15)
    command = ("select", "photos", "--answers", "photos/a.csv", "--budget", 5)
    assert "would become a row" in labelprop(*command).stderr
    assert labelprop.json(*command)["rows"] == 40
