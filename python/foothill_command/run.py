"""`foothill run`: compiles a program if it is C or C++ source, and runs it against the toolkit."""

import os
import shlex
import shutil
import sys
import tempfile
import uuid
from pathlib import Path
from typing import NoReturn

from foothill_command.process import (
    NOT_FOUND,
    end_like,
    execute,
    folder_for_this_process,
    supervise,
)
from foothill_command.toolkit import (
    LIBRARIES,
    ROOT,
    Environment,
    Failure,
    callers_environment,
    existing_file,
    prepend,
    toolkit_environment,
)

# For each suffix, the variables that name the compiler and its flags, and the usual compiler.
CXX = ("CXX", "CXXFLAGS", "c++")
LANGUAGES = {".c": ("CC", "CFLAGS", "cc"), **dict.fromkeys((".cc", ".cpp", ".cxx", ".C"), CXX)}
REPORTED = 66
TRACE_START = b'[\n{"ph":"M","name":"process_name","pid":'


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
        *("-lascendcl", "-lnnopbase", "-lopapi", "-lacl_op_compiler", "-lhccl", "-lm"),
    ]


def build(source: Path) -> str:
    """The program's path, which sanitizers read for their reports, and a program may run again."""
    program = Path(folder_for_this_process(), source.stem)
    command = compile_command(source, program)
    if status := supervise(lambda: execute(command, callers_environment())):
        end_like(status)
    return str(program)


def is_python_script(name: str) -> bool:
    """A name that is no file here may still be that of a program on PATH."""
    if Path(name).suffix != ".py" or (not Path(name).is_file() and shutil.which(name)):
        return False
    existing_file(name)
    return True


def is_on(environment: Environment, name: str) -> bool:
    return environment.get(name, "").strip().lower() not in ("", "0", "false", "off", "no")


def trace_path(name: str) -> str:
    """The library refuses such a file too, but the program might not show its message."""
    path = Path(name).absolute()
    if path.is_file():
        with path.open("rb") as file:
            usable = file.read(len(TRACE_START)) in (b"", TRACE_START)
    else:
        usable = not path.exists() and path.parent.is_dir()
    if not usable:
        raise Failure(f"{name} is no trace; expected an earlier trace, or a new file in a folder")
    return str(path)


def run(command: list[str], check: str | None, trace: str | None, backend: str | None) -> NoReturn:
    """Becomes the program. Under the checker it waits for it, to hear from all its processes."""
    environment = toolkit_environment()
    if check and not is_on(environment, "FOOTHILL_CHECK"):
        environment["FOOTHILL_CHECK"] = check
    elif check == "strict":  # The variable goes on choosing the kinds of report.
        environment["FOOTHILL_CHECK"] = f"strict,{environment['FOOTHILL_CHECK']}"
    if trace:
        environment["FOOTHILL_TRACE"] = trace_path(trace)
        environment.pop("FOOTHILL_RUN_ID", None)
    if is_on(environment, "FOOTHILL_TRACE"):
        environment.setdefault("FOOTHILL_RUN_ID", uuid.uuid4().hex)
    if backend:
        environment["FOOTHILL_BACKEND"] = backend

    if Path(command[0]).suffix in LANGUAGES:
        command = [build(existing_file(command[0])), *command[1:]]
    elif is_python_script(command[0]):
        command = [sys.executable, *command]
    if not is_on(environment, "FOOTHILL_CHECK"):
        execute(command, environment)

    with tempfile.TemporaryDirectory(prefix="foothill-", ignore_cleanup_errors=True) as folder:
        environment["FOOTHILL_RUN_REPORTS"] = folder
        # It comes first, or the other would take its loading for the end of the program's start.
        prepend(environment, "LD_AUDIT", f"{LIBRARIES}/libfoothill_exit_audit.so")
        status = supervise(lambda: execute(command, environment))
        reporters = sorted(os.listdir(folder))
    if reporters and status >= 0 and status != REPORTED:
        print(
            f"Foothill's checker reported in {len(reporters)} of the program's processes. "
            f"The exit status is {REPORTED}.",
            file=sys.stderr,
        )
        status = REPORTED
    end_like(status)
