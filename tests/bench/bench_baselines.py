"""Baselines, on the features and graph of 5,000 Fashion-MNIST images"""

import subprocess
import time
from pathlib import Path

import numpy as np
import peer_baselines
from harness import PROGRAM, dataset, read_part, scratch
from scipy import sparse

HEADER = "| Method | Seconds | The peer's | Ratio | The same rows or labels |"
ROWS = 5000


def run():
    images, labels = read_part(dataset("fashion-mnist"), "train")
    np.savez(scratch("pool.npz"), x_train=images[:ROWS], y_train=labels[:ROWS])
    folder = scratch("baselines")
    command = [Path(PROGRAM).parent / "tests" / "baselines", scratch("pool.npz"), folder]
    own = dict(line.split() for line in subprocess.check_output(command, text=True).splitlines())

    def read(name, kind=np.int32):
        return np.fromfile(folder / name, kind)

    x, probabilities = (read(name, np.float32).reshape(ROWS, -1) for name in ("x", "probabilities"))
    steps = sparse.csr_matrix((read("transitions", np.float32), read("ends"), read("starts", int)))
    weights = sparse.diags(read("degrees", np.float32).astype(float)) @ steps
    selectors = peer_baselines.selectors(x, read("answers"), probabilities, len(read("margin")))
    propagators = peer_baselines.propagators(x, read("answers"), weights, read("node_of"))
    for name, job in {**selectors, **propagators}.items():
        start = time.perf_counter()
        result = job()
        theirs, ours = time.perf_counter() - start, float(own[name])
        same = np.isin(read(name), result[0]) if name in selectors else read(name) == result
        print(
            f"| {name} | {ours:.4f} | {theirs:.4f} | {theirs / ours:.0f}x | {same.mean():.1%} |",
            flush=True,
        )
