"""Describes Python's containers to the library, which judges what they hold."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import encoded, ffi, lib, pointer

_TYPES = {
    "uint8": lib.LP_BYTE,
    "int32": lib.LP_INT,
    "float32": lib.LP_FLOAT,
    "float64": lib.LP_DOUBLE,
}
_EXACT = 2**53  # Larger whole numbers lose digits in a double, so they go as text.


def _is_pandas(value: object, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return any(pandas and isinstance(value, getattr(pandas, kind)) for kind in kinds)


def is_table(source: object) -> bool:
    return _is_pandas(source, "DataFrame")


def is_gap(value: Any) -> bool:
    try:
        return value is None or bool(value != value)  # NaN differs from itself.
    except TypeError:  # pandas' NA is neither equal nor unequal.
        return True


def is_texts(source: Any) -> bool:
    if not isinstance(source, list | tuple) and getattr(source, "ndim", 0) != 1:
        return False
    values = (v for v in source if np.iterable(v) or not is_gap(v))
    return isinstance(next(values, None), str)


def _factorized(values: Any) -> Any:
    """Each row's place among the distinct values, or -1 for a gap; and those values."""
    if _is_pandas(values, "Series"):
        codes, distinct = values.factorize()
        return codes, (distinct.astype(str) if values.dtype.kind == "M" else distinct).tolist()
    places: dict[str, int] = {}
    return [-1 if is_gap(v) else places.setdefault(str(v), len(places)) for v in values], places


def _numbers(values: Any) -> NDArray[Any] | None:
    """None unless it is a Series of numbers."""
    kind = values.dtype.kind if _is_pandas(values, "Series") else "O"
    if kind == "m":
        return _numbers(values.dt.total_seconds())
    if kind not in "iuf":
        return None
    if values.dtype.name in _TYPES:
        return np.asarray(values)
    doubles: NDArray[Any] = values.to_numpy(np.float64, na_value=np.nan)
    return None if kind != "f" and (np.abs(doubles) >= _EXACT).any() else doubles


class Frame:
    """An lp_frame, and the memory that it points to."""

    def __init__(self, source: Any, labels: Any = None, name: str = "the data") -> None:
        self._kept: list[object] = []
        self.c = ffi.new("lp_frame *", {"name": self._text(name)})
        self.array: NDArray[Any] | None = None  # Which the library may go on using.
        if is_table(source):
            self._take_columns(len(source), list(source.items()))
        elif is_texts(source):
            self._take_columns(len(source), [("text", source)])
        elif hasattr(source, "tocoo"):
            self._take_sparse(source.tocoo())
        elif isinstance(source, np.ma.MaskedArray):
            self._take_array(np.where(source.mask, np.nan, source.data))
        else:
            self._take_array(np.asarray(source))
        if labels is not None:
            if np.ndim(labels) != 1 or len(labels) != self.c.rows:
                raise ValueError(f"{name} has {self.c.rows} rows, but labels of {np.shape(labels)}")
            self.c.labels = self._new("lp_frame_column *", self._series("labels", labels))

    def _new(self, kind: str, value: object) -> Any:
        self._kept.append(ffi.new(kind, value))
        return self._kept[-1]

    def _text(self, value: object) -> Any:
        return self._new("char[]", encoded(value))

    def _pointer(self, values: Any, dtype: Any = None) -> Any:
        array = np.require(values, dtype, ["C", "A"])
        self._kept.append(array)
        return pointer(array)

    def _series(self, name: object, values: Any) -> dict[str, Any]:
        series = {"name": self._text(name)}
        if (numbers := _numbers(values)) is not None:
            return series | {"type": _TYPES[numbers.dtype.name], "values": self._pointer(numbers)}
        places, distinct = _factorized(values)
        texts = [self._text(value) for value in distinct]
        return series | {
            "type": lib.LP_INT,
            "values": self._pointer(places, np.int32),
            "texts": self._new("char *[]", [*texts, ffi.NULL]),
            "text_count": len(texts),
            "levels": _is_pandas(getattr(values, "dtype", None), "CategoricalDtype"),
        }

    def _take_columns(self, rows: int, columns: list[tuple[object, Any]]) -> None:
        self.c.rows, self.c.columns = rows, len(columns)
        self.c.series = self._new(
            "lp_frame_column[]", [self._series(*column) for column in columns]
        )

    def _take_sparse(self, matrix: Any) -> None:
        self.c.rows, self.c.columns = matrix.shape
        self.c.entries = len(matrix.data)
        self.c.values = self._pointer(matrix.data.astype(np.float64, casting="same_kind"))
        self.c.row_of = self._pointer(matrix.row, np.int32)
        self.c.column_of = self._pointer(matrix.col, np.int32)

    def _take_array(self, array: NDArray[Any]) -> None:
        if array.ndim not in (2, 3, 4) or array.dtype.kind not in "biufO":
            raise ValueError(
                "data is a path, a DataFrame, a list of texts, or numbers with 2 to 4 axes, not "
                f"{array.dtype} of shape {array.shape}"
            )
        small = np.uint8 if array.dtype.kind == "b" else np.float64
        self.array = np.require(
            array, array.dtype.name if array.dtype.name in _TYPES else small, ["C", "A"]
        )
        self.c.values, self.c.type = pointer(self.array), _TYPES[self.array.dtype.name]
        self.c.rows, self.c.columns = len(array), int(np.prod(array.shape[1:]))
        if array.ndim > 2:
            self.c.shape = (*array.shape[1:], 1)[:3]
