#!/usr/bin/env python3
"""Checks the CUDA back end on this machine's GPU, from the folder that `make gpu-pack` fills.

The exit status is the first of these that applies: 1 after a failure, 75 if a stage is unfinished,
3 if a speed target was missed, 77 if a stage was skipped, and otherwise 0.
"""

import argparse
import importlib.util
import io
import math
import os
import re
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import children
from children import Clock
from record import Progress, Record
from stages import PACK, Context, Speed, Stage, Suite

UNFINISHED, MISSED, SKIPPED = 75, 3, 77
EMULATOR = PACK / "lib64" / "libemulated.so"  # only in a pack for a rehearsal
PROBE = PACK / "bin" / "gpu_probe"
START_SECONDS = 60

EVERY_KERNEL = "Grid*"
SANITIZERS = ("memcheck", "racecheck", "synccheck", "initcheck")
NAMES = ("kernels", "training", "operators", "runtime", "exponential", "speed", *SANITIZERS, "huge")

# Tests of the runtime suite that do not apply to a GPU.
LEFT_OUT = (
    "MemoryTest.BadRequestsGiveNull",  # The host may have more memory than the GPU.
    "InterfaceTest.EveryLibraryLeadsToTheOneRuntime",  # It needs the build folder.
)
NEED_TWO_GPUS = (
    "DeviceTest.BadArguments",
    "DeviceTest.ContextsSwitchTheDevice",
    "DeviceTest.EachThreadHasItsOwnDevice",
    "DeviceTest.PeersCopyToEachOther",
    "DeviceTest.SynchronizeWaitsForEveryStreamOfThatDeviceOnly",
)
# CUDA's figure for free memory is an estimate, which also moves when a kernel is loaded. Under a
# cap that is well below it, aclrtGetMemInfo gives the runtime's own count, which is exact.
COUNTED_MEMORY = {"FOOTHILL_MEMORY": "512M"}


def plan(gpus: int, operators: frozenset[str]) -> list[Stage]:
    ops, runtime, huge = ([PACK / "bin" / f"{n}_test"] for n in ("ops", "runtime", "ops_huge"))
    left_out = ":".join(LEFT_OUT + (NEED_TWO_GPUS if gpus < 2 else ()))
    emulated = ("--emulated",) if EMULATOR.exists() else ()
    use = "" if emulated else "; torch.ones(1, device='cuda').cpu()"
    pytorch = (sys.executable, "-c", f"import numpy, torch{use}")
    binding = {
        "PYTHONPATH": str(PACK / "bench"),
        "FOOTHILL_BENCH_BUILD": str(PACK),
        "FOOTHILL_BENCH_LIBRARY": str(PACK / "lib64" / "libascendcl.so"),
    }
    suites: list[Stage] = [
        Suite("kernels", 4, ops, tests=EVERY_KERNEL),
        Stage("training", 4, (sys.executable, PACK / "training.py", *emulated), binding, pytorch),
        # Threads.* varies the number of CPU threads.
        Suite("operators", 8, ops, tests=f"-{EVERY_KERNEL}:Threads.*", operators=operators),
        Suite("runtime", 2, runtime, COUNTED_MEMORY, tests=f"-{left_out}"),
    ]
    if emulated:
        small = (*emulated, "--rounds", "1", "--only", r", \dK$")
        return [*suites, Speed("speed", 4, small, probe=pytorch, judged=False)]

    suites.append(
        Stage("exponential", 1, (sys.executable, PACK / "exponential.py"), binding, pytorch)
    )
    suites.append(Speed("speed", 8, (), probe=pytorch))
    for name in SANITIZERS:
        # The back end handles the errors of CUDA's calls, and some tests provoke them.
        options = ("--tool", name, "--error-exitcode", "1", "--report-api-errors", "no")
        # cuBLASLt's kernels are left alone, except that initcheck must see what they write.
        own = () if name == "initcheck" else ("--kernel-name", "kns=foothill")
        tool = ("compute-sanitizer", *options, *own)
        suites.append(Suite(name, 1.5, ops, probe=(*tool, PROBE), tests=EVERY_KERNEL, tool=tool))
    return [*suites, Suite("huge", 2, huge, tests="-Huge.LogitOfEveryFloat", patience=math.inf)]


def pytorchs_cublas_lt() -> str:
    """The copy that pip installs with PyTorch is not on the loader's path. Empty without one."""
    package = importlib.util.find_spec("nvidia")
    folders = (package and package.submodule_search_locations) or []
    paths = (path for folder in folders for path in Path(folder).glob("*/lib/libcublasLt.so.*"))
    return str(max(paths, key=lambda path: path.name, default=""))


