"""Foothill through its public C interface: both phases for every call, on a stream of its own.

The arguments are converted once, as the operator's prototype says. caller.cc then makes the calls.
"""

import ctypes as c
import os
import struct
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import inputs
from case import Case, Operand, Out, Same, Saved
from contestants import Prepared
from inputs import Array
from prototypes import parameters

DTYPES = {
    **{"FLOAT": 0, "FLOAT16": 1, "INT8": 2, "INT32": 3, "UINT8": 4, "INT16": 6, "INT64": 9},
    **{"DOUBLE": 11, "BOOL": 12, "COMPLEX64": 16, "COMPLEX128": 17, "BFLOAT16": 27},
}
SCALARS: dict[type, Any] = {
    bool: (c.c_bool, "BOOL"),
    int: (c.c_int64, "INT64"),
    float: (c.c_float, "FLOAT"),
}
ARRAYS: dict[str, Any] = {"IntArray": c.c_int64, "FloatArray": c.c_float, "BoolArray": c.c_bool}
REALS = {"double": "<d", "float": "<f4x"}  # how each lies in its register
FORMAT_ND, HOST_TO_DEVICE, DEVICE_TO_HOST = 2, 1, 2

acl = c.CDLL(os.environ["FOOTHILL_BENCH_LIBRARY"])
caller = c.CDLL(os.path.join(os.environ["FOOTHILL_BENCH_BUILD"], "bench", "libcaller.so"))
acl.aclGetRecentErrMsg.restype = c.c_char_p
acl.foothillGetBackendName.restype = c.c_char_p
acl.foothillGetInstructionSet.restype = c.c_char_p


class Described(c.Structure):
    _fields_ = (
        ("word", c.c_uint64),
        *((name, c.c_int64 * 8) for name in ("sizes", "strides")),
        ("rank", c.c_uint64),
        ("offset", c.c_int64),
        ("dtype", c.c_int),
        ("data", c.c_void_p),
    )


class Call(c.Structure):
    _fields_ = (
        *((name, c.c_void_p) for name in ("plan", "launch", "allocate", "free", "wait", "stream")),
        ("reals", c.c_uint64 * 8),
        ("words", c.c_uint64 * 64),
        ("word_count", c.c_uint64),
        ("workspace", c.c_void_p),
        ("workspace_bytes", c.c_uint64),
        *((name, c.c_void_p) for name in ("create", "destroy")),
        ("described", c.POINTER(Described)),
        ("described_count", c.c_uint64),
    )


@dataclass(frozen=True)
class Placed:
    """A tensor in device memory that the caller owns, so that several calls can share it."""

    operand: Operand
    address: int


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(acl.aclGetRecentErrMsg().decode())


@cache
def open_stream() -> c.c_void_p:
    stream = c.c_void_p()
    check(acl.aclrtSetDevice(0))
    check(acl.aclrtCreateStream(c.byref(stream)))
    return stream


def version() -> str:
    open_stream()
    back_end = acl.foothillGetBackendName()
    return str((acl.foothillGetInstructionSet() if back_end == b"cpu" else back_end).decode())


def operators() -> set[str]:
    """Those that the back end in use runs."""
    name, dtypes, back_ends = c.c_char_p(), c.c_char_p(), c.c_char_p()
    found = set()
    for index in range(acl.foothillGetOperatorCount()):
        check(acl.foothillGetOperator(c.c_size_t(index), *map(c.byref, (name, dtypes, back_ends))))
        assert name.value and back_ends.value
        if acl.foothillGetBackendName() in back_ends.value:
            found.add(name.value.decode().removeprefix("acl").removeprefix("nn"))
    return found


def copy(to: int, source: int, size: int, kind: int) -> None:
    count = c.c_size_t(size)
    check(acl.aclrtMemcpy(c.c_void_p(to), count, c.c_void_p(source), count, kind))


def create(kind: str, *arguments: object) -> int:
    function = acl[f"aclCreate{kind}"]
    function.restype = c.c_void_p
    handle = function(*arguments)
    check(handle is None)
    return int(handle)


