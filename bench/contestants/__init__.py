"""Each contestant is a module with `version()` and `prepare(case, folder)`.

The folder holds the input data. `prepare` raises NotImplementedError for a case that it lacks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import inputs
from case import Case
from inputs import Array


@dataclass
class Prepared:
    """A case that is ready to be timed, with its outputs allocated."""

    repeat: Callable[[int], object]  # makes that many calls, and returns when they have finished
    read: Callable[[list[slice]], Array]  # joins those parts of the first output's storage
    release: Callable[[], object] = lambda: None


def on_host(
    bind: Callable[[Case, list[Array]], Callable[[], object]],
) -> Callable[[Case, Path], Prepared]:
    """Makes `prepare` of a function that binds one call to the inputs' and outputs' storage."""

    def prepare(case: Case, folder: Path) -> Prepared:
        storages = [inputs.allocate(operand, folder) for operand in case.inputs + case.outputs]
        call = bind(case, storages)

        def repeat(batch: int) -> None:
            for _ in range(batch):
                call()

        def read(ranges: list[slice]) -> Array:
            return np.concatenate([storages[len(case.inputs)][part] for part in ranges])

        return Prepared(repeat, read)

    return prepare
