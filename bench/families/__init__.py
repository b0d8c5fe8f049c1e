"""Further families of operators, which are found by the names of their three files.

NAME_cases.py    SECTIONS: for each title, a function that yields cases
NAME_pytorch.py  PEERS: for each operator, a function of the case, its inputs and its outputs that
                 makes one call and returns the result
NAME.cc          `const Operators kOperators = {OPERATOR(...), ...};`, as in calls.cc
"""

import importlib
import pkgutil
from dataclasses import replace
from types import ModuleType

from cases import Case

TARGET = 1 / 1.1  # at most a tenth slower than PyTorch


def modules(suffix: str) -> list[ModuleType]:
    names = (found.name for found in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{n}") for n in names if n.endswith(suffix)]


def all_cases() -> list[Case]:
    return [
        replace(case, section=title, target=TARGET)
        for module in modules("_cases")
        for title, cases in module.SECTIONS.items()
        for case in cases()
    ]
