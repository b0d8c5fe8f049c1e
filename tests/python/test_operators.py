"""Each function against PyTorch in double precision and against NumPy, on any layout."""

import warnings

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import foothill

FLOATS = [torch.float32, torch.float16, torch.bfloat16]
REALS = [*FLOATS, torch.float64]
INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
ALL = [*FLOATS, *INTEGERS, torch.float64, torch.bool, torch.complex64, torch.complex128]
SHAPES = hnp.array_shapes(min_dims=0, max_dims=4, min_side=1, max_side=9)


@st.composite
def tensors(draw, dtypes, shape=None, low=-8.0, high=8.0, specials=()):
    """A view with its axes in any order, with steps and an offset."""
    shape = draw(SHAPES) if shape is None else shape
    order = draw(st.permutations(range(len(shape))))
    step = draw(st.integers(1, 2))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = rng.uniform(low, high, [1 + step * shape[axis] for axis in order])
    dtype = draw(st.sampled_from(dtypes))
    for special in specials:
        if dtype.is_floating_point or np.isfinite(special):
            values[rng.random(values.shape) < 0.15] = special
    stored = torch.from_numpy(values)
    stored = stored.to(torch.int64).to(dtype) if dtype in INTEGERS else stored.to(dtype)
    return stored[(slice(1, None, step),) * len(shape)].permute(np.argsort(order).tolist())


def dims(x):
    return st.integers(-max(x.ndim, 1), max(x.ndim, 1) - 1)


def assert_close(found, exact, dtype, ulps, floor=0.0):
    assert found.dtype == dtype
    info = torch.finfo(dtype)
    tolerance = {"rtol": ulps * info.eps, "atol": floor + info.tiny * info.eps}
    torch.testing.assert_close(found.double(), exact, equal_nan=True, **tolerance)


@given(tensors(REALS, low=-0.1, high=1.1, specials=(0, 1, np.nan)), st.sampled_from([None, 0.25]))
def test_logit(x, eps):
    assert_close(foothill.logit(x, eps), torch.logit(x.double(), eps), x.dtype, 2, 1e-15)


@given(st.data(), tensors(REALS, low=0.01, high=0.99), st.sampled_from([None, 0.25]))
def test_logit_backward(data, x, eps):
    gradient = data.draw(tensors([x.dtype], x.shape))
    exact = torch.ops.aten.logit_backward(gradient.double(), x.double(), eps)
    assert_close(foothill.logit_backward(gradient, x, eps), exact, x.dtype, 3)


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
@given(st.data(), tensors(REALS, specials=(-np.inf,)))
def test_softmax(name, data, x):
    dim = data.draw(dims(x))
    dtype = data.draw(st.sampled_from([None, torch.float32]))
    exact = getattr(torch, name)(x.double(), dim)
    result = dtype or x.dtype
    floor = 16 * min(torch.finfo(result).eps, 2**-23) if name == "log_softmax" else 0
    ulps = 32 if result.itemsize > 2 else 1
    assert_close(getattr(foothill, name)(x, dim, dtype=dtype), exact, result, ulps, floor)


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
@given(st.data(), tensors([torch.float64]))
def test_softmax_backward_agrees_with_autograd(name, data, x):
    dim = data.draw(dims(x))
    gradient = data.draw(tensors([x.dtype], x.shape))
    leaf = x.clone().requires_grad_()
    output = getattr(torch, name)(leaf, dim)
    (exact,) = torch.autograd.grad(output, leaf, gradient)
    found = getattr(foothill, f"{name}_backward")(gradient, output.detach(), dim)
    assert_close(found, exact, x.dtype, 8, 1e-12)


@pytest.mark.parametrize("name", ["logical_or", "logical_and", "logical_xor"])
@given(st.data(), hnp.mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=5))
def test_logical(name, data, shapes):
    a, b = (data.draw(tensors(ALL, shape, specials=(0, 0, 0))) for shape in shapes.input_shapes)
    exact = getattr(torch, name)(a != 0, b != 0)
    torch.testing.assert_close(getattr(foothill, name)(a, b), exact)
    if torch.bfloat16 not in (a.dtype, b.dtype):
        arrays = a.numpy(), b.numpy()
        assert np.array_equal(getattr(foothill, name)(*arrays), getattr(np, name)(*arrays))
    if a.shape == exact.shape:
        assert getattr(foothill, f"{name}_")(a, b) is a
        assert torch.equal(a, exact.to(a.dtype))


@given(tensors(ALL, specials=(0, 0, np.nan)))
def test_logical_not(x):
    exact = x == 0
    torch.testing.assert_close(foothill.logical_not(x), exact)
    assert torch.equal(foothill.logical_not_(x), exact.to(x.dtype))


ORDERED = tensors([*REALS, *INTEGERS], low=0, high=100, specials=(np.nan, 3))


