"""The operators' parameters, as the public headers declare them."""

import re
from functools import cache
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "include"


@cache
def prototypes() -> dict[str, str]:
    text = "".join(header.read_text() for header in HEADERS.glob("*/*.h"))
    return dict(re.findall(r"aclnnStatus\s+acl(?:nn)?(\w+)GetWorkspaceSize\(([^)]*)\)", text))


def parameters(operator: str) -> list[tuple[str, str]]:
    """The type, without const, and the name of each of phase one's parameters but the last two."""
    if operator not in prototypes():
        raise ValueError(f"no header in {HEADERS} declares aclnn{operator}")
    return re.findall(r"(\w+\**)\s+(\w+)\s*(?:,|$)", prototypes()[operator])[:-2]
