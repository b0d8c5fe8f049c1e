"""The operators on lists that AdamW does not call, and the fused optimisers."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SHAPES = ((512, 1024), (512, 768), (128, 1024), (1024,))
FUNCTIONS = (
    *("Abs", "Neg", "Sign", "Reciprocal", "Exp", "Expm1", "Log", "Log2", "Log10", "Log1p", "Sin"),
    *("Cos", "Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Tanh", "Sigmoid", "Erf", "Erfc"),
)


def inputs(data: str) -> tuple[In, ...]:
    return tuple(In("FLOAT", shape, data) for shape in SHAPES)


def outputs(data: str = "zeros") -> tuple[Out, ...]:
    return tuple(Out("FLOAT", shape, data) for shape in SHAPES)


def forms() -> Iterator[Case]:
    """A row with lists also stands for the forms with scalars."""
    x, y, out, n = inputs("uniform"), inputs("3 x normal"), outputs(), len(SHAPES)
    setup = f"a, b, c = inputs[:{n}], inputs[{n}:{2 * n}], inputs[{2 * n}:]"
    table: list[tuple[str, tuple[object, ...], str]] = [
        *((name, (x,), f"{name.lower()}(a)") for name in FUNCTIONS),
        *((f"{name}List", (x, y), f"{name.lower()}(a, b)") for name in ("Mul", "Div", "Pow")),
        *((f"{name}List", (x, y), f"{name.lower()}(a, b)") for name in ("Maximum", "Minimum")),
        ("PowScalarAndTensor", (0.8, y), "pow(0.8, a)"),
        ("RoundOffNumberV2", (y, 1), "round(a)"),
        ("SubListV2", (x, y, 2.0), "sub(a, b, alpha=2)"),
        ("AddcdivScalarV2", (x, y, x, 0.5), "addcdiv(a, b, c, 0.5)"),
        ("LerpList", (y, x, x), "lerp(a, b, c)"),
    ]
    for operator, arguments, pytorch in table:
        yield Case(
            f"Foreach{operator}", (*arguments, out), f"torch._foreach_{pytorch}", setup=setup
        )
    scaled = (x, y, x, In("FLOAT", (n,), "uniform"), out)
    pytorch = "torch._foreach_addcmul(a, b, c[:-1], scalars)"
    setup += "; scalars = inputs[-1].cpu()"
    yield Case("ForeachAddcmulScalarList", scaled, pytorch, setup=setup)
    yield Case("ForeachCopy", (x, out), "torch._foreach_copy_(outs, inputs)")
    yield Case("ForeachZeroInplace", (out,), "torch._foreach_zero_(outs)")


def optimisers() -> Iterator[Case]:
    for dtype in ("FLOAT", "BFLOAT16"):
        state, gradient = Out(dtype, (1024, 1024), "uniform"), In(dtype, (1024, 1024))
        step = In("FLOAT", (), "constant")
        yield Case(
            "ApplyAdamWV2",
            (state, state, state, None, gradient, step, 1e-3, 0.9, 0.999, 0.01, 1e-8, False, False),
            "torch._fused_adamw_(outs[:1], [x], outs[1:2], outs[2:], [], steps, lr=1e-3, "
            "beta1=0.9, beta2=0.999, weight_decay=0.01, eps=1e-8, amsgrad=False, maximize=False) "
            "or out",
            updates=True,
            setup="steps = [y + 1]",
        )
    states, n = outputs("uniform"), len(SHAPES)
    yield Case(
        "FusedSgd",
        (states, states, states, None, 0.01, 0.9, 1e-3, 0.0, False, False, False),
        f"torch._fused_sgd_(outs[:{n}], outs[{n}:{2 * n}], outs[{2 * n}:], weight_decay=0.01, "
        "momentum=0.9, lr=1e-3, dampening=0, nesterov=False, maximize=False, is_first_step=False) "
        "or out",
        updates=True,
    )


SECTIONS: Sections = {"Further operators on lists": forms, "Fused optimisers": optimisers}
