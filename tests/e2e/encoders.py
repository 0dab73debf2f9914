"""Tiny encoders of random weights, in folders as Hugging Face publishes them, and the reference
implementation of both families in NumPy. Run as a script, it remakes the fuzzer's seeds."""

import json
import math
import struct
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
WORDS = "the a cat dog bird sat ran flew on over mat road , . ' ##s ##ning 猫 α ##σ ᄒ ##ᅡ ##ᆫ The é"
PIECES = SPECIAL + WORDS.split()
PARTS = {
    "dinov2": ("attention.attention", "mlp.fc1", "mlp.fc2", "norm1", "norm2"),
    "bert": (
        "attention.self",
        "intermediate.dense",
        "output.dense",
        "attention.output.LayerNorm",
        "output.LayerNorm",
    ),
}


def write_tensors(path, tensors, dtype="F32"):
    listed, content = {}, b""
    for name, tensor in tensors.items():
        values = tensor.astype("<f2" if dtype == "F16" else "<f4")
        if dtype == "BF16":
            values = (values.view("<u4") >> 16).astype("<u2")
        span = [len(content), len(content) + values.nbytes]
        listed[name] = {"dtype": dtype, "shape": tensor.shape, "data_offsets": span}
        content += values.tobytes()
    header = json.dumps(listed, separators=(",", ":")).encode()
    Path(path).write_bytes(struct.pack("<Q", len(header)) + header + content)


