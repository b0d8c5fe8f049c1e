"""Each function makes its outputs and leaves every check of their arguments to the library."""

import math
import operator
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, Protocol, TypeVar, overload

import numpy as np

from foothill import _core
from foothill._arrays import borrow, draw_seed, empty, is_double, merged_last
from foothill._dtypes import reworded
from foothill._pair import ValuesAndIndices


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


Input = SupportsDLPack | np.generic
Operand = Input | complex  # of a logical function
Array = TypeVar("Array", bound=SupportsDLPack)
Dims = int | tuple[int, ...] | list[int]
Run = Callable[..., None]


def _call(run: Run, *arguments: object) -> None:
    try:
        run(*arguments)
    except _core.Error as error:
        raise reworded(error) from None


def _into(run: Run, arguments: tuple[object, ...], out: Any, model: Any, *changes: Any) -> Any:
    """Runs an operator whose last argument is `out`, or else a new array like the model."""
    result = empty(model, *changes) if out is None else out
    _call(run, *arguments, borrow("out", result, writable=True))
    return result


def _integer(name: str, number: Any) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise TypeError(f"{name} is {number!r}; expected an integer") from None


def _named_dim(dim: Any, axis: Any) -> tuple[str, Any]:
    """`axis` is NumPy's name for `dim`."""
    if axis is not None and dim is not None:
        raise TypeError("both dim and axis are given; expected one of them")
    return ("dim", dim) if axis is None else ("axis", axis)


def _dim(dim: int | None, axis: int | None, default: int | None = None) -> int:
    name, number = _named_dim(dim, axis)
    return _integer(name, default if number is None else number)


def _eps(eps: float | None) -> float:
    return -1.0 if eps is None else float(eps)


@overload
def logit(input: Array, eps: float | None = None, *, out: Array | None = None) -> Array: ...
@overload
def logit(input: np.generic, eps: float | None = None, *, out: Any = None) -> Any: ...
def logit(input: Any, eps: float | None = None, *, out: Any = None) -> Any:
    """ln(x / (1 - x)), of the input clamped to [eps, 1 - eps] if eps is given."""
    run = _core.DoubleLogit if is_double(input) else _core.Logit
    return _into(run, (borrow("input", input), _eps(eps)), out, input)


def logit_backward(
    grad_output: Array, input: Array, eps: float | None = None, *, out: Array | None = None
) -> Array:
    """The gradient of logit's input."""
    arguments = (borrow("input", input), borrow("grad_output", grad_output), _eps(eps))
    run = _core.DoubleLogitGrad if is_double(input) else _core.LogitGrad
    result: Array = _into(run, arguments, out, input)
    return result


def _forward(run: Run, input: Input, dim: int, dtype: Any, out: Any) -> Any:
    if dtype is not None and out is not None and out.dtype != dtype:
        raise ValueError(f"out has dtype {out.dtype}; expected {dtype}, which dtype asks for")
    return _into(run, (borrow("input", input), dim), out, input, None, dtype)


def softmax(
    input: Input,
    dim: int | None = None,
    dtype: Any = None,
    *,
    axis: int | None = None,
    out: Any = None,
) -> Any:
    """exp(x), divided by its sum along dim. `dtype` is the result's."""
    return _forward(_core.Softmax, input, _dim(dim, axis), dtype, out)


def log_softmax(
    input: Input,
    dim: int | None = None,
    dtype: Any = None,
    *,
    axis: int | None = None,
    out: Any = None,
) -> Any:
    """The logarithm of softmax, without its underflow."""
    return _forward(_core.LogSoftmax, input, _dim(dim, axis), dtype, out)


def _backward(run: Run, grad_output: Array, output: Array, dim: int, out: Any) -> Array:
    arguments = (borrow("grad_output", grad_output), borrow("output", output), dim)
    result: Array = _into(run, arguments, out, grad_output)
    return result


def softmax_backward(
    grad_output: Array,
    output: Array,
    dim: int | None = None,
    *,
    axis: int | None = None,
    out: Array | None = None,
) -> Array:
    """The gradient of softmax's input, given that of its output."""
    return _backward(_core.SoftmaxBackward, grad_output, output, _dim(dim, axis), out)


def log_softmax_backward(
    grad_output: Array,
    output: Array,
    dim: int | None = None,
    *,
    axis: int | None = None,
    out: Array | None = None,
) -> Array:
    """The gradient of log_softmax's input, given that of its output."""
    return _backward(_core.LogSoftmaxBackward, grad_output, output, _dim(dim, axis), out)


