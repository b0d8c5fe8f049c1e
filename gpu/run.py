#!/usr/bin/env python3
"""Checks the CUDA back end on this machine's GPU, from the folder that `make gpu-pack` fills.

The exit status is 1 if a check failed or ran out of time, else 77 if one was skipped, else 0.
"""

import argparse
import importlib.util
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

PACK = Path(__file__).resolve().parent
SKIPPED = 77
SHARDS = 4

# Tests of the runtime suite that do not apply to a GPU.
LEFT_OUT = {
    "MemoryTest.BlocksAreAlignedPaddedAndCounted": "CUDA counts free memory in pages",
    "GraphTest.MemoryMayBeAllocatedMappedAndFreedDuringTheCapture": "CUDA counts in pages",
    "MemoryTest.BadRequestsGiveNull": "the host may have more memory than the GPU",
    "StreamTest.QueuedSnapshotsTakeBoundedMemory": "host memory is not the GPU's to count",
    "InterfaceTest.EveryLibraryLeadsToTheOneRuntime": "it needs the build folder",
}
NEED_TWO_GPUS = (
    "DeviceTest.BadArguments",
    "DeviceTest.ContextsSwitchTheDevice",
    "DeviceTest.EachThreadHasItsOwnDevice",
    "DeviceTest.PeersCopyToEachOther",
    "DeviceTest.SynchronizeWaitsForEveryStreamOfThatDeviceOnly",
)

# Prints 0 for ACL_ERROR_RT_NO_DEVICE, and fails on any other error.
COUNT_GPUS = """
import ctypes as c, sys
acl, count = c.CDLL(sys.argv[1]), c.c_uint32()
acl.aclGetRecentErrMsg.restype = c.c_char_p
if code := acl.aclrtGetDeviceCount(c.byref(count)):
    print(acl.aclGetRecentErrMsg().decode(), file=sys.stderr)
print(count.value)
sys.exit(code not in (0, 207004))
"""


@dataclass(frozen=True)
class Check:
    name: str
    command: list[str | Path]
    environment: dict[str, str] = field(default_factory=dict)
    obstacle: str = ""  # why it cannot run here


@dataclass(frozen=True)
class Stage:
    """Checks that may share the GPU."""

    name: str
    seconds: int
    checks: list[Check]


def suite(program: str, tests: str) -> list[str | Path]:
    return [PACK / "bin" / program, f"--gtest_filter={tests}"]


def stages(gpus: int, emulated: bool) -> list[Stage]:
    """Their time limits add up to less than 8 minutes. A stage inherits what others leave over."""
    needs_gpu = "the emulator is no GPU" if emulated else ""
    no_torch = "" if importlib.util.find_spec("torch") else "this Python has no PyTorch"
    no_sanitizer = "" if shutil.which("compute-sanitizer") else "compute-sanitizer is not on PATH"

    left_out = LEFT_OUT | {test: "it needs two GPUs" for test in NEED_TWO_GPUS if gpus < 2}
    for test, reason in left_out.items():
        print(f"Left out: {test}, since {reason}")
    runtime = Check("runtime", suite("runtime_test", "-" + ":".join(left_out)))

    # Threads.* varies the number of CPU threads.
    operators = [
        Check(
            f"operators-{shard}",
            suite("ops_test", "Grid*" if emulated else "-Threads.*"),
            {"GTEST_TOTAL_SHARDS": str(SHARDS), "GTEST_SHARD_INDEX": str(shard)},
        )
        for shard in range(SHARDS)
    ]
    huge = Check("huge", suite("ops_huge_test", "-Huge.LogitOfEveryFloat"), obstacle=needs_gpu)
    sanitizers = [
        Check(
            tool,
            ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1"]
            + suite("ops_test", "Grid*"),
            obstacle=needs_gpu or no_sanitizer,
        )
        for tool in ("memcheck", "racecheck", "synccheck", "initcheck")
    ]
    exponential = Check(
        "exponential", [sys.executable, PACK / "exponential.py"], obstacle=needs_gpu or no_torch
    )
    small = ["--device", "cpu", "--side", "16", "--rounds", "1"] if emulated else []
    lends = {"FOOTHILL_EMULATE": "managed-host"} if emulated else {}
    speed = Check("speed", [sys.executable, PACK / "speed.py", *small], lends, obstacle=no_torch)
    return [
        Stage("runtime", 40, [runtime]),
        Stage("exponential", 30, [exponential]),
        Stage("speed", 70, [speed]),
        Stage("operators", 210, [*operators, huge]),
        Stage("sanitizers", 110, sanitizers),
    ]


