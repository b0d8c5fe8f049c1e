"""Each program of mistakes.cc draws exactly its report, and its corrected twin draws none."""

import re
import shutil
import tempfile
import unittest

from programs import program, run
from reports import FAILED, HAS_BACKTRACE, Expected, ReportTests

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
        code=107000,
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
        code=107000,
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
        code=107000,
    ),
    "Handle": Expected(
        "handle",
        "aclnnLogit is given executor, an aclOpExecutor that was already used up",
        ["made by aclnnLogitGetWorkspaceSize", "aclSetAclOpExecutorRepeatable"],
        ["Must(aclnnLogit(nullptr, size, executor, stream));"],
        code=107000,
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
    "TwoMappingsRace": Expected(
        "race",
        "aclrtMemsetAsync on stream 3 writes devPtr while aclrtMemsetAsync on stream 2 may still "
        "be writing the same bytes",
        ["of reservation 3", "of reservation 5", "the same physical memory is mapped at both"],
        ["const Mapping first(physical);", "const Mapping second(physical);"],
    ),
    "RemappedUninitialized": Expected(
        "uninitialized",
        "aclnnLogit on stream 2 reads input, but nothing has written byte 8 of reservation 5",
        [],
        ["Logit(again.address, y, 4, stream);"],
    ),
    "UnjoinedStream": Expected(
        "unjoined-stream",
        "aclmdlRICaptureEnd ends the capture of stream 2, which has not waited for aclnnLogit on "
        "stream 3",
        [],
        ["Logit(x, y, 4, other);", "Must(aclmdlRICaptureEnd(stream, &graph));"],
    ),
    "UnwrittenCopy": Expected(
        "unwritten-copy",
        "aclrtMemcpy copies to the host from allocation 2, of which nothing has been written",
        ["only a warning"],
        ["y = Allocate(16);"],
    ),
    "FrozenSeed": Expected(
        "frozen-seed",
        "aclnnSimThreadExponential on stream 2 is captured with its seed and offset, so every "
        "replay draws the same numbers",
        ["only a warning"],
        ["if (!mended) Must(aclnnSimThreadExponential(nullptr, size, executor, stream));"],
    ),
    "Deep": Expected(
        "missing-sync",
        "aclrtMemcpy reads src while aclnnLogit on stream 2 may still be writing the same bytes",
        ["Nested<0>(bool)::{lambda(bool)#1}::operator()", "Nested<20>(bool) at", "  main at "],
        ["void Deep(bool mended) { Nested<20>(mended); }"],
    ),
    "FromTheLastOfSeveralPlaces": Expected(
        "missing-sync",
        "aclrtMemcpy reads src while aclnnLogit on stream 2 may still be writing the same bytes",
        [],
        ["if (!mended) CopyBelow(16);"],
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


class Reports(ReportTests, unittest.TestCase):
    program = "mistakes"
    reports = REPORTS
    check = "1"

    def test_static_destructors_run_before_the_status_changes(self) -> None:
        for name in ("Race", "HostPointer", "InAStaticDestructor"):
            self.assertIn("the last destructor has run", self.run_program(name).stdout)

    @unittest.skipUnless(HAS_BACKTRACE, "only exported symbols are known")
    def test_a_stack_ends_at_the_test(self) -> None:
        only = "--gtest_filter=CheckerTest.AWaitThatTimesOutIsNone"
        report = run("observe_test", only, FOOTHILL_CHECK="1").stderr
        last_frames = re.findall(r"^      (.*) (?:at|in) .*\n  \S", report, re.MULTILINE)
        body = "foothill::test::CheckerTest_AWaitThatTimesOutIsNone_Test::TestBody()"
        self.assertEqual(last_frames[:2], [body, body])
        self.assertNotIn("testing::", report)

    def test_timing_changes_no_report(self) -> None:
        for name in ("Race", "MissingSync", "FreedInUse", "Nan"):
            with self.subTest(name):
                reports = {
                    run("mistakes", name, FOOTHILL_CHECK="nan", ASCEND_LAUNCH_BLOCKING=mode).stderr
                    for mode in "01"
                }
                self.assertEqual(len(reports), 1)

    def test_kinds_can_be_switched_off(self) -> None:
        self.assert_statuses(
            [
                ("Race", "", 0),
                ("Race", "0", 0),
                ("Race", "-race", 0),
                ("Race", "1,-leak,-race", 0),
                ("Race", "-leak", FAILED),
                ("Race", "nan", FAILED),
                ("Nan", "1", 0),
                ("LeakedMemory", "1,-leak", 0),
            ]
        )

    @unittest.skipUnless(HAS_BACKTRACE, "only exported symbols are known")
    def test_without_debug_information_a_frame_has_its_function_and_offset(self) -> None:
        report = run("mistakes_plain", "Race", FOOTHILL_CHECK="1").stderr
        self.assertRegex(report, r"\n +Race\(bool\) in \S*mistakes_plain\+0x[0-9a-f]+\n")

    def test_without_libbacktrace_a_frame_has_its_symbol_library_and_offset(self) -> None:
        frame = run("frame_without_backtrace").stdout
        self.assertRegex(frame, r"^aclInit in \S*/libascendcl\.so\+0x[0-9a-f]+\n$")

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
