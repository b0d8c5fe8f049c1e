"""The library that is built from native.cc."""

import ctypes as c
import os

from inputs import Array

library = c.CDLL(os.path.join(os.environ["FOOTHILL_BENCH_BUILD"], "bench", "libnative.so"))
library.HighwayVersion.restype = c.c_char_p


def address_of(array: Array) -> c.c_void_p:
    return c.c_void_p(array.ctypes.data)
