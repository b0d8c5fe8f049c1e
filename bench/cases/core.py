"""The five core families: Logit, Softmax, LogicalOr, SimThreadExponential and NanMedian."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from case import (
    FLOATS,
    HALVES,
    K256,
    LARGE_ON_GPU,
    LIMIT,
    M4,
    M16,
    M64,
    Case,
    In,
    Out,
    Sections,
    Shape,
    rows,
    square,
)

HEADLINE = "One thread"
INTEGERS = ("UINT8", "INT8", "INT16", "INT32", "INT64")
LOGICAL_TYPES = (*HALVES, "DOUBLE", *INTEGERS, "COMPLEX64", "COMPLEX128")
SHARES_AT_64M = {"NanMedian FLOAT, 10% NaN": 0.75, "Softmax FLOAT, first axis": 0.55}

CoreCase = partial(Case, cpu=1)


def logit(shape: Shape, dtype: str = "FLOAT") -> Case:
    arguments = (In(dtype, shape, "uniform"), -1, Out(dtype, shape))
    return CoreCase("Logit", arguments, "torch.logit(x, out=out)")


def logit_grad(shape: Shape) -> Case:
    arguments = (In("FLOAT", shape, "uniform"), In("FLOAT", shape), -1, Out("FLOAT", shape))
    return CoreCase("LogitGrad", arguments, "aten.logit_backward.grad_input(y, x, grad_input=out)")


def softmax(shape: Shape, dtype: str = "FLOAT", dim: int = -1, operator: str = "Softmax") -> Case:
    pytorch = {
        "Softmax": f"torch._softmax(x, {dim}, False, out=out)",
        "LogSoftmax": f"torch._log_softmax(x, {dim}, False, out=out)",
        "SoftmaxBackward": f"torch._softmax_backward_data(x, y, {dim}, x.dtype, grad_input=out)",
        "LogSoftmaxBackward": f"torch._log_softmax_backward_data(x, y, {dim}, x.dtype, out=out)",
    }[operator]
    inputs = [In(dtype, shape)]
    if operator.endswith("Backward"):
        inputs.append(In(dtype, shape, "uniform"))
    note = {-1: f"rows of {shape[-1]:,}", 0: "first axis", 1: "middle axis"}[dim]
    return CoreCase(operator, (*inputs, dim, Out(dtype, shape)), pytorch, note)


def logical(shape: Shape, dtype: str = "FLOAT", logic: str = "Or") -> Case:
    x, y = In(dtype, shape, "half zeros"), In(dtype, shape, "other half zeros")
    inputs, names = ((x,), "x") if logic == "Not" else ((x, y), "x, y")
    pytorch = f"torch.logical_{logic.lower()}({names}, out=out)"
    return CoreCase(f"Logical{logic}", (*inputs, Out("BOOL", shape)), pytorch)


def logical_in_place(shape: Shape, logic: str) -> Case:
    inputs, names = ((), "") if logic == "Not" else ((In("FLOAT", shape, "other half zeros"),), "x")
    arguments = (Out("FLOAT", shape, "half zeros"), *inputs)
    return CoreCase(f"InplaceLogical{logic}", arguments, f"out.logical_{logic.lower()}_({names})")


def exponential(shape: Shape, dtype: str = "FLOAT") -> Case:
    out = Out(dtype, shape)
    arguments = (out, out.count, 1, 7, 0)
    return CoreCase("SimThreadExponential", arguments, "out.exponential_()", random=True)


def median(shape: Shape, dtype: str = "FLOAT", data: str = "", operator: str = "NanMedian") -> Case:
    data = data or ("full range" if dtype in INTEGERS else "10% NaN")
    arguments = (In(dtype, shape, data), Out(dtype, ()))
    return CoreCase(operator, arguments, f"x.{operator.lower()}()", data)


def along_axis(operator: str, shape: Shape, dim: int) -> Case:
    """Kthvalue picks the lower quartile."""
    rest = (shape[0],) if dim == -1 else (shape[1],)
    x = In("FLOAT", shape, "10% NaN" if operator.startswith("Nan") else "3 x normal")
    where = (shape[dim] // 4, dim) if operator == "Kthvalue" else (dim,)
    arguments = (x, *where, False, Out("FLOAT", rest), Out("INT64", rest))
    function = operator.removesuffix("Dim").lower()
    pytorch = f"torch.{function}(x, {', '.join(map(str, where))}, out=outs)"
    note = f"rows of {shape[1]:,}" if dim == -1 else "first axis"
    return CoreCase(operator, arguments, pytorch, note)


def five(count: int) -> list[Case]:
    shape = rows(count, 1024)
    return [logit(shape), softmax(shape), logical(shape), exponential(shape), median(shape)]


def headline() -> Iterator[Case]:
    plain = ("PyTorch", "NumPy")
    for index, count in enumerate((K256, M64)):
        flat, wide = (count,), rows(count, 1024)
        cube = (64, 64, 64) if count == K256 else (256, 512, 512)
        table = [
            (logit(flat), plain, (2, 3)),
            (logit(flat, "FLOAT16"), plain, (2.2, 2.4)),
            (logit(flat, "BFLOAT16"), ("PyTorch",), (2.2, 2.4)),
            (softmax(wide), (*plain, "oneDNN"), (1.6, 1.9)),
            (softmax(square(count), dim=0), (*plain, "oneDNN"), (1.5, 2)),
            (softmax(cube, dim=1), (*plain, "oneDNN"), (1.5, 2)),
            *((softmax(wide, dtype), ("PyTorch", "oneDNN"), (1.3, 1.3)) for dtype in HALVES),
            (logical(flat), plain, (3, 1.5)),
            (logical(flat, "BOOL"), plain, (1, 1)),
            (exponential(flat), plain, (5, 8)),
            (median(flat), (*plain, "VQSelect"), (1.7, 4.5)),
            *((median(flat, t), (*plain, "VQSelect"), (1.7, 3.5)) for t in ("INT32", "INT64")),
        ]
        for case, peers, targets in table:
            case = replace(case, cpu_share=SHARES_AT_64M.get(case.name, 0) if count == M64 else 0)
            yield replace(case, peers=(*peers, LIMIT), cpu=targets[index], gpu=None)


def large_on_gpu() -> Iterator[Case]:
    flat = (M64,)
    for dtype in FLOATS:
        yield logit(flat, dtype).on_gpu_only()
        yield exponential(flat, dtype).on_gpu_only(share=0)
        yield logical(flat, dtype).on_gpu_only()
        yield softmax(rows(M64, 1024), dtype).on_gpu_only()
        yield softmax(square(M64), dtype).on_gpu_only()
        yield softmax(square(M64), dtype, dim=0).on_gpu_only(1.5, share=0)
        yield softmax((64, 128, 8192), dtype, dim=1).on_gpu_only(1.5, share=0)
        yield median(flat, dtype).on_gpu_only(5, share=0)
    yield logical(flat, "BOOL").on_gpu_only()


def two_threads() -> Iterator[Case]:
    for case in five(K256) + five(M64):
        yield replace(case, threads=2, peers=("PyTorch", "NumPy"))


def capped() -> Iterator[Case]:
    for count, target in ((K256, 3), (M64, 6.5)):
        for case in five(count):
            if case.random:
                case = replace(case, peers=("PyTorch", "NumPy"), cpu=target)
            yield replace(case, isa="avx2")


def layouts() -> Iterator[Case]:
    shape = square(M4)
    for layout in ("transposed", "stride 2", "misaligned"):
        for make in (logit, softmax, logical, exponential, median):
            case = make(shape).with_layout(layout)
            if make is softmax and layout == "stride 2":
                # PyTorch's kernel takes any output for a dense one.
                case = replace(case, pytorch="out.copy_(torch._softmax(x, -1, False, out=spare))")
            yield case
    either = logical(shape)
    x, y, out = either.arguments
    for note, small in (("a row", shape[1:]), ("a column", (shape[0], 1)), ("a scalar", ())):
        arguments = (x, replace(y, shape=small), out)
        yield replace(either, arguments=arguments, note=f"broadcasting {note}")
    for length in (2, 7, 64, 151_936):
        yield softmax(rows(M4, length))


def dtypes() -> Iterator[Case]:
    shape = rows(M4, 1024)
    yield softmax(shape, "DOUBLE")
    yield from (logical(shape, dtype) for dtype in LOGICAL_TYPES)
    yield from (exponential(shape, dtype) for dtype in HALVES)
    yield from (median(shape, dtype) for dtype in (*HALVES, *INTEGERS[:3]))


def relatives() -> Iterator[Case]:
    for count in (K256, M16):
        shape = rows(count, 1024)
        yield logit_grad(shape)
        for operator in ("LogSoftmax", "SoftmaxBackward", "LogSoftmaxBackward"):
            yield softmax(shape, operator=operator)
            yield softmax(square(count), dim=0, operator=operator)
        yield from (logical(shape, logic=logic) for logic in ("And", "Xor", "Not"))
        yield from (logical_in_place(shape, logic) for logic in ("Or", "And", "Not"))
        yield median(shape, data="3 x normal", operator="Median")
        for operator in ("MedianDim", "NanMedianDim", "Kthvalue"):
            yield along_axis(operator, shape, -1)
        yield along_axis("MedianDim", rows(count, 7), -1)
        yield along_axis("MedianDim", square(count), 0)


def latency() -> Iterator[Case]:
    for case in five(1024):
        yield replace(case, waits_each_call=True)


def median_inputs() -> Iterator[Case]:
    for count in (K256, M64):
        baseline = replace(median((count,)), peers=())
        for data in ("sorted", "constant", "two-valued", "99% NaN"):
            yield replace(median((count,), data=data), peers=(), baseline=baseline, most=2)


def scaling() -> Iterator[Case]:
    for small, large in zip(five(M64), five(10 * M64), strict=True):
        yield replace(large, peers=(), baseline=replace(small, peers=()), most=12)


def checker_on() -> Iterator[Case]:
    for case in [*five(K256), logical((K256,), "BOOL")]:  # the last is the quickest of all
        for waits, note in ((False, "queued"), (True, "waiting for each")):
            baseline = replace(case, peers=(), waits_each_call=waits, note=note)
            yield replace(baseline, checker="on", baseline=baseline, most=2)


def checker_off() -> Iterator[Case]:
    for case in five(K256) + five(1024):
        baseline = replace(case, peers=(), checker="absent")
        yield replace(baseline, checker="off", baseline=baseline, most=1.02)


SECTIONS: Sections = {
    HEADLINE: headline,
    LARGE_ON_GPU: large_on_gpu,
    "Two threads": two_threads,
    "Both sides capped to AVX2": capped,
    "Layouts and row lengths": layouts,
    "Other dtypes": dtypes,
    "Relatives": relatives,
    "Latency of one call and its wait": latency,
    "NanMedian against its time on random data": median_inputs,
    "Ten times the elements, against the time at 64M": scaling,
    "The checker on, against off": checker_on,
    "The checker off, against a build without its hooks": checker_off,
}
