"""Where the installed toolkit lies, and the environment that programs need to use it."""

import os
import re
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / "foothill/toolkit"
LIBRARIES = ROOT / "lib64"

Environment = dict[str, str]


class Failure(Exception):
    """Ends the command with one line, and with a shell's status for its cause."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def existing_file(name: str) -> Path:
    if not Path(name).is_file():
        raise Failure(f"there is no file {name}")
    return Path(name).absolute()


def listable_root() -> str:
    """The root, which is about to go into lists of paths."""
    if re.search("[:;]", str(ROOT)):
        raise Failure(f"the toolkit is in {ROOT}; expected a path without a colon or a semicolon")
    return str(ROOT)


def exports() -> str:
    """set_env.sh, for any POSIX shell, with the root filled in."""
    lines = re.findall(r"^export \w+=.*$", (ROOT / "set_env.sh").read_text(), re.MULTILINE)
    return "\n".join([f"export ASCEND_HOME_PATH={shlex.quote(listable_root())}", *lines])


def callers_environment() -> Environment:
    """As the process was given it. Python adds LC_CTYPE to os.environ in the C locale."""
    entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    pairs = (entry.partition("=") for entry in entries)
    return {name: value for name, equals, value in pairs if name and equals}


def prepend(environment: Environment, name: str, ours: str) -> None:
    """Puts a path at the head of a variable's list, and nowhere else in it."""
    others = environment[name].split(":") if environment.get(name) else []
    environment[name] = ":".join([ours, *(other for other in others if other != ours)])


def toolkit_environment() -> Environment:
    """The caller's, in which our libraries replace those of any other toolkit."""
    environment = callers_environment()
    folder = f"{listable_root()}/{LIBRARIES.name}"
    prepend(environment, "LD_LIBRARY_PATH", folder)
    prepend(environment, "LD_AUDIT", f"{folder}/libfoothill_audit.so")
    prepend(environment, "PYTHONPATH", f"{ROOT}/python/site-packages")
    environment |= {"ASCEND_HOME_PATH": str(ROOT), "ASCEND_OPP_PATH": f"{ROOT}/opp"}
    # torch-npu then launches on the caller's thread, where errors and Python's frames are.
    environment["TASK_QUEUE_ENABLE"] = environment.get("TASK_QUEUE_ENABLE") or "0"
    return environment
