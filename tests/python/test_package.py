"""The installed Python package."""

import json
import os
import pickle
import subprocess

import numpy as np
import pytest
from labelprop import LabelProp, select
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

X, TEST_X, Y, TEST_Y = train_test_split(load_digits().images, load_digits().target, random_state=42)


def only(rows, labels=Y):
    partial = np.full(len(labels), -1, labels.dtype)
    partial[rows] = labels[rows]
    return partial


@parametrize_with_checks([LabelProp()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("recipe", ["graph", "tutorial"])
def test_it_gives_what_the_program_gives(recipe):
    command = [os.environ["LABELPROP"], "run", "--json", "--seed", "2", "--recipe", recipe]
    expected = json.loads(subprocess.check_output(command))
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
