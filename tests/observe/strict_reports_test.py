"""Each program of strict_mistakes.cc draws exactly its report, and only in strict mode."""

import unittest

from programs import run
from reports import FAILED, Expected, ReportTests

REPORTS = {
    "HostReads": Expected(
        "host-access",
        "the host touches byte 8 of allocation 1, which is device memory",
        ["allocation 1 (16 bytes on device 0) was made by aclrtMalloc", "counted 1 host-access"],
        ['std::printf("%g\\n", values[2]);'],
    ),
    "HostWritesThroughTheLibrary": Expected(
        "host-access",
        "the host touches byte 0 of allocation 2, which is device memory",
        ["the access was made from:\n      HostWritesThroughTheLibrary(bool) at "],
        ["std::ranges::copy(values, mended ? &other : static_cast<char*>(y));"],
    ),
    "HostReadsMappedMemoryOnAThread": Expected(
        "host-access",
        "the host touches byte 1 of reservation 3, which is device memory",
        ["was made by aclrtReserveMemAddress"],
        ['std::thread([bytes] { std::printf("%d\\n", bytes[1]); }).join();'],
    ),
    "ReversedKind": Expected(
        "copy-kind",
        "aclrtMemcpy is given ACL_MEMCPY_HOST_TO_DEVICE, but copies from device memory to host "
        "memory",
        ["src: 16 bytes, at bytes 0..15 of allocation 1", "Pass ACL_MEMCPY_DEVICE_TO_HOST"],
        ["Must(aclrtMemcpy(result, 16, x, 16,"],
    ),
    "NullWorkspace": Expected(
        "workspace",
        "aclnnLogit is given a null workspace, but phase one asked for 4096 bytes",
        [],
        ["Logit(x, y, 4, stream, mended ? workspace : nullptr);"],
        code=161001,
    ),
    "ShortWorkspace": Expected(
        "workspace",
        "aclnnLogit is given a workspace of 4095 bytes, but phase one asked for 4096 bytes",
        [],
        ["Must(aclnnLogit(workspace, mended ? size : size - 1, executor, stream));"],
        code=161002,
    ),
    "SmallWorkspace": Expected(
        "out-of-bounds",
        "aclnnLogit on stream 2 writes workspace, which reaches 3072 bytes past the end of "
        "allocation 3",
        ["Allocate what phase one asked for"],
        ["void* workspace = Allocate(mended ? kWorkspaceBytes : 1024);"],
        code=107000,
    ),
    "WorkspaceFreedEarly": Expected(
        "use-after-free",
        "allocation 3 is freed while aclnnLogit on stream 2 may still be writing it as workspace",
        [],
        ["Logit(x, y, 4, stream, workspace);", "Must(aclrtFree(workspace));"],
    ),
    "SharedWorkspace": Expected(
        "race",
        "aclnnLogit on stream 3 is given a workspace that aclnnLogit on stream 2 may still be "
        "using",
        ["Give each stream its own workspace"],
        ["Logit(x, y, 1, stream, workspace);"],
    ),
    "PinnedReadEarly": Expected(
        "pending-copy",
        "the host touches pinned memory while aclrtMemcpyAsync on stream 2 may still be writing "
        "it as dst",
        ["at byte 4 of allocation 3", "was made by aclrtMallocHost"],
        [
            "if (result[1] != 0.2F) std::abort();",
            "Must(aclrtMemcpyAsync(result, 16, x, 16, ACL_MEMCPY_DEVICE_TO_HOST, stream));",
        ],
    ),
    "PinnedOverwrittenEarly": Expected(
        "pending-copy",
        "the host writes pinned memory while aclrtMemcpyAsync on stream 2 may still be reading "
        "it as src",
        ["at byte 12 of allocation 3"],
        ["source[3] = source[0] + 1;"],
    ),
    "StreamOfAnotherDevice": Expected(
        "refused-call",
        "aclrtDestroyStream is given stream 3 of device 0 while device 1 is current",
        ["Call aclrtSetDevice(0) first"],
        ["aclrtStream other = NewStream();", "Must(aclrtDestroyStream(other));"],
        code=107003,
    ),
    "CopyInCapture": Expected(
        "refused-call",
        "aclrtMemcpy is called during a capture in global mode",
        ["the capture was begun by aclmdlRICaptureBegin"],
        ["Must(aclrtMemcpy(result, 16, x, 16, ACL_MEMCPY_DEVICE_TO_HOST));"],
        code=107030,
    ),
    "FreeAfterReset": Expected(
        "late-free",
        "aclrtFree is given allocation 3 after the last reset of device 1",
        ["only a warning"],
        ["if (!mended) Must(aclrtFree(block));", "Must(aclrtResetDevice(1));"],
    ),
    "UnalignedRegistration": Expected(
        "refused-call",
        "aclrtHostRegister is given ptr, which is not at the start of a page",
        [],
        ["Must(aclrtHostRegister(address, 64, ACL_HOST_REGISTER_MAPPED, &on_device));"],
        code=107000,
    ),
}


class StrictReports(ReportTests, unittest.TestCase):
    program = "strict_mistakes"
    reports = REPORTS
    check = "strict"

    def test_the_plain_checker_forgives_them(self) -> None:
        for name in REPORTS.keys() - {"ShortWorkspace"}:
            if name.startswith("Host") and self.on_gpu:
                continue
            with self.subTest(name):
                result = self.run_program(name, check="1")
                self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_kinds_can_be_switched_off(self) -> None:
        self.assert_statuses(
            [
                ("NullWorkspace", "strict,-workspace", 0),
                ("NullWorkspace", " Strict , -leak\r", FAILED),
                ("PinnedReadEarly", "strict,-pending-copy", 0),
                ("PinnedReadEarly", "strict,-host-access", FAILED),
                ("HostReads", "nan,strict,-pending-copy", FAILED),
                ("ReversedKind", "strict,-copy-kind", 0),
                ("CopyInCapture", "strict,-refused-call", 0),
            ]
        )

    def test_it_reports_what_the_plain_checker_does(self) -> None:
        result = run("mistakes", "TwoMappingsRace", FOOTHILL_CHECK="strict")
        self.assertEqual(result.returncode, FAILED)
        self.assertIn("counted 1 race,", result.stderr)


if __name__ == "__main__":
    unittest.main()
