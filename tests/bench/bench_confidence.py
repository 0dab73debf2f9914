"""Confidence, new rows and rare classes on those tables"""

import numpy as np
import pandas as pd
from harness import program, scratch
from tables import AT_ONCE, IN_ROUNDS, SEEDS, result, tables

HEADER = "| Percent or points: the mean, and the worst table | 50 answers | 200 in rounds |"


def cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, skipinitialspace=True)


def calibration(path, budget):
    """How far the estimate is from the accuracy, and the accuracy of the rows above 0.9."""
    truth, gaps, sure = cells(path)["label"], [], []
    for seed in SEEDS:
        run = result(path, "--seed", seed, *budget, "--out", scratch("out"))
        gaps.append(run["estimated_accuracy"] - run["pool_accuracy"])
        given = cells(scratch("out") / "labels.csv")
        sure += list((given["label"] == truth)[given["confidence"].astype(float) > 0.9])
    return abs(np.mean(gaps)), np.mean(sure)


def loss_on_new_rows(path, budget):
    table = cells(path)
    new = np.random.default_rng(0).random(len(table)) < 0.25
    table[~new].to_csv(scratch("pool.csv"), index=False)
    table[new].to_csv(scratch("new.csv"), index=False)
    run = result(scratch("pool.csv"), "--test", scratch("new.csv"), *budget)
    return run["pool_accuracy"] - run["test_accuracy"]


def found(path, seed):
    """Of the rarest class, in four rounds of 25, from 50 answers and two of that class."""
    truth, answers = cells(path)["label"], scratch(f"answers-{seed}.csv")
    rare = truth.value_counts().index[-1]
    rows = {*result(path, "--seed", seed)["representatives"]}
    rows |= {*truth[truth == rare].sample(2, random_state=seed).index}
    first = list(rows)
    for _ in range(4):
        truth[list(rows)].to_csv(answers, index_label="row")
        program("select", path, "--answers", answers, "--find", rare, "--budget", 25)()
        rows = {*pd.read_csv(answers)["row"]}
    return (truth[list(rows)].drop(first) == rare).sum()


def summary(values, worst):
    name = worst(values, key=values.get)
    return f"{100 * np.mean(list(values.values())):.1f}; {name} {100 * values[name]:.1f}"


def run():
    columns = []
    for budget in (AT_ONCE, IN_ROUNDS):
        gaps, sure, losses = {}, {}, {}
        for name, path in tables().items():
            gaps[name], sure[name] = calibration(path, budget)
            losses[name] = loss_on_new_rows(path, budget)
        columns.append([summary(gaps, max), summary(sure, min), summary(losses, max)])
    titles = (
        "The estimated accuracy is off by",
        "Rows above 0.9 that are right",
        "`predict` on a held-out quarter is behind the pool by",
    )
    for line in zip(titles, *columns, strict=True):
        print(f"| {' | '.join(line)} |")
    counts = ", ".join(str(found(tables()["mammography"], seed)) for seed in SEEDS)
    print(f"| Of 100 `--find` questions on mammography, the rare class, by seed | {counts} | |")
