"""Matrix products, attention, convolution and triangular solves."""

from collections.abc import Iterator

from cases import Case, Operand, Shape


def normal(dtype: str, shape: Shape, layout: str = "dense") -> Operand:
    return Operand(dtype, shape, "normal", layout)


def mm(dtype: str, m: int, k: int, n: int, layout: str = "transposed") -> Case:
    inputs = (normal(dtype, (m, k)), normal(dtype, (k, n), layout))
    return Case("Mm", inputs, (Operand(dtype, (m, n)),), f"{m}x{k} by {layout} {k}x{n}")


def matrices() -> Iterator[Case]:
    for dtype in ("FLOAT", "FLOAT16", "BFLOAT16"):
        yield mm(dtype, 1, 4096, 4096)
        yield mm(dtype, 128, 576, 1536)
    yield mm("FLOAT", 8, 2048, 2048)
    yield mm("FLOAT", 1, 4096, 4096, "dense")
    yield mm("FLOAT", 64, 64, 64, "dense")
    yield mm("FLOAT", 1024, 1024, 1024, "dense")
    yield mm("DOUBLE", 512, 512, 512, "dense")
    vector = normal("FLOAT", (2048,))
    yield Case("Mv", (normal("FLOAT", (2048, 2048)), vector), (Operand("FLOAT", (2048,)),))
    for count, side in ((64, 128), (4096, 8)):
        stack = normal("FLOAT", (count, side, side))
        out = Operand("FLOAT", stack.shape)
        yield Case("BatchMatMul", (stack, stack), (out,), f"{count} of {side}x{side}")
    weight = Operand("INT8", (4096, 4096), "full range", "transposed")
    inputs = (normal("BFLOAT16", (1, 4096)), weight, Operand("BFLOAT16", (4096,), "uniform"))
    yield Case("WeightQuantBatchMatmulV2", inputs, (Operand("BFLOAT16", (1, 4096)),), "INT8")


def attention() -> Iterator[Case]:
    for dtype in ("FLOAT", "FLOAT16"):
        for queries, keys in ((1, 2048), (512, 512)):
            q, kv = normal(dtype, (1, queries, 9, 64)), normal(dtype, (1, keys, 3, 64))
            yield Case(
                "FusedInferAttentionScoreV2",
                (q, kv, kv),
                (Operand(dtype, q.shape),),
                f"{queries} queries, {keys} keys",
                numbers=(9, 3, 64),
            )


def convolution(note: str, x: Shape, weight: Shape, out: Shape, *numbers: int) -> Case:
    """The numbers are the stride, the padding, whether it is transposed, and the groups."""
    inputs = (normal("FLOAT", x), normal("FLOAT", weight))
    return Case("Convolution", inputs, (Operand("FLOAT", out),), note, numbers=numbers)


def convolutions() -> Iterator[Case]:
    image, small = (1, 64, 56, 56), (1, 256, 14, 14)
    yield convolution("3x3, 64 channels", image, (64, 64, 3, 3), image, 1, 1, 0, 1)
    halves = (normal("BFLOAT16", image), normal("BFLOAT16", (64, 64, 3, 3)))
    out = Operand("BFLOAT16", image)
    yield Case("Convolution", halves, (out,), "3x3, 64 channels", numbers=(1, 1, 0, 1))
    yield convolution("3x3, 256 channels", small, (256, 256, 3, 3), small, 1, 1, 0, 1)
    yield convolution("1x1", image, (64, 64, 1, 1), image, 1, 0, 0, 1)
    photo, features = (1, 3, 224, 224), (1, 64, 112, 112)
    yield convolution("7x7, stride 2", photo, (64, 3, 7, 7), features, 2, 3, 0, 1)
    yield convolution("depthwise 3x3", image, (64, 1, 3, 3), image, 1, 1, 0, 64)
    yield convolution("depthwise 1-D", (1, 1536, 4), (1536, 1, 4), (1, 1536, 1), 1, 0, 0, 1536)
    yield convolution("transposed 1-D", (1, 128, 500), (128, 64, 8), (1, 64, 2004), 4, 0, 1, 1)
    yield convolution("transposed 4x4", small, (256, 128, 4, 4), (1, 128, 28, 28), 2, 1, 1, 1)


def solves() -> Iterator[Case]:
    for stack, n, k in (((32,), 64, 64), ((), 512, 512), ((), 512, 1)):
        a, b = Operand("FLOAT", (*stack, n, n), "uniform"), normal("FLOAT", (*stack, n, k))
        outputs = (Operand("FLOAT", b.shape), Operand("FLOAT", a.shape))
        yield Case("TriangularSolve", (b, a), outputs, f"order {n}, {k} columns")


SECTIONS = {
    "Matrix products": matrices,
    "Attention": attention,
    "Convolution": convolutions,
    "Triangular solves": solves,
}
