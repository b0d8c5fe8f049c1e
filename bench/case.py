"""A row of the benchmark's table. The rows are in cases/."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

K256 = 1 << 18
M4 = 1 << 22
M16 = 1 << 24
M64 = 1 << 26

HALVES = ("FLOAT16", "BFLOAT16")
FLOATS = ("FLOAT", *HALVES)

FOOTHILL = "Foothill"
PYTORCH = "PyTorch"
LIMIT = "limit"  # moves the case's bytes and computes nothing

NOISE = 0.95  # So much of a target passes on a CPU.
TIE = 0.97  # On a GPU, most cases tie at the memory's bandwidth.
NEAR_THE_LIMIT = 0.85
LARGE_ON_GPU = "Large tensors on a GPU"  # a section to which every family adds

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Operand:
    dtype: str
    shape: Shape
    data: str  # a distribution of inputs.py
    layout: str = "dense"  # or transposed, channels last, stride 2, misaligned

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def step(self) -> int:
        return 2 if self.layout == "stride 2" else 1

    @property
    def strides(self) -> Shape:
        axes = range(len(self.shape))
        if self.layout == "transposed":
            return tuple(math.prod(self.shape[:axis]) for axis in axes)
        if self.layout == "channels last":
            images, _, *plane = (math.prod(self.shape[axis + 1 :]) for axis in axes)
            return (images, 1, *(stride * self.shape[1] for stride in plane))
        return tuple(self.step * math.prod(self.shape[axis + 1 :]) for axis in axes)

    @property
    def offset(self) -> int:
        return int(self.layout == "misaligned")

    @property
    def storage(self) -> int:
        return self.count * self.step + self.offset


@dataclass(frozen=True)
class In(Operand):
    data: str = "3 x normal"


@dataclass(frozen=True)
class Out(Operand):
    """A tensor that the operator writes. An in-place operator also reads it."""

    data: str = "zeros"


@dataclass(frozen=True)
class Same:
    """Another descriptor of the output with this number, for a plain form that runs in place."""

    output: int = 0


@dataclass(frozen=True)
class Saved:
    """The output with this number of the case's forward pass."""

    output: int


@dataclass(frozen=True)
class Case:
    """One call of an operator, which is named without its aclnn prefix.

    `arguments` follow phase one's prototype, without the last two. A tensor is an In, an Out, a
    Same or a Saved, a list or an array is a tuple, a scalar is a number, a dtype is its name,
    and null is None.

    `pytorch` is an expression whose value, or the first tensor in it, is the first output. It can
    use the inputs x, y and z (or `inputs`), the first output `out` (or `outs`), a dense tensor
    `spare` of that output's shape, `torch`, `aten`, `F` for torch.nn.functional and `nn` for
    torch._C._nn. It can also use `saved`, the value of the forward pass's expression, and whatever
    `setup` defines. Inputs of one dtype, size and distribution hold the same data, in the forward
    pass too.
    """

    operator: str
    arguments: tuple[Any, ...]
    pytorch: str
    note: str = ""
    # The targets, in times faster than the best peer. None leaves the case out on that device.
    cpu: float | None = 1 / 1.1
    gpu: float | None = TIE
    # The least shares of the limit's speed.
    cpu_share: float = 0
    gpu_share: float = 0
    section: str = ""
    peers: tuple[str, ...] = (PYTORCH,)
    main_input: int = 0  # the input whose dtype and size name the case
    random: bool = False  # The contestants draw different numbers.
    comparable: bool = True  # The contestants' first outputs have one meaning.
    updates: bool = False  # The first output is also read, which Inplace or a Same implies.
    resizes: bool = False  # The outputs are the last arguments, and the data decides their shapes.
    forward: "Case | None" = None  # runs once beforehand, and is not timed
    setup: str = ""  # statements that PyTorch runs once beforehand
    threads: int = 1
    # What else has the cores: "one core" confines all threads to one once they have started, "busy"
    # has a spinning process on each, and "second team" an idle OpenMP team in the process.
    surroundings: str = ""
    counts_cpu_time: bool = False  # of all the process's threads, in place of the time that passes
    describes: bool = False  # Each call creates and destroys the descriptors of its tensors.
    most_seconds: float = 0  # Unless 0, this is the target, and the case has no peer.
    isa: str = ""
    waits_each_call: bool = False
    checker: str = "off"  # or on, or absent: a build of the library without the checker's hooks
    # Another case of the section, and the most that this one may take in units of that one's time.
    baseline: "Case | None" = None
    most: float = 0

    def items(self) -> Iterator[Any]:
        for argument in self.arguments:
            yield from argument if isinstance(argument, tuple) else (argument,)

    def operands(self) -> Iterator[Operand]:
        return (item for item in self.items() if isinstance(item, Operand))

    @property
    def in_place(self) -> bool:
        aliases = any(isinstance(item, Same) for item in self.items())
        return self.updates or aliases or self.operator.startswith("Inplace")

    @property
    def inputs(self) -> tuple[Operand, ...]:
        return tuple(operand for operand in self.operands() if isinstance(operand, In))

    @property
    def outputs(self) -> tuple[Operand, ...]:
        return tuple(operand for operand in self.operands() if isinstance(operand, Out))

    @property
    def main(self) -> Operand:
        return (self.inputs or self.outputs)[self.main_input]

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

    @property
    def title(self) -> str:
        """No two cases have the same."""
        return f"{self.section}: {self.name}, {self.size}"

    def target(self, device: str) -> float | None:
        if device == "cpu":
            return self.cpu
        varies_the_cpu = self.threads > 1 or self.isa or self.baseline or self.most_seconds
        return None if varies_the_cpu else self.gpu

    def with_layout(self, layout: str) -> "Case":
        """The layout goes to the main operand; stride 2 and misalignment to all with a shape."""
        arguments = tuple(
            replace(argument, layout=layout)
            if argument is self.main
            or (layout != "transposed" and isinstance(argument, Operand) and argument.shape)
            else argument
            for argument in self.arguments
        )
        return replace(self, arguments=arguments, note=layout)

    def on_gpu_only(self, target: float = TIE, share: float = NEAR_THE_LIMIT) -> "Case":
        return replace(self, cpu=None, gpu=target, gpu_share=share, peers=(PYTORCH, LIMIT))


Sections = dict[str, Callable[[], Iterator[Case]]]


def square(count: int) -> Shape:
    return (math.isqrt(count),) * 2


def rows(count: int, length: int) -> Shape:
    return (max(count // length, 1), length)
