"""Operators that take indices, and those that sort."""

from collections.abc import Iterator
from dataclasses import replace

from case import Case, In, Out, Sections, Shape

VOCABULARY = 50257  # of GPT-2


def below(limit: int, shape: Shape) -> In:
    return In("INT64", shape, f"below {limit}")


def embeddings() -> Iterator[Case]:
    for dtype in ("FLOAT", "BFLOAT16"):
        table, rows = (VOCABULARY, 768), (8, 128, 768)
        tokens = below(VOCABULARY, rows[:2])
        lookup = (In(dtype, table), tokens, Out(dtype, rows))
        yield Case("Embedding", lookup, "F.embedding(y, x)", "1,024 tokens")
    for dtype, weights in (("FLOAT", VOCABULARY), ("BFLOAT16", VOCABULARY), ("FLOAT", 512)):
        gradient, tokens = In(dtype, (8, 128, 768)), below(weights, (8, 128))
        arguments = (gradient, tokens, weights, -1, False, Out(dtype, (weights, 768)))
        pytorch = f"aten.embedding_dense_backward(x, y, {weights}, -1, False)"
        yield Case("EmbeddingDenseBackward", arguments, pytorch, f"{weights} rows")


def elements() -> Iterator[Case]:
    shape = (512, 512)
    x, out, index = In("FLOAT", shape), Out("FLOAT", shape), below(512, shape)
    for dim in (0, 1):
        pytorch = f"torch.gather(x, {dim}, y, out=out)"
        yield Case("Gather", (x, dim, index, out), pytorch, f"axis {dim}")
        for reduce, name in enumerate(("scatter", "scatter_add")):
            pytorch = f"torch.{name}(x, {dim}, y, z, out=out)"
            note = f"axis {dim}, {'adding' if reduce else 'assigning'}"
            case = Case("Scatter", (x, dim, index, x, reduce, out), pytorch, note)
            # Where an index repeats, PyTorch's assignment on a GPU keeps any of the elements.
            yield case if reduce else replace(case, gpu=None)
    yield Case("Index", (x, (below(512, (512,)),), out), "x[y]", "rows")
    pair = (below(512, (512, 1)), index)
    yield Case("Index", (x, pair, out), "x[y, z]", "two indices")


def likelihoods() -> Iterator[Case]:
    for shape in ((128, VOCABULARY), (4096, 10)):
        note = f"{shape[1]} classes"
        x, target = In("FLOAT", shape), below(shape[1], shape[:1])
        inputs = (x, target, In("FLOAT", shape[1:], "constant"), 1, -100)
        one, number = In("FLOAT", (), "constant"), Out("FLOAT", ())
        pytorch = "aten.nll_loss_forward(x, y, z, 1, -100)"
        yield Case("NLLLoss", (*inputs, number, Out("FLOAT", ())), pytorch, note)
        arguments = (one, *inputs, one, Out("FLOAT", shape))
        pytorch = "aten.nll_loss_backward.grad_input(*inputs[:4], 1, -100, x, grad_input=out)"
        yield Case("NLLLossBackward", arguments, pytorch, note, main_input=1)


def sorts() -> Iterator[Case]:
    for shape in ((1, VOCABULARY), (1024, 256)):
        arguments = (In("FLOAT", shape), True, -1, True, Out("FLOAT", shape), Out("INT64", shape))
        pytorch = "torch.sort(x, stable=True, descending=True)"
        yield Case("Sort", arguments, pytorch, f"rows of {shape[1]}")
    for rows, length, k in ((1, VOCABULARY, 50), (8, VOCABULARY, 2000), (4096, 64, 4)):
        x, values, indices = (
            In("FLOAT", (rows, length)),
            Out("FLOAT", (rows, k)),
            Out("INT64", (rows, k)),
        )
        note = f"{k} of {length}"
        yield Case("Topk", (x, k, -1, True, True, values, indices), f"torch.topk(x, {k})", note)


def indexing() -> Iterator[Case]:
    yield from embeddings()
    yield from elements()
    yield from likelihoods()
    yield from sorts()


SECTIONS: Sections = {"Indexing and sorting": indexing}
