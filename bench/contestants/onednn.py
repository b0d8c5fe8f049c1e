"""oneDNN's softmax primitive, created once and executed for each call."""

import ctypes as c
from collections.abc import Callable

from case import Case
from contestants import on_host
from inputs import Array

# Values of dnnl_types.h
DTYPES = {"FLOAT16": 1, "BFLOAT16": 2, "FLOAT": 3}
CPU, IN_ORDER, FORWARD_INFERENCE, SOFTMAX_ACCURATE, SOURCE, DESTINATION = 1, 1, 96, 0x30000, 1, 17
UNIMPLEMENTED = 3

dnnl = c.CDLL("libdnnl.so")
Dims = c.c_int64 * 12


class Argument(c.Structure):
    _fields_ = (("role", c.c_int), ("memory", c.c_void_p))


def version() -> str:
    dnnl.dnnl_version.restype = c.POINTER(c.c_int * 3)
    return ".".join(map(str, dnnl.dnnl_version().contents))


def create(function: str, *arguments: object) -> c.c_void_p:
    handle = c.c_void_p()
    status = dnnl[function](c.byref(handle), *arguments)
    if status != 0:
        raise (NotImplementedError if status == UNIMPLEMENTED else RuntimeError)(function, status)
    return handle


@on_host
def prepare(case: Case, storages: list[Array]) -> Callable[[], object]:
    x, dim, _ = case.arguments
    engine = create("dnnl_engine_create", CPU, c.c_size_t(0))
    stream = create("dnnl_stream_create", engine, IN_ORDER)
    shape = (len(x.shape), Dims(*x.shape), DTYPES[x.dtype], Dims(*x.strides))
    layout = create("dnnl_memory_desc_create_with_strides", *shape)
    how = (FORWARD_INFERENCE, SOFTMAX_ACCURATE, layout, layout, dim % len(x.shape), None)
    plan = create("dnnl_softmax_forward_primitive_desc_create", engine, *how)
    primitive = create("dnnl_primitive_create", plan)
    source, destination = (
        create("dnnl_memory_create", layout, engine, storage.ctypes.data_as(c.c_void_p))
        for storage in storages
    )
    arguments = (Argument * 2)(Argument(SOURCE, source), Argument(DESTINATION, destination))
    # A CPU stream has finished when this returns.
    return lambda: dnnl.dnnl_primitive_execute(primitive, stream, 2, arguments)
