"""The unary functions, the activations and their gradients. In-place forms share these rows."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SHAPE = (1024, 1024)
HALF = (1024, 512)

X, OUT = In("FLOAT", SHAPE), Out("FLOAT", SHAPE)
FRACTIONS = In("FLOAT", SHAPE, "uniform")


def functions() -> Iterator[Case]:
    anywhere = ("Exp2", "Expm1", "Tan", "Sinc", "Atan", "Sinh", "Cosh", "Asinh", "Erf", "Erfc")
    for x, operators in (
        (X, (*anywhere, "Floor", "Round", "Trunc", "Frac", "Neg", "Sign")),
        (FRACTIONS, ("Log2", "Log10", "Log1p", "Asin", "Acos", "Atanh", "Erfinv")),
        (In("FLOAT", SHAPE, "constant"), ("Acosh",)),  # Its loop does not depend on the data.
        (In("DOUBLE", SHAPE, "uniform"), ("Log1p", "Tan", "Asin", "Atan", "Erf", "Erfinv")),
        (In("BFLOAT16", SHAPE), ("Expm1", "Erf", "Round")),
    ):
        for operator in operators:
            pytorch = f"torch.{operator.lower()}(x, out=out)"
            yield Case(operator, (x, Out(x.dtype, SHAPE)), pytorch)
    yield Case("RoundDecimals", (X, 2, OUT), "torch.round(x, decimals=2, out=out)")
    yield Case("AngleV2", (X, OUT), "torch.angle(x, out=out)")
    holes = In("FLOAT", SHAPE, "10% NaN")
    yield Case("NanToNum", (holes, 0.0, 9.0, -9.0, OUT), "torch.nan_to_num(x, 0, 9, -9, out=out)")


def complex_functions() -> Iterator[Case]:
    x, out = In("COMPLEX64", HALF, "normal"), Out("COMPLEX64", HALF)
    for operator in ("Sqrt", "Exp", "Log", "Sin", "Tanh", "Sigmoid", "Asin", "Atanh"):
        yield Case(operator, (x, out), f"torch.{operator.lower()}(x, out=out)")


def activations() -> Iterator[Case]:
    for operator, scalars, pytorch in (
        ("Celu", (0.5,), "nn.elu(x, 0.5, 1, 2, out=out)"),
        ("FastGelu", (), "torch.mul(x, torch.mul(x, 1.702, out=out).sigmoid_(), out=out)"),
        ("Hardshrink", (0.5,), "torch.hardshrink(x, 0.5, out=out)"),
        ("Hardsigmoid", (), "nn.hardsigmoid(x, out=out)"),
        ("Hardtanh", (-1.0, 1.0), "nn.hardtanh(x, -1, 1, out=out)"),
        ("LogSigmoid", (), "nn.log_sigmoid(x)"),
        ("Mish", (), "nn.mish(x, out=out)"),
        ("Softshrink", (0.5,), "nn.softshrink(x, 0.5, out=out)"),
        ("Threshold", (0.5, 2.0), "torch.threshold(x, 0.5, 2, out=out)"),
    ):
        yield Case(operator, (X, *scalars, OUT), pytorch)
    yield Case("LogSigmoidForward", (X, OUT, None), "nn.log_sigmoid(x)")
    yield Case("Glu", (X, -1, Out("FLOAT", HALF)), "nn.glu(x, -1, out=out)")


def gradients() -> Iterator[Case]:
    for operator, scalars, function, rest in (
        ("GeluBackwardV2", ("tanh",), "gelu", "approximate='tanh', "),
        ("HardshrinkBackward", (0.5,), "hardshrink", "0.5, "),
        ("HardsigmoidBackward", (), "hardsigmoid", ""),
        ("LeakyReluBackward", (0.1, False), "leaky_relu", "0.1, False, "),
        ("SoftplusBackward", (1.0, 20.0), "softplus", "1, 20, "),
        ("SoftshrinkBackward", (0.5,), "softshrink", "0.5, "),
    ):
        pytorch = f"aten.{function}_backward.grad_input(x, y, {rest}grad_input=out)"
        yield Case(operator, (FRACTIONS, X, *scalars, OUT), pytorch)
    pytorch = "aten.log_sigmoid_backward.grad_input(x, y, buffer, grad_input=out)"
    setup = "buffer = aten.log_sigmoid_forward(y)[1]"
    yield Case("LogSigmoidBackward", (FRACTIONS, X, None, OUT), pytorch, setup=setup)
    yield Case("HardswishBackwardV2", (FRACTIONS, X, OUT), "aten.hardswish_backward(x, y)")
    yield Case("MishBackward", (FRACTIONS, X, OUT), "aten.mish_backward(x, y)")
    yield Case("FastGeluBackward", (FRACTIONS, X, OUT), "aten.silu_backward(x, 1.702 * y)")
    pytorch = "aten.sigmoid_backward.grad_input(x, y, grad_input=out)"
    yield Case("SigmoidBackward", (X, FRACTIONS, OUT), pytorch)
    for is_result, note in ((False, "from the input"), (True, "from the result")):
        pytorch = f"aten.elu_backward.grad_input(x, 1, 1, 1, {is_result}, y, grad_input=out)"
        yield Case("EluBackward", (FRACTIONS, 1.0, 1.0, 1.0, is_result, X, OUT), pytorch, note)


def gate_gradients() -> Iterator[Case]:
    dy, saved = In("FLOAT", HALF, "uniform"), In("FLOAT", HALF)
    pytorch = "aten.glu_backward.grad_input(x, y, -1, grad_input=out)"
    yield Case("GluBackward", (dy, X, -1, OUT), pytorch, main_input=1)
    halves = "gate, value = y.chunk(2, -1)"
    pytorch = "torch.cat((aten.silu_backward(x * value, gate), x * F.silu(gate)), -1, out=out)"
    yield Case("SwiGluGrad", (dy, X, -1, OUT), pytorch, main_input=1, setup=halves)
    pytorch = "torch.cat((aten.gelu_backward(x * value, gate), x * z), -1, out=out)"
    arguments = (dy, X, saved, -1, 0, True, OUT)
    yield Case("GeGluV3Backward", arguments, pytorch, main_input=1, setup=halves)


def prelu() -> Iterator[Case]:
    shape = (16, 64, 32, 32)
    x, dy, out = In("FLOAT", shape), In("FLOAT", shape, "uniform"), Out("FLOAT", shape)
    weight = In("FLOAT", (64,), "uniform")
    yield Case("Prelu", (x, weight, out), "F.prelu(x, y)")
    pytorch = "((d := aten._prelu_kernel_backward(x, y, z.view(64, 1, 1)))[0], d[1].sum((0, 2, 3)))"
    yield Case("PreluBackward", (dy, x, weight, out, Out("FLOAT", (64,))), pytorch)


def unary() -> Iterator[Case]:
    yield from functions()
    yield from complex_functions()


def with_gradients() -> Iterator[Case]:
    for family in (activations, gradients, gate_gradients, prelu):
        yield from family()


SECTIONS: Sections = {"Unary functions": unary, "Activations and their gradients": with_gradients}
