"""Rows in memory are read as their files are."""

import gc
from pathlib import Path

import labelprop
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_same(a, b):
    assert a.columns == b.columns
    assert np.array_equal(a.values, b.values, equal_nan=True)
    assert a.labels.tolist() == b.labels.tolist()


def test_a_dataframe_is_judged_as_its_csv_file(customers):
    table, truth = customers
    table = table.assign(label=np.where(np.arange(len(table)) % 7, truth, None))
    table.to_csv("table.csv", index=False)
    data = labelprop.read(table)
    assert data.columns == ["spend", "visits", "town", "plan", "member", "since", "price"]
    assert data.labels[:3].tolist() == [None, *truth[1:3]]
    assert np.array_equal(np.isnan(data.values[:, 5]), table.since.isna())
    assert_same(data, labelprop.read("table.csv"))
    options = {"ignore": ["spend", "price"], "categories": "visits"}
    assert_same(labelprop.read(table, **options), labelprop.read("table.csv", **options))


def test_numbers_are_levels_only_in_a_categorical_column():
    codes = np.tile([700, 20, 5000], 10)
    table = pd.DataFrame({"plain": codes, "levels": pd.Categorical(codes)})
    plain, levels = labelprop.read(table).values.T
    assert plain.tolist() == codes.tolist() and set(levels) == {0, 1, 2}


def test_times_zones_and_durations_are_numbers():
    hours = pd.to_timedelta(np.arange(0, 120, 6), "h")
    start = pd.Timestamp("1970-01-02")
    zoned = (start.tz_localize("UTC") + hours).tz_convert("Asia/Kolkata")
    table = pd.DataFrame({"at": start + hours + pd.Timedelta("1us"), "zoned": zoned, "took": hours})
    days = 1 + np.arange(20) / 4
    expected = np.c_[days, days, hours.total_seconds()]
    assert np.allclose(labelprop.read(table).values, expected)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.lil_array])
def test_a_sparse_matrix_is_its_dense_one(kind):
    dense = np.random.default_rng(0).poisson(0.3, (40, 9)) / 2
    assert np.array_equal(labelprop.read(kind(dense)).values, dense)


@pytest.mark.parametrize("dtype", [bool, "uint8", "int16", "int64", "float16", ">f4", object])
def test_any_type_and_order_of_array(dtype):
    array = (np.arange(60).reshape(6, 10) % 3).astype(dtype).T[::2]
    assert np.array_equal(labelprop.read(array).values, array.astype(float))


def test_a_masked_value_is_a_gap():
    values = labelprop.read(np.ma.masked_equal([[1, -99], [2, 3]], -99)).values
    assert np.array_equal(values, [[1, np.nan], [2, 3]], equal_nan=True)


def test_an_array_is_kept_alive_and_never_changed():
    images = np.random.default_rng(0).integers(256, size=(999, 6, 9), dtype=np.uint8)
    before = images.copy()
    turned = labelprop.read(images, transpose=True).values
    assert np.array_equal(turned[..., 0], before.transpose(0, 2, 1))
    assert np.array_equal(images, before)
    test = labelprop.read(images[:5], test=(images.copy(), np.arange(999) % 4)).test
    del images
    gc.collect()
    assert np.array_equal(test.values[..., 0], before) and test.labels[5] == "1"


def test_a_models_columns_are_found_by_name(customers):
    table, truth = customers
    model = labelprop.classify(table, "logistic", labels=truth)
    for rows in (slice(None), slice(3, 4)):
        assert model.predict(table.iloc[rows, ::-1]).tolist() == truth[rows].tolist()
    with pytest.raises(ValueError, match="no feature 'town'"):
        model.predict(table.drop(columns="town"))


@pytest.mark.parametrize(
    ("source", "options", "error", "message"),
    [
        (pd.DataFrame(), {}, ValueError, "holds no data"),
        (pd.DataFrame({"a": []}), {}, ValueError, "holds no data"),
        (pd.DataFrame({"a": [1, np.inf]}), {}, ValueError, "row 1"),
        (pd.DataFrame({"a": [*range(99), "1O"]}), {}, ValueError, r"row 99: column 0 \('a'\)"),
        (pd.DataFrame({"a": ["x", "\udcff"]}), {}, ValueError, "row 1 of 'a' has no UTF-8"),
        (["a\0b", "c"], {}, ValueError, "zero byte"),
        ([1, 2, 3], {}, ValueError, "2 to 4 axes"),
        ([[1j]], {}, ValueError, "complex128"),
        ([[1], [2]], {"labels": ["a"]}, ValueError, "2 rows, but labels"),
        ([[1], [2]], {"labels": Path("y.csv")}, ValueError, "in memory too"),
        ("iris", {"labels": [1] * 150}, ValueError, "in a file too"),
        ("iris", {"colour": 1}, TypeError, "no option `colour`"),
        ("iris", {"shape": 3}, ValueError, "`shape` cannot be 3"),
        (Path("missing.csv"), {}, OSError, "missing.csv"),
    ],
)
def test_bad_input_is_named(source, options, error, message):
    with pytest.raises(error, match=message):
        labelprop.read(source, **options)


def reviews():
    random, truth = np.random.default_rng(0), np.arange(120) % 2
    words = [["dull", "slow", "broken", "awful"], ["bright", "quick", "solid", "lovely"]]
    texts = [
        f'It was {", ".join(random.choice(words[c], 3))} on the {i}th "try"\nin all'
        for i, c in enumerate(truth)
    ]
    return texts, np.array(["bad", "good"])[truth]


@pytest.mark.parametrize("holder", [list, pd.Series, np.array])
def test_texts_are_learned_from_as_their_files_are(holder):
    texts, truth = reviews()
    pd.DataFrame({"review": texts}).to_csv("reviews.csv", index=False)
    results = []
    for session in (labelprop.Session(holder(texts)), labelprop.Session("reviews.csv")):
        session.answer_all(rows := session.ask(6), truth[rows])
        results.append(session.result())
    assert results[0]["label"].tolist() == truth.tolist()
    assert np.array_equal(results[0].probabilities, results[1].probabilities)
    for result in results:
        assert result.model.predict(holder(["lovely", "slow, awful"])).tolist() == ["good", "bad"]
        assert result.model.predict("reviews.csv", text="review").tolist() == truth.tolist()
    y = np.where(np.arange(120) < 6, truth, None)
    assert labelprop.LabelProp().fit(holder(texts), y).score(holder(texts), truth) == 1


def test_embeddings_stand_in_for_rows_in_memory():
    texts = reviews()[0]
    random = np.random.default_rng(0)
    kinds = random.integers(2, size=len(texts))
    vectors = random.normal(size=(len(texts), 5)) + 9 * np.eye(5)[kinds]
    session = labelprop.Session(texts, embeddings=vectors)
    session.answer_all(rows := session.ask(6), kinds[rows])
    result = session.result()
    assert np.array_equal(result["label"].astype(int), kinds)
    assert np.array_equal(result.model.predict(texts, embeddings=vectors), result["label"])
    with pytest.raises(ValueError, match="embeddings|the model"):
        result.model.predict(texts)
