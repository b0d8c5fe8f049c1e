"""The result of a selection along an axis."""

from numbers import Number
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

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Number) or hasattr(other, "__dlpack__"):
            self._refuse()
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    __hash__ = tuple.__hash__
    __array__ = __neg__ = __abs__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _refuse