class Arguments:
    """Owns the device memory and the descriptors of one call."""

    def __init__(self, case: Case, folder: Path) -> None:
        self.case = case
        self.folder = folder
        self.owned = ExitStack()
        self.outputs = [(operand, self.upload(operand)) for operand in case.outputs]
        self.unbound = iter(self.outputs)
        self.saved: list[tuple[Operand, int]] = []
        self.texts: list[c.Array[c.c_char]] = []
        self.tensors: dict[int, tuple[Operand, int]] = {}  # with their addresses, by handle
        if case.forward:
            forward = Arguments(case.forward, folder)
            self.owned.callback(forward.owned.close)
            check(caller.Repeat(c.byref(forward.bind()), 1, True))
            self.saved = forward.outputs

    def upload(self, operand: Operand) -> int:
        memory, size = c.c_void_p(), c.c_size_t(inputs.bytes_of(operand))
        check(acl.aclrtMalloc(c.byref(memory), size, 0))
        self.owned.callback(acl.aclrtFree, memory)
        assert memory.value
        if operand.data == "zeros":
            check(acl.aclrtMemset(memory, size, 0, size))
        for start, chunk in inputs.chunks(operand, self.folder):
            copy(memory.value + start, chunk.ctypes.data, chunk.size, HOST_TO_DEVICE)
        return memory.value

    def tensor(self, value: Operand | Same | Saved | Placed) -> int:
        if isinstance(value, Placed):
            operand, address = value.operand, value.address
        elif isinstance(value, Same | Saved):
            outputs = self.saved if isinstance(value, Saved) else self.outputs
            operand, address = outputs[value.output]
        elif isinstance(value, Out):
            operand, address = next(self.unbound)
        else:
            operand, address = value, self.upload(value)
        numbers = c.c_int64 * len(operand.shape)
        shape, rank = numbers(*operand.shape), c.c_uint64(len(operand.shape))
        layout = (DTYPES[operand.dtype], numbers(*operand.strides), c.c_int64(operand.offset))
        handle = create("Tensor", shape, rank, *layout, FORMAT_ND, shape, rank, c.c_void_p(address))
        self.tensors[handle] = operand, address
        return handle

    def describe_each_time(self, call: Call) -> None:
        described = []
        for place, word in enumerate(call.words[: call.word_count]):
            if word in self.tensors:
                its, address = self.tensors[word]
                layout = (its.shape, its.strides, len(its.shape), its.offset, DTYPES[its.dtype])
                described.append(Described(place, *layout, address))
        call.create = c.cast(acl.aclCreateTensor, c.c_void_p)
        call.destroy = c.cast(acl.aclDestroyTensor, c.c_void_p)
        call.described = (Described * len(described))(*described)
        call.described_count = len(described)

    def descriptor(self, kind: str, value: Any) -> int:
        if kind == "Tensor":
            return self.tensor(value)
        if kind == "Scalar":
            number, dtype = SCALARS[type(value)]
            return create(kind, c.byref(number(value)), DTYPES[dtype])
        if kind.endswith("List"):  # which owns its members
            value = [self.descriptor(kind.removesuffix("List"), member) for member in value]
        items = (ARRAYS.get(kind, c.c_void_p) * len(value))(*value)
        return create(kind, items, c.c_uint64(len(value)))

    def word(self, c_type: str, value: Any) -> int:
        """An argument that is no floating-point number."""
        if c_type == "aclDataType":
            return DTYPES[value]
        if not c_type.endswith("*"):
            return c.c_uint64(value).value
        if value is None:
            return 0
        if c_type == "char*":
            self.texts.append(c.create_string_buffer(value.encode()))
            return c.addressof(self.texts[-1])
        kind = c_type.removeprefix("acl").removesuffix("*")
        handle = self.descriptor(kind, value)
        self.owned.callback(acl[f"aclDestroy{kind}"], c.c_void_p(handle))
        return handle

    def bind(self) -> Call:
        case = self.case
        declared = parameters(case.operator)
        if len(case.arguments) != len(declared):
            names = ", ".join(name for _, name in declared)
            raise ValueError(f"the row has {len(case.arguments)} arguments; expected {names}")
        reals, words = [], []
        for (c_type, name), value in zip(declared, case.arguments, strict=True):
            try:
                if c_type in REALS:
                    reals.append(int.from_bytes(struct.pack(REALS[c_type], value), "little"))
                else:
                    words.append(self.word(c_type, value))
            except (AttributeError, KeyError, TypeError, struct.error) as error:
                raise ValueError(f"the row's {name} is {value!r}; expected {c_type}") from error
        symbol = "aclStft" if case.operator == "Stft" else f"aclnn{case.operator}"
        phases = (f"{symbol}GetWorkspaceSize", symbol)
        functions = (*phases, "aclrtMalloc", "aclrtFree", "aclrtSynchronizeStream")
        addresses = (c.cast(acl[function], c.c_void_p) for function in functions)
        call = Call(*addresses, open_stream(), tuple(reals), tuple(words), len(words))
        self.owned.callback(lambda: acl.aclrtFree(c.c_void_p(call.workspace)))
        if case.describes:
            self.describe_each_time(call)
        return call


def prepare(case: Case, folder: Path) -> Prepared:
    open_stream()
    arguments = Arguments(case, folder)
    call = arguments.bind()

    def repeat(batch: int) -> None:
        if not case.resizes:
            check(caller.Repeat(c.byref(call), batch, case.waits_each_call))
            return
        for _ in range(batch):  # Each call shrinks its outputs' descriptors, and so needs new ones.
            outs = [arguments.tensor(Same(number)) for number in range(len(case.outputs))]
            call.words[call.word_count - len(outs) : call.word_count] = outs
            check(caller.Repeat(c.byref(call), 1, True))
            for out in outs:
                check(acl.aclDestroyTensor(c.c_void_p(out)))

    def download(part: slice) -> Array:
        values = np.empty(part.stop - part.start, inputs.dtype_of(case.outputs[0]))
        address = arguments.outputs[0][1] + part.start * values.itemsize
        copy(values.ctypes.data, address, values.nbytes, DEVICE_TO_HOST)
        return values[:: part.step]

    def read(ranges: list[slice]) -> Array:
        return np.concatenate([download(part) for part in ranges])

    return Prepared(repeat, read, arguments.owned.close)
