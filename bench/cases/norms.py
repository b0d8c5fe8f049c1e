"""Gradients of group and RMS norms, the pieces of a synchronised batch norm, and other norms."""

from collections.abc import Iterator

from case import Case, In, Out, Saved, Sections

EPS = 1e-5
ALL = (True, True, True)
MATRIX = (1024, 1024)
IMAGE = (4, 64, 64, 64)


def rows() -> Iterator[Case]:
    x, weight, out = In("FLOAT", MATRIX), In("FLOAT", MATRIX[1:]), Out("FLOAT", MATRIX)
    statistic = Out("FLOAT", (MATRIX[0], 1))
    layer = (x, MATRIX[1:], weight, weight, EPS, out, statistic, statistic)
    yield Case("FastLayerNorm", layer, f"aten.native_layer_norm(x, {MATRIX[1:]}, y, z, {EPS})")

    rms = f"F.rms_norm(x, {MATRIX[1:]}, y, {EPS})"
    forward = Case("RmsNorm", (x, weight, EPS, out, statistic), rms)
    gradients = (In("FLOAT", MATRIX, "uniform"), x, Saved(1), weight, out, Out("FLOAT", MATRIX[1:]))
    setup = (
        "leaves = [t.detach().requires_grad_() for t in (y, z)]\n"
        f"with torch.enable_grad(): result = F.rms_norm(leaves[0], {MATRIX[1:]}, leaves[1], {EPS})"
    )
    pytorch = "torch.autograd.grad(result, leaves, x, retain_graph=True)"
    yield Case("RmsNormGrad", gradients, pytorch, forward=forward, setup=setup)

    yield Case("Renorm", (x, 2, 0, 90, out), "torch.renorm(x, 2, 0, 90, out=out)")
    shape = (2, 8, 256, 256)
    masked = (In("FLOAT", shape), In("BOOL", shape, "two-valued"), 1.0, False, Out("FLOAT", shape))
    yield Case("ScaledMaskedSoftmax", masked, "aten._masked_softmax(x, y, 3, 2)")


def groups() -> Iterator[Case]:
    for shape in (IMAGE, (32, 512, 8, 8)):
        x, weight, out = In("FLOAT", shape), In("FLOAT", shape[1:2]), Out("FLOAT", shape)
        sizes = (shape[0], shape[1], shape[2] * shape[3], 32)
        statistic, factor = Out("FLOAT", (shape[0], 32)), Out("FLOAT", shape[1:2])
        forward = Case(
            "GroupNorm",
            (x, weight, weight, *sizes, EPS, out, statistic, statistic),
            f"aten.native_group_norm(x, y, z, *{sizes}, {EPS})",
        )
        inputs = (In("FLOAT", shape, "uniform"), x, Saved(1), Saved(2), weight, *sizes, ALL)
        pytorch = f"aten.native_group_norm_backward(x, y, *saved[1:], z, *{sizes}, {ALL})"
        note = "x".join(map(str, shape))
        yield Case(
            "GroupNormBackward", (*inputs, out, factor, factor), pytorch, note, forward=forward
        )


def synchronised() -> Iterator[Case]:
    """PyTorch has these only on CUDA, so its side is the nearest thing that it has on the CPU."""
    x, dy, out = In("FLOAT", IMAGE), In("FLOAT", IMAGE, "uniform"), Out("FLOAT", IMAGE)
    factor, statistic = In("FLOAT", IMAGE[1:2], "uniform"), Out("FLOAT", IMAGE[1:2])
    pytorch = "aten.batch_norm_update_stats(x, None, None, 0.1)"
    yield Case("BatchNormStats", (x, EPS, statistic, statistic), pytorch)

    parts, counts = In("FLOAT", (8, IMAGE[1]), "uniform"), In("FLOAT", (8,), "uniform")
    gathered = (x, parts, parts, None, None, 0.1, EPS, counts, statistic, statistic)
    pytorch = (
        "(m := (w := inputs[3] / inputs[3].sum()) @ y, (w @ (z ** -2 + (y - m) ** 2)).rsqrt())"
    )
    yield Case("BatchNormGatherStatsWithCounts", gathered, pytorch, main_input=1)

    pytorch = "aten.native_batch_norm(x, y, z, y, variance, False, 0.1, 0)"
    arguments = (x, factor, factor, factor, factor, EPS, out)
    yield Case("BatchNormElemt", arguments, pytorch, setup="variance = y ** -2")

    sums = (dy, x, factor, factor, None, False, True, True, None, None, statistic, statistic)
    options = (True, EPS, (False, True, True))
    pytorch = f"aten.native_batch_norm_backward(x, y, None, None, None, z, z, *{options})[1]"
    yield Case("BatchNormReduceBackward", sums, pytorch)

    gradient = (dy, x, factor, factor, None, factor, factor, In("INT32", (1,), "constant"), out)
    pytorch = "torch.mul(torch.addcmul(x - f, y - f, slope), f, out=out)"
    setup = "f = z.view(-1, 1, 1)\nslope = -f ** 3"
    yield Case("BatchNormElemtBackward", gradient, pytorch, setup=setup)


SECTIONS: Sections = {
    "Further norms of rows": rows,
    "Gradients of group norms": groups,
    "Synchronised batch norms": synchronised,
}
