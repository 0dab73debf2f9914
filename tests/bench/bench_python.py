"""The Python package"""

import os
import subprocess
import sys

import numpy as np
from harness import ROOT, compare, dataset, program, read_part, scratch


def run():
    target = scratch("package")
    install = ["install", "--quiet", "--no-build-isolation", "--no-deps", "--target", target, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, stderr=subprocess.DEVNULL)
    sys.path.insert(0, os.fspath(target))
    from labelprop import LabelProp, select
    from sklearn.semi_supervised import LabelSpreading

    (x, y), (test_x, _) = (read_part(dataset("mnist"), part) for part in ("train", "t10k"))
    rows, known = select(x), np.full(len(y), -1)
    known[rows] = y[rows]
    data, answers = scratch("mnist.npz"), scratch("answers.csv")
    np.savez(data, x_train=x, y_train=known, x_test=test_x)

    def select_afresh():
        answers.unlink(missing_ok=True)
        program("select", data, "--answers", answers, "--no-labels")()

    compare("`select`, MNIST", lambda: select(x), {"the program": select_afresh})
    peers = {"the program": program("run", data)}
    compare("`fit` and `predict`, MNIST", lambda: LabelProp().fit(x, known).predict(test_x), peers)
    peers = {
        "LabelSpreading": lambda: LabelSpreading("knn", n_neighbors=10).fit(
            x.reshape(len(x), -1) / np.float32(255), known
        )
    }
    compare("`fit`, MNIST", lambda: LabelProp().fit(x, known), peers)
