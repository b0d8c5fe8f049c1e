"""The tests that each file of faulty programs gets."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from programs import run

FAILED = 66
HAS_BACKTRACE = os.environ.get("HAS_BACKTRACE") != "OFF"
WARNINGS = ("leak", "unwritten-copy", "frozen-seed", "late-free")


@dataclass
class Expected:
    kind: str
    headline: str
    details: list[str]
    lines: list[str]  # of the programs' source, to which the stacks must lead
    code: int = 0  # with which a call is refused


class ReportTests:
    program: str
    reports: ClassVar[dict[str, Expected]]
    check: str
    on_gpu = os.environ.get("FOOTHILL_BACKEND") == "cuda"

    def run_program(self, name: str, *arguments: str, check: str = ""):
        check = check or ("nan" if self.reports[name].kind == "nan" else self.check)
        return run(self.program, name, *arguments, FOOTHILL_CHECK=check, FOOTHILL_DEVICES="2")

    def lines_in(self, report: str) -> list[str]:
        lines = re.findall(r" at \S*/(\w*mistakes\.cc|named_programs\.h):(\d+)$", report, re.M)
        folder = Path(__file__).parent
        return [(folder / file).read_text().splitlines()[int(at) - 1].strip() for file, at in lines]

    def assert_statuses(self, rows: list[tuple[str, str, int]]) -> None:
        """Each row has a program, its FOOTHILL_CHECK and its status. Only a failure prints."""
        for name, check, status in rows:
            with self.subTest(name, check=check):
                result = run(self.program, name, FOOTHILL_CHECK=check)
                self.assertEqual((result.returncode, bool(result.stderr)), (status, status != 0))

    def test_every_program_is_listed(self) -> None:
        names = [line for line in run(self.program).stdout.splitlines() if " " not in line]
        self.assertCountEqual(names, self.reports)

    def test_a_faulty_program_draws_exactly_its_report(self) -> None:
        for name, expected in self.reports.items():
            with self.subTest(name):
                result = self.run_program(name)
                headlines = re.findall(r"^foothill: (.*?): (.*)$", result.stderr, re.MULTILINE)
                self.assertEqual(headlines, [(expected.kind, expected.headline)])
                self.assertEqual(result.returncode, 0 if expected.kind in WARNINGS else FAILED)
                refusal = re.match(r"(\d{6}) ", result.stdout)
                self.assertEqual(int(refusal[1]) if refusal else 0, expected.code)
                if not HAS_BACKTRACE:
                    continue
                for detail in expected.details:
                    self.assertIn(detail, result.stderr)
                for line in expected.lines:
                    self.assertIn(line, self.lines_in(result.stderr))
                for frame in re.findall(r"^      .*", result.stderr, re.MULTILINE):
                    self.assertRegex(frame, r"^ +(?!_Z).* at \S*tests/observe/\w+\.(cc|h):\d+$")

    def test_a_corrected_twin_draws_none(self) -> None:
        for name in self.reports:
            with self.subTest(name):
                result = self.run_program(name, "mended")
                self.assertEqual((result.returncode, result.stderr), (0, ""))
