"""What must agree in results that PyTorch leaves partly open: free signs, ties, unset memory.

Each function takes a sample and its result, and gives values that have no such freedom.
"""

import torch


def wide(tensor):
    return tensor.to(torch.complex128 if tensor.is_complex() else torch.float64)


def gram(matrix):
    return wide(matrix).mH @ wide(matrix)


def singular(u, s, v):
    k = s.shape[-1]
    return s, (wide(u)[..., :k] * s.unsqueeze(-2)) @ wide(v)[..., :k].mH, gram(u), gram(v)


def qr(_, result):
    q, r = result
    return r.abs(), gram(q), wide(q) @ wide(r) if q.numel() else gram(r)


def chosen(sample, indices, position):
    """The elements at `indices`, along the axis that is the argument at `position` or `dim`."""
    x = torch.atleast_1d(sample.input)
    dim = sample.kwargs.get("dim", sample.args[position] if len(sample.args) > position else -1)
    indices = torch.atleast_1d(indices) if indices.ndim == x.ndim else indices.unsqueeze(dim)
    repeats = (indices.sort(dim).values.diff(dim=dim) == 0).any()
    return x.gather(dim, indices), repeats, dim


def ordered(sample, result):
    """A sort that is not asked to be stable may put equal elements in any order."""
    indices = result if isinstance(result, torch.Tensor) else result[1]
    if sample.kwargs.get("stable"):
        return result
    return *chosen(sample, indices, 0), None if indices is result else result[0]


def selected(sample, result):
    """Any of several equal elements may be chosen."""
    return result if isinstance(result, torch.Tensor) else (result[0], chosen(sample, result[1], 0))


def unset(_, result):
    return torch.zeros(result.shape, dtype=result.dtype)


def grown(sample, result):
    return result.shape, result.flatten()[: sample.input.numel()]


INVARIANTS = {
    "svd": lambda _, r: singular(*r),
    "linalg.svd": lambda _, r: singular(r[0], r[1], r[2].mH),
    "svd_lowrank": lambda _, r: singular(*r),
    "pca_lowrank": lambda _, r: singular(*r),
    "qr": qr,
    "linalg.qr": qr,
    "sort": ordered,
    "argsort": ordered,
    "median": selected,
    "nanmedian": selected,
    "kthvalue": lambda sample, r: (r[0], chosen(sample, r[1], 1)),
    "topk": lambda sample, r: (r[0], chosen(sample, r[1], 1)),
    "resize_": grown,
    "resize_as_": grown,
    **dict.fromkeys(("empty", "empty_like", "empty_permuted", "empty_strided"), unset),
    **dict.fromkeys(("new_empty", "new_empty_strided"), unset),
}
