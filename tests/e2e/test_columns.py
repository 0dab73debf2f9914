"""Tables as published: categories, gaps, dates and amounts, and what each column is for."""

from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from formats import assert_loads, loaded, table_text, write
from support import answer, read_csv

RANDOM = np.random.default_rng(0)
ROWS = 300
NOISE = np.round(RANDOM.normal(0, 1, (ROWS, 2)), 3).tolist()
SIZES = np.round(RANDOM.uniform(1, 5000, ROWS), 2)
COLOURS = RANDOM.choice(["red", "green", "blue"], ROWS).tolist()
CLASSES = [{"red": "ant", "green": "bee", "blue": "fly"}[colour] for colour in COLOURS]


def table(path="t.csv", separator=",", **columns):
    return write(path, table_text([columns, *zip(*columns.values(), strict=True)], separator))


def judged(labelprop, *arguments):
    about = labelprop.json("info", *arguments)
    return {column["column"]: column["type"] for column in about["judged"]}


def predicted(labelprop, *arguments):
    lines = labelprop("predict", "o/model.lp", *arguments).stdout.splitlines()
    return [line.split(",")[1] for line in lines[1:]]


def test_a_category_is_learned_and_matched_by_name(labelprop):
    table(a=[row[0] for row in NOISE], colour=COLOURS, label=CLASSES)
    assert labelprop.json("run", "t.csv", "--budget", 24, "--out", "o")["pool_accuracy"] > 0.97
    table("new.csv", colour=["blue", "Green", "red", "mauve", ""], a=[0, 0, "", 0, 0])
    got = predicted(labelprop, "new.csv")
    assert got[:3] == ["fly", "bee", "ant"] and len(got) == 5
    assert predicted(labelprop, table("one.csv", colour=["green"], a=[0.1])) == ["bee"]


@pytest.mark.parametrize("command", ["cluster", "classify", "sweep"])
def test_every_command_takes_gaps_and_categories(labelprop, command):
    gappy = ["" if row % 7 == 0 else NOISE[row][0] / 100 for row in range(ROWS)]
    table(a=gappy, colour=COLOURS, label=CLASSES)
    extra = {"cluster": ["--clusters", 3], "sweep": ["--budget", 9, "--trials", 2]}
    labelprop(command, "t.csv", *extra.get(command, []), "--out", "o")
    assert "nan" not in Path("o/report.html").read_text().lower().split()


def test_names_and_order_of_levels_and_columns_do_not_matter(labelprop):
    def labels(**columns):
        labelprop("run", table(**columns, label=CLASSES), "--budget", 12, "--out", "o")
        return [row["label"] for row in read_csv("o/labels.csv")]

    first = [row[0] for row in NOISE]
    renamed = [{"red": "z", "green": "2", "blue": "more"}[colour] for colour in COLOURS]
    assert labels(a=first, colour=COLOURS) == labels(colour=renamed, a=first)


def test_a_model_holds_no_one_off_level(labelprop):
    table(a=SIZES, colour=["Mrs Private", *COLOURS[1:]], label=CLASSES)
    labelprop("run", "t.csv", "--budget", 12, "--out", "o")
    model = Path("o/model.lp").read_bytes()
    assert b"green" in model and b"Private" not in model


@pytest.mark.parametrize(
    "gap", ["", " ", "NA", "n/a", "NaN", "?", "-", "None", "NULL", "#N/A", "\\N", "not asked"]
)
@pytest.mark.parametrize("rows", [(0, 1), (280, 290)])
def test_gaps_in_any_spelling_and_anywhere(labelprop, gap, rows):
    table(a=[gap if row in rows else SIZES[row] for row in range(ROWS)], b=SIZES)
    x = np.c_[SIZES, SIZES]
    x[rows, 0] = np.nan
    assert_loads(labelprop, ["t.csv"], x)
    assert "with gaps: a" in labelprop("info", "t.csv").stderr


def test_a_word_among_very_many_amounts_is_a_gap(labelprop):
    table(a=[f"${row}" for row in range(40_000)] + ["refused"] * 2)
    assert_loads(labelprop, ["t.csv"], np.r_[:40_000, np.nan, np.nan][:, None])
    assert "a ('refused')" in labelprop("info", "t.csv").stderr


def test_a_gap_counts_as_the_median_and_is_marked(labelprop):
    x = np.r_[np.full(20, np.nan), np.full(21, 1000.5), np.full(20, 1001.0)][:, None]
    np.save("x.npy", x)
    found = labelprop.json("cluster", "x.npy", "--clusters", 3, "--features", "raw")
    assert sorted(found["centres"]) == [[1000.5, 0], [1000.5, 1], [1001, 0]]


