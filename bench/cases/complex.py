"""Operators on complex numbers."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SHAPE = (512, 1024)


def complex_numbers() -> Iterator[Case]:
    x, y = In("COMPLEX64", SHAPE, "normal"), In("COMPLEX64", SHAPE, "uniform")
    out = Out("COMPLEX64", SHAPE)
    yield Case("Add", (x, y, 1.0, out), "torch.add(x, y, out=out)")
    yield Case("Mul", (x, y, out), "torch.mul(x, y, out=out)")
    yield Case("Div", (x, y, out), "torch.div(x, y, out=out)")
    yield Case("Abs", (x, Out("FLOAT", SHAPE)), "torch.abs(x, out=out)")
    parts = (In("FLOAT", SHAPE, "normal"), In("FLOAT", SHAPE, "uniform"))
    yield Case("Complex", (*parts, out), "torch.complex(x, y, out=out)")
    matrix = In("COMPLEX64", (512, 512), "normal")
    product = (matrix, matrix, Out("COMPLEX64", matrix.shape), 0)
    yield Case("Mm", product, "torch.mm(x, y, out=out)", "512x512 by 512x512")


SECTIONS: Sections = {"Complex numbers": complex_numbers}
