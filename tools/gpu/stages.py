"""The kinds of stage. Each goes on from its recorded progress, until it ends or its time is up."""

import json
import re
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import children
from children import Clock, Command
from record import FAILED, INTERRUPTED, PASSED, SKIPPED, Progress, Record

PACK = Path(__file__).resolve().parent
PROBE_SECONDS = 120  # PyTorch is slow to import from a cold disk.
MOST_LINES = 200  # of one test's output

FACT = re.compile(r"fact: (.+?): (.+)")  # a plain program's line for the summary
BEGINS = re.compile(r"\[ RUN      \] (\S+)")
ENDS = re.compile(r"\[ +(OK|FAILED|SKIPPED) +\] ([^\s,]+).* \(\d+ ms\)$")
# compute-sanitizer's findings, after which a test may still pass.
FINDING = re.compile(r"========= (Invalid|Uninitialized|Barrier error|(Error: )?Race|Potential)")


@dataclass
class Context:
    record: Record
    clock: Clock
    only_tests: re.Pattern[str]


@dataclass
class Stage:
    name: str
    weight: float  # its share of the time
    command: Command
    environment: dict[str, str] = field(default_factory=dict)
    probe: Command = ()  # must succeed, or the stage is skipped

    def obstacle(self, context: Context) -> str:
        if not self.probe:
            return ""
        status, lines = children.run(self.probe, self.environment, context.clock, PROBE_SECONDS)
        if status is None:
            return f"its probe took over {PROBE_SECONDS} s" if context.clock.left() else ""
        if status == 0:
            return ""
        context.record.log(self.name, lines)
        telling = [line for line in lines if re.search("error|not supported", line, re.IGNORECASE)]
        return (telling or lines or [children.describe(status)])[0].strip("= ")[:150]

    def advance(self, context: Context, progress: Progress, deadline: float) -> None:
        """A plain program is one test."""
        progress.tests = [self.name]
        seconds = context.clock.left(deadline)
        status, lines = children.run(self.command, self.environment, context.clock, seconds)
        context.record.log(self.name, lines)
        context.record.facts |= {m[1]: m[2] for m in map(FACT.fullmatch, lines) if m}
        if status == 0:
            progress.outcomes[self.name] = PASSED
        elif status is not None:
            progress.fail(self.name, lines[-3:] or [children.describe(status)])


