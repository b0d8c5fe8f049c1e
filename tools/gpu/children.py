"""Runs programs under time limits, so that none can keep the script from reporting."""

import ctypes
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

Command = Sequence[str | Path]

PR_SET_PDEATHSIG = 1
POLL_SECONDS = 0.2


class Clock:
    """The whole run's budget. A signal to stop uses it up."""

    def __init__(self, seconds: float, tick: Callable[[], None]) -> None:
        self.end = time.monotonic() + seconds
        self.tick = tick  # called often while a program runs
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self.stop)

    def stop(self, *_: object) -> None:
        self.end = 0

    def left(self, deadline: float = float("inf")) -> float:
        return max(min(deadline, self.end) - time.monotonic(), 0)


class Child:
    def __init__(self, process: "subprocess.Popen[bytes]", clock: Clock, deadline: float) -> None:
        self.process, self.clock = process, clock
        self.deadline = deadline  # may be moved while the lines are read
        self.status: int | None = None  # None if it has not ended by itself

    def lines(self) -> Iterator[str]:
        """Its output and errors, until it ends or the time is up."""
        assert self.process.stdout
        pipe, rest = self.process.stdout.fileno(), b""
        while left := self.clock.left(self.deadline):
            self.clock.tick()
            status = self.process.poll()  # Its own children may keep the pipe open.
            ready = select.select([pipe], [], [], min(left, POLL_SECONDS))[0]
            if data := os.read(pipe, 1 << 16) if ready else b"":
                *complete, rest = (rest + data).split(b"\n")
                yield from (line.decode(errors="replace") for line in complete)
            elif status is not None:
                self.status = status if self.clock.end else None  # The signal may have hit it too.
                break
            else:
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(POLL_SECONDS if ready else 0)
        if rest:
            yield rest.decode(errors="replace")


def prepare_child() -> None:
    os.setpgrp()  # compute-sanitizer and the benchmark have children, which end with their group.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


@contextmanager
def start(
    command: Command, environment: dict[str, str], clock: Clock, deadline: float
) -> Iterator[Child]:
    process = subprocess.Popen(
        command,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=prepare_child,
    )
    try:
        yield Child(process, clock, deadline)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):  # A process can be stuck in the driver.
            process.wait(5)
        assert process.stdout
        process.stdout.close()


def run(
    command: Command, environment: dict[str, str], clock: Clock, seconds: float
) -> tuple[int | None, list[str]]:
    """Returns the exit status, which is None if the time ran out, and the lines of output."""
    try:
        with start(command, environment, clock, time.monotonic() + seconds) as child:
            lines = list(child.lines())
    except OSError as error:
        return 127, [f"{Path(command[0]).name}: {error.strerror}"]
    return child.status, lines


def describe(status: int) -> str:
    return f"killed by signal {-status}" if status < 0 else f"ended with status {status}"
