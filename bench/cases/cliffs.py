"""Odd shapes and layouts, each against a dense twin that does as much work."""

from collections.abc import Iterator
from dataclasses import replace

from case import Case, In, Out, Sections, Shape
from cases.core import along_axis, softmax
from cases.elementwise import binary
from cases.matmul import convolution, mm

MOST = 5
CRAMPED, WIDE = (524_288, 2, 2), (2048, 1024)


def against(twin: Case, case: Case, note: str) -> Case:
    return replace(case, note=note, peers=(), baseline=replace(twin, peers=()), most=MOST)


def call(operator: str, *arguments: object) -> Case:
    return Case(operator, arguments, "None")


def copy(shape: Shape) -> Case:
    return call("InplaceCopy", Out("FLOAT", shape), In("FLOAT", shape))


def products() -> Iterator[Case]:
    pixels = convolution("", (2048, 64, 1, 1), (256, 64, 1, 1), (2048, 256, 1, 1))
    yield against(mm("FLOAT", 2048, 64, 256), pixels, "2,048 images of one pixel")
    pairs = 100_000
    factors = In("FLOAT", (pairs, 1, 8)), In("FLOAT", (pairs, 8, 1), "uniform")
    dots = call("BatchMatMul", *factors, Out("FLOAT", (pairs, 1, 1)), 0)
    yield against(binary("Mul", (pairs, 8)), dots, "1x8 by 8x1")


def short_axes() -> Iterator[Case]:
    def cumsum(shape: Shape) -> Case:
        return call("Cumsum", In("FLOAT", shape), 1, "FLOAT", Out("FLOAT", shape))

    note = "the middle of (524288, 2, 2)"
    yield against(cumsum((1, 2048 * 1024)), cumsum(CRAMPED), note)
    yield against(softmax(WIDE), softmax(CRAMPED, dim=1), note)
    halved = Out("FLOAT", (CRAMPED[0], 2))
    yield against(copy(WIDE), call("Amax", In("FLOAT", CRAMPED), (1,), False, halved), note)
    broadcast = binary("Add", CRAMPED, other=(CRAMPED[0], 1, 2))
    yield against(binary("Add", WIDE), broadcast, f"broadcast along {note}")


def short_rows() -> Iterator[Case]:
    def topk(length: int) -> Case:
        x, kept = In("FLOAT", (2**19 // length, length)), (2**19 // length, length // 4)
        return call("Topk", x, kept[1], -1, True, True, Out("FLOAT", kept), Out("INT64", kept))

    def layer_norm(length: int) -> Case:
        x, weight = In("FLOAT", (2**19 // length, length)), In("FLOAT", (length,))
        out = Out("FLOAT", x.shape)
        return call("LayerNorm", x, (length,), weight, weight, 1e-5, out, None, None)

    def doubled(side: int) -> Case:
        x, size = In("FLOAT", (128**2 // side**2, 32, side, side)), (2 * side, 2 * side)
        return call("UpsampleNearest2d", x, size, Out("FLOAT", (*x.shape[:2], *size)))

    def cat(length: int) -> Case:
        x = In("FLOAT", (2**19 // length, length))
        return call("Cat", (x, x), -1, Out("FLOAT", (x.shape[0], 2 * length)))

    yield against(topk(1024), topk(8), "2 of 8")
    yield against(layer_norm(1024), layer_norm(4), "rows of 4")
    yield against(doubled(64), doubled(2), "planes of 2x2")
    yield against(cat(1024), cat(4), "rows of 4")


def medians() -> Iterator[Case]:
    def median(shape: Shape, dim: int) -> Case:
        return along_axis("NanMedianDim", shape, dim)

    yield against(median((32, 150_000), -1), median((150_000, 32), 0), "32 long columns")
    yield against(median(WIDE, -1), median((1 << 19, 4), -1), "rows of 4")


def windows() -> Iterator[Case]:
    def max_pool(x: In, stride: Shape) -> Case:
        images, channels, height, width = x.shape
        out = Out("FLOAT", (images, channels, height // stride[0], width // stride[1]))
        return call("MaxPool", x, (2, 2), stride, 0, (0,), (), 0, out)

    sparse = max_pool(In("FLOAT", (1, 64, 2, 16384), layout="channels last"), (2, 512))
    yield against(max_pool(In("FLOAT", (1, 64, 2, 64)), (2, 2)), sparse, "stride 512")
    large, tiny = (max_pool(In("FLOAT", (128**2 // n**2, 32, n, n)), (2, 2)) for n in (64, 2))
    yield against(large, tiny, "planes of 2x2")

    def im2col(far: int) -> Case:
        steps = ((1, 1), (1, 1), (far, far), (far, far))
        return call("Im2col", In("FLOAT", (1, 64, 1, 1)), *steps, Out("FLOAT", (1, 64, 9)))

    yield against(im2col(1), im2col(1000), "padding and stride 1,000")


def cliffs() -> Iterator[Case]:
    for cases in (products, short_axes, short_rows, medians, windows):
        yield from cases()


SECTIONS: Sections = {"Odd shapes, against their dense twins": cliffs}
