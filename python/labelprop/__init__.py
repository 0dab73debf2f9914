"""Label a few rows; get labels for all the others, and a classifier."""

from ._estimator import LabelProp, select
from ._library import ffi, lib

__version__: str = ffi.string(lib.lp_version()).decode()
__all__ = ["LabelProp", "select"]
