"""The limit on a GPU: a copy that reads and writes as many bytes in all as the case does."""

from pathlib import Path

import inputs
from case import Case, In, Out
from contestants import Prepared, pytorch


def version() -> str:
    return ""


def prepare(case: Case, folder: Path) -> Prepared:
    moved = (*case.operands(), *(case.outputs if case.in_place else ()))
    shape = (sum(map(inputs.bytes_of, moved)) // 2,)
    operands = (Out("UINT8", shape), In("UINT8", shape, "zeros"))
    return pytorch.prepare(Case("InplaceCopy", operands, "out.copy_(x)"), folder)
