"""Experiments"""

import time
import warnings

import numpy as np
from bench_pipeline import scaled, tutorial_steps
from harness import compare, dataset, program, read_part
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

RECIPES = ("committee", "tutorial", "random")
BUDGETS = (10, 20, 50, 100, 200, 500, 1000)


def once(job, *arguments):
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def default_sweep():
    """Two trials of each setting. The peer is timed at three budgets and interpolated; larger
    budgets count as no slower than its last, which favours it."""
    folder = dataset("mnist")
    (x, y), (test_x, test_y) = read_part(folder, "train"), read_part(folder, "t10k")
    x, test_x = scaled(x), scaled(test_x)
    sample = (10, 50, 200)
    times = [once(lambda b: tutorial_steps(x, y, b).score(test_x, test_y), b) for b in sample]
    each = np.exp(np.interp(np.log(BUDGETS), np.log(sample), np.log(times)))
    peer = {"scikit-learn, tutorial at the same budgets": 2 * len(RECIPES) * each.sum()}
    compare("`sweep mnist --trials 2`", program("sweep", folder, "--trials", 2), peer)


def sweep_against_runs(title, data, recipes, budgets, trials=10):
    """The single runs are timed for two of the seeds."""
    runs = [
        program("run", data, "--recipe", recipe, "--budget", budget, "--seed", seed)
        for recipe in recipes
        for budget in budgets
        for seed in range(2)
    ]
    lists = ["--recipe", ",".join(recipes), "--budget", ",".join(map(str, budgets))]
    peer = {"its single runs": trials / 2 * sum(map(once, runs))}
    compare(title, program("sweep", data, *lists, "--trials", trials), peer)


def grid_search():
    """The notebook's search, timed on every fourteenth k."""
    x, _, y, _ = train_test_split(*load_digits(return_X_y=True), random_state=42)
    classifier = OneVsRestClassifier(LogisticRegression(max_iter=5000))
    pipeline = make_pipeline(KMeans(n_init=10, random_state=42), classifier)
    search = GridSearchCV(pipeline, {"kmeans__n_clusters": range(8, 100, 14)}, cv=3, refit=False)
    with warnings.catch_warnings(action="ignore"):
        peer = {"scikit-learn": 14 * once(search.fit, x, y)}
    compare("`tutorial --grid`", program("tutorial", "--grid"), peer)


def run():
    default_sweep()
    sweep_against_runs("`sweep mnist --trials 2`", dataset("mnist"), RECIPES, BUDGETS, 2)
    sweep_against_runs("`sweep digits`", "digits", RECIPES, BUDGETS)
    for recipe in RECIPES[:2]:
        title = f"`sweep mnist --recipe {recipe} --budget 50`"
        sweep_against_runs(title, dataset("mnist"), [recipe], [50])
    grid_search()
