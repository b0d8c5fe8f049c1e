"""Operators that move, convert and fill elements."""

from collections.abc import Iterator

from case import K256, LARGE_ON_GPU, M16, M64, Case, In, Out, Sections, Shape, square


def normal(shape: Shape, dtype: str = "FLOAT") -> In:
    return In(dtype, shape, "normal")


def cast(source: str, target: str, count: int) -> Case:
    arguments = (normal(square(count), source), target, Out(target, square(count)))
    return Case("Cast", arguments, "out.copy_(x)", f"to {target}")


def copy(count: int, dtype: str = "FLOAT") -> Case:
    shape = square(count)
    return Case("InplaceCopy", (Out(dtype, shape), normal(shape, dtype)), "out.copy_(x)")


def fills(count: int) -> Iterator[Case]:
    out = Out("FLOAT", (count,))
    yield Case("InplaceFillScalar", (out, 3.0), "out.fill_(3)")
    yield Case("InplaceZero", (out,), "out.zero_()")
    yield Case("Arange", (0.0, float(count), 1.0, out), f"torch.arange({count}, out=out)")


def copies() -> Iterator[Case]:
    for count in (1 << 10, K256, M16):
        yield cast("FLOAT", "FLOAT16", count)
        yield cast("FLOAT16", "FLOAT", count)
        yield copy(count)
        yield from fills(count)
    yield cast("FLOAT", "BFLOAT16", K256)
    yield cast("INT64", "INT32", K256)
    yield cast("INT8", "FLOAT", K256)
    for layout in ("transposed", "stride 2"):
        yield cast("FLOAT", "FLOAT16", K256).with_layout(layout)
        yield copy(K256).with_layout(layout)


def indexed(dtype: str, table: Shape, dim: int, count: int) -> Iterator[Case]:
    index = In("INT64", (count,), f"below {table[dim]}")
    listed = (*table[:dim], count, *table[dim + 1 :])
    note = f"{count} along axis {dim} of {' x '.join(map(str, table))}"
    select = (normal(table, dtype), dim, index, Out(dtype, listed))
    yield Case("IndexSelect", select, f"torch.index_select(x, {dim}, y, out=out)", note)
    # Where an index repeats, PyTorch's result on a GPU is any of the slices.
    scatter = (Out(dtype, table), dim, index, normal(listed, dtype))
    pytorch = f"out.index_copy_({dim}, x, y)"
    yield Case("InplaceIndexCopy", scatter, pytorch, note, main_input=1, gpu=None)


def indices() -> Iterator[Case]:
    yield from indexed("FLOAT16", (16384, 1024), 0, 1)
    yield from indexed("FLOAT16", (16384, 1024), 0, 512)
    yield from indexed("FLOAT", (16384, 16), 0, 16384)
    yield from indexed("FLOAT", (512, 512), 1, 512)
    yield from indexed("FLOAT", (K256,), 0, K256)
    select = (normal((K256,)), In("BOOL", (K256,), "half zeros"), Out("FLOAT", (K256,)))
    yield Case("MaskedSelect", select, "x.masked_select(y)", resizes=True)


def tril(shape: Shape, note: str = "") -> Case:
    return Case("Tril", (normal(shape), 0, Out("FLOAT", shape)), "torch.tril(x, out=out)", note)


def rearrangements() -> Iterator[Case]:
    for side in (32, 512):
        x = normal((side, side))
        same, wide, padded = (Out("FLOAT", (side, n)) for n in (side, 2 * side, side + 8))
        yield Case("Repeat", (x, (1, 2), wide), "x.repeat((1, 2))")
        twice = (x, 2, -1, 2 * side, wide)
        yield Case("RepeatInterleaveIntWithDim", twice, "x.repeat_interleave(2, -1)")
        yield tril(x.shape)
        yield Case("Cat", ((x, x), -1, wide), "torch.cat(inputs, -1, out=out)")
        yield Case("Roll", (x, (3, 5), (0, 1), same), "x.roll((3, 5), (0, 1))")
        yield Case("ConstantPadNd", (x, (3, 5), 0.0, padded), "torch.constant_pad_nd(x, (3, 5))")
        yield Case("ReflectionPad1d", (x, (3, 5), padded), "F.pad(x, (3, 5), 'reflect')")
    yield tril((16384, 4, 4), "4 x 4")
    image = normal((1, 64, 64, 64))
    for side in (128, 100):
        resize = (image, (side, side), Out("FLOAT", (1, 64, side, side)))
        yield Case("UpsampleNearest2d", resize, f"F.interpolate(x, {side, side})", f"to {side}")
    for stride in (1, 2):
        columns = Out("FLOAT", (1, 9 * 64, (64 // stride) ** 2))
        unfold = (image, (3, 3), (1, 1), (1, 1), (stride, stride), columns)
        yield Case("Im2col", unfold, f"F.unfold(x, 3, 1, 1, {stride})", f"3 x 3, stride {stride}")


def large_on_gpu() -> Iterator[Case]:
    casts = [cast("FLOAT", "FLOAT16", M64), cast("FLOAT16", "FLOAT", M64)]
    plain = [copy(M64, dtype) for dtype in ("FLOAT", "FLOAT16", "INT8")]
    for case in (*casts, *plain, copy(M64).with_layout("transposed"), *fills(M64)):
        yield case.on_gpu_only()


SECTIONS: Sections = {
    "Copies and fills": copies,
    "Indices": indices,
    "Rearrangements": rearrangements,
    LARGE_ON_GPU: large_on_gpu,
}
