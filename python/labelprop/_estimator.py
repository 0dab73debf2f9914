"""The stages in scikit-learn's conventions."""

import functools
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._data import Data, data_of, is_path
from ._frames import is_gap, is_table, is_texts
from ._library import Context, Handle, Options, job_options, lib, pointer, text, warn
from ._model import load
from ._session import Result

_AS_ROWS: dict[str, Any] = {
    "accept_sparse": ["csr", "csc", "coo"],
    "dtype": [np.float64, np.float32, np.uint8],
    "order": "C",
    "ensure_all_finite": "allow-nan",
}

# A fitted estimator holds only bytes, so that it pickles and clones.
_loaded = functools.lru_cache(maxsize=1)(load)


def _checked(
    X: Any, estimator: Any = None, reset: bool = True
) -> tuple[Any, tuple[int, ...] | None]:
    """Lets scikit-learn check what it knows, and returns the rows and their images' shape."""
    if is_path(X) or isinstance(X, Data) or is_texts(X):
        return X, None
    if is_table(X):
        if estimator is not None:
            validate_data(estimator, X, reset=reset, skip_check_array=True)
        return X, None
    shape = X.shape[1:] if getattr(X, "ndim", 2) in (3, 4) else None
    rows = np.reshape(X, (len(X), -1)) if shape else X
    if estimator is None:
        return check_array(rows, **_AS_ROWS), shape
    return validate_data(estimator, rows, reset=reset, **_AS_ROWS), shape


def _options(given: dict[str, Any]) -> Options:
    """job_options, with LabelSpreading's names for the graph's."""
    if (kernel := given.pop("kernel")) != "knn":
        raise ValueError(f"kernel is {kernel!r}, but the only graph is that of 'knn'")
    given.setdefault("neighbors", given.pop("n_neighbors"))
    return job_options(given)


def _pool(context: Context, X: Any, shape: tuple[int, ...] | None, given: dict[str, Any]) -> Data:
    """Only `y` has labels, and in memory only a shape makes images."""
    if not isinstance(X, Data):
        given |= {"no_labels": True, "shape": shape or (None if is_path(X) else "none")}
    data = data_of(context, X, given)
    if is_table(X) and (name := text(lib.lp_data_label_column(data.handle.c))):
        warn(f"X's column '{name}' is taken for labels and left out; `keep` makes it a feature")
    return data


def _answers(context: Context, places: NDArray[np.int32], data: Data) -> Handle:
    if len(places) != len(data):
        raise ValueError(f"y has {len(places)} labels for the {len(data)} rows of X")
    return context.make("answers", lib.lp_answers_from_numbers, pointer(places), len(places))


def _seed(random_state: Any) -> int:
    if isinstance(random_state, numbers.Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def _threads(n_jobs: int | None) -> int:
    """As joblib counts: -1 is all the cores, and -2 all but one."""
    if n_jobs == 0:
        raise ValueError("n_jobs is 0; give a number of threads, or -1 for all the cores")
    cores = Context().threads
    if n_jobs is None:
        return cores
    return n_jobs if n_jobs > 0 else max(cores + 1 + n_jobs, 1)


def _is_label(value: Any) -> bool:
    return not is_gap(value) and value not in (-1, "-1", "")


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
    X: Any,
    budget: int = 50,
    y: ArrayLike | None = None,
    *,
    recipe: str = "committee",
    kernel: str = "knn",
    n_neighbors: int | None = None,
    shape: tuple[int, ...] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    **options: Any,
) -> NDArray[np.intp]:
    """The `budget` rows most worth labelling, given the labels `y` so far, as for `fit`.

    The other parameters are those of LabelProp, which should be given the same ones. Each call
    prepares the data anew; a Session does that once.
    """
    context = Context(_seed(random_state), _threads(n_jobs))
    options |= {"recipe": recipe, "budget": budget, "kernel": kernel, "n_neighbors": n_neighbors}
    chosen = _options(options)
    X, own_shape = _checked(X)
    data = _pool(context, X, own_shape or shape, options)
    places = np.full(len(data), -1, np.int32) if y is None else _classes(y)[1]
    answers = _answers(context, places, data)
    prepared = context.make("prepared", lib.lp_prepare, data.handle, chosen, needs=data)
    before = lib.lp_answers_count(answers.c)
    context.call(lib.lp_select, prepared, chosen, answers)
    new = range(before, lib.lp_answers_count(answers.c))
    return np.array([lib.lp_answers_row(answers.c, i) for i in new], np.intp)


class LabelProp(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Propagates a few labels to all rows, and trains a classifier on the result.

    `X` is whatever a Session takes. `shape` says that the rows of a table are images, and
    `categories`, `text`, `ignore` and `keep` name columns to overrule how they are judged. A stage
    or percentile left as None is the recipe's. Of LabelSpreading's parameters it takes
    `n_neighbors`, `n_jobs` and `kernel="knn"`.

    After `fit`, `transduction_`, `confidence_`, `source_` and `label_distributions_` describe each
    row that was fitted on, and `classes_` lists the classes.
    """

    encoder: str | None = None  # For pickles that are older than this parameter.

    def __init__(
        self,
        recipe: str = "committee",
        *,
        features: str | None = None,
        select: str | None = None,
        propagate: str | None = None,
        classifier: str | None = None,
        percentile: float | None = None,
        kernel: str = "knn",
        n_neighbors: int | None = None,
        shape: tuple[int, ...] | None = None,
        categories: Any = None,
        text: Any = None,
        ignore: Any = None,
        keep: Any = None,
        encoder: str | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.features = features
        self.select = select
        self.propagate = propagate
        self.classifier = classifier
        self.percentile = percentile
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.shape = shape
        self.categories = categories
        self.text = text
        self.ignore = ignore
        self.keep = keep
        self.encoder = encoder
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: ArrayLike | None) -> "LabelProp":
        """`y` has -1, None, NaN or "" for each row that is unlabelled."""
        if y is None:
            raise ValueError("LabelProp requires y to be passed, but the target y is None")
        given = {name: getattr(self, name) for name in LabelProp().get_params()}
        context = Context(_seed(given.pop("random_state")), _threads(given.pop("n_jobs")))
        chosen, shape = _options(given), given.pop("shape")
        X, own_shape = _checked(X, self)
        self.shape_ = tuple(own_shape or shape or ())
        self.classes_: Any
        self.classes_, places = _classes(y)
        if len(self.classes_) == 1:
            raise ValueError(f"y has one class, {self.classes_[0]}; a classifier needs two or more")
        data = _pool(context, X, self.shape_, given)
        answers = _answers(context, places, data)
        prepared = context.make("prepared", lib.lp_prepare, data.handle, chosen, needs=data)
        result = Result(
            context.make("fit", lib.lp_fit_answers, prepared, chosen, answers), len(data)
        )
        self.transduction_ = self.classes_[result["label"].astype(np.intp)]
        self.confidence_, self.source_ = result["confidence"], result["source"]
        self.label_distributions_ = result.probabilities
        self.model_ = bytes(result.model)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        rows = _checked(X, self, reset=False)[0]
        given = {"threads": _threads(self.n_jobs), "encoder": self.encoder}
        found = _loaded(self.model_).predict_proba(rows, **given)
        return np.asarray(found / found.sum(axis=1, keepdims=True, dtype=np.float64))

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