def _broadcast(a: Any, b: Any) -> tuple[int, ...]:
    """If the shapes do not broadcast, the library says so."""
    pairs = zip_longest(reversed(a.shape), reversed(b.shape), fillvalue=1)
    return tuple(n if m == 1 else m for m, n in pairs)[::-1]


def _operand(value: Operand) -> Any:
    """A Python number counts as its truth value."""
    return np.bool_(bool(value)) if isinstance(value, int | float | complex) else value


def _binary(run: Run, input: Operand, other: Operand, out: Any) -> Any:
    a, b = _operand(input), _operand(other)
    arguments = (borrow("input", a), borrow("other", b))
    model = b if isinstance(a, np.generic) else a
    return _into(run, arguments, out, model, _broadcast(a, b), "bool")


def logical_or(input: Operand, other: Operand, *, out: Any = None) -> Any:
    """Whether either is not zero. The inputs broadcast and may differ in dtype."""
    return _binary(_core.LogicalOr, input, other, out)


def logical_and(input: Operand, other: Operand, *, out: Any = None) -> Any:
    """Whether neither is zero."""
    return _binary(_core.LogicalAnd, input, other, out)


def logical_xor(input: Operand, other: Operand, *, out: Any = None) -> Any:
    """Whether exactly one is zero."""
    return _binary(_core.LogicalXor, input, other, out)


def logical_not(input: Operand, *, out: Any = None) -> Any:
    """Whether the input is zero."""
    operand = _operand(input)
    return _into(_core.LogicalNot, (borrow("input", operand),), out, operand, None, "bool")


def logical_or_(input: Array, other: Operand) -> Array:
    logical_or(input, other, out=input)
    return input


def logical_and_(input: Array, other: Operand) -> Array:
    logical_and(input, other, out=input)
    return input


def logical_xor_(input: Array, other: Operand) -> Array:
    logical_xor(input, other, out=input)
    return input


def logical_not_(input: Array) -> Array:
    logical_not(input, out=input)
    return input


def _int64(name: str, number: int) -> int:
    """The same 64 bits, which the library reads as unsigned."""
    number = _integer(name, number)
    if not -(2**63) <= number < 2**64:
        raise ValueError(f"{name} is {number}; expected an integer of 64 bits")
    return number - 2**64 if number >= 2**63 else number


def exponential_(
    input: Array,
    lambd: float = 1.0,
    *,
    generator: Any = None,
    seed: int | None = None,
    offset: int = 0,
) -> Array:
    """Fills the input with exponentially distributed numbers of rate `lambd`.

    `seed` and `offset` name a place in Foothill's random stream. Without a seed, one is drawn from
    `generator`, which is NumPy's or PyTorch's as the input is.
    """
    array: Any = input
    target = borrow("input", array, writable=True)
    if seed is None:
        seed = draw_seed(array, generator)
    elif generator is not None:
        raise ValueError("both seed and generator are given; expected one of them")
    place = _int64("seed", seed), _int64("offset", offset)
    if is_double(array):
        _call(_core.DoubleExponential, target, float(lambd), *place)
    else:
        _call(_core.SimThreadExponential, target, math.prod(array.shape), float(lambd), *place)
    return input


def _borrow_pair(out: Any) -> list[_core.Borrowed]:
    if not isinstance(out, tuple | list) or len(out) != 2:
        raise TypeError(f"out is a {type(out).__name__}; expected a pair of values and indices")
    return [borrow("out", array, writable=True) for array in out]


def _along(
    run: Run, input: Any, first: tuple[int, ...], dim: int, keepdim: bool, out: Any
) -> ValuesAndIndices:
    source = borrow("input", input)
    if out is None:
        axis = dim % max(input.ndim, 1)
        middle = (1,) if keepdim and input.ndim else ()
        shape = (*input.shape[:axis], *middle, *input.shape[axis + 1 :])
        out = empty(input, shape), empty(input, shape, "int64")
    values, indices = _borrow_pair(out)
    _call(run, source, *first, dim, bool(keepdim), values, indices)
    return ValuesAndIndices(*out)


def _axes(name: str, dims: Sequence[int], rank: int) -> list[int]:
    """In ascending order."""
    numbers = [_integer(name, dim) for dim in dims]
    axes = sorted({number % rank for number in numbers if -rank <= number < rank})
    if not numbers or len(axes) != len(numbers):
        raise ValueError(
            f"{name} is {tuple(numbers)}; expected one or more different axes of an array of rank "
            f"{rank}"
        )
    return axes


