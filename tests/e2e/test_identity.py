"""Answers and labels stay with their rows while the data changes."""

import csv
import os
import random
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import ROOT, read_csv, write_csv

FIXTURES = ROOT / "tests" / "fixtures"


def draw(path, seed, size=(16, 16), colour=False):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    shape = (*size, 3) if colour else size
    pixels = np.random.default_rng(seed).integers(0, 256, shape, dtype=np.uint8)
    Image.fromarray(pixels).save(path)


def make_folder(count=20):
    for number in range(count):
        draw(f"p/{number:02}.png", number)


def make_row(rng, **first):
    return {**first, "x": round(rng.gauss(0, 1), 4), "y": round(rng.gauss(0, 1), 4),
            "kind": rng.choice("abc")}  # fmt: skip


def make_table(count=30, name=lambda i: f"C{7 * i:03}"):
    rng = random.Random(0)
    rows = [make_row(rng, **({"id": name(i)} if name else {})) for i in range(count)]
    write_csv("d.csv", rows)
    return rows


def rewrite(labelprop, data, *options, path="a.csv"):
    """Has the file written anew, without the question that this takes, and gives the notes."""
    before = len(read_csv(path))
    done = labelprop("select", data, "--answers", path, "--audit", 1, *options)
    lines = read_csv(path)
    kept = [line for line in lines if line["purpose"] != "audit"]
    assert len(kept) == before
    write_csv(path, kept)
    return done.stderr


def give(labelprop, data, rows, *options):
    """Answers each of the rows with a label of its own."""
    write_csv("a.csv", [{"row": row, "label": f"was{row}"} for row in rows])
    rewrite(labelprop, data, *options)


def placed(column="row"):
    lines = read_csv("a.csv")
    return {a["label"]: a[column] for a in lines if not a["content_key"].startswith("gone")}


def test_a_deleted_picture_is_named_kept_and_welcomed_back(labelprop):
    make_folder()
    give(labelprop, "p", [1, 5, 9])
    os.rename("p/05.png", "away.png")
    assert "'05.png'" in rewrite(labelprop, "p")
    assert placed() == {"was1": "1", "was9": "8"}
    os.rename("away.png", "p/back.png")
    rewrite(labelprop, "p")
    assert placed("file") == {"was1": "01.png", "was5": "back.png", "was9": "09.png"}


def test_swapped_and_reused_names_do_not_take_answers_along(labelprop):
    make_folder()
    give(labelprop, "p", [1, 2, 3, 4])
    for old, new in (("01", "x"), ("02", "01"), ("x", "02")):
        os.rename(f"p/{old}.png", f"p/{new}.png")
    draw("p/03.png", 99)
    assert "replaced by other content: '03.png'" in rewrite(labelprop, "p")
    assert placed("file") == {"was1": "02.png", "was2": "01.png", "was4": "04.png"}
    write_csv("a.csv", [{**line, "fingerprint": ""} for line in read_csv("a.csv")[-1:]])
    rewrite(labelprop, "p")
    assert placed("file") == {"was3": "03.png"}


def test_a_picture_that_is_saved_again_keeps_its_answer(labelprop):
    make_folder()
    give(labelprop, "p", [1, 2, 3, 4])
    Image.open("p/01.png").resize((32, 32), Image.NEAREST).save("p/01.png")
    Image.open("p/02.png").copy().save("p/02.png", compress_level=0)
    assert "changed" in rewrite(labelprop, "p")
    assert placed() == {"was1": "1", "was2": "2", "was3": "3", "was4": "4"}


def test_equal_pictures_keep_their_own_answers(labelprop):
    make_folder(6)
    shutil.copy("p/01.png", "p/04.png")
    give(labelprop, "p", [4, 1])
    os.mkdir("p/a")
    os.rename("p/04.png", "p/a/04.png")
    os.rename("p/01.png", "p/z.png")
    rewrite(labelprop, "p", "--no-labels")
    assert placed("file") == {"was4": "a/04.png", "was1": "z.png"}


