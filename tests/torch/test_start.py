"""The ways to start a PyTorch program, on machines with and without an NVIDIA GPU."""

import os
import subprocess

import pytest

WORK = 'print(torch.ones(2, device="npu").sum().item(), torch.cuda.is_available())'
ORDERS = pytest.mark.parametrize("imports", ["torch, torch_npu", "torch_npu, torch"])


@pytest.fixture
def one_gpu(tmp_path):
    """The variables with which CUDA's runtime says that there is a GPU."""
    source = "int cudaGetDeviceCount(int* count) { *count = 1; return 0; }"
    command = ["cc", "-xc", "-", "-shared", "-fPIC", "-o", tmp_path / "gpu.so"]
    subprocess.run(command, input=source, text=True, check=True)
    return {"LD_PRELOAD": str(tmp_path / "gpu.so")}


@ORDERS
def test_foothill_run_beside_a_gpu(call, one_gpu, imports):
    result = call("foothill", "run", "python", "-c", f"import {imports}; {WORK}", **one_gpu)
    assert result.stdout == "2.0 True\n", result.stderr


@ORDERS
@pytest.mark.parametrize("setup", ['eval "$(foothill env)"', '. "$(foothill prefix)/set_env.sh"'])
def test_a_shell_beside_a_gpu(call, one_gpu, imports, setup):
    result = call("bash", "-c", f'{setup}; python -c "$0"', f"import {imports}; {WORK}", **one_gpu)
    assert result.stdout == "2.0 True\n", result.stderr


def test_the_mock_is_a_gpu_that_torch_npu_would_refuse(call, one_gpu):
    result = call("foothill", "run", "python", "-E", "-c", "import torch", **one_gpu)
    assert "Two accelerators cannot be used" in result.stderr


def test_binding_openmps_threads_leaves_foothill_its_cores(call):
    source = "import torch, ctypes; print(ctypes.CDLL('libascendcl.so').foothillGetThreadCount())"
    free, bound = (
        call("foothill", "run", "python", "-c", source, OMP_PROC_BIND=binds).stdout
        for binds in ("false", "true")
    )
    assert 1 <= int(bound) == int(free) <= len(os.sched_getaffinity(0))


def test_torchrun_and_a_setting_that_both_back_ends_know(call, script):
    source = """
    try:
        torch.empty(600 << 20, dtype=torch.uint8, device="npu")
    except torch.OutOfMemoryError:
        print(torch.ones(400 << 20, dtype=torch.uint8, device="npu")[-1].item())
    """
    result = call(
        *("foothill", "run", "torchrun", "--master-addr=127.0.0.1", script(source)),
        FOOTHILL_MEMORY="1G",
        PYTORCH_NPU_ALLOC_CONF="per_process_memory_fraction:0.5",
    )
    assert (result.returncode, result.stdout) == (0, "1\n"), result.stderr


def test_the_doctor_finds_them_well(call):
    result = call("foothill", "doctor")
    assert result.returncode == 0, result.stdout
    assert "They match.\nThey start, and compute a gradient on Ascend910B3." in result.stdout


def test_the_compatible_route_gives_pytorchs_gelu_and_indices(run):
    source = """
    from torch.nn import functional as F

    def results(x):
        normal = F.layer_norm(x.requires_grad_(), (6,))
        values, indices = F.max_pool2d(F.gelu(normal, approximate="tanh"), 2, return_indices=True)
        return values, indices.long(), torch.autograd.grad(values.square().sum(), x)[0]

    x = torch.randn(2, 3, 6, 6, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(results(x.npu()), results(x), check_device=False)
    """
    run(source, "--check", TORCH_NPU_USE_COMPATIBLE_IMPL="1")
