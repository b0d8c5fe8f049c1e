"""PyTorch's forms of the cases in reduction_cases.py."""

from collections.abc import Callable

import torch
from torch import Tensor

from cases import Case

EPS = 1e-5


def cross_entropy(_: Case, x: Tensor, labels: Tensor, _loss: Tensor, gradient: Tensor) -> Tensor:
    torch._softmax(x, 1, False, out=gradient).sub_(labels)
    return torch.nn.functional.cross_entropy(x, labels, reduction="none")


PEERS: dict[str, Callable[..., object]] = {
    "ReduceSum": lambda c, x, out: torch.sum(x, c.dim, out=out),
    "Mean": lambda c, x, out: torch.mean(x, c.dim, out=out),
    "Norm": lambda c, x, out: torch.linalg.vector_norm(x, c.numbers[0], c.dim, out=out),
    "ArgMax": lambda c, x, out: torch.argmax(x, c.dim, out=out),
    "Cumsum": lambda c, x, out: torch.cumsum(x, c.dim, out=out),
    "Argsort": lambda c, x, _out: torch.argsort(x, dim=c.dim, stable=True),
    "LayerNorm": lambda c, x, w, b, _out: torch.layer_norm(x, c.numbers, w, b, EPS),
    "RmsNorm": lambda c, x, w, *_outs: torch.rms_norm(x, c.numbers, w, EPS),
    "AddRmsNorm": lambda c, a, b, w, _y, _rstd, total: torch.rms_norm(
        torch.add(a, b, out=total), c.numbers, w, EPS
    ),
    "GroupNorm": lambda c, x, w, b, *_outs: torch.group_norm(x, c.numbers[3], w, b, EPS),
    "SoftmaxCrossEntropyWithLogits": cross_entropy,
    "AvgPool2d": lambda c, x, _out: torch.nn.functional.avg_pool2d(x, *c.numbers),
    "MaxPool": lambda c, x, _out: torch.nn.functional.max_pool2d(x, *c.numbers),
}
