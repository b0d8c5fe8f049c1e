"""Times operators beside PyTorch and a device-to-device copy, and holds them to their targets."""

import argparse
import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import torch

from acl import Foothill

SHARE_OF_COPY = 0.85
BATCH_SECONDS = 0.01
NOT_JUDGED = "results agree; no GPU to judge speed on"


@dataclass(frozen=True)
class Case:
    operator: str
    note: str
    arguments: tuple[torch.Tensor | int | float, ...]
    out: torch.Tensor
    peer: Callable[[], torch.Tensor]
    least_speedup: float = 1
    least_share: float = 0

    @property
    def bytes_moved(self) -> int:
        return sum(int(a.nbytes) for a in self.arguments if isinstance(a, torch.Tensor))


def softmax(x: torch.Tensor, shape: tuple[int, ...], dim: int) -> Case:
    x = x.view(shape)
    out = torch.empty_like(x)
    peer = partial(torch._softmax, x, dim, False, out=torch.empty_like(x))
    targets = (1, SHARE_OF_COPY) if dim == len(shape) - 1 else (1.5, 0)
    return Case("Softmax", f"{shape}, axis {dim}", (x, dim, out), out, peer, *targets)


def cases(count: int, dtype: torch.dtype, device: str) -> Iterator[Case]:
    def uniform() -> torch.Tensor:
        return torch.rand(count, device=device)

    x = uniform().clamp_(2**-10, 0.99).to(dtype)
    out, theirs = torch.empty_like(x), torch.empty_like(x)
    peer = partial(torch.logit, x, out=theirs)
    yield Case("Logit", "", (x, -1.0, out), out, peer, 1, SHARE_OF_COPY)

    yield Case("SimThreadExponential", "", (out, count, 1.0, 7, 0), out, theirs.exponential_)

    for kind in (dtype, torch.bool) if dtype == torch.float32 else (dtype,):
        a, b = ((uniform() < 0.5).to(kind) for _ in range(2))
        either = torch.empty_like(a, dtype=torch.bool)
        peer = partial(torch.logical_or, a, b, out=torch.empty_like(either))
        yield Case("LogicalOr", "", (a, b, either), either, peer, 1, SHARE_OF_COPY)

    x = (3 * torch.randn(count, device=device)).to(dtype)
    side = math.isqrt(count)
    root = math.isqrt(side)
    yield softmax(x, (count // 1024, 1024), 1)
    yield softmax(x, (side, side), 1)
    yield softmax(x, (side, side), 0)
    yield softmax(x, (root, root, side), 1)

    x = x.masked_fill(uniform() < 0.1, math.nan)
    median = x.new_empty(())
    yield Case("NanMedian", "10% NaN", (x, median), median, x.nanmedian, 5)


@dataclass(frozen=True)
class Contestant:
    launch: Callable[[], object]
    wait: Callable[[], None]

    def seconds(self, batch: int) -> float:
        start = time.perf_counter()
        for _ in range(batch):
            self.launch()
        self.wait()
        return (time.perf_counter() - start) / batch


def race(contestants: list[Contestant], rounds: int) -> list[float]:
    """The median time of a call for each. They take turns, after a call that warms up."""
    for contestant in contestants:
        contestant.seconds(1)
    batches = [math.ceil(BATCH_SECONDS / contestant.seconds(1)) for contestant in contestants]
    times = [list(map(Contestant.seconds, contestants, batches)) for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def agrees(case: Case) -> bool:
    """Whether both did the same work. The suites, not this, judge accuracy."""
    ours, theirs = case.out.float(), case.peer().float()
    if case.operator == "SimThreadExponential":
        ours, theirs = ours.mean(), theirs.mean()
    floor = 0.01 if case.operator == "Logit" else 1e-7
    return bool(torch.allclose(ours, theirs, rtol=0.03, atol=floor))


def verdict(case: Case, speedup: float, share: float) -> str:
    if not agrees(case):
        return "RESULTS DIFFER"
    if not case.out.is_cuda:
        return NOT_JUDGED
    return "met" if speedup >= case.least_speedup and share >= case.least_share else "MISSED"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="PyTorch's; cpu suits the emulator")
    parser.add_argument("--side", type=int, default=128, help="the 4th root of the element count")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    count = options.side**4
    if count % 1024 != 0 or min(options.side, options.rounds) < 1:
        parser.error("expected a --side that is a multiple of 8, and at least one round")

    foothill = Foothill()
    wait = getattr(torch, options.device).synchronize
    source = torch.rand(count, device=options.device)
    copy = Contestant(partial(torch.empty_like(source).copy_, source), wait)
    name = torch.cuda.get_device_name() if options.device == "cuda" else "No GPU"
    print(f"{name}, PyTorch {torch.__version__}, {count:,} elements\n")
    print("| Case | ms | PyTorch's ms | Speed-up | Copy's GB/s | Of that | Target | Verdict |")
    print("|---" * 8 + "|")

    verdicts = []
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        for case in cases(count, dtype, options.device):
            wait()
            with foothill.arguments(*case.arguments) as arguments:
                us = Contestant(partial(foothill.launch, case.operator, arguments), foothill.wait)
                ours, theirs, copied = race([us, Contestant(case.peer, wait), copy], options.rounds)
            bandwidth = 2 * source.nbytes / copied
            share = case.bytes_moved / ours / bandwidth
            verdicts.append(verdict(case, theirs / ours, share))
            first = torch.as_tensor(case.arguments[0])
            print(
                f"| {case.operator} {str(first.dtype).removeprefix('torch.')} {case.note} "
                f"| {ours * 1e3:.3f} | {theirs * 1e3:.3f} | {theirs / ours:.2f} "
                f"| {bandwidth / 1e9:.0f} | {share:.0%} | {case.least_speedup}"
                f"{f' and {case.least_share:.0%}' if case.least_share else ''} | {verdicts[-1]} |"
            )
    print(f"\n{verdicts.count('met')} of {len(verdicts)} targets met")
    return 0 if set(verdicts) <= {"met", NOT_JUDGED} else 1


if __name__ == "__main__":
    sys.exit(main())
