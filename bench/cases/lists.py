"""The operators on lists of tensors, and the reductions of a training step."""

from collections.abc import Iterator

from case import K256, LARGE_ON_GPU, M16, Case, In, Out, Same, Sections, Shape, rows, square

# The parameters of one block of GPT-2, and those of many normalisations.
BLOCK = ((768, 2304), (2304,), (768, 768), (768, 3072), (3072,), (3072, 768), *[(768,)] * 6)
LISTS: dict[str, tuple[Shape, ...]] = {"a block of GPT-2": BLOCK, "48 small": ((768,),) * 48}


def optimiser(note: str, shapes: tuple[Shape, ...], dtype: str) -> Iterator[Case]:
    """The calls of AdamW and of clipping. The scalars keep repeated updates finite."""
    count = len(shapes)
    state = tuple(Out(dtype, shape, "uniform") for shape in shapes)
    same = tuple(map(Same, range(count)))
    x = tuple(In(dtype, shape, "uniform") for shape in shapes)
    setup = f"a, b = inputs[:{count}], inputs[{count}:]"
    for operator, middle, pytorch in (
        ("AddListV2", (x, -0.01), "add_(outs, a, alpha=-0.01)"),
        ("AddScalarV2", (0.25,), "add_(outs, 0.25)"),
        ("MulScalarV2", (-1.0,), "mul_(outs, -1.0)"),
        ("DivScalarList", ((-1.0,) * count,), "div_(outs, scalars)"),
        ("AddcmulScalarV2", (x, x, 0.25), "addcmul_(outs, a, b, 0.25)"),
        ("LerpScalar", (tuple(In(dtype, s) for s in shapes), 0.1), "lerp_(outs, a, 0.1)"),
    ):
        yield Case(
            f"Foreach{operator}",
            (same, *middle, state),
            f"torch._foreach_{pytorch}",
            note,
            setup=f"{setup}; scalars = [-1.0] * {count}",
        )
    yield Case("ForeachSqrt", (same, state), "torch._foreach_sqrt_(outs)", note)
    norms = (Out(dtype, ()),) * count
    yield Case("ForeachNorm", (x, 2.0, norms), "torch._foreach_norm(inputs)", note)


def lists() -> Iterator[Case]:
    for note, shapes in LISTS.items():
        yield from optimiser(note, shapes, "FLOAT")
        gradients = tuple(Out("FLOAT", shape, "uniform") for shape in shapes)
        yield Case(
            "ForeachNonFiniteCheckAndUnscale",
            (gradients, Out("FLOAT", (1,)), In("FLOAT", (1,), "constant")),
            "torch._amp_foreach_non_finite_check_and_unscale_(gradients, outs[-1], x)",
            note,
            updates=True,
            setup="gradients = outs[:-1]",
        )
    yield from optimiser("a block of GPT-2", BLOCK, "BFLOAT16")
    scale, tracker = Out("FLOAT", (1,), "constant"), Out("INT32", (1,))
    update = (Same(0), Same(1), In("FLOAT", (1,), "zeros"), 1.0, 0.5, 2000, scale, tracker)
    yield Case("AmpUpdateScale", update, "torch._amp_update_scale_(*outs, x, 1.0, 0.5, 2000)")


def stack(count: int, shape: Shape, dim: int) -> Case:
    out = Out("FLOAT", (*shape[:dim], count, *shape[dim:]))
    arguments = ((In("FLOAT", shape),) * count, dim, out)
    note = f"{count} on axis {dim}"
    return Case("Stack", arguments, f"torch.stack(inputs, {dim}, out=out)", note)


def stacks() -> Iterator[Case]:
    yield stack(148, (), 0)
    yield stack(4, square(K256), 0)
    yield stack(2, square(K256), 2)


def whole_tensors() -> Iterator[Case]:
    for count in (K256, M16):
        x, one = In("FLOAT", (count,)), Out("FLOAT", ())
        yield Case("Max", (x, one), "x.max()")
        norm = (x, 2.0, (), False, "FLOAT", one)
        yield Case("LinalgVectorNorm", norm, "torch.linalg.vector_norm(x, out=out)")
    yield Case("Min", (In("INT32", (K256,), "full range"), Out("INT32", ())), "x.min()")
    for dtype in ("BOOL", "FLOAT"):
        ones = In(dtype, (K256,), "constant")
        yield Case("All", (ones, (), False, Out("BOOL", ())), "x.all()")
    mask = In("BOOL", rows(K256, 512), "half zeros")
    for dim, note in ((1, "rows"), (0, "columns")):
        verdicts = (mask, (dim,), False, Out("BOOL", (512,)))
        yield Case("Any", verdicts, f"torch.any(x, {dim}, out=out)", note)


def large_on_gpu() -> Iterator[Case]:
    for case in optimiser("nine blocks of GPT-2", BLOCK * 9, "FLOAT"):
        yield case.on_gpu_only()


SECTIONS: Sections = {
    LARGE_ON_GPU: large_on_gpu,
    "Lists of tensors": lists,
    "Stacks": stacks,
    "Extremes, norms and truth": whole_tensors,
}
