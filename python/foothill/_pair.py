"""The result of a selection along an axis."""

from typing import Any, NamedTuple, NoReturn

TAKE_VALUES = "a pair of values and indices; expected an array, so take its .values"


class _Pair(NamedTuple):
    values: Any
    indices: Any


class ValuesAndIndices(_Pair):
    """Unlike a plain tuple it is no operand, which NumPy would broadcast as an array of two."""

    __slots__ = ()

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(f"an operand is {TAKE_VALUES}")

    __array__ = __neg__ = __abs__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _refuse