@pytest.mark.parametrize(
    ("data", "options"),
    [("p", ["--size", "8x8"]), ("d.csv", ["--ignore", "x"]), ("d.csv", ["--keep", "id"])],
)
def test_reading_options_change_nothing(labelprop, data, options):
    make_folder()
    make_table(name=lambda i: 7 * i)
    give(labelprop, data, [3, 4])
    assert "a.csv" not in rewrite(labelprop, data, *options)
    assert "a.csv" not in rewrite(labelprop, data)
    assert placed() == {"was3": "3", "was4": "4"}


def test_rows_that_are_equal_as_floats_are_told_apart(labelprop):
    rows = [{"time": 1700000000.5 + i, "flag": i // 150} for i in range(300)]
    write_csv("d.csv", rows)
    give(labelprop, "d.csv", [20, 150, 299])
    shutil.copy("a.csv", "new.csv")
    old = [{k: a[k] for k in ("row", "label", "fingerprint")} for a in read_csv("a.csv")]
    write_csv("d.csv", rows[10:])
    rewrite(labelprop, "d.csv")
    assert placed() == {"was20": "10", "was150": "140", "was299": "289"}
    write_csv("old.csv", old)
    assert "cannot tell them apart" in labelprop.error("run", "d.csv", "--answers", "old.csv")


def test_names_win_over_stale_numbers(labelprop):
    rng = random.Random(0)
    write_csv("d.csv", [make_row(rng, file=f"{19 - i}.png") for i in range(20)])
    write_csv("a.csv", [{"row": i, "label": f"was{i}", "file": f"{i}.png"} for i in range(2)])
    rewrite(labelprop, "d.csv")
    assert placed() == {"was0": "19", "was1": "18"}
    assert list(read_csv("a.csv")[0]).count("file") == 1 and "data:file" not in read_csv("a.csv")[0]


@pytest.mark.parametrize("answered", [[2, 10, 20], [2, 3, 10]])
def test_a_renumbered_counter_is_not_trusted(labelprop, answered):
    rows = make_table(name=lambda i: i + 1)
    give(labelprop, "d.csv", answered)
    del rows[10]
    write_csv("d.csv", [{**row, "id": i + 1} for i, row in enumerate(rows)])
    for _ in range(2):
        assert "'11'" in rewrite(labelprop, "d.csv")
        assert placed() == {f"was{i}": str(i - (i > 10)) for i in answered if i != 10}


def test_a_deleted_rows_answer_does_not_pass_to_its_twin(labelprop):
    rows = make_table()
    rows[6] = {**rows[5], "id": rows[6]["id"]}
    write_csv("d.csv", rows)
    give(labelprop, "d.csv", [1, 2, 5])
    write_csv("d.csv", rows[:5] + rows[6:])
    rewrite(labelprop, "d.csv")
    assert placed() == {"was1": "1", "was2": "2"}


def test_ids_that_a_spreadsheet_has_stripped_still_serve(labelprop):
    rows = make_table(name=lambda i: f"{3 * i:05}")
    give(labelprop, "d.csv", [1, 2, 5])
    write_csv("a.csv", [{**line, "id": int(line["id"])} for line in read_csv("a.csv")])
    rows[5]["x"] = 9
    write_csv("d.csv", rows[::-1])
    rewrite(labelprop, "d.csv")
    assert placed("id") == {"was1": "00003", "was2": "00006", "was5": "00015"}


@pytest.mark.parametrize("name", [None, lambda i: i, lambda i: f"C{i}"])
def test_a_table_may_gain_a_column_but_not_be_another(labelprop, name):
    rows = make_table(name=name)
    give(labelprop, "d.csv", [1, 2, 5, 8])
    write_csv("d.csv", [{**row, "z": i % 7} for i, row in enumerate(rows)])
    rewrite(labelprop, "d.csv")
    assert placed() == {f"was{i}": str(i) for i in (1, 2, 5, 8)}
    write_csv("d.csv", [{**row, **make_row(random.Random(i + 1))} for i, row in enumerate(rows)])
    assert "other data" in labelprop.error("run", "d.csv", "--answers", "a.csv")


def test_lines_carry_fields_beside_the_users_columns_but_no_true_label(labelprop):
    rows = [{**row, "purpose": "car", "label": "secret"} for row in make_table()]
    write_csv("d.csv", rows)
    write_csv("a.csv", [{"row": 3, "label": "mine", "kind": "my own", "note": "hm"}])
    for _ in range(2):
        rewrite(labelprop, "d.csv")
        (line,) = read_csv("a.csv")
        assert (line["id"], float(line["x"])) == (rows[3]["id"], rows[3]["x"])
        assert (line["data:kind"], line["data:purpose"]) == (rows[3]["kind"], "car")
        assert (line["kind"], line["note"]) == ("my own", "hm")
        assert len(read_csv("a.csv", dict_rows=False)[0]) == len(line) == 13
    assert "secret" not in Path("a.csv").read_text()


def as_a_spreadsheet(cell):
    try:
        return f"{float(cell):.15G}"
    except ValueError:
        return "01/05/24" if cell in ("2024-01-05", "1/2", "SEPT2") else cell


def test_labels_and_a_byte_order_mark_survive_a_spreadsheet(labelprop):
    labels = ["007", "7", "1.10", "1.1", "1e3", "2024-01-05", "=x", "+1", "1" * 20, "1/2", "SEPT2"]
    labels += ["'007", "-1/2"]
    write_csv("a.csv", [{"row": row, "label": label} for row, label in enumerate(labels)])
    rewrite(labelprop, "iris")
    cells = [map(as_a_spreadsheet, line) for line in read_csv("a.csv", dict_rows=False)]
    with open("a.csv", "w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(cells)
    labelprop("select", "iris", "--answers", "a.csv", "--audit", 1)
    assert Path("a.csv").read_bytes().startswith(b"\xef\xbb\xbfrow,")
    labelprop("run", "iris", "--answers", "a.csv", "--out", "o")
    delivered = [line["label"] for line in read_csv("o/labels.csv")[: len(labels)]]
    assert delivered == [f"'{label}" if label in ("=x", "-1/2") else label for label in labels]


def test_a_label_that_was_rounded_is_noticed(labelprop):
    write_csv("a.csv", [{"row": 0, "label": "1.23456789012346E+019"}])
    assert "spreadsheet" in rewrite(labelprop, "iris")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("data", ["mixed.csv", "pictures"])
def test_stored_answers_open_whole(labelprop, version, data):
    stored = FIXTURES / f"answers-{version}" / f"{Path(data).stem}-answers.csv"
    shutil.copy(stored, "a.csv")
    done = labelprop("select", FIXTURES / "answers-1" / data, "--answers", "a.csv", "--audit", 1)
    assert "a.csv:" not in done.stderr or (version, data) == (1, "pictures")
    old, new = read_csv(stored), read_csv("a.csv")[:-1]
    assert [(a["row"], a["label"], a["purpose"]) for a in old] == [
        (a["row"], a["label"], a["purpose"]) for a in new
    ]
    assert version == 1 or [a["content_key"] for a in old] == [a["content_key"] for a in new]


def test_version_1_needs_no_longer_ignore_a_column_with_gaps(labelprop):
    rows = [{**row, "age": i or ""} for i, row in enumerate(make_table(name=None))]
    write_csv("d.csv", rows)
    give(labelprop, "d.csv", [3, 4], "--ignore", "age")
    old = [{k: a[k] for k in ("row", "label", "fingerprint")} for a in read_csv("a.csv")]
    write_csv("a.csv", old)
    write_csv("d.csv", rows[::-1])
    rewrite(labelprop, "d.csv")
    assert placed() == {"was3": "26", "was4": "25"}


# ---- Files of labels ----


def labels_of(labelprop, data, *options):
    done = labelprop("export", data, "--labels", "l.csv", *options, "--out", "x.npz")
    with np.load("x.npz") as arrays:
        return dict(zip(arrays["file_names"], arrays["y"], strict=True)), done.stderr


def test_labels_of_a_deleted_picture_are_named(labelprop):
    make_folder(4)
    write_csv("l.csv", [{"file": f"{i:02}.png", "label": f"c{i}"} for i in (0, 1, 2)])
    os.remove("p/01.png")
    labels, notes = labels_of(labelprop, "p")
    assert labels == {"00.png": "c0", "02.png": "c2", "03.png": ""} and "'01.png'" in notes


@pytest.mark.parametrize(
    "spell",
    [
        lambda name: f"/data/upload/3/{hash(name) % 9999:x}-{name}",
        lambda name: f"C:\\photos\\{name.upper()}",
        lambda name: unicodedata.normalize("NFD", name),
        lambda name: "http://host/" + name.replace("é", "%C3%A9"),
    ],
)
def test_labels_from_another_tool(labelprop, spell):
    names = [f"é{i}.png" for i in (1, 2, 11, 12)]
    for seed, name in enumerate(names):
        draw(f"p/{name}", seed)
    lines = [{"choice": f"c{n}", "id": i + 1, "image": spell(n)} for i, n in enumerate(names[::-1])]
    write_csv("l.csv", lines)
    assert labels_of(labelprop, "p", "--label-column", "choice")[0] == {n: f"c{n}" for n in names}


def test_a_namesake_in_another_folder_is_not_taken(labelprop):
    for seed, name in enumerate(["a/1", "a/2", "b/2", "b/3"]):
        draw(f"p/{name}.png", seed)
    write_csv("l.csv", [{"file": f"{n}.png", "label": n} for n in ("a/1", "a/2", "b/2", "a/3")])
    assert labels_of(labelprop, "p")[0]["b/3.png"] == ""


def test_each_fault_of_a_labels_file_has_its_own_message(labelprop):
    make_folder(3)
    write_csv("l.csv", [{"file": "01.png", "label": label} for label in "ab"])
    assert "labelled twice, as 'a' and as 'b'" in labelprop.error("info", "p", "--labels", "l.csv")
    write_csv("l.csv", [{"file": f"x{label}.png", "label": label} for label in "ab"])
    assert "other data" in labelprop.error("info", "p", "--labels", "l.csv")


@pytest.mark.parametrize("key", ["row", "id", "file"])
def test_score_pairs_by_key(labelprop, key):
    names = {"row": range(30), "id": range(7, 97, 3), "file": [f"{i}.png" for i in range(30)]}
    lines = [{key: name, "label": "abc"[i % 3]} for i, name in enumerate(names[key])]
    for path in ("a.csv", "b.csv"):
        random.Random(path).shuffle(lines)
        write_csv(path, lines)
    assert "30 of 30" in labelprop("score", "a.csv", "b.csv").stdout


def test_confidence_and_source_follow_their_labels_into_an_export(labelprop):
    rows = make_table()
    give(labelprop, "d.csv", [1, 2])
    labelprop("run", "d.csv", "--answers", "a.csv", "--out", "o")
    write_csv("d.csv", rows[::-1])
    labelprop("export", "d.csv", "--labels", "o/labels.csv", "--out", "x.csv")
    wanted = ("id", "label", "confidence", "source")
    before, after = read_csv("o/labels.csv"), read_csv("x.csv")[::-1]
    assert [[a[k] for k in wanted] for a in after] == [[a[k] for k in wanted] for a in before]


# ---- Audits ----


def test_an_audit_is_of_the_earlier_pool_until_it_is_topped_up(labelprop):
    rng = random.Random(1)
    rows = [{"x": rng.gauss(9 * (i // 200), 1), "y": rng.gauss(0, 1)} for i in range(600)]

    def audit(more=0):
        if more:
            labelprop("select", "d.csv", "--answers", "a.csv", "--audit", more, "--seed", more)
        lines = read_csv("a.csv")
        write_csv("a.csv", [{**a, "label": "abc"[int(a["row"]) // 200]} for a in lines])
        return labelprop.json("run", "d.csv", "--answers", "a.csv")["audit"]

    write_csv("d.csv", rows[:400])
    write_csv("a.csv", [{"row": row, "label": ""} for row in (0, 1, 200, 201)])
    first = audit(80)
    assert (first["missing"], first["earlier_pool"]) == (0, None) and first["accuracy"] > 0.9
    write_csv("d.csv", rows)
    stale = audit()
    assert stale["earlier_pool"] == 400 and 20 < stale["missing"] < 60
    assert "earlier pool of 400 rows" in labelprop("run", "d.csv", "--answers", "a.csv").stdout
    assert audit(5)["rows"] == 80
    whole = audit(stale["missing"] - 5)
    assert (whole["missing"], whole["rows"]) == (0, 80 + stale["missing"])
    assert whole["low"] < 2 / 3 < whole["high"]


# ---- Random edits ----


@pytest.mark.parametrize("seed", range(3))
def test_answers_survive_random_edits_of_a_folder(labelprop, seed):
    rng = random.Random(seed)
    make_folder(30)
    give(labelprop, "p", range(0, 30, 2))
    truth = {f"{i:02}.png": f"was{i}" if i % 2 == 0 else None for i in range(30)}
    for step in range(24):
        name, other = rng.sample(sorted(truth), 2)
        fresh = rng.choice(["", "a/", "a/b/"]) + f"{rng.randrange(99)}-{step}.png"
        edit = rng.choice(["add", "delete", "replace", "rename", "move", "swap"])
        if edit in ("add", "replace"):
            name = fresh if edit == "add" else name
            draw(f"p/{name}", 100 + step, rng.choice([(16, 16), (9, 40)]), rng.random() < 0.5)
            truth[name] = None
        elif edit == "delete":
            os.remove(f"p/{name}")
            del truth[name]
        elif edit == "swap":
            for old, new in ((name, "t"), (other, name), ("t", other)):
                os.rename(f"p/{old}", f"p/{new}")
            truth[name], truth[other] = truth[other], truth[name]
        else:
            new = fresh if edit == "rename" else f"{step}/{Path(name).name}"
            os.renames(f"p/{name}", f"p/{new}")
            truth[new] = truth.pop(name)
        if step % 4 == 3:
            rewrite(labelprop, "p", "--no-labels")
            assert placed("file") == {label: name for name, label in truth.items() if label}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ids", ["none", "stable", "renumbered"])
def test_answers_survive_random_edits_of_a_table(labelprop, seed, ids):
    rng = random.Random(seed)
    rows = [(make_row(rng), f"was{i}" if i % 2 == 0 else None, f"C{i}") for i in range(40)]

    def save():
        first = {"none": lambda *_: {}, "stable": lambda _, name: {"id": name},
                 "renumbered": lambda place, _: {"id": place}}[ids]  # fmt: skip
        write_csv("d.csv", [{**first(i, name), **row} for i, (row, _, name) in enumerate(rows)])

    save()
    give(labelprop, "d.csv", range(0, 40, 2))
    for step in range(24):
        at = rng.randrange(len(rows))
        edit = rng.choice(["sort", "append", "insert", "delete", "edit"])
        if edit == "sort":
            column = rng.choice(["x", "y", "kind"])
            rows.sort(key=lambda row, column=column: row[0][column])
        elif edit == "delete":
            del rows[at]
        elif edit != "edit":
            rows.insert(at if edit == "insert" else len(rows), (make_row(rng), None, f"N{step}"))
        elif ids == "stable":
            rows[at][0].update(make_row(rng))
        if step % 4 == 3:
            save()
            rewrite(labelprop, "d.csv")
            assert placed() == {label: str(i) for i, (_, label, _) in enumerate(rows) if label}