def assert_picks(found, exact, x, dim, keepdim):
    """PyTorch leaves open which of equal elements is picked."""
    torch.testing.assert_close(found.values, exact.values, rtol=0, atol=0, equal_nan=True)
    assert found.indices.shape == exact.indices.shape
    indices = found.indices if keepdim or x.ndim == 0 else found.indices.unsqueeze(dim)
    picked = x.gather(dim, indices).reshape(exact.values.shape)
    torch.testing.assert_close(picked, exact.values, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("name", ["median", "nanmedian"])
@given(st.data(), ORDERED, st.booleans())
def test_median(name, data, x, keepdim):
    ours, theirs = getattr(foothill, name), getattr(torch, name)
    torch.testing.assert_close(ours(x), theirs(x), rtol=0, atol=0, equal_nan=True)
    dim = data.draw(dims(x))
    assert_picks(ours(x, dim, keepdim), theirs(x, dim, keepdim), x, dim, keepdim)


@pytest.mark.parametrize("name, quantile", [("median", np.quantile), ("nanmedian", np.nanquantile)])
@pytest.mark.filterwarnings("ignore:All-NaN")
@given(st.data(), tensors([torch.float64], specials=(np.nan, 3)), st.booleans(), st.booleans())
def test_median_of_several_axes(name, quantile, data, tensor, keepdims, as_tensor):
    x = np.atleast_1d(tensor.numpy())
    axes = data.draw(hnp.valid_tuple_axes(x.ndim, min_size=1))
    found = getattr(foothill, name)(torch.tensor(x) if as_tensor else x, axes, keepdims)
    values, indices = map(np.asarray, found)
    exact = quantile(x, 0.5, axes, keepdims=keepdims, method="lower")
    np.testing.assert_array_equal(values, exact, strict=True)
    rows = np.moveaxis(x, sorted(a % x.ndim for a in axes), range(-len(axes), 0))
    picked = rows.reshape(values.size, -1)[range(values.size), indices.ravel()]
    np.testing.assert_array_equal(picked, values.ravel())


@pytest.mark.parametrize("axes", [(), (0, 0), (1, -1), (0, 2)])
def test_those_axes_must_exist_and_differ(axes):
    with pytest.raises(ValueError, match=r"^axis is \(.*different axes of an array of rank 2"):
        foothill.median(np.ones((2, 3)), axis=axes)


def test_those_axes_must_hold_an_element():
    with pytest.raises(ValueError, match=r"shape \(2, 0, 3\); expected .* along dim \(0, 1\)"):
        foothill.median(np.ones((2, 0, 3)), (0, 1))


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_both_axes_of_a_matrix():
    assert foothill.median(np.matrix([[4.0, 1], [2, 3]]), (0, 1)).values == 2


def test_the_median_of_several_axes_goes_to_a_strided_out():
    values, indices = np.zeros((1, 6, 1)), np.zeros((1, 3, 1), np.int64)
    x = np.arange(24.0).reshape(2, 3, 4)
    foothill.median(x, axis=(2, 0), keepdims=True, out=(values[:, ::2], indices))
    assert (values.ravel().tolist(), indices.ravel().tolist()) == ([3, 0, 7, 0, 11, 0], [3, 3, 3])


@given(st.data(), ORDERED, st.booleans())
def test_kthvalue(data, x, keepdim):
    dim = data.draw(dims(x))
    k = data.draw(st.integers(1, x.shape[dim] if x.ndim else 1))
    found = foothill.kthvalue(x, k, dim, keepdim)
    assert_picks(found, torch.kthvalue(x, k, dim, keepdim), x, dim, keepdim)


@given(tensors([torch.float32], low=0.01, high=0.99, specials=(np.nan,)), st.data())
def test_reversed_numpy_arrays(tensor, data):
    x = np.flip(np.atleast_1d(tensor.numpy()))
    exact = x.astype(np.float64)
    np.testing.assert_allclose(foothill.logit(x), np.log(exact / (1 - exact)), rtol=2**-22)
    dim = data.draw(dims(x))
    terms = np.exp(exact)
    np.testing.assert_allclose(
        foothill.softmax(x, dim), terms / terms.sum(dim, keepdims=True), rtol=17 * 2**-23
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of an array that is all NaN
        np.testing.assert_equal(foothill.nanmedian(x), np.nanquantile(x, 0.5, method="lower"))


@given(tensors(FLOATS), st.integers(-(2**63), 2**64 - 1))
def test_exponential_numbers_elements_in_row_major_order(x, seed):
    dense = foothill.exponential_(np.empty(x.numel(), np.float32), 2.0, seed=seed)
    assert foothill.exponential_(x, lambd=2.0, seed=seed) is x
    assert_close(x.flatten(), torch.from_numpy(dense).double(), x.dtype, 1)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_exponential_follows_its_distribution(dtype):
    x = np.sort(foothill.exponential_(np.empty(100_000, dtype), 3.0, seed=1))
    assert (x != x.astype(np.float32)).any() == (dtype is np.float64)
    gap = np.abs(1 - np.exp(-3.0 * x) - np.arange(x.size) / x.size).max()
    assert gap * np.sqrt(x.size) < 1.63  # Kolmogorov's test at 1%


def test_exponential_takes_its_seed_from_the_callers_generator():
    def twice(make, generator):
        return [foothill.exponential_(make(8), generator=generator()) for _ in range(2)]

    def floats(count):
        return np.empty(count, np.float32)

    assert np.array_equal(*twice(floats, lambda: np.random.default_rng(5)))
    assert not np.array_equal(*twice(floats, lambda: None))
    assert torch.equal(*twice(torch.empty, lambda: torch.Generator().manual_seed(5)))
    assert not torch.equal(*twice(torch.empty, lambda: None))
