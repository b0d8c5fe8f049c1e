"""PyTorch's forms of the cases in product_cases.py."""

from collections.abc import Callable

import torch
from torch import Tensor

from cases import Case


def attention(_: Case, q: Tensor, k: Tensor, v: Tensor, _out: Tensor) -> Tensor:
    return torch.nn.functional.scaled_dot_product_attention(
        q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), enable_gqa=True
    ).transpose(1, 2)


def convolution(case: Case, x: Tensor, weight: Tensor, _out: Tensor) -> Tensor:
    stride, padding, transposed, groups = case.numbers
    return torch.convolution(
        x, weight, None, [stride], [padding], [1], transposed != 0, [0], groups
    )


PEERS: dict[str, Callable[..., object]] = {
    "Mm": lambda _, a, b, out: torch.mm(a, b, out=out),
    "Mv": lambda _, a, b, out: torch.mv(a, b, out=out),
    "BatchMatMul": lambda _, a, b, out: torch.bmm(a, b, out=out),
    "WeightQuantBatchMatmulV2": lambda _, x, w, s, _out: torch._weight_int8pack_mm(x, w.T, s),
    "FusedInferAttentionScoreV2": attention,
    "Convolution": convolution,
    "TriangularSolve": lambda _, b, a, *_outs: torch.triangular_solve(b, a, False, False, True),
}
