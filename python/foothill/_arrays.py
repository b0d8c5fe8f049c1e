"""All that differs between NumPy arrays and PyTorch tensors. PyTorch is never imported here."""

import sys
from typing import Any, Literal

import numpy as np

from foothill._core import Borrowed


def _torch_of(array: object) -> Any:
    """The torch module if the array is one of its tensors, else None."""
    torch = sys.modules.get("torch")
    return torch if torch is not None and isinstance(array, torch.Tensor) else None


def borrow(name: str, array: Any, writable: bool = False) -> Borrowed:
    if isinstance(array, np.ndarray):
        if getattr(array, "mask", None) is not None:
            raise TypeError(f"{name} is a masked array; expected one filled with NaN or a number")
        bfloat16 = array.dtype.type.__name__ == "bfloat16" and array.dtype.isnative  # ml_dtypes'
        return Borrowed(name, array.view(np.uint16) if bfloat16 else array, writable, bfloat16)

    torch = _torch_of(array)
    if torch is None:
        found = type(array).__name__
        raise TypeError(f"{name} is a {found}; expected a NumPy array or a PyTorch tensor")
    if not array.is_cpu or array.layout != torch.strided:
        raise TypeError(
            f"{name} is a {array.layout} tensor on {array.device}; "
            "expected a strided one on the CPU"
        )
    if array.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient, which would be lost; expected .detach()")
    if array.is_neg():
        raise ValueError(f"{name} has its negative bit set; expected .resolve_neg()")
    if writable and not array.is_inference():
        torch.autograd.graph.increment_version(array)  # so that autograd notices the write
    # Conjugation changes no truth value, and only logical operators take complex numbers.
    plain = array.conj() if array.is_conj() else array
    return Borrowed(name, torch.utils.dlpack.to_dlpack(plain), False, False)


def empty(model: Any, shape: tuple[int, ...] | None = None, dtype: Any = None) -> Any:
    """A new array of the model's kind, by default with its dtype, shape and axis order."""
    torch = _torch_of(model)
    if torch is None:
        order: Literal["C", "K"] = "C" if 0 in model.strides else "K"
        return np.empty_like(model, dtype, order, subok=False, shape=shape)
    dtype = getattr(torch, dtype) if isinstance(dtype, str) else dtype
    if shape is None or shape == model.shape:
        return torch.empty_like(model, dtype=dtype)
    return model.new_empty(shape, dtype=dtype)


def draw_seed(model: Any, generator: Any) -> int:
    """From a generator of the model's kind. Without one, from PyTorch's default or the system."""
    torch = _torch_of(model)
    if torch is None:
        return int(np.random.default_rng(generator).integers(2**63))
    return int(torch.randint(2**63 - 1, (), generator=generator, device="cpu"))
