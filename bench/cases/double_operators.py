"""The DOUBLE forms that serve the Python module."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SHAPE = (1024, 1024)


def double_operators() -> Iterator[Case]:
    x, dy, out = In("DOUBLE", SHAPE, "uniform"), In("DOUBLE", SHAPE), Out("DOUBLE", SHAPE)
    yield Case("DoubleLogit", (x, 1e-9, out), "torch.logit(x, 1e-9, out=out)")
    pytorch = "aten.logit_backward.grad_input(y, x, 0.01, grad_input=out)"
    yield Case("DoubleLogitGrad", (x, dy, 0.01, out), pytorch)
    yield Case("DoubleNanMedian", (dy, Out("DOUBLE", ())), "torch.nanmedian(x)")
    yield Case("DoubleExponential", (out, 2.0, 1, 0), "out.exponential_(2)", random=True)


SECTIONS: Sections = {"The five families in DOUBLE": double_operators}
