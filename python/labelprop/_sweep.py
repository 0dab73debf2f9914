"""Labelling-cost experiments, with methods of one's own."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._data import data_of
from ._library import Call, Context, FilePath, copied, encoded, ffi, lib, listed, text

ffi.cdef("void free(void *);")


class Pool:
    """All that a method may know in a trial: never a true label but the `answers`.

    `features` and `test_features` have a row for each row of the pool and of the test set.
    `answers` has a class below `classes` for each row, or -1. `graph` is the sparse, symmetric
    matrix of the weights between nodes, and `node_of` has each row's node, which near-duplicates
    share. `seed` is the trial's.
    """

    def __init__(self, view: Any) -> None:
        from scipy.sparse import csr_array  # Takes long, and only these methods need it.

        self.seed: int = view.seed
        self.classes: int = view.classes
        self.features = copied(view.features, np.float32, view.rows, view.columns)
        self.test_features = copied(view.test_features, np.float32, view.test_rows, view.columns)
        self.answers = copied(view.answers, np.int32, view.rows)
        self.node_of = copied(view.node_of, np.int32, view.rows)
        starts = copied(view.starts, np.int64, view.nodes + 1)
        ends = copied(view.ends, np.int32, starts[-1])
        weights = copied(view.weights, np.float32, starts[-1])
        self.graph = csr_array((weights, ends, starts), (view.nodes, view.nodes))


Selector = Callable[[Pool, int], ArrayLike]
Learner = Callable[[Pool], ArrayLike]


def _hand_over(name: str, values: ArrayLike, to: Any, count: int) -> bool:
    numbers = np.asarray(values)
    if numbers.shape != (count,) or numbers.dtype.kind not in "iu":
        raise ValueError(
            f"{name} must return {count} whole numbers, not {numbers.dtype} of {numbers.shape}"
        )
    ffi.memmove(to, np.clip(numbers.astype(np.int64), -1, 2**31 - 1).astype(np.int32), 4 * count)
    return True


def _method(
    call: Call, name: str, selector: Selector | None, learner: Learner | None
) -> dict[str, Any]:
    def select(_user: object, view: Any, wanted: int, rows: Any) -> bool:
        assert selector
        return _hand_over(name, selector(Pool(view), wanted), rows, wanted)

    def learn(_user: object, view: Any, classes: Any) -> bool:
        assert learner
        return _hand_over(name, learner(Pool(view)), classes, view.rows + view.test_rows)

    types = dict(ffi.typeof("lp_own_method").fields)
    return {
        "name": ffi.new("char[]", encoded(name)),
        "select": call.callback(types["select"].type, select, False) if selector else ffi.NULL,
        "learn": call.callback(types["learn"].type, learn, False) if learner else ffi.NULL,
    }


def sweep(
    *data: Any,
    selectors: Mapping[str, Selector] | None = None,
    learners: Mapping[str, Learner] | None = None,
    out: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> dict[str, Any]:
    """What `labelprop sweep --json` prints for labelled data. An option may be a list.

    `selectors` and `learners` add methods by name. `selector(pool, count)` returns that many rows
    without an answer. `learner(pool)` returns a class for each row of the pool, and then for each
    of the test set. A name in both is one method; a part that it lacks is the first method's.
    """
    context, call = Context(seed, threads), Call()
    of_reading = ["name", *dict(ffi.typeof("lp_read_options").fields)]
    reading = {name: options.pop(name) for name in of_reading if name in options}
    sets = [data_of(context, source, dict(reading)) for source in data]
    words = [
        ffi.new("char[]", word)
        for name, value in options.items()
        if value is not None and value is not False
        for word in (encoded(name), b"" if value is True else listed(value))
    ]
    selectors, learners = dict(selectors or {}), dict(learners or {})
    methods = [_method(call, n, selectors.get(n), learners.get(n)) for n in selectors | learners]
    request = {
        "data": ffi.new("lp_data *[]", [one.handle.c for one in sets]),
        "data_count": len(sets),
        "options": ffi.new("char *[]", [*words, ffi.NULL]),
        "methods": ffi.new("lp_own_method[]", methods),
        "method_count": len(methods),
        "out": ffi.NULL if out is None else ffi.new("char[]", encoded(out)),
    }
    printed = ffi.new("char **")
    try:
        context.call(lib.lp_sweep_run, ffi.new("lp_sweep_request *", request), printed, call=call)
        return dict(json.loads(text(printed[0])))
    finally:
        lib.free(printed[0])
