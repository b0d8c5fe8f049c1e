"""Times the contestants of a case in turns, so that all meet the same state of the machine.

Each has its own process, so that none meets the threads or the memory of another.
"""

import os
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import inputs
from case import FOOTHILL, LIMIT, NOISE, PYTORCH, Case

BASELINE = "baseline"  # Foothill, on the case's baseline
BASE = "base"  # another build of Foothill
MODULES = {
    **dict.fromkeys((FOOTHILL, BASELINE, BASE), "foothill"),
    PYTORCH: "pytorch",
    "NumPy": "numpy_passes",
    "oneDNN": "onednn",
    "VQSelect": "vqselect",
    LIMIT: "bandwidth",
}
LONG_TURN_SECONDS = 0.3  # evens out noise by itself, so three such turns are enough
SPIN_SECONDS = 0.02  # longer than OpenMP's threads spin before they sleep


class Fault(Exception):
    """A contestant failed, or the results differ."""


@dataclass(frozen=True)
class Setup:
    build: Path
    data: Path  # a folder for the inputs
    rounds: int
    device: str
    torch_device: str
    onednn: Path | None
    base: Path | None


@dataclass
class Result:
    case: Case
    device: str
    turns: dict[str, list[float]] = field(default_factory=dict)  # seconds for one call
    extra_bytes: int = 0  # Foothill's growth in resident memory, workspace included
    fault: str = ""  # A case with a fault has no turns.

    @property
    def seconds(self) -> dict[str, float]:
        return {name: statistics.median(turns) for name, turns in self.turns.items()}

    @property
    def best_peer(self) -> str:
        return min(self.seconds.keys() - {FOOTHILL, LIMIT}, key=self.seconds.__getitem__)

    @property
    def ratio(self) -> float:
        """Times faster than the best peer, or else times the baseline's or the allowed time."""
        if self.case.most_seconds:
            return self.seconds[FOOTHILL] / self.case.most_seconds
        faster = self.seconds[self.best_peer] / self.seconds[FOOTHILL]
        return 1 / faster if self.case.baseline else faster

    @property
    def share(self) -> float:
        return self.seconds[LIMIT] / self.seconds[FOOTHILL]

    @property
    def target(self) -> float:
        return self.case.target(self.device) or 0

    @property
    def least_share(self) -> float:
        return self.case.gpu_share if self.device == "cuda" else self.case.cpu_share

    @property
    def met(self) -> bool:
        allowance = NOISE if self.device == "cpu" else 1
        if self.case.baseline or self.case.most_seconds:
            return self.ratio * allowance <= (self.case.most or 1)
        return self.ratio >= allowance * self.target and (
            not self.least_share or self.share >= allowance * self.least_share
        )


class Process:
    def __init__(self, name: str, module: str, environment: dict[str, str]) -> None:
        self.name = name
        self.failed = False
        # Some machines name an old core for OpenBLAS, which would slow NumPy down.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        inherited.pop("FOOTHILL_THREADS", None)
        inherited["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"  # which would start torch-npu
        self.child = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("worker.py"), module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | environment,
        )

    def ask(self, method: str, *arguments: object) -> Any:
        """Calls a method of the Worker."""
        assert self.child.stdin and self.child.stdout
        with suppress(BrokenPipeError):
            self.child.stdin.write(pickle.dumps((method, arguments)))
            self.child.stdin.flush()
        try:
            error, value = pickle.load(self.child.stdout)
        except EOFError:
            error, value = f"its process ended with status {self.child.wait()}", None
        if error:
            self.failed = True
            self.close()
            raise Fault(f"{self.name} failed: {error}")
        return value

    def close(self) -> None:
        if self.child.returncode is None:
            self.child.communicate()


