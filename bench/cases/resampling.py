"""Resizing and grid sampling, with their gradients."""

from collections.abc import Iterator
from dataclasses import replace

from case import Case, In, Out, Sections, Shape

# A million elements with one, two and three sides.
FULL = {1: (4, 64, 4096), 2: (4, 16, 128, 128), 3: (2, 16, 32, 32, 32)}

# The operator, its gradient, PyTorch's name for both, and their number of sides.
RESIZERS = (
    ("Nearest1dV2", "Nearest1dBackward", "upsample_nearest1d", 1),
    ("Nearest2dV2", "Nearest2dBackward", "upsample_nearest2d", 2),
    ("Nearest3d", "Nearest3dBackward", "upsample_nearest3d", 3),
    *(
        (f"NearestExact{n}d", f"NearestExact{n}dBackward", f"_upsample_nearest_exact{n}d", n)
        for n in (1, 2, 3)
    ),
    ("Linear1d", "Linear1dBackward", "upsample_linear1d", 1),
    ("Bilinear2d", "Bilinear2dBackwardV2", "upsample_bilinear2d", 2),
    ("Trilinear3d", "Trilinear3dBackward", "upsample_trilinear3d", 3),
    ("Bicubic2d", "Bicubic2dBackward", "upsample_bicubic2d", 2),
    ("Bilinear2dAA", "Bilinear2dAABackward", "_upsample_bilinear2d_aa", 2),
    ("Bicubic2dAA", "Bicubic2dAAGrad", "_upsample_bicubic2d_aa", 2),
)


def halved(shape: Shape) -> Shape:
    return (*shape[:2], *(side // 2 for side in shape[2:]))


def resizing(
    resizer: tuple[str, str, str, int], before: Shape, after: Shape, dtype: str = "FLOAT"
) -> Iterator[Case]:
    forward, backward, name, count = resizer
    sides = after[2:]
    corners = () if "nearest" in name else (False,)
    options = (*corners, *(0.0,) * count)
    note = f"{' x '.join(map(str, before[2:]))} to {' x '.join(map(str, sides))}"
    yield Case(
        f"Upsample{forward}",
        (In(dtype, before), sides, *options, Out(dtype, after)),
        f"aten.{name}.out(x, {sides}, *{corners}, out=out)",
        note,
    )
    yield Case(
        f"Upsample{backward}",
        (In(dtype, after), sides, before, *options, Out(dtype, before)),
        f"aten.{name}_backward.grad_input(x, {sides}, {before}, *{corners}, grad_input=out)",
        note,
    )


def resizers() -> Iterator[Case]:
    for resizer in RESIZERS:
        full = FULL[resizer[3]]
        shapes = (full, halved(full)) if "AA" in resizer[0] else (halved(full), full)
        yield from resizing(resizer, *shapes)
    linear, bilinear = RESIZERS[6:8]
    yield from resizing(linear, (1, 2, 1 << 18), (1, 2, 1 << 19))
    yield from resizing(bilinear, (1, 3, 600, 600), (1, 3, 224, 224))
    yield from resizing(bilinear, (16, 334, 7, 7), (16, 334, 14, 14))
    yield from resizing(bilinear, halved(FULL[2]), FULL[2], "BFLOAT16")
    arguments = (
        In("FLOAT", halved(FULL[2])),
        (1.0, 1.0, 2.0, 2.0),
        "bilinear",
        Out("FLOAT", FULL[2]),
    )
    yield Case("Resize", arguments, "F.interpolate(x, (128, 128), mode='bilinear')")


def sampling(shape: Shape, mode: int, padding: int) -> Iterator[Case]:
    axes = len(shape) - 2
    image = In("FLOAT", shape)
    grid = In("FLOAT", (shape[0], *shape[2:], axes), "0.5 x normal")
    options = (mode, padding, False)
    name = f"grid_sampler_{axes}d"
    modes, paddings = ("linear", "nearest", "cubic"), ("zeros", "border", "reflection")
    note = f"{modes[mode]}, {paddings[padding]}, {shape[1]} channels"
    forward = Case(
        f"GridSampler{axes}D",
        (image, grid, *options, Out("FLOAT", shape)),
        f"aten.{name}(x, y, *{options})",
        note,
    )
    yield forward
    gradients = ((True, True), Out("FLOAT", shape), Out("FLOAT", grid.shape))
    yield replace(
        forward,
        operator=f"GridSampler{axes}DBackward",
        arguments=(In("FLOAT", shape, "uniform"), image, grid, *options, *gradients),
        pytorch=f"aten.{name}_backward(x, y, z, *{options}, (True, True))",
    )


def grids() -> Iterator[Case]:
    for mode in range(3):
        yield from sampling(FULL[2], mode, mode)
    yield from sampling((8, 2, 256, 256), 0, 0)
    yield from sampling(FULL[3], 0, 0)
    size = (8, 3, 256, 256)
    arguments = (In("FLOAT", (8, 2, 3)), size, False, Out("FLOAT", (8, 256, 256, 2)))
    yield Case("AffineGrid", arguments, f"F.affine_grid(x, {size}, False)")


SECTIONS: Sections = {"Resizing": resizers, "Grid sampling": grids}
