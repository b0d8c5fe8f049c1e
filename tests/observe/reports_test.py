"""Each program of mistakes.cc draws exactly its report, and its corrected twin draws none."""

import os
import re
import shutil
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

from programs import program, run

FAILED = 66
HAS_BACKTRACE = os.environ.get("HAS_BACKTRACE") != "OFF"
SOURCE = Path(__file__).with_name("mistakes.cc").read_text().splitlines()


@dataclass
class Expected:
    kind: str
    headline: str
    details: list[str]
    lines: list[str]  # of mistakes.cc, to which the stacks must lead
    refused: bool = False


REPORTS = {
    "OutOfBounds": Expected(
        "out-of-bounds",
        "aclnnLogit on stream 2 writes out, which reaches 12 bytes past the end of allocation 3",
        ["FLOAT (4), at bytes 0..15", "allocation 3 (4 bytes on device 0)", "The work runs"],
        ["Logit(x, out, 4, stream);", "void* out = Allocate(mended ? 4 * sizeof(float) : 4);"],
    ),
    "BeyondThePadding": Expected(
        "out-of-bounds",
        "aclnnLogit on stream 2 reads input, which reaches 1584 bytes past the end of allocation 1",
        ["The call is refused"],
        ["x = Upload({0.1F, 0.2F, 0.3F, 0.4F});"],
        refused=True,
    ),
    "FreedInUse": Expected(
        "use-after-free",
        "allocation 3 is freed while aclnnLogit on stream 2 may still be writing it as out",
        ["Synchronise stream 2 before aclrtFree"],
        ["void* out = Allocate(16);", "Logit(x, out, 4, stream);", "Must(aclrtFree(out));"],
    ),
    "UsedAfterFree": Expected(
        "use-after-free",
        "aclnnLogit on stream 2 writes out, which is in allocation 3 after it was freed",
        ["and freed by aclrtFree"],
        ["if (!mended) Must(aclrtFree(out));", "Logit(x, out, 4, stream);"],
        refused=True,
    ),
    "Uninitialized": Expected(
        "uninitialized",
        "aclnnLogit on stream 2 reads input, but nothing has written byte 4 of allocation 2",
        [],
        ["Logit(y, x, 4, stream);", "y = Allocate(16);"],
    ),
    "Race": Expected(
        "race",
        "aclrtMemsetAsync on stream 3 writes devPtr while aclnnLogit on stream 2 may still be "
        "reading the same bytes",
        ["aclnnLogit's input: FLOAT (4), at bytes 0..15 of allocation 1"],
        ["Logit(x, y, 4, stream);", "Must(aclrtMemsetAsync(x, 16, 0, 16, other));"],
    ),
    "MissingSync": Expected(
        "missing-sync",
        "aclrtMemcpy reads src while aclnnLogit on stream 2 may still be writing the same bytes",
        ["aclnnLogit's out", "of allocation 2"],
        ["Must(aclrtMemcpy(result, 16, y, 16, ACL_MEMCPY_DEVICE_TO_HOST));"],
    ),
    "HostPointer": Expected(
        "host-pointer",
        "aclnnLogit on stream 2 reads input, which is in no allocation",
        ["Allocate it with aclrtMalloc"],
        ["Logit(mended ? x : values, y, 4, stream);"],
        refused=True,
    ),
    "Handle": Expected(
        "handle",
        "aclnnLogit is given executor, an aclOpExecutor that was already used up",
        ["made by aclnnLogitGetWorkspaceSize", "aclSetAclOpExecutorRepeatable"],
        ["Must(aclnnLogit(nullptr, size, executor, stream));"],
        refused=True,
    ),
    "LeakedMemory": Expected(
        "leak",
        "3 allocations of 300 bytes in all are still alive at aclFinalize",
        [],
        ["void* block = Allocate(100);"],
    ),
    "LeakedTensor": Expected(
        "leak",
        "1 aclTensor is still alive at aclFinalize",
        [],
        ["aclTensor* tensor = Describe(x, 4);"],
    ),
    "Nan": Expected(
        "nan",
        "aclnnLogit on stream 2 makes 1 NaN in out from inputs that hold none",
        ["first NaN at index (2)", "input is 1.5"],
        ["Logit(x, y, 4, stream);"],
    ),
    "NanInALoweredStep": Expected(
        "nan",
        "aclnnRotaryPositionEmbedding on stream 2 makes 2 NaNs in out from inputs that hold none",
        ["FLOAT (4), with the first NaN at index (2)"],
        ["Must(aclnnRotaryPositionEmbedding(nullptr, size, executor, stream));"],
    ),
    "Repeated": Expected(
        "missing-sync",
        "aclrtMemcpy reads src while aclnnLogit on stream 2 may still be writing the same bytes",
        ["counted 100 missing-sync"],
        ["for (int round = 0; round < 100; ++round) MissingSync(mended);"],
    ),
    "InAStaticDestructor": Expected(
        "use-after-free",
        "aclrtFree is given allocation 1, which was already freed",
        ["~Late"],
        ["aclrtFree(block);", "Must(aclrtFree(x));"],
    ),
}


