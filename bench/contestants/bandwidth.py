"""The memory's limit: reads the case's inputs and writes its output once, computing nothing."""

import ctypes as c
from collections.abc import Callable
from functools import partial

from case import Case
from contestants import on_host
from contestants.native import address_of, library
from inputs import Array


def version() -> str:
    return ""


@on_host
def prepare(case: Case, storages: list[Array]) -> Callable[[], object]:
    inputs, output = storages[:-1], storages[-1]
    sources = (c.c_void_p * len(inputs))(*map(address_of, inputs))
    input_bytes = c.c_size_t(inputs[0].nbytes if inputs else 0)
    target = (address_of(output), c.c_size_t(output.nbytes))
    return partial(library.Transfer, sources, len(inputs), input_bytes, *target)
