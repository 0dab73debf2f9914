import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from encoders import Tiny
from PIL import Image, ImageDraw
from support import write_csv

RANDOM = np.random.default_rng(0)
HINT = "labelprop fetch"


def write_photographs(folder="photos", count=20):
    for name, tint in (("red", [1, 0.4, 0.4]), ("blue", [0.4, 0.4, 1])):
        Path(folder, name).mkdir(parents=True)
        for i in range(count):
            levels = (RANDOM.integers(256, size=(70, 90, 3)) * tint).astype(np.uint8)
            Image.fromarray(levels).save(f"{folder}/{name}/{i}.png")


def write_texts(path="t.csv"):
    """The class is in the words alone."""
    words = {"pets": ["cat", "dog", "sat"], "birds": ["bird", "flew", "over"]}
    texts = [(" ".join(RANDOM.choice(words[name], 9)), name) for name in list(words) * 30]
    write_csv(path, [{"x": RANDOM.random(), "text": t, "label": name} for t, name in texts])


def test_a_model_takes_a_raw_picture_and_knows_its_encoder_by_its_sum(labelprop):
    Tiny("tiny", "dinov2")
    Tiny("other", "dinov2", seed=1)
    write_photographs()
    write_photographs("new", 1)
    options = ["--encoder", "tiny", "--features", "encoder", "--budget", 6, "--out", "out"]
    result = labelprop.json("run", "photos", *options)
    assert result["pool_accuracy"] == 1 and result["encoder"] == os.path.realpath("tiny")
    predict = ["predict", "out/model.lp", "new/blue/0.png"]
    assert labelprop.json(*predict)["labels"] == ["blue"]
    os.rename("tiny", "moved")
    assert "--encoder names its new place" in labelprop.error(*predict)
    assert "with the sum" in labelprop.error(*predict, "--encoder", "other")
    assert labelprop.json(*predict, "--encoder", "moved")["labels"] == ["blue"]
    labelprop("export", "photos", "--out", "small.npz")
    assert "small copies" in labelprop.error(*predict[:2], "small.npz", "--encoder", "moved")


def test_a_model_takes_a_raw_sentence_and_finds_its_column(labelprop):
    Tiny("tiny", "bert")
    write_texts()
    options = ["--encoder", "tiny", "--features", "encoder", "--budget", 6, "--out", "out"]
    assert labelprop.json("run", "t.csv", "--text", "text", *options)["pool_accuracy"] == 1
    bird, cat = "bird flew over bird flew over", "cat sat dog cat sat dog"
    rows = [{"note": cat, "Text": bird, "x": 0.5}, {"note": bird, "Text": cat, "x": 0.5}]
    write_csv("new.csv", rows)
    assert labelprop.json("predict", "out/model.lp", "new.csv")["labels"] == ["birds", "pets"]
    write_csv("new.csv", [{"x": 0.5}])
    assert "'text'" in labelprop.error("predict", "out/model.lp", "new.csv")


def letters():
    """Large grey strokes on a plain ground."""
    for _ in range(30):
        image = Image.new("L", (96, 96), 255)
        ImageDraw.Draw(image).line(RANDOM.integers(15, 80, 8).tolist(), 0, 6)
        yield image


@pytest.mark.parametrize(
    ("data", "offered"),
    [
        (["photos"], "pictures"),
        (["photos", "--grey"], "pictures"),
        (["t.csv", "--text", "text"], "text"),
        (["photos", "--encoder", "none"], None),
        (["photos", "--recipe", "tutorial"], None),
        (["letters.npz"], None),
        (["digits"], None),
        (["iris"], None),
    ],
)
def test_an_encoder_is_offered_and_used_only_where_it_suits(labelprop, cache, data, offered):
    write_photographs()
    write_texts()
    np.savez("letters.npz", x=np.stack(list(letters())), y=np.arange(30) % 2)
    notes = labelprop("run", *data, "--budget", 4).stderr
    assert notes.count(HINT) == bool(offered) and (not offered or f"{HINT} {offered}" in notes)
    assert not list(cache.iterdir())
    Tiny(cache / "encoders/dinov2-small", "dinov2")
    shutil.copytree(cache / "encoders/dinov2-small", cache / "encoders/all-MiniLM-L6-v2")
    done = labelprop("run", *data, "--budget", 4, status=1 if offered else 0)
    assert ("wrong checksum" in done.stderr) == bool(offered)


def test_an_encoder_that_cannot_serve_is_not_passed_over(labelprop):
    write_photographs()
    assert "neither a folder" in labelprop.error("run", "photos", "--encoder", "nowhere")
    assert f"{HINT} pictures" in labelprop.error("run", "photos", "--features", "encoder")
    assert "no pictures" in labelprop.error("run", "iris", "--encoder", "text")
    done = labelprop("run", "photos", "--encoder", "nowhere", "--features", "raw", "--budget", 4)
    assert "do not use" in done.stderr


def test_a_sweep_is_not_resumed_with_another_encoder(labelprop):
    Tiny("tiny", "dinov2")
    write_photographs()
    sweep = ["sweep", "photos", "--recipe", "graph", "--budget", 4, "--trials", 1, "--out", "out"]
    labelprop(*sweep)
    assert "of other data" not in labelprop(*sweep).stderr
    assert "of other data" in labelprop(*sweep, "--encoder", "tiny").stderr
