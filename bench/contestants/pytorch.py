"""PyTorch's kernels, through the expression in each case's row."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import torch

import inputs
from case import Case, Operand
from contestants import Prepared
from inputs import Array

ON_GPU = os.environ["FOOTHILL_BACKEND"] == "cuda"
DEVICE = os.environ["FOOTHILL_BENCH_TORCH_DEVICE"]  # Beside the CUDA emulator, this is the CPU.
NAMES = {
    "torch": torch,
    "aten": torch.ops.aten,
    "F": torch.nn.functional,
    "nn": torch._C._nn,
    "wait": getattr(torch, DEVICE).synchronize,
}

# The expression is compiled into the loop, so that no further call of Python's is timed with it.
REPEAT = """
def repeat(batch):
    for _ in range(batch):
        ({expression})
        {after_each}
    wait()
"""


def version() -> str:
    on_cpu = DEVICE == "cpu"
    device = torch.backends.cpu.get_cpu_capability() if on_cpu else torch.cuda.get_device_name()
    return f"{torch.__version__} ({device})"


def storage_of(operand: Operand, folder: Path) -> torch.Tensor:
    """As bytes."""
    if not ON_GPU:
        return torch.from_numpy(inputs.allocate(operand, folder).view(np.uint8))
    storage = torch.zeros(inputs.bytes_of(operand), dtype=torch.uint8, device=DEVICE)
    for start, chunk in inputs.chunks(operand, folder):
        storage[start : start + chunk.size] = torch.from_numpy(chunk)
    return storage


def tensor_of(storage: torch.Tensor, operand: Operand) -> torch.Tensor:
    name = "bfloat16" if operand.dtype == "BFLOAT16" else inputs.NUMPY_TYPES[operand.dtype]
    flat = storage.view(getattr(torch, name))
    return flat.as_strided(operand.shape, operand.strides, operand.offset)


def names_of(case: Case, folder: Path) -> tuple[dict[str, Any], torch.Tensor]:
    """What the case's expression can use, and the storage of its first output."""
    operands, first_output = case.inputs + case.outputs, len(case.inputs)
    storages = [storage_of(operand, folder) for operand in operands]
    tensors = tuple(map(tensor_of, storages, operands))
    out = tensors[first_output]
    names: dict[str, Any] = NAMES | dict(zip("xyz", tensors[:first_output], strict=False))
    names |= {"inputs": tensors[:first_output], "outs": tensors[first_output:], "out": out}
    if "spare" in case.pytorch:
        names["spare"] = out.new_empty(out.shape)
    if case.forward:
        names["saved"] = eval(f"({case.forward.pytorch})", names_of(case.forward, folder)[0])
    exec(case.setup, names)
    return names, storages[first_output]


def prepare(case: Case, folder: Path) -> Prepared:
    names, storage = names_of(case, folder)
    out = names["outs"][0]
    after_each = "wait()" if ON_GPU and case.waits_each_call else ""
    exec(REPEAT.format(expression=case.pytorch, after_each=after_each), names)

    def read(ranges: list[slice]) -> Array:
        if not case.in_place:  # The expression may make a new tensor.
            result = eval(f"({case.pytorch})", names)
            if isinstance(result, tuple | list):
                result = next(item for item in result if item is not None)
            # A shape that depends on the data may leave the end of the output unused.
            used = out.view(-1)[: result.numel()] if result.numel() < out.numel() else out
            used.copy_(result.detach().reshape(used.shape))
        elements = storage.view(-1, out.element_size())
        sample = torch.cat([elements[part] for part in ranges]).cpu().numpy()
        return np.frombuffer(sample.tobytes(), inputs.dtype_of(case.outputs[0]))

    # The function and its globals refer to each other, which would keep the tensors alive.
    return Prepared(names["repeat"], read, names.clear)
