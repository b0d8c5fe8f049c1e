"""The operators of two or three tensors. A row also stands for its in-place and scalar forms."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SHAPE = (1024, 1024)


def pairs(x: In, y: In, out: Out, functions: dict[str, str]) -> Iterator[Case]:
    for operator, function in functions.items():
        yield Case(operator, (x, y, out), f"torch.{function}(x, y, out=out)")


def divisions(dtype: str) -> Iterator[Case]:
    out = Out(dtype, SHAPE)
    # No divisor is 0, for which PyTorch would raise an error.
    data = ("below 2000000000", "full range") if "INT" in dtype else ("3 x normal", "uniform")
    x, y = In(dtype, SHAPE, data[0]), In(dtype, SHAPE, data[1])
    functions = {
        "FloorDivide": "floor_divide",
        "FmodTensor": "fmod",
        "RemainderTensorTensor": "remainder",
    }
    yield from pairs(x, y, out, functions)
    yield Case("DivMod", (x, y, 1, out), "torch.div(x, y, rounding_mode='trunc', out=out)")
    yield Case("RemainderTensorScalar", (x, 7, out), "torch.remainder(x, 7, out=out)")


def reals(dtype: str) -> Iterator[Case]:
    x, y, z = In(dtype, SHAPE), In(dtype, SHAPE, "uniform"), In(dtype, SHAPE, "1 x normal")
    out = Out(dtype, SHAPE)
    functions = {"Maximum": "maximum", "Minimum": "minimum", "Atan2": "atan2"}
    functions |= {"XLogYTensor": "xlogy", "LogAddExp": "logaddexp", "LogAddExp2": "logaddexp2"}
    yield from pairs(x, y, out, functions)
    yield from pairs(y, x, out, {"PowTensorTensor": "pow"})
    yield Case("Rsub", (x, y, 2.0, out), "torch.sub(y, x, alpha=2, out=out)")
    yield Case("Addcmul", (x, y, z, 0.5, out), "torch.addcmul(x, y, z, value=0.5, out=out)")
    yield Case("Addcdiv", (x, z, y, 0.5, out), "torch.addcdiv(x, y, z, value=0.5, out=out)")
    yield Case("Lerp", (x, z, y, out), "torch.lerp(x, y, z, out=out)")
    yield Case("Lerps", (x, z, 0.25, out), "torch.lerp(x, y, 0.25, out=out)")
    yield Case("ClampTensor", (x, z, y, out), "torch.clamp(x, y, z, out=out)")
    yield Case("ClampMinTensor", (x, z, out), "torch.clamp_min(x, y, out=out)")
    yield Case("ClampMax", (x, 1.0, out), "torch.clamp_max(x, 1, out=out)")


def others() -> Iterator[Case]:
    x, y, out = In("FLOAT", SHAPE), In("FLOAT", SHAPE, "uniform"), Out("FLOAT", SHAPE)
    # PyTorch has this one only for the CPU.
    yield Case("AddRelu", (x, y, 1.0, out), "torch._add_relu(x, y, out=out)", gpu=None)
    yield Case("AddV3", (1.0, x, 2.0, out), "torch.rsub(x, 1, alpha=-2)")
    mask = In("UINT8", SHAPE, "half zeros")
    yield Case("MaskedScale", (x, mask, 2.0, out), "torch.mul(x, y, out=out).mul_(2)")
    complexes = Out("COMPLEX64", SHAPE)
    yield from pairs(y, x, complexes, {"Polar": "polar"})
    z = In("COMPLEX64", SHAPE)
    yield Case("PowTensorScalar", (z, 1.5, complexes), "torch.pow(x, 1.5, out=out)")
    base, exponent = In("DOUBLE", SHAPE, "uniform"), In("DOUBLE", SHAPE)
    yield from pairs(base, exponent, Out("DOUBLE", SHAPE), {"PowTensorTensor": "pow"})


def integers(dtype: str) -> Iterator[Case]:
    x, y = In(dtype, SHAPE, "full range"), In(dtype, SHAPE, "below 7")
    functions = {"BitwiseXorTensor": "bitwise_xor", "Maximum": "maximum"}
    functions |= {"LeftShift": "bitwise_left_shift", "RightShift": "bitwise_right_shift"}
    yield from pairs(x, y, Out(dtype, SHAPE), functions)
    yield from pairs(x, In(dtype, SHAPE, "below 120"), Out(dtype, SHAPE), {"Gcd": "gcd"})


def arithmetic() -> Iterator[Case]:
    for dtype in ("FLOAT", "BFLOAT16", "INT32", "INT64"):
        yield from divisions(dtype)
    for dtype in ("FLOAT", "BFLOAT16"):
        yield from reals(dtype)
    yield from others()
    for dtype in ("INT8", "INT32", "INT64"):
        yield from integers(dtype)


def comparisons() -> Iterator[Case]:
    x, y, flags = In("FLOAT", SHAPE), In("FLOAT", SHAPE, "uniform"), Out("BOOL", SHAPE)
    yield from pairs(x, y, flags, {"GtTensor": "gt", "GeTensor": "ge"})
    yield Case("InplaceLtTensor", (Out("FLOAT", SHAPE), y), "out.lt_(x)")
    yield Case("IsClose", (x, y, 0.5, 0.25, False, flags), "torch.isclose(x, y, 0.5, 0.25)")
    for operator in ("IsPosInf", "IsNegInf", "Signbit"):
        yield Case(operator, (x, flags), f"torch.{operator.lower()}(x, out=out)")
    for dtype in ("FLOAT", "INT64", "BOOL"):
        same = In(dtype, SHAPE, "half zeros")
        arguments = (same, same, Out("BOOL", (1,)))
        yield Case("Equal", arguments, "out.fill_(torch.equal(x, y))")


SECTIONS: Sections = {"Two and three operands": arithmetic, "Comparisons": comparisons}
