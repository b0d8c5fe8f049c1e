"""The elementwise operators."""

from collections.abc import Iterator
from dataclasses import replace

from cases import HALVES, K256, M4, Case, Operand, Shape, rows, square

SIGNED = (
    *("Gelu", "GeluV2", "Silu", "Sigmoid", "Tanh", "Sin", "Cos", "Exp", "Elu", "Softplus"),
    *("Relu", "LeakyRelu", "Hardswish", "Clamp", "Abs", "Muls", "PowScalarTensor"),
)


def unary(operator: str, shape: Shape, dtype: str = "FLOAT", data: str = "3 x normal") -> Case:
    return Case(operator, (Operand(dtype, shape, data),), (Operand(dtype, shape),))


def binary(
    operator: str, shape: Shape, dtype: str = "FLOAT", other: Shape = (), note: str = ""
) -> Case:
    data = ("below 1000", "below 999") if "INT" in dtype else ("3 x normal", "uniform")
    inputs = (Operand(dtype, shape, data[0]), Operand(dtype, other or shape, data[1]))
    return Case(operator, inputs, (Operand(dtype, shape),), note)


def gated(operator: str, count: int, dtype: str = "FLOAT") -> Case:
    half = Operand(dtype, rows(count, 1536))
    whole = Operand(dtype, (half.shape[0], 3072), "3 x normal")
    return Case(operator, (whole,), (half,) * (2 if operator == "GeGluV3" else 1))


def rotary(tokens: int, mode: int) -> Case:
    x = Operand("FLOAT", (1, tokens, 32, 64), "3 x normal")
    table = Operand("FLOAT", (1, tokens, 1, 64), "uniform")
    out = replace(x, data="zeros")
    note = ("halves", "pairs")[mode]
    return Case("RotaryPositionEmbedding", (x, table, table), (out,), note, numbers=(mode,))


def elementwise() -> Iterator[Case]:
    shape = rows(K256, 1024)
    yield from (binary(operator, shape) for operator in ("Add", "Mul", "Div"))
    yield from (binary("Add", shape, dtype) for dtype in (*HALVES, "DOUBLE", "INT32", "INT8"))
    yield binary("Mul", shape, other=shape[1:], note="by a row")
    yield binary("Mul", shape, other=(shape[0], 1), note="by a column")
    yield binary("Mul", rows(K256, 64), other=(64,), note="by a row of 64")
    yield binary("Add", square(K256)).with_layout("transposed")
    yield replace(binary("EqTensor", shape, "INT32"), outputs=(Operand("BOOL", shape),))
    yield replace(unary("GtScalar", shape), outputs=(Operand("BOOL", shape),))
    yield from (unary(operator, shape) for operator in SIGNED)
    yield from (unary(operator, shape, data="uniform") for operator in ("Log", "Sqrt"))
    for dtype in (*HALVES, "DOUBLE"):
        yield from (unary(operator, shape, dtype) for operator in ("Gelu", "Silu", "Exp", "Sin"))
    yield from (gated(operator, K256) for operator in ("SwiGlu", "GeGluV3"))
    yield from (rotary(128, mode) for mode in (0, 1))
    for large in (binary("Add", rows(4 * M4, 1024)), unary("Silu", rows(4 * M4, 1024))):
        yield large
        yield replace(large, threads=2, note="two threads")


def one_token() -> Iterator[Case]:
    shape = (1, 1, 1, 2048)
    cases = [binary("Add", shape), unary("Silu", shape), gated("SwiGlu", 1536), rotary(1, 0)]
    cases.append(binary("Mul", (1, 1, 4, 576), other=(1, 1, 1, 576), note="by a row"))
    return (replace(case, waits_each_call=True) for case in cases)


SECTIONS = {"Elementwise": elementwise, "Elementwise, one small call and its wait": one_token}
