"""PyTorch's forms of the operators in movement_cases.py."""

from collections.abc import Callable

import torch
from torch.nn import functional

PEERS: dict[str, Callable[..., object]] = {
    "Cast": lambda c, x, out: out.copy_(x),
    "InplaceCopy": lambda c, x, out: out.copy_(x),
    "InplaceFillScalar": lambda c, out: out.fill_(3),
    "InplaceZero": lambda c, out: out.zero_(),
    "Arange": lambda c, out: torch.arange(len(out), out=out),
    "IndexSelect": lambda c, x, index, out: torch.index_select(x, c.dim, index, out=out),
    "InplaceIndexCopy": lambda c, x, index, out: out.index_copy_(c.dim, index, x),
    "Repeat": lambda c, x, out: x.repeat(c.numbers),
    "RepeatInterleaveIntWithDim": lambda c, x, out: x.repeat_interleave(c.numbers[0], c.dim),
    "Tril": lambda c, x, out: torch.tril(x, out=out),
    "Cat": lambda c, x, y, out: torch.cat((x, y), c.dim, out=out),
    "Roll": lambda c, x, out: x.roll(c.numbers, (0, 1)),
    "ConstantPadNd": lambda c, x, out: torch.constant_pad_nd(x, c.numbers),
    "ReflectionPad1d": lambda c, x, out: functional.pad(x, c.numbers, "reflect"),
    "UpsampleNearest2d": lambda c, x, out: functional.interpolate(x, c.numbers),
    "Im2col": lambda c, x, out: functional.unfold(x, 3, 1, 1, c.numbers[0]),
}
