"""What the checker costs, on the programs of checked.cc and on whole models in strict mode."""

import os
import statistics
import subprocess
from dataclasses import dataclass

import report
import whole_models
from case import FOOTHILL
from contest import Fault, Setup
from workloads import WORKLOADS, Workload

SECTION = "The checker's costs"
MEGABYTE = 1e6
MOST_FOR_A_MODEL = 2


@dataclass(frozen=True)
class Run:
    scenario: str
    launches: int
    check: str = "1"

    def measure(self, setup: Setup) -> tuple[float, float]:
        """The seconds, and the growth of the peak memory in bytes."""
        command = (setup.build / "bench" / "checked", self.scenario, str(self.launches))
        variables = {"FOOTHILL_CHECK": self.check, "LD_LIBRARY_PATH": str(setup.build / "lib64")}
        result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
        if result.returncode != 0:
            raise Fault(f"checked {self.scenario} failed: {result.stderr}")
        seconds, grown = map(float, result.stdout.split())
        return seconds, grown


@dataclass(frozen=True)
class Cost:
    name: str
    run: Run
    baseline: Run
    most: float | None  # times the baseline's time
    most_bytes: float | None = None

    @property
    def title(self) -> str:
        return f"{SECTION}: {self.name}"

    def cells(self, setup: Setup) -> dict[str, str]:
        turns = [
            (self.run.measure(setup), self.baseline.measure(setup)) for _ in range(setup.rounds)
        ]
        ours, theirs = ([seconds for seconds, _ in side] for side in zip(*turns, strict=True))
        grown = max(its_bytes for (_, its_bytes), _ in turns)
        memory = report.judged(grown / MEGABYTE, grown <= (self.most_bytes or grown))
        return times(self.name, ours, theirs, self.most) | {"Memory in MB": memory}


@dataclass(frozen=True)
class StrictModel:
    workload: Workload

    @property
    def name(self) -> str:
        return f"{self.workload.name}, in strict mode against the checker off"

    @property
    def title(self) -> str:
        return f"{SECTION}: {self.name}"

    def cells(self, setup: Setup) -> dict[str, str]:
        variables = whole_models.environments(setup.build / "toolkit")[FOOTHILL]
        sides = {mode: variables | {"FOOTHILL_CHECK": mode} for mode in ("strict", "0")}
        turns = whole_models.run(self.workload, setup, sides).turns
        return times(self.name, turns["strict"], turns["0"], MOST_FOR_A_MODEL)


def times(name: str, ours: list[float], theirs: list[float], most: float | None) -> dict[str, str]:
    ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
    return {
        "Case": name,
        "Time": report.duration(statistics.median(ours)),
        "Against": report.duration(statistics.median(theirs)),
        "Times as long": report.judged(ratio, ratio <= (most or ratio)),
        "At most": f"{most:g}" if most else "",
    }


def small_launches(scenario: str, how: str, check: str = "1") -> Cost:
    name = f"100,000 launches on 16 elements, {how}, against the checker off"
    run, baseline = (Run(scenario, 100_000, mode) for mode in (check, "0"))
    return Cost(name, run, baseline, most=4 if check == "1" else None)


COSTS: list[Cost | StrictModel] = [
    small_launches("described", "with new descriptors"),
    small_launches("kept", "with the same descriptors"),
    small_launches("waited", "waiting for each"),
    small_launches("moving", "at new addresses"),
    small_launches("described", "in strict mode", "strict"),
    Cost(
        "12,000 columns on two streams in turn, against one stream",
        Run("alternating-columns", 12_000),
        Run("columns", 12_000),
        most=3,
    ),
    Cost(
        "800 held launches on two streams, against the checker off",
        Run("held", 800),
        Run("held", 800, "0"),
        most=None,
        most_bytes=40 * MEGABYTE,
    ),
    Cost(
        "8,000 held launches on two streams, against 800",
        Run("held", 8000),
        Run("held", 800),
        most=15,
    ),
    *(StrictModel(workload) for workload in WORKLOADS if not workload.autocast),
]
