"""IDX, NPY and NPZ files, folders of them, and files of labels."""

import gzip
import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from formats import (
    IDX_TYPES,
    assert_loads,
    idx_bytes,
    loaded,
    table_text,
    write,
    write_picture,
    write_pictures,
)
from support import digits, read_csv, write_table

X = np.arange(6 * 4 * 5).reshape(6, 4, 5)
Y = np.array([3, 1, 4, 1, 5, 9])


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def test_every_format_gives_the_same_representatives_and_labels(labelprop):
    images, labels = digits()
    order = np.argsort(labels[:400], kind="stable")
    images, labels = images[order], labels[order]
    flat = images.reshape(len(images), -1)
    write("idx/train-images-idx3-ubyte.gz", gzip.compress(idx_bytes(images)))
    write("idx/train-labels-idx1-ubyte", idx_bytes(labels))
    write("doubles.idx", idx_bytes(images, "f8"))
    write_table("table.csv", flat, labels)
    tabs = Path("table.csv").read_text().replace(",", "\t")
    write("table.tsv.gz", gzip.compress(tabs.encode()))
    np.save("x.npy", np.asfortranarray(images, np.float32))
    np.save("y.npy", labels)
    np.savez_compressed("keras.npz", x_train=images, y_train=labels[:, None])
    write_pictures("pictures", images, labels)
    results = set()
    for arguments in (
        ["idx"],
        ["doubles.idx", "--labels", "idx/train-labels-idx1-ubyte"],
        ["table.csv", "--shape", "8x8"],
        ["table.tsv.gz", "--shape", "8x8"],
        ["-", "--shape", "8x8"],
        ["x.npy", "--labels", "y.npy"],
        ["keras.npz"],
        ["pictures"],
    ):
        result = labelprop.json("run", *arguments, "--out", "out", input=tabs)
        rows = [tuple(row[:4]) for row in read_csv("out/labels.csv", dict_rows=False)]
        results.add((tuple(result["representatives"]), tuple(rows)))
    assert len(results) == 1


@pytest.mark.parametrize("kind", IDX_TYPES)
def test_idx_of_every_type(labelprop, kind):
    x = {"u": X, "i": (X - 60) * (1 if kind == "i1" else 257), "f": X / 4 - 7}[kind[0]]
    write("x", idx_bytes(x, kind))
    write("y", idx_bytes(Y, kind))
    assert_loads(labelprop, ["x", "--labels", "y"], x, Y)


@pytest.mark.parametrize(
    "kind", ["?", "i1", ">u2", "<i4", "<u4", ">i8", "<u8", "<f2", ">f4", "<f4", "<f8"]
)
@pytest.mark.parametrize("order", "CF")
def test_npy_of_every_type_and_order(labelprop, kind, order):
    x = np.asarray(X / 8 - 3 if "f" in kind else X, dtype=kind, order=order)
    write("x.npy", npy_bytes(x, (1 + len(kind) % 3, 0)))
    assert_loads(labelprop, ["x.npy"], x.astype(float))


@pytest.mark.parametrize("order", "CF")
def test_channels_may_come_first(labelprop, order):
    x = np.random.default_rng(0).integers(0, 256, (4, 6, 7, 3), np.uint8)
    np.save("x.npy", np.asarray(x.transpose(0, 3, 1, 2), order=order))
    assert_loads(labelprop, ["x.npy"], x)


def test_arrays_of_many_blocks(labelprop):
    x = np.arange(30_000).reshape(-1, 3)
    np.savez("a.npz", x=x, y=x[:, 0] % 11)
    assert_loads(labelprop, ["a.npz"], x, x[:, 0] % 11)


