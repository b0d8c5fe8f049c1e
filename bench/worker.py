"""One contestant's process. It answers the requests that contest.py sends, one at a time."""

import importlib
import pickle
import re
import sys
import time
from pathlib import Path

import inputs
from cases import Case
from contestants import MODULES, Prepared

TURN_SECONDS = 0.004


def status_kib(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


class Worker:
    def __init__(self, name: str) -> None:
        self.module = importlib.import_module(f"contestants.{MODULES[name]}")
        self.prepared = Prepared(lambda _: None)
        self.storages: list[inputs.Array] = []
        self.batch = 1
        self.resident = 0

    def version(self) -> str:
        return str(self.module.version())

    def prepare(self, case: Case, folder: Path) -> float | None:
        """Runs the case once. Returns its result's fingerprint, or None if it cannot be run."""
        self.storages = [inputs.allocate(o, folder) for o in case.inputs + case.outputs]
        try:
            self.prepared = self.module.prepare(case, self.storages)
        except NotImplementedError:
            return None
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak of resident memory
        self.resident = status_kib("VmRSS")
        seconds = self.run(1)
        self.prepared.publish()
        result = inputs.fingerprint(self.storages[len(case.inputs)], case.outputs[0])
        if seconds < TURN_SECONDS:
            seconds = self.run(8)
        self.batch = max(int(TURN_SECONDS / seconds), 1)
        return result

    def run(self, batch: int) -> float:
        start = time.perf_counter()
        self.prepared.repeat(batch)
        return (time.perf_counter() - start) / batch

    def turn(self) -> float:
        """Seconds for one call, after the caches and threads have been warmed again."""
        if self.batch > 1:
            self.run(self.batch // 4 + 1)
        return self.run(self.batch)

    def release(self) -> int:
        """Returns the bytes by which resident memory grew while the case ran."""
        grown = (status_kib("VmHWM") - self.resident) * 1024
        self.prepared.release()
        self.prepared, self.storages = Prepared(lambda _: None), []
        return grown

    def idle_share(self) -> float:
        """The share of a core that the process uses while it has nothing to do."""
        time.sleep(0.1)
        start = time.process_time()
        time.sleep(1)
        return time.process_time() - start


def main() -> None:
    worker = Worker(sys.argv[1])
    while True:
        try:
            method, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(getattr(worker, method)(*arguments), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
