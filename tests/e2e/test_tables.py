"""Tables as people, spreadsheets, pandas and R save them."""

import numpy as np
import pytest
from formats import assert_loads, loaded, table_text, write
from support import read_csv

RANDOM = np.random.default_rng(0)
X = np.round(RANDOM.normal(0, 900, (30, 3)), 2)
Y = [["cat", "big dog", "Émeu"][row % 3] for row in range(30)]
HEADER = ["a", "b", "c", "label"]
BODY = [[*x, y] for x, y in zip(X.tolist(), Y, strict=True)]
CLEAN = table_text([HEADER, *BODY])


def with_first(name, cells, separator=","):
    rows = [[cell, *row] for cell, row in zip(cells, BODY, strict=True)]
    return table_text([[*name, *HEADER], *rows], separator)


def spelled(spell, separator):
    return table_text([HEADER, *([*map(spell, row[:3]), row[3]] for row in BODY)], separator)


VARIANTS = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR, and no last one": CLEAN.replace("\n", "\r")[:-1],
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": spelled(lambda v: f'"{v}"'.replace(".", ","), ","),
    "thousands": spelled(lambda v: f'"{v:,.2f}"', ","),
    "German thousands": spelled(lambda v: f"{v:,.2f}".translate(str.maketrans(",.", ".,")), ";"),
    "French": spelled(lambda v: f"{v:,.2f}".translate(str.maketrans(",.-", "\xa0,\u2212")), ";"),
    "exponents": spelled(lambda v: f"{v:+.18E}", ","),
    "quotes": table_text([[f'"{cell}"' for cell in row] for row in [HEADER, *BODY]]),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": CLEAN.replace("\n", ",\n").replace("l,\n", "l\n", 1),
    "title": "Animals, as of 2024\nBy Ann\n\n" + CLEAN,
    "padded title": "Animals;;;\n2024;;;\n" + CLEAN.replace(",", ";"),
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "NumPy's header": "# " + CLEAN,
    "capitals": CLEAN.replace("label", "Class"),
    "pandas' index": with_first([""], range(30)),
    "pandas' index, saved twice": with_first(["Unnamed: 0"], range(30)),
    "R's row names": with_first([], [f'"{row + 1}"' for row in range(30)], "\t"),
    "id": with_first(["PassengerId"], RANDOM.permutation(30) * 7),
    "a count": with_first(["specimen"], range(101, 131)),
    "text": with_first(["note"], [f'"one, two\nand {row} more"' for row in range(30)]),
    "an inch mark": with_first(["pipe"], [f'{row}x4"' for row in range(30)], "\t"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_saved_table_gives_what_the_clean_one_gives(labelprop, variant):
    assert_loads(labelprop, [write("t.csv", VARIANTS[variant])], X, Y)
    assert labelprop.json("info", "t.csv")["column_names"] == HEADER[:3]


@pytest.mark.parametrize("top", ["", "Some points\n", "0,1,2\n", "# x,y,z\n"])
@pytest.mark.parametrize("separator", [",", "  "])
def test_numbers_alone(labelprop, top, separator):
    text = top.replace(",", separator) + table_text(X.tolist(), separator)
    assert_loads(labelprop, [write("t.csv", text)], X)


def test_whole_numbers_in_the_first_row_are_data(labelprop):
    x = np.arange(60).reshape(-1, 6)
    assert_loads(labelprop, [write("t.csv", table_text(x))], x)
    assert_loads(labelprop, [write("t.csv", "0,1\n2.5,3.5\n")], [[0, 1], [2.5, 3.5]])
    assert_loads(labelprop, ["t.csv", "--header", 1], [[2.5, 3.5]])


def test_true_and_false_are_numbers(labelprop):
    assert_loads(labelprop, [write("t.csv", "a,b\nTrue,2\nFALSE,3\n")], [[1, 2], [0, 3]])


def test_an_id_is_left_out_with_a_note_and_can_be_kept(labelprop):
    write("t.csv", "id,a,kind\n5,1,x\n3,2,x\n")
    (note,) = labelprop("info", "t.csv").stderr.splitlines()
    assert "left out as ids: id (--keep id" in note and "--label-column kind" in note
    assert labelprop.json("info", "t.csv")["left_out"] == [{"column": "id", "reason": "id"}]
    options = ["--keep", "id", "--ignore", "A", "--label-column", 2]
    assert_loads(labelprop, ["t.csv", *options], [[5], [3]], "xx")


def test_a_label_that_was_not_chosen_is_no_feature(labelprop):
    write("t.csv", "a,label,target\n1,0,5\n2,1,6\n")
    assert "both 'label' and 'target'" in labelprop.error("info", "t.csv")
    assert_loads(labelprop, ["t.csv", "--label-column", "target"], [[1], [2]], "56")


@pytest.mark.parametrize("line", [2, 20, 400])
@pytest.mark.parametrize("cell", ["oops", "1O", "$5", "1e99", "2;5"])
def test_a_bad_cell_is_named_by_line_and_column(labelprop, line, cell):
    rows = [HEADER, *(list(row) for row in BODY * 15)]
    rows[line - 1][1] = cell
    message = labelprop.error("info", write("t.csv", table_text(rows)))
    assert f"t.csv: line {line}: column 1 ('b')" in message and cell in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\na,b\n3,4\n", "line 3: repeats the header"),
        ('a,b\n1,"2"3\n4,"5"\n', "line 2: a quotation mark"),
        ("1,2\n" + "4,5,6\n" * 9, "line 2: has 3 cells where line 1 has 2"),
        ("a,b\n1,2\n3\n", "line 3: has 1 cells where line 1 has 2"),
        ('a,b\n1,"2\n3,4\n', "line 2: a quotation mark"),
        (table_text([["a"], *([f"{n} kg"] for n in range(30)), ["5 g"]]), "line 32: column 0"),
        ('a,b\n1,"1,234"\n', "--decimal"),
        ("a;b\n1;1.234\n", "--decimal"),
        ("a;b\n1,5;2.5\n", "the file has decimal commas"),
        ("id,a\n1,2\n2,3\nTotal,5\n", "line 4: 'Total' is a summary"),
        ("a,label\n", "holds no data"),
        ("a,b\n1," + "9" * 2**24, "line 2: past the limit"),
        ("1," * 2**18 + "1", "past the limit"),
        ("kind,a\nx,2\nx,3\ny,1\ny,1\nTotal,7\n", "line 6: 'Total' is a summary"),
    ],
    ids=range(14),
)
def test_an_unclear_table_is_refused(labelprop, text, cause):
    assert cause in labelprop.error("info", write("t.csv", text))