def test_a_column_is_judged_by_all_of_its_cells(labelprop):
    doors = [2, 4] * 140 + ["more"] * 20
    table(count=[row % 280 for row in range(ROWS)], doors=doors, late=[""] * 290 + [1.5] * 10)
    assert judged(labelprop, "t.csv") == {"count": "number", "doors": "category", "late": "number"}
    arrays = loaded(labelprop, "t.csv")
    assert arrays["column_names"].tolist() == ["count", "doors=2", "doors=4", "doors=more", "late"]
    assert arrays["x"][:, 1:4].argmax(axis=1).tolist() == [0, 1] * 140 + [2] * 20


AMOUNTS = {
    "dollars": lambda v: f'"-${-v:,.2f}"' if v < 0 else f'"${v:,.2f}"',
    "accounts": lambda v: f'"(£{-v:,.2f})"' if v < 0 else f'"£{v:,.2f}"',
    "ledger": lambda v: f"{-v}-" if v < 0 else v,
    "euros": lambda v: f"{v:,.2f}\xa0€".translate(str.maketrans(",.", ".,")),
    "percent": lambda v: f"{100 * v:.0f}%",
    "a unit": lambda v: f"{v} kg",
}


@pytest.mark.parametrize("amount", AMOUNTS)
def test_amounts_are_numbers(labelprop, amount):
    values = np.round(SIZES - 2000, 2)
    table(separator=";", a=map(AMOUNTS[amount], values), b=[1] * ROWS)
    np.testing.assert_allclose(loaded(labelprop, "t.csv")["x"][:, 0], values, rtol=1e-6)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT01:00:00+01:00",
        "%m/%d/%Y 12:00 AM",
        "%d/%m/%y",
        "%d.%m.%Y",
        "%d-%b-%Y",
    ],
)
def test_dates_are_days(labelprop, form):
    days = RANDOM.integers(19000, 19400, ROWS)
    table(day=[(date(1970, 1, 1) + timedelta(int(day))).strftime(form) for day in days])
    assert_loads(labelprop, ["t.csv"], days[:, None])
    assert "month/day" not in labelprop("info", "t.csv").stderr


def test_times_are_hours_and_open_dates_are_noted(labelprop):
    table(time=["06:30", "18:00:36"], day=["01/02/1970", "01/03/1970"])
    assert_loads(labelprop, ["t.csv"], [[6.5, 1], [18.01, 2]])
    assert "month/day/year: day" in labelprop("info", "t.csv").stderr


def test_new_dates_are_read_as_the_pool_was(labelprop):
    days = [date(2024, 1, 1) + timedelta(row) for row in range(ROWS)]
    halves = ["early" if day.month < 6 else "late" for day in days]
    table(day=[day.strftime("%d/%m/%Y") for day in days], label=halves)
    labelprop("run", "t.csv", "--budget", 20, "--out", "o")
    assert predicted(labelprop, table(day=["10/02/2024", "02/10/2024"])) == ["early", "late"]


def test_text_is_told_from_categories_and_ids(labelprop):
    table(
        sample=[f"{CLASSES[row]}-{row // 290 or row}" for row in range(ROWS)],
        Name=[f'"Smith, Mr. John {row}"' for row in range(ROWS)],
        card=[10**17 + row for row in range(ROWS)],
        remark=[f"it came {row} days late" for row in range(ROWS)],
        plan=[f"the plan for {colour} people" for colour in COLOURS],
        cabin=[f"C{row}" if row % 5 == 0 else "" for row in range(ROWS)],
        nothing=["?"] * ROWS,
        zone=[row % 4 for row in range(ROWS)],
    )
    types = ["id", "id", "id", "text", "category", "category", "empty", "number"]
    assert list(judged(labelprop, "t.csv").values()) == types
    assert len(labelprop("info", "t.csv").stderr.splitlines()) == 1
    overruled = judged(labelprop, "t.csv", "--categories", "zone", "--text", "plan")
    assert (overruled["zone"], overruled["plan"]) == ("category", "text")


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("Sample code number", RANDOM.choice(10**7, ROWS, replace=False), "id"),
        ("specimen", 10**5 + RANDOM.choice(9 * 10**5, ROWS, replace=False), "id"),
        ("specimen", RANDOM.permutation(ROWS), "id"),
        ("area", 20_000 + 100 * SIZES.argsort().argsort(), "number"),
        ("zone code", RANDOM.integers(0, 9, ROWS), "number"),
    ],
)
def test_whole_numbers_are_ids_by_their_cells(labelprop, name, cells, kind):
    table(**{name: cells}, a=SIZES, b=[row[0] for row in NOISE])
    assert judged(labelprop, "t.csv")[name] == kind
    assert (f"ids: {name}" in labelprop("info", "t.csv").stderr) == (kind == "id")


