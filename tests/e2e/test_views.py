"""Text, photographs, embeddings and edges: each is the only way to the classes of its data."""

import csv
import io
from pathlib import Path

import numpy as np
import pytest
from support import read_csv, write_csv

TOPICS = {
    "latin": ("goal match referee striker league coach", "shares bank profit market bond trader"),
    "cyrillic": ("гол матч судья тренер лига вратарь", "акции банк прибыль рынок биржа кредит"),
    "chinese": ("进球 比赛 裁判 教练 联赛 球员", "股票 银行 利润 市场 债券 交易"),
}
CLASSES = ("sport", "money")


def sentences(script="latin", count=200):
    random = np.random.default_rng(0)
    space = "" if script == "chinese" else " "
    return [
        {
            "text": space.join(random.choice(TOPICS[script][i % 2].split(), 7)),
            "label": CLASSES[i % 2],
        }
        for i in range(count)
    ]


def labels_in(printed):
    return [row["label"] for row in csv.DictReader(io.StringIO(printed))]


@pytest.mark.parametrize("script", TOPICS)
def test_text_is_learned_in_any_script(labelprop, script):
    write_csv("texts.csv", sentences(script))
    assert labelprop.json("run", "texts.csv", "--budget", 10, "--out", "out")["pool_accuracy"] == 1
    sport, money = (topic.upper().replace(" ", ", ", 1) for topic in TOPICS[script])
    Path("new.txt").write_bytes(f"\ufeff{money}\r\n\r\n{sport}\r\n".encode())
    assert labels_in(labelprop("predict", "out/model.lp", "new.txt").stdout) == ["money", "sport"]
    write_csv("new.csv", [{"size": 3, "Text": sport[:4]}])
    assert labels_in(labelprop("predict", "out/model.lp", "new.csv").stdout) == ["sport"]


def test_a_model_holds_nothing_of_a_word_that_one_row_has(labelprop):
    models = []
    for secret in ("zzqqxx", "wwvvjj"):
        rows = sentences()
        rows[7]["text"] += " " + secret
        write_csv("texts.csv", rows)
        labelprop("run", "texts.csv", "--budget", 10, "--out", secret)
        models.append(Path(secret, "model.lp").read_bytes())
    assert models[0] == models[1]
    assert b"referee" not in models[0]


@pytest.mark.parametrize("telling", ["text", "size"])
def test_the_answers_choose_between_text_and_columns(labelprop, telling):
    random = np.random.default_rng(1)
    rows = [{"size": random.normal(), "age": random.normal(), **row} for row in sentences()]
    for row in rows if telling == "size" else []:
        row["label"] = "large" if row["size"] > 0 else "small"
    write_csv("mixed.csv", rows)
    assert labelprop.json("run", "mixed.csv", "--budget", 30)["pool_accuracy"] > 0.85


def test_a_folder_of_texts_has_its_classes_in_subfolders(labelprop):
    for i, row in enumerate(sentences(count=60)):
        Path("texts", row["label"]).mkdir(parents=True, exist_ok=True)
        Path("texts", row["label"], f"{i}.txt").write_text(row["text"].replace(" ", "\n", 2))
    assert labelprop.json("run", "texts", "--budget", 6, "--out", "out")["pool_accuracy"] == 1
    assert read_csv("out/labels.csv")[0]["file"] == "money/1.txt"
    assert labels_in(labelprop("predict", "out/model.lp", "texts/sport/0.txt").stdout) == ["sport"]
    Path("texts/sport/0.txt").write_bytes(b"caf\xe9")
    assert "0.txt: this is not UTF-8" in labelprop.error("run", "texts")
    labelprop("run", "texts", "--encoding", "windows-1252")


def test_textures_and_colours_tell_photographs_apart(labelprop):
    random = np.random.default_rng(0)
    kinds = np.arange(160) % 4
    images = random.normal(120, 25, (160, 32, 32, 3))
    for image, kind in zip(images, kinds, strict=True):
        stripes = 30 * np.sin(np.arange(32) * 1.5 + random.uniform(0, 7))
        image += stripes[:, None, None] if kind % 2 else stripes[None, :, None]
        image[..., 0 if kind < 2 else 2] += 40
    np.savez("photos.npz", x=images.clip(0, 255).astype(np.uint8), y=kinds)
    assert (
        labelprop.json("run", "photos.npz", "--budget", 12, "--out", "out")["pool_accuracy"] > 0.97
    )
    said = labels_in(labelprop("predict", "out/model.lp", "photos.npz").stdout)
    assert np.mean(np.array(said, int) == kinds) > 0.97


