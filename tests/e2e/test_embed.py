import json
import os
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from encoders import PIECES, WORDS, Tiny, write_tensors
from PIL import Image
from support import PROGRAM, write_csv
from test_sweep import mpirun

RANDOM = np.random.default_rng(0)

# Texts, and the pieces that Hugging Face's tokenizer makes of them with this vocabulary.
SPLIT = {
    "The cats sat on the mat.": "the cat ##s sat on the mat .",
    "DOG'S\u00a0ranning,\tbirdx  a": "dog ' [UNK] ran ##ning , [UNK] a",
    "Thé ca\u00adt do\u200bg\ufffd A\u0301": "the cat dog a",
    "a猫犬a ΆΣ 한": "a 猫 [UNK] a α ##σ ᄒ ##ᅡ ##ᆫ",
    "a[SEP]dog [sep] a$a a€a": "a [SEP] dog [UNK] [UNK] [UNK] a [UNK] a [UNK]",
    "cat" + "s" * 98 + " dog" + "s" * 40: "[UNK] dog" + " ##s" * 40,
    "bird flew over " * 30: "bird flew over " * 30,
    "": "",
}


def write_texts(path, texts):
    write_csv(path, [{"size": len(text) % 7 / 2, "text": text} for text in texts])


def sentences(count):
    return [" ".join(RANDOM.choice(WORDS.split()[:12], 8 + i % 50)) for i in range(count)]


def write_pictures(folder, count, first=0):
    Path(folder).mkdir(exist_ok=True)
    for i in range(first, first + count):
        levels = np.random.default_rng(i).integers(256, size=(5, 4, 3), dtype=np.uint8)
        image = Image.fromarray(levels).resize((9 + i * 37 % 150, 9 + i * 53 % 150), Image.BILINEAR)
        image.convert("L" if i % 5 == 4 else "RGB").save(f"{folder}/{i:04}.png")


def embed(labelprop, data, *options, encoder="model", **more):
    """The vectors, and how many of them were computed."""
    text = ["--text", "text"] if data.endswith(".csv") else []
    arguments = ["embed", data, "--out", "v.npy", "--encoder", encoder, *text, *options]
    computed = labelprop.json(*arguments, **more)["computed"]
    return np.load("v.npy"), computed


def assert_alike(vectors, expected):
    """Within what rounding to 8 bits moves them, which is far less than they differ."""
    expected = np.array([row / np.linalg.norm(row) for row in expected])
    assert vectors.dtype == np.float32 and vectors.shape == expected.shape
    assert np.linalg.norm(vectors - expected, axis=1).max() < 0.04
    assert np.linalg.norm(expected[1:] - expected[:-1], axis=1).min() > 0.1


@pytest.mark.parametrize("kernels", ["plain", "avx2", "avx2-vnni", "avx512"])
def test_vectors_are_the_references(labelprop, kernels):
    env = {"LABELPROP_KERNELS": kernels}
    pictures, text = Tiny("model", "dinov2"), Tiny("text", "bert")
    write_pictures("pictures", 10)
    for side in (6, 14, 28):
        vectors, _ = embed(labelprop, "pictures", "--side", side, env=env)
        files = sorted(Path("pictures").iterdir())
        assert_alike(vectors, [pictures.picture(Image.open(file), side) for file in files])
    write_texts("t.csv", SPLIT)
    vectors, _ = embed(labelprop, "t.csv", encoder="text", env=env)
    assert_alike(vectors, [text.states(pieces).mean(0) for pieces in SPLIT.values()])


@pytest.mark.parametrize("dtype", ["F16", "BF16"])
def test_other_ways_to_publish_a_model(labelprop, dtype):
    model = Tiny("model", "bert", dtype=dtype, prefix="bert.")
    os.remove("model/vocab.txt")
    model.set("tokenizer.json", model={"vocab": {piece: i for i, piece in enumerate(PIECES)}})
    model.set("tokenizer_config.json", do_lower_case=False)
    model.set("1_Pooling/config.json", pooling_mode_cls_token=True, pooling_mode_mean_tokens=False)
    write_texts("t.csv", ["The é Cat sat", "the dog"])
    expected = [model.states(pieces)[0] for pieces in ("The é [UNK] sat", "the dog")]
    assert_alike(embed(labelprop, "t.csv")[0], expected)


