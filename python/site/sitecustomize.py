"""Lets torch-npu start on a machine that has an NVIDIA GPU. Python runs this file as it starts.

torch-npu refuses to be imported while torch's accelerator is CUDA. The accelerator is the NPU once
libtorch_npu.so is loaded, so that library is loaded just before the package's own code runs.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

AUTOLOAD = "TORCH_DEVICE_BACKEND_AUTOLOAD"


def import_torch_alone() -> ModuleType:
    """Without torch's own import of torch_npu, which is already under way."""
    before = os.environ.get(AUTOLOAD)
    os.environ[AUTOLOAD] = "0"
    try:
        return __import__("torch")
    finally:
        if before is None:
            del os.environ[AUTOLOAD]
        else:
            os.environ[AUTOLOAD] = before


class TorchNpuLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if import_torch_alone()._C._get_accelerator().type == "cuda":
            import ctypes

            ctypes.CDLL(os.path.join(os.path.dirname(self.path), "lib", "libtorch_npu.so"))
        super().exec_module(module)


class TorchNpuFinder:
    """It only chooses the loader, since a program may look for the package and never import it."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "torch_npu" else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = TorchNpuLoader(name, spec.loader.path)
        return spec


def give_way() -> None:
    """Leaves sys.path as it would be without Foothill, and runs the file that this one hides."""
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    if PathFinder.find_spec(__name__):
        del sys.modules[__name__]
        __import__(__name__)


sys.meta_path.insert(sys.meta_path.index(PathFinder), TorchNpuFinder())
give_way()
