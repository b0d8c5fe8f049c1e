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

    call: Callable[[], object]
    wait: Callable[[], object] = lambda: None
    publish: Callable[[], object] = lambda: None  # puts the result in the first output's storage
    release: Callable[[], object] = lambda: None
