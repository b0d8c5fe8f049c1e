"""Checks that includes point one way between the folders. usage: includes.py FILE...

The files are named from the repository's root, which is the current folder.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What the files of a folder under src/ may include besides their own and the public headers. Naming
# a folder also allows whatever that one may include.
MAY_INCLUDE: dict[str, tuple[str, ...]] = {
    "base": (),
    "math": ("base",),
    "plan": ("base", "math/opcodes.h"),
    "cpu": ("plan", "math"),
    "cuda": ("plan", "math"),
    "runtime": ("plan",),
    "strict": ("plan", "cpu/device_heap.h", "cpu/memory.h"),
    "observe": ("runtime", "strict"),
    "hccl": ("runtime", "cpu"),
    "gloo": ("base", "hccl/errors.h", "hccl/transport.h"),
    "api": ("observe", "hccl", "cuda/entry.h"),
    "ops": ("plan", "api/operator.h"),
    "torch_npu": ("api/private.h",),
}
# Everything else sees only the C interface, except for these tests.
SEE_INSIDE = (
    "tests/cuda/",
    "tests/observe/frame_without_backtrace.cc",
    "tests/plan/",
    "tests/runtime/system_memory_test.cc",
)


def allowed(folder: str) -> set[str]:
    return {folder}.union(*(allowed(other) for other in MAY_INCLUDE.get(folder, ())))


def internal_header(path: Path, name: str) -> Path | None:
    """The header as named from src/, if the compiler would find it there."""
    for place in (path.parent, Path("src")):
        header = Path(os.path.normpath(place / name))
        if header.is_file():
            return header.relative_to("src") if header.parts[0] == "src" else None
    return None


def faults(path: Path) -> Iterator[str]:
    if str(path).startswith(SEE_INSIDE):
        return
    may = allowed(path.parts[1]) if path.parts[0] == "src" else set()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        include = re.match(r'\s*#\s*include\s*["<](.+?)[">]', line)
        header = internal_header(path, include[1]) if include else None
        if header and not may & {header.parts[0], str(header)}:
            expected = ", ".join(["the public headers", *sorted(may)])
            yield f"{path}:{number}: includes {header}; expected only {expected}"


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in sys.argv[1:] for fault in faults(Path(name))) or None)
