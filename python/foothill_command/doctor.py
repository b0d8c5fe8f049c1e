"""`foothill doctor`: what a binary, with the libraries that it loads, needs and we lack."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from foothill_command.process import NOT_FOUND
from foothill_command.toolkit import LIBRARIES, Failure, existing_file, toolkit_environment

# Not acl_get_file and its like, which belong to POSIX access control lists.
ACL_SYMBOL = re.compile(r"[Aa]cl[^_]")
# What a toolkit's other libraries define: the runtime, collectives, the profiler, the graph engine.
TOOLKIT_SYMBOL = re.compile(r"[Aa]cl[^_]|rts?[A-Z]|Hccl|Msprof|Nnopbase|_ZNK?(2ge|2op|4gert)\d")
# The audit library gives a program as much as it needs, but cannot do so under ldd.
AMPLE_STATIC_TLS = f"glibc.rtld.optional_static_tls={64 << 20}"


@dataclass
class Binary:
    processor: str
    interpreter: str | None  # only a program has one
    defined: set[str] = field(default_factory=set)  # acl symbols
    needed: set[str] = field(default_factory=set)  # those that it cannot do without


def read_binary(path: Path) -> Binary:
    try:
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            names = [os.fsdecode(part.data()) for part in elf.iter_segments("PT_INTERP")]
            binary = Binary(
                f"{elf.get_machine_arch()} ({elf.elfclass}-bit)",
                names[0].rstrip("\0") if names else None,
            )
            table = elf.get_section_by_name(".dynsym") or elf.get_section_by_name(".symtab")
            for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
                if not ACL_SYMBOL.match(symbol.name):
                    continue
                if symbol["st_shndx"] != "SHN_UNDEF":
                    binary.defined.add(symbol.name)
                elif symbol["st_info"]["bind"] != "STB_WEAK":
                    binary.needed.add(symbol.name)
    except (ELFError, OSError) as error:
        raise Failure(f"{path} is not a readable ELF binary: {error}") from None
    return binary


def ask_loader(path: Path) -> str:
    """What the loader says when it binds every symbol, in the environment of `foothill run`."""
    if not shutil.which("ldd"):
        raise Failure("there is no ldd on PATH", NOT_FOUND)
    environment = toolkit_environment() | {"LC_ALL": "C"}
    tunables = [environment.get("GLIBC_TUNABLES"), AMPLE_STATIC_TLS]
    environment["GLIBC_TUNABLES"] = ":".join(filter(None, tunables))
    result = subprocess.run(["ldd", "-r", path], env=environment, capture_output=True)
    return os.fsdecode(result.stdout + result.stderr)


def doctor(name: str) -> int:
    path = existing_file(name).resolve()  # as $ORIGIN is
    binary, ours = read_binary(path), read_binary(LIBRARIES / "libascendcl.so")
    if binary.processor != ours.processor:
        print(f"{name} is for another processor, {binary.processor}; expected {ours.processor}")
        return 1

    listing = ask_loader(path)

    def listed(pattern: str) -> set[str]:
        return set(re.findall(pattern, listing, re.MULTILINE))

    libraries = [read_binary(Path(found)) for found in listed(r"^\t(?:.*? => )?(.*/.*) \(0x\w+\)$")]
    needed = binary.needed.union(*(library.needed for library in libraries))
    lacking = needed.difference(binary.defined, ours.defined, *(each.defined for each in libraries))
    # A library may leave other symbols to the program that opens it, as Python's modules do.
    unbound = {
        symbol
        for symbol in listed(r"^undefined symbol: ([^\s,]+)")
        if binary.interpreter or (TOOLKIT_SYMBOL.match(symbol) and symbol not in ours.defined)
    }
    own_folder = re.escape(str(LIBRARIES))
    missing = {
        "symbol": lacking | unbound,
        "library": listed(r"^\t(.+) => not found"),
        "symbol version": listed(r": version `(.+?)' not found")
        | listed(rf"{own_folder}/(\S+: no version information) available"),
        "interpreter": {each for each in [binary.interpreter] if each and not os.path.exists(each)},
        "or unusable library": listed(r"error while loading shared libraries: (.*)"),
    }
    print(f"{name} needs {len(needed)} acl symbols, and Foothill lacks {len(lacking)}")
    for kind, items in missing.items():
        for item in sorted(items):
            print(f"missing {kind}: {item}")
    return 1 if any(missing.values()) else 0
