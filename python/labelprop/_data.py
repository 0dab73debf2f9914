"""Data sets, from files and from memory."""

import os
import tempfile
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._frames import Frame, is_texts
from ._library import Call, Context, Handle, Options, encoded, lib, pointer, text


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


class Data:
    """Rows as the library holds them. `read` makes one."""

    def __init__(self, handle: Handle) -> None:
        self.handle = handle

    def __len__(self) -> int:
        return int(lib.lp_data_rows(self.handle.c))

    def __repr__(self) -> str:
        return f"<labelprop.Data of shape {self.shape}>"

    @property
    def shape(self) -> tuple[int, ...]:
        """That of `values`: (rows, columns), or (rows, height, width, channels)."""
        image = lib.lp_data_shape(self.handle.c)
        if image.height:
            return len(self), image.height, image.width, image.channels
        return len(self), lib.lp_data_columns(self.handle.c)

    @property
    def values(self) -> NDArray[np.float64]:
        """A copy. A gap is NaN, and a category is the number of its level."""
        values = np.empty(self.shape)
        lib.lp_data_copy_values(self.handle.c, pointer(values))
        return values

    @property
    def columns(self) -> list[str] | None:
        """The names of the values' columns, if they have any."""
        places = range(lib.lp_data_columns(self.handle.c))
        names = [text(lib.lp_data_column_name(self.handle.c, j)) for j in places]
        return None if None in names else names

    @property
    def labels(self) -> NDArray[np.object_]:
        """Each row's as text, or None."""
        c = self.handle.c
        return np.array([text(lib.lp_data_label(c, row)) for row in range(len(self))], object)

    @property
    def test(self) -> "Data | None":
        test = lib.lp_data_test(self.handle.c)
        return Data(Handle(test, None, self.handle)) if test else None

    def fields(self, row: int) -> list[tuple[str, str]]:
        """The names and cells that a person is shown of a table's row."""
        found: list[tuple[str, str]] = []
        call = Call()
        show = call.callback("lp_field_viewer *", lambda n, c: found.append((text(n), text(c))))
        Context(threads=1).call(lib.lp_notebook_fields, self.handle, row, show, call=call)
        return found


def data_of(
    context: Context, source: Any, given: dict[str, Any], model: Handle | None = None
) -> Data:
    """The pool or, with a `model`, rows for it. `given` may hold only options of reading."""
    name = given.pop("name", "the data")
    if isinstance(source, Data):
        if unused := [name for name, value in given.items() if value is not None]:
            raise TypeError(f"the data has been read already, so `{unused[0]}` cannot apply")
        return source
    if (vectors := given.get("embeddings")) is not None and not is_path(vectors):
        # The library reads these from a file, whose identity it keeps so as never to overwrite it.
        # So the file lasts as long as the data, but empty and without a name.
        with tempfile.NamedTemporaryFile(prefix="embeddings-") as file:
            np.save(file, np.asarray(vectors), allow_pickle=False)
            file.flush()
            data = data_of(context, source, given | {"name": name, "embeddings": file.name}, model)
            file.truncate(0)
            weakref.finalize(data.handle, os.close, os.dup(file.fileno()))
        return data
    like = [model] if model else []
    in_memory = {
        part: given.pop(part)
        for part in ("labels", "test")
        if given.get(part) is not None and not is_path(given[part])
    }
    if is_path(source):
        if in_memory:
            raise ValueError(f"data in a file needs its `{next(iter(in_memory))}` in a file too")
        function = lib.lp_model_read_data if model else lib.lp_data_read
        options = Options("lp_read_options").take_all(given)
        return Data(context.make("data", function, *like, encoded(source), options))
    frames = [Frame(source, in_memory.get("labels"), name)]
    if (test := in_memory.get("test")) is not None:
        rows, labels = test if isinstance(test, tuple) else (test, None)
        frames.append(Frame(rows, labels, "the test set"))
        frames[0].c.test = frames[1].c
    if is_texts(source):
        given |= {"text": "text", "by_position": True}
    function = lib.lp_model_read_frame if model else lib.lp_data_read_frame
    options = Options("lp_read_options").take_all(given)
    arrays = [frame.array for frame in frames]
    return Data(context.make("data", function, *like, frames[0].c, options, needs=arrays))


def read(source: Any, *, threads: int | None = None, **options: Any) -> Data:
    """Reads a path, an array, a DataFrame, a sparse matrix or a list of texts.

    The options are the program's. With rows in memory, `labels` is a sequence, `test` is more rows
    or a tuple of rows and labels, and `name` is what messages call them. An array may be used in
    place, and must then not be changed.
    """
    return data_of(Context(threads=threads), source, options)