class Tiny:
    """Writes a model of the family "dinov2" or "bert" into a folder."""

    def __init__(self, folder, family, width=48, layers=2, seed=0, dtype="F32", prefix=""):
        self.folder, self.family, self.width, self.layers = Path(folder), family, width, layers
        self.random, self.tensors, self.heads = np.random.default_rng(seed), {}, 2
        self.folder.mkdir(parents=True)
        settings = self.make_pictures() if family == "dinov2" else self.make_text()
        attention, expand, contract, *norms = PARTS[family]
        for layer in (f"encoder.layer.{i}." for i in range(layers)):
            for part in ("query", "key", "value"):
                self.add_dense(f"{layer}{attention}.{part}", width, width)
            self.add_dense(layer + "attention.output.dense", width, width)
            self.add_dense(layer + expand, 2 * width, width)
            self.add_dense(layer + contract, width, 2 * width)
            for i, norm in enumerate(norms, 1):
                self.add_norm(layer + norm)
                if family == "dinov2":
                    self.add(f"{layer}layer_scale{i}.lambda1", width)
        named = {prefix + name: tensor for name, tensor in self.tensors.items()}
        write_tensors(self.folder / "model.safetensors", named, dtype)
        sizes = {"hidden_size": width, "num_hidden_layers": layers, "num_attention_heads": 2}
        self.set("config.json", model_type=family, layer_norm_eps=1e-6, **sizes, **settings)

    def set(self, file, **settings):
        path = self.folder / file
        path.parent.mkdir(exist_ok=True)
        old = json.loads(path.read_text()) if path.exists() else {}
        path.write_text(json.dumps({**old, **settings}))

    def add(self, name, *shape, size=1.0, centre=0):
        self.tensors[name] = centre + size * self.random.normal(size=shape)

    def add_dense(self, name, outputs, *inputs):
        self.add(name + ".weight", outputs, *inputs, size=1.3 * math.prod(inputs) ** -0.5)
        self.add(name + ".bias", outputs, size=0.3)

    def add_norm(self, name):
        self.add(name + ".weight", self.width, size=0.3, centre=1)
        self.add(name + ".bias", self.width, size=0.3)

    def make_pictures(self):
        self.add("embeddings.cls_token", 1, 1, self.width)
        self.add("embeddings.position_embeddings", 1, 1 + 5 * 5, self.width)
        self.add_dense("embeddings.patch_embeddings.projection", self.width, 3, 2, 2)
        self.add_norm("layernorm")
        sizes = {"size": {"shortest_edge": 16}, "crop_size": {"height": 14, "width": 14}}
        self.set("preprocessor_config.json", image_mean=MEAN, image_std=DEVIATION, **sizes)
        return {"patch_size": 2, "image_size": 10, "mlp_ratio": 2}

    def make_text(self):
        for name, rows in (("word", len(PIECES)), ("position", 70), ("token_type", 2)):
            self.add(f"embeddings.{name}_embeddings.weight", rows, self.width)
        self.add_norm("embeddings.LayerNorm")
        (self.folder / "vocab.txt").write_text("\n".join(PIECES) + "\n", encoding="utf-8")
        self.set("sentence_bert_config.json", max_seq_length=60)
        sizes = {"vocab_size": len(PIECES), "max_position_embeddings": 70, "type_vocab_size": 2}
        return {"intermediate_size": 2 * self.width, **sizes}

    def dense(self, name, x):
        weights = self.tensors[name + ".weight"]
        return x @ weights.reshape(len(weights), -1).T + self.tensors[name + ".bias"]

    def norm(self, name, x):
        x = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-6)
        return x * self.tensors[name + ".weight"] + self.tensors[name + ".bias"]

    def attend(self, layer, x):
        q, k, v = (
            self.dense(f"{layer}{PARTS[self.family][0]}.{part}", x).reshape(len(x), self.heads, -1)
            for part in ("query", "key", "value")
        )
        shares = np.exp(np.einsum("qhc,khc->hqk", q, k) / np.sqrt(q.shape[2]))
        mixed = np.einsum("hqk,khc->qhc", shares / shares.sum(2, keepdims=True), v)
        return self.dense(layer + "attention.output.dense", mixed.reshape(x.shape))

    def feed(self, layer, x):
        expand, contract = PARTS[self.family][1:3]
        x = self.dense(layer + expand, x)
        return self.dense(layer + contract, x * (1 + np.vectorize(math.erf)(x / 2**0.5)) / 2)

    def transform(self, x):
        for layer in (f"encoder.layer.{i}." for i in range(self.layers)):
            for i, step in enumerate((self.attend, self.feed)):
                norm = layer + PARTS[self.family][3 + i]
                if self.family == "bert":
                    x = self.norm(norm, x + step(layer, x))
                else:
                    gains = self.tensors[f"{layer}layer_scale{i + 1}.lambda1"]
                    x = x + gains * step(layer, self.norm(norm, x))
        return x

    def picture(self, image, side):
        edge, grid = side if min(image.size) < 64 else round(side * 256 / 224), side // 2
        width, height = (length * edge // min(image.size) for length in image.size)
        levels = np.asarray(image.convert("RGB").resize((width, height), Image.BICUBIC))
        levels = levels[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
        patches = ((levels / 255 - MEAN) / DEVIATION).reshape(grid, 2, grid, 2, 3)
        patches = patches.transpose(0, 2, 4, 1, 3).reshape(grid * grid, -1)
        positions, cubic = self.tensors["embeddings.position_embeddings"][0], torch_cubic(5, grid)
        x = self.dense("embeddings.patch_embeddings.projection", patches)
        x += np.kron(cubic, cubic) @ positions[1:]
        first = self.tensors["embeddings.cls_token"][0] + positions[0]
        return self.norm("layernorm", self.transform(np.vstack([first, x])))[0]

    def states(self, pieces):
        tokens = [PIECES.index(piece) for piece in ["[CLS]", *pieces.split()[:58], "[SEP]"]]
        x = self.tensors["embeddings.word_embeddings.weight"][tokens]
        x += self.tensors["embeddings.position_embeddings.weight"][: len(x)]
        x += self.tensors["embeddings.token_type_embeddings.weight"][0]
        return self.transform(self.norm("embeddings.LayerNorm", x))


def torch_cubic(old, new, a=-0.75):
    """The matrix of PyTorch's bicubic interpolation along one axis."""
    matrix = np.zeros((new, old))
    for i in range(new):
        centre = (i + 0.5) * old / new - 0.5
        for at in range(math.floor(centre) - 1, math.floor(centre) + 3):
            x = abs(at - centre)
            terms = [a + 2, -a - 3, 0, 1] if x < 1 else [a, -5 * a, 8 * a, -4 * a]
            matrix[i, min(max(at, 0), old - 1)] += np.polyval(terms, x)
    return matrix


def write_seeds(folder):
    """A model's settings as one object, its vocabulary and its weights, a form feed apart."""
    for family in PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            model = Tiny(f"{scratch}/m", family, width=16, layers=1, dtype="F16").folder
            files = sorted(model.glob("*.json"))
            settings = {k: v for file in files for k, v in json.loads(file.read_text()).items()}
            texts = f"{json.dumps(settings)}\f" + "\n".join(PIECES) + "\f"
            (folder / family).write_bytes(
                texts.encode() + (model / "model.safetensors").read_bytes()
            )


if __name__ == "__main__":
    write_seeds(Path(__file__).parents[1] / "fuzz" / "seeds" / "encoder")