def test_the_option_settles_the_decimal_mark(labelprop):
    write("t.csv", 'a,b\n1,"1,234"\n')
    assert_loads(labelprop, ["t.csv", "--decimal", "comma"], [[1, 1.234]])
    assert_loads(labelprop, ["t.csv", "--decimal", "point"], [[1, 1234]])


def test_spellings_of_a_label_are_one_class(labelprop):
    write("t.csv", 'a,label\n1,3\n2,3.0\n3,Cat\n4,"cat "\n5,\n6,-1\n')
    assert_loads(labelprop, ["t.csv"], np.c_[1:7], ["3", "3", "Cat", "Cat", "", ""])
    write("t.csv", "a,label\n1,Émeu Ж\n2,\xa0émeu\xa0ж\xa0\n3,emeu ж\n")
    assert_loads(labelprop, ["t.csv"], np.c_[1:4], ["Émeu Ж", "Émeu Ж", "emeu ж"])
    write("t.csv", "a,label\n1,Łód\u017a\n2,łódz\u0301\n3,Maße\n4,Masse\n")
    assert_loads(labelprop, ["t.csv"], np.c_[1:5], ["Łódź", "Łódź", "Maße", "Masse"])


@pytest.mark.parametrize("layout", ["Kaggle", "label first", "label last"])
def test_mnist_as_a_table(labelprop, layout):
    x, y = RANDOM.integers(0, 256, (20, 784)), np.arange(20) % 10
    x[:, [0, -1]] = 0
    pixels = [f"pixel{j}" for j in range(784)]
    top = layout == "Kaggle"
    rows = np.c_[x, y] if layout == "label last" else np.c_[y, x]
    write("d/train.csv", table_text([["label", *pixels]] * top + rows.tolist()))
    write("d/test.csv", table_text([pixels] * top + x[:5].tolist()))
    write("d/sample_submission.csv", "ImageId,Label\n1,0\n")
    got = loaded(labelprop, "d")
    assert got["x_train"].tolist() == x.reshape(-1, 28, 28).tolist()
    assert got["y_train"].tolist() == y.tolist()
    assert got["x_test"].shape == (5, 28, 28) and "y_test" not in got
    notes = labelprop("info", "d").stderr
    assert "28x28" in notes and ("taken as the label" in notes) != top
    assert labelprop.json("run", "d", "--budget", 10)["test_accuracy"] is None


def test_a_test_table_is_matched_by_name_and_may_lack_the_label(labelprop):
    write("d/train.csv", "a,b,kind\n1,2,x\n3,4,y\n")
    write("d/test.csv", "extra,B,a\nNA,6,5\n0,8,7\n")
    assert loaded(labelprop, "d", "--label-column", "kind")["x_test"].tolist() == [[5, 6], [7, 8]]


def test_results_keep_the_ids(labelprop):
    write("t.csv", with_first(["id"], [f"=s{row:03}" for row in range(30)]))
    labelprop("run", "t.csv", "--budget", 9, "--out", "o")
    assert [row["id"] for row in read_csv("o/labels.csv")] == [f"'=s{r:03}" for r in range(30)]
    labelprop("run", write("t.csv", VARIANTS["pandas' index"]), "--budget", 9, "--out", "o")
    assert list(read_csv("o/labels.csv")[0]) == ["row", "label", "confidence", "source"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_table_is_the_same_at_any_thread_count(labelprop, end):
    x = RANDOM.integers(0, 256, (30_000, 2)).astype(object)
    x[17_000, 1] = 0.5
    y = [f'{"a long label, " * 2}"{row % 7}"{end}in two lines' for row in range(len(x))]
    lines = ["a,b,label"]
    lines += [
        '{},{},"{}"'.format(*v, label.replace('"', '""')) for v, label in zip(x, y, strict=True)
    ]
    write("t.csv", end.join(lines))
    for threads in (1, 3):
        assert_loads(labelprop, ["t.csv", "--threads", threads], x.astype(float), y)
    lines[20_001] = lines[29_000] = "1,x1,y"
    message = labelprop.error("info", write("t.csv", end.join(lines)), "--threads", 3)
    assert "line 40002: column 1" in message