def test_an_array_of_images_is_seen_as_their_files_are(labelprop):
    Tiny("model", "dinov2")
    images = RANDOM.integers(256, size=(6, 20, 24, 3), dtype=np.uint8)
    os.mkdir("pictures")
    for i, image in enumerate(images):
        Image.fromarray(image).save(f"pictures/{i}.png")
    np.save("bytes.npy", images)
    np.save("floats.npy", images / np.float32(255))
    files, _ = embed(labelprop, "pictures")
    for data in ("bytes.npy", "floats.npy"):
        assert (embed(labelprop, data)[0] == files).all()


@pytest.mark.parametrize("family", ["dinov2", "bert"])
def test_a_vector_depends_on_no_other_row_and_no_thread(labelprop, family):
    Tiny("model", family)
    texts = sentences(150)
    write_texts("all.csv", texts)
    write_texts("some.csv", texts[7:20])
    write_pictures("all", 30)
    write_pictures("some", 13, first=7)
    end, options = (".csv", []) if family == "bert" else ("", ["--side", 20])
    one, _ = embed(labelprop, "all" + end, "--threads", 1, *options)
    three, _ = embed(labelprop, "all" + end, "--threads", 3, *options, env={"LABELPROP_CACHE": "b"})
    some, computed = embed(labelprop, "some" + end, *options, env={"LABELPROP_CACHE": "c"})
    assert computed == 13 and (one == three).all() and (one[7:20] == some).all()


def test_each_content_is_computed_once_for_each_encoder_and_side(labelprop):
    Tiny("model", "dinov2")
    Tiny("other", "dinov2", seed=1)
    write_pictures("pictures", 20)
    shutil.copy("pictures/0003.png", "pictures/copy.png")
    first, computed = embed(labelprop, "pictures")
    assert computed == 20 and (first[3] == first[20]).all()
    os.rename("pictures", "moved")
    shutil.copytree("model", "same")
    write_pictures("moved", 5, first=20)
    second, computed = embed(labelprop, "moved", encoder="same")
    assert computed == 5 and (second[:20] == first[:20]).all()
    assert embed(labelprop, "moved")[1] == 0
    assert embed(labelprop, "moved", encoder="other")[1] == 25
    assert embed(labelprop, "moved", "--side", 8)[1] == 25
    assert embed(labelprop, "moved", "--grey")[1] == 25


def test_the_cache_is_private_and_mends_itself(labelprop, cache):
    Tiny("model", "bert")
    write_texts("t.csv", sentences(30))
    sound, _ = embed(labelprop, "t.csv", preexec_fn=lambda: os.umask(0))
    values, keys = sorted((cache / "vectors").iterdir())
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (values, keys, keys.parent)]
    assert modes == [0o600, 0o600, 0o700]
    values.write_bytes(b"\xff" + values.read_bytes()[1:])
    keys.write_bytes(keys.read_bytes()[:-5])
    for expected in (2, 0):
        vectors, computed = embed(labelprop, "t.csv")
        assert computed == expected and (vectors == sound).all()


def test_a_cache_that_cannot_be_written_costs_only_time(labelprop):
    Tiny("model", "dinov2")
    write_pictures("pictures", 3)
    Path("file").touch()
    arguments = ["embed", "pictures", "--encoder", "model", "--out", "v.npy"]
    assert "not kept" in labelprop(*arguments, env={"LABELPROP_CACHE": "file"}).stderr
    assert (np.load("v.npy") == embed(labelprop, "pictures")[0]).all()


def start(out):
    command = [PROGRAM, "embed", "images.npy", "--encoder", "model", "--out", out, "--side", "64"]
    return subprocess.Popen([*command, "--threads", "1"], stdout=subprocess.DEVNULL)


def test_work_is_resumed_and_two_processes_share_the_cache(labelprop, cache):
    Tiny("model", "dinov2")
    np.save("images.npy", RANDOM.integers(256, size=(200, 8, 8, 3), dtype=np.uint8))
    process = start("never.npy")
    while process.poll() is None and not any(f.stat().st_size for f in cache.glob("*/*.keys")):
        time.sleep(0.001)
    process.send_signal(signal.SIGINT)
    process.wait()
    shutil.copytree(cache, "interrupted")
    env = {"LABELPROP_CACHE": "interrupted"}
    whole, computed = embed(labelprop, "images.npy", "--side", 64, env=env)
    assert computed < 200
    assert [p.wait() for p in [start("a.npy"), start("b.npy")]] == [0, 0]
    cached, computed = embed(labelprop, "images.npy", "--side", 64)
    assert computed == 0
    assert all((vectors == whole).all() for vectors in (cached, np.load("a.npy"), np.load("b.npy")))