def test_labels_that_all_differ_are_an_id(labelprop):
    table(a=RANDOM.normal(size=12_000), label=range(1, 12_001))
    assert judged(labelprop, "t.csv")["label"] == "id"
    table(a=SIZES, label=range(ROWS), target=CLASSES)
    assert labelprop.json("info", "t.csv")["label_column"] == "target"
    assert labelprop.json("info", "t.csv", "--label-column", "label")["labelled"] == ROWS


@pytest.mark.parametrize("header", [True, False])
def test_a_table_of_words_alone(labelprop, header):
    body = zip(COLOURS, ["2", "more"] * 150, strict=True)
    rows = [["colour", "doors"]] * header + [["red", "more"], *body]
    about = labelprop.json("info", write("t.csv", table_text(rows)))
    assert about["rows"] == ROWS + 1
    assert about["column_names"] == ["colour", "doors"] * header


def test_a_model_of_numbers_passes_over_columns_that_it_never_had(labelprop):
    rows = [[*row, "a" if row[0] < 0 else "b"] for row in NOISE]
    labelprop("run", write("t.csv", table_text(rows)), "--label-column", 2, "--out", "o")
    expected = predicted(labelprop, write("n.csv", table_text(NOISE)))
    mixed = [[x, colour, y] for (x, y), colour in zip(NOISE, COLOURS, strict=True)]
    assert predicted(labelprop, write("n.csv", table_text(mixed))) == expected


def test_785_fractions_are_a_table(labelprop):
    write("t.csv", table_text(np.round(RANDOM.uniform(size=(20, 785)), 3).tolist()))
    about = labelprop.json("info", "t.csv")
    assert (about["columns"], about["labelled"], about["shape"]) == (785, 0, None)
    write("t.csv", table_text(RANDOM.integers(0, 9, (20, 785)).tolist()))
    assert labelprop.json("info", "t.csv", "--keep", 0, "--no-labels")["columns"] == 785
    assert labelprop.json("info", "t.csv", "--shape", "none")["columns"] == 785
    assert labelprop.json("info", "t.csv", "--shape", "none", "--ignore", 0)["shape"] is None


def test_a_row_of_empty_cells_is_named(labelprop):
    done = labelprop("info", write("t.csv", "a,b\n1,2\n,\n3,4\n,\n"))
    assert done.stderr.count("empty cells") == 1 and "line 3 " in done.stderr
    assert labelprop("info", write("t.csv", "a,b\n1,2\n3,4\n,\n")).stderr == ""


def test_an_inch_mark_does_not_upset_a_long_table(labelprop):
    sizes = ['1/2"', '"a, b\nc"', "none"] * 20_000
    table(size=sizes, a=range(len(sizes)))
    x = loaded(labelprop, "t.csv", "--threads", 2)["x"]
    assert x[:, :3].argmax(axis=1).tolist() == [0, 1, 2] * 20_000


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_is_read_when_it_is_named(labelprop, encoding):
    write("t.csv", "größe,label\n1,Émeu\n2,€\n".encode(encoding))
    assert "--encoding" in labelprop.error("info", "t.csv")
    assert_loads(labelprop, ["t.csv", "--encoding", encoding], [[1], [2]], ["Émeu", "€"])
    write("l.csv", "row,label,confidence\n0,é,1\n1,ö,1\n")
    assert_loads(
        labelprop, ["t.csv", "--encoding", encoding, "--labels", "l.csv"], [[1], [2]], "éö"
    )
    assert "takes a name" in labelprop.error("info", "t.csv", "--encoding", "runes", status=2)


def test_merged_labels_are_listed_and_single_letters_keep_their_case(labelprop):
    labels = ["a", "A", "Co", "CO", "NA", "None"]
    table(x=range(6), label=labels)
    assert_loads(labelprop, ["t.csv"], np.c_[:6], ["a", "A", "Co", "Co", "", "None"])
    notes = labelprop("info", "t.csv").stderr
    assert "'CO' as 'Co'" in notes and "labelled NA are taken as unlabelled" in notes
    assert_loads(labelprop, ["t.csv", "--exact-labels"], np.c_[:6], labels)


def test_exact_labels_stay_apart_through_answers_and_the_model(labelprop):
    labels = [{"red": "Co", "green": "CO", "blue": "-1"}[colour] for colour in COLOURS]
    data = [table(a=SIZES, colour=COLOURS, label=labels), "--exact-labels"]
    labelprop("select", *data, "--answers", "a.csv", "--budget", 15)
    answer("a.csv", labels)
    result = labelprop.json("run", *data, "--answers", "a.csv", "--out", "o")
    assert result["pool_accuracy"] > 0.95
    assert np.mean(np.array(predicted(labelprop, *data)) == labels) > 0.95


