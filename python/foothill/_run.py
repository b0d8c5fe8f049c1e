"""`foothill run`: compiles a program if it is source, and runs it against the toolkit."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from foothill._toolkit import LIBRARIES, ROOT, Failure, environment, existing_file

# For each suffix, the variables that name the compiler and its flags, and the usual compiler.
CXX = ("CXX", "CXXFLAGS", "c++")
LANGUAGES = {".c": ("CC", "CFLAGS", "cc"), **dict.fromkeys((".cc", ".cpp", ".cxx", ".C"), CXX)}
NOT_FOUND, NOT_RUNNABLE = 127, 126


def words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise Failure(f"{variable} is not valid shell text: {error}") from None


def compile_command(source: Path, program: Path) -> list[str]:
    variable, flags, usual = LANGUAGES[source.suffix]
    compiler = words(variable) or [usual]
    if not shutil.which(compiler[0]):
        raise Failure(
            f"there is no compiler {compiler[0]}; install one or set {variable}", NOT_FOUND
        )
    return [
        *compiler,
        *("-O1", "-g", "-pthread", *words(flags), str(source), "-o", str(program)),
        *(f"-I{ROOT}/include", f"-I{ROOT}/include/aclnn", f"-L{LIBRARIES}", *words("LDFLAGS")),
        *("-lascendcl", "-lnnopbase", "-lopapi", "-lacl_op_compiler", "-lm"),
    ]


def wait_for(command: list[str], settings: dict[str, str]) -> int:
    try:
        child = subprocess.Popen(command, env=environment() | settings, close_fds=False)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}", NOT_RUNNABLE) from None
    # A terminal sends its interrupt to the child as well.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda number, _: child.send_signal(number))
    status = child.wait()
    if status < 0:
        raise Failure(f"{Path(command[0]).name}: {signal.strsignal(-status)}", 128 - status)
    return status


def run(name: str, arguments: list[str], settings: dict[str, str]) -> int:
    """Returns the status of the program, or of the compiler if that fails."""
    if Path(name).suffix not in LANGUAGES:
        found = name if os.path.isfile(name) else shutil.which(name) or name
        return wait_for([str(existing_file(found)), *arguments], settings)
    source = existing_file(name)
    with tempfile.TemporaryDirectory(prefix="foothill-") as folder:
        program = Path(folder, source.stem)
        status = wait_for(compile_command(source, program), {})
        return status or wait_for([str(program), *arguments], settings)
