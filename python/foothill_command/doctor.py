"""`foothill doctor`: what a binary, with the libraries that it loads, needs and we lack."""

import re
import shutil
import subprocess
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from foothill._toolkit import LIBRARIES, NAMES, Failure, environment, existing_file


def acl_symbols(path: Path) -> tuple[set[str], set[str]]:
    """Those that the file defines, and those that it cannot do without."""
    defined, needed = set(), set()
    try:
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            table = elf.get_section_by_name(".dynsym") or elf.get_section_by_name(".symtab")
            for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
                # Not acl_get_file and its like, which belong to POSIX access control lists.
                if not re.match(r"[Aa]cl[^_]", symbol.name):
                    continue
                if symbol["st_shndx"] != "SHN_UNDEF":
                    defined.add(symbol.name)
                elif symbol["st_info"]["bind"] != "STB_WEAK":
                    needed.add(symbol.name)
    except (ELFError, OSError) as error:
        raise Failure(f"{path} is not a readable ELF binary: {error}") from None
    return defined, needed


def doctor(name: str) -> int:
    binary = existing_file(name).resolve()  # as $ORIGIN is
    defined, needed = acl_symbols(binary)
    if not shutil.which("ldd"):
        raise Failure("there is no ldd on PATH", 127)
    # For another machine's binary, ldd lists nothing.
    listing = subprocess.run(
        ["ldd", binary], env=environment() | {"LC_ALL": "C"}, capture_output=True, text=True
    ).stdout
    loaded = map(Path, re.findall(r"=> (.+) \(0x\w+\)$", listing, re.MULTILINE))
    for library in {LIBRARIES / "libascendcl.so", *loaded}:
        more_defined, more_needed = acl_symbols(library)
        needed |= more_needed
        # `foothill run` replaces the libraries of another toolkit.
        if library.parent == LIBRARIES or library.name not in NAMES:
            defined |= more_defined

    lacking = sorted(needed - defined)
    libraries = sorted(set(re.findall(r"(\S+) => not found", listing)))
    print(f"{name} needs {len(needed)} acl symbols, and Foothill lacks {len(lacking)}")
    for symbol in lacking:
        print(f"missing symbol: {symbol}")
    for library_name in libraries:
        print(f"missing library: {library_name}")
    return 1 if lacking or libraries else 0
