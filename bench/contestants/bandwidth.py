"""The memory's limit: reads the case's inputs and writes its output once, computing nothing."""

import ctypes as c
from functools import partial

from cases import Case
from contestants import Prepared, repeating
from contestants.native import address_of, library
from inputs import Array


def version() -> str:
    return ""


def prepare(case: Case, storages: list[Array]) -> Prepared:
    inputs, output = storages[:-1], storages[-1]
    sources = (c.c_void_p * len(inputs))(*map(address_of, inputs))
    input_bytes = c.c_size_t(inputs[0].nbytes if inputs else 0)
    target = (address_of(output), c.c_size_t(output.nbytes))
    return Prepared(
        repeating(partial(library.Transfer, sources, len(inputs), input_bytes, *target))
    )
