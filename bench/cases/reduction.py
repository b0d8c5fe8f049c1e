"""Reductions, scans, sorts, normalisations and pooling."""

from collections.abc import Iterator
from dataclasses import replace

from case import (
    HALVES,
    K256,
    LARGE_ON_GPU,
    M4,
    M16,
    M64,
    Case,
    In,
    Out,
    Sections,
    Shape,
    rows,
    square,
)

EPS = 1e-5


def along(operator: str, shape: Shape, dim: int = -1, dtype: str = "FLOAT", p: float = 2) -> Case:
    """An operator along one axis of a matrix."""
    result = "INT64" if operator.startswith("Arg") or dtype == "INT32" else dtype
    # The arguments between the input and the output, and PyTorch's form.
    options, pytorch = {
        "ReduceSum": (((dim,), False, result), f"torch.sum(x, {dim}, out=out)"),
        "Mean": (((dim,), False, result), f"torch.mean(x, {dim}, out=out)"),
        "Norm": ((float(p), (dim,), False), f"torch.linalg.vector_norm(x, {p}, {dim}, out=out)"),
        "ArgMax": ((dim, False), f"torch.argmax(x, {dim}, out=out)"),
        "Cumsum": ((dim, result), f"torch.cumsum(x, {dim}, out=out)"),
        "Argsort": ((dim, False), f"torch.argsort(x, dim={dim}, stable=True)"),
    }[operator]
    out = Out(result, shape if operator in ("Cumsum", "Argsort") else (shape[dim + 1],))
    note = f"p = {p}, " if operator == "Norm" else ""
    note += f"{'rows' if dim == -1 else 'columns'} of {shape[dim]:,}"
    return Case(operator, (In(dtype, shape), *options, out), pytorch, note)


def reductions() -> Iterator[Case]:
    for count in (K256, M16):
        for operator in ("ReduceSum", "Norm", "ArgMax"):
            yield along(operator, rows(count, 1024))
            yield along(operator, square(count), 0)
        yield along("ReduceSum", (1, count))
    for length in (8, 64):
        yield along("ReduceSum", rows(K256, length))
    yield along("ReduceSum", (8, K256 // 8), 0)
    for dtype in (*HALVES, "DOUBLE", "INT32"):
        yield along("ReduceSum", rows(K256, 1024), dtype=dtype)
    yield along("Mean", rows(K256, 1024))
    yield along("Norm", rows(K256, 1024), p=3)
    x = In("FLOAT", rows(K256, 1024))
    yield Case("Amax", (x, (-1,), False, Out("FLOAT", x.shape[:1])), "torch.amax(x, -1, out=out)")
    yield Case("MseLoss", (x, x, 1, Out("FLOAT", ())), "F.mse_loss(x, y)")


def orders() -> Iterator[Case]:
    for count in (K256, M4):
        yield along("Cumsum", rows(count, 1024))
        yield along("Cumsum", square(count), 0)
    for length in (8, 64, 256, 1024, 151_936):
        yield along("Argsort", rows(K256, length))


def norm(operator: str, shape: Shape, dtype: str = "FLOAT") -> Case:
    row = shape[1:]
    x, weight = In(dtype, shape), In(dtype, row)
    out, rstd = Out(dtype, shape), Out("FLOAT", shape[:1])
    arguments, pytorch = {
        "LayerNorm": (
            (x, row, weight, weight, EPS, out, None, None),
            f"torch.layer_norm(x, {row}, y, z, {EPS})",
        ),
        "RmsNorm": ((x, weight, EPS, out, rstd), f"torch.rms_norm(x, {row}, y, {EPS})"),
        "AddRmsNorm": (
            (x, x, weight, EPS, out, rstd, out),
            f"torch.rms_norm(torch.add(x, y, out=outs[2]), {row}, z, {EPS})",
        ),
    }[operator]
    return Case(operator, arguments, pytorch, f"rows of {shape[1]:,}")


def group_norm(shape: Shape, groups: int) -> Case:
    channels, statistic = In("FLOAT", shape[1:2]), Out("FLOAT", (shape[0], groups))
    inputs = (In("FLOAT", shape), channels, channels)
    arguments = (*inputs, *shape, groups, EPS, Out("FLOAT", shape), statistic, statistic)
    return Case("GroupNorm", arguments, f"torch.group_norm(x, {groups}, y, z, {EPS})")


def cross_entropy(shape: Shape) -> Case:
    inputs = (In("FLOAT", shape), In("FLOAT", shape, "uniform"))
    outputs = (Out("FLOAT", shape[:1]), Out("FLOAT", shape))
    gradient = "torch._softmax(x, 1, False, out=outs[1]).sub_(y)"
    pytorch = f"F.cross_entropy(x, y, reduction='none'), {gradient}"
    return Case("SoftmaxCrossEntropyWithLogits", inputs + outputs, pytorch)


def norms() -> Iterator[Case]:
    for operator in ("LayerNorm", "RmsNorm"):
        yield replace(norm(operator, (1, 768)), waits_each_call=True)
        for shape in (rows(K256, 64), rows(K256, 1024), rows(M16, 4096)):
            yield norm(operator, shape)
        for dtype in HALVES:
            yield norm(operator, rows(K256, 1024), dtype)
    yield norm("AddRmsNorm", rows(K256, 1024))
    yield from (group_norm((2, 320, area), 32) for area in (81, 4096))
    yield from (cross_entropy(shape) for shape in (rows(K256, 1024), rows(M4, 32_000)))


def pooling() -> Iterator[Case]:
    for side, kernel, stride, pad in ((112, 3, 2, 1), (112, 2, 2, 0), (28, 3, 1, 1), (7, 7, 1, 0)):
        planes, pooled = K256 // side**2, (side + 2 * pad - kernel) // stride + 1
        x, out = In("FLOAT", (1, planes, side, side)), Out("FLOAT", (1, planes, pooled, pooled))
        note = f"{kernel}x{kernel} by {stride} over {side}x{side}"
        average = (x, (kernel,), (stride,), (pad,), False, True, 0, 0, out)
        yield Case("AvgPool2d", average, f"F.avg_pool2d(x, {kernel}, {stride}, {pad})", note)
        largest = (x, (kernel,), (stride,), 0, (pad,), (), 0, out)
        yield Case("MaxPool", largest, f"F.max_pool2d(x, {kernel}, {stride}, {pad})", note)


def large_on_gpu() -> Iterator[Case]:
    for shape, dim in ((rows(M64, 1024), -1), (square(M64), 0), ((1, M64), -1)):
        yield along("ReduceSum", shape, dim).on_gpu_only()
    for dtype in ("FLOAT", "BFLOAT16"):
        for operator in ("LayerNorm", "RmsNorm"):
            yield norm(operator, rows(M64, 1024), dtype).on_gpu_only()


SECTIONS: Sections = {
    "Reductions": reductions,
    "Scans and sorts": orders,
    "Normalisations": norms,
    "Pooling": pooling,
    LARGE_ON_GPU: large_on_gpu,
}
