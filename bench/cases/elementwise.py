"""The elementwise operators."""

from collections.abc import Iterator
from dataclasses import replace

from case import HALVES, K256, LARGE_ON_GPU, M16, M64, Case, In, Out, Sections, Shape, rows, square

# For each operator of one tensor: the arguments between the input and the output, and PyTorch's.
UNARY: dict[str, tuple[tuple[float, ...], str]] = {
    "Gelu": ((), "nn.gelu(x, out=out)"),
    "GeluV2": ((1,), "nn.gelu(x, approximate='tanh', out=out)"),
    "Silu": ((), "nn.silu(x, out=out)"),
    "Sigmoid": ((), "torch.sigmoid(x, out=out)"),
    "Tanh": ((), "torch.tanh(x, out=out)"),
    "Sin": ((), "torch.sin(x, out=out)"),
    "Cos": ((), "torch.cos(x, out=out)"),
    "Exp": ((), "torch.exp(x, out=out)"),
    "Elu": ((1.0, 1.0, 1.0), "nn.elu(x, out=out)"),
    "Softplus": ((1.0, 20.0), "nn.softplus(x, 1, 20, out=out)"),
    "Relu": ((), "torch.clamp_min(x, 0, out=out)"),
    "LeakyRelu": ((0.1,), "nn.leaky_relu(x, 0.1, out=out)"),
    "Hardswish": ((), "nn.hardswish(x, out=out)"),
    "Clamp": ((-1.0, 1.0), "torch.clamp(x, -1, 1, out=out)"),
    "Abs": ((), "torch.abs(x, out=out)"),
    "Muls": ((0.5,), "torch.mul(x, 0.5, out=out)"),
    "Log": ((), "torch.log(x, out=out)"),
    "Sqrt": ((), "torch.sqrt(x, out=out)"),
}


def unary(operator: str, shape: Shape, dtype: str = "FLOAT") -> Case:
    constants, pytorch = UNARY[operator]
    x = In(dtype, shape, "uniform" if operator in ("Log", "Sqrt") else "3 x normal")
    return Case(operator, (x, *constants, Out(dtype, shape)), pytorch)


def binary(
    operator: str, shape: Shape, dtype: str = "FLOAT", other: Shape = (), note: str = ""
) -> Case:
    data = ("below 1000", "below 999") if "INT" in dtype else ("3 x normal", "uniform")
    x, y = In(dtype, shape, data[0]), In(dtype, other or shape, data[1])
    alpha = (1.0,) if operator == "Add" else ()
    pytorch = f"torch.{operator.lower()}(x, y, out=out)"
    return Case(operator, (x, y, *alpha, Out(dtype, shape)), pytorch, note)


def swiglu(count: int) -> Case:
    out = Out("FLOAT", rows(count, 1536))
    pytorch = "aten.silu.out((halves := x.chunk(2, -1))[0], out=out).mul_(halves[1])"
    return Case("SwiGlu", (In("FLOAT", (out.shape[0], 3072)), -1, out), pytorch)


def geglu(count: int) -> Case:
    out = Out("FLOAT", rows(count, 1536))
    pytorch = "torch.mul(nn.gelu((halves := x.chunk(2, -1))[0], out=outs[1]), halves[1], out=out)"
    return Case("GeGluV3", (In("FLOAT", (out.shape[0], 3072)), -1, 0, True, out, out), pytorch)


def rotary(tokens: int, mode: int) -> Case:
    x, table = In("FLOAT", (1, tokens, 32, 64)), In("FLOAT", (1, tokens, 1, 64), "uniform")
    note, a, b = (("halves", ":32", "32:"), ("pairs", "::2", "1::2"))[mode]
    pytorch = (
        f"torch.mul(x, y, out=out), out[..., {a}].addcmul_(x[..., {b}], z[..., {a}], value=-1), "
        f"out[..., {b}].addcmul_(x[..., {a}], z[..., {b}])"
    )
    arguments = (x, table, table, mode, Out("FLOAT", x.shape))
    return Case("RotaryPositionEmbedding", arguments, pytorch, note)


def elementwise() -> Iterator[Case]:
    shape = rows(K256, 1024)
    x, out, flags = In("FLOAT", shape), Out("FLOAT", shape), Out("BOOL", shape)
    integers = In("INT32", shape, "below 1000"), In("INT32", shape, "below 999")
    yield from (binary(operator, shape) for operator in ("Add", "Mul", "Div"))
    yield from (binary("Add", shape, dtype) for dtype in (*HALVES, "DOUBLE", "INT32", "INT8"))
    yield binary("Mul", shape, other=shape[1:], note="by a row")
    yield binary("Mul", shape, other=(shape[0], 1), note="by a column")
    yield binary("Mul", rows(K256, 64), other=(64,), note="by a row of 64")
    yield binary("Add", square(K256)).with_layout("transposed")
    yield Case("EqTensor", (*integers, flags), "torch.eq(x, y, out=out)")
    yield Case("GtScalar", (x, 0.0, flags), "torch.gt(x, 0, out=out)")
    yield Case("PowScalarTensor", (0.8, x, out), "torch.pow(0.8, x, out=out)")
    yield Case("HardtanhBackward", (x, x, -1.0, 1.0, out), "aten.hardtanh_backward(x, y, -1, 1)")
    yield from (unary(operator, shape) for operator in UNARY)
    for dtype in (*HALVES, "DOUBLE"):
        yield from (unary(operator, shape, dtype) for operator in ("Gelu", "Silu", "Exp", "Sin"))
    yield from (swiglu(K256), geglu(K256), rotary(128, 0), rotary(128, 1))
    for large in (binary("Add", rows(M16, 1024)), unary("Silu", rows(M16, 1024))):
        yield large
        yield replace(large, threads=2, note="two threads")


def one_token() -> Iterator[Case]:
    shape = (1, 1, 1, 2048)
    cases = [binary("Add", shape), unary("Silu", shape), swiglu(1536), rotary(1, 0)]
    cases.append(binary("Mul", (1, 1, 4, 576), other=(1, 1, 1, 576), note="by a row"))
    return (replace(case, waits_each_call=True) for case in cases)


def large_on_gpu() -> Iterator[Case]:
    shape = square(M64)
    for dtype in ("FLOAT", "BFLOAT16"):
        yield binary("Add", shape, dtype).on_gpu_only()
        for operator in ("Tanh", "GeluV2", "Silu"):
            yield unary(operator, shape, dtype).on_gpu_only()
    yield binary("Mul", shape, other=(shape[0], 1), note="by a column").on_gpu_only()


SECTIONS: Sections = {
    "Elementwise": elementwise,
    "Elementwise, one small call and its wait": one_token,
    LARGE_ON_GPU: large_on_gpu,
}
