"""Attention over packed sequences, and what prepares the queries and keys."""

from collections.abc import Iterator
from itertools import accumulate

from case import Case, In, Out, Saved, Sections

FAR = 2**31 - 1
FLASH = "aten._scaled_dot_product_flash_attention_for_cpu"
HEADS = 8


def packed(lengths: tuple[int, ...]) -> Iterator[Case]:
    """PyTorch takes one sequence at a time, and gives no maxima, which are the first output."""
    ends = tuple(accumulate(lengths))
    x = In("FLOAT", (ends[-1], HEADS, 64), "1 x normal")
    out, statistic = Out("FLOAT", x.shape), Out("FLOAT", (ends[-1], HEADS, 8))
    masks = (None, None, None, In("BOOL", (2, 2), "two-valued"))
    options = (None, ends, ends, 0.125, 1.0, FAR, 0, HEADS, "TND", 0, 2)
    note = f"{len(lengths)} causal sequences of {min(lengths)} to {max(lengths)}"
    setup = (
        f"parts = list(zip(*(t.transpose(0, 1)[None].split({lengths}, 2) for t in inputs[:-1])))"
    )
    forward = Case(
        "FlashAttentionVarLenScore",
        (x, x, x, *masks, *options, statistic, statistic, None, out),
        f"tuple({FLASH}(*part, 0.0, True) for part in parts)",
        note,
        gpu=None,
        comparable=False,
        setup=setup,
    )
    yield forward
    dy = In("FLOAT", x.shape, "2 x normal")
    results = (Saved(0), Saved(1), None, Saved(2))
    yield Case(
        "FlashAttentionUnpaddingScoreGrad",
        (x, x, x, dy, *masks, *results, *options, out, out, out, None),
        f"tuple({FLASH}_backward(p[3], *p[:3], *r, 0.0, True) for p, r in zip(parts, results))",
        note,
        gpu=None,
        comparable=False,
        forward=forward,
        setup=f"{setup}; results = [{FLASH}(*part[:3], 0.0, True) for part in parts]",
    )


def attention() -> Iterator[Case]:
    yield from packed((500, 37, 260, 811, 120, 320))
    yield from packed((9, 23, 16) * 43)
    shape, table = (2, 8, 512, 128), (1, 1, 512, 128)
    tables = (In("FLOAT", table, "uniform"), In("FLOAT", table))
    outputs = (Out("FLOAT", shape), Out("FLOAT", table), Out("FLOAT", table))
    setup = "turn = lambda t: torch.cat((-t[..., 64:], t[..., :64]), -1)"
    dx = "x * y - turn(x * z)"
    sums = "(x * inputs[3]).sum((0, 1)), (x * turn(inputs[3])).sum((0, 1))"
    for saved, pytorch, note in (
        (None, dx, "of x"),
        (In("FLOAT", shape), f"({dx}, {sums})", "of x and the tables"),
    ):
        arguments = (In("FLOAT", shape), *tables, saved, 0, *outputs)
        yield Case("RotaryPositionEmbeddingGrad", arguments, pytorch, note, setup=setup)
    qkv = (In("FLOAT", (2, 256, 2304)), In("FLOAT", (2304,)), 12)
    heads = (Out("FLOAT", (2, 12, 256, 64)),) * 3
    yield Case(
        "TransformBiasRescaleQkv", (*qkv, *heads), "aten._transform_bias_rescale_qkv(x, y, 12)"
    )


SECTIONS: Sections = {"Packed attention": attention}
