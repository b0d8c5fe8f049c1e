"""Decides whether one call gives on the NPU what it gives on the CPU device."""

import contextlib
import math

import torch
from torch.utils._pytree import tree_leaves

from invariants import INVARIANTS
from samples import GRADIENT, tensors_in

TOLERANCE = 1e-4  # relative and absolute
BFLOAT16_TOLERANCE = 2**-6  # two steps between neighbouring values
DRAWS = 200
# Two sets of DRAWS values from one distribution lie further apart once in a million times.
MOST_DISTANCE = math.sqrt(math.log(2e6) / DRAWS)


def leaves_in(call, result):
    invariants = INVARIANTS.get(call.entry.name) if call.mode != GRADIENT else None
    if invariants:
        return tree_leaves((invariants(call.sample, result), list(map(kind, tensors_in(result)))))
    return tree_leaves(result)


def leaves_of(call, device, widen=False):
    return leaves_in(call, call.run(device, widen))


def kind(leaf):
    return f"{leaf.dtype} {tuple(leaf.shape)}" if isinstance(leaf, torch.Tensor) else type(leaf)


def dense(leaf):
    return leaf if leaf.layout == torch.strided else leaf.to_dense()


def far(actual, expected, tolerance):
    """Which elements differ."""
    if not (expected.is_floating_point() or expected.is_complex()):
        return actual != expected
    dtype = torch.complex128 if expected.is_complex() else torch.float64
    return ~torch.isclose(actual.to(dtype), expected.to(dtype), tolerance, tolerance, True)


def difference(actual, expected, precise, tolerance):
    """Describes the first one. An element may be near the CPU's or near the more precise result."""
    for index, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
        if not isinstance(theirs, torch.Tensor):
            if ours != theirs:
                return f"result {index} is {ours!r}; expected {theirs!r}"
            continue
        if ours.shape != theirs.shape:
            continue
        ours, theirs = dense(ours), dense(theirs)
        wrong = far(ours, theirs, tolerance)
        if precise and precise[index].shape == theirs.shape:
            wrong &= far(ours, dense(precise[index]), tolerance)
        if wrong.any():
            where = f"{wrong.sum()} of {wrong.numel()} elements"
            return f"result {index} has {ours[wrong][0]}; expected {theirs[wrong][0]} ({where})"
    return ""


def statistics(leaves):
    """Some elements of a result, and two moments of all of them."""
    tensors = [torch.view_as_real(t) if t.is_complex() else t for t in tensors_in(leaves)]
    flats = [tensor.flatten().double() for tensor in tensors if tensor.numel()]
    return torch.hstack([part for x in flats for part in (x[:16], x.mean(), x.square().mean())])


def distance(first, second, tolerance):
    """The largest Kolmogorov-Smirnov distance between two rows, whose values may be rounded."""
    first, second = first.sort().values, second.sort().values
    margin = tolerance * (1 + first.abs())
    below = torch.searchsorted(second, first + margin, right=True)
    above = DRAWS - torch.searchsorted(second, first - margin)
    ranks = torch.arange(1, DRAWS + 1)
    return max((ranks - below).max(), (ranks.flip(0) - above).max()).item() / DRAWS


def draws(call, device):
    return torch.stack([statistics(leaves_of(call, device)) for _ in range(DRAWS)], 1)


def fault_of(call):
    """What is wrong with the NPU's result, or "". It is None if the CPU refuses the call."""
    state = torch.get_rng_state()
    try:
        result = call.run("cpu")
    except Exception:
        return None
    is_random = not torch.equal(state, torch.get_rng_state())
    expected = leaves_in(call, result)
    actual = leaves_of(call, "npu")
    kinds, expected_kinds = list(map(kind, actual)), list(map(kind, expected))
    misfit = "" if kinds == expected_kinds else f"the kinds are {kinds}; expected {expected_kinds}"
    if list(map(torch.is_tensor, actual)) != list(map(torch.is_tensor, expected)):
        return misfit

    # Wrong values come first, so that a dtype or shape of the client's choosing hides none.
    tolerance = BFLOAT16_TOLERANCE if call.mode == "bfloat16" else TOLERANCE
    fault = difference(actual, expected, None, tolerance)
    if fault and is_random:
        apart = distance(draws(call, "npu"), draws(call, "cpu"), tolerance)
        return misfit if apart <= MOST_DISTANCE else f"the distributions are {apart:.2f} apart"
    if fault:
        with contextlib.suppress(Exception):  # The CPU may lack the wider dtype.
            fault = difference(actual, expected, leaves_of(call, "cpu", widen=True), tolerance)
    return fault or misfit