class Contest:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.processes: dict[tuple[str, int, str, str], Process] = {}
        self.versions: dict[str, str] = {}

    def environment(self, name: str, threads: int, isa: str, checker: str) -> dict[str, str]:
        setup = self.setup
        library = (setup.base if setup.base and name == BASE else setup.build) / "lib64"
        library /= "libascendcl.so"
        if checker == "absent":
            library = setup.build / "bench" / "libwithout_hooks.so"
        environment = {
            "FOOTHILL_BACKEND": setup.device,
            "FOOTHILL_BENCH_BUILD": str(setup.build),
            "FOOTHILL_BENCH_LIBRARY": str(library),
            "FOOTHILL_BENCH_TORCH_DEVICE": setup.torch_device,
            "FOOTHILL_CHECK": "1" if checker == "on" else "0",
            "OMP_NUM_THREADS": str(threads),
            "OPENBLAS_NUM_THREADS": "1",
        }
        if isa:
            environment |= {"FOOTHILL_ISA": isa, "ATEN_CPU_CAPABILITY": isa}
            environment["MKL_ENABLE_INSTRUCTIONS"] = isa.upper()  # PyTorch's logarithm
        if name == "oneDNN":
            environment["LD_LIBRARY_PATH"] = str(setup.onednn)
        return environment

    def process(self, name: str, threads: int = 1, isa: str = "", checker: str = "off") -> Process:
        key = (name, threads, isa, checker)
        if key not in self.processes or self.processes[key].failed:
            on_gpu = self.setup.device == "cuda"
            module = "device_copy" if on_gpu and name == LIMIT else MODULES[name]
            self.processes[key] = Process(name, module, self.environment(*key))
            version = self.processes[key].ask("version")
            if version and name != BASELINE:
                self.versions.setdefault(name, version)
        return self.processes[key]

    def entries(self, case: Case) -> dict[str, Case]:
        """The contestants, with the case that each runs."""
        if self.setup.base:
            return {FOOTHILL: case, BASE: case}
        if case.baseline:
            return {FOOTHILL: case, BASELINE: case.baseline}
        peers = [
            name
            for name in case.peers
            if (self.setup.device == "cpu" or name in (PYTORCH, LIMIT))
            and (self.setup.onednn or name != "oneDNN")
        ]
        return dict.fromkeys((FOOTHILL, *peers), case)

    def run(self, case: Case) -> Result:
        """A process that fails is replaced, so that one fault does not spoil the later cases."""
        result = Result(case, self.setup.device)
        ready: dict[str, Process] = {}
        try:
            for name, entry in self.entries(case).items():
                for operand in (*entry.operands(), *(entry.forward or entry).operands()):
                    inputs.save(operand, self.setup.data)
                process = self.process(name, entry.threads, case.isa, entry.checker)
                if process.ask("prepare", entry, self.setup.data):
                    ready[name] = process
            if case.baseline:
                ready[FOOTHILL].ask("watch_memory")
            for process in ready.values():
                process.ask("run", 1)
            if case.comparable or self.setup.base:
                check_agreement(case, {n: ready[n] for n in ready.keys() - {LIMIT, BASELINE}})
            with busy_cores() if case.surroundings == "busy" else nullcontext():
                result.turns = self.take_turns(case, ready)
            if case.baseline:
                result.extra_bytes = ready[FOOTHILL].ask("grown_memory")
        except Fault as fault:
            result.fault = str(fault)
        for process in ready.values():
            if not process.failed:
                process.ask("release")
        return result

    def take_turns(self, case: Case, ready: dict[str, Process]) -> dict[str, list[float]]:
        batches = {name: process.ask("batch") for name, process in ready.items()}
        if self.setup.base:  # Both builds then share one wait among as many calls.
            batches = dict.fromkeys(batches, max(batches.values()))
        turns: dict[str, list[float]] = {name: [] for name in ready}
        for round_ in range(self.setup.rounds):
            long = {n for n in ready if round_ >= 3 and min(turns[n]) > LONG_TURN_SECONDS}
            if self.setup.base and long:  # Both builds have the same number of turns.
                break
            for name in (name for name in ready if name not in long):
                time.sleep(SPIN_SECONDS if case.threads > 1 else 0)
                turns[name].append(ready[name].ask("turn", batches[name]))
        return turns

    def close(self) -> None:
        """Later cases get new processes."""
        while self.processes:
            self.processes.popitem()[1].close()


@contextmanager
def busy_cores() -> Iterator[None]:
    jobs = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for job in jobs:
            job.kill()
            job.wait()


def check_agreement(case: Case, processes: dict[str, Process]) -> None:
    """Tells whether all did the same work. The test suites, not this, judge accuracy."""
    samples = {name: process.ask("sample", case) for name, process in processes.items()}
    ours = samples.pop(FOOTHILL)
    for name, theirs in samples.items():
        # Both may overflow, or find only NaN in a row.
        kept = np.isfinite(theirs) | ((ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs)))
        if not kept.any():
            raise Fault(f"every result overflows, here and in {name}; expected other input data")
        if case.random:
            error, tolerance = abs(ours.mean() - theirs.mean()), 0.15
        else:
            error, tolerance = np.abs(ours[kept] - theirs[kept]).mean(), 0.01
        size = np.abs(theirs[kept]).mean()
        if not error <= tolerance * size < np.inf:
            raise Fault(f"the results differ from {name}'s by a mean of {error:.3g} in {size:.3g}")
