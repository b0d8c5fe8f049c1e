"""Random fills, dropout and Multinomial."""

import math
from collections.abc import Iterator
from dataclasses import replace

from case import K256, M16, Case, In, Out, Sections, Shape, square

KEY = (7, 12)
ACTIVATIONS = (8, 512, 768)
VOCABULARY = 50_257


def fill(operator: str, out: Out, low: int, high: int, note: str = "") -> Case:
    pytorch = f"out.{operator.lower()}_({low}, {high})"
    return Case(f"Inplace{operator}", (out, low, high, *KEY), pytorch, note, random=True)


def fills() -> Iterator[Case]:
    for count in (K256, M16):
        for dtype in ("FLOAT", "BFLOAT16", "DOUBLE"):
            yield fill("Uniform", Out(dtype, square(count)), 0, 1)
            yield fill("Normal", Out(dtype, square(count)), 0, 1)
        yield fill("Random", Out("INT64", square(count)), 0, VOCABULARY)
        yield fill("Random", Out("INT64", square(count)), 0, 1 << 40, "wide range")
    yield fill("Uniform", Out("FLOAT", square(M16)), 0, 1).with_layout("transposed")


def dropout() -> Iterator[Case]:
    packed = (math.prod(ACTIVATIONS) // 8,)
    keep = f"keep = torch.rand({ACTIVATIONS}, device=out.device) < 0.9"
    arguments = (ACTIVATIONS, 0.1, *KEY, "FLOAT", Out("UINT8", packed))
    yield Case(
        "DropoutGenMaskV2",
        arguments,
        "keep.bernoulli_(0.9)",
        setup=keep,
        comparable=False,
    )
    for dtype in ("FLOAT", "BFLOAT16"):
        mask = In("UINT8", packed, "full range")
        yield Case(
            "DropoutDoMask",
            (In(dtype, ACTIVATIONS), mask, 0.1, Out(dtype, ACTIVATIONS)),
            "aten.native_dropout_backward(x, keep, 1 / 0.9)",
            setup=keep,
            comparable=False,
        )


def multinomial(shape: Shape, samples: int, replacement: bool) -> Case:
    out = Out("INT64", (shape[0], samples))
    arguments = (In("FLOAT", shape, "uniform"), samples, replacement, *KEY, out)
    pytorch = f"torch.multinomial(x, {samples}, {replacement}, out=out)"
    note = f"{samples:,} of {shape[1]:,} {'with' if replacement else 'without'} replacement"
    return Case("Multinomial", arguments, pytorch, note, random=True)


def samples() -> Iterator[Case]:
    # Few samples are too noisy to compare by their mean.
    yield replace(multinomial((8, VOCABULARY), 1, False), comparable=False)
    yield multinomial((8, VOCABULARY), 256, False)
    yield multinomial((8, VOCABULARY), 16_384, True)
    yield multinomial((16_384, 6), 1, True)


SECTIONS: Sections = {"Random fills": fills, "Dropout": dropout, "Multinomial": samples}