def test_mpi_shares_the_rows(labelprop):
    Tiny("model", "bert")
    write_texts("t.csv", sentences(1100))
    write_texts("other.csv", sentences(1100))
    command = [PROGRAM, "embed", "--encoder", "model", "--text", "text", "--out", "three.npy"]
    done = mpirun("-n", 3, *command, "t.csv", "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["computed"] == 1100
    alone, _ = embed(labelprop, "t.csv", env={"LABELPROP_CACHE": "fresh"})
    assert (np.load("three.npy") == alone).all()
    done = mpirun("-n", 1, *command, "t.csv", ":", "-n", 1, *command, "other.csv")
    assert done.returncode != 0 and "other data" in done.stderr


def test_a_model_is_found_in_the_hugging_face_cache(labelprop):
    top = Path("hub/models--someone--tiny")
    for seed, revision in enumerate(["aaa", "bbb", "ccc"]):
        Tiny(top / "snapshots" / revision, "dinov2", seed=seed)
    (top / "refs").mkdir()
    (top / "refs/main").write_text("bbb")
    write_pictures("pictures", 2)
    embed(labelprop, "pictures", encoder=top / "snapshots/bbb")
    assert embed(labelprop, "pictures", encoder="someone/tiny", env={"HF_HUB_CACHE": "hub"})[1] == 0


def change_weights(change):
    def damage(model):
        path = model.folder / "model.safetensors"
        path.write_bytes(change(path.read_bytes()))

    return damage


def change_tensor(name, tensor):
    def damage(model):
        tensors = {**model.tensors, name: tensor}
        kept = {key: value for key, value in tensors.items() if value is not None}
        write_tensors(model.folder / "model.safetensors", kept)

    return damage


DAMAGE = {
    "cut short": change_weights(lambda old: old[:-1]),
    "list of tensors is damaged": change_weights(lambda old: old[:300]),
    "not a safetensors file": change_weights(lambda old: b"PK\3\4 a pickled model"),
    "model.safetensors: not a": change_weights(lambda old: b""),
    "git lfs pull": change_weights(lambda old: b"version https://git-lfs.github.com/spec/v1\n"),
    "as I32, not": change_weights(lambda old: old.replace(b"F32", b"I32")),
    "lacks layernorm.bias": change_tensor("layernorm.bias", None),
    "is not 96 x 48": change_tensor("encoder.layer.1.mlp.fc1.weight", np.ones((64, 72))),
    "layernorm is not finite": change_tensor("layernorm.bias", np.full(48, np.nan)),
    "no finite vector": change_tensor("layernorm.weight", np.full(48, 1e30)),
    "fc1 is not finite": change_tensor(
        "encoder.layer.0.mlp.fc1.weight", np.diag([np.nan] * 96)[:, :48]
    ),
    "type is resnet": lambda model: model.set("config.json", model_type="resnet"),
    "its hidden_act": lambda model: model.set("config.json", hidden_act="relu"),
    "config.json: not JSON": lambda model: (model.folder / "config.json").write_text("<html>"),
    "preprocessor_config.json": lambda model: os.remove("model/preprocessor_config.json"),
    "model.safetensors: cannot open": lambda model: os.remove("model/model.safetensors"),
    "neither a folder nor": lambda model: shutil.rmtree("model"),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_a_bad_encoder_gets_one_line(labelprop, words):
    DAMAGE[words](Tiny("model", "dinov2"))
    write_pictures("pictures", 2)
    assert words in labelprop.error("embed", "pictures", "--encoder", "model", "--out", "v.npy")
    assert not os.path.exists("v.npy")


def test_what_cannot_be_embedded_is_said(labelprop, cache):
    Tiny("text", "bert")
    write_pictures("pictures", 2)
    command = ["embed", "pictures", "--out", "v.npy"]
    assert "labelprop fetch pictures gets it" in labelprop.error(*command)
    assert "is for text" in labelprop.error(*command, "--encoder", "text", status=2)
    assert "no pictures" in labelprop.error("embed", "iris", "--out", "v.npy")
    assert "--out FILE.npy" in labelprop.error("embed", "pictures", status=2)
    model = Tiny(cache / "encoders/dinov2-small", "dinov2").folder
    assert "wrong checksum; labelprop fetch pictures" in labelprop.error(*command)
    assert "multiple of 2" in labelprop.error(*command, "--encoder", model, "--side", 7, status=2)
