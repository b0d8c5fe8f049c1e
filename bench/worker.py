"""One contestant's process. It answers the requests that contest.py sends, one at a time."""

import ctypes
import importlib
import os
import pickle
import re
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

import inputs
from case import Case
from contestants import Prepared
from workloads import Workload

TURN_SECONDS = 0.004
CROWDED_TURN_SECONDS = 0.1  # many times what the scheduler gives a thread at once
CORES = os.sched_getaffinity(0)


def status_kib(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def reset_peak_memory() -> int:
    """Returns the resident KiB, from which the new peak starts."""
    Path("/proc/self/clear_refs").write_text("5")
    return status_kib("VmRSS")


def peak_bytes_above(resident_kib: int) -> int:
    return (status_kib("VmHWM") - resident_kib) * 1024


def confine_threads(cores: set[int]) -> None:
    for thread in os.listdir("/proc/self/task"):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread), cores)


def start_openmp_team() -> None:
    """As a client does with its first parallel loop. Each thread calls free(NULL)."""
    ctypes.CDLL("libgomp.so.1").GOMP_parallel(ctypes.CDLL(None).free, None, len(CORES), 0)


class Worker:
    prepared: Prepared

    def __init__(self, module: str) -> None:
        self.module = importlib.import_module(f"contestants.{module}")
        self.resident = 0
        self.surroundings = ""
        self.clock = time.perf_counter

    def version(self) -> str:
        return str(self.module.version())

    def operators(self) -> set[str]:
        return set(self.module.operators())

    def prepare(self, case: Case | Workload, folder: Path) -> bool:
        """Returns whether the contestant has the case."""
        if isinstance(case, Case):
            self.surroundings = case.surroundings
            self.clock = time.process_time if case.counts_cpu_time else time.perf_counter
        if self.surroundings == "second team":
            start_openmp_team()
        try:
            self.prepared = self.module.prepare(case, folder)
        except NotImplementedError:
            return False
        return True

    def watch_memory(self) -> None:
        self.resident = reset_peak_memory()

    def grown_memory(self) -> int:
        return peak_bytes_above(self.resident)

    def run(self, batch: int) -> float:
        start = self.clock()
        self.prepared.repeat(batch)
        return (self.clock() - start) / batch

    def read(self) -> inputs.Array:
        return self.prepared.read([])

    def sample(self, case: Case) -> inputs.Array:
        """Some of the first output, after one call."""
        out = case.outputs[0]
        return inputs.to_double(self.prepared.read(inputs.sample_ranges(out)), out.dtype)

    def batch(self) -> int:
        """The number of calls that fill a turn."""
        seconds = self.run(1)
        if seconds < TURN_SECONDS:
            seconds = self.run(8)
        return max(int((CROWDED_TURN_SECONDS if self.surroundings else TURN_SECONDS) / seconds), 1)

    def turn(self, batch: int) -> float:
        """Seconds for one call, after the caches and threads have been warmed again."""
        if batch > 1:
            self.run(batch // 4 + 1)
        if self.surroundings != "one core":
            return self.run(batch)
        confine_threads({min(CORES)})
        seconds = self.run(batch)
        confine_threads(CORES)
        return seconds

    def release(self) -> None:
        self.prepared.release()
        del self.prepared

    def idle_share(self) -> float:
        """The share of a core that the process uses while it has nothing to do."""
        time.sleep(0.1)
        start = time.process_time()
        time.sleep(1)
        return time.process_time() - start


def main() -> None:
    """Each answer is an error's text and a value. After an error, the process ends."""
    requests = os.fdopen(sys.stdin.fileno(), "rb")
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # for libraries that print
    if os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] == "0":  # transformers would still import it
        sys.modules["torch_npu"] = None  # type: ignore[assignment]
    try:
        worker = Worker(sys.argv[1])
        while requests.peek():
            method, arguments = pickle.load(requests)
            answers.write(pickle.dumps(("", getattr(worker, method)(*arguments))))
            answers.flush()
    except Exception as error:
        traceback.print_exc()
        answers.write(pickle.dumps((f"{type(error).__name__}: {error}", None)))
        answers.flush()


if __name__ == "__main__":
    main()
