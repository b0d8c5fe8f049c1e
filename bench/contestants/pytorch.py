"""PyTorch's CPU kernels, writing into existing outputs wherever it has such a form."""

from collections.abc import Callable
from functools import partial

import torch

import families
from cases import Case, Operand
from contestants import Prepared, repeating
from inputs import Array


def version() -> str:
    return f"{torch.__version__} ({torch.backends.cpu.get_cpu_capability()})"


def tensor_of(storage: Array, operand: Operand) -> torch.Tensor:
    flat = torch.from_numpy(storage)
    if operand.dtype == "BFLOAT16":
        flat = flat.view(torch.bfloat16)
    return flat.as_strided(operand.shape, operand.strides, operand.offset)


def prepare_peer(case: Case, peer: Callable[..., object], tensors: list[torch.Tensor]) -> Prepared:
    call, out = partial(peer, case, *tensors), tensors[len(case.inputs)]

    def publish() -> None:
        if not case.operator.startswith("Inplace"):
            result = call()
            first = result[0] if isinstance(result, tuple) else result
            out.copy_(torch.as_tensor(first).reshape(out.shape))

    return Prepared(repeating(call), publish)


def prepare(case: Case, storages: list[Array]) -> Prepared:
    tensors = list(map(tensor_of, storages, case.inputs + case.outputs))
    for module in families.modules("_pytorch"):
        if case.operator in module.PEERS:
            return prepare_peer(case, module.PEERS[case.operator], tensors)
    inputs, outputs = tensors[: len(case.inputs)], tuple(tensors[len(case.inputs) :])
    x, y, out, dim = tensors[0], tensors[len(inputs) - 1], outputs[0], case.dim

    calls: dict[str, Callable[[], object]] = {
        "Logit": partial(torch.logit, x, out=out),
        "LogitGrad": partial(torch.ops.aten.logit_backward.grad_input, y, x, grad_input=out),
        "Softmax": partial(torch._softmax, x, dim, False, out=out),
        "LogSoftmax": partial(torch._log_softmax, x, dim, False, out=out),
        "SoftmaxBackward": partial(
            torch._softmax_backward_data, x, y, dim, x.dtype, grad_input=out
        ),
        "LogSoftmaxBackward": partial(
            torch._log_softmax_backward_data, x, y, dim, x.dtype, out=out
        ),
        "LogicalOr": partial(torch.logical_or, x, y, out=out),
        "LogicalAnd": partial(torch.logical_and, x, y, out=out),
        "LogicalXor": partial(torch.logical_xor, x, y, out=out),
        "LogicalNot": partial(torch.logical_not, x, out=out),
        "InplaceLogicalOr": partial(out.logical_or_, x),
        "InplaceLogicalAnd": partial(out.logical_and_, x),
        "InplaceLogicalNot": out.logical_not_,
        "SimThreadExponential": out.exponential_,
        "Median": x.median,
        "NanMedian": x.nanmedian,
        "MedianDim": lambda: torch.median(x, dim, out=outputs),
        "NanMedianDim": lambda: torch.nanmedian(x, dim, out=outputs),
        "Kthvalue": lambda: torch.kthvalue(x, case.k, dim, out=outputs),
    }
    call = calls[case.operator]
    if case.operator.endswith("Median"):
        return Prepared(repeating(call), publish=lambda: out.copy_(torch.as_tensor(call())))
    if "Softmax" in case.operator and not out.is_contiguous():
        # These kernels take any output for a dense one.
        dense = torch.empty(out.shape, dtype=out.dtype)
        return Prepared(repeating(lambda: out.copy_(torch._softmax(x, dim, False, out=dense))))
    return Prepared(repeating(call))