def write_nodes(count=120):
    """Rows whose one column says nothing."""
    noise = np.random.default_rng(0).normal(size=count)
    rows = [{"id": f"n{i}", "noise": noise[i], "label": "abc"[i % 3]} for i in range(count)]
    write_csv("nodes.csv", rows)
    write_csv("bare.csv", [{"id": row["id"], "label": row["label"]} for row in rows])
    return [row["label"] for row in rows]


def test_embeddings_find_their_rows_and_predict_needs_them(labelprop):
    labels = write_nodes()
    random = np.random.default_rng(1)
    vectors = random.normal(size=(120, 24)) + 2 * random.normal(size=(3, 24))[np.arange(120) % 3]
    np.save("vectors.npy", vectors)
    keyed = [{"id": f"n{i}", **{f"e{j}": v for j, v in enumerate(vectors[i])}} for i in range(120)]
    write_csv("vectors.csv", [keyed[i] for i in random.permutation(120)])
    for name in ("vectors.npy", "vectors.csv"):
        result = labelprop.json(
            "run", "nodes.csv", "--embeddings", name, "--budget", 9, "--out", "out"
        )
        assert result["pool_accuracy"] == 1
        said = labelprop("predict", "out/model.lp", "nodes.csv", "--embeddings", name).stdout
        assert labels_in(said) == labels
    assert "made from --embeddings" in labelprop.error("predict", "out/model.lp", "nodes.csv")
    write_csv("vectors.csv", keyed[:-1])
    assert "no vector for row 119" in labelprop.error(
        "run", "nodes.csv", "--embeddings", "vectors.csv"
    )
    np.save("vectors.npy", vectors[1:])
    assert "119 vectors" in labelprop.error("run", "nodes.csv", "--embeddings", "vectors.npy")


def write_edges(spell, header="source,target\n"):
    random = np.random.default_rng(2)
    pairs = [(i, (i + 3 * step) % 120) for i in range(120) for step in random.integers(1, 40, 5)]
    lines = [f"{spell(a)},{spell(b)}\n" for a, b in [*pairs, (0, 1), (1, 2)]]
    Path("edges.csv").write_text(header + "".join(lines))


@pytest.mark.parametrize("method", ["committee", "graph", "laplace", "spreading", "poisson"])
@pytest.mark.parametrize("data", ["nodes.csv", "bare.csv"])
def test_answers_spread_along_given_edges(labelprop, data, method):
    write_nodes()
    write_edges("n{}".format)
    options = ["--edges", "edges.csv", "--budget", 15, "--propagate", method]
    assert labelprop.json("run", data, *options)["pool_accuracy"] > 0.95


def test_edges_may_be_row_numbers_and_must_fit(labelprop):
    write_nodes()
    write_edges(str, header="")
    assert (
        labelprop.json("run", "bare.csv", "--edges", "edges.csv", "--out", "out")["pool_accuracy"]
        == 1
    )
    write_csv("new.csv", [{"id": "n500", "label": "a"}])
    assert "--edges" in labelprop.error("predict", "out/model.lp", "new.csv")
    write_edges(lambda row: row + 1)
    assert "neither ids nor rows" in labelprop.error("run", "nodes.csv", "--edges", "edges.csv")
    Path("edges.csv").write_text("source,target,weight\n0,1,2\n1,2,-1\n")
    assert "line 3" in labelprop.error("run", "nodes.csv", "--edges", "edges.csv")


def test_the_recipes_for_raw_values_take_text_too(labelprop):
    write_csv("texts.csv", sentences())
    assert labelprop.json("run", "texts.csv", "--recipe", "tutorial")["pool_accuracy"] == 1
    assert len(labelprop.json("sweep", "texts.csv", "--budget", 20, "--trials", 1)["results"]) == 3
