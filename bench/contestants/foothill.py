"""Foothill through its public C interface: both phases for every call, on a stream of its own."""

import ctypes as c
import os
from functools import cache

from cases import Case, Operand
from contestants import Prepared
from inputs import Array

DTYPES = {
    **{"FLOAT": 0, "FLOAT16": 1, "INT8": 2, "INT32": 3, "UINT8": 4, "INT16": 6, "INT64": 9},
    **{"DOUBLE": 11, "BOOL": 12, "COMPLEX64": 16, "COMPLEX128": 17, "BFLOAT16": 27},
}
FORMAT_ND, HOST_TO_DEVICE, DEVICE_TO_HOST = 2, 1, 2

# The library of calls.cc. Its handle also finds the functions of the toolkit.
acl = c.CDLL("{FOOTHILL_BENCH_BUILD}/bench/{FOOTHILL_BENCH_CALLS}".format_map(os.environ))
acl.aclGetRecentErrMsg.restype = c.c_char_p
acl.foothillGetInstructionSet.restype = c.c_char_p
acl.aclCreateTensor.restype = c.c_void_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(acl.aclGetRecentErrMsg().decode())


def version() -> str:
    return str(acl.foothillGetInstructionSet().decode())


@cache
def open_stream() -> c.c_void_p:
    stream = c.c_void_p()
    check(acl.aclrtSetDevice(0))
    check(acl.aclrtCreateStream(c.byref(stream)))
    return stream


def allocate(size: int) -> c.c_void_p:
    address = c.c_void_p()
    check(acl.aclrtMalloc(c.byref(address), c.c_size_t(size), 0))
    return address


def copy(to: c.c_void_p, source: c.c_void_p, size: int, kind: int) -> None:
    check(acl.aclrtMemcpy(to, c.c_size_t(size), source, c.c_size_t(size), kind))


def describe(operand: Operand, address: c.c_void_p) -> c.c_void_p:
    numbers = c.c_int64 * len(operand.shape)
    shape, rank = numbers(*operand.shape), c.c_uint64(len(operand.shape))
    layout = (DTYPES[operand.dtype], numbers(*operand.strides), c.c_int64(operand.offset))
    return c.c_void_p(acl.aclCreateTensor(shape, rank, *layout, FORMAT_ND, shape, rank, address))


class Call(c.Structure):
    _fields_ = (
        ("name", c.c_char_p),
        ("tensors", c.POINTER(c.c_void_p)),
        ("dim", c.c_int64),
        ("k", c.c_int64),
        ("count", c.c_int64),
        ("stream", c.c_void_p),
        ("workspace", c.c_void_p),
        ("numbers", c.POINTER(c.c_int64)),
    )


def prepare(case: Case, storages: list[Array]) -> Prepared:
    stream = open_stream()
    addresses = [allocate(storage.nbytes) for storage in storages]
    for address, storage in zip(addresses, storages, strict=True):
        copy(address, storage.ctypes.data_as(c.c_void_p), storage.nbytes, HOST_TO_DEVICE)
    tensors = list(map(describe, case.inputs + case.outputs, addresses))
    handles = (c.c_void_p * len(tensors))(*tensors)
    call = Call(case.operator.encode(), handles, case.dim, case.k, case.main.count, stream)
    call.numbers = (c.c_int64 * len(case.numbers))(*case.numbers)

    def repeat(batch: int) -> None:
        check(acl.Repeat(c.byref(call), batch, case.waits_each_call))

    def publish() -> None:
        output = storages[len(case.inputs)]
        host = output.ctypes.data_as(c.c_void_p)
        copy(host, addresses[len(case.inputs)], output.nbytes, DEVICE_TO_HOST)

    def release() -> None:
        for tensor in tensors:
            check(acl.aclDestroyTensor(tensor))
        for address in [*addresses, c.c_void_p(call.workspace)]:
            check(acl.aclrtFree(address))

    return Prepared(repeat, publish, release)
