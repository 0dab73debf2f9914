"""The C library, declared by its own header, and what every call to it needs."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import as_file, files
from typing import Any

import cffi
import numpy as np
from numpy.typing import NDArray

ffi: Any = cffi.FFI()
_header = (files(__package__) / "labelprop.h").read_text("utf-8")
ffi.cdef(re.sub(r"^#ifdef __cplusplus.*?^#endif|^#[^\n]*", "", _header, flags=re.M | re.S))
with as_file(files(__package__) / "liblabelprop.so") as _path:
    lib: Any = ffi.dlopen(str(_path))

_TYPES = {"uint8": lib.LP_BYTE, "float32": lib.LP_FLOAT, "float64": lib.LP_DOUBLE}
_ERRORS = {lib.LP_IO_ERROR: OSError, lib.LP_NO_MEMORY: MemoryError}


def pointer(array: NDArray[Any]) -> Any:
    return ffi.cast("void *", ffi.from_buffer(array))


def copied(values: Any, dtype: type, *shape: int) -> NDArray[Any]:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(values, size), dtype).reshape(shape).copy()


def _threads(n_jobs: int | None, cores: int) -> int:
    """As joblib counts: -1 is all the cores, and -2 all but one."""
    if n_jobs == 0:
        raise ValueError("n_jobs is 0; give a number of threads, or -1 for all the cores")
    if n_jobs is None:
        return cores
    return n_jobs if n_jobs > 0 else max(cores + 1 + n_jobs, 1)


class Session:
    """A context, and the objects made with it, which live until the session ends."""

    def __init__(self, stack: ExitStack, seed: int, threads: int | None) -> None:
        self._stack = stack
        self._raised: BaseException | None = None
        self.notes: list[str] = []
        self._ctx = ffi.new("lp_context *", lib.lp_context_default())
        self._ctx.seed = seed
        self._ctx.threads = _threads(threads, self._ctx.threads)
        # Python sees Ctrl-C whenever the library reports progress.
        self._progress = ffi.callback(
            ffi.typeof(self._ctx.progress), lambda *_: True, False, self._cancel
        )
        self._note = ffi.callback(ffi.typeof(self._ctx.note), self._hear)
        self._ctx.progress, self._ctx.note = self._progress, self._note

    def _cancel(self, _kind: type, error: BaseException, _traceback: object) -> None:
        self._raised = error

    def _hear(self, _user: object, text: Any) -> None:
        self.notes.append(ffi.string(text).decode(errors="replace"))

    def call(self, function: Any, *arguments: object) -> None:
        if status := function(self._ctx, *arguments):
            message = ffi.string(self._ctx.message).decode(errors="replace")
            raise self._raised or _ERRORS.get(status, ValueError)(message)

    def make(self, kind: str, function: Any, *arguments: object) -> Any:
        """Calls a function whose last parameter receives a new `lp_<kind>`."""
        made = ffi.new(f"lp_{kind} **")
        self.call(function, *arguments, made)
        self._stack.callback(getattr(lib, f"lp_{kind}_free"), made[0])
        return made[0]

    def data(self, rows: NDArray[Any], shape: tuple[int, ...]) -> Any:
        """`rows` is two-dimensional and contiguous, and must outlive the session."""
        sides = (*shape, 1)[:3] if shape else (0, 0, 0)
        return self.make(
            "data", lib.lp_data_wrap, pointer(rows), _TYPES[rows.dtype.name], *rows.shape, sides
        )

    def options(self, recipe: str, **given: object) -> Any:
        """The recipe's options, but for those given as other than None."""
        options = ffi.new("lp_options *", lib.lp_options_default())
        self.call(lib.lp_options_recipe, recipe.encode(), options)
        for name, value in given.items():
            if isinstance(value, str):
                value = self._stack.enter_context(ffi.new("char[]", value.encode()))
            if value is not None:
                setattr(options, name, value)
        return options


@contextmanager
def session(seed: int = 0, threads: int | None = None) -> Iterator[Session]:
    with ExitStack() as stack:
        opened = Session(stack, seed, threads)
        yield opened
    for note in opened.notes:
        warnings.warn(note, stacklevel=4)
