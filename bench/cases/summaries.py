"""Statistics, extremes with positions, products, histograms, searches and distinct elements."""

from collections.abc import Iterator

from case import Case, In, Out, Sections

SIDE = 1024
SQUARE, LINE = (SIDE, SIDE), (SIDE * SIDE,)
X, ONES = In("FLOAT", SQUARE), In("FLOAT", SQUARE, "constant")
EACH, PLACES, ONE = Out("FLOAT", (SIDE,)), Out("INT64", (SIDE,)), Out("FLOAT", ())


def along(dim: int) -> Iterator[Case]:
    """The operators whose kernels differ between rows and columns."""
    note = "rows" if dim == 1 else "columns"
    dims = (dim,)
    yield Case("VarCorrection", (X, dims, 1, False, EACH), f"torch.var(x, {dim}, out=out)", note)
    yield Case("LogSumExp", (X, dims, False, EACH), f"torch.logsumexp(x, {dim}, out=out)", note)
    nansum = (In("FLOAT", SQUARE, "10% NaN"), dims, False, "FLOAT", EACH)
    yield Case("ReduceNansum", nansum, f"torch.nansum(x, {dim}, out=out)", note)
    product = (ONES, dim, False, "FLOAT", EACH)
    yield Case("ProdDim", product, f"torch.prod(x, {dim}, out=out)", note)
    largest = (X, dim, False, EACH, PLACES)
    yield Case("MaxDim", largest, f"torch.max(x, {dim}, out=tuple(outs))", note)
    products = (ONES, dim, "FLOAT", Out("FLOAT", SQUARE))
    yield Case("Cumprod", products, f"torch.cumprod(x, {dim}, out=out)", note)
    maxima = (X, dim, Out("FLOAT", SQUARE), Out("INT64", SQUARE))
    yield Case("Cummax", maxima, f"torch.cummax(x, {dim}, out=tuple(outs))", note)


def statistics() -> Iterator[Case]:
    yield from along(1)
    yield from along(0)
    yield Case("Std", (X, (), 1, False, ONE), "torch.std(x)")
    yield Case("VarMean", (X, (1,), 1, False, EACH, EACH), "torch.var_mean(x, 1)")
    yield Case("StdMeanCorrection", (X, (0,), 1, False, EACH, EACH), "torch.std_mean(x, 0)")
    yield Case("MeanV2", (X, (1,), False, True, EACH), "torch.mean(x, 1, out=out)")
    yield Case("Trace", (X, ONE), "torch.trace(x)")
    yield Case("Amin", (X, (1,), False, EACH), "torch.amin(x, 1, out=out)")
    yield Case("Aminmax", (X, (1,), False, EACH, EACH), "torch.aminmax(x, dim=1)")
    yield Case("AminmaxDim", (X, 0, False, EACH, EACH), "torch.aminmax(x, dim=0)")
    yield Case("AminmaxAll", (X, ONE, ONE), "torch.aminmax(x)")
    yield Case("ArgMin", (X, 1, False, PLACES), "torch.argmin(x, 1, out=out)")
    yield Case("MinDim", (X, 1, False, EACH, PLACES), "torch.min(x, 1, out=tuple(outs))")
    rising = (In("FLOAT", LINE, "sorted"), 0, Out("FLOAT", LINE), Out("INT64", LINE))
    yield Case("Cummax", rising, "torch.cummax(x, 0, out=tuple(outs))", "sorted")
    minima = (X, 1, Out("FLOAT", SQUARE), Out("INT64", SQUARE))
    yield Case("Cummin", minima, "torch.cummin(x, 1, out=tuple(outs))")
    yield Case("Prod", (ONES, "FLOAT", ONE), "torch.prod(x)")
    zeros = In("COMPLEX64", SQUARE, "zeros")
    yield Case("Prod", (zeros, "COMPLEX64", Out("COMPLEX64", ())), "torch.prod(x)")
    histogram = (X, 100, -9.0, 9.0, Out("FLOAT", (100,)))
    yield Case("Histc", histogram, "torch.histc(x, 100, -9, 9, out=out)")
    tally = (In("INT64", LINE, "below 1000"), None, 1000, Out("INT64", (1000,)))
    yield Case("Bincount", tally, "torch.bincount(x, minlength=1000)")


def searches() -> Iterator[Case]:
    for length in (16, 1 << 16):
        edges = In("FLOAT", (length,), "sorted")
        arguments = (edges, X, False, False, None, Out("INT64", SQUARE))
        pytorch = "torch.searchsorted(x, y, out=out)"
        yield Case("SearchSorted", arguments, pytorch, f"among {length:,}", main_input=1)
    one = (In("FLOAT", LINE, "sorted"), 0.5, False, False, None, Out("INT64", ()))
    yield Case("SearchSorteds", one, "torch.searchsorted(x, 0.5)")
    members = (X, 0.5, False, False, Out("BOOL", SQUARE))
    yield Case("IsInTensorScalar", members, "torch.isin(x, 0.5, out=out)")
    yield Case("IsInScalarTensor", (0.5, X, False, False, Out("BOOL", ())), "torch.isin(0.5, x)")


def distinct(operator: str, arguments: tuple[object, ...], pytorch: str) -> Case:
    return Case(operator, arguments, pytorch, resizes=True)


def distinct_elements() -> Iterator[Case]:
    numbers = Out("INT64", LINE)
    floats = (In("FLOAT", LINE), True, False, Out("FLOAT", LINE), numbers)
    yield distinct("Unique", floats, "torch.unique(x)")
    both = "return_inverse=True, return_counts=True"
    labels = (In("INT64", LINE, "below 1000"), True, True, True, numbers, numbers, numbers)
    yield distinct("Unique2", labels, f"torch.unique(x, {both})")
    runs = (In("INT64", LINE, "below 2"), True, True, 1000, numbers, numbers, numbers)
    yield distinct("UniqueConsecutive", runs, f"torch.unique_consecutive(x, {both})")
    shape = (1 << 16, 16)
    each = Out("INT64", shape[:1])
    slices = (In("INT64", shape, "below 2"), True, True, 0, Out("INT64", shape), each, each)
    yield distinct("UniqueDim", slices, f"torch.unique(x, dim=0, {both})")


SECTIONS: Sections = {
    "Statistics and positions": statistics,
    "Searches": searches,
    "Distinct elements": distinct_elements,
}
