"""Seeded input data, made once and passed to every contestant as a file."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from case import M64, Operand

Array = NDArray[Any]

# NumPy has no bfloat16, so its bits travel as uint16.
NUMPY_TYPES = {
    "FLOAT": "float32",
    "FLOAT16": "float16",
    "BFLOAT16": "uint16",
    "DOUBLE": "float64",
    "BOOL": "bool",
    **{n: n.lower() for n in ("UINT8", "INT8", "INT16", "INT32", "INT64")},
    **{n: n.lower() for n in ("COMPLEX64", "COMPLEX128")},
}
ALIGNMENT = 4096
SAMPLE = 1 << 15  # elements at each end of an output


def generate(data: str, dtype: str, count: int) -> Array:
    rng = np.random.default_rng(zlib.crc32(data.encode()))
    if data == "full range":
        limits = np.iinfo(NUMPY_TYPES[dtype])
        return rng.integers(limits.min, limits.max, count, limits.dtype, endpoint=True)
    if data.startswith("below "):
        return rng.integers(int(data.removeprefix("below ")), size=count).astype(NUMPY_TYPES[dtype])
    uniform = rng.random(count, np.float32)
    values: Array
    if data == "uniform":
        values = np.clip(uniform, 2**-24, 0.99 if "16" in dtype else 1)
    elif data.endswith("half zeros") or data == "two-valued":
        values = (uniform < 0.5).astype(np.float32)
    elif data == "constant":
        values = np.ones(count, np.float32)
    else:
        scale = float(data.removesuffix(" x normal")) if data.endswith(" x normal") else 3
        values = scale * rng.standard_normal(count, np.float32)
        if data == "sorted":
            values.sort()
        elif data.endswith("% NaN"):
            values[uniform < int(data.removesuffix("% NaN")) / 100] = np.nan
    if dtype == "BFLOAT16":
        return (values.view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(NUMPY_TYPES[dtype])


def path_of(operand: Operand, folder: Path) -> Path:
    return folder / f"{operand.data} {operand.dtype} {min(operand.storage, M64)}.npy"


def save(operand: Operand, folder: Path) -> None:
    path = path_of(operand, folder)
    if operand.data != "zeros" and not path.exists():
        np.save(path, generate(operand.data, operand.dtype, min(operand.storage, M64)))


def dtype_of(operand: Operand) -> np.dtype[Any]:
    return np.dtype(NUMPY_TYPES[operand.dtype])


def bytes_of(operand: Operand) -> int:
    return operand.storage * dtype_of(operand).itemsize


def chunks(operand: Operand, folder: Path) -> Iterator[tuple[int, Array]]:
    """Offsets and bytes of the storage, unless it is all zeros. Data repeats after 64M elements."""
    if operand.data != "zeros":
        data = np.load(path_of(operand, folder), mmap_mode="c").view(np.uint8)
        for start in range(0, bytes_of(operand), data.size):
            yield start, data[: bytes_of(operand) - start]


def allocate(operand: Operand, folder: Path) -> Array:
    """Aligned storage with every page written. NumPy asks for huge pages, as aclrtMalloc does."""
    size = bytes_of(operand)
    raw = np.empty(size + ALIGNMENT, np.uint8)
    storage = raw[-raw.ctypes.data % ALIGNMENT :][:size]
    if operand.data == "zeros":
        storage.fill(0)
    for start, chunk in chunks(operand, folder):
        storage[start : start + chunk.size] = chunk
    return storage.view(dtype_of(operand))


def view_of(storage: Array, operand: Operand) -> Array:
    strides = [stride * storage.itemsize for stride in operand.strides]
    return np.lib.stride_tricks.as_strided(storage[operand.offset :], operand.shape, strides)


def sample_ranges(operand: Operand) -> list[slice]:
    """Parts of an output's storage, by which to tell that two contestants did the same work."""
    length = min(SAMPLE, operand.count) * operand.step
    first, end = operand.offset, operand.storage
    return [slice(first, first + length, operand.step), slice(end - length, end, operand.step)]


def to_double(values: Array, dtype: str) -> Array:
    if dtype == "BFLOAT16":
        values = (values.astype(np.uint32) << 16).view(np.float32)
    with np.errstate(all="ignore"):  # the bandwidth limit writes arbitrary bits
        return values.astype(np.complex128 if "COMPLEX" in dtype else np.float64)
