"""Tables, against active learning in scikit-learn"""

import time

import numpy as np
import pandas as pd
from harness import program, seconds
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from tables import AT_ONCE, IN_ROUNDS, SEEDS, result, tables

HEADER = (
    "| Pool accuracy; balanced | 50 answers | Forest | Logistic "
    "| 200 in rounds | Forest | Logistic | Seconds | Forest's | Ratio |"
)


def encoded(path):
    """Numbers are filled and standardised, categories one-hot, and ids left out."""
    table = pd.read_csv(path, na_values=["?"], skipinitialspace=True)
    y = pd.factorize(table.pop("label"))[0]
    numbers = table.select_dtypes("number")
    words = table.drop(columns=numbers.columns)
    numbers = numbers.loc[:, ~numbers.diff().iloc[1:].eq(1).all()]
    numbers = numbers.fillna(numbers.median())
    parts = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    parts += [pd.get_dummies(words[name]) for name in words if words[name].nunique() < len(y) / 2]
    return np.hstack(parts).astype("f4"), y


def margin_sampling(path, learner, seed):
    """Scores after the rows nearest 50 KMeans centres, and after six more rounds of 25."""
    x, y = encoded(path)
    asked, scores = np.unique(KMeans(50, random_state=seed).fit_transform(x).argmin(axis=0)), []
    for _ in range(7):
        model = learner if len(set(y[asked])) > 1 else RandomForestClassifier(random_state=seed)
        probabilities = model.fit(x[asked], y[asked]).predict_proba(x)
        labels = model.classes_[probabilities.argmax(axis=1)]
        labels[asked] = y[asked]
        scores.append(labels)
        ranked = np.sort(np.c_[probabilities, np.zeros(len(y))], axis=1)
        margins = ranked[:, -1] - ranked[:, -2]
        margins[asked] = np.inf
        asked = np.r_[asked, np.argsort(margins, kind="stable")[:25]]
    return [[accuracy_score(y, at), balanced_accuracy_score(y, at)] for at in scores[::6]]


def trial(path, seed):
    """Scores by budget, method and measure; and the forest's seconds."""
    runs = [result(path, "--seed", seed, *budget) for budget in (AT_ONCE, IN_ROUNDS)]
    ours = [[run["pool_accuracy"], run["balanced_accuracy"]] for run in runs]
    start = time.perf_counter()
    forest = margin_sampling(path, RandomForestClassifier(random_state=seed), seed)
    taken = time.perf_counter() - start
    logistic = margin_sampling(path, LogisticRegression(max_iter=300), seed)
    return np.stack([ours, forest, logistic], axis=1), taken


def row(title, scores, own, peer):
    cells = [f"{plain:.1f}; {balanced:.1f}" for plain, balanced in 100 * scores.reshape(-1, 2)]
    print(f"| {title} | {' | '.join(cells)} | {own:.2f} | {peer:.2f} | {peer / own:.1f}x |")


def run():
    rows = []
    for name, path in tables().items():
        scores, taken = zip(*(trial(path, seed) for seed in SEEDS), strict=True)
        own = seconds(program("run", path, *IN_ROUNDS), budget=1)
        rows.append((np.mean(scores, axis=0), own, min(taken)))
        row(name, *rows[-1])
    row("**Mean**", *(np.mean(column, axis=0) for column in zip(*rows, strict=True)))
