"""NumPy arrays in and out of the library, in scikit-learn's conventions."""

import numbers
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._library import copied, lib, pointer, session

_AS_ROWS = {
    "dtype": [np.float64, np.float32, np.uint8],
    "order": "C",
    "ensure_all_finite": "allow-nan",
}
_SOURCES = np.array(["answer", "propagated", "predicted", "unreached"])


def _flat(X: Any, shape: tuple[int, ...] | None) -> tuple[Any, tuple[int, ...]]:
    """A stack of images becomes a row each. Returns the rows, and the images' shape if any."""
    if getattr(X, "ndim", 2) in (3, 4):
        return np.reshape(X, (len(X), -1)), X.shape[1:]
    return X, tuple(shape or ())


def _seed(random_state: Any) -> int:
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def _is_label(value: Any) -> bool:
    try:
        return bool(value == value) and value not in (
            None,
            -1,
            "-1",
            "",
        )  # NaN differs from itself.
    except TypeError:  # pandas' NA is neither equal nor unequal.
        return False


def _classes(y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The classes, and each row's place among them, or -1."""
    # In a list of text, NumPy would spell a NaN out.
    listed = isinstance(y, list | tuple)
    labels = column_or_1d(np.asarray(y, object if listed else None), warn=True)
    known = np.fromiter(map(_is_label, labels.tolist()), bool, len(labels))
    given = labels[known]
    if labels.dtype == object and (listed or not all(isinstance(v, str) for v in given)):
        given = np.array(given.tolist())
    if known.any():
        check_classification_targets(given)
    places = np.full(len(labels), -1, np.int32)
    classes, places[known] = np.unique(given, return_inverse=True)
    return classes, places


def select(
    X: ArrayLike,
    budget: int = 50,
    y: ArrayLike | None = None,
    *,
    recipe: str = "committee",
    shape: tuple[int, ...] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    **options: str | float,
) -> NDArray[np.intp]:
    """The `budget` rows most worth labelling, given the labels `y` so far, as for `fit`.

    The other parameters are those of LabelProp, which should be given the same ones.
    """
    X, shape = _flat(X, shape)
    rows = check_array(X, **_AS_ROWS)
    places = _classes([] if y is None else y)[1]
    if y is not None and len(places) != len(rows):
        raise ValueError(f"y has {len(places)} labels for the {len(rows)} rows of X")
    with session(_seed(random_state), n_jobs) as s:
        chosen = s.options(recipe, budget=budget, **options)
        prepared = s.make("prepared", lib.lp_prepare, s.data(rows, shape), chosen)
        answers = s.make("answers", lib.lp_answers_from_numbers, pointer(places), len(places))
        before = lib.lp_answers_count(answers)
        s.call(lib.lp_select, prepared, chosen, answers)
        new = range(before, lib.lp_answers_count(answers))
        return np.array([lib.lp_answers_row(answers, i) for i in new], np.intp)


class LabelProp(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Propagates a few labels to all rows, and trains a classifier on the result.

    `X` is a table, with NaN for a gap, or a stack of images of shape (n, height, width[,
    channels]). `shape` says that the rows of a table are images. A stage or percentile left as
    None is the recipe's.

    After `fit`, `transduction_`, `confidence_`, `source_` and `label_distributions_` describe each
    row that was fitted on, and `classes_` lists the classes.
    """

    def __init__(
        self,
        recipe: str = "committee",
        *,
        features: str | None = None,
        select: str | None = None,
        propagate: str | None = None,
        classifier: str | None = None,
        percentile: float | None = None,
        shape: tuple[int, ...] | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.features = features
        self.select = select
        self.propagate = propagate
        self.classifier = classifier
        self.percentile = percentile
        self.shape = shape
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> "LabelProp":
        """`y` has -1, None, NaN or "" for each row that is unlabelled."""
        X, self.shape_ = _flat(X, self.shape)
        classes, places = (None, None) if y is None else _classes(y)
        rows, places = validate_data(self, X, places, **_AS_ROWS)
        self.classes_: Any = classes
        if len(self.classes_) == 1:
            raise ValueError(f"y has one class, {self.classes_[0]}; a classifier needs two or more")
        count, stages = len(rows), ("features", "select", "propagate", "classifier", "percentile")
        with (
            session(_seed(self.random_state), self.n_jobs) as s,
            tempfile.TemporaryDirectory() as folder,
        ):
            options = s.options(self.recipe, **{name: getattr(self, name) for name in stages})
            prepared = s.make("prepared", lib.lp_prepare, s.data(rows, self.shape_), options)
            answers = s.make("answers", lib.lp_answers_from_numbers, pointer(places), count)
            fit = s.make("fit", lib.lp_fit_answers, prepared, options, answers)
            result = lib.lp_fit_prediction(fit)
            self.transduction_ = self.classes_[copied(result.classes, np.int32, count)]
            self.confidence_ = copied(result.confidence, np.float32, count)
            self.label_distributions_ = copied(
                result.probabilities, np.float32, count, len(self.classes_)
            )
            self.source_ = _SOURCES[copied(lib.lp_fit_sources(fit), np.int32, count)]
            path = Path(folder, "model.lp")
            s.call(lib.lp_model_save, bytes(path), lib.lp_fit_model(fit))
            self.model_ = path.read_bytes()
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        rows = validate_data(self, _flat(X, None)[0], reset=False, **_AS_ROWS)
        probabilities = np.empty((len(rows), len(self.classes_)), np.float32)
        outputs = [np.empty(len(rows), np.int32), np.empty(len(rows), np.float32), probabilities]
        with session(0, self.n_jobs) as s, tempfile.NamedTemporaryFile(buffering=0) as file:
            file.write(self.model_)
            model = s.make("model", lib.lp_model_load, file.name.encode())
            s.call(
                lib.lp_model_predict, model, s.data(rows, self.shape_), list(map(pointer, outputs))
            )
        totals = probabilities.sum(axis=1, keepdims=True, dtype=np.float64)
        return np.asarray(probabilities / totals)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