WORDS = ["cat", "Éclair", "猫", "cat", "🙂", "a,b"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (npy_bytes(WORDS), WORDS),
        (npy_bytes(np.array(WORDS, ">U9")), WORDS),
        (npy_bytes([word.encode() for word in WORDS]), WORDS),
        (npy_bytes(np.eye(10)[Y]), Y),
        (npy_bytes([3, np.nan, 4, 1, 5, 9]), [3, -1, 4, 1, 5, 9]),
        (idx_bytes(np.c_[Y, np.full((6, 7), 2100)], "i4"), Y),  # QMNIST
        ("3\n1\n4\n1\n5\n9", Y),
        ("digit\r\n3\r\n1\r\n4\r\n1\r\n5\r\n9\r\n", Y),
        ("0\n3\n1\n4\n1\n5\n9\n", Y),
        ("kind\nbig cat\nb\nb\nb\nb\nb\n", ["big cat", *"bbbbb"]),
        ("3\n\n4\n1\n\n\n", [3, -1, 4, 1, -1, -1]),
        ("3\nNA\n4\n1\nNA\n9\n", [3, -1, 4, 1, -1, 9]),
        ("row,label\n5,9\n0,3\n", [3, -1, -1, -1, -1, 9]),
        ("id,kind\na,3\nb,1\nc,4\nd,1\ne,5\nf,9\n", Y),
    ],
    ids=range(14),
)
def test_files_of_labels(labelprop, content, expected):
    np.save("x.npy", X)
    assert_loads(labelprop, ["x.npy", "--labels", write("y", content)], X, expected)


def test_labels_find_their_rows_by_id_or_file_name(labelprop):
    write("t.csv", "id,a\n7,1\n8,2\n9,3\n")
    write("y.csv", "id,label\n9,c\n7,a\n8,b\n")
    assert_loads(labelprop, ["t.csv", "--labels", "y.csv"], [[1], [2], [3]], "abc")
    write("y.csv", "id,label\n9,c\n7,a\n6,b\n")
    assert "'6'" in labelprop("info", "t.csv", "--labels", "y.csv").stderr
    for name in (1, 10, 2):
        write_picture(f"p/{name}.png", [[name]])
    for names in (["1", "2", "10"], ["p/1.png", "p/2.png", "p/10.png"]):
        write("y.csv", table_text([("image", "label"), *zip(names, "abc", strict=True)]))
        assert_loads(labelprop, ["p", "--labels", "y.csv"], [[[1]], [[10]], [[2]]], "acb")


@pytest.mark.parametrize(
    "names",
    [
        "x_train y_train x_test y_test",
        "X_train Y_train X_val Y_val",
        "train_images train_labels test_images test_labels val_images val_labels",
        "trainX trainY testX testY class_names",
    ],
)
def test_arrays_and_files_are_told_by_their_names(labelprop, names):
    arrays = dict(zip(names.split(), [X, Y, X[:2], Y[:2], X[:3], Y[:3]], strict=False))
    np.savez("all.npz", **arrays)
    for name, array in arrays.items():
        write(f"folder/{name}.npy", npy_bytes(array))
    write("all.npz.gz", gzip.compress(Path("all.npz").read_bytes()))
    for source in ("all.npz", "all.npz.gz", "folder"):
        got = loaded(labelprop, source)
        assert got["x_train"].tolist() == X.tolist() and got["y_train"].tolist() == Y.tolist()
        assert got["x_test"].tolist() == X[:2].tolist() and got["y_test"].tolist() == [3, 1]


@pytest.mark.parametrize("names", [("arr_0", "arr_1"), ("X", "y"), ("data", "target")])
def test_an_archive_without_a_test_set(labelprop, names):
    np.savez("a.npz", **dict(zip(names, (X, Y), strict=True)))
    assert_loads(labelprop, ["a.npz"], X, Y)


