"""Compares llama.cpp on Foothill with its own CPU back end, and exits with 1 on a mismatch."""

import argparse
import os
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from side import Continuation, Logits, Model, Setup, Side, status_under_checker

PROMPTS = (
    "The capital of France is",
    "def fibonacci(n):\n",
    "Tides rise and fall twice a day because the Moon pulls on the oceans, and more weakly so does"
    " the Sun. When the two line up, their pulls add and the tides are at their highest. Sailors"
    " have long kept tables of them, since",
)
TOKENS = 32
CHECKED_TOKENS = 8

# llama.cpp looks up embeddings and puts them together on the host, whatever the device.
ON_THE_HOST = {
    ("GET_ROWS", "token_embd.weight"),
    ("GET_ROWS", "position_embd.weight"),
    ("DUP", "inp_mixed_embd"),
    ("SET_ROWS", "node_1"),
}

# docs/llama.md derives these from the rounding that each side does.
F16_TOLERANCE = 0.01
INT8_TOLERANCE = 0.1
NEAR_TIE = 0.05

# Tokens in a batch, and batches.
WORKLOADS = {"prompt": (512, 1), "generation": (1, 64)}
# Lets the threads of the side that ran last stop spinning.
PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class Finding:
    passed: bool
    text: str


def relative_error(ours: Logits, theirs: Logits) -> float:
    """Root mean squares over the vocabulary, less each row's mean, which softmax ignores."""
    return float(np.sqrt((ours - theirs).var(axis=1).sum() / theirs.var(axis=1).sum()))


def compare_tokens(ours: Continuation, theirs: Continuation) -> Iterator[Finding]:
    same = np.equal(ours.tokens, theirs.tokens)
    print(f"     {same.sum()} of {same.size} tokens are the same: {ours.text!r}")
    for step in np.flatnonzero(~same):
        row = theirs.logits[step]
        gap = row[theirs.tokens[step]] - row[ours.tokens[step]]
        yield Finding(gap <= NEAR_TIE, f"token {step} differs at a gap of {gap:.4f} in logits")


@dataclass(frozen=True)
class Comparison:
    device: Side
    cpu: Side
    rounds: int

    def placement(self, setup: Setup) -> Iterator[Finding]:
        theirs = {node.back_end for node in self.cpu.call(setup, Model.nodes)}
        yield Finding(theirs == {"CPU"}, f"the CPU side runs on {sorted(theirs)}")
        nodes = self.device.call(setup, Model.nodes)
        left = {(node.operation, node.first_input) for node in nodes if node.back_end != "CANN0"}
        passed = left <= ON_THE_HOST
        passed &= any(node.name == "result_output" for node in nodes)
        yield Finding(passed, f"the device runs all nodes but {sorted(left)}")

    def results(self, setup: Setup) -> Iterator[Finding]:
        if setup.model.stem == "f16":
            yield from self._against(setup, setup, F16_TOLERANCE, same_tokens=True)
            return
        twin = Setup(setup.model.with_stem(f"{setup.model.stem}-as-f16"), setup.flash_attention)
        yield from self._against(setup, setup, INT8_TOLERANCE, same_tokens=False)
        yield from self._against(setup, twin, F16_TOLERANCE, same_tokens=False)

    def checker(self, setup: Setup) -> Iterator[Finding]:
        status = status_under_checker(setup, self.device.threads, PROMPTS, CHECKED_TOKENS)
        yield Finding(status == 0, f"under FOOTHILL_CHECK=strict the exit status is {status}")

    def speed(self, setup: Setup) -> Iterator[Finding]:
        for name, workload in WORKLOADS.items():
            turns = [self._turn(setup, *workload) for _ in range(1 + self.rounds)][1:]
            ours, theirs = map(statistics.median, zip(*turns, strict=True))
            ratios = [device / cpu for device, cpu in turns]
            print(
                f"     {name}: {ours:.0f} tokens/s against {theirs:.0f}, a ratio of"
                f" {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            )
        yield from ()

    def _against(
        self, setup: Setup, reference: Setup, tolerance: float, same_tokens: bool
    ) -> Iterator[Finding]:
        errors = []
        for prompt in PROMPTS:
            theirs = self.cpu.call(reference, Model.continuation, prompt, TOKENS, None)
            ours = self.device.call(setup, Model.continuation, prompt, TOKENS, theirs.tokens)
            errors.append(relative_error(ours.logits, theirs.logits))
            if same_tokens:
                yield from compare_tokens(ours, theirs)
        yield Finding(
            all(error <= tolerance for error in errors),
            f"logits differ from the CPU's for {reference.model.stem} by"
            f" {', '.join(f'{error:.2%}' for error in errors)}; at most {tolerance:.0%} is allowed",
        )

    def _turn(self, setup: Setup, batch: int, batches: int) -> tuple[float, float]:
        def rate(side: Side) -> float:
            time.sleep(PAUSE_SECONDS)
            return side.call(setup, Model.tokens_per_second, batch, batches)

        return rate(self.device), rate(self.cpu)


PARTS = {
    "placement": Comparison.placement,
    "results": Comparison.results,
    "checker": Comparison.checker,
    "speed": Comparison.speed,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as written by convert.py")
    for flag, choices in (
        ("--only", list(PARTS)),
        ("--weights", ["f16", "q8_0", "q4_0"]),
        ("--attention", ["plain", "flash"]),
    ):
        parser.add_argument(flag, nargs="+", choices=choices, default=choices)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=9, help="timed turns of each side")
    options = parser.parse_args()
    if min(options.threads, options.rounds) < 1:
        parser.error("--threads and --rounds must be at least 1")
    return options


def main() -> int:
    options = parse_arguments()
    setups = [
        Setup(options.folder / f"{weights}.gguf", attention == "flash")
        for weights in options.weights
        for attention in options.attention
    ]
    passed = True
    with Side(True, options.threads) as device, Side(False, options.threads) as cpu:
        comparison = Comparison(device, cpu, options.rounds)
        for setup in setups:
            print(setup, flush=True)
            for part in options.only:
                for finding in PARTS[part](comparison, setup):
                    print("ok  " if finding.passed else "FAIL", finding.text, flush=True)
                    passed &= finding.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
