"""`foothill info` and `foothill ops`, which ask the library."""

from foothill import _core
from foothill_command.toolkit import LIBRARIES, ROOT, Failure


def info() -> str:
    installed = "cpu, cuda" if (LIBRARIES / "libfoothill_cuda.so").exists() else "cpu"
    try:
        facts = {
            "Version": _core.version(),
            "Toolkit": ROOT,
            "Back end": f"{_core.backend()} (installed: {installed})",
            "Devices": _core.device_count(),
            "Instruction set": _core.instruction_set(),
            "Threads": _core.thread_count(),
        }
    except _core.Error as error:
        raise Failure(str(error), 1) from None
    return "\n".join(f"{key + ':':17}{value}" for key, value in facts.items())


def ops() -> str:
    try:
        rows = [("Operator", "Back ends", "Dtypes of the first tensor"), *_core.operators()]
    except _core.Error as error:
        raise Failure(str(error), 1) from None
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"{name:{width}}  {where:9}  {dtypes}" for name, where, dtypes in rows)
