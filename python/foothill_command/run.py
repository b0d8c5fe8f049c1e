"""`foothill run`: compiles a program if it is source, and runs it against the toolkit."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from foothill._toolkit import LIBRARIES, NAMES, ROOT, Failure, environment, existing_file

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
    for forwarded in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(forwarded, lambda number, _: child.send_signal(number))
    status = child.wait()
    if status < 0:
        raise Failure(f"{Path(command[0]).name}: {signal.strsignal(-status)}", 128 - status)
    return status


def has_rpath(binary: Path) -> bool:
    """An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH."""
    try:
        with binary.open("rb") as stream:
            tables = ELFFile(stream).iter_segments("PT_DYNAMIC")
            return any(
                any(table.iter_tags("DT_RPATH"))
                for table in tables
                if isinstance(table, DynamicSegment)
            )
    except (ELFError, OSError):
        return False


def preloading(folder: Path) -> dict[str, str]:
    """Goes through a link in `folder`, since LD_PRELOAD cannot hold a space."""
    (folder / "toolkit").symlink_to(ROOT)
    libraries = [str(folder / "toolkit/lib64" / name) for name in NAMES]
    return {"LD_PRELOAD": " ".join([*os.environ.get("LD_PRELOAD", "").split(), *libraries])}


def run(name: str, arguments: list[str], settings: dict[str, str]) -> int:
    """Returns the status of the program, or of the compiler if that fails."""
    with tempfile.TemporaryDirectory(prefix="foothill-") as folder:
        if Path(name).suffix in LANGUAGES:
            program = Path(folder, Path(name).stem)
            if status := wait_for(compile_command(existing_file(name), program), {}):
                return status
        else:
            program = existing_file(name if os.path.isfile(name) else shutil.which(name) or name)
            if has_rpath(program):
                settings = settings | preloading(Path(folder))
        return wait_for([str(program), *arguments], settings)
