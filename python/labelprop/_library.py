"""The C library, declared by its own headers, and what every call to it needs."""

import inspect
import os
import re
import warnings
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cffi
import numpy as np
from numpy.typing import NDArray

_FOLDER = Path(__file__).parent

ffi: Any = cffi.FFI()
for _name in ("labelprop.h", "frame.h", "sweep.h", "toolbox.h", "notebook.h"):
    _header = (_FOLDER / _name).read_text("utf-8")
    ffi.cdef(re.sub(r"^#ifdef __cplusplus.*?^#endif|^#[^\n]*", "", _header, flags=re.M | re.S))
lib: Any = ffi.dlopen(str(_FOLDER / "liblabelprop.so"))

_ERRORS = {lib.LP_IO_ERROR: OSError, lib.LP_NO_MEMORY: MemoryError}

FilePath = str | os.PathLike[str]


def pointer(array: NDArray[Any]) -> Any:
    return ffi.cast("void *", ffi.from_buffer(array))


def copied(values: Any, dtype: type, *shape: int) -> NDArray[Any]:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(values, size), dtype).reshape(shape).copy()


def text(value: Any) -> Any:
    """A C string's text; None for NULL."""
    return ffi.string(value).decode(errors="replace") if value else None


def encoded(value: object) -> bytes:
    spelled = os.fsencode(value) if isinstance(value, bytes | os.PathLike) else None
    spelled = spelled or str(value).encode(errors="surrogateescape")
    if b"\0" in spelled:
        raise ValueError(f"{spelled[:60]!r} holds a zero byte, which no text may")
    return spelled


def fields(struct: Any) -> dict[str, Any]:
    """A struct's fields, without its pointers."""
    kinds = ffi.typeof(struct).fields
    return {name: getattr(struct, name) for name, f in kinds if f.type.kind == "primitive"}


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame, level = inspect.currentframe(), 1
    while frame and Path(frame.f_code.co_filename).parent == _FOLDER:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


class Handle:
    """A C object. It is freed with this one, and before those that it `needs`."""

    def __init__(self, made: Any, free: Callable[[Any], None] | None, needs: object) -> None:
        self.c = made
        finalizer: Any = weakref.finalize(self, self._release, made, free, needs)
        finalizer.atexit = False  # Another thread may still be in a call.
        self.free = finalizer

    @staticmethod
    def _release(made: Any, free: Callable[[Any], None] | None, _needs: object) -> None:
        if free:
            free(made)

    def __reduce__(self) -> Any:
        raise TypeError("this lives in the C library, and is not pickled; save it to a file")


class Options:
    """One of the library's structs of options, whose fields are set by their names."""

    def __init__(self, kind: str) -> None:
        default = getattr(lib, f"{kind}_default", None)
        self.c = ffi.new(f"{kind} *", default() if default else None)
        self._types = {name: field.type for name, field in ffi.typeof(kind).fields}
        self._texts: list[Any] = []

    def take(self, given: dict[str, Any]) -> "Options":
        """Moves its own out of `given`. None leaves the default."""
        for name in [name for name in given if name in self._types]:
            if (value := given.pop(name)) is None:
                continue
            try:
                setattr(self.c, name, self._converted(self._types[name], value))
            except (TypeError, OverflowError):
                raise ValueError(f"`{name}` cannot be {value!r:.80}") from None
        return self

    def take_all(self, given: dict[str, Any]) -> "Options":
        self.take(given)
        if given:
            raise TypeError(f"there is no option `{next(iter(given))}`")
        return self

    def _converted(self, kind: Any, value: Any) -> Any:
        if kind is ffi.typeof("char *"):
            self._texts.append(ffi.new("char[]", listed(value)))
            return self._texts[-1]
        if kind is ffi.typeof("lp_shape"):
            return (0, 0, 1) if isinstance(value, str) and value == "none" else (*value, 1)[:3]
        return value.item() if isinstance(value, np.generic) else value


def listed(value: Any) -> bytes:
    """A value as the program takes it, with commas between several."""
    several = np.iterable(value) and not isinstance(value, str | bytes)
    if getattr(value, "ndim", 0) > 1:
        raise TypeError("an option takes a value or a list of them, not a table")
    return b",".join(map(encoded, value)) if several else encoded(value)


def job_options(given: dict[str, Any]) -> Options:
    """Moves the options of the main job out of `given`; the others are the recipe's."""
    options = Options("lp_options")
    if (recipe := given.pop("recipe", None)) is not None:
        Context().call(lib.lp_options_recipe, encoded(recipe), options)
    return options.take(given)


class Call:
    """What comes back from the library while it runs. An exception cancels it, and waits here."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.raised: BaseException | None = None

    def callback(self, kind: Any, function: Callable[..., Any], failure: Any = None) -> Any:
        return ffi.callback(kind, function, failure, self._hold)

    def _hold(self, _kind: type, error: BaseException, _traceback: object) -> None:
        self.raised = self.raised or error


class Context:
    """A seed and a number of threads. Each call has an lp_context of its own."""

    def __init__(self, seed: int = 0, threads: int | None = None) -> None:
        if not 0 <= seed < 2**32:
            raise ValueError(f"the seed is {seed}, not a number from 0 to {2**32 - 1}")
        self.seed = seed
        self.threads: int = lib.lp_context_default().threads if threads is None else threads

    def call(self, function: Any, *arguments: object, call: Call | None = None) -> None:
        self._report(self._run(function, arguments, call or Call()))

    def make(self, kind: str, function: Any, *arguments: object, needs: object = None) -> Handle:
        """Calls a function whose last parameter receives a new `lp_<kind>`."""
        made = ffi.new(f"lp_{kind} **")
        call = self._run(function, (*arguments, made), Call())
        handle = Handle(made[0], getattr(lib, f"lp_{kind}_free"), needs)
        self._report(call)
        return handle

    def _run(self, function: Any, arguments: tuple[object, ...], call: Call) -> Call:
        ctx = ffi.new("lp_context *", {"seed": self.seed, "threads": self.threads})
        # Python sees Ctrl-C whenever the library reports progress.
        progress = call.callback(ffi.typeof(ctx.progress), lambda *_: not call.raised, False)
        note = call.callback(ffi.typeof(ctx.note), lambda _, said: call.notes.append(text(said)))
        ctx.progress, ctx.note = progress, note
        status = function(ctx, *(a.c if isinstance(a, Handle | Options) else a for a in arguments))
        if status and not call.raised:
            call.raised = _ERRORS.get(status, ValueError)(text(ctx.message))
        return call

    @staticmethod
    def _report(call: Call) -> None:
        if call.raised:
            raise call.raised
        for note in call.notes:
            warn(note)
