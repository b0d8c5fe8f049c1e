"""Reductions, scans, sorts, normalisations and pooling."""

from collections.abc import Iterator
from dataclasses import replace

from cases import HALVES, K256, M4, Case, Operand, Shape, rows, square

M16 = 4 * M4
CODES = {"FLOAT": 0, "FLOAT16": 1, "INT64": 9, "DOUBLE": 11, "BFLOAT16": 27}  # of aclDataType


def normal(shape: Shape, dtype: str = "FLOAT") -> Operand:
    return Operand(dtype, shape, "3 x normal")


def along(operator: str, shape: Shape, dim: int = -1, dtype: str = "FLOAT", p: int = 2) -> Case:
    result = "INT64" if operator.startswith("Arg") or dtype == "INT32" else dtype
    kept = shape if operator in ("Cumsum", "Argsort") else (shape[dim + 1],)
    note = f"{'rows' if dim == -1 else 'columns'} of {shape[dim]:,}"
    case = Case(operator, (normal(shape, dtype),), (Operand(result, kept),), note, dim)
    if operator == "Norm":
        return replace(case, numbers=(p,), note=f"p = {p}, {note}")
    return replace(case, numbers=(CODES[result],))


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


def orders() -> Iterator[Case]:
    for count in (K256, M4):
        yield along("Cumsum", rows(count, 1024))
        yield along("Cumsum", square(count), 0)
    for length in (8, 64, 256, 1024, 151_936):
        yield along("Argsort", rows(K256, length))


def norm(operator: str, shape: Shape, dtype: str = "FLOAT") -> Case:
    x, weight = normal(shape, dtype), normal(shape[1:], dtype)
    y, rstd = Operand(dtype, shape), Operand("FLOAT", shape[:1])
    inputs, outputs = {
        "LayerNorm": ((x, weight, weight), (y,)),
        "RmsNorm": ((x, weight), (y, rstd)),
        "AddRmsNorm": ((x, x, weight), (y, rstd, y)),
    }[operator]
    return Case(operator, inputs, outputs, f"rows of {shape[1]:,}", numbers=shape[1:])


def norms() -> Iterator[Case]:
    for operator in ("LayerNorm", "RmsNorm"):
        yield replace(norm(operator, (1, 768)), waits_each_call=True)
        for shape in (rows(K256, 64), rows(K256, 1024), rows(M16, 4096)):
            yield norm(operator, shape)
        for dtype in HALVES:
            yield norm(operator, rows(K256, 1024), dtype)
    yield norm("AddRmsNorm", rows(K256, 1024))
    for area in (81, 4096):
        shape, channels = (2, 320, area), normal((320,))
        outputs = (Operand("FLOAT", shape), *[Operand("FLOAT", (2, 32))] * 2)
        yield Case("GroupNorm", (normal(shape), channels, channels), outputs, numbers=(*shape, 32))
    for shape in (rows(K256, 1024), rows(M4, 32_000)):
        inputs = (normal(shape), Operand("FLOAT", shape, "uniform"))
        outputs = (Operand("FLOAT", shape[:1]), Operand("FLOAT", shape))
        yield Case("SoftmaxCrossEntropyWithLogits", inputs, outputs)


def pooling() -> Iterator[Case]:
    windows = ((112, 3, 2, 1), (112, 2, 2, 0), (28, 3, 1, 1), (7, 7, 1, 0))
    for operator in ("AvgPool2d", "MaxPool"):
        for side, kernel, stride, padding in windows:
            planes, pooled = K256 // side**2, (side + 2 * padding - kernel) // stride + 1
            x, y = normal((1, planes, side, side)), Operand("FLOAT", (1, planes, pooled, pooled))
            note = f"{kernel}x{kernel} by {stride} over {side}x{side}"
            yield Case(operator, (x,), (y,), note, numbers=(kernel, stride, padding))


SECTIONS = {
    "Reductions": reductions,
    "Scans and sorts": orders,
    "Normalisations": norms,
    "Pooling": pooling,
}
