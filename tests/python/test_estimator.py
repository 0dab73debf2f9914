"""LabelProp and select."""

import multiprocessing
import pickle

import numpy as np
import pandas as pd
import pytest
from labelprop import LabelProp, load, select
from labelprop._estimator import _threads
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

X, TEST_X, Y, TEST_Y = train_test_split(load_digits().images, load_digits().target, random_state=42)


def only(rows, labels=Y):
    partial = np.full(len(labels), -1, labels.dtype)
    partial[rows] = labels[rows]
    return partial


# scikit-learn spares its own semi-supervised estimators the same.
SPARED = {"check_classifiers_classes": "-1 means unlabelled, and is no class"}


@parametrize_with_checks([LabelProp()], expected_failed_checks=lambda _: SPARED)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("recipe", ["committee", "graph", "tutorial"])
def test_it_gives_what_the_program_gives(recipe, program):
    expected = program("run", "--seed", 2, "--recipe", recipe)
    rows = select(X, recipe=recipe, random_state=2)
    assert rows.tolist() == expected["representatives"]
    model = pickle.loads(pickle.dumps(LabelProp(recipe, random_state=2).fit(X, only(rows))))
    assert np.mean(model.transduction_ == Y) == pytest.approx(expected["pool_accuracy"])
    assert model.score(TEST_X, TEST_Y) == pytest.approx(expected["test_accuracy"])
    assert np.sum(model.source_ == "propagated") == expected["sources"]["propagated"]
    assert np.array_equal(model.label_distributions_.argmax(axis=1), model.transduction_)


def test_later_questions_are_new():
    first = select(X, 20)
    assert len({*first, *select(X, 10, only(first))}) == 30


def test_text_labels_come_back():
    names = np.array(list("abcdefghij"), object)[Y]
    model = LabelProp(shape=(8, 8)).fit(X.reshape(-1, 64), only(select(X), names))
    assert np.mean(model.transduction_ == names) > 0.95


def test_the_librarys_errors_and_notes_are_pythons():
    with pytest.raises(ValueError, match="unknown features 'x'"):
        LabelProp(features="x").fit(X, Y)
    with pytest.warns(UserWarning, match="2 distinct rows"):
        select([[0], [1], [1]])


def test_answers_that_are_all_of_class_1_leave_the_rest_unlabelled():
    answered = np.flatnonzero(Y == 1)[:5]
    assert len({*answered, *select(X, 10, only(answered))}) == 15
    with pytest.raises(ValueError, match="one class, 1;"):
        LabelProp().fit(X, only(answered))


@pytest.mark.parametrize("gap", [None, np.nan, "", pd.NA], ids=repr)
@pytest.mark.parametrize("name", [int, str])
@pytest.mark.parametrize("holder", [list, pd.Series])
def test_every_usual_gap_means_unlabelled(gap, name, holder):
    x, y = X[:200], only(range(40))[:200]
    labels = holder([gap if label < 0 else name(label) for label in y])
    expected = LabelProp().fit(x, y).transduction_
    assert LabelProp().fit(x, labels).transduction_.tolist() == list(map(name, expected))
    assert np.array_equal(select(x, 5, labels), select(x, 5, y))


@pytest.mark.parametrize(("n_jobs", "threads"), [(None, 8), (3, 3), (-1, 8), (-2, 7), (-20, 1)])
def test_n_jobs_counts_as_in_joblib(n_jobs, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    assert _threads(n_jobs) == threads
    with pytest.raises(ValueError, match="n_jobs is 0"):
        select(X, n_jobs=0)


def fit_on_two_threads():
    return LabelProp(n_jobs=2).fit(X, only(range(50))).model_


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_fits_too():
    expected = fit_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_on_two_threads).get(60) == expected


def test_a_table_may_have_gaps():
    gappy = np.where(np.random.default_rng(0).random(X.shape) < 0.02, np.nan, X).reshape(-1, 64)
    model = LabelProp().fit(gappy, only(select(gappy)))
    assert model.score(gappy, Y) > 0.85


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_dataframe_and_its_file_give_one_model_that_knows_the_columns(customers):
    table, truth = customers
    table.to_csv("table.csv", index=False)
    rows = select(table, 12)
    assert np.array_equal(select("table.csv", 12), rows)
    model = LabelProp().fit(table, only(rows, truth.astype(object)))
    assert model.score(table, truth) > 0.95
    assert model.feature_names_in_.tolist() == table.columns.tolist()
    assert LabelProp().fit("table.csv", only(rows, truth.astype(object))).model_ == model.model_
    backwards = load(model.model_).predict(table.iloc[:, ::-1]).astype(int)
    assert np.array_equal(model.classes_[backwards], model.predict(table))


def test_labels_left_in_x_are_no_feature():
    noise = pd.DataFrame(np.random.default_rng(0).random((200, 2)), columns=["u", "v"])
    table = noise.assign(target=np.arange(200) % 2)
    y = only(range(20), table.target.to_numpy())
    with pytest.warns(UserWarning, match="'target' is taken for labels"):
        assert LabelProp().fit(table, y).model_ == LabelProp().fit(noise, y).model_
    assert LabelProp(keep=["target"]).fit(table, y).score(table, table.target) > 0.95


def test_n_neighbors_is_the_programs_neighbors(program):
    rows, expected = select(X, n_neighbors=4), program("run", "--neighbors", 4)
    assert rows.tolist() == expected["representatives"] != select(X).tolist()
    model = LabelProp(kernel="knn", n_neighbors=4).fit(X, only(rows))
    assert np.mean(model.transduction_ == Y) == pytest.approx(expected["pool_accuracy"])
    with pytest.raises(ValueError, match="kernel is 'rbf'"):
        LabelProp(kernel="rbf").fit(X, Y)
