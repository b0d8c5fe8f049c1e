"""A copy that leaves out NaN, then Highway's VQSelect."""

import ctypes as c
from collections.abc import Callable

import numpy as np

from case import Case
from contestants import on_host
from contestants.native import address_of, library
from inputs import Array


def version() -> str:
    return str(library.HighwayVersion().decode())


@on_host
def prepare(case: Case, storages: list[Array]) -> Callable[[], object]:
    x, out = storages
    spare = np.empty(x.size + 64, x.dtype)
    median = library[f"MedianOf{case.main.dtype.capitalize()}"]
    return lambda: median(address_of(x), c.c_size_t(x.size), address_of(spare), address_of(out))
