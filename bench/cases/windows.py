"""Adaptive and 3-D pooling, gradients of pooling, padding, and the rarer convolutions."""

import math
from collections.abc import Iterator

from case import Case, In, Out, Saved, Sections, Shape

IMAGES = (4, 64, 64, 64)
VOLUMES = (2, 16, 32, 32, 32)


def resized(shape: Shape, plane: Shape) -> Shape:
    return (*shape[:2], *plane)


def text(shape: Shape) -> str:
    return "x".join(map(str, shape))


def maxima(operator: str, forward: Case, options: tuple[object, ...], aten: str) -> Iterator[Case]:
    x, out = forward.inputs[0], forward.outputs[0]
    yield forward
    arguments = (In("FLOAT", out.shape), x, Saved(1), *options, Out("FLOAT", x.shape))
    pytorch = f"aten.{aten}_backward(x, y, *{options}, saved[1])"
    yield Case(f"{operator}Backward", arguments, pytorch, forward.note, forward=forward)


def sliding(shape: Shape, kernel: int, stride: int, pad: int, counts_pad: bool) -> Iterator[Case]:
    n = len(shape) - 2
    pooled = resized(shape, ((shape[2] + 2 * pad - kernel) // stride + 1,) * n)
    x, out = In("FLOAT", shape), Out("FLOAT", pooled)
    arrays = ((kernel,) * n, (stride,) * n, (pad,) * n)
    note = f"{kernel} by {stride} over {text(shape[2:])}"
    average = (*arrays, False, counts_pad)
    if n == 3:
        yield Case("AvgPool3d", (x, *average, 0, out), f"F.avg_pool3d(x, *{average})", note)
    last = (0, 0) if n == 2 else (0,)
    arguments = (In("FLOAT", pooled), x, *average, *last, Out("FLOAT", shape))
    pytorch = f"aten.avg_pool{n}d_backward(x, y, *{average}, None)"
    yield Case(f"AvgPool{n}dBackward", arguments, pytorch, note)
    operator = "MaxPool2dWithIndices" if n == 2 else "MaxPool3dWithArgmax"
    options, aten = (*arrays, (1,) * n, False), f"max_pool{n}d_with_indices"
    pytorch = f"aten.{aten}(x, *{options})"
    forward = Case(operator, (x, *options, out, Out("INT32", pooled)), pytorch, note)
    yield from maxima(operator, forward, options, aten)


def adaptive(shape: Shape, plane: Shape) -> Iterator[Case]:
    n, pooled = len(plane), resized(shape, plane)
    x, out, note = In("FLOAT", shape), Out("FLOAT", pooled), f"{text(shape[2:])} to {text(plane)}"
    pytorch = f"aten._adaptive_avg_pool{n}d(x, {plane})"
    yield Case(f"AdaptiveAvgPool{n}d", (x, plane, out), pytorch, note)
    arguments = (In("FLOAT", pooled), x, Out("FLOAT", shape))
    pytorch = f"aten._adaptive_avg_pool{n}d_backward(x, y)"
    yield Case(f"AdaptiveAvgPool{n}dBackward", arguments, pytorch, note)
    operator, aten = f"AdaptiveMaxPool{n}d", f"adaptive_max_pool{n}d"
    pytorch = f"aten.{aten}(x, {plane})"
    forward = Case(operator, (x, plane, out, Out("INT64", pooled)), pytorch, note)
    yield from maxima(operator, forward, (), aten)


def unpool(shape: Shape) -> Case:
    n, plane = len(shape) - 2, shape[2:]
    x = In("FLOAT", resized(shape, (shape[2] // 2,) * n))
    options = (plane,) if n == 2 else (plane, (2,) * 3, (0,) * 3)
    indices = In("INT64", x.shape, f"below {math.prod(plane)}")
    pytorch = f"aten.max_unpool{n}d(x, y, *{options})"
    return Case(f"MaxUnpool{n}d", (x, indices, *options, Out("FLOAT", shape)), pytorch)


def pooling() -> Iterator[Case]:
    for shape in (IMAGES, VOLUMES):
        yield from sliding(shape, 2, 2, 0, True)
        yield from sliding(shape, 3, 1, 1, False)
        yield from adaptive(shape, (7,) * (len(shape) - 2))
        yield unpool(shape)
    yield from adaptive((16, 384, 13, 13), (6, 6))
    yield from adaptive((4, 256, 1, 1024), (1, 1))


def padding() -> Iterator[Case]:
    for shape, width in (((16, 64, 1024), 3), (IMAGES, 3), (VOLUMES, 1)):
        n = len(shape) - 2
        pads = (width,) * (2 * n)
        x, padded = In("FLOAT", shape), resized(shape, (shape[2] + 2 * width,) * n)
        for mode in ("Reflection", "Replication"):
            operator, aten = f"{mode}Pad{n}d", f"aten.{mode.lower()}_pad{n}d"
            yield Case(operator, (x, pads, Out("FLOAT", padded)), f"{aten}(x, {pads})")
            arguments = (In("FLOAT", padded), x, pads, Out("FLOAT", shape))
            yield Case(f"{operator}Backward", arguments, f"{aten}_backward(x, y, {pads})")


def convolutions() -> Iterator[Case]:
    for channels, side, kernel, stride, pad in ((32, 64, 3, 1, 1), (16, 256, 16, 16, 0)):
        places = (side + 2 * pad - kernel) // stride + 1
        x = In("FLOAT", (1, channels * kernel**2, places**2))
        options = tuple((value, value) for value in (side, kernel, 1, pad, stride))
        arguments = (x, *options, Out("FLOAT", (1, channels, side, side)))
        yield Case("Im2colBackward", arguments, f"F.fold(x, *{options})", f"{kernel} by {stride}")
    filters = (In("FLOAT", IMAGES), In("FLOAT", (64, 1, 3, 3)), (3, 3), None)
    depthwise = (*filters, (1, 1), (1, 1), (1, 1), Out("FLOAT", IMAGES), 0)
    yield Case("ConvDepthwise2d", depthwise, "F.conv2d(x, y, padding=1, groups=64)")
    shapes = ((256, 16, 256), (3, 256, 256), (256,))
    inputs = tuple(In("FLOAT", shape) for shape in shapes)
    outputs = tuple(Out("FLOAT", shape) for shape in shapes)
    yield Case("ConvTbc", (*inputs, 1, outputs[0], 0), "torch.conv_tbc(x, y, z, 1)")
    gradient = (In("FLOAT", shapes[0], "uniform"), *inputs, 1, 0, *outputs)
    yield Case("ConvTbcBackward", gradient, "aten.conv_tbc_backward(*inputs, 1)")


SECTIONS: Sections = {
    "Adaptive and 3-D pooling, and gradients": pooling,
    "Reflection and replication": padding,
    "Folding and rarer convolutions": convolutions,
}
