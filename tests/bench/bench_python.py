"""The Python package"""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
from harness import ROOT, compare, dataset, program, read_part, scratch


def run():
    target = scratch("package")
    install = ["install", "--quiet", "--no-build-isolation", "--no-deps", "--target", target, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, stderr=subprocess.DEVNULL)
    sys.path.insert(0, os.fspath(target))
    from labelprop import LabelProp, Session, select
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

    table, path = pd.DataFrame(x[:, 6:22:2, 6:22:2].reshape(len(x), -1) / 8), scratch("table.csv")
    table = table.add_prefix("c").assign(kind=np.array(list("abc"))[np.arange(len(x)) % 3])
    table.assign(label=y).to_csv(path, index=False)

    def in_rounds(pool):
        session = Session(pool)
        for _ in range(5):
            for row in session.ask(10):
                session.answer(row, y[row])
        return session.result()

    np.savez(data, x_train=x, y_train=y)
    for title, pool, file in (("MNIST", x, data), ("a DataFrame", table, path)):
        peers = {"the program": program("run", file, "--rounds", 5)}
        compare(f"A session of five rounds, {title}", partial(in_rounds, pool), peers)
    peers = {
        "LabelSpreading": lambda: LabelSpreading("knn", n_neighbors=10).fit(
            x.reshape(len(x), -1) / np.float32(255), known
        )
    }
    compare("`fit`, MNIST", lambda: LabelProp().fit(x, known), peers)
