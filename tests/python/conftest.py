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
    """The programs of a new virtual environment that holds just the wheel and its dependencies.

    Its NumPy is the oldest that the wheel accepts, where this Python can have it.
    """
    venv = tmp_path_factory.mktemp("a user's folder")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    (wheel,) = checkout.glob("dist/*.whl")
    oldest = "numpy==1.26.*; python_version < '3.13'"
    subprocess.run([venv / "bin/pip", "install", "--quiet", wheel, oldest], check=True)
    return venv / "bin"


@pytest.fixture
def call(tmp_path):
    """Runs a command in an empty folder. Keywords are environment variables."""

    def run(*command, **variables):
        environment = os.environ | variables
        return subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            errors="surrogateescape",
            timeout=120,
        )

    return run


@pytest.fixture
def foothill(call, fresh):
    return lambda *arguments, **variables: call(fresh / "foothill", *arguments, **variables)


@pytest.fixture(scope="session")
def root(fresh):
    return Path(subprocess.check_output([fresh / "foothill", "prefix"], text=True).rstrip("\n"))


@pytest.fixture
def write(tmp_path):
    return lambda name, text: (tmp_path / name).write_text(text) and name


@pytest.fixture
def cc(call, write):
    """Compiles C source into `output`, and returns its path."""

    def build(output, source, *options):
        result = call("cc", write("source.c", source), *options, "-o", output)
        assert result.returncode == 0, result.stderr
        return f"./{output}"

    return build
