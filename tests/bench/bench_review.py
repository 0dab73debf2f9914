"""Finding flipped labels"""

import json
import os

import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from harness import program, scratch
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_predict
from tables import tables

HEADER = (
    "| Flipped labels in the top tenth, and CPU seconds | review | Forest, out of bag | cleanlab |"
)


def flip(labels):
    """Gives a tenth of the rows another class, each as likely as the next."""
    random, classes = np.random.default_rng(0), labels.max() + 1
    rows = random.permutation(len(labels))[: len(labels) // 10]
    noisy = labels.copy()
    noisy[rows] = (labels[rows] + random.integers(1, classes, len(rows))) % classes
    return noisy


def by_review(table, labels):
    result = json.loads(program("review", table, "--json")())
    return [doubt["row"] for doubt in result["doubtful"]]


def features(table):
    """Without ids and free text, which would make a column of each row."""
    x = pd.read_csv(table, na_values=[" "]).drop(columns="label")
    texts = [name for name in x.select_dtypes(exclude="number") if x[name].nunique() > 100]
    x = pd.get_dummies(x.drop(columns=texts), dtype=float)
    return x.fillna(x.median()).fillna(0).to_numpy()


def by_forest(table, labels):
    forest = RandomForestClassifier(oob_score=True, n_jobs=-1, random_state=0)
    held_out = forest.fit(features(table), labels).oob_decision_function_
    return np.argsort(held_out[np.arange(len(labels)), labels], kind="stable")


def by_cleanlab(table, labels):
    """As its tutorial for tables does."""
    model = HistGradientBoostingClassifier(random_state=0)
    held_out = cross_val_predict(model, features(table), labels, cv=5, method="predict_proba")
    return np.argsort(get_label_quality_scores(labels, held_out), kind="stable")


def measure(rank, noisy, truth):
    start = sum(os.times()[:4])
    top = rank(scratch("noisy.csv"), noisy)[: len(noisy) // 10]
    return (noisy != truth)[top].mean(), sum(os.times()[:4]) - start


def show(title, figures):
    cells = " | ".join(f"{share:.1%}, {seconds:.2f}" for share, seconds in figures)
    print(f"| {title} | {cells} |", flush=True)


def run():
    rows = []
    for name, path in tables().items():
        table = pd.read_csv(path)
        truth = pd.factorize(table.pop("label"))[0]
        noisy = flip(truth)
        table.assign(label=noisy).to_csv(scratch("noisy.csv"), index=False)
        rows.append([measure(rank, noisy, truth) for rank in (by_review, by_forest, by_cleanlab)])
        show(name, rows[-1])
    show("Mean", np.mean(rows, axis=0))
