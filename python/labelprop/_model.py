"""Trained models."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._data import data_of
from ._library import Context, FilePath, Handle, encoded, ffi, lib, pointer, text


class Model:
    """What the program keeps in a model file. It pickles as that file's bytes."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle
        names = [lib.lp_model_class(handle.c, i) for i in range(lib.lp_model_classes(handle.c))]
        self.classes: NDArray[np.object_] = np.array(list(map(text, names)), object)

    def __repr__(self) -> str:
        return f"<labelprop.Model of {len(self.classes)} classes>"

    def predict(self, data: Any, **options: Any) -> NDArray[np.object_]:
        """A label for each row. The parameters are those of `read`."""
        return self.classes[self._predict(data, options, False)[0]]

    def predict_proba(self, data: Any, **options: Any) -> NDArray[np.float32]:
        """For each row, the probability of each of `classes`."""
        return self._predict(data, options, True)[1]

    def _predict(
        self, source: Any, options: dict[str, Any], in_full: bool
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        context = Context(threads=options.pop("threads", None))
        data = data_of(context, source, options, self.handle)
        classes, confidence = np.empty(len(data), np.int32), np.empty(len(data), np.float32)
        probabilities = np.empty((len(data), len(self.classes) * in_full), np.float32)
        wanted = pointer(probabilities) if in_full else ffi.NULL
        prediction = pointer(classes), pointer(confidence), wanted
        context.call(lib.lp_model_predict, self.handle, data.handle, prediction)
        return classes, probabilities

    def save(self, path: FilePath) -> None:
        Context().call(lib.lp_model_save, encoded(path), self.handle)

    def __bytes__(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "model.lp"))
            return path.read_bytes()

    def __reduce__(self) -> Any:
        return load, (bytes(self),)


def load(source: FilePath | bytes) -> Model:
    """The model in a file, or in that file's bytes."""
    if not isinstance(source, bytes):
        return Model(Context().make("model", lib.lp_model_load, encoded(source)))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model.lp")).write_bytes(source)
        return load(path)
