"""Packs the GPU script with the CUDA emulator, and runs a slice of each suite from that pack."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
PACKER = Path(__file__).resolve().parents[2] / "tools" / "gpu" / "pack"
STAGES = ("kernels", "operators", "runtime")
SLICE = r"^Grid\.AnOutput|^aclnnNeg\.Any/(Dense|Layouts)|MemoryTest\.|^LaunchTest\."


class RehearsalTest(unittest.TestCase):
    def test_the_suites_pass(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            pack, out = Path(name) / "pack", Path(name) / "out"
            subprocess.run([PACKER, BUILD, BUILD / "tests/cuda/libemulated.so", pack], check=True)
            options = ("--only", *STAGES, "--tests", SLICE)
            subprocess.run([sys.executable, pack / "run.py", out, *options], check=True)
            with tarfile.open(out / "results.tar.gz") as tar:
                stages = json.load(tar.extractfile("state.json"))["stages"]
        for stage in STAGES:
            self.assertIn("passed", stages[stage]["outcomes"].values(), stage)


if __name__ == "__main__":
    unittest.main()
