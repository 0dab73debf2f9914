"""Data and files for the end-to-end tests."""

import csv
import gzip
import os
import struct
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("LABELPROP", ROOT / "build" / "labelprop"))


def digits():
    """All 1,797 images as bytes of shape (n, 8, 8), and their labels."""
    table = np.array(read_csv(ROOT / "datasets" / "digits.csv", dict_rows=False)[1:], dtype=int)
    return table[:, :-1].reshape(-1, 8, 8).astype(np.uint8), table[:, -1]


def write_idx(path, array):
    array = np.asarray(array, dtype=np.uint8)
    header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(gzip.compress(header + array.tobytes()))


def write_idx_folder(folder, images, labels, test_rows=400):
    """The last `test_rows` become the test set. `labels` may be None."""
    for name, part in (("train", slice(-test_rows)), ("t10k", slice(-test_rows, None))):
        write_idx(f"{folder}/{name}-images-idx3-ubyte.gz", images[part])
        if labels is not None:
            write_idx(f"{folder}/{name}-labels-idx1-ubyte.gz", labels[part])


def write_table(path, values, labels=None):
    rows = [{f"x{j}": value for j, value in enumerate(row)} for row in np.asarray(values).tolist()]
    if labels is not None:
        rows = [{**row, "label": label} for row, label in zip(rows, labels, strict=True)]
    write_csv(path, rows)


def read_csv(path, dict_rows=True):
    with open(path, newline="", encoding="utf-8") as file:
        return list((csv.DictReader if dict_rows else csv.reader)(file))


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def answer(path, labels):
    """Fills the open questions of an answers file, as a person who knows `labels` would."""
    rows = read_csv(path)
    write_csv(path, [{**row, "label": row["label"] or labels[int(row["row"])]} for row in rows])