@pytest.mark.parametrize(
    ("images", "labels"),
    [
        ("train-images.idx3-ubyte", "train-labels.idx1-ubyte"),
        ("emnist-letters-train-images-idx3-ubyte", "emnist-letters-train-labels-idx1-ubyte"),
        ("qmnist-train-images-idx3-ubyte.gz", "qmnist-train-labels-idx2-int.gz"),
        ("images.idx", "labels.idx"),
        ("t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"),
    ],
)
def test_the_usual_names_of_idx_files(labelprop, images, labels):
    write(f"d/{images}", idx_bytes(X))
    write(f"d/{labels}", idx_bytes(Y))
    write(f"d/{images.removesuffix('.gz')}.gz", gzip.compress(idx_bytes(X)))
    write("d/README.txt", "Some digits.")
    write("d/out/labels.csv", "row,label")
    assert_loads(labelprop, ["d"], X, Y)


def test_two_pools_in_a_folder_are_not_guessed_between(labelprop):
    for kind in ("digits", "letters"):
        write(f"d/emnist-{kind}-train-images-idx3-ubyte", idx_bytes(X))
    assert "both emnist-digits-train" in labelprop.error("info", "d")


def test_floats_far_from_zero_keep_their_differences(labelprop):
    x = 1e9 + np.arange(12).reshape(6, 2) / 64
    np.save("x.npy", x + 0.001)
    np.testing.assert_allclose(loaded(labelprop, "x.npy")["x"] - x, 0.001, rtol=1e-3)


def zipped(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "1,2")
    return stream.getvalue()


def claim(*sizes):
    return struct.pack(f">HBB{len(sizes)}I", 0, 8, len(sizes), *sizes) + bytes(100)


GOOD = gzip.compress(idx_bytes(X))
FAULTS = {
    "saved web page": b"\n<!DOCTYPE html><html>404",
    "gzip data is cut short": GOOD[:-9],
    "gzip data is damaged": GOOD[:-8] + bytes(8),
    "empty": b"",
    "claims 6 rows, and it has room for 5": idx_bytes(X)[:-1],
    "cut short after 5 of its 6 rows": gzip.compress(idx_bytes(X)[:-1]),
    "more than the 6 rows": idx_bytes(X) + b"\0",
    "6 labels where images belong": idx_bytes(Y),
    "claims 90000000 rows": gzip.compress(claim(90_000_000, 500, 500)),
    "past the limit": claim(2**32 - 1, 2**32 - 1, 2**32 - 1, 2**32 - 1),
    "holds no data": claim(0, 28, 28),
    "Python objects": npy_bytes(np.array([[1], None], dtype=object)),
    "type <c16": npy_bytes([1j]),
    "named fields": npy_bytes(np.zeros(2, [("a", "f4")])),
    "row 1, column 0 is NaN": npy_bytes([[[1]], [[np.nan]]]),
    "Excel workbook": zipped("xl/workbook.xml"),
    "unpack it first": zipped("train.csv"),
    "zip archive is damaged or cut short": zipped("x.npy")[:-9],
    "UTF-16": "a,b\n1,2\n".encode("utf-16"),
    "line 3: this is not UTF-8": "a,label\n1,x\n2,café\n".encode("latin-1"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_file_is_named_with_the_cause(labelprop, cause):
    message = labelprop.error("info", write("bad.gz", FAULTS[cause]))
    assert "bad.gz" in message and cause in message


def test_labels_that_do_not_fit_are_refused_with_the_counts(labelprop):
    write("x", idx_bytes(X))
    write("y", idx_bytes(Y[:4]))
    assert "y: has 4 labels for the 6 rows of x" in labelprop.error("info", "x", "--labels", "y")
    assert "x: holds 6 images" in labelprop.error("info", "x", "--labels", "x")
    swapped = labelprop.error("info", "y", "--labels", "x")
    assert "y: holds 4 labels" in swapped and "x: holds 6 images" in swapped


def test_a_claim_past_the_memory_is_refused_from_a_pipe(labelprop):
    header = claim(1_000_000, 500, 500).decode("latin-1")
    message = labelprop.error("info", "-", input=header, encoding="latin-1")
    assert "standard input: out of memory" in message
