"""The fastest way to write each operator in NumPy: passes in place, with nothing allocated."""

from collections.abc import Callable

import numpy as np

from case import Case
from contestants import on_host
from inputs import Array, view_of


def version() -> str:
    return np.__version__


@on_host
def prepare(case: Case, storages: list[Array]) -> Callable[[], object]:
    arrays = list(map(view_of, storages, case.inputs + case.outputs))
    x, out = arrays[0], arrays[-1]
    generator = np.random.Generator(np.random.SFC64(7))
    spare = np.empty(x.size if case.operator == "NanMedian" else 0, x.dtype)

    def logit() -> None:
        np.log(np.divide(x, np.subtract(1, x, out=out), out=out), out=out)

    def softmax() -> None:
        dim = case.arguments[1]
        np.exp(np.subtract(x, x.max(dim, keepdims=True), out=out), out=out)
        np.multiply(out, 1 / out.sum(dim, keepdims=True), out=out)

    def logical_or() -> None:
        np.logical_or(x, arrays[1], out=out)

    def exponential() -> None:
        generator.standard_exponential(dtype=np.float32, out=out)

    def nanmedian() -> None:
        spare[:] = x.ravel()
        nans = np.count_nonzero(np.isnan(spare)) if x.dtype.kind == "f" else 0
        place = (spare.size - nans - 1) // 2
        spare.partition(place)
        out[()] = spare[place]

    calls = {
        "Logit": logit,
        "Softmax": softmax,
        "LogicalOr": logical_or,
        "SimThreadExponential": exponential,
        "NanMedian": nanmedian,
    }
    return calls[case.operator]
