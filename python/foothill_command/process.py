"""Starts programs as a shell does."""

import ctypes
import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import NoReturn

from foothill_command.toolkit import Environment, Failure

NOT_FOUND, NOT_RUNNABLE = 127, 126
PR_SET_PDEATHSIG = 1
# The signals of job control must stop and continue the waiting process as well.
FORWARDED = signal.valid_signals() - {
    signal.SIGTSTP,
    signal.SIGTTIN,
    signal.SIGTTOU,
    signal.SIGCONT,
}


def restore_signals() -> None:
    """Undoes what Python does to them when it starts."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)


def folder_for_this_process() -> str:
    """A temporary folder that lasts through an exec, and is removed however the process ends.

    A shell sees to that, which is no child of this process and shares no file or signal with it.
    """
    folder = tempfile.mkdtemp(prefix="foothill-")
    if os.getpid() != 1:  # a container's first process would inherit the shell, and wait for it
        script = '(while kill -0 "$1"; do command -p sleep 1; done; command -p rm -rf "$2") &'
        subprocess.run(
            ["/bin/sh", "-c", script, "foothill", str(os.getpid()), folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={},
            start_new_session=True,
        )
    return folder


def is_text(path: str) -> bool:
    with open(path, "rb") as file:
        return b"\0" not in file.readline(256)


def execute(command: list[str], environment: Environment) -> NoReturn:
    """Replaces this process with the command."""
    name = command[0]
    try:
        try:
            os.execvpe(name, command, environment)
        except OSError as error:
            script = shutil.which(name)
            if error.errno != errno.ENOEXEC or script is None or not is_text(script):
                raise
            os.execve("/bin/sh", ["sh", script, *command[1:]], environment)
    except (FileNotFoundError, ValueError):  # the latter for an empty name
        if shutil.which(name):
            raise Failure(f"cannot run {name}: its interpreter is missing", NOT_FOUND) from None
        if "/" in name:
            raise Failure(f"there is no file {name}", NOT_FOUND) from None
        hint = f"; write ./{name} for the file in this folder" if os.path.isfile(name) else ""
        raise Failure(f"there is no program {name} on PATH{hint}", NOT_FOUND) from None
    except OSError as error:
        raise Failure(f"cannot run {name}: {error.strerror}", NOT_RUNNABLE) from None


def supervise(start: Callable[[], NoReturn]) -> int:
    """Calls `start` in a child, which gets this process's signals and does not outlive it.

    Returns the child's exit status, or minus the signal that killed it.
    """
    parent = os.getpid()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, FORWARDED)
    # If this signal is ignored, a child leaves no status.
    on_child = signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        child = os.fork()
        if child != 0:
            return forward_signals(child)
    finally:
        signal.signal(signal.SIGCHLD, on_child)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    status = NOT_RUNNABLE
    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() == parent:
            start()
    except Failure as failure:
        print(f"foothill: {failure}", file=sys.stderr, flush=True)
        status = failure.status
    finally:
        os._exit(status)


def forward_signals(child: int) -> int:
    leads_session = os.getsid(0) == os.getpid()
    while True:
        received = signal.sigwaitinfo(FORWARDED)
        if received.si_signo == signal.SIGCHLD:
            ended, status = os.waitpid(child, os.WNOHANG)
            if ended:
                return os.waitstatus_to_exitcode(status)
        # A terminal signals the child itself, but tells only a session's leader of a hangup.
        elif received.si_code <= 0 or (received.si_signo == signal.SIGHUP and leads_session):
            os.kill(child, received.si_signo)


def end_like(status: int) -> NoReturn:
    """Ends this process as `supervise` says that a child ended."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the child's core is the one to keep
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-status])
        os.kill(os.getpid(), -status)
    sys.exit(status if status >= 0 else 128 - status)
