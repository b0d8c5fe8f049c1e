"""Builds and runs Ascend programs on a CPU or an NVIDIA GPU."""

import argparse
import os
import signal
import sys

from foothill import _core
from foothill._doctor import doctor
from foothill._run import run
from foothill._toolkit import LIBRARIES, ROOT, Failure, exports


def backends() -> str:
    return "cpu, cuda" if (LIBRARIES / "libfoothill_cuda.so").exists() else "cpu"


def info() -> str:
    facts = {
        "Version": _core.version(),
        "Toolkit": ROOT,
        "Back end": f"{_core.backend()} (installed: {backends()})",
        "Devices": _core.device_count(),
        "Instruction set": _core.instruction_set(),
        "Threads": _core.thread_count(),
    }
    return "\n".join(f"{key + ':':17}{value}" for key, value in facts.items())


def ops() -> str:
    rows = [("Operator", "Back ends", "Dtypes of the first tensor"), *_core.operators()]
    width = max(len(name) for name, _, _ in rows)
    return "\n".join(f"{name:{width}}  {where:9}  {dtypes}" for name, where, dtypes in rows)


def run_with(options: argparse.Namespace) -> int:
    settings = {}
    if options.check:
        # Keeps the kinds of report that the caller's environment chooses.
        chosen = os.environ.get("FOOTHILL_CHECK", "")
        settings["FOOTHILL_CHECK"] = "1" if chosen in ("", "0") else chosen
    if options.trace:
        settings["FOOTHILL_TRACE"] = os.path.abspath(options.trace)
    if options.backend:
        settings["FOOTHILL_BACKEND"] = options.backend
    program, *arguments = options.program[options.program[0] == "--" :]
    return run(program, arguments, settings)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foothill", description=__doc__)
    parser.add_argument("--version", action="version", version=_core.version())
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser("run", help="compile and run a source file, or run a binary")
    command.add_argument("--check", action="store_true", help="report the program's mistakes")
    command.add_argument("--trace", metavar="FILE", help="write a trace that Perfetto opens")
    command.add_argument("--backend", choices=("cpu", "cuda"))
    # As one argument, so that argparse leaves a "--" among the program's own alone.
    command.add_argument(
        "program",
        nargs=argparse.PARSER,
        help="a C or C++ source file, or a binary, and its arguments",
    )
    command.set_defaults(act=run_with)

    command = commands.add_parser("doctor", help="list what a binary needs and Foothill lacks")
    command.add_argument("binary")
    command.set_defaults(act=lambda options: doctor(options.binary))

    for name, text, summary in (
        ("prefix", lambda: ROOT, "print the toolkit's root"),
        ("env", exports, 'print the exports for a shell: eval "$(foothill env)"'),
        ("info", info, "print the version, devices, instruction set and threads"),
        ("ops", ops, "list the operators with their back ends and dtypes"),
    ):
        commands.add_parser(name, help=summary).set_defaults(act=lambda _, text=text: print(text()))
    return parser


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # for `foothill ops | head`
    options = make_parser().parse_args()
    try:
        return options.act(options) or 0
    except (Failure, _core.Error) as error:
        print(f"foothill: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 1
