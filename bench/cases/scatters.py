"""Operators that write at indices or masks, and those that build on them."""

from collections.abc import Iterator
from dataclasses import replace

from case import Case, In, Out, Same, Saved, Sections, Shape

M1 = 1 << 20
SIDE = 1 << 10
SQUARE = (SIDE, SIDE)
X, OUT = In("FLOAT", SQUARE), Out("FLOAT", SQUARE)
MASK = In("BOOL", SQUARE, "half zeros")


def below(limit: int, shape: Shape, dtype: str = "INT64") -> In:
    return In(dtype, shape, f"below {limit}")


def elements() -> Iterator[Case]:
    index = below(SIDE, SQUARE)
    for dim in (0, 1):
        pytorch = f"out.scatter_add_({dim}, x, y)"
        yield Case("ScatterAdd", (Same(), dim, index, X, OUT), pytorch, f"axis {dim}", main_input=1)
    for reduce, name in ((3, "amax"), (5, "mean")):
        pytorch = f"torch.scatter_reduce(x, 1, y, z, '{name}', include_self=False, out=out)"
        yield Case("ScatterReduce", (X, 1, index, X, reduce, False, OUT), pytorch, name)
    yield Case("ScatterValue", (X, 1, index, 2.0, 0, OUT), "torch.scatter(x, 1, y, 2.0, out=out)")
    flat = below(M1, SQUARE)
    yield Case("Take", (X, flat, OUT), "torch.take(x, y, out=out)")
    yield Case("InplacePut", (OUT, flat, X, True), "out.put_(x, y, True)", main_input=1)
    for indices, note in (((below(SIDE, (SIDE,)),), "rows"), ((index, index), "two indices")):
        for adds in (False, True):
            pytorch = f"out.index_put_(inputs[:-1], inputs[-1], {adds})"
            title = f"{note}, {'adding' if adds else 'assigning'}"
            arguments = (OUT, indices, X, adds, False)
            yield Case("IndexPutImpl", arguments, pytorch, title, main_input=-1, updates=True)
    one = In("INT64", (1,), "constant"), In("INT64", (1,), "zeros")
    hot = (below(64, (M1 // 64,)), 64, *one, -1, Out("INT64", (M1 // 64, 64)))
    yield Case("OneHot", hot, "F.one_hot(x, 64)")


def slices() -> Iterator[Case]:
    index = below(SIDE, (SIDE,))
    for dim, alpha in ((0, 1.0), (0, 2.0), (1, 1.0)):
        pytorch = f"out.index_add_({dim}, x, y, alpha={alpha})"
        note = f"axis {dim}, alpha {alpha:g}"
        yield Case("IndexAdd", (Same(), dim, index, X, alpha, OUT), pytorch, note, main_input=1)
    yield Case("IndexCopy", (X, 0, index, X, OUT), "torch.index_copy(x, 0, y, z, out=out)")
    for dim in (0, 1):
        pytorch = f"x.index_fill({dim}, y, 2.0)"
        yield Case("IndexFill", (X, dim, index, 2.0, OUT), pytorch, f"axis {dim}")
    listed = (X, 0, tuple(range(0, SIDE, 2)), 2.0, OUT)
    yield Case("IndexFillTensor", listed, f"x.index_fill(0, torch.arange(0, {SIDE}, 2), 2.0)")
    entries = M1 // 16
    rows = below(SIDE, (entries,), "INT32")
    sparse = (below(SIDE, (SIDE,), "INT32"), rows, below(9, (entries, 2), "INT32"))
    merged = (Out("INT32", (SIDE, 2)), Out("FLOAT", (SIDE, 16)))
    pytorch = "out.zero_().index_put_((y,), z), outs[1].zero_().index_add_(0, y, inputs[3])"
    yield Case(
        "CoalesceSparse", (*sparse, In("FLOAT", (entries, 16)), *merged), pytorch, main_input=3
    )


def masks() -> Iterator[Case]:
    yield Case("InplaceMaskedScatter", (OUT, MASK, X), "out.masked_scatter_(x, y)", main_input=1)
    yield Case("Nonzero", (MASK, Out("INT64", (M1, 2))), "x.nonzero()", resizes=True)
    line = In("FLOAT", (M1,), "half zeros")
    yield Case("NonzeroV2", (line, Out("INT64", (1, M1))), "x.nonzero().T", resizes=True)


def patterns() -> Iterator[Case]:
    # The length of the result must be known beforehand, so every count is 1.
    counts, each = In("INT64", (M1,), "constant"), In("INT64", (SIDE,), "constant")
    pytorch = f"x.repeat_interleave(y, output_size={M1})"
    yield Case("RepeatInterleave", (X, counts, M1, Out("FLOAT", (M1,))), pytorch)
    pytorch = f"torch.repeat_interleave(x, output_size={M1})"
    yield Case("RepeatInterleaveTensor", (counts, M1, Out("INT64", (M1,))), pytorch)
    pytorch = f"x.repeat_interleave(y, 0, output_size={SIDE})"
    yield Case("RepeatInterleaveWithDim", (X, each, 0, SIDE, OUT), pytorch)
    pytorch = "out.zero_().index_add_(0, torch.repeat_interleave(y), x)"
    yield Case("RepeatInterleaveGrad", (X, each, 0, OUT), pytorch)
    for size, step in ((4, 4), (4, 1), (256, 64)):
        windows = In("FLOAT", (SIDE // 4, (SIDE - size) // step + 1, size))
        shape = (SIDE // 4, SIDE)
        arguments = (windows, shape, 1, size, step, Out("FLOAT", shape))
        pytorch = f"aten.unfold_backward(x, {shape}, 1, {size}, {step})"
        yield Case("UnfoldGrad", arguments, pytorch, f"size {size}, step {step}")


def embeddings() -> Iterator[Case]:
    rows, width, count = 16384, 64, 16384
    weight, indices = In("FLOAT", (rows, width)), below(rows, (count,))
    bags = count // 32
    arange = f"torch.arange(0, {count}, 32, device=out.device)"
    offsets = Case("Arange", (0, count, 32, Out("INT64", (bags,))), arange)
    for mode, name in enumerate(("sum", "mean", "max")):
        winners = Out("INT64", (bags, width) if name == "max" else (bags,))
        numbers = Out("INT64", (count,))
        outputs = (Out("FLOAT", (bags, width)), numbers, Out("INT64", (bags,)), winners)
        arguments = (weight, indices, Saved(0), False, mode, False, None, False, -1, *outputs)
        pytorch = f"aten._embedding_bag(x, y, saved, False, {mode})"
        yield Case("EmbeddingBag", arguments, pytorch, name, forward=offsets)
    for tokens in (count // 4, count):
        renorm = (Out("FLOAT", (rows, width), "normal"), below(rows, (tokens,)), 1.0, 2.0)
        yield Case("EmbeddingRenorm", renorm, "torch.embedding_renorm_(out, x, 1.0, 2.0)")


def scatters() -> Iterator[Case]:
    for family in (elements, slices, masks, patterns, embeddings):
        # Where an index repeats, PyTorch's assignment on a GPU keeps any of the elements.
        repeats = family not in (masks, embeddings)
        yield from (replace(case, gpu=None) if repeats else case for case in family())


SECTIONS: Sections = {"Scatters, masks and bags": scatters}
