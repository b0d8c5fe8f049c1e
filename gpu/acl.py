"""Foothill's C interface, on the memory of PyTorch's tensors."""

import ctypes as c
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

DTYPES = {torch.float32: 0, torch.float16: 1, torch.bool: 12, torch.bfloat16: 27}
FORMAT_ND = 2

Argument = c.c_void_p | c.c_int64 | c.c_double


class Foothill:
    """A stream on the first device."""

    def __init__(self) -> None:
        self.library = c.CDLL(str(Path(__file__).resolve().parent / "lib64" / "libopapi.so"))
        self.library.aclGetRecentErrMsg.restype = c.c_char_p
        self.library.aclCreateTensor.restype = c.c_void_p
        self.stream = c.c_void_p()
        self.call("aclrtSetDevice", 0)
        self.call("aclrtCreateStream", c.byref(self.stream))

    def call(self, function: str, *arguments: object) -> None:
        if self.library[function](*arguments) != 0:
            raise RuntimeError(self.library.aclGetRecentErrMsg().decode())

    def describe(self, tensor: torch.Tensor) -> c.c_void_p:
        numbers = c.c_int64 * tensor.dim()
        shape, rank = numbers(*tensor.shape), c.c_uint64(tensor.dim())
        layout = (DTYPES[tensor.dtype], numbers(*tensor.stride()), c.c_int64(0), FORMAT_ND)
        data = c.c_void_p(tensor.data_ptr())
        return c.c_void_p(self.library.aclCreateTensor(shape, rank, *layout, shape, rank, data))

    @contextmanager
    def arguments(self, *values: torch.Tensor | int | float) -> Iterator[list[Argument]]:
        """An int stands for an int64_t, and a float for a double."""
        converted = [self.convert(value) for value in values]
        try:
            yield converted
        finally:
            for argument in converted:
                if isinstance(argument, c.c_void_p):
                    self.call("aclDestroyTensor", argument)

    def convert(self, value: torch.Tensor | int | float) -> Argument:
        if isinstance(value, int):
            return c.c_int64(value)
        return c.c_double(value) if isinstance(value, float) else self.describe(value)

    def launch(self, operator: str, arguments: list[Argument]) -> None:
        """Both phases. The CUDA back end asks for no workspace."""
        size, executor = c.c_uint64(), c.c_void_p()
        self.call(f"aclnn{operator}GetWorkspaceSize", *arguments, c.byref(size), c.byref(executor))
        self.call(f"aclnn{operator}", None, size, executor, self.stream)

    def wait(self) -> None:
        self.call("aclrtSynchronizeStream", self.stream)
