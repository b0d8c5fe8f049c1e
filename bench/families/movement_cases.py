"""Operators that move, convert and fill elements."""

import math
from collections.abc import Iterator
from dataclasses import replace

from cases import K256, M4, Case, Operand, Shape, square

SIZES = (1 << 10, K256, 4 * M4)
CODES = {"FLOAT": 0, "FLOAT16": 1, "INT32": 3, "BFLOAT16": 27}


def moved(operator: str, shape: Shape, result: Shape, *numbers: int, note: str = "") -> Case:
    source = Operand("FLOAT", shape, "normal")
    return Case(operator, (source,), (Operand("FLOAT", result),), note, numbers=numbers)


def cast(source: str, target: str, count: int) -> Case:
    inputs, outputs = Operand(source, square(count), "normal"), Operand(target, square(count))
    return Case("Cast", (inputs,), (outputs,), f"to {target}", numbers=(CODES[target],))


def copies() -> Iterator[Case]:
    for count in SIZES:
        yield cast("FLOAT", "FLOAT16", count)
        yield cast("FLOAT16", "FLOAT", count)
        yield moved("InplaceCopy", square(count), square(count))
        for operator in ("InplaceFillScalar", "InplaceZero", "Arange"):
            yield Case(operator, (), (Operand("FLOAT", (count,)),))
    yield cast("FLOAT", "BFLOAT16", K256)
    yield cast("INT64", "INT32", K256)
    yield cast("INT8", "FLOAT", K256)
    for layout in ("transposed", "stride 2"):
        yield cast("FLOAT", "FLOAT16", K256).with_layout(layout)
        yield moved("InplaceCopy", square(K256), square(K256)).with_layout(layout)


def indexed(dtype: str, table: Shape, dim: int, count: int) -> Iterator[Case]:
    index = Operand("INT64", (count,), f"below {table[dim]}")
    listed = (*table[:dim], count, *table[dim + 1 :])
    note = f"{count} along axis {dim} of {' x '.join(map(str, table))}"
    for operator, source, target in (
        ("IndexSelect", table, listed),
        ("InplaceIndexCopy", listed, table),
    ):
        inputs = (Operand(dtype, source, "normal"), index)
        yield Case(operator, inputs, (Operand(dtype, target),), note, dim)


def indices() -> Iterator[Case]:
    yield from indexed("FLOAT16", (16384, 1024), 0, 1)
    yield from indexed("FLOAT16", (16384, 1024), 0, 512)
    yield from indexed("FLOAT", (16384, 16), 0, 16384)
    yield from indexed("FLOAT", (512, 512), 1, 512)
    yield from indexed("FLOAT", (K256,), 0, K256)


def rearrangements() -> Iterator[Case]:
    for side in (32, 512):
        shape, wide, padded = (side, side), (side, 2 * side), (side, side + 8)
        yield moved("Repeat", shape, wide, 1, 2)
        yield moved("RepeatInterleaveIntWithDim", shape, wide, 2, 2 * side)
        yield moved("Tril", shape, shape)
        half = moved("Cat", shape, wide)
        yield replace(half, inputs=2 * half.inputs)
        yield moved("Roll", shape, shape, 3, 5)
        yield moved("ConstantPadNd", shape, padded, 3, 5)
        yield moved("ReflectionPad1d", shape, padded, 3, 5)
    yield moved("Tril", (16384, 4, 4), (16384, 4, 4), note="4 x 4")
    image = (1, 64, 64, 64)
    for side in (128, 100):
        yield moved("UpsampleNearest2d", image, (1, 64, side, side), side, side, note=f"to {side}")
    for stride in (1, 2):
        columns = (1, 9 * 64, math.prod(image[2:]) // stride**2)
        yield moved("Im2col", image, columns, stride, note=f"3 x 3, stride {stride}")


SECTIONS = {"Copies and fills": copies, "Indices": indices, "Rearrangements": rearrangements}
