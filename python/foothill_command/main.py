"""Builds and runs Ascend programs on a CPU or an NVIDIA GPU."""

import argparse
import io
import sys
from importlib import import_module
from importlib.metadata import version

from foothill_command.doctor import doctor
from foothill_command.process import restore_signals
from foothill_command.run import run
from foothill_command.toolkit import ROOT, Failure, exports
from foothill_command.torch_doctor import check_torch


def run_with(options: argparse.Namespace) -> None:
    command = options.program[options.program[0] == "--" :]
    check = "strict" if options.strict else "1" if options.check else None
    run(command, check, options.trace, options.backend)


def describe(subject: str) -> str:
    """The module is imported late, since it loads the library."""
    text: str = getattr(import_module("foothill_command.describe"), subject)()
    return text


def make_parser() -> argparse.ArgumentParser:
    # With abbreviations, an argument of the program's such as --=x would be an ambiguous option.
    parser = argparse.ArgumentParser(prog="foothill", description=__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=version("foothill"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "run", help="run a source file, a Python script or a command", allow_abbrev=False
    )
    command.add_argument("--check", action="store_true", help="report the program's mistakes")
    command.add_argument(
        "--strict", action="store_true", help="also report what only a real device would punish"
    )
    command.add_argument("--trace", metavar="FILE", help="write a trace that Perfetto opens")
    command.add_argument("--backend", choices=("cpu", "cuda"))
    # As one argument, so that argparse leaves a "--" among the program's own alone.
    command.add_argument(
        "program",
        nargs=argparse.PARSER,
        help="a C, C++ or Python source file, or a command, and its arguments",
    )
    command.set_defaults(act=run_with)

    command = commands.add_parser(
        "doctor", help="check torch and torch-npu, or list what a binary needs and Foothill lacks"
    )
    command.add_argument("binary", nargs="?")
    command.set_defaults(
        act=lambda options: check_torch() if options.binary is None else doctor(options.binary)
    )

    for name, text, summary in (
        ("prefix", lambda: ROOT, "print the toolkit's root"),
        ("env", exports, 'print the exports for a shell: eval "$(foothill env)"'),
        (
            "info",
            lambda: describe("info"),
            "print the version, devices, instruction set and threads",
        ),
        ("ops", lambda: describe("ops"), "list the operators with their back ends and dtypes"),
    ):
        commands.add_parser(name, help=summary).set_defaults(act=lambda _, text=text: print(text()))
    return parser


def main() -> int:
    restore_signals()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a path is printed as the bytes that it is
            stream.reconfigure(encoding=sys.getfilesystemencoding(), errors="surrogateescape")
    options = make_parser().parse_args()
    try:
        return options.act(options) or 0
    except (Failure, OSError) as error:
        print(f"foothill: {error}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 2
