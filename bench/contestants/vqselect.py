"""A copy that leaves out NaN, then Highway's VQSelect."""

import ctypes as c

import numpy as np

from cases import Case
from contestants import Prepared, repeating
from contestants.native import address_of, library
from inputs import Array


def version() -> str:
    return str(library.HighwayVersion().decode())


def prepare(case: Case, storages: list[Array]) -> Prepared:
    x, out = storages
    spare = np.empty(x.size + 64, x.dtype)
    median = library[f"MedianOf{case.main.dtype.capitalize()}"]
    return Prepared(
        repeating(
            lambda: median(address_of(x), c.c_size_t(x.size), address_of(spare), address_of(out))
        )
    )
