"""Encoding"""

import shutil
import warnings

import numpy as np
import onnxruntime
import pandas as pd
import torch
import transformers
from harness import program, scratch, seconds
from onnxruntime.quantization import quantize_dynamic
from PIL import Image

HEADER = (
    "| Seconds | Ours | AVX2 only | PyTorch | ONNX Runtime | Ratio | PyTorch, bfloat16 "
    "| PyTorch, 8 bits | ONNX Runtime, 8 bits | Mean cosine |"
)
RANDOM = np.random.default_rng(0)


class Pooled(torch.nn.Module):
    def __init__(self, folder, dtype=torch.float32):
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(folder, dtype=dtype).eval()
        if self.model.config.model_type == "dinov2":  # ONNX Runtime cannot resample them itself.
            embeddings = self.model.embeddings
            fixed = embeddings.interpolate_pos_encoding(torch.zeros(1, 257, 384), 224, 224)
            embeddings.interpolate_pos_encoding = lambda *arguments: fixed

    def forward(self, x, mask=None):
        if mask is None:
            return self.model(x.to(self.model.dtype)).pooler_output.float()
        return (self.model(x, attention_mask=mask)[0] * mask[..., None]).sum(1).float()


def in_torch(model):
    return lambda inputs: model(*inputs).numpy()


def in_onnx(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)
    names = [entry.name for entry in session.get_inputs()]
    return lambda inputs: session.run(
        None, {n: x.numpy() for n, x in zip(names, inputs, strict=True)}
    )[0]


def make_peers(folder, example):
    """In the order of the columns: the two at their default precision, then the others."""
    model, exact, small = Pooled(folder), str(scratch("exact.onnx")), str(scratch("small.onnx"))
    names = ["x", "mask"][: len(example)]
    axes = {name: [0, 1] if len(example) > 1 else [0] for name in names}
    torch.onnx.export(model, example, exact, input_names=names, dynamic_axes=axes, dynamo=False)
    quantize_dynamic(exact, small, op_types_to_quantize=["MatMul"])
    return [
        in_torch(model.eval()),
        in_onnx(exact),
        in_torch(Pooled(folder, torch.bfloat16)),
        in_torch(torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})),
        in_onnx(small),
    ]


def measure(title, data, folder, batches, peers):
    """Our time is the whole command's. The peers' leaves out starting and loading the model."""
    out, cache = scratch("vectors.npy"), scratch("cache")
    command = ["embed", *data, "--encoder", folder, "--out", out]

    def ours(**environment):
        shutil.rmtree(cache, ignore_errors=True)
        program(*command, LABELPROP_CACHE=str(cache), **environment)()

    times, results = [seconds(ours), seconds(lambda: ours(LABELPROP_KERNELS="avx2"))], []
    for peer in peers:
        peer(next(batches()))
        times.append(seconds(lambda peer=peer: results.append([*map(peer, batches())]), budget=1))
    reference = np.vstack(results[0])
    cosine = ((np.load(out) * reference).sum(1) / np.linalg.norm(reference, axis=1)).mean()
    cells = [f"{time:.2f}" for time in times]
    cells.insert(4, f"{min(times[2:4]) / times[0]:.1f}x")
    print(f"| {title} | {' | '.join(cells)} | {cosine:.3f} |", flush=True)


def pictures(folder, count=96):
    scratch("pictures").mkdir()
    files = [scratch("pictures") / f"{i:03}.jpg" for i in range(count)]
    for file in files:
        noises = [
            Image.fromarray(RANDOM.integers(256, size=(n, n, 3), dtype="u1")) for n in (6, 90)
        ]
        Image.blend(*(noise.resize((500, 375)) for noise in noises), 0.3).save(file)
    prepare = transformers.BitImageProcessorPil.from_pretrained(folder)

    def batches():
        for first in range(0, count, 4):
            images = [Image.open(file) for file in files[first : first + 4]]
            yield (prepare(images, return_tensors="pt").pixel_values,)

    peers = make_peers(folder, next(batches()))
    measure(f"{count} JPEGs of 500x375", [scratch("pictures")], folder, batches, peers)


def texts(folder):
    """The file is in order of length, so the peers' batches need hardly any padding."""
    tokenizer, path, peers = (
        transformers.AutoTokenizer.from_pretrained(folder),
        scratch("t.csv"),
        [],
    )
    words = [word for word in (folder / "vocab.txt").read_text().split()[2000:] if word.isalpha()]

    def batches():
        column = list(pd.read_csv(path).text)
        for first in range(0, len(column), 32):
            batch = tokenizer(column[first : first + 32], padding=True, return_tensors="pt")
            yield batch.input_ids, batch.attention_mask

    for count, length in ((3000, 12), (800, 50)):
        lengths = np.sort(RANDOM.integers(length // 2, length * 3 // 2 + 1, count))
        rows = [" ".join(words[i] for i in RANDOM.integers(len(words), size=n)) for n in lengths]
        pd.DataFrame({"text": rows}).to_csv(path, index=False)
        peers = peers or make_peers(folder, next(batches()))
        measure(
            f"{count:,} texts of {length} words", [path, "--text", "text"], folder, batches, peers
        )


def run():
    warnings.simplefilter("ignore")
    transformers.logging.disable_progress_bar()
    torch.set_grad_enabled(False)
    for name, suite in (("pictures", pictures), ("text", texts)):
        program("fetch", name, "--out", scratch(f"{name}-encoder"))()
        suite(scratch(f"{name}-encoder"))
