"""What a notebook shows."""

import base64
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

from ._data import Data
from ._library import Call, Context, Handle, ffi, lib, pointer, text

_MOST_ROWS, _MOST_FIELDS = 200, 40


class Rows(list[int]):
    """A list of row numbers, which a notebook draws: images on a sheet, and others as a table."""

    def __init__(self, data: Data, rows: Iterable[int]) -> None:
        super().__init__(rows)
        self._data = data

    def __reduce__(self) -> Any:
        return list, (list(self),)

    def _repr_html_(self) -> str:
        if not self:
            return "<p>No rows</p>"
        shown = self[:_MOST_ROWS]
        drawn = self._sheet(shown) if len(self._data.shape) > 2 else self._table(shown)
        return drawn + (f"<p>and {len(self) - len(shown)} more rows</p>" if shown != self else "")

    def _sheet(self, rows: list[int]) -> str:
        png, call, numbers = bytearray(), Call(), np.array(rows, np.int32)
        show = call.callback("lp_png_viewer *", lambda at, size: png.extend(ffi.buffer(at, size)))
        arguments = self._data.handle, pointer(numbers), len(rows), show
        Context().call(lib.lp_notebook_sheet, *arguments, call=call)
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        return f'<img alt="{len(rows)} rows, each above its number" src="{source}">'

    def _table(self, rows: list[int]) -> str:
        fields = [self._data.fields(row) for row in rows]
        more = ["…"] if len(fields[0]) > _MOST_FIELDS else []
        lines = [_cells("th", ["row", *(name for name, _ in fields[0][:_MOST_FIELDS]), *more])]
        for row, own in zip(rows, fields, strict=True):
            lines.append(_cells("td", [str(row), *(cell for _, cell in own[:_MOST_FIELDS]), *more]))
        # Else MathJax takes what lies between two prices for a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'


def _cells(tag: str, texts: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in texts)}</tr>"


class Page:
    """The labelling page of a session. A notebook shows a link to it."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        handle.free.atexit = True  # Its threads must end before the process does.
        self.url: str = text(lib.lp_page_address(handle.c))

    @property
    def is_open(self) -> bool:
        return bool(self._handle.free.alive)

    def close(self) -> None:
        self._handle.free()

    def __enter__(self) -> "Page":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<labelprop.Page at {self.url}>"

    def _repr_html_(self) -> str:
        link = f'<a href="{escape(self.url)}" target="_blank" rel="noopener noreferrer">'
        return f"{link}Open the labelling page</a>"
