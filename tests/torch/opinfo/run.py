"""Runs PyTorch's operator samples (op_db) on the NPU against the CPU device.

The exit status is 1 unless the failures are exactly those that client_faults.toml lists.
"""

import argparse
import multiprocessing
import os
import random
import re
import signal
import sys
from collections import Counter
from fnmatch import fnmatchcase
from multiprocessing.connection import wait
from pathlib import Path

import tomllib

from samples import ENTRIES, MODES, modes_of
from worker import CRASH, STATES, WRONG, run_entry

SECONDS_FOR_AN_ENTRY = 900
# The parent never uses the device, so its children can, without importing torch again.
FORK = multiprocessing.get_context("fork")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", default=["*"], help="entries, such as sum or 'linalg.*'")
    add("--mode", action="append", choices=MODES, help="by default all; it may be repeated")
    add("--slice", type=int, metavar="N", help="only N of the entries, chosen at random")
    add("--seed", type=int, default=0, help="of that choice")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if options.jobs < 1 or (options.slice is not None and options.slice < 1):
        parser.error("--jobs and --slice must be at least 1")
    for pattern in options.names:
        if not any(fnmatchcase(name, pattern) for name in ENTRIES):
            parser.error(f"no entry is named {pattern!r}")
    return options


def choose(options):
    """The modes to run for each name."""
    names = [n for n in ENTRIES if any(fnmatchcase(n, pattern) for pattern in options.names)]
    if options.slice:
        names = random.Random(options.seed).sample(names, min(options.slice, len(names)))
    wanted = options.mode or MODES
    return {name: [m for m in modes_of(ENTRIES[name]) if m in wanted] for name in names}


def listed_symptoms():
    """For each name and mode that fails because of the client, the patterns of its faults."""
    causes = tomllib.loads(Path(__file__).with_name("client_faults.toml").read_text())["cause"]
    route = "compatible" if os.environ.get("TORCH_NPU_USE_COMPATIBLE_IMPL") == "1" else "default"
    symptoms = {}
    for cause in causes:
        for mode in MODES:
            for name in cause.get(mode, ()) if cause.get("route", route) == route else ():
                symptoms.setdefault((name, mode), []).append(cause["symptom"])
    return symptoms


def surprise_in(state, faults, symptoms):
    """What the list does not account for, or ""."""
    if symptoms and not faults:
        return "it is listed, but passes"
    excuses = symptoms if state == WRONG else ()
    return next((f for f in faults if not any(re.search(excuse, f) for excuse in excuses)), "")


def child(name, modes, connection):
    signal.alarm(SECONDS_FOR_AN_ENTRY)
    run_entry(ENTRIES[name], modes, connection)


def outcomes(work, jobs):
    """Yields a name, a mode, a state and the faults. After a crash, the other modes start again."""
    waiting = [(name, list(modes)) for name, modes in reversed(work.items()) if modes]
    running = {}
    while waiting or running:
        while waiting and len(running) < jobs:
            name, modes = waiting.pop()
            receiver, sender = FORK.Pipe(duplex=False)
            process = FORK.Process(target=child, args=(name, modes, sender), daemon=True)
            process.start()
            sender.close()
            running[receiver] = name, modes, process
        for receiver in wait(list(running)):
            name, modes, process = running[receiver]
            try:
                outcome = receiver.recv()
            except EOFError:
                process.join()
                del running[receiver]
                if not modes:
                    continue
                outcome = CRASH, [f"its process ended with status {process.exitcode}"]
                if modes[1:]:
                    waiting.append((name, modes[1:]))
            yield name, modes.pop(0), *outcome


def print_table(counts):
    print(f"\n{'':10}" + "".join(f"{title:>10}" for title in ("entries", *STATES)))
    for mode in MODES:
        row = [counts[mode, state] for state in STATES]
        print(f"{mode:10}" + "".join(f"{count:10}" for count in (sum(row), *row)))


def main():
    options = parse_options()
    work, listed = choose(options), listed_symptoms()
    total = sum(map(len, work.values()))
    counts, surprises = Counter(), []
    for name, mode, state, faults in outcomes(work, options.jobs):
        counts[mode, state] += 1
        surprise = surprise_in(state, faults, listed.get((name, mode), ()))
        note = ", because of the client" if faults and not surprise else ""
        print(f"[{counts.total()}/{total}] {name} {mode}: {state}{note}", flush=True)
        if surprise:
            surprises.append(f"{name} {mode}: {state}: {surprise[:600]}")
    print_table(counts)
    if surprises:
        print("\nThese differ from client_faults.toml:", *sorted(surprises), sep="\n")
    return int(bool(surprises))


if __name__ == "__main__":
    sys.exit(main())
