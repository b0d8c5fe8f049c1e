"""Times the contestants of a case in turns, so that all meet the same state of the machine.

Each has its own process. In one they would share an OpenMP runtime, which stops spinning once it
has more threads than cores, and so would time none of them as its users see it.
"""

import math
import os
import pickle
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inputs
from cases import Case

US = "Foothill"
LIMIT = "limit"
BASELINE = "baseline"
LONG_TURN_SECONDS = 0.3  # evens out noise by itself, so three such turns are enough
SPIN_SECONDS = 0.02  # longer than OpenMP's threads spin before they sleep


@dataclass
class Result:
    case: Case
    turns: dict[str, list[float]]  # each contestant's seconds for one call
    extra_bytes: int  # Foothill's growth in resident memory, workspace included

    @property
    def seconds(self) -> dict[str, float]:
        """The fastest turns, which other users of the machine disturbed least."""
        return {name: min(turns) for name, turns in self.turns.items()}

    @property
    def best_peer(self) -> str:
        return min(self.seconds.keys() - {US, LIMIT}, key=self.seconds.__getitem__)

    @property
    def ratio(self) -> float:
        """Times faster than the best peer or, for a case with a baseline, times its time."""
        faster = self.seconds[self.best_peer] / self.seconds[US]
        return 1 / faster if self.case.baseline else faster

    @property
    def met(self) -> bool:
        return (
            self.ratio <= self.case.most if self.case.baseline else self.ratio >= self.case.target
        )


class Process:
    def __init__(self, name: str, environment: dict[str, str]) -> None:
        self.name = name
        # Some machines name an old core for OpenBLAS, which would slow NumPy down.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        self.child = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("worker.py"), name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=inherited | environment,
        )

    def ask(self, method: str, *arguments: object) -> Any:
        assert self.child.stdin and self.child.stdout
        pickle.dump((method, arguments), self.child.stdin)
        self.child.stdin.flush()
        try:
            return pickle.load(self.child.stdout)
        except EOFError:
            sys.exit(f"{self.name} failed in {method}")


class Contest:
    def __init__(self, build: Path, onednn: Path, folder: Path, rounds: int) -> None:
        self.build, self.onednn, self.folder, self.rounds = build, onednn, folder, rounds
        self.processes: dict[tuple[str, int, str, str], Process] = {}
        self.versions: dict[str, str] = {}

    def process(self, name: str, threads: int, isa: str, checker: str = "off") -> Process:
        key = (name, threads, isa, checker)
        if key not in self.processes:
            calls = "libcalls_without_hooks.so" if checker == "absent" else "libcalls.so"
            environment = {
                "FOOTHILL_BENCH_BUILD": str(self.build),
                "FOOTHILL_BENCH_CALLS": calls,
                "FOOTHILL_CHECK": "1" if checker == "on" else "0",
                "OMP_NUM_THREADS": str(threads),
                "OPENBLAS_NUM_THREADS": "1",
            }
            if isa:
                environment |= {"FOOTHILL_ISA": isa, "ATEN_CPU_CAPABILITY": isa}
                environment["MKL_ENABLE_INSTRUCTIONS"] = isa.upper()  # PyTorch's logarithm
            if name == "oneDNN":
                environment["LD_LIBRARY_PATH"] = str(self.onednn)
            process = Process(US if name == BASELINE else name, environment)
            self.processes[key] = process
            self.versions.setdefault(process.name, process.ask("version"))
        return self.processes[key]

    def run(self, case: Case) -> Result:
        entries = {
            name: case for name in (US, *case.peers) if name != "oneDNN" or self.onednn.exists()
        }
        if case.baseline:
            entries[BASELINE] = case.baseline
        ready, fingerprints = {}, {}
        for name, entry in entries.items():
            for operand in entry.inputs + entry.outputs:
                inputs.save(operand, self.folder)
            process = self.process(name, case.threads, case.isa, entry.checker)
            fingerprints[name] = process.ask("prepare", entry, self.folder)
            if fingerprints[name] is not None:
                ready[name] = process
        check_agreement(case, {n: fingerprints[n] for n in ready.keys() - {LIMIT, BASELINE}})

        turns: dict[str, list[float]] = {name: [] for name in ready}
        for round_ in range(self.rounds):
            for name, process in ready.items():
                if round_ >= 3 and min(turns[name]) > LONG_TURN_SECONDS:
                    continue
                time.sleep(SPIN_SECONDS if case.threads > 1 else 0)
                turns[name].append(process.ask("turn"))
        grown = {name: process.ask("release") for name, process in ready.items()}
        return Result(case, turns, grown[US])

    def close(self) -> None:
        for process in self.processes.values():
            process.child.communicate()


def check_agreement(case: Case, fingerprints: dict[str, float]) -> None:
    tolerance = 0.15 if case.operator == "SimThreadExponential" else 0.01  # other random streams
    if not all(math.isclose(v, fingerprints[US], rel_tol=tolerance) for v in fingerprints.values()):
        sys.exit(f"{case.name}: the contestants' results differ: {fingerprints}")
