"""Each contestant is a module with `version()` and `prepare(case, storages)`."""

from collections.abc import Callable
from dataclasses import dataclass

MODULES = {
    "Foothill": "foothill",
    "PyTorch": "pytorch",
    "NumPy": "numpy_passes",
    "oneDNN": "onednn",
    "VQSelect": "vqselect",
    "limit": "bandwidth",
}


@dataclass
class Prepared:
    """A case that is ready to be timed, with its outputs allocated."""

    repeat: Callable[[int], object]  # makes that many calls, and returns when they have finished
    publish: Callable[[], object] = lambda: None  # puts the result in the first output's storage
    release: Callable[[], object] = lambda: None


def repeating(call: Callable[[], object]) -> Callable[[int], None]:
    def repeat(batch: int) -> None:
        for _ in range(batch):
            call()

    return repeat
