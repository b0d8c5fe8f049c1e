"""Foothill's operators on NumPy arrays and CPU PyTorch tensors, with PyTorch's argument names."""

from foothill._core import Error, version
from foothill._exit import watch_exit as _watch_exit
from foothill._operators import (
    exponential_,
    kthvalue,
    log_softmax,
    log_softmax_backward,
    logical_and,
    logical_and_,
    logical_not,
    logical_not_,
    logical_or,
    logical_or_,
    logical_xor,
    logical_xor_,
    logit,
    logit_backward,
    median,
    nanmedian,
    softmax,
    softmax_backward,
)
from foothill._pair import ValuesAndIndices

_watch_exit()

__version__ = version()
__all__ = [
    "Error",
    "ValuesAndIndices",
    "exponential_",
    "kthvalue",
    "log_softmax",
    "log_softmax_backward",
    "logical_and",
    "logical_and_",
    "logical_not",
    "logical_not_",
    "logical_or",
    "logical_or_",
    "logical_xor",
    "logical_xor_",
    "logit",
    "logit_backward",
    "median",
    "nanmedian",
    "softmax",
    "softmax_backward",
]
