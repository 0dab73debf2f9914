"""Saved models, and the rows and pictures that they are given."""

import csv
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from formats import idx_bytes, table_text, write, write_picture, write_pictures
from PIL import Image, ImageDraw
from support import ROOT, answer, digits, read_csv

IMAGES, LABELS = digits()
FIXTURES = ROOT / "tests" / "fixtures"
STROKES = {
    "L": [(0.2, 0), (0.2, 1), (0.8, 1)],
    "N": [(0.1, 1), (0.1, 0), (0.9, 1), (0.9, 0)],
    "O": [(0.5, 0), (0.9, 0.5), (0.5, 1), (0.1, 0.5), (0.5, 0)],
    "Z": [(0.1, 0), (0.9, 0), (0.1, 1), (0.9, 1)],
}


def predicted(labelprop, *arguments):
    return list(csv.DictReader(io.StringIO(labelprop("predict", *arguments).stdout)))


def labels_of(labelprop, *arguments):
    return [row["label"] for row in predicted(labelprop, *arguments)]


def draw(points, page, corner, size, pen, ink=255, paper=0):
    image = Image.new("L", page, paper)
    ImageDraw.Draw(image).line((np.array(points) * size + corner).ravel().tolist(), ink, pen)
    return image


def write_letters():
    """Light on dark, 20 pixels in a frame of 28, like MNIST."""
    random, labels = np.random.default_rng(0), list(STROKES) * 50
    shaky = (STROKES[label] + random.normal(0, 0.03, (len(STROKES[label]), 2)) for label in labels)
    images = [draw(points, (112, 112), 20, 72, 10).resize((28, 28), Image.BOX) for points in shaky]
    np.savez("letters.npz", x=np.stack(images), y=labels)


@pytest.mark.parametrize("recipe", ["graph", "tutorial"])
def test_ones_own_drawing_is_predicted_as_its_twin(labelprop, recipe):
    write_letters()
    labelprop("run", "letters.npz", "--recipe", recipe, "--budget", 12, "--out", "o")
    for letter, points in STROKES.items():
        Path(f"own/{letter}").mkdir(parents=True)
        draw(points, (200, 200), (110, 15), 70, 9, 0, 255).save(f"own/{letter}/corner.png")
        photo = np.array(draw(points, (900, 600), (90, 200), 300, 5, 40, 220))
        write_picture(f"own/{letter}/photo.jpg", photo * np.linspace(0.7, 1, 900))
        draw(points, (28, 28), 5, 18, 3, 0, 255).save(f"own/{letter}/small.png")
        ink = Image.new("RGBA", (200, 200), (0, 0, 90, 0))
        ink.putalpha(draw(points, (200, 200), (20, 60), 120, 12))
        ink.save(f"own/{letter}/transparent.png")
    rows = predicted(labelprop, "o/model.lp", "own")
    assert [row["label"] for row in rows] == [row["file"][0] for row in rows] and len(rows) == 16
    (row,) = predicted(labelprop, "o/model.lp", "own/Z/corner.png")
    assert (row["label"], row["file"]) == ("Z", "corner.png")


@pytest.mark.parametrize("gain", [1, 255 / 16])
def test_pictures_are_brought_to_the_pools_range(labelprop, gain):
    labelprop("run", "--out", "o")
    np.save("x.npy", IMAGES[:30])
    write_pictures("d", np.round(IMAGES[:30] * float(gain)))
    assert labels_of(labelprop, "o/model.lp", "d") == labels_of(labelprop, "o/model.lp", "x.npy")


def test_the_model_remembers_a_transposition(labelprop):
    wide = np.pad(IMAGES[:500] * 15, ((0, 0), (0, 0), (1, 1)))
    write("upright", idx_bytes(wide))
    write("stored", idx_bytes(wide.transpose(0, 2, 1)))
    write("y", idx_bytes(LABELS[:500]))
    labelprop("run", "upright", "--labels", "y", "--out", "a")
    labelprop("run", "stored", "--labels", "y", "--transpose", "--out", "b")
    assert read_csv("a/labels.csv") == read_csv("b/labels.csv")
    expected = labels_of(labelprop, "a/model.lp", "upright")
    assert labels_of(labelprop, "b/model.lp", "stored") == expected
    assert labels_of(labelprop, "b/model.lp", "stored", "--transpose") == expected
    write_pictures("d", wide[:20])
    assert labels_of(labelprop, "b/model.lp", "d") == expected[:20]

    labelprop("select", "stored", "--answers", "a.csv")
    answer("a.csv", LABELS)
    labelprop("run", "stored", "--transpose", "--answers", "a.csv")


