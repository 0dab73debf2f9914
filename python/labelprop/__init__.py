"""Label a few rows; get labels for all the others, and a classifier."""

from typing import TYPE_CHECKING, Any

from ._data import Data, read
from ._library import lib, text
from ._model import Model, load
from ._notebook import Page, Rows
from ._session import Doubt, Question, Result, Session
from ._sweep import Pool, sweep
from ._toolbox import Clustering, agreement, classify, cluster, generate, quantize, separation

if TYPE_CHECKING:
    from ._estimator import LabelProp, select

__version__: str = text(lib.lp_version())
__all__ = [
    "Clustering",
    "Data",
    "Doubt",
    "LabelProp",
    "Model",
    "Page",
    "Pool",
    "Question",
    "Result",
    "Rows",
    "Session",
    "agreement",
    "classify",
    "cluster",
    "generate",
    "load",
    "quantize",
    "read",
    "select",
    "separation",
    "sweep",
]


def __getattr__(name: str) -> Any:
    """scikit-learn takes longer to import than most jobs do to run, so it waits until needed."""
    if name not in ("LabelProp", "select"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import _estimator

    return getattr(_estimator, name)
