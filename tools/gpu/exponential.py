"""Compares SimThreadExponential with PyTorch's CUDA exponential_ for the same seed and offset."""

import itertools
import sys
from pathlib import Path

import torch

import inputs
from case import Case, Out
from contestants import foothill

# Up to here, each element is the first draw of a thread of its own, in both libraries.
STREAM_THREADS = 159_744

# CUDA's fast logarithm is off by up to 2^-21.41 from 1/2 to 2, and by 3 ULP elsewhere. Ours may be
# off by 3 ULP, and scaling by the rate rounds once more.
ABSOLUTE_ERROR = 2**-21.41
RELATIVE_ERROR = 7 * 2**-23

DTYPES = {"FLOAT": torch.float32, "FLOAT16": torch.float16, "BFLOAT16": torch.bfloat16}


def foothill_draws(dtype: str, count: int, rate: float, seed: int, offset: int) -> torch.Tensor:
    case = Case("SimThreadExponential", (Out(dtype, (count,)), count, rate, seed, offset), "")
    prepared = foothill.prepare(case, Path())
    prepared.repeat(1)
    values = inputs.to_double(prepared.read([slice(0, count)]), dtype)
    prepared.release()
    return torch.from_numpy(values).to(DTYPES[dtype])


def pytorch_draws(dtype: str, count: int, rate: float, seed: int, offset: int) -> torch.Tensor:
    generator = torch.Generator("cuda").manual_seed(seed)
    generator.set_offset(offset)
    out = torch.empty(count, dtype=DTYPES[dtype], device="cuda")
    return out.exponential_(rate, generator=generator).cpu()


def worst_error(ours: torch.Tensor, theirs: torch.Tensor, rate: float) -> float:
    """In units of the tolerance. Results of 16 bits may also round to neighbours."""
    size = theirs.double().abs()
    tolerance = ABSOLUTE_ERROR / rate + RELATIVE_ERROR * size
    if ours.dtype != torch.float32:
        limits = torch.finfo(ours.dtype)
        tolerance += limits.eps * size.clamp(min=limits.smallest_normal)
    return float(((ours.double() - theirs.double()).abs() / tolerance).max())


def compare(most_elements: int) -> bool:
    passed = True
    for dtype, count, (rate, seed, offset) in itertools.product(
        DTYPES,
        (1, 1000, most_elements),
        ((1.0, 0, 0), (0.3, 42, 12), (7.0, 2**62 + 12345, 2**34 + 8)),
    ):
        call = (dtype, count, rate, seed, offset)
        error = worst_error(foothill_draws(*call), pytorch_draws(*call), rate)
        if not error <= 1:
            print(f"{dtype}, {count} elements, seed {seed}: {error:.2f} times the tolerance")
            passed = False
    return passed


if __name__ == "__main__":
    gpu = torch.cuda.get_device_properties(0)
    # On a small GPU, PyTorch's grid has fewer threads than the stream.
    threads = gpu.multi_processor_count * gpu.max_threads_per_multi_processor
    sys.exit(0 if compare(min(STREAM_THREADS, threads)) else 1)
