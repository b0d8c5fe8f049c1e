"""Runs one entry of the database, in the process that was forked for it."""

import os
import re
import sys
import tempfile
import warnings

import torch

from judge import fault_of
from samples import calls_of

STATES = ("pass", "fallback", "missing", "wrong", "crash", "skipped")
PASS, FALLBACK, MISSING, WRONG, CRASH, SKIPPED = STATES  # The last: the CPU runs no sample.
ABSENT = re.compile(r"Foothill does not have this operator|not in libopapi\.so")
REPORT = re.compile(r"^foothill: .*(\n  .*)*", re.MULTILINE)  # of the checker
ON_HOST = re.compile(r"fall back to run on the CPU")


def reason_of(error):
    """Foothill's own line, if the client's long message has one."""
    lines = str(error).strip().splitlines() or [""]
    ours = [line for line in lines if re.search(r"acl\w+: ", line)]
    return f"{type(error).__name__}: {(ours[-1] if ours else lines[0]).strip()[:300]}"


def run_mode(entry, mode):
    """The worst state of any sample, and what is wrong with each that fails."""
    state, faults = SKIPPED, []
    for number, call in enumerate(calls_of(entry, mode)):
        try:
            fault = fault_of(call)
        except Exception as error:
            fault = reason_of(error)
            if ABSENT.search(str(error)):
                return MISSING, [fault]
        if fault:
            state = WRONG
            faults.append(f"{fault}, in sample {number}: {call.sample.summary()}")
        elif fault is not None and state == SKIPPED:
            state = PASS
    return state, faults


def run_entry(entry, modes, connection):
    """Sends the state and the faults of each mode in turn."""
    torch.set_num_threads(1)
    with tempfile.TemporaryFile() as log, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
        printed = b""
        for mode in modes:
            state, faults = run_mode(entry, mode)
            log.seek(len(printed))
            news = log.read()
            printed += news
            if report := REPORT.search(news.decode()):
                state, faults = WRONG, [*faults, report[0]]
            # The client warns once, so a fallback also counts for the modes after its own.
            if state == PASS and ON_HOST.search(str([printed, *(w.message for w in warned)])):
                state = FALLBACK
            connection.send((state, faults))