@dataclass
class Suite(Stage):
    """A GoogleTest program. It is restarted after each failure, which may have ended CUDA."""

    tests: str = "*"  # a filter
    tool: Command = ()  # runs the program
    patience: float = 60  # A test that takes more seconds may hang, so it is put off to the end.
    operators: frozenset[str] | None = None  # Each must have rows, and no other's rows are run.

    def list_tests(self, context: Context, progress: Progress, deadline: float) -> None:
        command = [*self.command, "--gtest_list_tests", f"--gtest_filter={self.tests}"]
        seconds = context.clock.left(deadline)
        status, lines = children.run(command, self.environment, context.clock, seconds)
        if status is None:
            return
        tests, suite = [], ""
        for line in lines:
            if heading := re.fullmatch(r"(\S+\.)(  #.*)?", line):
                suite = heading[1]
            elif suite and line.startswith("  ") and "DISABLED_" not in suite + line:
                tests.append(suite + line.split()[0])
        if status != 0 or not tests:
            progress.fail("listing", [f"{len(tests)} tests, {children.describe(status)}:", *lines])
        elif self.operators is not None:
            lacking = {suite for suite in map(suite_of, tests) if suite.startswith("acl")}
            if untested := sorted(self.operators - lacking):
                progress.fail("listing", ["no rows for", *untested])
            lacking -= self.operators
            tests = [test for test in tests if suite_of(test) not in lacking]
        progress.tests = list(filter(context.only_tests.search, tests))

    def advance(self, context: Context, progress: Progress, deadline: float) -> None:
        if progress.tests is None:
            self.list_tests(context, progress, deadline)
        while context.clock.left(deadline) and (batch := next_batch(progress)):
            self.run_batch(context, progress, deadline, batch)

    def run_batch(
        self, context: Context, progress: Progress, deadline: float, batch: list[str]
    ) -> None:
        """Returns after the first failure."""
        flags = context.record.work / "flags"  # The filter is too long for a command line.
        flags.write_text(f"--gtest_filter={':'.join(batch)}\n")
        command = [*self.tool, *self.command, f"--gtest_flagfile={flags}", "--gtest_color=no"]
        waiting, test, finding = set(batch), "", False
        lines: list[str] = []

        def fail(name: str, *cause: str) -> None:
            progress.fail(name, [*cause, *lines])
            context.record.log(self.name, [f"== {name}", *cause, *lines])
            print(f"  {name} failed: {progress.causes[name][:150]}")

        with children.start(command, self.environment, context.clock, deadline) as child:
            for line in child.lines():
                if (begins := BEGINS.search(line)) and begins[1] in waiting:
                    test, lines = begins[1], []
                    waiting.remove(test)
                    if test not in progress.outcomes:
                        child.deadline = min(deadline, time.monotonic() + self.patience)
                    progress.outcomes[test] = INTERRUPTED  # until it ends
                elif (ends := ENDS.search(line)) and ends[2] == test:
                    if ends[1] == "FAILED" or finding:
                        return fail(test)
                    progress.outcomes[test] = PASSED if ends[1] == "OK" else SKIPPED
                    test, lines, child.deadline = "", [], deadline
                else:
                    finding = finding or bool(test and FINDING.match(line))
                    if len(lines) < MOST_LINES:
                        lines.append(line)
        if finding or (test and child.status is not None):
            fail(test, *([] if child.status is None else [f"{children.describe(child.status)}:"]))
        elif child.status is not None and len(waiting) == len(batch):
            fail(batch[0], f"the program ran no test, and {children.describe(child.status)}:")
            progress.outcomes |= dict.fromkeys(batch[1:], SKIPPED)
        elif child.status:
            fail("outside a test", f"{children.describe(child.status)}:")


def suite_of(test: str) -> str:
    return test.partition(".")[0]


def next_batch(progress: Progress) -> list[str]:
    """Suites with fewer failures go first, so that one fault cannot use up the time. A test that
    was cut off goes last, and those take turns."""
    failures = Counter(suite_of(t) for t, outcome in progress.outcomes.items() if outcome == FAILED)
    pending = progress.pending()
    if fresh := [test for test in pending if test not in progress.outcomes]:
        least = min(failures[suite_of(test)] for test in fresh)
        return [test for test in fresh if failures[suite_of(test)] == least]
    if pending and progress.tests:
        progress.tests.remove(pending[0])
        progress.tests.append(pending[0])
    return pending[:1]


@dataclass
class Speed(Stage):
    """The benchmark's table. A case fails for a wrong result, and never for its speed."""

    judged: bool = True

    def advance(self, context: Context, progress: Progress, deadline: float) -> None:
        folder = context.record.work / "speed"
        benchmark = (sys.executable, PACK / "bench" / "run.py", "--device", "cuda", "--resume")
        command = [*benchmark, "--build", PACK, "--output", folder, *self.command]
        seconds = context.clock.left(deadline)
        status, lines = children.run(command, self.environment, context.clock, seconds)
        context.record.log(self.name, lines)
        if (folder / "results.json").exists():
            saved = json.loads((folder / "results.json").read_text())
            progress.tests = saved["planned"]
            for result in saved["results"]:
                progress.outcomes[result["title"]] = PASSED
                if result["fault"]:
                    progress.fail(result["title"], [result["fault"]])
            missed = sum(result.get("met") is False for result in saved["results"])
            context.record.missed_targets = missed if self.judged else 0
        if status is not None and progress.unfinished:
            progress.fail("the benchmark", [f"{children.describe(status)}:", *lines[-3:]])
            progress.tests = list(progress.outcomes)
