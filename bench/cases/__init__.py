"""The table of cases. Each file here has SECTIONS: for each title, a function that yields rows."""

import importlib
import pkgutil
from dataclasses import replace

from case import Case


def all_cases() -> list[Case]:
    return [
        replace(case, section=title)
        for family in pkgutil.iter_modules(__path__)
        for title, cases in importlib.import_module(f"{__name__}.{family.name}").SECTIONS.items()
        for case in cases()
    ]
