"""Runs the programs of this folder. PROGRAMS names the folder that they were built in."""

import os
import subprocess
from pathlib import Path


def program(name: str) -> Path:
    return Path(os.environ["PROGRAMS"], name)


def variables(**environment: str) -> dict[str, str]:
    return os.environ | {"FOOTHILL_CHECK": "", "FOOTHILL_TRACE": ""} | environment


def run(name: str, *arguments: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program(name), *arguments],
        env=variables(**environment),
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
    )
