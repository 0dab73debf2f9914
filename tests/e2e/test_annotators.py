"""More than one person: shared and separate files, disputes, and agreement."""

from collections import Counter
from pathlib import Path

import pytest
from labelling import Server
from support import digits, read_csv, write_csv, write_idx

IMAGES, LABELS = digits()


@pytest.fixture(autouse=True)
def pool(labelprop):
    write_idx("bare.gz", IMAGES)


def write_answers(path, labels):
    write_csv(path, [{"row": row, "label": label} for row, label in labels.items()])


def label_in_turns(servers):
    while True:
        for server in servers:
            server.open_rows()
            server.call("follow", {})
        waiting = [(server, server.open_rows()) for server in servers]
        if not any(rows for _, rows in waiting):
            return
        for server, rows in waiting:
            for row in rows:
                server.answer(row, str(LABELS[row]))


@pytest.mark.parametrize("files", [("a.csv", "a.csv"), ("ann.csv", "bob.csv")])
def test_annotators_get_different_questions_but_for_an_overlap(labelprop, files):
    with (
        Server("bare.gz", "--answers", files[0], "--annotator", "ann") as ann,
        Server("bare.gz", "--answers", files[1], "--annotator", "bob") as bob,
    ):
        label_in_turns([ann, bob])
    lines = [line for path in set(files) for line in read_csv(path)]
    assert Counter(line["annotator"] for line in lines if line["label"]) == {"ann": 50, "bob": 50}
    given = [word for path in set(files) for word in ("--answers", path)]
    agreement = labelprop.json("review", "bare.gz", *given)["agreement"]
    # Those who do not see each other's files also meet by chance, at the few hard rows.
    assert 5 <= agreement["shared"] <= (7 if files[0] == files[1] else 20)
    assert (agreement["kappa"], agreement["disputed"]) == (1, [])
    assert (
        labelprop.json("run", "bare.gz", *given)["sources"]["answer"] == 100 - agreement["shared"]
    )


def test_questions_that_are_nobodys_are_shared_out(labelprop):
    asked = labelprop.json("select", "bare.gz", "--answers", "a.csv", "--budget", 40)
    job = ("bare.gz", "--answers", "a.csv", "--budget", 25, "--annotator")
    with Server(*job, "ann") as ann:
        first = set(ann.open_rows())
        with Server(*job, "bob") as bob:
            second = set(bob.open_rows())
    assert len(first & second) == 2 and first ^ second < set(asked["representatives"])


def test_a_dispute_does_not_train_until_a_majority_or_a_decision(labelprop):
    truth = dict(enumerate(map(str, LABELS[:40])))
    write_answers("ann.csv", truth)
    write_answers("bob.csv", {**truth, 3: "8", 4: "9"})
    write_answers("cy.csv", {3: "8"})
    both = ("bare.gz", "--answers", "ann.csv", "--answers", "bob.csv")

    def labels(*job):
        labelprop("run", *job, "--out", "o")
        return [(line["label"], line["source"]) for line in read_csv("o/labels.csv")[3:5]]

    agreement = labelprop.json("review", *both)["agreement"]
    said = Counter(truth.values()), Counter(line["label"] for line in read_csv("bob.csv"))
    chance = sum(said[0][name] * said[1][name] for name in said[0]) / 40**2
    assert agreement["kappa"] == pytest.approx((38 / 40 - chance) / (1 - chance))
    assert agreement["disputed"] == [3, 4]
    assert "ann.csv: 3   bob.csv: 8" in labelprop("review", *both).stdout
    assert "answer" not in [source for _, source in labels(*both)]
    assert labels(*both, "--answers", "cy.csv")[0] == ("8", "answer")
    assert labelprop.json("export", *both, "--out", "e.csv")["labelled"] == 38

    labelprop("review", *both, "--answers", "cy.csv", "--merged", "all.csv")
    with Server("bare.gz", "--answers", "all.csv", "--budget", 1) as server:
        server.open_rows()
        server.call("decisions", [{"row": r, "was": None, "label": truth[r]} for r in (3, 4)])
    assert labels("bare.gz", "--answers", "all.csv") == [("3", "answer"), ("4", "answer")]
    decided = Path("all.csv").read_bytes()
    assert "exists" in labelprop.error("review", *both, "--merged", "all.csv", status=2)
    assert Path("all.csv").read_bytes() == decided


def test_commands_that_write_refuse_several_files(labelprop):
    for command in ("label", "select"):
        job = (command, "bare.gz", "--answers", "a.csv", "--answers", "b.csv")
        assert "one --answers" in labelprop.error(*job, status=2)
