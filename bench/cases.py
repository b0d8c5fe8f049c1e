"""What is timed: the operands of each case, its peers and its target."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

K256 = 1 << 18
M4 = 1 << 22
M64 = 1 << 26

HALVES = ("FLOAT16", "BFLOAT16")
INTEGERS = ("UINT8", "INT8", "INT16", "INT32", "INT64")
LOGICAL_TYPES = (*HALVES, "DOUBLE", *INTEGERS, "COMPLEX64", "COMPLEX128")

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Operand:
    dtype: str
    shape: Shape
    data: str = "zeros"  # a distribution of inputs.py
    layout: str = "dense"  # or transposed, stride 2, misaligned

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def strides(self) -> Shape:
        axes = range(len(self.shape))
        if self.layout == "transposed":
            return tuple(math.prod(self.shape[:axis]) for axis in axes)
        step = 2 if self.layout == "stride 2" else 1
        return tuple(step * math.prod(self.shape[axis + 1 :]) for axis in axes)

    @property
    def offset(self) -> int:
        return int(self.layout == "misaligned")

    @property
    def storage(self) -> int:
        return self.count * (2 if self.layout == "stride 2" else 1) + self.offset


@dataclass(frozen=True)
class Case:
    """An operator without its aclnn prefix. An in-place operator has selfRef as its output."""

    operator: str
    inputs: tuple[Operand, ...]
    outputs: tuple[Operand, ...]
    note: str = ""
    dim: int = -1
    section: str = ""
    peers: tuple[str, ...] = ("PyTorch",)
    target: float = 1  # times faster than the best peer
    threads: int = 1
    isa: str = ""
    waits_each_call: bool = False
    checker: str = "off"  # or on, or absent: a build of the library without the checker's hooks
    # Another case of the section, and the most that this one may take in units of that one's time.
    baseline: "Case | None" = None
    most: float = 0
    numbers: tuple[int, ...] = ()  # further arguments of the operator

    @property
    def main(self) -> Operand:
        return (self.inputs or self.outputs)[0]

    @property
    def k(self) -> int:
        """Kthvalue picks the lower quartile."""
        return self.main.shape[self.dim] // 4 if self.operator == "Kthvalue" else 0

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [f"{self.operator} {self.main.dtype}", self.note]))

    @property
    def size(self) -> str:
        count = self.main.count
        for unit, suffix in ((1 << 20, "M"), (1 << 10, "K")):
            if count >= unit:
                return f"{count / unit:.0f}{suffix}"
        return str(count)

    def with_layout(self, layout: str) -> "Case":
        """The layout goes to the first operand; stride 2 and misalignment to all with a shape."""

        def lay(operands: tuple[Operand, ...]) -> tuple[Operand, ...]:
            return tuple(
                replace(operand, layout=layout)
                if operand is self.main or (layout != "transposed" and operand.shape)
                else operand
                for operand in operands
            )

        return replace(self, inputs=lay(self.inputs), outputs=lay(self.outputs), note=layout)


def square(count: int) -> Shape:
    return (math.isqrt(count),) * 2


def rows(count: int, length: int) -> Shape:
    return (max(count // length, 1), length)


def logit(shape: Shape, dtype: str = "FLOAT") -> Case:
    return Case("Logit", (Operand(dtype, shape, "uniform"),), (Operand(dtype, shape),))


def softmax(shape: Shape, dtype: str = "FLOAT", dim: int = -1, operator: str = "Softmax") -> Case:
    inputs = [Operand(dtype, shape, "3 x normal")]
    if operator.endswith("Backward"):
        inputs.append(Operand(dtype, shape, "uniform"))
    note = {-1: f"rows of {shape[-1]:,}", 0: "first axis", 1: "middle axis"}[dim]
    return Case(operator, tuple(inputs), (Operand(dtype, shape),), note, dim)


def logical(shape: Shape, dtype: str = "FLOAT", operator: str = "LogicalOr") -> Case:
    first, second = Operand(dtype, shape, "half zeros"), Operand(dtype, shape, "other half zeros")
    inputs = (first,) if operator.endswith("Not") else (first, second)
    if operator.startswith("Inplace"):
        return Case(operator, inputs[1:], (first,))
    return Case(operator, inputs, (Operand("BOOL", shape),))


def exponential(shape: Shape, dtype: str = "FLOAT") -> Case:
    return Case("SimThreadExponential", (), (Operand(dtype, shape),))


def median(shape: Shape, dtype: str = "FLOAT", data: str = "", operator: str = "NanMedian") -> Case:
    data = data or ("full range" if dtype in INTEGERS else "10% NaN")
    return Case(operator, (Operand(dtype, shape, data),), (Operand(dtype, ()),), data)


def along_axis(operator: str, shape: Shape, dim: int) -> Case:
    rest = (shape[0],) if dim == -1 else (shape[1],)
    source = Operand("FLOAT", shape, "10% NaN" if operator.startswith("Nan") else "3 x normal")
    note = f"rows of {shape[1]:,}" if dim == -1 else "first axis"
    return Case(operator, (source,), (Operand("FLOAT", rest), Operand("INT64", rest)), note, dim)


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
            yield replace(case, peers=(*peers, "limit"), target=targets[index])


def two_threads() -> Iterator[Case]:
    for case in five(K256) + five(M64):
        yield replace(case, threads=2, peers=("PyTorch", "NumPy"))


def capped() -> Iterator[Case]:
    for case in five(K256) + five(M64):
        yield replace(case, isa="avx2")


def layouts() -> Iterator[Case]:
    shape = square(M4)
    for layout in ("transposed", "stride 2", "misaligned"):
        for make in (logit, softmax, logical, exponential, median):
            yield make(shape).with_layout(layout)
    either = logical(shape)
    for note, small in (("a row", shape[1:]), ("a column", (shape[0], 1)), ("a scalar", ())):
        inputs = (either.inputs[0], replace(either.inputs[1], shape=small))
        yield replace(either, inputs=inputs, note=f"broadcasting {note}")
    for length in (2, 7, 64, 151_936):
        yield softmax(rows(M4, length))


def dtypes() -> Iterator[Case]:
    shape = rows(M4, 1024)
    yield softmax(shape, "DOUBLE")
    yield from (logical(shape, dtype) for dtype in LOGICAL_TYPES)
    yield from (exponential(shape, dtype) for dtype in HALVES)
    yield from (median(shape, dtype) for dtype in (*HALVES, *INTEGERS[:3]))


def relatives() -> Iterator[Case]:
    for count in (K256, M4 * 4):
        shape = rows(count, 1024)
        inputs = (Operand("FLOAT", shape, "uniform"), Operand("FLOAT", shape, "3 x normal"))
        yield Case("LogitGrad", inputs, (Operand("FLOAT", shape),))
        for operator in ("LogSoftmax", "SoftmaxBackward", "LogSoftmaxBackward"):
            yield softmax(shape, operator=operator)
            yield softmax(square(count), dim=0, operator=operator)
        for operator in ("LogicalAnd", "LogicalXor", "LogicalNot"):
            yield logical(shape, operator=operator)
        for operator in ("InplaceLogicalOr", "InplaceLogicalAnd", "InplaceLogicalNot"):
            yield logical(shape, operator=operator)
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


SECTIONS = {
    "One thread": headline,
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


def all_cases() -> list[Case]:
    return [replace(case, section=name) for name, cases in SECTIONS.items() for case in cases()]
