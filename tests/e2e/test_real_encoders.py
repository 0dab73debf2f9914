"""The published models, which are fetched once into the build folder. As a script, with PyTorch and
transformers, this remakes the vectors that they are held to."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import PROGRAM, ROOT, write_csv

REFERENCE = ROOT / "tests" / "fixtures" / "encoders.npz"
MODELS = {"pictures": "facebook/dinov2-small", "text": "sentence-transformers/all-MiniLM-L6-v2"}
TEXTS = [
    "My card still hasn't arrived, and it's been two weeks!",
    "Élodie naïvely ordered crème brûlée in 東京 — «очень вкусно», 맛있다, बहुत अच्छा 🙂",
    "The river rose all night, and by morning the lower town was under water. " * 30,
]


def pictures():
    for seed, size in enumerate([(64, 64), (300, 200), (250, 420)]):
        levels = np.random.RandomState(seed).randint(256, size=(9 + 9 * seed, 12, 3), dtype="u1")
        yield Image.fromarray(levels).resize(size, Image.NEAREST)


def fetched(name):
    folder = Path(PROGRAM).parent / "encoders" / name
    if os.environ.get("HF_HUB_OFFLINE") and not folder.exists():
        pytest.skip(f"needs {MODELS[name]}, and HF_HUB_OFFLINE is set")
    command = [PROGRAM, "fetch", name, "--out", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    if "cannot download" in done.stderr:
        pytest.skip(f"needs {MODELS[name]}: {done.stderr}")
    assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("name", MODELS)
def test_vectors_are_those_of_transformers(labelprop, name):
    labelprop("fetch", name, "--from", fetched(name))
    os.mkdir("pictures")
    for i, picture in enumerate(pictures()):
        picture.save(f"pictures/{i}.png")
    write_csv("t.csv", [{"text": text} for text in TEXTS])
    data = ["pictures"] if name == "pictures" else ["t.csv", "--text", "text"]
    assert labelprop.json("embed", *data, "--out", "v.npy")["encoder"] == MODELS[name]
    assert (np.load("v.npy") * np.load(REFERENCE)[name]).sum(1).min() > 0.99


def test_a_copy_in_the_hugging_face_cache_is_used_and_mends_ours(labelprop, cache):
    snapshots = Path("hub/models--facebook--dinov2-small/snapshots")
    snapshots.mkdir(parents=True)
    (snapshots / "abc").symlink_to(fetched("pictures"))
    next(pictures()).save("one.png")
    env, embed = {"HF_HUB_CACHE": "hub"}, ["embed", "one.png", "--out", "v.npy"]
    fetch = ["fetch", "pictures", "--from", "nowhere"]
    labelprop(*embed, env=env)
    labelprop(*fetch, env=env)
    with open(cache / "encoders/dinov2-small/model.safetensors", "r+b") as weights:
        weights.seek(50_000_000)
        weights.write(b"\1")
    assert "wrong checksum" in labelprop.error(*embed)
    labelprop(*fetch, env=env)
    assert labelprop.json(*embed)["computed"] == 0


if __name__ == "__main__":
    import torch
    import transformers

    torch.set_grad_enabled(False)
    seen = transformers.BitImageProcessorPil.from_pretrained(MODELS["pictures"])(
        list(pictures()), return_tensors="pt"
    )
    read = transformers.AutoTokenizer.from_pretrained(MODELS["text"])(
        TEXTS, padding=True, truncation=True, max_length=256, return_tensors="pt"
    )
    dino, bert = map(transformers.AutoModel.from_pretrained, MODELS.values())
    vectors = dino(**seen).pooler_output, (bert(**read)[0] * read.attention_mask[..., None]).sum(1)
    units = (torch.nn.functional.normalize(rows).half().numpy() for rows in vectors)
    np.savez(REFERENCE, **dict(zip(MODELS, units, strict=True)))
