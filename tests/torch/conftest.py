"""`make test-torch` runs these tests with `foothill run --strict`, on the published torch-npu."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import torch

# A test's own processes get their variables from `foothill run` again.
OF_THIS_RUN = ("FOOTHILL_CHECK", "FOOTHILL_RUN_", "LD_", "PYTHONPATH", "ASCEND_", "TASK_QUEUE_")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also download pretrained models")


@pytest.fixture
def full(request):
    if not request.config.getoption("--full"):
        pytest.skip("it needs --full")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def start(tmp_path):
    """Starts a command in an empty folder, as from a new shell. Keywords are variables."""

    def popen(*command, **variables):
        environment = {k: v for k, v in os.environ.items() if not k.startswith(OF_THIS_RUN)}
        environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=tmp_path, env=environment | variables, **pipes)

    return popen


@pytest.fixture
def call(start):
    def finish(*command, **variables):
        with start(*command, **variables) as process:
            try:
                output = process.communicate(timeout=900)
            finally:
                process.kill()
        return subprocess.CompletedProcess(command, process.returncode, *output)

    return finish


@pytest.fixture
def script(tmp_path):
    """Writes a script, whose first line is an import of torch."""

    def write(text):
        (tmp_path / "script.py").write_text("import torch" + textwrap.dedent(text))
        return "script.py"

    return write


@pytest.fixture
def run(call, script):
    """Runs a script with `foothill run` and these options. It must end with `status`."""

    def run_script(text, *options, status=0, **variables):
        result = call("foothill", "run", *options, script(text), **variables)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run_script
