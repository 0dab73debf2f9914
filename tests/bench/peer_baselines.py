"""The baselines as scikit-activeml, GraphLearning and scikit-learn compute them, under our choices
for what the papers leave open. An answer of -1 is none."""

import graphlearning as gl
import numpy as np
from skactiveml import pool
from skactiveml.base import SkactivemlClassifier
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances
from sklearn.semi_supervised import SelfTrainingClassifier


def fitted(answers, probabilities):
    """A classifier that gives these probabilities for the rows without an answer."""

    class Given(SkactivemlClassifier):
        def fit(self, x, y):
            return self

        def predict_proba(self, x):
            kept = probabilities[answers < 0].astype(float)
            return kept / kept.sum(axis=1, keepdims=True)

    return Given(classes=np.unique(answers[answers >= 0]), missing_label=-1)


def radius(x):
    """Just short of where more than a twentieth of the balls reach into another cluster."""
    clusters = KMeans(10, random_state=0).fit_predict(x)
    gaps = np.where(clusters[:, None] != clusters, pairwise_distances(x), np.inf).min(axis=1)
    return np.sort(gaps)[len(x) // 20] * 0.9999**0.5


def selectors(x, answers, probabilities, count):
    """Jobs that give the picks and, for each pick, every row's utility."""
    common = {"missing_label": -1, "random_state": 0}
    model = {"clf": fitted(answers, probabilities), "fit_clf": False}
    kernel = {"normalize_samples": False, "metric_dict": {"gamma": 1 / x.var(axis=0).sum()}}
    delta = radius(x)

    def job(make, **arguments):
        return lambda: make().query(
            x, answers, batch_size=count, return_utilities=True, **arguments
        )

    return {
        "margin": job(lambda: pool.UncertaintySampling("margin_sampling", **common), **model),
        "entropy": job(lambda: pool.UncertaintySampling("entropy", **common), **model),
        "badge": job(lambda: SeededBadge(**common), **model),
        "probcover": job(lambda: pool.ProbCover(deltas=[delta], **common)),
        "maxherding": job(lambda: pool.MaxHerding(**kernel, **common)),
    }


class SeededBadge(pool.Badge):
    """Draws from the generator of seed 0 itself, as we do."""

    def _validate_data(self, *arguments, **options):
        checked = super()._validate_data(*arguments, **options)
        self.random_state_ = np.random.RandomState(0)
        return checked


def propagators(x, answers, weights, node_of):
    """Jobs that give each row's class."""
    known = np.flatnonzero(answers >= 0)
    shares = np.bincount(answers[known]) / len(known)

    def on_graph(method, *arguments):
        return lambda: method(weights, *arguments).fit_predict(node_of[known], answers[known])[
            node_of
        ]

    def self_training():
        scaled = x / np.sqrt(x.var(axis=0).mean())
        model = SelfTrainingClassifier(LogisticRegression(max_iter=1000)).fit(scaled, answers)
        return np.where(model.transduction_ < 0, model.predict(scaled), model.transduction_)

    return {
        "laplace": on_graph(gl.ssl.laplace),
        "poisson": on_graph(gl.ssl.poisson, None, "gradient_descent"),
        "poisson-mbo": on_graph(gl.ssl.poisson_mbo, shares, "gradient_descent"),
        "self-training": self_training,
    }
