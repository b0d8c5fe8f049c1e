"""Where the installed toolkit lies, and the environment that programs need to use it."""

import os
import re
import shlex
from pathlib import Path

from foothill import _core

ROOT = Path(_core.__file__).resolve().with_name("toolkit")
LIBRARIES = ROOT / "lib64"
NAMES = ("libascendcl.so", "libnnopbase.so", "libopapi.so", "libacl_op_compiler.so")


class Failure(Exception):
    """Ends the command with one line, and with a shell's status for its cause."""

    def __init__(self, message: str, status: int = 2) -> None:
        super().__init__(message)
        self.status = status


def existing_file(name: str) -> Path:
    if not Path(name).is_file():
        raise Failure(f"there is no file {name}")
    return Path(name).absolute()


def exports() -> str:
    """set_env.sh, for any POSIX shell, with the root filled in."""
    lines = re.findall(r"^export \w+=.*$", (ROOT / "set_env.sh").read_text(), re.MULTILINE)
    return "\n".join([f"export ASCEND_HOME_PATH={shlex.quote(str(ROOT))}", *lines])


def environment() -> dict[str, str]:
    """This process's, with our libraries ahead of any others."""
    paths = filter(None, [str(LIBRARIES), os.environ.get("LD_LIBRARY_PATH")])
    return {**os.environ, "LD_LIBRARY_PATH": ":".join(paths)}
