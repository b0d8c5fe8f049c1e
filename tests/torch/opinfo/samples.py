"""PyTorch's operator samples, as calls that can be made on either device."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch.testing._internal import common_methods_invocations as database
from torch.utils._pytree import tree_leaves, tree_map

# The database would reseed each call of a random operator, which hides its distribution.
database.wrapper_set_seed = lambda op, *args, **kwargs: op(*args, **kwargs)

ENTRIES = {entry.full_name: entry for entry in database.op_db}
GRADIENT = "gradient"
MODES = {
    "float32": torch.float32,
    "bfloat16": torch.bfloat16,
    "int64": torch.int64,
    "bool": torch.bool,
    GRADIENT: torch.float32,
}
WIDER = {
    torch.bfloat16: torch.float64,
    torch.float32: torch.float64,
    torch.complex64: torch.complex128,
}


def modes_of(entry):
    """Those in which the CPU device runs the entry."""
    forward, backward = entry.supported_dtypes("cpu"), entry.supported_backward_dtypes("cpu")
    return [m for m, dtype in MODES.items() if dtype in (backward if m == GRADIENT else forward)]


def tensors_in(value):
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def copy_to(tensor, device, widen):
    """A new leaf with the tensor's strides and offset, in a copy of its whole storage."""
    source = tensor.detach().resolve_conj().resolve_neg()
    dtype = WIDER.get(source.dtype, source.dtype) if widen else source.dtype
    if source.layout != torch.strided:
        return source.to(device, dtype, copy=True).requires_grad_(tensor.requires_grad)
    storage = source.as_strided((source.untyped_storage().nbytes() // source.itemsize,), (1,), 0)
    storage = storage.to(dtype, copy=True).to(device)
    view = storage.as_strided(source.shape, source.stride(), source.storage_offset())
    return view.detach().requires_grad_(tensor.requires_grad)


@dataclass
class Call:
    entry: database.OpInfo
    sample: database.SampleInput
    mode: str

    def arguments(self, device, widen=False):
        def place(leaf):
            if isinstance(leaf, torch.Tensor):
                return copy_to(leaf, device, widen)
            return device if isinstance(leaf, str | torch.device) and str(leaf) == "cpu" else leaf

        sample = self.sample
        args, kwargs = tree_map(place, ([sample.input, *sample.args], sample.kwargs))
        if self.entry.name == "tensor_split":  # Its positions must be on the CPU.
            args[1] = sample.args[0]
        return args, kwargs

    def run(self, device, widen=False):
        """The result, or in the gradient's mode the gradients of a fixed weighted sum of it."""
        args, kwargs = self.arguments(device, widen)
        result = self.entry(*args, **kwargs)
        if self.mode == GRADIENT:
            outputs = tensors_in(self.sample.output_process_fn_grad(result))
            result = gradients(outputs, tensors_in((args, kwargs)))
        return tree_map(lambda x: x.detach().cpu() if isinstance(x, torch.Tensor) else x, result)


def gradients(outputs, inputs):
    outputs = [output for output in outputs if output.requires_grad]
    inputs = [tensor for tensor in inputs if tensor.requires_grad]
    if not outputs:
        return []
    generator = torch.Generator().manual_seed(0)
    weights = []
    for output in outputs:
        dtype = torch.complex64 if output.is_complex() else torch.float32
        weight = torch.randn(output.shape, dtype=dtype, generator=generator)
        weights.append(weight.to(output.dtype).to(output.device))
    return torch.autograd.grad(outputs, inputs, weights, materialize_grads=True)


def calls_of(entry, mode) -> Iterator[Call]:
    torch.manual_seed(0)
    for sample in list(entry.sample_inputs("cpu", MODES[mode], requires_grad=mode == GRADIENT)):
        yield Call(entry, sample, mode)
