"""Runs the programs of this folder. PROGRAMS names the folder that they were built in."""

import os
import subprocess
from pathlib import Path


def run(name: str, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [Path(os.environ["PROGRAMS"], name), *arguments],
        env=os.environ | {"FOOTHILL_CHECK": "", "FOOTHILL_TRACE": ""} | environment,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
    )
