"""The elementwise operators of a training step: gradients, masks, powers and scalar forms."""

from collections.abc import Iterator

from case import K256, Case, In, Out, Sections, rows

SHAPE = rows(K256, 1024)


def gradients(dtype: str) -> Iterator[Case]:
    dy, x, out = In(dtype, SHAPE, "uniform"), In(dtype, SHAPE), Out(dtype, SHAPE)
    for operator, arguments, pytorch in (
        ("GeluBackward", (dy, x), "gelu_backward.grad_input(x, y"),
        ("SiluBackward", (dy, x), "silu_backward.grad_input(x, y"),
        ("TanhBackward", (x, dy), "tanh_backward.grad_input(x, y"),
        ("ThresholdBackward", (dy, x, 0.0), "threshold_backward.grad_input(x, y, 0"),
    ):
        yield Case(operator, (*arguments, out), f"aten.{pytorch}, grad_input=out)")


def arithmetic(dtype: str) -> Iterator[Case]:
    x, positive, out = In(dtype, SHAPE), In(dtype, SHAPE, "uniform"), Out(dtype, SHAPE)
    yield Case("Adds", (x, 1.0, 1.0, out), "torch.add(x, 1, out=out)")
    yield Case("Rsubs", (x, 1.0, 1.0, out), "torch.rsub(x, 1)")
    yield Case("Divs", (x, 3.0, out), "torch.div(x, 3, out=out)")
    yield Case("Ceil", (x, out), "torch.ceil(x, out=out)")
    yield Case("Reciprocal", (positive, out), "torch.reciprocal(x, out=out)")
    yield Case("Rsqrt", (positive, out), "torch.rsqrt(x, out=out)")
    yield Case("InplaceAddcdiv", (out, x, positive, -0.5), "out.addcdiv_(x, y, value=-0.5)")
    for power in (2.0, 3.0, 0.5, -2.0, 7.0, 1.25):
        pytorch = f"torch.pow(x, {power}, out=out)"
        yield Case("PowTensorScalar", (positive, power, out), pytorch, f"exponent {power:g}")


def masks(dtype: str) -> Iterator[Case]:
    x, y, flags = In(dtype, SHAPE), In(dtype, SHAPE, "uniform"), Out("BOOL", SHAPE)
    yield Case("LtScalar", (x, 0.5, flags), "torch.lt(x, 0.5, out=out)")
    yield Case("LeTensor", (x, y, flags), "torch.le(x, y, out=out)")
    yield Case("IsFinite", (x, flags), "torch.isfinite(x)")
    condition, out = In("BOOL", SHAPE, "half zeros"), Out(dtype, SHAPE)
    yield Case("SWhere", (condition, x, y, out), "torch.where(x, y, z, out=out)", main_input=1)
    scores, mask = Out(dtype, (16, 128, 128)), In("BOOL", (128, 128), "half zeros")
    pytorch = "out.masked_fill_(x, -8)"
    yield Case("InplaceMaskedFillScalar", (scores, mask, -8.0), pytorch, f"on {dtype} scores")


def integers() -> Iterator[Case]:
    x, y = In("INT64", SHAPE, "below 1000"), In("INT64", SHAPE, "below 999")
    out, flags = Out("INT64", SHAPE), Out("BOOL", SHAPE)
    yield Case("NeScalar", (x, 7, flags), "torch.ne(x, 7, out=out)")
    yield Case("BitwiseOrTensor", (x, y, out), "torch.bitwise_or(x, y, out=out)")
    yield Case("BitwiseAndScalar", (x, 255, out), "torch.bitwise_and(x, 255, out=out)")
    a, b = In("BOOL", SHAPE, "half zeros"), In("BOOL", SHAPE, "two-valued")
    yield Case("BitwiseAndTensor", (a, b, flags), "torch.bitwise_and(x, y, out=out)")
    yield Case("BitwiseNot", (a, flags), "torch.bitwise_not(x, out=out)")
    yield Case("EqScalar", (a, 0, flags), "torch.eq(x, 0, out=out)")


def training() -> Iterator[Case]:
    for dtype in ("FLOAT", "BFLOAT16"):
        for family in (gradients, arithmetic, masks):
            yield from family(dtype)
    yield from integers()
    yield Case("InplaceOne", (Out("FLOAT", SHAPE),), "out.fill_(1)")


SECTIONS: Sections = {"Elementwise, in training": training}
