"""Linear layers, batch norms, and the gradients of norms, convolutions and pooling."""

from collections.abc import Iterator

from case import LARGE_ON_GPU, M64, Case, In, Out, Saved, Sections, Shape, rows

EPS = 1e-5
ALL = (True, True, True)


def linear() -> Iterator[Case]:
    for dtype, m, layout in (
        ("FLOAT", 1, "dense"),
        ("FLOAT", 256, "dense"),
        ("FLOAT", 256, "transposed"),
        ("BFLOAT16", 256, "transposed"),
    ):
        k, n = 768, 2304
        inputs = (In(dtype, (n,)), In(dtype, (m, k)), In(dtype, (k, n), "normal", layout))
        arguments = (*inputs, 1, 1, Out(dtype, (m, n)), 0)
        note = f"{m}x{k} by {layout} {k}x{n}"
        yield Case("Addmm", arguments, "torch.addmm(x, y, z, out=out)", note)


def layer_norm_backward(shape: Shape, dtype: str) -> Case:
    row = shape[1:]
    x, weight, statistic = In(dtype, shape), In("FLOAT", row), Out("FLOAT", (shape[0], 1))
    forward = Case(
        "LayerNorm",
        (x, row, weight, weight, EPS, Out(dtype, shape), statistic, statistic),
        f"aten.native_layer_norm(x, {row}, y, z, {EPS})",
    )
    inputs = (In(dtype, shape, "uniform"), x, row, Saved(1), Saved(2), weight, weight, ALL)
    outputs = (Out(dtype, shape), Out("FLOAT", row), Out("FLOAT", row))
    pytorch = f"aten.native_layer_norm_backward(x, y, {row}, *saved[1:], z, z, {ALL})"
    note = f"rows of {shape[1]:,}"
    return Case("LayerNormBackward", inputs + outputs, pytorch, note, forward=forward)


def batch_norms(shape: Shape, dtype: str) -> Iterator[Case]:
    x, out, note = In(dtype, shape), Out(dtype, shape), "x".join(map(str, shape))
    factor, statistic = In("FLOAT", shape[1:2]), Out("FLOAT", shape[1:2])
    running = In("FLOAT", shape[1:2], "uniform")
    inference = (x, factor, factor, running, running, False, 0.1, EPS, out, None, None)
    pytorch = f"aten.native_batch_norm(*inputs, False, 0.1, {EPS})"
    yield Case("BatchNorm", inference, pytorch, f"inference, {note}")
    training = (x, factor, factor, None, None, True, 0.1, EPS, out, statistic, statistic)
    pytorch = f"aten.native_batch_norm(x, y, z, None, None, True, 0.1, {EPS})"
    forward = Case("BatchNorm", training, pytorch, f"training, {note}")
    yield forward
    inputs = (In(dtype, shape, "uniform"), x, factor, None, None, Saved(1), Saved(2), True, EPS)
    arguments = (*inputs, ALL, out, statistic, statistic)
    options = (True, EPS, ALL)
    pytorch = f"aten.native_batch_norm_backward(x, y, z, None, None, *saved[1:], *{options})"
    yield Case("BatchNormBackward", arguments, pytorch, note, forward=forward)


def norms() -> Iterator[Case]:
    for shape, dtype in (((512, 768), "FLOAT"), ((8192, 64), "FLOAT"), ((512, 768), "BFLOAT16")):
        yield layer_norm_backward(shape, dtype)
    for image in ((8, 64, 56, 56), (8, 512, 7, 7), (256, 1024)):
        yield from batch_norms(image, "FLOAT")
    yield from batch_norms((8, 64, 56, 56), "BFLOAT16")


def convolution_backward(x: Shape, weight: Shape, stride: int = 1) -> Iterator[Case]:
    groups, padding, side = x[1] // weight[1], weight[2] // 2, x[2] // stride
    shapes = ((x[0], weight[0], side, side), x, weight)
    inputs = tuple(In("FLOAT", shape, "normal") for shape in shapes)
    options = (None, (stride,) * 2, (padding,) * 2, (1, 1), False, (0, 0), groups)
    for name, outputs in (
        ("input", (Out("FLOAT", x), None, None)),
        ("weight", (None, Out("FLOAT", weight), None)),
    ):
        mask = tuple(output is not None for output in outputs)
        pytorch = f"aten.convolution_backward(x, y, z, *{options}, {mask})[{mask.index(True)}]"
        note = f"of the {name}, {'x'.join(map(str, weight))} by {stride} over {x[2]}x{x[3]}"
        yield Case("ConvolutionBackward", (*inputs, *options, mask, 0, *outputs), pytorch, note)


def convolutions() -> Iterator[Case]:
    yield from convolution_backward((4, 64, 56, 56), (64, 64, 3, 3))
    yield from convolution_backward((4, 64, 56, 56), (128, 64, 3, 3), 2)
    yield from convolution_backward((8, 512, 7, 7), (512, 512, 3, 3))
    yield from convolution_backward((4, 96, 56, 56), (96, 1, 3, 3))


def pooling() -> Iterator[Case]:
    for side, kernel, stride, pad in ((112, 3, 2, 1), (28, 2, 2, 0)):
        pooled = side // stride
        planes, windows = (2, 64, side, side), (2, 64, pooled, pooled)
        mask = Out("INT8", (2, 64, kernel**2, 32 * ((pooled**2 + 15) // 16 + 1)))
        x, options = In("FLOAT", planes), ((kernel,), (stride,), (pad,), (1,), False)
        note = f"{kernel}x{kernel} by {stride} over {side}x{side}"
        arguments = (x, *options, Out("FLOAT", windows), mask)
        pytorch = f"aten.max_pool2d_with_indices(x, *{options})"
        forward = Case("MaxPool2dWithMask", arguments, pytorch, note)
        yield forward
        backward = (In("FLOAT", windows), x, Saved(1), *options, Out("FLOAT", planes))
        pytorch = f"aten.max_pool2d_with_indices_backward(x, y, *{options}, saved[1])"
        yield Case("MaxPool2dWithMaskBackward", backward, pytorch, note, forward=forward)


def large_on_gpu() -> Iterator[Case]:
    for dtype in ("FLOAT", "BFLOAT16"):
        yield layer_norm_backward(rows(M64, 1024), dtype).on_gpu_only(share=0)


SECTIONS: Sections = {
    LARGE_ON_GPU: large_on_gpu,
    "Linear layers": linear,
    "Batch norms and gradients of norms": norms,
    "Gradients of convolutions": convolutions,
    "Max pooling with a mask": pooling,
}
