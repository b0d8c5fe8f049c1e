"""All that differs between NumPy arrays and PyTorch tensors. PyTorch is never imported here."""

import math
import sys
from typing import Any, Literal

import numpy as np

from foothill._core import Borrowed
from foothill._dtypes import NAMES, conversion
from foothill._pair import TAKE_VALUES, ValuesAndIndices

TORCH_DTYPES = frozenset(NAMES.values())
NUMPY_DTYPES = frozenset(map(np.dtype, TORCH_DTYPES - {"bfloat16"}))


def _torch_of(array: object) -> Any:
    """The torch module if the array is one of its tensors, else None."""
    torch = sys.modules.get("torch")
    return torch if torch is not None and isinstance(array, torch.Tensor) else None


def _unshareable(name: str, dtype: str) -> TypeError:
    return TypeError(f"{name} has dtype {dtype}, which no operator takes. {conversion('float32')}")


def _borrow_array(name: str, array: Any, writable: bool) -> Borrowed:
    dtype = array.dtype
    if getattr(array, "mask", None) is not None:
        raise TypeError(f"{name} is a masked array; expected one filled with NaN or a number")
    if not dtype.isnative:
        raise TypeError(
            f"{name} is not in the machine's byte order. "
            "Convert it with .astype(x.dtype.newbyteorder('='))"
        )
    bfloat16 = dtype.type.__name__ == "bfloat16"  # ml_dtypes'
    if not bfloat16 and dtype not in NUMPY_DTYPES:
        raise _unshareable(name, dtype.name)
    return Borrowed(name, array.view(np.uint16) if bfloat16 else array, writable, bfloat16)


def _is_traced(torch: Any) -> bool:
    if torch._C._is_tracing():
        return True
    # Asking for the proxy mode is slow, and there is none while no mode at all is active.
    if not (torch._C._len_torch_dispatch_stack() or torch._C._len_torch_function_stack()):
        return False
    proxies = sys.modules.get("torch.fx.experimental.proxy_tensor")
    return proxies is not None and proxies.get_innermost_proxy_mode() is not None


def _has_tangent(torch: Any, tensor: Any) -> bool:
    forward_ad = torch.autograd.forward_ad
    in_dual_level = getattr(forward_ad, "_current_level", 0) >= 0  # much quicker than unpacking
    return in_dual_level and forward_ad.unpack_dual(tensor).tangent is not None


def _has_memory(torch: Any, tensor: Any) -> bool:
    """False for a fake tensor, a wrapper of other tensors, and one whose storage was shrunk."""
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return False
    try:
        storage = tensor.untyped_storage()
        address = storage.data_ptr()
    except RuntimeError:
        return False
    span = tensor.numel()  # from the first element to the last
    if span == 0:
        return True
    if not tensor.is_contiguous():
        axes = zip(tensor.shape, tensor.stride(), strict=True)
        span = 1 + sum((size - 1) * step for size, step in axes)
    end = (tensor.storage_offset() + span) * tensor.element_size()
    return bool(address != 0 and end <= storage.nbytes())


def _borrow_tensor(torch: Any, name: str, tensor: Any, writable: bool) -> Borrowed:
    if _is_traced(torch):
        raise ValueError(
            f"{name} is being traced, and the trace would miss this call; "
            "expected PyTorch's own operator there"
        )
    if not tensor.is_cpu or tensor.layout != torch.strided or tensor.is_nested:
        layout = "nested" if tensor.is_nested else tensor.layout
        raise TypeError(
            f"{name} is a {layout} tensor on {tensor.device}; expected a strided one on the CPU"
        )
    if (dtype := str(tensor.dtype).removeprefix("torch.")) not in TORCH_DTYPES:
        raise _unshareable(name, dtype)
    if not _has_memory(torch, tensor):
        raise ValueError(
            f"{name} has no memory of its own, as under FakeTensorMode or torch.func; "
            "expected a plain tensor"
        )
    if tensor.requires_grad and torch.is_grad_enabled():
        raise ValueError(f"{name} requires a gradient, which would be lost; expected .detach()")
    if _has_tangent(torch, tensor):
        raise ValueError(f"{name} has a tangent, which would be lost; expected .detach()")
    if tensor.is_neg():
        raise ValueError(f"{name} has its negative bit set; expected .resolve_neg()")
    if writable and not tensor.is_inference():
        torch.autograd.graph.increment_version(tensor)  # so that autograd notices the write
    # Conjugation changes no truth value, and only logical operators take complex numbers.
    plain = tensor.conj() if tensor.is_conj() else tensor
    return Borrowed(name, torch.utils.dlpack.to_dlpack(plain), False, False)


def borrow(name: str, array: Any, writable: bool = False) -> Borrowed:
    if isinstance(array, np.ndarray):
        return _borrow_array(name, array, writable)
    if isinstance(array, np.generic) and not writable:
        return _borrow_array(name, np.asarray(array), writable)
    if torch := _torch_of(array):
        return _borrow_tensor(torch, name, array, writable)
    if isinstance(array, ValuesAndIndices):
        raise TypeError(f"{name} is {TAKE_VALUES}")
    found = type(array).__name__
    raise TypeError(f"{name} is a {found}; expected a NumPy array or a PyTorch tensor")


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


def is_double(array: Any) -> bool:
    """Anything that is no array is left for `borrow` to refuse."""
    return str(getattr(array, "dtype", None)).removeprefix("torch.") == "float64"


def merged_last(array: Any, axes: list[int]) -> Any:
    """The array with these axes merged into one, which is last. It is a view if it can be."""
    others = [axis for axis in range(array.ndim) if axis not in axes]
    moved = (array.permute if _torch_of(array) else np.asarray(array).transpose)((*others, *axes))
    return moved.reshape((*moved.shape[: len(others)], math.prod(moved.shape[len(others) :])))


def draw_seed(model: Any, generator: Any) -> int:
    """From a generator of the model's kind. Without one, from PyTorch's default or the system."""
    torch = _torch_of(model)
    if torch is not None:
        return int(torch.randint(2**63 - 1, (), generator=generator, device="cpu"))
    if isinstance(generator, np.random.RandomState):  # default_rng takes one from NumPy 2.2 on
        generator = generator._bit_generator
    return int(np.random.default_rng(generator).integers(2**63))
