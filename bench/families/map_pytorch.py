"""PyTorch's forms of the elementwise operators, with the constants of map.cc."""

from collections.abc import Callable

import torch
from torch import Tensor

from cases import Case

nn = torch._C._nn


def swiglu(_: Case, x: Tensor, out: Tensor) -> Tensor:
    gate, value = x.chunk(2, -1)
    return torch.ops.aten.silu.out(gate, out=out).mul_(value)


def geglu(_: Case, x: Tensor, out: Tensor, activated: Tensor) -> Tensor:
    gate, value = x.chunk(2, -1)
    return torch.mul(nn.gelu(gate, out=activated), value, out=out)


def rotary(case: Case, x: Tensor, cos: Tensor, sin: Tensor, out: Tensor) -> Tensor:
    half = x.shape[-1] // 2
    a, b = (
        (slice(0, None, 2), slice(1, None, 2))
        if case.numbers[0]
        else (slice(half), slice(half, None))
    )
    torch.mul(x, cos, out=out)
    out[..., a].addcmul_(x[..., b], sin[..., a], value=-1)
    out[..., b].addcmul_(x[..., a], sin[..., b])
    return out


def unary(function: Callable[..., Tensor], *constants: float) -> Callable[..., Tensor]:
    return lambda _, x, out: function(x, *constants, out=out)


def binary(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda _, a, b, out: function(a, b, out=out)


PEERS: dict[str, Callable[..., Tensor]] = {
    **{name: binary(getattr(torch, name.lower())) for name in ("Add", "Mul", "Div")},
    **{
        name: unary(getattr(torch, name.lower()))
        for name in ("Sigmoid", "Tanh", "Sin", "Cos", "Exp", "Log", "Sqrt", "Abs")
    },
    **{name: unary(getattr(nn, name.lower())) for name in ("Gelu", "Silu", "Elu", "Hardswish")},
    "EqTensor": binary(torch.eq),
    "GtScalar": unary(torch.gt, 0),
    "Muls": unary(torch.mul, 0.5),
    "Relu": unary(torch.clamp_min, 0),
    "Clamp": unary(torch.clamp, -1, 1),
    "LeakyRelu": unary(nn.leaky_relu, 0.1),
    "Softplus": unary(nn.softplus, 1, 20),
    "GeluV2": lambda _, x, out: nn.gelu(x, approximate="tanh", out=out),
    "PowScalarTensor": lambda _, x, out: torch.pow(0.8, x, out=out),
    "SwiGlu": swiglu,
    "GeGluV3": geglu,
    "RotaryPositionEmbedding": rotary,
}
