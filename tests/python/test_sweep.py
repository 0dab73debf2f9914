"""Sweeps, and methods of one's own in them."""

import labelprop
import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
IRIS = labelprop.read("iris")
SMALL = {"budget": 9, "trials": 2, "recipe": "graph"}


def means(result):
    return {(r["data"], r["method"], r["budget"]): r["mean"] for r in result["results"]}


def test_several_data_sets_give_what_the_program_gives(program):
    own = labelprop.read(IRIS.values, labels=IRIS.labels, name="iris")
    result = labelprop.sweep(
        own, "digits", budget=[10, 20], trials=2, select=["kmeans", "random"], test_fraction=0.3
    )
    options = "--budget 10,20 --trials 2 --select kmeans,random --test-fraction 0.3"
    expected = program("sweep", "iris", "digits", *options.split())
    assert len(means(result)) == 8 and means(result) == means(expected)
    assert result["ranks"] == expected["ranks"]


def test_own_methods_see_the_answers_alone_and_are_scored():
    pools = []

    def evenly(pool, count):
        assert np.all(pool.answers == -1)
        return np.linspace(0, 149, count).astype(int)

    def nearest(pool):
        pools.append(pool)
        known = pool.answers >= 0
        model = KNeighborsClassifier(1).fit(pool.features[known], pool.answers[known])
        return model.predict(np.vstack([pool.features, pool.test_features]))

    own = {"selectors": {"mine": evenly}, "learners": {"mine": nearest}}
    result = labelprop.sweep(IRIS, out="out", seed=5, neighbors=3, **own, **SMALL)
    assert sorted(pool.seed for pool in pools) == [5, 6]
    pool = pools[0]
    assert pool.classes == 3 and np.sum(pool.answers >= 0) == 9
    truth = np.repeat(pool.answers[[0, 74, 149]], 50)
    assert means(result)["iris", "mine", 9] == pytest.approx(np.mean(nearest(pool) == truth))
    assert abs(pool.graph - pool.graph.T).max() < 1e-5
    assert np.diff(pool.graph.indptr).min() == 3 and pool.node_of.max() + 1 == pool.graph.shape[0]
    assert len(pd.read_csv("out/trials.csv")) >= 4


@pytest.mark.parametrize(
    ("selector", "error", "message"),
    [
        (lambda pool, count: 1 / 0, ZeroDivisionError, "division"),
        (lambda pool, count: [1, 2], ValueError, "mine must return 9 whole numbers"),
        (lambda pool, count: np.ones(count), ValueError, "not float64"),
        (lambda pool, count: [7] * count, ValueError, "mine"),
        (lambda pool, count: np.arange(count) + 2**32, ValueError, "mine"),
    ],
)
def test_a_faulty_method_ends_the_sweep(selector, error, message):
    with pytest.raises(error, match=message):
        labelprop.sweep(IRIS, selectors={"mine": selector}, **SMALL)
