"""What the default recipe and its stages promise."""

import re
import subprocess

import numpy as np
import pytest
from support import PROGRAM, digits, read_csv, write_csv, write_idx_folder, write_table

IMAGES, LABELS = digits()
HELP = subprocess.check_output([PROGRAM, "run", "--help"], text=True)
STAGES = {
    stage: re.findall(r"^ +(\S+)", re.search(rf"{stage} NAME.*\n((?: {{9}}.*\n)+)", HELP)[1], re.M)
    for stage in ("--features", "--select", "--propagate", "--classifier")
}
# These need a model, text or edges: see test_encoder_view.py and test_views.py.
APART = ("encoder", "text", "links")
METHODS = [(stage, name) for stage, names in STAGES.items() for name in names if name not in APART]
ON_TABLES = [method for method in METHODS if method[1] not in ("image", "photo")]

# The accuracy on digits that a method must pass, where that is not 0.95.
BARS = dict.fromkeys(("distances", "standard", "robust", "vectors", "poisson-mbo"), 0.85) | {
    "photo": 0.8
}
BARS |= dict.fromkeys(("raw", "pca", "table", "none", "random", "poisson"), 0.91)


def test_the_digits_reach_their_target(labelprop):
    results = [labelprop.json("run", "--seed", seed) for seed in range(5)]
    assert np.mean([result["test_accuracy"] for result in results]) > 0.985


@pytest.mark.parametrize("method", METHODS, ids="=".join)
def test_every_method_learns_and_its_model_predicts_the_same(labelprop, method):
    write_idx_folder("data", IMAGES, LABELS)
    accuracy = labelprop.json("run", "data", *method, "--out", "o")["test_accuracy"]
    predicted = labelprop.json("predict", "o/model.lp", "data")["labels"]
    assert accuracy > BARS.get(method[1], 0.95)
    assert np.mean(np.array(predicted, int) == LABELS[-400:]) == pytest.approx(accuracy)


@pytest.mark.parametrize("method", ON_TABLES, ids="=".join)
def test_every_method_survives_twins_a_constant_column_and_a_large_offset(labelprop, method):
    rows = [[1e9 + i % 2 * 8 + i % 3 / 4, 0.1, i % 2, 0] for i in range(12)]
    write_table("t.csv", rows, ["a", "b"] * 6)
    assert labelprop.json("run", "t.csv", *method)["pool_accuracy"] == 1


@pytest.mark.parametrize("method", STAGES["--propagate"][1:])
def test_the_percentile_sets_the_share_that_trains(labelprop, method):
    sources = labelprop.json("run", "--propagate", method, "--percentile", 30)["sources"]
    assert 0.26 < sources["propagated"] / 1347 < 0.4


@pytest.mark.parametrize("kernels", ["plain", "avx2"])
@pytest.mark.parametrize("solid", [False, True])
def test_every_instruction_set_describes_images_alike(labelprop, kernels, solid):
    random = np.random.default_rng(0)
    images = IMAGES[..., None] * random.integers(5, 15, (len(IMAGES), 1, 1, 3))
    write_idx_folder("data", images + solid * random.integers(0, 30, (8, 8, 1)), LABELS)
    labelprop("run", "data", "--out", "o")
    best = labelprop.json("predict", "o/model.lp", "data")
    lower = labelprop.json("predict", "o/model.lp", "data", env={"LABELPROP_KERNELS": kernels})
    assert lower["confidence"] == pytest.approx(best["confidence"], abs=0.01)


def test_strokes_may_have_any_colour_place_and_frame(labelprop):
    random = np.random.default_rng(0)
    pictures = np.zeros((len(IMAGES), 24, 40, 3))
    for picture, image in zip(pictures, IMAGES, strict=True):
        y, x = random.integers(1, 8), random.integers(1, 24)
        paper = random.integers(0, 256, 3)
        picture[y : y + 16, x : x + 16] = image.repeat(2, 0).repeat(2, 1)[..., None] / 16
        picture[:] = paper + picture * np.where(paper > 127, -120, 120)
    write_idx_folder("data", pictures, LABELS)
    assert labelprop.json("run", "data")["pool_accuracy"] > 0.95


@pytest.mark.parametrize("method", [m for m in STAGES["--propagate"][2:] if m != "self-training"])
def test_rows_that_no_answer_reaches_are_marked_and_doubted(labelprop, method):
    points = np.random.default_rng(0).normal(size=(200, 3))
    points[100:] += 1000
    write_table("t.csv", points)
    write_csv("a.csv", [{"row": 0, "label": "a"}, {"row": 1, "label": "b"}])
    result = labelprop.json(
        "run", "t.csv", "--answers", "a.csv", "--propagate", method, "--out", "o"
    )
    assert result["sources"]["unreached"] == 100
    for row in read_csv("o/labels.csv")[100:]:
        assert row["source"] == "unreached" and 0.5 <= float(row["confidence"]) <= 0.75


@pytest.mark.parametrize("deviation", [0.3, 0.7, 1.2])
def test_nine_in_ten_confident_rows_are_right(labelprop, deviation):
    random = np.random.default_rng(0)
    labels = random.integers(4, size=3000)
    write_table("t.csv", 2 * np.eye(4)[labels] + deviation * random.normal(size=(3000, 4)), labels)
    labelprop("run", "t.csv", "--out", "o")
    rows = [row for row in read_csv("o/labels.csv") if float(row["confidence"]) > 0.9]
    assert np.mean([int(row["label"]) == labels[int(row["row"])] for row in rows]) >= 0.9
    assert deviation > 0.3 or len(rows) > 2700


def test_near_duplicates_cost_little(labelprop):
    jitter = np.random.default_rng(0).integers(0, 12, (12, *IMAGES.shape)) * (IMAGES > 0)
    write_idx_folder("data", (IMAGES * 15 + jitter).reshape(-1, 8, 8), np.tile(LABELS, 12))
    result = labelprop.json("run", "data")
    assert result["pool_accuracy"] > 0.98 and result["sources"]["unreached"] == 0


@pytest.mark.parametrize("trait", ["place", "size", "brightness", "ink", "colour"])
def test_classes_that_differ_in_anything_but_shape_stay_apart(labelprop, trait):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=700)
    pictures = np.full((700, 24, 24, 3), 30.0)
    for picture, label in zip(pictures, labels, strict=True):
        top, left = random.integers(3, 5, 2) + (6 * label if trait == "place" else 0)
        side = 5 + 4 * label * (trait == "size")
        if trait in ("brightness", "colour"):
            picture[..., label if trait == "colour" else slice(None)] = 80 + 60 * label
        else:
            picture[
                top : top + side, left : left + side, label if trait == "ink" else slice(None)
            ] = 220
    write_idx_folder("data", pictures, labels, 100)
    assert labelprop.json("run", "data", "--budget", 12)["test_accuracy"] > 0.97
