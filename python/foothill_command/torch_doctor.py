"""`foothill doctor` without a binary: whether the installed torch and torch-npu match and start."""

import signal
import subprocess
import sys
from importlib.metadata import PackageNotFoundError, requires, version

from packaging.requirements import Requirement
from packaging.version import Version

from foothill_command.toolkit import toolkit_environment

TESTED = "2.14.0"
REMEDY = f"pip install torch=={TESTED} torch-npu=={TESTED}"
MOST_SECONDS = 600
# A failure may abort the process, so this runs in a child.
TRIAL = """
import torch, torch_npu
x = torch.arange(4.0, device="npu", requires_grad=True)
(x * x).sum().backward()
if x.grad.tolist() != [0, 2, 4, 6]:
    raise SystemExit(f"the gradient is {x.grad.tolist()}; expected [0, 2, 4, 6]")
print(torch.npu.get_device_name())
"""


def installed(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None


def find_mismatch(torch: str) -> str | None:
    for requirement in map(Requirement, requires("torch-npu") or ()):
        if requirement.name == "torch" and not requirement.specifier.contains(torch, True):
            return f"They do not match: torch-npu needs {requirement}."
    return None


def try_to_start() -> bool:
    try:
        result = subprocess.run(
            [sys.executable, "-c", TRIAL],
            env=toolkit_environment(),
            cwd="/",  # or a folder named torch here would be imported
            capture_output=True,
            text=True,
            errors="replace",
            timeout=MOST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        print(f"They do not start within {MOST_SECONDS} seconds.")
        return False
    status = result.returncode
    if status == 0:
        print(f"They start, and compute a gradient on {result.stdout.split()[-1]}.")
    else:
        end = f"exited with {status}" if status > 0 else f"died of {signal.Signals(-status).name}"
        print(f"They do not start. Python {end}, and said:\n{result.stderr.rstrip()}")
    return status == 0


def check_torch() -> int:
    torch, torch_npu = installed("torch"), installed("torch-npu")
    print(f"torch:      {torch or 'not installed'}\ntorch-npu:  {torch_npu or 'not installed'}")
    if torch is None or torch_npu is None:
        print(f"Both are needed beside {sys.executable}. Run: {REMEDY}")
        return 1
    if mismatch := find_mismatch(torch):
        print(f"{mismatch} Run: {REMEDY}")
        return 1
    tested = Version(torch_npu).base_version == TESTED
    print("They match." if tested else f"They match, but Foothill is tested with {TESTED} only.")
    return 0 if try_to_start() else 1