def test_large_whole_labels_of_an_array_stay_apart(labelprop):
    y = 1234567890123456768 + np.arange(3)
    np.savez("d.npz", x=np.eye(3), y=y)
    assert_loads(labelprop, ["d.npz"], np.eye(3), y)


SPARSE = {
    "csr": {"data": [1.5, 2, 3], "indices": [2, 0, 1], "indptr": [0, 1, 1, 3, 3]},
    "csc": {"data": [2, 3, 1.5], "indices": [2, 2, 0], "indptr": [0, 1, 2, 3]},
    "coo": {"data": [3, 1, 2, 0.5], "row": [2, 0, 2, 0], "col": [1, 2, 0, 2]},
}


@pytest.mark.parametrize("layout", SPARSE)
def test_a_sparse_matrix(labelprop, layout):
    np.savez_compressed("d.npz", **SPARSE[layout], format=layout.encode(), shape=(4, 3))
    assert_loads(labelprop, ["d.npz"], [[0, 0, 1.5], [0, 0, 0], [2, 3, 0], [0, 0, 0]])
    np.savez("d.npz", **SPARSE[layout], format=layout, shape=(4, 2))
    assert "do not fit together" in labelprop.error("info", "d.npz")


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_table_comes_back_as_it_went_in(labelprop, separator):
    mark = "." if separator == "," else ","
    columns = {
        "price": [f"{-size:.4f}".replace(".", mark) for size in SIZES],
        "id": [f"{row:04}" for row in range(ROWS)],
        "colour": COLOURS,
        "count": [7] * 290 + ["007", "NA", "-", "1e3", "", 16777217, 1, 2, 3, 4],
    }
    before = table(separator=separator, **columns).read_text().splitlines()
    labelprop("select", "t.csv", "--answers", "a.csv", "--budget", 9)
    answer("a.csv", CLASSES)
    labelprop("run", "t.csv", "--answers", "a.csv", "--out", "o")
    added = [["label", "confidence", "source"]] + [
        [row["label"], row["confidence"].replace(".", mark), row["source"]]
        for row in read_csv("o/labels.csv")
    ]
    expected = [separator.join([line, *cells]) for line, cells in zip(before, added, strict=True)]
    for source, out in (("t.csv", "once.csv"), ("once.csv", "twice.csv")):
        labelprop("export", source, "--labels", "o/labels.csv", "--out", out)
        assert Path(out).read_text().splitlines() == expected
    assert labelprop.json("info", "once.csv")["column_names"] == ["price", "colour", "count"]


def test_labels_of_a_file_are_exported_without_the_own_ones(labelprop):
    table(a=[1, 2], label=["own", "own"])
    write("l.csv", "label\nx\ny\n")
    labelprop("export", "t.csv", "--no-labels", "--labels", "l.csv", "--out", "e.csv")
    assert Path("e.csv").read_text() == "a,label\n1,x\n2,y\n"


def test_categories_in_idx_are_named_columns(labelprop):
    table(a=[1, 2, 3, 4], colour=["red", "blue", "red", "blue"])
    labelprop("export", "t.csv", "--format", "idx", "--out", "d")
    assert_loads(labelprop, ["d"], [[1, 0, 1], [2, 1, 0], [3, 0, 1], [4, 1, 0]])
    names = [row["column"] for row in read_csv("d/column-names.csv")]
    assert names == ["a", "colour=blue", "colour=red"]


def test_rows_are_shown_with_their_own_cells(labelprop):
    table(price=["$5.00"] * ROWS, colour=[f"<{colour}>" for colour in COLOURS], label=CLASSES)
    labelprop("run", "t.csv", "--budget", 3, "--out", "o")
    report = "".join(Path("o/report.html").read_text().splitlines())
    assert "<dt>price</dt><dd>$5.00</dd><dt>colour</dt><dd>&#60;red&#62;</dd>" in report
    asked = labelprop("label", "t.csv", "--terminal", "--answers", "a.csv", input="ant\n")
    assert "price $5.00 colour <" in " ".join((asked.stdout + asked.stderr).split())


def test_numbers_in_single_quotes_stay_whole(labelprop):
    write(
        "t.csv",
        "x,label\n" + "".join(f"{i % 2 * 9 + i / 99},'{i % 2 * 2 - 1}'\n" for i in range(80)),
    )
    write("a.csv", "row,label\n0,'-1'\n1,'1'\n")
    labelprop("select", "t.csv", "--answers", "a.csv", "--budget", 1)
    result = labelprop.json("run", "t.csv", "--answers", "a.csv")
    assert (result["classes"], result["pool_accuracy"]) == (["'-1'", "'1'"], 1)