def setting(expected: Expected) -> str:
    return "nan" if expected.kind == "nan" else "1"


class Reports(unittest.TestCase):
    def test_every_program_is_listed(self) -> None:
        names = run("mistakes").stdout.splitlines()[:-1]
        self.assertCountEqual(names, REPORTS)

    def test_a_faulty_program_draws_exactly_its_report(self) -> None:
        for name, expected in REPORTS.items():
            with self.subTest(name):
                result = run("mistakes", name, FOOTHILL_CHECK=setting(expected))
                headlines = re.findall(r"^foothill: (.*?): (.*)$", result.stderr, re.MULTILINE)
                self.assertEqual(headlines, [(expected.kind, expected.headline)])
                self.assertEqual(result.returncode, 0 if expected.kind == "leak" else FAILED)
                self.assertEqual(result.stdout.startswith("107000 "), expected.refused)
                self.assertIn("the last destructor has run", result.stdout)
                if not HAS_BACKTRACE:
                    continue
                for detail in expected.details:
                    self.assertIn(detail, result.stderr)
                numbers = re.findall(r" at \S*mistakes\.cc:(\d+)$", result.stderr, re.MULTILINE)
                for line in expected.lines:
                    self.assertIn(line, [SOURCE[int(number) - 1].strip() for number in numbers])

    def test_a_corrected_twin_draws_none(self) -> None:
        for name, expected in REPORTS.items():
            with self.subTest(name):
                result = run("mistakes", name, "mended", FOOTHILL_CHECK=setting(expected))
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_timing_changes_no_report(self) -> None:
        for name in ("Race", "MissingSync", "FreedInUse", "Nan"):
            with self.subTest(name):
                reports = {
                    run("mistakes", name, FOOTHILL_CHECK="nan", ASCEND_LAUNCH_BLOCKING=mode).stderr
                    for mode in "01"
                }
                self.assertEqual(len(reports), 1)

    def test_kinds_can_be_switched_off(self) -> None:
        for name, check, status in [
            ("Race", "", 0),
            ("Race", "0", 0),
            ("Race", "-race", 0),
            ("Race", "1,-leak,-race", 0),
            ("Race", "-leak", FAILED),
            ("Race", "nan", FAILED),
            ("Nan", "1", 0),
            ("LeakedMemory", "1,-leak", 0),
        ]:
            with self.subTest(name, check=check):
                result = run("mistakes", name, FOOTHILL_CHECK=check)
                self.assertEqual((result.returncode, bool(result.stderr)), (status, status != 0))

    @unittest.skipUnless(HAS_BACKTRACE, "only exported symbols are known")
    def test_without_debug_information_a_frame_has_its_function_and_offset(self) -> None:
        report = run("mistakes_plain", "Race", FOOTHILL_CHECK="1").stderr
        self.assertRegex(report, r"\n +Race\(bool\) in \S*mistakes_plain\+0x[0-9a-f]+\n +main in ")

    def test_without_libbacktrace_a_frame_has_its_symbol_library_and_offset(self) -> None:
        frame = run("frame_without_backtrace").stdout
        self.assertRegex(frame, r"^ +aclInit in \S*/libascendcl\.so\+0x[0-9a-f]+\n$")

    def test_memory_does_not_grow_with_reports_between_loads_of_libraries(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            plugins = [shutil.copy(program("libplugin.so"), f"{folder}/{n}.so") for n in range(12)]
            result = run("loader", *plugins, FOOTHILL_CHECK="1")
        self.assertEqual(result.stderr.count("foothill: use-after-free"), 13)
        first, *_, last = map(int, result.stdout.split())
        self.assertLess(last - first, 8 << 10)  # in KiB
        # The last report comes from a library that was loaded after all the others.
        where = r"at \S*plugin\.cc:\d+" if HAS_BACKTRACE else r"in \S*/11\.so\+0x"
        self.assertRegex(result.stderr, f"FreeInPlugin {where}")


if __name__ == "__main__":
    unittest.main()
