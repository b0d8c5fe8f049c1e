"""The GPU script on a pack of stand-ins: what it does when tests, tools or the run itself fail."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "tools" / "gpu"
SUITE = Path(os.environ["BUILD"]) / "tests" / "gpu_script" / "planted_suite"
ROWS = ["aclnnAbs.First", "aclnnAbs.Second", "aclnnNeg.First", "aclnnNeg.Second"]
CATALOG = "echo devices 1; echo operator aclnnAbs; echo operator aclnnNeg"


class RecoveryTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.pack, self.out = self.folder / "pack", self.folder / "out"
        self.archive = self.out / "results.tar.gz"
        shutil.copytree(SCRIPTS, self.pack)
        (self.pack / "version").write_text("commit 1234567\n")
        (self.pack / "bin").mkdir()
        (self.pack / "bin" / "ops_test").symlink_to(SUITE)
        self.program("gpu_probe", CATALOG)
        self.program("nvidia-smi", "echo 'Some Card, 580.1'")

    def program(self, name: str, body: str) -> None:
        path = self.pack / "bin" / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def start(self, *options: str | Path, planted: str = "") -> "subprocess.Popen[str]":
        (self.folder / "journal").write_text("")
        environment = {"PATH": str(self.pack / "bin"), "TMPDIR": str(self.folder)}
        environment |= {"JOURNAL": str(self.folder / "journal"), "PLANTED": planted}
        stages = () if "--only" in options else ("--only", "kernels", "operators")
        return subprocess.Popen(
            [sys.executable, "-B", self.pack / "run.py", self.out, *stages, *options],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def expect(self, status: int, *options: str | Path, planted: str = "") -> str:
        process = self.start(*options, planted=planted)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def journal(self) -> list[str]:
        return (self.folder / "journal").read_text().split()

    def outcomes(self, stage: str = "operators") -> dict[str, str]:
        if not self.archive.exists():
            return {}
        with tarfile.open(self.archive) as tar:
            state = json.load(tar.extractfile("state.json"))
        return state["stages"].get(stage, {}).get("outcomes", {})

    def wait_for(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_the_kernels_come_first_and_then_the_rows_of_the_catalog(self) -> None:
        output = self.expect(0)
        self.assertEqual(self.journal(), ["Grid.First", "Grid.Second", *ROWS])
        self.assertEqual(sorted(os.listdir(self.out)), ["results.tar.gz", "summary.md"])
        self.assertTrue(output.endswith((self.out / "summary.md").read_text() + "\n"))
        self.assertIn("commit 1234567\n- GPU and driver: Some Card, 580.1", output)

    def test_an_operator_without_rows_fails(self) -> None:
        self.program("gpu_probe", f"{CATALOG}; echo operator aclnnNew")
        self.assertIn("no rows for aclnnNew", self.expect(1))

    def test_a_suite_restarts_after_a_fault_and_a_crash(self) -> None:
        output = self.expect(1, planted="aclnnAbs.First=fault aclnnNeg.First=crash")
        self.assertEqual(self.outcomes(), dict(zip(ROWS, ["failed", "passed"] * 2, strict=True)))
        causes = output[output.index("# First causes") :]
        self.assertIn("an illegal address in aclnnAbs.First", causes)
        self.assertIn("aclnnNeg.First: killed by signal 9", causes)
        self.assertNotIn("an earlier test's fault", output)

    def test_a_suite_that_has_failed_waits_for_the_others(self) -> None:
        self.expect(1, "--only", "operators", planted="aclnnAbs.First=crash")
        self.assertEqual(self.journal(), [ROWS[0], *ROWS[2:], ROWS[1]])

    def test_a_failure_at_exit_counts(self) -> None:
        output = self.expect(1, planted="aclnnAbs.First=exit")
        self.assertIn("outside a test: ended with status 9", output)

    def test_a_program_that_runs_no_test_fails(self) -> None:
        self.program("runtime_test", "echo Suite.; echo '  Test'")
        self.assertIn("the program ran no test", self.expect(1, "--only", "runtime"))

    def expect_to_resume(self) -> None:
        self.assertEqual(self.outcomes(), {ROWS[0]: "passed", ROWS[1]: "interrupted"})
        self.assertIn("operators    unfinished", (self.out / "summary.md").read_text())
        kept = shutil.move(self.archive, self.folder)
        self.expect(0, "--resume", kept)
        self.assertEqual(self.journal(), [*ROWS[2:], ROWS[1]])
        self.assertEqual(self.outcomes(), dict.fromkeys(ROWS, "passed"))
        self.assertEqual(len(self.outcomes("kernels")), 2)

    def test_a_run_that_is_terminated_reports_and_can_be_resumed(self) -> None:
        process = self.start(planted="aclnnAbs.Second=hang")
        self.wait_for(lambda: ROWS[1] in self.outcomes())
        process.terminate()
        self.assertIn("3 to do (cut off: aclnnAbs.Second)", process.communicate()[0])
        self.assertEqual(process.returncode, 75)
        self.expect_to_resume()

    def test_a_run_that_is_killed_leaves_its_archive_and_can_be_resumed(self) -> None:
        process = self.start(planted="aclnnAbs.Second=hang")
        self.wait_for(lambda: ROWS[1] in self.outcomes())
        process.kill()
        self.assertIn("passed: 2 passed", process.communicate()[0])  # Nothing stays in a buffer.
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.expect_to_resume()

    def test_a_run_that_is_out_of_time_is_unfinished(self) -> None:
        output = self.expect(75, "--seconds", "1", planted="Grid.First=hang")
        self.assertNotIn("FAILED", output)

    def test_a_probe_that_hangs_cannot_outlast_the_budget(self) -> None:
        self.program("gpu_probe", "exec /bin/sleep 1000")
        self.assertIn("start        unfinished", self.expect(75, "--seconds", "0.5"))

    def test_the_archive_of_another_pack_is_refused(self) -> None:
        self.expect(0)
        (self.pack / "version").write_text("commit 7654321\n")
        output = self.expect(2, "--resume", self.archive)
        self.assertIn("it is of commit 1234567; expected commit 7654321", output)
        self.assertIn("cannot resume", self.expect(2, "--resume", self.pack / "version"))

    def test_an_unfit_driver_fails_but_a_missing_gpu_is_skipped(self) -> None:
        self.program("gpu_probe", "echo the driver is too old; exit 77")
        self.assertIn("the back end: the driver is too old", self.expect(1))
        (self.pack / "bin" / "nvidia-smi").unlink()
        self.assertIn("skipped: there is no GPU", self.expect(77))

    def test_a_sanitizer_that_cannot_work_is_skipped_with_the_reason(self) -> None:
        self.assertIn("skipped: compute-sanitizer: No such", self.expect(77, "--only", "memcheck"))
        self.program("compute-sanitizer", "echo '========= Error: Device not supported'; exit 1")
        self.assertIn("skipped: Error: Device not supported", self.expect(77, "--only", "memcheck"))

    def test_a_finding_of_a_sanitizer_fails_a_test_that_passes(self) -> None:
        self.program("compute-sanitizer", 'shift 8; exec "$@"')
        output = self.expect(1, "--only", "racecheck", planted="Grid.First=race")
        self.assertIn("racecheck, Grid.First: ========= Error: Race reported in map.cu:7", output)
        self.assertEqual(self.outcomes("racecheck")["Grid.Second"], "passed")


if __name__ == "__main__":
    unittest.main()
