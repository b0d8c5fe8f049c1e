"""`make test-python` builds the wheel in dist/, installs it and runs these tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def fresh(tmp_path_factory, checkout):
    """The programs of a new virtual environment that holds just the wheel and its dependencies."""
    venv = tmp_path_factory.mktemp("a user's folder")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    (wheel,) = checkout.glob("dist/*.whl")
    subprocess.run([venv / "bin/pip", "install", "--quiet", wheel], check=True)
    return venv / "bin"


@pytest.fixture
def call(tmp_path):
    """Runs a command in an empty folder. Keywords are environment variables."""

    def run(*command, **variables):
        environment = os.environ | variables
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )

    return run
