"""Compares SimThreadExponential with PyTorch's CUDA exponential_ for the same seed and offset."""

import itertools
import sys
from collections.abc import Callable

import torch

from acl import Foothill

# Up to here, each element is the first draw of a thread of its own, in both libraries.
STREAM_THREADS = 159_744

# CUDA's fast logarithm is off by up to 2^-21.41 from 1/2 to 2, and by 3 ULP elsewhere. Ours may be
# off by 3 ULP, and scaling by the rate rounds once more.
ABSOLUTE_ERROR = 2**-21.41
RELATIVE_ERROR = 7 * 2**-23

Fill = Callable[[torch.Tensor, float, int, int], None]


def pytorch_fill(out: torch.Tensor, rate: float, seed: int, offset: int) -> None:
    generator = torch.Generator("cuda").manual_seed(seed)
    generator.set_offset(offset)
    out.exponential_(rate, generator=generator)
    torch.cuda.synchronize()


def worst_error(ours: torch.Tensor, theirs: torch.Tensor, rate: float) -> float:
    """In units of the tolerance. Results of 16 bits may also round to neighbours."""
    size = theirs.double().abs()
    tolerance = ABSOLUTE_ERROR / rate + RELATIVE_ERROR * size
    if ours.dtype != torch.float32:
        limits = torch.finfo(ours.dtype)
        tolerance += limits.eps * size.clamp(min=limits.smallest_normal)
    return float(((ours.double() - theirs.double()).abs() / tolerance).max())


def compare(peer_fill: Fill, device: str, most_elements: int) -> bool:
    foothill = Foothill()
    passed = True
    for dtype, count, (rate, seed, offset) in itertools.product(
        (torch.float32, torch.float16, torch.bfloat16),
        (1, 1000, most_elements),
        ((1.0, 0, 0), (0.3, 42, 12), (7.0, 2**62 + 12345, 2**34 + 8)),
    ):
        ours, theirs = (torch.full((count,), -1, dtype=dtype, device=device) for _ in range(2))
        peer_fill(theirs, rate, seed, offset)
        with foothill.arguments(ours, count, rate, seed, offset) as arguments:
            foothill.launch("SimThreadExponential", arguments)
        foothill.wait()
        error = worst_error(ours, theirs, rate)
        print(f"{dtype}, {count} elements, seed {seed}, offset {offset}: {error:.2f} of tolerance")
        passed = passed and error <= 1
    return passed


if __name__ == "__main__":
    gpu = torch.cuda.get_device_properties(0)
    # On a small GPU, PyTorch's grid has fewer threads than the stream.
    threads = gpu.multi_processor_count * gpu.max_threads_per_multi_processor
    sys.exit(0 if compare(pytorch_fill, "cuda", min(STREAM_THREADS, threads)) else 1)