def _median_along(run: Run, input: Any, dim: Any, axis: Any, keepdim: bool, out: Any) -> Any:
    name, dims = _named_dim(dim, axis)
    if not isinstance(dims, tuple | list):
        return _along(run, input, (), _integer(name, dims), keepdim, out)
    borrow("input", input)  # for its refusals, before the shape is asked for
    axes = _axes(name, dims, input.ndim)
    if any(input.shape[i] == 0 for i in axes):
        found = f"input has shape {tuple(input.shape)}"
        raise ValueError(f"{found}; expected an element or more along {name} {tuple(dims)}")
    sizes = enumerate(input.shape)
    shape = tuple(1 if i in axes else size for i, size in sizes if keepdim or i not in axes)
    if out is None:
        out = empty(input, shape), empty(input, shape, "int64")
    _borrow_pair(out)
    for array in out:
        if array.shape != shape:
            raise ValueError(f"out has shape {tuple(array.shape)}; expected {shape}")
    place = (*(0 if i in axes else slice(None) for i in range(input.ndim) if keepdim), ...)
    _along(run, merged_last(input, axes), (), -1, False, [array[place] for array in out])
    return ValuesAndIndices(*out)


def _of_all(run: Run, input: Any, keepdim: bool, out: Any) -> Any:
    source = borrow("input", input)
    if not keepdim:
        return _into(run, (source,), out, input, ())
    shape = (1,) * input.ndim
    result = empty(input, shape) if out is None else out
    borrow("out", result, writable=True)  # for its refusals, before the shape is asked for
    if result.shape != shape:
        raise ValueError(f"out has shape {tuple(result.shape)}; expected {shape}")
    _into(run, (source,), result.reshape(()), input)
    return result


@overload
def median(
    input: Array,
    dim: None = None,
    keepdim: bool = False,
    *,
    axis: None = None,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array: ...
@overload
def median(
    input: Array,
    dim: Dims,
    keepdim: bool = False,
    *,
    keepdims: bool = False,
    out: tuple[Array, Array] | None = None,
) -> ValuesAndIndices: ...
@overload
def median(
    input: Array,
    *,
    axis: Dims,
    keepdim: bool = False,
    keepdims: bool = False,
    out: tuple[Array, Array] | None = None,
) -> ValuesAndIndices: ...
def median(
    input: Any,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    axis: Dims | None = None,
    keepdims: bool = False,
    out: Any = None,
) -> Any:
    """The lower median of all elements, or those along dim with their indices. A NaN wins.

    With several axes, an index counts their elements in row-major order.
    """
    if dim is None and axis is None:
        return _of_all(_core.Median, input, keepdim or keepdims, out)
    return _median_along(_core.MedianDim, input, dim, axis, keepdim or keepdims, out)


@overload
def nanmedian(
    input: Array,
    dim: None = None,
    keepdim: bool = False,
    *,
    axis: None = None,
    keepdims: bool = False,
    out: Array | None = None,
) -> Array: ...
@overload
def nanmedian(
    input: Array,
    dim: Dims,
    keepdim: bool = False,
    *,
    keepdims: bool = False,
    out: tuple[Array, Array] | None = None,
) -> ValuesAndIndices: ...
@overload
def nanmedian(
    input: Array,
    *,
    axis: Dims,
    keepdim: bool = False,
    keepdims: bool = False,
    out: tuple[Array, Array] | None = None,
) -> ValuesAndIndices: ...
def nanmedian(
    input: Any,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    axis: Dims | None = None,
    keepdims: bool = False,
    out: Any = None,
) -> Any:
    """As median, among the elements that are not NaN."""
    if dim is None and axis is None:
        run = _core.DoubleNanMedian if is_double(input) else _core.NanMedian
        return _of_all(run, input, keepdim or keepdims, out)
    return _median_along(_core.NanMedianDim, input, dim, axis, keepdim or keepdims, out)


def kthvalue(
    input: Array,
    k: int,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    axis: int | None = None,
    keepdims: bool = False,
    out: tuple[Array, Array] | None = None,
) -> ValuesAndIndices:
    """The k-th smallest elements along dim (by default the last), counted from 1, with indices."""
    first = (_integer("k", k),)
    return _along(_core.Kthvalue, input, first, _dim(dim, axis, -1), keepdim or keepdims, out)
