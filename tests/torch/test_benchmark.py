"""What would waste a run of the benchmark on a GPU, and can be found without one."""

from pathlib import Path

# Meta tensors stand for the GPU's. An expression ends early where it needs their values.
CHECK = """
    import contextlib, sys
    sys.path.insert(0, {bench!r})
    from torch.utils._python_dispatch import TorchDispatchMode
    from torch.utils._pytree import tree_leaves
    import inputs
    from cases import all_cases
    from contestants import pytorch

    class Check(TorchDispatchMode):
        def __torch_dispatch__(self, op, types, args=(), kwargs=None):
            tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
            assert not any(x.is_cpu and x.dim() for x in tensors), f"{{case.title}}: a CPU tensor"
            has_kernel = torch._C._dispatch_has_computed_kernel_for_dispatch_key(op.name(), "CUDA")
            assert has_kernel, f"{{case.title}}: {{op}} is not for CUDA"
            return op(*args, **kwargs or {{}})

    def storage_of(operand, folder):
        return torch.empty(inputs.bytes_of(operand), dtype=torch.uint8, device="meta")

    pytorch.storage_of = storage_of
    finished = 0
    for case in all_cases():
        if case.target("cuda"):
            with contextlib.suppress(RuntimeError), Check():
                eval(f"({{case.pytorch}})", pytorch.names_of(case, None)[0])
                finished += 1
    assert finished > 800
"""


def test_pytorch_can_run_each_gpu_case_on_cuda(run):
    script = CHECK.format(bench=str(Path(__file__).parents[2] / "bench"))
    run(script, FOOTHILL_BACKEND="cpu", FOOTHILL_BENCH_TORCH_DEVICE="cpu")
