"""Scaled products, factorisations, the short-time Fourier transform and recurrent networks."""

from collections.abc import Iterator

from case import Case, In, Out, Saved, Sections, Shape

SLOWER = 1 / 1.5


def normal(shape: Shape, dtype: str = "FLOAT", layout: str = "dense") -> In:
    return In(dtype, shape, "1 x normal", layout)


def out(shape: Shape, dtype: str = "FLOAT") -> Out:
    return Out(dtype, shape)


def scaled_products() -> Iterator[Case]:
    side = 1024
    matrix, vector, stack = normal((side, side)), normal((side,)), normal((64, 128, 128))
    for name, result in (("Baddbmm", stack.shape), ("Addbmm", stack.shape[1:])):
        pytorch = f"torch.{name.lower()}(x, y, z, beta=0.5, alpha=2, out=out)"
        yield Case(
            name, (normal(result), stack, stack, 0.5, 2, out(result), 0), pytorch, main_input=1
        )
    pytorch = "torch.addmv(x, y, z, beta=0.5, alpha=2, out=out)"
    yield Case("Addmv", (vector, matrix, vector, 2, 0.5, out((side,)), 0), pytorch, main_input=1)
    rows, wide = normal((128, side)), out((128, side))
    pytorch = "torch.addmm(z, x, y.T, out=out)"
    yield Case("Gemm", (rows, matrix, vector, 1.0, 1.0, 0, 1, wide, 0), pytorch, main_input=1)
    yield Case("InplaceAddmm", (wide, rows, matrix, 1, 1, 0), "out.addmm_(x, y)", main_input=1)
    pytorch = "torch.addr(x, y, z, beta=0.5, alpha=2, out=out)"
    yield Case("Addr", (matrix, vector, vector, 0.5, 2, out(matrix.shape)), pytorch)
    for dtype in ("FLOAT", "BFLOAT16", "COMPLEX64"):
        x, y = normal((side * side,), dtype), In(dtype, (side * side,), "uniform")
        yield Case("Dot", (x, y, out((), dtype)), "torch.dot(x, y, out=out)")


def factorisations_of(dtype: str, stack: Shape, order: int) -> Iterator[Case]:
    shape = (*stack, order, order)
    x, result = normal(shape, dtype), out(shape, dtype)
    note = f"order {order}"

    def case(
        name: str, arguments: tuple[object, ...], pytorch: str, gram: Case | None = None
    ) -> Case:
        return Case(name, arguments, f"torch.linalg.{pytorch}", note, cpu=SLOWER, forward=gram)

    # A wide matrix times its transpose is positive-definite and well conditioned.
    factors = (normal((order, 3 * order), dtype), normal((3 * order, order), dtype, "transposed"))
    if not stack:
        gram = Case("Mm", (*factors, result, 0), "torch.mm(x, y)")
        yield case("Inverse", (Saved(0), result), "inv(saved)", gram)
        yield case("LinalgCholesky", (Saved(0), False, result), "cholesky(saved)", gram)
    yield case("Slogdet", (x, out(stack, dtype), out(stack, dtype)), "slogdet(x)")
    yield case("LinalgQr", (x, 0, result, out(shape, dtype)), "qr(x)")
    yield case(
        "Svd", (x, False, True, out(shape[:-1], dtype), result, out(shape, dtype)), "svd(x)[1]"
    )


def factorisations() -> Iterator[Case]:
    yield from factorisations_of("FLOAT", (), 1024)
    yield from factorisations_of("DOUBLE", (), 256)
    yield from factorisations_of("FLOAT", (4096,), 8)


def spectra() -> Iterator[Case]:
    length = 1 << 20
    for size, hop in ((400, 160), (2048, 512), (1009, 512)):
        result = out((size // 2 + 1, 1 + (length - size) // hop), "COMPLEX64")
        signal, window = normal((length,)), In("FLOAT", (size,), "uniform")
        arguments = (signal, window, result, size, hop, size, False, True, True)
        pytorch = f"torch.stft(x, {size}, {hop}, window=y, center=False, return_complex=True)"
        yield Case("Stft", arguments, pytorch, f"frames of {size}", cpu=SLOWER)


def network(is_lstm: bool, steps: int, batch: int, size: int) -> Iterator[Case]:
    width = (4 if is_lstm else 3) * size
    x, state = normal((steps, batch, size)), normal((1, batch, size))
    shapes = ((width, size), (width, size), (width,), (width,))
    params = tuple(In("FLOAT", shape, "0.05 x normal") for shape in shapes)
    hx = (state, state) if is_lstm else state
    last = (out(state.shape),) * (2 if is_lstm else 1)
    lists = 7 if is_lstm else 5
    name, note = "LSTM" if is_lstm else "GRU", f"{steps} steps, batch of {batch}"

    def call(first: str, train: bool) -> str:
        states = "inputs[5:7]" if is_lstm else "inputs[5]"
        options = f"True, 1, 0.0, {train}, False, False"
        return f"torch.{name.lower()}({first}, {states}, inputs[1:5], {options})"

    def forward(train: bool, pytorch: str) -> Case:
        saved = tuple((out(x.shape),) if train else None for _ in range(lists))
        options = (None, True, 1, 0.0, train, False, False)
        arguments = (x, params, hx, *options, out(x.shape), *last, *saved)
        return Case(name, arguments, pytorch, note, cpu=SLOWER)

    yield forward(False, call("x", False))
    tracked = f"[t.requires_grad_() for t in inputs], {call('x', True)}[0]"
    saved = tuple((Saved(1 + len(last) + i),) for i in range(lists))
    gradients = (out(x.shape), *last, tuple(out(shape) for shape in shapes))
    if is_lstm:
        given = (x, hx, params, x, None, None, *saved, None, True, 1, 0.0, True, False, False, None)
    else:
        given = (x, params, hx, x, None, *saved, None, True, 1, False, False)
    yield Case(
        "LstmBackward" if is_lstm else "GRUBackward",
        (*given, *gradients),
        "torch.autograd.grad(saved[1], saved[0], x, retain_graph=True)",
        note,
        cpu=SLOWER,
        forward=forward(True, tracked),
    )


def networks() -> Iterator[Case]:
    for is_lstm in (True, False):
        yield from network(is_lstm, 128, 32, 256)
        yield from network(is_lstm, 256, 1, 128)


SECTIONS: Sections = {
    "Scaled products": scaled_products,
    "Factorisations": factorisations,
    "Short-time Fourier transforms": spectra,
    "Recurrent networks": networks,
}
