"""Matrix products, attention, convolution and triangular solves."""

from collections.abc import Iterator
from dataclasses import replace

from case import FLOATS, LARGE_ON_GPU, Case, In, Out, Sections, Shape


def normal(dtype: str, shape: Shape, layout: str = "dense") -> In:
    return In(dtype, shape, "normal", layout)


def mm(dtype: str, m: int, k: int, n: int, layout: str = "transposed") -> Case:
    arguments = (normal(dtype, (m, k)), normal(dtype, (k, n), layout), Out(dtype, (m, n)), 0)
    return Case("Mm", arguments, "torch.mm(x, y, out=out)", f"{m}x{k} by {layout} {k}x{n}")


def matrices() -> Iterator[Case]:
    for dtype in FLOATS:
        yield mm(dtype, 1, 4096, 4096)
        yield mm(dtype, 128, 576, 1536)
    yield mm("FLOAT", 8, 2048, 2048)
    yield mm("FLOAT", 1, 4096, 4096, "dense")
    yield mm("FLOAT", 64, 64, 64, "dense")
    yield mm("FLOAT", 1024, 1024, 1024, "dense")
    yield mm("DOUBLE", 512, 512, 512, "dense")
    matrix, vector = normal("FLOAT", (2048, 2048)), normal("FLOAT", (2048,))
    yield Case("Mv", (matrix, vector, Out("FLOAT", (2048,)), 0), "torch.mv(x, y, out=out)")
    for count, side in ((64, 128), (4096, 8)):
        stack = normal("FLOAT", (count, side, side))
        batch = (stack, stack, Out("FLOAT", stack.shape), 0)
        yield Case("BatchMatMul", batch, "torch.bmm(x, y, out=out)", f"{count} of {side}x{side}")
    x, scale = normal("BFLOAT16", (1, 4096)), In("BFLOAT16", (4096,), "uniform")
    weight = In("INT8", (4096, 4096), "full range", "transposed")
    arguments = (x, weight, scale, None, None, None, None, 0, Out("BFLOAT16", x.shape))
    pytorch = "torch._weight_int8pack_mm(x, y.T, z)"
    yield Case("WeightQuantBatchMatmulV2", arguments, pytorch, "INT8")


def attention() -> Iterator[Case]:
    pytorch = (
        "F.scaled_dot_product_attention(x.transpose(1, 2), y.transpose(1, 2), z.transpose(1, 2), "
        "enable_gqa=True).transpose(1, 2)"
    )
    options = (*[None] * 21, 9, 64**-0.5, 0, 0, "BSND", 3, 0, 0, 0, 0, False, 0, 0)
    for dtype in ("FLOAT", "FLOAT16"):
        for queries, keys in ((1, 2048), (512, 512)):
            q, kv = normal(dtype, (1, queries, 9, 64)), normal(dtype, (1, keys, 3, 64))
            arguments = (q, (kv,), (kv,), *options, Out(dtype, q.shape), None)
            note = f"{queries} queries, {keys} keys"
            yield Case("FusedInferAttentionScoreV2", arguments, pytorch, note)


def convolution(
    note: str,
    x: Shape,
    weight: Shape,
    out: Shape,
    stride: int = 1,
    padding: int = 0,
    groups: int = 1,
    dtype: str = "FLOAT",
) -> Case:
    options = (None, (stride,), (padding,), (1,), note.startswith("transposed"), (0,), groups)
    arguments = (normal(dtype, x), normal(dtype, weight), *options, Out(dtype, out), 0)
    return Case("Convolution", arguments, f"torch.convolution(x, y, *{options})", note)


def convolutions() -> Iterator[Case]:
    image, small = (1, 64, 56, 56), (1, 256, 14, 14)
    for dtype in ("FLOAT", "BFLOAT16"):
        yield convolution("3x3, 64 channels", image, (64, 64, 3, 3), image, padding=1, dtype=dtype)
    yield convolution("3x3, 256 channels", small, (256, 256, 3, 3), small, padding=1)
    yield convolution("1x1", image, (64, 64, 1, 1), image)
    yield convolution("7x7, stride 2", (1, 3, 224, 224), (64, 3, 7, 7), (1, 64, 112, 112), 2, 3)
    yield convolution("depthwise 3x3", image, (64, 1, 3, 3), image, padding=1, groups=64)
    yield convolution("depthwise 1-D", (1, 1536, 4), (1536, 1, 4), (1, 1536, 1), groups=1536)
    yield convolution("transposed 1-D", (1, 128, 500), (128, 64, 8), (1, 64, 2004), 4)
    yield convolution("transposed 4x4", small, (256, 128, 4, 4), (1, 128, 28, 28), 2, 1)


def small_images() -> Iterator[Case]:
    for side, channels in ((56, 64), (28, 128), (14, 256), (7, 512), (2, 512)):
        x, weight = (8, channels, side, side), (channels, channels, 3, 3)
        for dtype in ("FLOAT", "BFLOAT16"):
            case = convolution(f"3x3 on {side}x{side}", x, weight, x, padding=1, dtype=dtype)
            yield replace(case, threads=2, cpu=1)


def solves() -> Iterator[Case]:
    for stack, n, k in (((32,), 64, 64), ((), 512, 512), ((), 512, 1)):
        a, b = In("FLOAT", (*stack, n, n), "uniform"), normal("FLOAT", (*stack, n, k))
        arguments = (b, a, False, False, True, Out("FLOAT", b.shape), Out("FLOAT", a.shape))
        pytorch = "torch.triangular_solve(x, y, False, False, True)"
        yield Case("TriangularSolve", arguments, pytorch, f"order {n}, {k} columns")


def large_on_gpu() -> Iterator[Case]:
    for dtype in FLOATS:
        yield mm(dtype, 4096, 4096, 4096).on_gpu_only(0.95, share=0)
    yield mm("BFLOAT16", 8192, 768, 3072, "dense").on_gpu_only(0.95, share=0)


SECTIONS: Sections = {
    LARGE_ON_GPU: large_on_gpu,
    "Matrix products": matrices,
    "Attention": attention,
    "Convolution": convolutions,
    "Convolution of eight images on two threads": small_images,
    "Triangular solves": solves,
}