def run(check: Check, deadline: float, logs: Path) -> str:
    if check.obstacle:
        return f"skipped: {check.obstacle}"
    log = logs / f"{check.name}.log"
    start = time.monotonic()
    with log.open("w") as output:
        process = subprocess.Popen(
            check.command,
            env=os.environ | check.environment,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            outcome = "passed" if process.wait(deadline - start) == 0 else "FAILED"
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # compute-sanitizer has a child
            process.wait()
            outcome = "FAILED: out of time"
    text = log.read_text(errors="replace")
    if check.name == "speed" or outcome != "passed":
        print("\n".join(text.splitlines()[-35:]))
    counts = [
        f"{count} tests {word}"
        for mark, word in (("OK", "passed"), ("SKIPPED", "skipped"), ("FAILED", "failed"))
        if (count := len(re.findall(rf"^\[ +{mark} +\] .* \(\d+ ms\)$", text, re.MULTILINE)))
    ]
    return ", ".join([outcome, *counts, f"{time.monotonic() - start:.0f} s"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=Path, default=PACK / "logs", help="a folder for the logs")
    parser.add_argument("--only", default="", help="a pattern for the names of the checks")
    parser.add_argument("--emulator", type=Path, help="rehearse with this libemulated.so")
    options = parser.parse_args()
    deadline = time.monotonic()

    library = (options.emulator or PACK / "lib64" / "libfoothill_cuda.so").resolve()
    search_path = filter(None, [str(PACK / "lib64"), os.environ.get("LD_LIBRARY_PATH")])
    os.environ.pop("FOOTHILL_ISA", None)
    os.environ.setdefault("ASCEND_RT_VISIBLE_DEVICES", "0,1")  # the runtime suite expects two
    os.environ.update(
        FOOTHILL_BACKEND="cuda",
        FOOTHILL_CUDA_LIBRARY=str(library),
        LD_LIBRARY_PATH=":".join(search_path),
        PYTHONUNBUFFERED="1",
    )
    # In a process of its own, so that this one, which forks, never starts CUDA.
    command = [sys.executable, "-c", COUNT_GPUS, str(PACK / "lib64" / "libascendcl.so")]
    counted = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if counted.returncode != 0:
        print("FAILED: the CUDA back end does not start")
        return 1
    if int(counted.stdout) == 0:
        print("Skipped every check, since there is no GPU")
        return SKIPPED

    options.logs.mkdir(parents=True, exist_ok=True)
    outcomes: dict[str, str] = {}
    for stage in stages(int(counted.stdout), options.emulator is not None):
        deadline += stage.seconds
        checks = [check for check in stage.checks if re.search(options.only, check.name)]
        with ThreadPoolExecutor(len(stage.checks)) as pool:
            results = pool.map(partial(run, deadline=deadline, logs=options.logs), checks)
            outcomes.update(zip((check.name for check in checks), results, strict=True))
    if not outcomes:
        parser.error("--only matches no check")

    print("\nIn the emulator" if options.emulator else "\nOn the GPU", f"(logs in {options.logs}):")
    for name, outcome in outcomes.items():
        print(f"  {name:12} {outcome}")
    if any(outcome.startswith("FAILED") for outcome in outcomes.values()):
        return 1
    return SKIPPED if any(outcome.startswith("skipped") for outcome in outcomes.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
