"""Operators that flip, cut and join tensors, and those that fill them with a pattern."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

M1 = 1 << 20
SIDE = 1 << 10
X, OUT = In("FLOAT", (SIDE, SIDE)), Out("FLOAT", (SIDE, SIDE))


def pieces() -> Iterator[Case]:
    for dim in (0, 1):
        yield Case("Flip", (X, (dim,), OUT), f"x.flip({dim})", f"axis {dim}")
    image = (4, 64, 64, 64)
    shuffle = (In("FLOAT", image), 4, Out("FLOAT", image))
    yield Case("ChannelShuffle", shuffle, "torch.channel_shuffle(x, 4)")
    part = (X, (1, 0), (SIDE, SIDE), (0, 1), (1, 2), Out("FLOAT", (SIDE - 1, SIDE // 2)))
    yield Case("SliceV2", part, "out.copy_(x[1:, ::2])")
    halves = (Out("FLOAT", (SIDE, SIDE // 2)), Out("FLOAT", (SIDE, SIDE // 2)))
    pytorch = f"torch.split_with_sizes_copy(x, {[SIDE // 2] * 2}, 1, out=outs) or out"
    yield Case("SplitTensor", (X, SIDE // 2, 1, halves), pytorch)
    yield Case("SplitWithSize", (X, (SIDE // 2,) * 2, 1, halves), pytorch)
    chunks = ((In("FLOAT", (511, SIDE)),) * 2, 0, 8, Out("FLOAT", (8, M1 // 8)))
    yield Case("ChunkCat", chunks, "torch._chunk_cat(inputs, 0, 8, out=out)")
    twice = (X, 2, 2 * M1, Out("FLOAT", (2 * M1,)))
    yield Case("RepeatInterleaveInt", twice, "x.repeat_interleave(2)")


def patterns() -> Iterator[Case]:
    line, value = Out("FLOAT", (M1,)), In("FLOAT", ())
    yield Case("Eye", (SIDE, SIDE, OUT), f"torch.eye({SIDE}, out=out)")
    yield Case("InplaceFillDiagonal", (OUT, 2.0, False), "out.fill_diagonal_(2.0)")
    yield Case("InplaceFillTensor", (OUT, value), "out.fill_(x)")
    mask = In("BOOL", OUT.shape, "half zeros")
    yield Case("InplaceMaskedFillTensor", (OUT, mask, value), "out.masked_fill_(x, y)")
    yield Case("Range", (1.0, float(M1), 1.0, line), f"aten.range.out(1, {M1}, 1, out=out)")
    yield Case("Linspace", (0.0, 3.0, M1, line), f"torch.linspace(0, 3, {M1}, out=out)")
    yield Case("LogSpace", (0.0, 3.0, M1, 10.0, line), f"torch.logspace(0, 3, {M1}, out=out)")


SECTIONS: Sections = {"Flips and pieces": pieces, "Patterned fills": patterns}
