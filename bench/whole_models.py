"""Times whole models through torch-npu beside PyTorch's CPU device, and notes their peak memory."""

import statistics
import subprocess
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import report
from case import FOOTHILL, NOISE, PYTORCH
from contest import SPIN_SECONDS, Fault, Process, Setup
from workloads import MOST_MEMORY, THREADS, Workload

WARM_UPS = 2  # The second is the first in which an optimiser has its state.


@dataclass(frozen=True)
class ModelResult:
    workload: Workload
    turns: dict[str, list[float]]
    peak_bytes: dict[str, int]  # of the process, beyond what it took to start

    @property
    def ratio(self) -> float:
        pairs = zip(self.turns[PYTORCH], self.turns[FOOTHILL], strict=True)
        return statistics.median(theirs / ours for theirs, ours in pairs)

    @property
    def memory_ratio(self) -> float:
        return self.peak_bytes[FOOTHILL] / self.peak_bytes[PYTORCH]

    @property
    def met(self) -> bool:
        return self.ratio >= NOISE * (self.workload.target or 0)

    def cells(self) -> dict[str, str]:
        target = self.workload.target
        return {
            "Case": self.workload.name,
            **{name: report.duration(statistics.median(its)) for name, its in self.turns.items()},
            "Times faster": report.judged(self.ratio, self.met),
            "Target": f"{target:g}" if target else "",
            "Peak memory": f"{self.peak_bytes[FOOTHILL] >> 20:,} MiB",
            "Times as much": report.judged(self.memory_ratio, self.memory_ratio <= MOST_MEMORY),
        }


def environments(toolkit: Path) -> dict[str, dict[str, str]]:
    """Foothill's is what set_env.sh makes of ours."""
    script = ("bash", "-c", '. "$0" && env -0', toolkit / "set_env.sh")
    entries = subprocess.run(script, stdout=subprocess.PIPE, text=True, check=True).stdout
    variables = dict(entry.split("=", 1) for entry in entries.split("\0") if entry)
    common = {"OMP_NUM_THREADS": str(THREADS), "TRANSFORMERS_VERBOSITY": "error"}
    on_device = {"FOOTHILL_BENCH_TORCH_DEVICE": "npu", "TORCH_DEVICE_BACKEND_AUTOLOAD": "1"}
    return {
        FOOTHILL: variables | common | on_device,
        PYTORCH: common | {"FOOTHILL_BENCH_TORCH_DEVICE": "cpu"},
    }


def check_agreement(workload: Workload, processes: dict[str, Process]) -> None:
    """Dropout differs between the devices. Under autocast, so may a near tie between tokens."""
    if workload.autocast and workload.task == "generation":
        return
    ours, theirs = (process.ask("read") for process in processes.values())
    error, size = np.abs(ours - theirs).mean(), np.abs(theirs).mean()
    tolerance = 0.05 if workload.autocast or workload.task == "training step" else 0.001
    if not error <= tolerance * size:
        raise Fault(f"{workload.title}: the results differ by a mean of {error:.3g} in {size:.3g}")


def run(workload: Workload, setup: Setup, sides: dict[str, dict[str, str]]) -> ModelResult:
    """Each of the two sides gets a new process with its variables, so no earlier memory counts."""
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(closing(Process(name, "model", environment)))
            for name, environment in sides.items()
        }
        for process in processes.values():
            process.ask("version")
            process.ask("watch_memory")
            process.ask("prepare", workload, setup.data)
        check_agreement(workload, processes)
        turns: dict[str, list[float]] = {name: [] for name in processes}
        for _ in range(WARM_UPS - 1 + setup.rounds):
            for name, process in processes.items():
                time.sleep(SPIN_SECONDS)
                turns[name].append(process.ask("run", 1))
        return ModelResult(
            workload,
            {name: its[-setup.rounds :] for name, its in turns.items()},
            {name: process.ask("grown_memory") for name, process in processes.items()},
        )
