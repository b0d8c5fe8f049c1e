"""Words the library's refusals of a dtype as NumPy and PyTorch would."""

import re

from foothill._core import Error

NAMES = {"FLOAT": "float32", "DOUBLE": "float64"} | {
    name.upper(): name
    for name in (
        *("bool", "float16", "bfloat16", "complex64", "complex128"),
        *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    )
}
PARAMETERS = {
    **dict.fromkeys(("self", "selfRef", "x"), "input"),
    **dict.fromkeys(("gradOutput", "dy"), "grad_output"),
    **{"dx": "out", "valuesOut": "out[0]", "indicesOut": "out[1]"},
}
WORDS = NAMES | PARAMETERS


def conversion(dtype: str) -> str:
    return f"Convert it with .astype('{dtype}'), or a tensor with .to(torch.{dtype})"


def reworded(error: Error) -> Error:
    """The error itself, unless it is about a dtype."""
    refusal = re.fullmatch(r"\w+: (\w+ has dtype \w+; expected (?:one of )?(\w+).*)", str(error))
    if refusal is None or refusal[2] not in NAMES:
        return error
    sentence = re.sub(r"\w+", lambda word: WORDS.get(word[0], word[0]), refusal[1])
    return Error(f"{sentence}. {conversion(NAMES[refusal[2]])}")