def test_columns_are_matched_by_name(labelprop):
    labelprop("run", "iris", "--out", "o")
    header, *rows = read_csv(ROOT / "datasets" / "iris.csv", dict_rows=False)
    expected = predicted(labelprop, "o/model.lp", "iris")
    mixed = [[f"p{i}", *row[3::-1], "NA" if i % 2 else 1] for i, row in enumerate(rows)]
    write("t.csv", table_text([["id", *(name.upper() for name in header[3::-1]), "age"], *mixed]))
    got = predicted(labelprop, "o/model.lp", "t.csv")
    assert got == [{**row, "id": f"p{row['row']}"} for row in expected]

    write("t.csv", table_text([["a", *header[1:]], *rows]))
    message = labelprop.error("predict", "o/model.lp", "t.csv")
    assert header[0] in message and "--by-position" in message
    assert predicted(labelprop, "o/model.lp", "t.csv", "--by-position") == expected
    write("t.csv", table_text(row[:4] for row in rows))
    assert predicted(labelprop, "o/model.lp", "t.csv") == expected
    write("t.csv", table_text([header[:4], [1, "x1", 2, 3]]))
    assert "line 2: column 1" in labelprop.error("predict", "o/model.lp", "t.csv")
    assert "a.png" in labelprop.error("predict", "o/model.lp", write_picture("a.png", IMAGES[0]))


def test_a_newer_or_damaged_model_is_refused_by_name(labelprop):
    labelprop("run", "iris", "--out", "o")
    good = Path("o/model.lp").read_bytes()
    newer = good[:8] + struct.pack("<I", 3) + good[12:-4]
    for content, cause in (
        (newer + struct.pack("<I", zlib.crc32(newer)), "from a newer labelprop"),
        (good[:-1], "damaged"),
        (good[:99] + bytes([good[99] ^ 1]) + good[100:], "damaged"),
        (b"a,b\n1,2\n", "not a labelprop model"),
    ):
        message = labelprop.error("predict", write("m.lp", content), "iris")
        assert "m.lp" in message and cause in message


def test_a_model_with_a_weight_that_is_no_number_predicts_nothing(labelprop):
    content = bytearray((FIXTURES / "format-1" / "table-tutorial.lp").read_bytes()[:-4])
    struct.pack_into("<f", content, content.index(b"linear.centre") + 44, np.nan)
    write("m.lp", content + struct.pack("<I", zlib.crc32(content)))
    assert "damaged" in labelprop.error("predict", "m.lp", "iris")


@pytest.mark.parametrize("model", sorted(FIXTURES.glob("*/*.lp")), ids=lambda path: path.stem)
def test_a_model_of_any_release_predicts_what_it_did(labelprop, model):
    (data,) = model.parent.glob(model.stem.split("-")[0] + ".*")
    got, expected = predicted(labelprop, model, data), read_csv(model.with_suffix(".csv"))
    assert [row["label"] for row in got] == [row["label"] for row in expected]
    for row, old in zip(got, expected, strict=True):
        assert float(row["confidence"]) == pytest.approx(float(old["confidence"]), abs=2e-3)


@pytest.mark.parametrize("folder", sorted(FIXTURES.glob("format-*")), ids=lambda path: path.name)
def test_answers_of_any_release_find_their_rows(labelprop, folder):
    header, *rows = read_csv(folder / "table.csv", dict_rows=False)
    write("reversed.csv", table_text(row[:-1] for row in [header, *rows[::-1]]))
    labelprop("export", "reversed.csv", "--answers", folder / "answers.csv", "--out", "t.csv")
    got = {i: row["label"] for i, row in enumerate(read_csv("t.csv")[::-1]) if row["label"]}
    assert got == {int(row["row"]): row["label"] for row in read_csv(folder / "answers.csv")}