def set_environment() -> None:
    search_path = filter(None, [str(PACK / "lib64"), os.environ.get("LD_LIBRARY_PATH")])
    for name in [name for name in os.environ if name.startswith("GTEST_")] + ["FOOTHILL_ISA"]:
        os.environ.pop(name, None)
    os.environ.setdefault("ASCEND_RT_VISIBLE_DEVICES", "0,1")  # The runtime suite expects two.
    library = EMULATOR if EMULATOR.exists() else PACK / "lib64" / "libfoothill_cuda.so"
    if EMULATOR.exists():
        os.environ["FOOTHILL_CUBLASLT"] = str(EMULATOR)
    os.environ.setdefault("FOOTHILL_CUBLASLT", pytorchs_cublas_lt())
    os.environ.update(
        FOOTHILL_BACKEND="cuda",
        FOOTHILL_CUDA_LIBRARY=str(library),
        LD_LIBRARY_PATH=":".join(search_path),
        PYTHONUNBUFFERED="1",
    )


def start(context: Context) -> list[Stage]:
    """Records the machine, and returns no stages unless the back end starts."""
    record, clock = context.record, context.clock
    query = ("nvidia-smi", "--query-gpu=name,driver_version,memory.total", "--format=csv,noheader")
    if EMULATOR.exists():
        has_card, cards = True, ["the emulator, on which times mean nothing"]
    else:
        status, cards = children.run(query, {}, clock, START_SECONDS)
        has_card = status == 0
    record.facts["GPU and driver"] = "; ".join(dict.fromkeys(cards))[:200] or "unknown"
    if not EMULATOR.exists():
        record.facts["cuBLASLt"] = os.environ["FOOTHILL_CUBLASLT"] or "from the loader's path"

    status, lines = children.run([PROBE], {}, clock, START_SECONDS)
    if status == 0:
        record.stages.pop("start", None)
        text = "\n".join(lines)
        operators = frozenset(re.findall(r"^operator (\w+)$", text, re.MULTILINE))
        record.facts["Operators on CUDA"] = str(len(operators))
        return plan(int(re.findall(r"^devices (\d+)$", text, re.MULTILINE)[0]), operators)
    progress = record.stages["start"] = Progress()
    if status == SKIPPED and not has_card:  # With a card, the same code means an unfit driver.
        progress.obstacle = f"there is no GPU: {' '.join(lines)[:200]}"
    elif status is not None:
        progress.fail("the back end", lines or [children.describe(status)])
    elif clock.left():
        progress.fail("the back end", [f"it did not start within {START_SECONDS} s", *lines])
    return []


def run_stages(context: Context, stages: list[Stage]) -> None:
    """Each gets its share of the time that is left. Unfinished ones then share the remainder."""
    record, clock = context.record, context.clock
    for stage in stages:
        record.stages.setdefault(stage.name, Progress()).obstacle = ""
    probed = set()
    for _ in range(2):
        waiting = [stage for stage in stages if record.stages[stage.name].unfinished]
        while waiting and clock.left():
            share = waiting[0].weight / sum(stage.weight for stage in waiting)
            stage, began = waiting.pop(0), time.monotonic()
            progress = record.stages[stage.name]
            print(f"{stage.name}, with {clock.left():.0f} s left in all")
            if stage.name not in probed:
                probed.add(stage.name)
                progress.obstacle = stage.obstacle(context)
            if not progress.obstacle:
                stage.advance(context, progress, time.monotonic() + share * clock.left())
            progress.seconds += time.monotonic() - began
            print(f"  {progress}")
            record.save()


def exit_status(record: Record) -> int:
    stages = record.stages.values()
    if any(progress.causes for progress in stages):
        return 1
    if any(progress.unfinished for progress in stages):
        return UNFINISHED
    if record.missed_targets:
        return MISSED
    return SKIPPED if any(progress.obstacle for progress in stages) else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("output", type=Path, help="a folder for results.tar.gz and summary.md")
    add("--seconds", type=float, default=540, help="the time for the whole command")
    add("--resume", type=Path, metavar="ARCHIVE", help="go on from this results.tar.gz")
    add("--only", nargs="+", choices=NAMES, default=NAMES, metavar="STAGE", help=", ".join(NAMES))
    add("--tests", type=re.compile, default="", help="a pattern for the suites' tests")
    options = parser.parse_args()
    if not 0 < options.seconds < math.inf:
        parser.error(f"--seconds is {options.seconds}; expected a positive number")
    if not (PACK / "version").exists():
        parser.error(f"{PACK} is no pack; expected the folder that `make gpu-pack` fills")
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(line_buffering=True)
    set_environment()

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        record = Record(Path(work), options.output, (PACK / "version").read_text().strip())
        try:
            if options.resume:
                record.resume(options.resume)
        except (OSError, ValueError, tarfile.TarError) as error:
            parser.error(f"cannot resume {options.resume}: {error}")
        options.output.mkdir(parents=True, exist_ok=True)
        context = Context(record, Clock(options.seconds, record.save_if_due), options.tests)
        try:
            planned = start(context)
            stages = [stage for stage in planned if stage.name in options.only]
            if planned and not stages:
                parser.error("--only names no stage that the emulator can run")
            run_stages(context, stages)
        finally:
            record.save()
            print(f"\n{record.summary()}")
        return exit_status(record)


if __name__ == "__main__":
    sys.exit(main())
