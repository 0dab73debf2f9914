"""The labelling loop."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._data import data_of
from ._frames import is_gap
from ._library import (
    Context,
    FilePath,
    Handle,
    copied,
    encoded,
    ffi,
    fields,
    job_options,
    lib,
    listed,
    pointer,
    text,
)
from ._model import Model
from ._notebook import Page, Rows

_SOURCES = np.array(["answer", "propagated", "predicted", "unreached"])
_PURPOSES = ["train", "audit", "mixed"]


class Question(NamedTuple):
    row: int
    label: str | None
    purpose: str


class Doubt(NamedTuple):
    row: int
    label: str
    suggested: str
    doubt: float
    strong: bool


class Result(dict[str, NDArray[Any]]):
    """The columns `label`, `confidence` and `source`, with an entry for each row."""

    def __init__(self, fit: Handle, rows: int) -> None:
        self.model = Model(Handle(lib.lp_fit_model(fit.c), None, fit))
        prediction, classes = lib.lp_fit_prediction(fit.c), self.model.classes
        super().__init__(
            label=classes[copied(prediction.classes, np.int32, rows)],
            confidence=copied(prediction.confidence, np.float32, rows),
            source=_SOURCES[copied(lib.lp_fit_sources(fit.c), np.int32, rows)],
        )
        self.probabilities = copied(prediction.probabilities, np.float32, rows, len(classes))
        self.estimated_accuracy: float = lib.lp_fit_estimated_accuracy(fit.c)
        self.audit = fields(lib.lp_fit_audit(fit.c))


def _label(label: Any) -> Any:
    return ffi.NULL if is_gap(label) else ffi.new("char[]", encoded(label))


def _natural(name: str, value: int) -> int:
    if value < 0:
        raise ValueError(f"`{name}` cannot be {value}")
    return value


class Session:
    """A labelling job on a path, an array, a DataFrame, a sparse matrix or a list of texts.

    With `answers`, a file that need not exist yet, each change is on the disk when its call
    returns. The options are those of `read`, and of the program's `run`. Rows are numbered from 0,
    whatever a DataFrame's index is, and labels are text.
    """

    def __init__(
        self,
        data: Any,
        answers: FilePath | None = None,
        *,
        annotator: str | None = None,
        seed: int = 0,
        threads: int | None = None,
        **options: Any,
    ) -> None:
        self._context = Context(seed, threads)
        job = job_options(options)
        self._budget: int = job.c.budget
        self.data = data_of(self._context, data, options)
        pool, path = self.data.handle, ffi.NULL if answers is None else encoded(answers)
        self._handle = self._context.make(
            "session", lib.lp_session_open, pool, job, path, needs=pool
        )
        if annotator is not None:
            self._context.call(lib.lp_session_sign, self._handle, encoded(annotator))
        self._page: Page | None = None

    def _step(self, function: Any, *arguments: object) -> Rows:
        step = ffi.new("lp_step *")
        self._context.call(function, self._handle, *arguments, step)
        return self._rows(step[0])

    def _rows(self, step: Any) -> Rows:
        rows = (lib.lp_session_row(self._handle.c, step, i) for i in range(step.count))
        return Rows(self.data, rows)

    def _count(self, count: int | None) -> int:
        return self._budget if count is None else _natural("count", count)

    def ask(self, count: int | None = None) -> Rows:
        """Adds up to `count` (the `budget`) questions: those worth most, given the answers."""
        return self._step(lib.lp_session_ask, self._count(count))

    def find(self, label: object, count: int | None = None) -> Rows:
        """Adds questions about the rows likeliest to be of one class."""
        return self._step(lib.lp_session_find, encoded(label), self._count(count))

    def audit(self, count: int | None = None) -> Rows:
        """Adds questions about random rows, whose answers measure the accuracy and never train."""
        return self._step(lib.lp_session_audit, self._count(count))

    def split(self, row: int) -> Rows:
        """Replaces an open question, whose members are of several classes, by these new ones."""
        return Rows(self.data, self._step(lib.lp_session_split, _natural("row", row))[1:])

    def answer(self, row: int, label: object) -> None:
        """Any row may be answered. None, NaN or "" reopens its question."""
        self._step(lib.lp_session_answer, _natural("row", row), _label(label))

    def answer_all(self, rows: Iterable[int], labels: Iterable[object]) -> None:
        """Many answers as one step. None is given if one of the rows has another already."""
        replies = [
            (_natural("row", row), _label(label)) for row, label in zip(rows, labels, strict=True)
        ]
        self._step(lib.lp_session_answer_all, replies, len(replies))

    def rename(self, old: object, new: object) -> None:
        """Gives the answers of one class another name, which may be another class's."""
        self._step(lib.lp_session_rename, encoded(old), encoded(new))

    def undo(self) -> Rows:
        """Takes the latest step back, and returns its rows."""
        step = lib.lp_session_last_step(self._handle.c)
        rows = self._rows(step)
        self._context.call(lib.lp_session_undo, self._handle, step)
        return rows

    def questions(self) -> list[Question]:
        """All of them, as they stand. An open one has the label None."""
        answers = self._context.make("answers", lib.lp_session_answers, self._handle)
        return [
            Question(
                lib.lp_answers_row(answers.c, i),
                text(lib.lp_answers_label(answers.c, i)),
                _PURPOSES[lib.lp_answers_purpose(answers.c, i)],
            )
            for i in range(lib.lp_answers_count(answers.c))
        ]

    def pending(self) -> Rows:
        """The rows whose questions wait for an answer."""
        return self.show(q.row for q in self.questions() if not q.label and q.purpose != "mixed")

    def show(self, rows: Iterable[int]) -> Rows:
        """Any rows, for a notebook to draw."""
        return Rows(self.data, map(int, rows))

    def members(self, row: int, count: int | None = None) -> Rows:
        """The other rows that a question stands for, or `count` of them; the most typical first."""
        rows = np.empty(len(self.data) if count is None else _natural("count", count), np.int32)
        found, total = ffi.new("size_t *", len(rows)), ffi.new("size_t *")
        arguments = _natural("row", row), pointer(rows), found, total
        self._context.call(lib.lp_session_members, self._handle, *arguments)
        return self.show(rows[: found[0]])

    def doubts(self) -> list[Doubt]:
        """The answers that train, the likeliest slips first."""
        doubts = self._context.make("doubts", lib.lp_session_doubts, self._handle)
        found = (lib.lp_doubts_at(doubts.c, i) for i in range(lib.lp_doubts_count(doubts.c)))
        return [Doubt(d.row, text(d.label), text(d.suggested), d.doubt, d.strong) for d in found]

    def result(self) -> Result:
        """A label for every row, and the model. It is fitted anew only if the answers changed."""
        return Result(
            self._context.make("fit", lib.lp_session_result, self._handle), len(self.data)
        )

    def save(self, path: FilePath) -> None:
        """Writes the questions and answers as an answers file."""
        self._context.call(lib.lp_session_save, self._handle, encoded(path))

    def page(self, classes: Iterable[object] | None = None, port: int = 0) -> Page:
        """Serves the labelling page in the background; `classes` are offered from the start."""
        if not (self._page and self._page.is_open):
            own, offered = self._handle, ffi.NULL if classes is None else listed(classes)
            self._page = Page(
                self._context.make("page", lib.lp_page_open, own, offered, port, needs=own)
            )
        return self._page

    def _repr_html_(self) -> str:
        answered, pending = sum(bool(q.label) for q in self.questions()), self.pending()
        summary = f"<p>{len(self.data)} rows, {answered} answers, {len(pending)} open questions</p>"
        return summary + (pending._repr_html_() if pending else "")
